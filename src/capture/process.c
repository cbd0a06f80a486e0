/* Runs a command to its end, and meanwhile serves the parts that running.h lists. */
#include "descendants.h"
#include "running.h"

#include <sched.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* How long the processes that outlive the command get to write their dumps. After a Ctrl-C, a
 * launcher often ends before its server has. */
enum { ORPHANS_US = 2000000, INTERRUPTED_ORPHANS_US = 15000000 };

uint64_t clock_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
}

void ending_describe(const Ending *ending, Buffer *into)
{
    if (ending->interrupted)
        buffer_add_string(into, "was interrupted");
    else if (ending->signal)
        buffer_format(into, "was ended by signal %d (%s)", ending->signal,
                      strsignal(ending->signal));
    else
        buffer_format(into, "failed with status %d", ending->exit_status);
}

/* Returns whether any asks us to stop. */
static bool forward_signals(const Keeper *keeper)
{
    bool asked_to_stop = false;
    for (int number; (number = signals_take());) {
        asked_to_stop |= signal_asks_to_stop(number);
        keeper_forward(keeper, number);
    }
    return asked_to_stop;
}

static void watch(const Process *process, const Keeper *keeper, int signals, Ending *ending,
                  Error *error)
{
    KeeperNews news = {.ending.left_processes = true};
    bool interrupted = false;
    uint64_t deadline = UINT64_MAX;
    while (news.ending.left_processes && clock_now() < deadline) {
        struct pollfd sources[] = {
            {signals, POLLIN, 0}, {keeper->socket, POLLIN, 0}, replay_wait(process->input)};
        poll(sources, COUNT_OF(sources), descendants_look(process->descendants, keeper->pid));
        if (sources[0].revents && forward_signals(keeper)) {
            interrupted = true;
            deadline = deadline == UINT64_MAX ? deadline : 0;
        }
        if (sources[1].revents && !keeper_read(keeper, &news)) {
            error_set(error, "the process that waited for `%s` was killed", process->arguments[0]);
            break;
        }
        if (sources[1].revents && deadline == UINT64_MAX)
            deadline = clock_now() + (interrupted ? INTERRUPTED_ORPHANS_US : ORPHANS_US);
        if (sources[2].revents)
            replay_step(process->input, error);
    }
    *ending = news.ending;
    ending->interrupted = interrupted || forward_signals(keeper);
    descendants_finish(process->descendants, &ending->usage);
    if (news.failure)
        error_set(error,
                  "%s: cannot be run: %s; check that it is a program, or a script whose #! line "
                  "names one",
                  process->path ? process->path : process->arguments[0], strerror(news.failure));
}

/* A Sampler may bind us to one processor, which the next program must not inherit. */
static void watch_and_unbind(const Process *process, const Keeper *keeper, int signals,
                             Ending *ending, Error *error)
{
#ifdef __linux__
    cpu_set_t processors = {0};
    sched_getaffinity(0, sizeof processors, &processors);
#endif
    watch(process, keeper, signals, ending, error);
#ifdef __linux__
    sched_setaffinity(0, sizeof processors, &processors);
#endif
}

bool process_run(const Process *process, Ending *ending, Error *error)
{
    *ending = (Ending){0};
    int signals = signals_watch(error);
    if (signals < 0)
        return false;
    Descendants unsampled = {0};
    Process started = *process;
    started.descendants = process->descendants ? process->descendants : &unsampled;
    pid_t relay = process->filter ? relay_start(&started, error) : 0;
    int feed = -1;
    Keeper keeper;
    bool runs = relay >= 0 &&
                (!process->input || replay_start(process->input, started.streams, &feed, error)) &&
                keeper_start(&keeper, &started, feed, error);
    if (started.streams[STDERR_FILENO] != process->streams[STDERR_FILENO])
        close(started.streams[STDERR_FILENO]);
    if (runs) {
        watch_and_unbind(&started, &keeper, signals, ending, error);
        close(keeper.socket);
        waitpid(keeper.pid, NULL, ending->left_processes ? WNOHANG : 0);
    }
    if (process->input)
        replay_stop(process->input);
    if (relay > 0 && !ending->left_processes)
        ending->lost_dumps = !relay_finish(relay);
    signals_restore();
    for (size_t i = 0; process->programs && i < unsampled.programs.keys.count; i++)
        names_intern(process->programs, unsampled.programs.keys.items[i]);
    descendants_release(&unsampled);
    return !error->failed;
}
