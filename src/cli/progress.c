/* A line on the terminal that shows how much has been read. A thread of its own draws it. */
#include "pipeline.h"

#include <poll.h>
#include <pthread.h>
#include <unistd.h>

enum { FIRST_WAIT_MS = 1000, LATER_WAIT_MS = 200 };
#define ERASE_LINE "\r\033[K"

struct Progress {
    FILE *terminal;
    Meter meter;
    pthread_t thread;
    int stop[2]; /* a pipe, whose closing wakes the thread */
};

static void *show(void *context)
{
    Progress *progress = context;
    struct pollfd stop = {.fd = progress->stop[0], .events = POLLIN};
    bool shown = false;
    for (; poll(&stop, 1, shown ? LATER_WAIT_MS : FIRST_WAIT_MS) == 0; shown = true) {
        fprintf(progress->terminal, ERASE_LINE "vmstats: working, %.0f MB read",
                (double)atomic_load(&progress->meter) / 1e6);
        fflush(progress->terminal);
    }
    fputs(shown ? ERASE_LINE : "", progress->terminal);
    return NULL;
}

Progress *progress_start(FILE *terminal)
{
    if (!isatty(fileno(terminal)))
        return NULL;
    Progress *progress = memory_new(1, sizeof *progress);
    progress->terminal = terminal;
    if (pipe(progress->stop) == 0) {
        if (pthread_create(&progress->thread, NULL, show, progress) == 0)
            return progress;
        close(progress->stop[0]);
        close(progress->stop[1]);
    }
    free(progress);
    return NULL;
}

Meter *progress_meter(Progress *progress)
{
    return progress ? &progress->meter : NULL;
}

void progress_stop(Progress *progress)
{
    if (!progress)
        return;
    close(progress->stop[1]);
    pthread_join(progress->thread, NULL);
    close(progress->stop[0]);
    free(progress);
}
