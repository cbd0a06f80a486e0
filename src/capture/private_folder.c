#include "private_folder.h"

#include "vmstats/base/buffer.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_OPEN_FOLDERS = 16, COPY_SIZE = 1 << 16 };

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

bool pipe_open(int ends[2], Error *error)
{
    if (pipe(ends) != 0)
        return error_set(error, "cannot open a pipe: %s", strerror(errno));
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    return true;
}

static void make_folders_above(const char *path)
{
    char *above = memory_copy_string(path);
    for (char *slash = strchr(above, '/'); slash; slash = strchr(slash + 1, '/')) {
        if (slash[1] == '\0')
            break;
        *slash = '\0';
        mkdir(above, 0777);
        *slash = '/';
    }
    free(above);
}

bool folder_make(const char *path, Error *error)
{
    make_folders_above(path);
    return mkdir(path, 0700) == 0 || errno == EEXIST ||
           error_set(error, "%s: cannot make this folder: %s", path, strerror(errno));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

void folder_remove(const char *path)
{
    nftw(path, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

static int create(const char *path, mode_t mode)
{
    return open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
}

bool file_write_new(const char *path, const char *text, mode_t mode, Error *error)
{
    make_folders_above(path);
    int file = create(path, mode);
    if (file < 0 || !descriptor_write(file, text, strlen(text)))
        error_set(error, "%s: %s; set TMPDIR to a folder with room", path, strerror(errno));
    if (file >= 0)
        close(file);
    return !error->failed;
}

static bool copy(int from, int to)
{
    char bytes[COPY_SIZE];
    for (;;) {
        ssize_t size = read(from, bytes, sizeof bytes);
        if (size <= 0 || !descriptor_write(to, bytes, (size_t)size))
            return size == 0;
    }
}

bool file_move(const char *from, const char *to, Error *error)
{
    if (rename(from, to) == 0)
        return true;
    int source = errno == EXDEV ? open(from, O_RDONLY | O_NOFOLLOW | O_CLOEXEC) : -1;
    int target = source >= 0 ? create(to, 0600) : -1;
    if (target < 0 || !copy(source, target) || unlink(from) != 0)
        error_set(error, "%s: cannot move a dump here: %s", to, strerror(errno));
    if (source >= 0)
        close(source);
    if (target >= 0)
        close(target);
    return !error->failed;
}

/* No handler sees a SIGKILL, and none may walk a folder. So a process outside our session waits
 * for a byte that says all is clean, and otherwise cleans when its pipe closes. */
static bool start_cleaner(PrivateFolder *folder, Error *error)
{
    int ends[2];
    if (!pipe_open(ends, error))
        return false;
    pid_t middle = fork();
    if (middle == 0) {
        close(ends[1]);
        setsid();
        sigset_t all;
        sigfillset(&all);
        sigprocmask(SIG_BLOCK, &all, NULL);
        /* As a grandchild, it is not among the processes that a recording waits for. */
        char byte;
        if (fork() == 0 && read(ends[0], &byte, 1) == 0)
            folder_remove(folder->path);
        _exit(0);
    }
    close(ends[0]);
    folder->cleaner = ends[1];
    return (middle > 0 && waitpid(middle, NULL, 0) == middle) ||
           error_set(error, "cannot start a process: %s", strerror(errno));
}

static bool is_plain_path(const char *path)
{
    for (const char *at = path; *at; at++) {
        if (!is_word_char(*at) && !strchr("/.-+", *at))
            return false;
    }
    return path[0] == '/';
}

bool private_folder_make(PrivateFolder *folder, Error *error)
{
    /* RUBYOPT cannot quote a blank, nor PYTHONPATH a colon, nor Dart a comma. */
    const char *chosen = getenv("TMPDIR");
    const char *parent = chosen && is_plain_path(chosen) ? chosen : "/tmp";
    Buffer path = {0};
    buffer_format(&path, "%s%svmstats-XXXXXX", parent, text_ends(text_of(parent), "/") ? "" : "/");
    if (!mkdtemp(path.bytes)) {
        buffer_release(&path);
        return error_set(error, "%s: %s; set TMPDIR to a folder for temporary files", parent,
                         strerror(errno));
    }
    *folder = (PrivateFolder){.path = buffer_detach(&path), .cleaner = -1};
    return start_cleaner(folder, error);
}

void private_folder_remove(PrivateFolder *folder)
{
    if (!folder->path)
        return;
    folder_remove(folder->path);
    if (folder->cleaner >= 0) {
        descriptor_write(folder->cleaner, "", 1);
        close(folder->cleaner);
    }
    free(folder->path);
    *folder = (PrivateFolder){0};
}
