#include "vmstats/input.h"

#include <dirent.h>
#include <errno.h>

typedef struct {
    DIR *directory;
    size_t path_size;
} Level;

struct Walk {
    Place root;
    char *real_root;
    Warnings *warnings;
    Buffer path;
    LIST(Level) levels;
    Names entered; /* the device and inode of each directory reached through a link */
    bool started;
};

Walk *walk_new(Place root, Warnings *warnings)
{
    Walk *walk = memory_new(1, sizeof *walk);
    walk->root = root;
    walk->real_root = realpath(root.file, NULL);
    walk->warnings = warnings;
    buffer_add_string(&walk->path, root.file);
    return walk;
}

static void pass_over(Walk *walk, const char *why)
{
    warnings_add(walk->warnings, (Place){walk->root.input, buffer_string(&walk->path), 0}, "%s",
                 why);
}

static bool enter(Walk *walk, Error *error)
{
    DIR *directory = opendir(buffer_string(&walk->path));
    if (!directory)
        return error_set(error, "%s: %s; check the permissions", buffer_string(&walk->path),
                         strerror(errno));
    *LIST_APPEND(walk->levels) = (Level){directory, walk->path.size};
    return true;
}

/* What follows `outer` in `inner`, if the one real path lies within the other; else NULL. */
static const char *path_within(const char *inner, const char *outer)
{
    size_t size = strcmp(outer, "/") == 0 ? 0 : strlen(outer);
    bool within = strncmp(inner, outer, size) == 0 && (inner[size] == '/' || inner[size] == '\0');
    return within ? inner + size : NULL;
}

/* A link such as `latest -> run7` would count its dumps twice, and one to a parent for ever. */
static bool leads_to_what_is_read(Walk *walk, const struct stat *target)
{
    char *real = realpath(buffer_string(&walk->path), NULL);
    bool read_anyway = false;
    if (real && walk->real_root) {
        const char *below = path_within(real, walk->real_root);
        read_anyway = below ? !strstr(below, "/.") : path_within(walk->real_root, real) != NULL;
    }
    free(real);
    if (read_anyway || !S_ISDIR(target->st_mode))
        return read_anyway;
    uint64_t identity[] = {(uint64_t)target->st_dev, (uint64_t)target->st_ino};
    size_t known = walk->entered.keys.count;
    return names_intern(&walk->entered, (Text){(const char *)identity, sizeof identity}) < known;
}

/* Enters a directory or passes over an oddity. Returns whether the path is a file to read. */
static bool examine(Walk *walk, Error *error)
{
    const char *path = buffer_string(&walk->path);
    struct stat status;
    if (lstat(path, &status) != 0)
        return error_set(error, "%s: %s; check the permissions", path, strerror(errno));
    bool is_link = S_ISLNK(status.st_mode);
    if (is_link && stat(path, &status) != 0)
        pass_over(walk, "a link that leads nowhere, or in a loop, was skipped; remove it");
    else if (is_link && leads_to_what_is_read(walk, &status))
        pass_over(walk, "a link that loops, or leads to files that are read anyway, was skipped");
    else if (S_ISDIR(status.st_mode))
        enter(walk, error);
    else if (!S_ISREG(status.st_mode))
        pass_over(walk, "a FIFO, socket or device was skipped; name it as an input to read it");
    else
        return true;
    return false;
}

const char *walk_next(Walk *walk, Error *error)
{
    if (!walk->started) {
        walk->started = true;
        enter(walk, error);
    }
    while (walk->levels.count && !error->failed) {
        Level *level = &walk->levels.items[walk->levels.count - 1];
        buffer_truncate(&walk->path, level->path_size);
        errno = 0;
        const struct dirent *entry = readdir(level->directory);
        if (!entry) {
            if (errno)
                error_set(error, "%s: cannot be listed (%s); check its disk",
                          buffer_string(&walk->path), strerror(errno));
            closedir(level->directory);
            walk->levels.count--;
        } else if (entry->d_name[0] != '.') {
            bool has_slash = text_ends(buffer_text(&walk->path), "/");
            buffer_format(&walk->path, "%s%s", has_slash ? "" : "/", entry->d_name);
            if (entry->d_type == DT_REG || examine(walk, error))
                return buffer_string(&walk->path);
        }
    }
    return NULL;
}

void walk_free(Walk *walk)
{
    if (!walk)
        return;
    for (size_t i = 0; i < walk->levels.count; i++)
        closedir(walk->levels.items[i].directory);
    free(walk->levels.items);
    free(walk->real_root);
    names_release(&walk->entered);
    buffer_release(&walk->path);
    free(walk);
}
