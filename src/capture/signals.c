/* Catches the signals that are meant for a running command, so that they can be passed on. */
#include "running.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

/* Those of job control are left alone: the shell must see us stop with the command. */
static const int watched[] = {SIGINT,  SIGTERM, SIGHUP,  SIGQUIT,
                              SIGUSR1, SIGUSR2, SIGALRM, SIGWINCH};
static struct sigaction earlier[COUNT_OF(watched)];
static int arrivals[2];

static void note_arrival(int number)
{
    int saved_errno = errno;
    char byte = (char)number;
    ssize_t written = write(arrivals[1], &byte, 1);
    (void)written;
    errno = saved_errno;
}

int signals_watch(Error *error)
{
    if (!pipe_open(arrivals, error))
        return -1;
    fcntl(arrivals[0], F_SETFL, O_NONBLOCK);
    fcntl(arrivals[1], F_SETFL, O_NONBLOCK);
    struct sigaction action = {.sa_handler = note_arrival, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < COUNT_OF(watched); i++) {
        /* What `nohup` ignores stays ignored, for the command too. */
        sigaction(watched[i], NULL, &earlier[i]);
        if (earlier[i].sa_handler != SIG_IGN)
            sigaction(watched[i], &action, NULL);
    }
    return arrivals[0];
}

int signals_take(void)
{
    unsigned char number = 0;
    return read(arrivals[0], &number, 1) == 1 ? number : 0;
}

bool signal_asks_to_stop(int number)
{
    return number == SIGINT || number == SIGTERM || number == SIGHUP || number == SIGQUIT;
}

void signals_restore(void)
{
    for (size_t i = 0; i < COUNT_OF(watched); i++)
        sigaction(watched[i], &earlier[i], NULL);
    close(arrivals[0]);
    close(arrivals[1]);
}
