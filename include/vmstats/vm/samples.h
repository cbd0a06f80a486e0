/* What Samplers share: reading another process, weighing samples by the CPU time that their thread
 * used, and leaving a profile among the dumps. */
#ifndef VMSTATS_VM_SAMPLES_H
#define VMSTATS_VM_SAMPLES_H

#include "vmstats/base/map.h"
#include "vmstats/model/profile.h"
#include "vmstats/vm/sampler.h"

#include <stdio.h>

typedef struct {
    uint64_t address; /* in the other process */
    void *into;
    size_t size;
} RemoteSpan;

enum { REMOTE_SPAN_LIMIT = 8 };

/* Copies the spans in order, by one system call, while the process runs on. Returns whether all
 * could be read. If not, errno is EPERM or ENOSYS where the system allows no such reading. */
bool remote_read_spans(pid_t pid, const RemoteSpan *spans, size_t count);

static inline bool remote_read(pid_t pid, uint64_t address, void *into, size_t size)
{
    return remote_read_spans(pid, &(RemoteSpan){address, into, size}, 1);
}

/* Frames come and go far faster than they can be read. While we run on a thread's own processor it
 * stands still, without a signal or a debugger's stop that the program could notice. */
void thread_displace(const LiveThread *thread);

bool file_read_bytes(const char *path, Buffer *into);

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
