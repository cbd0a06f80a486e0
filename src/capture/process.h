/* Starts programs, never through a shell, and waits for them. Both lists end in NULL. */
#ifndef VMSTATS_CAPTURE_PROCESS_H
#define VMSTATS_CAPTURE_PROCESS_H

#include "stderr_filter.h"

typedef struct {
    const char *path;
    const char *const *arguments, *const *environment;
    int streams[3];

    /* Without a filter, the program writes to its standard error directly. */
    StderrFilter *filter;
    const char *dump_path; /* a new file, for what the filter takes */
} Process;

/* Runs the program to its end. Meanwhile, a signal that asks us to stop is the program's. */
bool process_run(const Process *process, Ending *ending, Error *error);

/* Adds the program's standard output to the buffer. Returns whether it ran and succeeded. */
bool process_ask(const char *const *arguments, Buffer *answer);

#endif
