#include "process.h"

#include "private_folder.h"
#include "signals.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

extern char **environ; /* NOLINT(readability-redundant-declaration): no header of macOS has it */

enum {
    READ_SIZE = 1 << 16,
    PAUSE_MS = 20, /* how long an unfinished line is held back */

    /* How long the processes that outlive the command get to write their dumps. After a Ctrl-C, a
     * launcher often ends before its server has. */
    ORPHANS_MS = 2000,
    INTERRUPTED_ORPHANS_MS = 15000,
};

/* Returns 0, or the number of an error. A stream of -1 is /dev/null. */
static int spawn(pid_t *pid, const Process *process)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int stream = 0; stream < 3; stream++) {
        if (process->streams[stream] < 0)
            posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
        else if (process->streams[stream] != stream)
            posix_spawn_file_actions_adddup2(&actions, process->streams[stream], stream);
    }

    /* We ignore these two, and a program would inherit that. */
    sigset_t ignored;
    sigemptyset(&ignored);
    sigaddset(&ignored, SIGPIPE);
    sigaddset(&ignored, SIGXFSZ);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &ignored);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

    int failure =
        posix_spawn(pid, process->path, &actions, &attributes, (char *const *)process->arguments,
                    (char *const *)process->environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

bool process_ask(const char *const *arguments, Buffer *answer)
{
    Error error = {0};
    int ends[2];
    if (!pipe_open(ends, &error))
        return false;
    pid_t pid = 0;
    Process process = {
        arguments[0], arguments, (const char *const *)environ, {-1, ends[1], -1}, .filter = NULL};
    bool started = spawn(&pid, &process) == 0;
    close(ends[1]);
    char bytes[READ_SIZE];
    for (ssize_t size; (size = read(ends[0], bytes, sizeof bytes)) > 0;)
        buffer_add(answer, (Text){bytes, (size_t)size});
    close(ends[0]);
    int status = 0;
    return started && waitpid(pid, &status, 0) == pid && status == 0;
}

/* ---- Standard error, on its way through the filter ---- */

typedef struct {
    const Process *process;
    int from, dump;   /* -1 without a filter; the first also once it has ended */
    int64_t pause_at; /* 0 while no line is held back */
    int dump_failure; /* the number of an error */
} Relay;

static int64_t now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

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

/* Sets the descriptor that the program is to write to. */
static bool relay_open(Relay *relay, int *stream, Error *error)
{
    const char *path = relay->process->dump_path;
    relay->dump = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (relay->dump < 0)
        return error_set(error, "%s: %s", path, strerror(errno));
    int ends[2];
    if (!open_terminal_like(*stream, ends) && !pipe_open(ends, error))
        return false;
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    relay->from = ends[0];
    *stream = ends[1];
    return true;
}

static void relay_write(Relay *relay)
{
    StderrFilter *filter = relay->process->filter;
    /* If nobody reads our standard error any more, the dumps are still wanted. */
    descriptor_write(relay->process->streams[STDERR_FILENO], filter->passed.bytes,
                     filter->passed.size);
    if (!descriptor_write(relay->dump, filter->taken.bytes, filter->taken.size))
        relay->dump_failure = errno;
    buffer_truncate(&filter->passed, 0);
    buffer_truncate(&filter->taken, 0);
}

/* Returns whether there was anything to read. */
static bool relay_step(Relay *relay)
{
    if (relay->from < 0)
        return false;
    StderrFilter *filter = relay->process->filter;
    char bytes[READ_SIZE];
    ssize_t size = read(relay->from, bytes, sizeof bytes);
    if (size > 0) {
        stderr_filter_add(filter, (Text){bytes, (size_t)size});
        if (memchr(bytes, '\n', (size_t)size))
            relay->pause_at = 0;
    } else if (size == 0 || errno != EAGAIN) {
        close(relay->from);
        relay->from = -1;
    }
    if (relay->pause_at && now_ms() >= relay->pause_at) {
        stderr_filter_pause(filter);
        relay->pause_at = 0;
    }
    if (filter->line.size && !relay->pause_at)
        relay->pause_at = now_ms() + PAUSE_MS;
    relay_write(relay);
    return size > 0;
}

static void relay_close(Relay *relay, Error *error)
{
    if (relay->dump < 0)
        return;
    /* A process that lives on could write for ever. */
    int64_t deadline = now_ms() + ORPHANS_MS;
    while (relay_step(relay) && now_ms() < deadline)
        continue;
    stderr_filter_end(relay->process->filter);
    relay_write(relay);
    if (relay->dump_failure)
        error_set(error, "%s: %s; set TMPDIR to a folder with room", relay->process->dump_path,
                  strerror(relay->dump_failure));
    if (relay->from >= 0)
        close(relay->from);
    close(relay->dump);
}

/* ---- Waiting ---- */

/* Makes the command's orphans our children, where the system can. */
static void adopt_orphans(bool adopts)
{
#ifdef __linux__
    prctl(PR_SET_CHILD_SUBREAPER, (unsigned long)adopts, 0UL, 0UL, 0UL);
#else
    (void)adopts;
#endif
}

/* Sets the command's pid to 0 once it has ended. Returns whether any child is left. */
static bool reap(pid_t *command, Ending *ending)
{
    for (;;) {
        int status = 0;
        pid_t ended = waitpid(-1, &status, WNOHANG);
        if (ended <= 0)
            return ended == 0;
        if (ended == *command) {
            ending->exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
            ending->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
            *command = 0;
        }
    }
}

static void wait_for(pid_t command, int signals, Relay *relay, Ending *ending)
{
    int64_t deadline = 0;
    for (;;) {
        bool asked_to_stop = signals_forward(command);
        ending->interrupted |= asked_to_stop;
        if (!reap(&command, ending))
            return;
        if (deadline && (asked_to_stop || now_ms() >= deadline)) {
            ending->left_processes = true;
            return;
        }
        if (!command && !deadline)
            deadline = now_ms() + (ending->interrupted ? INTERRUPTED_ORPHANS_MS : ORPHANS_MS);
        struct pollfd sources[] = {{signals, POLLIN, 0}, {relay->from, POLLIN, 0}};
        poll(sources, COUNT_OF(sources), relay->pause_at || deadline ? PAUSE_MS : -1);
        relay_step(relay);
    }
}

bool process_run(const Process *process, Ending *ending, Error *error)
{
    *ending = (Ending){0};
    int signals = signals_watch(error);
    if (signals < 0)
        return false;
    Relay relay = {.process = process, .from = -1, .dump = -1};
    Process started = *process;
    if (!process->filter || relay_open(&relay, &started.streams[STDERR_FILENO], error)) {
        adopt_orphans(true);
        pid_t pid = 0;
        int failure = spawn(&pid, &started);
        if (process->filter)
            close(started.streams[STDERR_FILENO]);
        if (failure)
            error_set(error,
                      "%s: cannot be run: %s; check that it is a program, or a script whose "
                      "#! line names one",
                      process->path, strerror(failure));
        else
            wait_for(pid, signals, &relay, ending);
        adopt_orphans(false);
    }
    relay_close(&relay, error);
    ending->interrupted |= signals_forward(0);
    signals_restore();
    return !error->failed;
}
