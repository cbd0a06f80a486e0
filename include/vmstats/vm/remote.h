/* How a Sampler reads the memory of another process. */
#ifndef VMSTATS_VM_REMOTE_H
#define VMSTATS_VM_REMOTE_H

#include "vmstats/vm/sampler.h"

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

#endif
