/* Splits a command's standard error into dumps and the rest. */
#ifndef VMSTATS_CAPTURE_STDERR_FILTER_H
#define VMSTATS_CAPTURE_STDERR_FILTER_H

#include "vmstats/capture/recording.h"

/* Ready when zeroed and given its kinds. The caller empties `passed` and `taken`. */
typedef struct StderrFilter {
    const char *dump_path; /* a new file, for what is taken */
    const char *link_path; /* becomes a link to the filtered stream, for insert.sh */
    LIST(const StderrDump *) kinds;
    bool copies_all; /* a VM without a Recorder: all is passed on, and is also a dump */

    Buffer passed, taken;
    Buffer line;            /* held back, since it has not ended */
    const StderrDump *open; /* the dump that may go on */
    size_t other_lines;     /* since its last line */
} StderrFilter;

void stderr_filter_add(StderrFilter *filter, Text bytes);

/* For when no more has come for a moment: passes on an unfinished line, such as a prompt or a row
 * of dots, unless it may be part of a dump. */
void stderr_filter_pause(StderrFilter *filter);

/* Settles the last line. */
void stderr_filter_end(StderrFilter *filter);
void stderr_filter_release(StderrFilter *filter);

#endif
