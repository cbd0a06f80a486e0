/* Reads another process, on Linux. */
#include "vmstats/vm/remote.h"

#include <errno.h>
#include <sched.h>
#include <sys/uio.h>

bool remote_read_spans(pid_t pid, const RemoteSpan *spans, size_t count)
{
#ifdef __linux__
    struct iovec local[REMOTE_SPAN_LIMIT];
    struct iovec remote[REMOTE_SPAN_LIMIT];
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        local[i] = (struct iovec){spans[i].into, spans[i].size};
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): only the kernel follows it */
        remote[i] = (struct iovec){(void *)(uintptr_t)spans[i].address, spans[i].size};
        size += spans[i].size;
    }
    errno = 0;
    return process_vm_readv(pid, local, count, remote, count, 0) == (ssize_t)size;
#else
    (void)pid, (void)spans, (void)count;
    errno = ENOSYS;
    return false;
#endif
}

void thread_displace(const LiveThread *thread)
{
#ifdef __linux__
    if (thread->processor == sched_getcpu())
        return;
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET((size_t)thread->processor, &only);
    sched_setaffinity(0, sizeof only, &only);
#else
    (void)thread;
#endif
}
