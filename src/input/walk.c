/* Lists the files below a folder, each only once even where links lead to it. */
#include "vmstats/input/input.h"

#include <dirent.h>
#include <errno.h>

typedef struct {
    DIR *directory;
    size_t path_size;
} Level;

typedef struct {
    char *path, *target;
} Link;

typedef LIST(Link) Links;

struct Walk {
    InputPosition root;
    Warnings *warnings;
    Buffer path;
    LIST(Level) levels;
    bool started;

    /* Links wait until all else is listed, and are then taken by target and name. So which of two
     * links to one file is followed does not depend on the order of a directory. */
    Links waiting, due;
    Names trees;     /* the real paths of the root and of each link followed */
    Names ancestors; /* of those */
};

static void add_tree(Walk *walk, const char *real_path)
{
    Text path = text_of(real_path);
    names_intern(&walk->trees, path);
    for (Text last; text_split_last(path, "/", &path, &last);)
        names_intern(&walk->ancestors, path.size ? path : text_of("/"));
}

Walk *walk_new(InputPosition root, Warnings *warnings)
{
    Walk *walk = memory_new(1, sizeof *walk);
    walk->root = root;
    walk->warnings = warnings;
    buffer_add_string(&walk->path, root.file);
    char *real_root = realpath(root.file, NULL);
    add_tree(walk, real_root ? real_root : root.file);
    free(real_root);
    return walk;
}

static void pass_over(Walk *walk, const char *why)
{
    warnings_add(walk->warnings, (InputPosition){walk->root.input, buffer_string(&walk->path), 0},
                 "%s", why);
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

/* A link such as `latest -> run7` would count its dumps twice, and one to a parent for ever. */
static bool overlaps_a_tree(const Walk *walk, const char *real_path)
{
    Text path = text_of(real_path);
    for (Text last; !names_has(&walk->trees, path);) {
        if (!text_split_last(path, "/", &path, &last) || text_starts(last, "."))
            return names_has(&walk->ancestors, text_of(real_path));
    }
    return true;
}

/* Enters a directory, puts a link aside, or passes over an oddity. Returns whether the path is a
 * file to read. */
static bool examine(Walk *walk, bool follow, Error *error)
{
    const char *path = buffer_string(&walk->path);
    struct stat status;
    if ((follow ? stat : lstat)(path, &status) != 0)
        return error_set(error, "%s: %s; check the permissions", path, strerror(errno));
    char *target = S_ISLNK(status.st_mode) ? realpath(path, NULL) : NULL;
    if (target)
        *LIST_APPEND(walk->waiting) = (Link){memory_copy_string(path), target};
    else if (S_ISLNK(status.st_mode))
        pass_over(walk, "a link that leads nowhere, or in a loop, was skipped; remove it");
    else if (S_ISDIR(status.st_mode))
        enter(walk, error);
    else if (!S_ISREG(status.st_mode))
        pass_over(walk, "a FIFO, socket or device was skipped; name it as an input to read it");
    else
        return true;
    return false;
}

static int compare_links_backwards(const void *left, const void *right)
{
    const Link *a = right;
    const Link *b = left;
    int order = strcmp(a->target, b->target);
    return order ? order : strcmp(a->path, b->path);
}

/* Returns whether the path is then a file to read, as does the next function. */
static bool take_link(Walk *walk, Error *error)
{
    if (walk->due.count == 0) {
        free(walk->due.items);
        walk->due = walk->waiting;
        walk->waiting = (Links){0};
        LIST_SORT(walk->due, compare_links_backwards);
    }
    Link link = walk->due.items[--walk->due.count];
    buffer_truncate(&walk->path, 0);
    buffer_add_string(&walk->path, link.path);
    bool overlaps = overlaps_a_tree(walk, link.target);
    if (overlaps)
        pass_over(walk, "a link that loops, or leads to files that are read anyway, was skipped");
    else
        add_tree(walk, link.target);
    free(link.path);
    free(link.target);
    return !overlaps && examine(walk, true, error);
}

static bool take_entry(Walk *walk, Error *error)
{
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
        return false;
    }
    if (entry->d_name[0] == '.')
        return false;
    bool has_slash = text_ends(buffer_text(&walk->path), "/");
    buffer_format(&walk->path, "%s%s", has_slash ? "" : "/", entry->d_name);
    return entry->d_type == DT_REG || examine(walk, false, error);
}

const char *walk_next(Walk *walk, Error *error)
{
    if (!walk->started) {
        walk->started = true;
        enter(walk, error);
    }
    while (!error->failed && (walk->levels.count || walk->due.count || walk->waiting.count)) {
        if ((walk->levels.count ? take_entry : take_link)(walk, error))
            return buffer_string(&walk->path);
    }
    return NULL;
}

static void release_links(Links *links)
{
    for (size_t i = 0; i < links->count; i++) {
        free(links->items[i].path);
        free(links->items[i].target);
    }
    free(links->items);
}

void walk_free(Walk *walk)
{
    if (!walk)
        return;
    for (size_t i = 0; i < walk->levels.count; i++)
        closedir(walk->levels.items[i].directory);
    free(walk->levels.items);
    release_links(&walk->waiting);
    release_links(&walk->due);
    names_release(&walk->trees);
    names_release(&walk->ancestors);
    buffer_release(&walk->path);
    free(walk);
}
