/* The keeper is a process between vmstats and the command. It adopts the command's orphans, so its
 * children's resource usage is exactly the command's. It ends with the last of them, even long
 * after vmstats, and until then holds the private folders whose paths they have inherited. */
#include "running.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#ifdef __APPLE__
enum { MAXRSS_UNIT = 1 };
#else
enum { MAXRSS_UNIT = 1024 };
#endif

/* `timeout` signals vmstats first, and the whole process group a moment later. */
enum { GROUP_DELAY_MS = 50 };

/* A signal does not say whether it went to the whole group, and a second Ctrl-C makes many programs
 * skip their exit. The keeper is in that group and blocks all signals, so it can tell. */
static void forward(int socket, pid_t command)
{
    poll(NULL, 0, GROUP_DELAY_MS);
    sigset_t pending;
    sigpending(&pending);
    unsigned char numbers[NSIG];
    ssize_t count = recv(socket, numbers, sizeof numbers, MSG_DONTWAIT);
    for (ssize_t i = 0; i < count; i++) {
        if (!sigismember(&pending, numbers[i]))
            kill(command, numbers[i]);
        /* Ignoring a signal discards it, so that the next one can be told. */
        signal(numbers[i], SIG_IGN);
        signal(numbers[i], SIG_DFL);
    }
    /* vmstats was killed, by a signal that was meant for the command. */
    if (count <= 0)
        kill(command, SIGKILL);
}

static uint64_t microseconds(struct timeval time)
{
    return (uint64_t)time.tv_sec * 1000000 + (uint64_t)time.tv_usec;
}

static void tell(int socket, Ending *ending, uint64_t start)
{
    struct rusage used;
    getrusage(RUSAGE_CHILDREN, &used);
    ending->usage = (Usage){.cpu = microseconds(used.ru_utime) + microseconds(used.ru_stime),
                            .wall = clock_now() - start,
                            .memory = (uint64_t)used.ru_maxrss * MAXRSS_UNIT};
    KeeperNews news = {.ending = *ending};
    descriptor_write(socket, (const char *)&news, sizeof news);
}

static void wake(int number)
{
    (void)number;
}

static int wait_for_command(int socket, pid_t command)
{
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = wake}, NULL);
    sigset_t all_but_children;
    sigfillset(&all_but_children);
    sigdelset(&all_but_children, SIGCHLD);
    for (;;) {
        int status = 0;
        for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
            if (ended == command)
                return status;
        }
        fd_set readable;
        FD_ZERO(&readable);
        FD_SET(socket, &readable);
        if (pselect(socket + 1, &readable, NULL, NULL, NULL, &all_but_children) > 0)
            forward(socket, command);
    }
}

static bool has_children(void)
{
    pid_t ended = 0;
    while ((ended = waitpid(-1, NULL, WNOHANG)) > 0)
        continue;
    return ended == 0;
}

/* What the command inherits is the command's to close. Our own descriptors are close-on-exec. */
static void let_go_of_streams(const Process *process)
{
    for (size_t i = 0; i < COUNT_OF(process->streams); i++)
        close(process->streams[i]);
    for (int descriptor = 0; descriptor < FD_SETSIZE; descriptor++) {
        if (fcntl(descriptor, F_GETFD) == 0)
            close(descriptor);
    }
}

static void keep(int socket, const Process *process)
{
#ifdef __linux__
    prctl(PR_SET_CHILD_SUBREAPER, 1UL, 0UL, 0UL, 0UL);
#endif
    pid_t command = 0;
    uint64_t start = clock_now();
    KeeperNews failed = {.failure = process_spawn(process, &command)};
    if (failed.failure) {
        descriptor_write(socket, (const char *)&failed, sizeof failed);
        return;
    }
    let_go_of_streams(process);
    int status = wait_for_command(socket, command);
    Ending ending = {.exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : 0,
                     .signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0};
    do {
        ending.left_processes = has_children();
        tell(socket, &ending, start);
    } while (ending.left_processes && wait(NULL) > 0);
}

bool keeper_start(Keeper *keeper, const Process *process, int unwanted, Error *error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        return error_set(error, "cannot open a socket: %s", strerror(errno));
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    *keeper = (Keeper){helper_fork(error), ends[0]};
    if (keeper->pid == 0) {
        close(ends[0]);
        close(unwanted);
        keep(ends[1], process);
        _exit(0);
    }
    close(ends[1]);
    if (keeper->pid < 0)
        close(ends[0]);
    return keeper->pid > 0;
}

void keeper_forward(const Keeper *keeper, int number)
{
    char byte = (char)number;
    descriptor_write(keeper->socket, &byte, 1);
}

bool keeper_read(const Keeper *keeper, KeeperNews *news)
{
    return recv(keeper->socket, news, sizeof *news, MSG_WAITALL) == sizeof *news;
}
