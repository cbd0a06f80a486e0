/* Gives a checkout a Python virtual environment of its own, made of links to the files of the
 * user's. An editable install in it leads to the checkout, and what --setup installs stays in it.
 */
#include "sides.h"
#include "trees.h"

#include "vmstats/input/input.h"

#include <glob.h>
#include <unistd.h>

enum { LARGEST_SCRIPT = 1 << 20 };

#define PACKAGES "lib/*/site-packages/"

/* The files that hold absolute paths, or that a tool writes to in place. */
static const char *const own_files[] = {"pyvenv.cfg",
                                        ".[!.]*",
                                        "*.TAG",
                                        "bin/*",
                                        PACKAGES "*.pth",
                                        PACKAGES "*.egg-link",
                                        PACKAGES "_*editable*.py",
                                        PACKAGES "*.dist-info/direct_url.json"};

static void replace_link(Diff *diff, const Side *side, const char *from, const char *to,
                         Error *error)
{
    struct stat status;
    Buffer text = {0};
    /* A program may have a script's name, and stays a link. */
    if (lstat(from, &status) == 0 && S_ISREG(status.st_mode) &&
        file_read_text(from, LARGEST_SCRIPT, &text, &(Error){0}) &&
        strlen(buffer_string(&text)) == text.size && unlink(to) == 0)
        file_write_new(to, layout_move_paths(diff, side, buffer_string(&text)),
                       status.st_mode & 0777, error);
    buffer_release(&text);
}

bool virtual_env_copy(Diff *diff, const Side *side, const char *from, const char *to, Error *error)
{
    Arena *arena = &diff->arena;
    Buffer literal = {0};
    for (const char *at = to; *at; at++)
        buffer_format(&literal, "%s%c", strchr("*?[\\", *at) ? "\\" : "", *at);
    tree_copy(from, to, LINK_FILES, error);
    for (size_t i = 0; i < COUNT_OF(own_files) && !error->failed; i++) {
        glob_t found = {0};
        glob(arena_format(arena, "%s/%s", literal.bytes, own_files[i]), 0, NULL, &found);
        for (size_t at = 0; at < found.gl_pathc && !error->failed; at++) {
            const char *path = found.gl_pathv[at];
            const char *folder =
                path_resolved(arena, arena_copy(arena, text_between(path, base_name(path))));
            /* Through a link to a folder we would write to the user's files. */
            if (folder && path_below(diff->checkouts, folder))
                replace_link(diff, side, arena_format(arena, "%s%s", from, path + strlen(to)), path,
                             error);
        }
        globfree(&found);
    }
    buffer_release(&literal);
    return !error->failed;
}
