/* The folder {dumps}, into which a command's processes write: making it, and emptying it. */
#include "dumps.h"

#include "vmstats/capture/folders.h"

#include <errno.h>
#include <glob.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/xattr.h>
#endif

/* A disk with less room than this is taken to have been full. */
enum { LEAST_ROOM = 1 << 16 };

/* A default ACL takes the place of the umask, with which most VMs would let anyone read a dump. */
static void make_new_files_private(const char *folder)
{
#ifdef __linux__
    /* Little-endian: the version, then a tag, permissions and no id for owner, group and others. */
    static const char acl[] = "\2\0\0\0"
                              "\1\0\7\0\377\377\377\377"
                              "\4\0\0\0\377\377\377\377"
                              "\40\0\0\0\377\377\377\377";
    setxattr(folder, "system.posix_acl_default", acl, sizeof acl - 1, 0);
#else
    (void)folder;
#endif
}

const char *dumps_make_folders(Arena *arena, const char *private_folder, Error *error)
{
    char *inner = arena_format(arena, "%s/XXXXXX", private_folder);
    if (!mkdtemp(inner)) {
        error_set(error, "%s: %s; set TMPDIR to a folder with room", inner, strerror(errno));
        return NULL;
    }
    const char *dumps = arena_format(arena, "%s/dumps", inner);
    if (!folder_make(dumps, error))
        return NULL;
    /* Root's processes may become another user, and some VMs die if they then cannot write their
     * log. So any user who knows the random name may add a file, but not list or read the others.
     */
    if (geteuid() == 0) {
        make_new_files_private(dumps);
        chmod(dumps, 01733);
        chmod(inner, 0711);
        chmod(private_folder, 0711);
    }
    return inner;
}

static void fetch_leftovers(Arena *arena, const char *dumps, const char *name,
                            const Recorder *recorder, time_t since)
{
    Fields fields = {0};
    uint64_t pid = 0;
    if (!recorder || !recorder->leftovers ||
        !pattern_matches(recorder->dump_name, text_of(name), &fields) ||
        !text_to_number(fields.items[0].value, &pid))
        return;
    Buffer pattern = {0};
    buffer_add_replacing(&pattern, text_of(recorder->leftovers), "{pid}",
                         arena_copy(arena, fields.items[0].value));
    glob_t found = {0};
    glob(buffer_string(&pattern), 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        struct stat status;
        /* An older file is that of an earlier process with the same pid. */
        if (lstat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_mtime >= since)
            file_move(path, arena_format(arena, "%s/%s", dumps, base_name(path)), &(Error){0});
    }
    globfree(&found);
    buffer_release(&pattern);
}

void dumps_fetch_leftovers(const char *dumps, const Registry *vms, time_t since)
{
    Arena arena = {0};
    Strings names = {0};
    folder_list(&arena, dumps, &names);
    for (size_t i = 0; i < names.count; i++) {
        for (size_t vm = 0; vm < vms->count; vm++)
            fetch_leftovers(&arena, dumps, names.items[i], vms->items[vm]->recorder, since);
    }
    free(names.items);
    arena_release(&arena);
}

static rlim_t largest_file(void)
{
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    return limit.rlim_cur;
}

static bool write_filler(const char *dumps, const char *name, Error *error)
{
    Arena arena = {0};
    size_t size = largest_file() < LEAST_ROOM ? largest_file() : LEAST_ROOM;
    file_write_new(arena_format(&arena, "%s/%s", dumps, name),
                   memset(arena_new(&arena, size + 1, 1), '.', size), 0600, error);
    arena_release(&arena);
    return !error->failed;
}

static void remove_filler(const char *dumps, const char *name)
{
    Buffer path = {0};
    buffer_format(&path, "%s/%s", dumps, name);
    unlink(path.bytes);
    buffer_release(&path);
}

bool dumps_reserve_room(const char *dumps, Error *error)
{
    return write_filler(dumps, ".reserve", error);
}

void dumps_free_reserve(const char *dumps)
{
    remove_filler(dumps, ".reserve");
}

/* VMs and probes pass over a failed write, so as not to disturb the program. So we try one too. */
bool dumps_lacked_room(const char *dumps)
{
    bool lacked = !write_filler(dumps, ".trial", &(Error){0});
    remove_filler(dumps, ".trial");
    Arena arena = {0};
    Strings names = {0};
    folder_list(&arena, dumps, &names);
    for (size_t i = 0; i < names.count; i++) {
        struct stat status;
        lacked |= lstat(arena_format(&arena, "%s/%s", dumps, names.items[i]), &status) == 0 &&
                  (rlim_t)status.st_size >= largest_file();
    }
    free(names.items);
    arena_release(&arena);
    return lacked;
}

bool dumps_move(const char *dumps, const char *folder, Error *error)
{
    Arena arena = {0};
    glob_t found = {0};
    glob(arena_format(&arena, "%s/*", dumps), 0, NULL, &found);
    glob(arena_format(&arena, "%s/.[!.]*", dumps), GLOB_APPEND, NULL, &found);
    folder_make(folder, error);
    for (size_t i = 0; i < found.gl_pathc && !error->failed; i++) {
        const char *path = found.gl_pathv[i];
        struct stat status;
        if (*base_name(path) != '.' && lstat(path, &status) == 0 && S_ISREG(status.st_mode) &&
            status.st_size > 0)
            file_move(path, arena_format(&arena, "%s/%s", folder, base_name(path)), error);
        else
            folder_remove(path);
    }
    globfree(&found);
    arena_release(&arena);
    return !error->failed;
}
