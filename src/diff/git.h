/* What `diff` asks of git. Nothing here writes to the user's repository: a checkout has an index
 * of its own, and borrows the objects. */
#ifndef VMSTATS_DIFF_GIT_H
#define VMSTATS_DIFF_GIT_H

#include "vmstats/capture/process.h"

/* Runs `git -C folder` with the arguments. Returns its output less the last newline, in the arena,
 * or a Text whose `at` is NULL if it failed. */
#define GIT(arena, folder, ...)                                                                    \
    git_output(arena, (const char *const[]){"git", "-C", folder, __VA_ARGS__, NULL})
Text git_output(Arena *arena, const char *const *arguments);

/* The id of the commit that a revision names, or NULL. */
const char *git_commit(Arena *arena, const char *top, const char *revision);

/* Makes a new folder with the files of a commit, its submodules' too, or with a commit of NULL
 * those that are tracked in the working tree, as they are now. */
bool git_check_out(const char *top, const char *commit, const char *folder, Error *error);

#endif
