/* Pipes, writes and forks, as the rest of this folder needs them. */
#include "running.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <unistd.h>

bool descriptor_write(int descriptor, const char *bytes, size_t size)
{
    while (size) {
        ssize_t written = write(descriptor, bytes, size);
        if (written >= 0) {
            bytes += written;
            size -= (size_t)written;
        } else if (errno == EAGAIN) {
            /* Node leaves a stream that it shares with us non-blocking. */
            poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

bool descriptors_are_one_file(int a, int b)
{
    struct stat first;
    struct stat second;
    return fstat(a, &first) == 0 && fstat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool pipe_open(int ends[2], Error *error)
{
    if (pipe(ends) != 0)
        return error_set(error, "cannot open a pipe: %s", strerror(errno));
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    return true;
}

pid_t helper_fork(Error *error)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    /* If our parent had this ignored, no child's status could be learnt. */
    signal(SIGCHLD, SIG_DFL);
    pid_t pid = fork();
    if (pid < 0)
        error_set(error, "cannot start a process: %s", strerror(errno));
    if (pid != 0)
        sigprocmask(SIG_SETMASK, &before, NULL);
    return pid;
}

void descriptors_close_except(const int *kept, size_t count)
{
    for (int descriptor = 0; descriptor < FD_SETSIZE; descriptor++) {
        bool is_kept = false;
        for (size_t i = 0; i < count; i++)
            is_kept |= kept[i] == descriptor;
        if (!is_kept)
            close(descriptor);
    }
}
