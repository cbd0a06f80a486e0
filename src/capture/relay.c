/* The relay is a process that reads a command's standard error, puts the dumps in it into a file,
 * and passes the rest on. It lives as long as anything can write to it, even after vmstats. */
#include "running.h"
#include "stderr_filter.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

enum { READ_SIZE = 1 << 16, PAUSE_MS = 20 /* how long an unfinished line is held back */ };

/* A program that would have had a terminal gets one, and so keeps its colours and its width. */
static bool open_terminal_like(int model, int ends[2])
{
    struct termios modes;
    if (tcgetattr(model, &modes) != 0 || (ends[0] = posix_openpt(O_RDWR | O_NOCTTY)) < 0)
        return false;
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    const char *name = grantpt(ends[0]) == 0 && unlockpt(ends[0]) == 0 ? ptsname(ends[0]) : NULL;
    ends[1] = name ? open(name, O_RDWR | O_NOCTTY | O_CLOEXEC) : -1;
    if (ends[1] < 0) {
        close(ends[0]);
        return false;
    }
    modes.c_oflag &= ~(tcflag_t)OPOST;
    tcsetattr(ends[1], TCSANOW, &modes);
    struct winsize size;
    if (ioctl(model, TIOCGWINSZ, &size) == 0)
        ioctl(ends[1], TIOCSWINSZ, &size);
    return true;
}

/* Returns false at the end of the input. */
static bool filter_more(StderrFilter *filter, int from, uint64_t *line_start)
{
    char bytes[READ_SIZE];
    if (poll(&(struct pollfd){from, POLLIN, 0}, 1, filter->line.size ? PAUSE_MS : -1) > 0) {
        ssize_t size = read(from, bytes, sizeof bytes);
        if (size <= 0) {
            stderr_filter_end(filter);
            return false;
        }
        if (!filter->line.size || memchr(bytes, '\n', (size_t)size))
            *line_start = clock_now();
        stderr_filter_add(filter, (Text){bytes, (size_t)size});
    }
    if (clock_now() - *line_start >= (uint64_t)PAUSE_MS * 1000)
        stderr_filter_pause(filter);
    return true;
}

/* Returns the number of the error that the dump met, or 0. */
static int relay(StderrFilter *filter, int from, int to, int dump)
{
    int failure = 0;
    uint64_t line_start = 0;
    for (bool goes_on = true; goes_on;) {
        goes_on = filter_more(filter, from, &line_start);
        if (!descriptor_write(dump, filter->taken.bytes, filter->taken.size))
            failure = errno;
        /* If our reader has gone, the command must meet a closed pipe, as it would have. */
        if (!descriptor_write(to, filter->passed.bytes, filter->passed.size) && errno == EPIPE)
            break;
        buffer_truncate(&filter->passed, 0);
        buffer_truncate(&filter->taken, 0);
    }
    return failure;
}

pid_t relay_start(Process *process, Error *error)
{
    int *streams = process->streams;
    const char *path = process->filter->dump_path;
    int dump = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    int ends[2];
    if (dump < 0) {
        error_set(error, "%s: %s", path, strerror(errno));
        return -1;
    }
    if (!open_terminal_like(streams[STDERR_FILENO], ends) && !pipe_open(ends, error)) {
        close(dump);
        return -1;
    }
    pid_t pid = helper_fork(error);
    if (pid == 0) {
        int kept[] = {ends[0], streams[STDERR_FILENO], dump};
        descriptors_close_except(kept, COUNT_OF(kept));
        _exit(relay(process->filter, ends[0], streams[STDERR_FILENO], dump));
    }
    char end_in_relay[sizeof "/proc/2147483647/fd/2147483647"];
    snprintf(end_in_relay, sizeof end_in_relay, "/proc/%d/fd/%d", pid, ends[0]);
    unlink(process->filter->link_path);
    if (symlink(end_in_relay, process->filter->link_path) != 0)
        error_set(error, "%s: %s", process->filter->link_path, strerror(errno));
    close(dump);
    close(ends[0]);
    /* Two streams that end in one place keep their order only if they take one way. */
    if (descriptors_are_one_file(streams[STDOUT_FILENO], streams[STDERR_FILENO]))
        streams[STDOUT_FILENO] = ends[1];
    streams[STDERR_FILENO] = ends[1];
    return pid;
}

bool relay_finish(pid_t relay)
{
    int status = 0;
    waitpid(relay, &status, 0);
    return status == 0;
}
