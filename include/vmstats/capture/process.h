/* Starts programs, never through a shell, waits for them, and measures what they cost. */
#ifndef VMSTATS_CAPTURE_PROCESS_H
#define VMSTATS_CAPTURE_PROCESS_H

#include "vmstats/base/buffer.h"
#include "vmstats/base/error.h"
#include "vmstats/base/names.h"
#include "vmstats/model/usage.h"

/* How one run of a command ended. */
typedef struct {
    int exit_status, signal; /* the second is 0 unless a signal ended it */
    bool interrupted;        /* we were asked to stop, whatever the command made of that */
    bool left_processes;     /* some that it started are still running */
    bool lost_dumps;         /* the filter of its standard error could not keep all */
    Usage usage;
} Ending;

static inline bool ending_is_success(const Ending *ending)
{
    return !ending->exit_status && !ending->signal && !ending->interrupted;
}

/* Adds, for an ending that is no success, "failed with status 1" or the like. */
void ending_describe(const Ending *ending, Buffer *into);

/* Gives each of several runs the same standard input. A file is rewound. What comes from a pipe is
 * kept as it arrives, since waiting for the pipe's end first could take for ever. */
typedef struct Replay Replay;

/* Borrows the descriptor. Returns NULL on failure. */
Replay *replay_new(int input, Error *error);
void replay_free(Replay *replay); /* accepts NULL */

typedef struct {
    const char *const *arguments;   /* ends in NULL */
    const char *path;               /* by default, the first argument as found in PATH */
    const char *const *environment; /* ends in NULL; by default ours */
    int streams[3];                 /* standard input, output and error; -1 is /dev/null */
    Replay *input;                  /* optional, in place of the first stream */
    Names *programs;                /* optional: gains the path of each that is seen to run */

    /* Optional, and for recordings alone. */
    struct StderrFilter *filter;
    struct Descendants *descendants;
} Process;

/* Runs the program to its end, and passes on to it the signals that we get meanwhile. Processes
 * that it leaves behind get a moment to end, and then run on undisturbed. Call it before any
 * thread is started. It fails only if the program could not be run. */
bool process_run(const Process *process, Ending *ending, Error *error);

/* Runs a short tool, with no input and no error output, and returns whether it succeeded. Its
 * standard output is added to the buffer. The arguments end in NULL. */
bool process_ask(const char *const *arguments, Buffer *answer);

/* Both look a program up as a shell would, and return NULL if there is none. */
const char *program_find(Arena *arena, const char *name);
const char *program_require(Arena *arena, const char *name, Error *error);

/* Microseconds since some fixed time. */
uint64_t clock_now(void);

#endif
