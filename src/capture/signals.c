#include "signals.h"

#include "private_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* `timeout` signals us first, and our group a moment later. */
enum { GROUP_DELAY_MS = 50 };

static const int watched[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGCHLD};
static struct sigaction earlier[COUNT_OF(watched)];
static int arrivals[2];

/* A signal does not say whether it went to our whole process group, and a second Ctrl-C makes many
 * programs skip their exit. So a process in the group blocks them all, and is asked what it got. */
static int witness;

static void note_arrival(int number)
{
    int saved_errno = errno;
    char byte = (char)number;
    ssize_t written = write(arrivals[1], &byte, 1);
    (void)written;
    errno = saved_errno;
}

static void serve_as_witness(int socket)
{
    for (char number; read(socket, &number, 1) == 1;) {
        sigset_t pending;
        sigpending(&pending);
        char got_it = (char)sigismember(&pending, number);
        /* Ignoring a signal discards it, so that the next one can be told. */
        signal(number, SIG_IGN);
        signal(number, SIG_DFL);
        if (write(socket, &got_it, 1) != 1)
            return;
    }
}

static void start_witness(void)
{
    int ends[2];
    witness = -1;
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        return;
    pid_t middle = fork();
    if (middle == 0) {
        close(ends[0]);
        sigset_t all;
        sigfillset(&all);
        sigprocmask(SIG_BLOCK, &all, NULL);
        /* As a grandchild, it is not among the processes that a recording waits for. */
        if (fork() == 0)
            serve_as_witness(ends[1]);
        _exit(0);
    }
    close(ends[1]);
    witness = ends[0];
    fcntl(witness, F_SETFD, FD_CLOEXEC);
    if (middle > 0)
        waitpid(middle, NULL, 0);
}

static bool group_got(char number)
{
    char got_it = 0;
    poll(NULL, 0, GROUP_DELAY_MS);
    return write(witness, &number, 1) == 1 && read(witness, &got_it, 1) == 1 && got_it;
}

int signals_watch(Error *error)
{
    if (!pipe_open(arrivals, error))
        return -1;
    fcntl(arrivals[0], F_SETFL, O_NONBLOCK);
    fcntl(arrivals[1], F_SETFL, O_NONBLOCK);
    start_witness();
    struct sigaction action = {.sa_handler = note_arrival, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < COUNT_OF(watched); i++) {
        /* What `nohup` ignores stays ignored, for the command too. */
        sigaction(watched[i], NULL, &earlier[i]);
        if (earlier[i].sa_handler != SIG_IGN || watched[i] == SIGCHLD)
            sigaction(watched[i], &action, NULL);
    }
    return arrivals[0];
}

bool signals_forward(pid_t command)
{
    bool any = false;
    bool group_got_it[COUNT_OF(watched)] = {0};
    for (char number; read(arrivals[0], &number, 1) == 1;) {
        size_t i = 0;
        while (i + 1 < COUNT_OF(watched) && watched[i] != number)
            i++;
        if (watched[i] == SIGCHLD)
            continue;
        any = true;
        group_got_it[i] = group_got_it[i] || !command || group_got(number);
        if (!group_got_it[i])
            kill(command, number);
    }
    return any;
}

void signals_restore(void)
{
    for (size_t i = 0; i < COUNT_OF(watched); i++)
        sigaction(watched[i], &earlier[i], NULL);
    close(arrivals[0]);
    close(arrivals[1]);
    if (witness >= 0)
        close(witness);
}
