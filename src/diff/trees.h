/* Copying and comparing trees of files. */
#ifndef VMSTATS_DIFF_TREES_H
#define VMSTATS_DIFF_TREES_H

#include "vmstats/base/error.h"
#include "vmstats/base/text.h"
#include "vmstats/model/file_names.h"

typedef enum {
    NO_LINKS,
    LINK_LARGE_FILES, /* which are data, and would take long to copy */
    LINK_FILES,       /* in folders of their own, from which an installer removes only the link */
    LINK_WHOLE,

    /* For node_modules: a link for each package, so that the relative links by which it names the
     * packages of a workspace lead into the copy. */
    LINK_PACKAGES,
} Linking;

/* Copies a file, a link or a folder, or links to it. Does nothing if `from` does not exist. */
bool tree_copy(const char *from, const char *to, Linking linking, Error *error);

/* The same for a path below two folders, unless the second has it already or has a link on the way
 * to it, through which we would write elsewhere. */
bool tree_add(const char *from, const char *to, const char *path, Linking linking, Error *error);

/* Adds the paths of the files that both folders have, with different contents. Hidden files, caches
 * and installed packages are passed over. */
void trees_compare(Arena *arena, const char *a, const char *b, Strings *changed);

/* False if either cannot be read. */
bool files_are_equal(const char *a, const char *b);

/* As realpath(), into the arena. */
const char *path_resolved(Arena *arena, const char *path);

#endif
