/* Temporary folders that are not left behind, and the files in them. */
#include "vmstats/capture/folders.h"

#include "running.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_OPEN_FOLDERS = 16, MOST_TRIES = 20, COPY_SIZE = 1 << 16 };

const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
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

static int unlock_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)kind, (void)walk;
    if (S_ISDIR(status->st_mode))
        chmod(path, 0700);
    return 0;
}

/* A build may have made a folder read-only, or a process that is about to end may still write. */
void folder_remove(const char *path)
{
    for (int tries = 0; tries < MOST_TRIES && (!tries || access(path, F_OK) == 0); tries++) {
        if (tries)
            nftw(path, unlock_entry, MOST_OPEN_FOLDERS, FTW_PHYS);
        nftw(path, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    }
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

bool file_replace(const char *path, const char *text, Error *error)
{
    Buffer draft = {0};
    buffer_format(&draft, "%.*s.draft", TEXT_ARGS(text_between(path, base_name(path))));
    if (file_write_new(draft.bytes, text, 0600, error))
        file_move(draft.bytes, path, error);
    unlink(draft.bytes);
    buffer_release(&draft);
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

bool file_copy(const char *from, const char *to, mode_t mode, Error *error)
{
    int source = open(from, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    int target = source >= 0 ? create(to, mode) : -1;
    struct stat status;
    if (target < 0 || !copy(source, target))
        error_set(error, "%s: cannot be copied to %s: %s", from, to, strerror(errno));
    else if (fstat(source, &status) == 0)
        futimens(target, (struct timespec[]){{status.st_atime, 0}, {status.st_mtime, 0}});
    if (source >= 0)
        close(source);
    if (target >= 0)
        close(target);
    if (target >= 0 && error->failed)
        unlink(to);
    return !error->failed;
}

bool file_move(const char *from, const char *to, Error *error)
{
    return rename(from, to) == 0 ||
           (errno == EXDEV && file_copy(from, to, 0600, error) && unlink(from) == 0) ||
           error_set(error, "%s: cannot move a dump here: %s", to, strerror(errno));
}

static bool is_plain_path(const char *path)
{
    for (const char *at = path; *at; at++) {
        if (!is_word_char(*at) && !strchr("/.-+", *at))
            return false;
    }
    return path[0] == '/';
}

char *folder_make_temporary(const char *prefix, Error *error)
{
    /* RUBYOPT cannot quote a blank, nor PYTHONPATH a colon, nor Dart a comma. */
    const char *chosen = getenv("TMPDIR");
    const char *parent = chosen && is_plain_path(chosen) ? chosen : "/tmp";
    Buffer path = {0};
    buffer_format(&path, "%s%s%s-XXXXXX", parent, text_ends(text_of(parent), "/") ? "" : "/",
                  prefix);
    if (mkdtemp(path.bytes))
        return buffer_detach(&path);
    error_set(error, "%s: %s; set TMPDIR to a folder for temporary files", parent, strerror(errno));
    buffer_release(&path);
    return NULL;
}

static void wait_until_closed(int pipe)
{
    char byte;
    while (read(pipe, &byte, 1) < 0 && errno == EINTR)
        continue;
}

/* No handler sees a SIGKILL, and none may walk a folder. So a process outside our session does the
 * removing, when the last process that could write to `in_use` has closed it. */
static void clean_when_unused(const PrivateFolder *folder, int removed)
{
    setsid();
    int kept[] = {folder->in_use[0], removed};
    descriptors_close_except(kept, COUNT_OF(kept));
    /* As a grandchild, it need not be waited for. */
    if (fork() != 0)
        return;
    wait_until_closed(folder->in_use[0]);
    folder_remove(folder->path);
}

bool private_folder_make(PrivateFolder *folder, Error *error)
{
    int removed[2];
    if (!pipe_open(folder->in_use, error) || !pipe_open(removed, error))
        return false;
    folder->removed = removed[0];
    folder->path = folder_make_temporary("vmstats", error);
    pid_t middle = folder->path ? helper_fork(error) : -1;
    if (middle == 0) {
        clean_when_unused(folder, removed[1]);
        _exit(0);
    }
    close(removed[1]);
    return middle > 0 && waitpid(middle, NULL, 0) == middle;
}

void private_folder_release(PrivateFolder *folder)
{
    if (!folder->path)
        return;
    close(folder->in_use[1]);
    bool is_unused = poll(&(struct pollfd){folder->in_use[0], POLLIN, 0}, 1, 0) > 0;
    if (is_unused)
        wait_until_closed(folder->removed);
    close(folder->in_use[0]);
    close(folder->removed);
    free(folder->path);
    *folder = (PrivateFolder){0};
}
