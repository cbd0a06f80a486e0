/* Follows the processes of a running command through /proc, for Samplers, for their memory and for
 * the speed of their processors. */
#ifndef VMSTATS_CAPTURE_DESCENDANTS_H
#define VMSTATS_CAPTURE_DESCENDANTS_H

#include "vmstats/base/names.h"
#include "vmstats/capture/process.h"
#include "vmstats/vm/sampler.h"

/* Ready when zeroed. */
typedef struct Descendants {
    /* For a recording to set. */
    LIST(const Sampler *) samplers;
    const char *dumps;

    /* What was seen, in all runs so far. */
    Names programs;     /* the paths of executables */
    bool is_blind;      /* this system does not list a process's children */
    bool saw_full_disk; /* under `dumps`; a program may free room again before it ends */

    LIST(struct Descendant *) live;
    uint64_t next_search, next_sample, next_weighing, next_speed; /* as of clock_now() */
    uint64_t peak_memory;
    Speed speed;
} Descendants;

/* Does what is due for the processes below `ancestor`. Returns in how many milliseconds to call
 * it again. */
int descendants_look(Descendants *all, pid_t ancestor);

/* Ends a run. The usage of the processes that have ended gains that of those still running, and
 * the peak of what several held at one time. */
void descendants_finish(Descendants *all, Usage *usage);
void descendants_release(Descendants *all);

#endif
