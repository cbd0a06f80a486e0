/* How a Sampler keeps its samples: each is weighed by the CPU time that its thread used, and all
 * are left among the dumps as a profile. */
#ifndef VMSTATS_VM_SAMPLES_H
#define VMSTATS_VM_SAMPLES_H

#include "vmstats/base/map.h"
#include "vmstats/model/profile.h"
#include "vmstats/vm/sampler.h"

#include <stdio.h>

/* Opens a new file among the dumps, whose name starts with `kind`. May return NULL. */
FILE *dump_create(const char *dumps, const char *kind);

/* Notes among the dumps that a VM's counts lack a process, whose probe wrote nothing. */
void dump_note_lost_process(const char *dumps, const char *vm, const char *why);

/* A server may start a thread for each request. After this many, what is kept of each is dropped.
 */
enum { ENDED_THREAD_LIMIT = 1024 };

/* The samples of one process. Empty when zeroed. */
typedef struct {
    Profile profile;       /* its files are named by the paths that the VM gave */
    const char *unsampled; /* why sampling was not possible, in plain words; or NULL. Borrowed */
    uint64_t overhead;     /* microseconds of the process's CPU time that sampling itself took */
    Map threads;
} Samples;

/* Adds a sample of a running thread, outermost frame first. Give a depth of 0 for a stack that
 * could not be read or is not the program's, so that its time goes to no other. */
void samples_add(Samples *samples, const LiveThread *thread, const Place *frames, size_t depth);

/* Writes a new file of the format that profile/dump.c reads, unless there is nothing to tell.
 * Then releases the samples. */
void samples_finish(Samples *samples, const char *dumps);

#endif
