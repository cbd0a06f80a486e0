/* Finds and starts programs, and runs the short tools that need no watching. */
#include "running.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ; /* NOLINT(readability-redundant-declaration): no header of macOS has it */

enum { READ_SIZE = 1 << 16 };

static bool is_program(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

const char *program_find(Arena *arena, const char *name)
{
    if (strchr(name, '/'))
        return is_program(name) ? name : NULL;
    const char *folders = getenv("PATH");
    for (Text rest = text_of(folders ? folders : "/usr/bin:/bin"); rest.size;) {
        Text folder = text_take_field(&rest, ':');
        folder = folder.size ? folder : text_of(".");
        const char *path = arena_format(arena, "%.*s/%s", TEXT_ARGS(folder), name);
        if (is_program(path))
            return path;
    }
    return NULL;
}

const char *program_require(Arena *arena, const char *name, Error *error)
{
    const char *path = program_find(arena, name);
    if (!path)
        error_set(error, "%s: %s", name,
                  access(name, F_OK) == 0 ? "this is no program; put its VM before it, or make it "
                                            "executable and give its path"
                                          : "no such command; check its name and PATH");
    return path;
}

int process_spawn(const Process *process, pid_t *pid)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int stream = 0; stream < 3; stream++) {
        if (process->streams[stream] < 0)
            posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
        else if (process->streams[stream] != stream)
            posix_spawn_file_actions_adddup2(&actions, process->streams[stream], stream);
    }

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

    int failure =
        posix_spawnp(pid, process->path ? process->path : process->arguments[0], &actions,
                     &attributes, (char *const *)process->arguments,
                     process->environment ? (char *const *)process->environment : environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

bool process_ask(const char *const *arguments, Buffer *answer)
{
    int ends[2];
    if (!pipe_open(ends, &(Error){0}))
        return false;
    pid_t pid = 0;
    signal(SIGCHLD, SIG_DFL);
    int failure =
        process_spawn(&(Process){.arguments = arguments, .streams = {-1, ends[1], -1}}, &pid);
    close(ends[1]);
    char bytes[READ_SIZE];
    for (ssize_t size; (size = read(ends[0], bytes, sizeof bytes)) > 0;)
        buffer_add(answer, (Text){bytes, (size_t)size});
    close(ends[0]);
    int status = 0;
    return !failure && waitpid(pid, &status, 0) == pid && status == 0;
}
