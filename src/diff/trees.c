/* Copying and comparing trees of files. */
#include "trees.h"

#include "vmstats/capture/folders.h"
#include "vmstats/input/input.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGE_FILE = 64 << 20, PIECE_SIZE = 1 << 14 };

const char *path_resolved(Arena *arena, const char *path)
{
    char real[PATH_MAX];
    return realpath(path, real) ? arena_copy(arena, text_of(real)) : NULL;
}

static bool make_link(const char *target, const char *path, Error *error)
{
    return symlink(target, path) == 0 || error_set(error, "%s: %s", path, strerror(errno));
}

/* NOLINTNEXTLINE(misc-no-recursion): folders nest, as deep as a path can be long. */
static bool copy_folder(const char *from, const char *to, Linking linking, Error *error)
{
    Arena arena = {0};
    Strings names = {0};
    if (folder_make(to, error))
        folder_list_all(&arena, from, &names);
    for (size_t i = 0; i < names.count && !error->failed; i++) {
        const char *name = names.items[i];
        Linking inner = linking;
        /* A scope holds more packages, and .bin holds links into them. */
        if (linking == LINK_PACKAGES && !glob_matches_any("@*|.bin", name))
            inner = LINK_WHOLE;
        if (!glob_matches_any(".cache|.vite*", name))
            tree_copy(arena_format(&arena, "%s/%s", from, name),
                      arena_format(&arena, "%s/%s", to, name), inner, error);
    }
    free(names.items);
    arena_release(&arena);
    return !error->failed;
}

/* NOLINTNEXTLINE(misc-no-recursion): as above. */
bool tree_copy(const char *from, const char *to, Linking linking, Error *error)
{
    struct stat status;
    if (lstat(from, &status) != 0)
        return true;
    if (S_ISLNK(status.st_mode)) {
        char target[PATH_MAX] = "";
        return readlink(from, target, sizeof target - 1) < 0 || make_link(target, to, error);
    }
    if (linking == LINK_WHOLE || (linking == LINK_LARGE_FILES && status.st_size > LARGE_FILE))
        return make_link(from, to, error);
    if (S_ISDIR(status.st_mode))
        return copy_folder(from, to, linking, error);
    if (linking == LINK_FILES)
        return make_link(from, to, error);
    return !S_ISREG(status.st_mode) || file_copy(from, to, status.st_mode & 0777, error);
}

bool tree_add(const char *from, const char *to, const char *path, Linking linking, Error *error)
{
    Arena arena = {0};
    char *target = arena_format(&arena, "%s/%s", to, path);
    struct stat status;
    bool is_free = lstat(target, &status) != 0;
    for (char *slash = target + strlen(to); is_free && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        is_free =
            mkdir(target, 0777) == 0 || (lstat(target, &status) == 0 && S_ISDIR(status.st_mode));
        *slash = '/';
    }
    if (is_free)
        tree_copy(arena_format(&arena, "%s/%s", from, path), target, linking, error);
    arena_release(&arena);
    return !error->failed;
}

bool files_are_equal(const char *a, const char *b)
{
    FILE *files[] = {fopen(a, "re"), fopen(b, "re")};
    bool equal = files[0] && files[1];
    for (size_t size = PIECE_SIZE; equal && size == PIECE_SIZE;) {
        char pieces[2][PIECE_SIZE];
        size = fread(pieces[0], 1, PIECE_SIZE, files[0]);
        equal = fread(pieces[1], 1, PIECE_SIZE, files[1]) == size &&
                memcmp(pieces[0], pieces[1], size) == 0;
    }
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        if (files[i])
            fclose(files[i]);
    }
    return equal;
}

void trees_compare(Arena *arena, const char *a, const char *b, Strings *changed)
{
    Strings folders = {0};
    *LIST_APPEND(folders) = "";
    for (size_t next = 0; next < folders.count; next++) {
        const char *folder = folders.items[next];
        Strings names = {0};
        folder_list_all(arena, arena_format(arena, "%s/%s", a, folder), &names);
        for (size_t i = 0; i < names.count; i++) {
            const char *path = arena_format(arena, "%s%s", folder, names.items[i]);
            const char *in_a = arena_format(arena, "%s/%s", a, path);
            const char *in_b = arena_format(arena, "%s/%s", b, path);
            struct stat first;
            struct stat second;
            if (lstat(in_a, &first) != 0 || lstat(in_b, &second) != 0 ||
                glob_matches_any(".git|.*cache|.venv|.tox|node_modules|site-packages|__pycache__",
                                 names.items[i]))
                continue;
            if (S_ISDIR(first.st_mode) && S_ISDIR(second.st_mode))
                *LIST_APPEND(folders) = arena_format(arena, "%s/", path);
            else if (S_ISREG(first.st_mode) && S_ISREG(second.st_mode) &&
                     (first.st_size != second.st_size || !files_are_equal(in_a, in_b)))
                *LIST_APPEND(*changed) = path;
        }
        free(names.items);
    }
    free(folders.items);
    strings_sort(changed);
}
