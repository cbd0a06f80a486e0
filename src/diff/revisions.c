/* From the operands of `diff` to its two sides. They mean what they do to `git diff`. */
#include "git.h"
#include "sides.h"
#include "trees.h"

#include <sys/stat.h>

#define WORKING_TREE "working tree"

static const char *const roles[SIDE_COUNT] = {"base", "head"};

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* A name that is both is the revision, and ./NAME the folder. */
static bool choose_side(Diff *diff, size_t number, const char *name, Error *error)
{
    Side *side = &diff->sides[number];
    side->label = name;
    side->commit = diff->top ? git_commit(&diff->arena, diff->top, name) : NULL;
    if (side->commit)
        return true;
    side->top = side->folder = is_folder(name) ? path_resolved(&diff->arena, name) : NULL;
    if (!side->top)
        return error_set(
            error, "the %s, " QUOTED("%s") ", is no folder, and %s", roles[number], name,
                                     diff->top
                                         ? "git knows no such revision; check its name, or fetch it"
                                         : "the current folder is in no git repository");
    side->is_folder = true;
    side->label = base_name(side->top);
    return true;
}

static bool use_merge_base(Diff *diff, Error *error)
{
    Side *base = &diff->sides[BASE];
    const char *head = diff->sides[HEAD].commit ? diff->sides[HEAD].commit : "HEAD";
    base->commit =
        base->commit ? GIT(&diff->arena, diff->top, "merge-base", base->commit, head).at : NULL;
    if (!base->commit)
        return error_set(error,
                         "the base, " QUOTED("%s") ", has no commit in common with the head; a "
                                                   "shallow clone needs `git fetch --unshallow`",
                                             base->label);
    base->label = arena_format(&diff->arena, "%s...", base->label);
    return true;
}

bool sides_choose(Diff *diff, Error *error)
{
    Arena *arena = &diff->arena;
    const char *top = GIT(arena, ".", "rev-parse", "--show-toplevel").at;
    diff->top = top ? path_resolved(arena, top) : NULL;

    const Strings *names = diff->plan.sides;
    if (!diff->top && !names->count)
        return error_set(error, "the current folder is in no git repository; name two folders, as "
                                "in `vmstats diff old new -- COMMAND`");
    Text base = text_of(names->count ? names->items[0] : "");
    Text head = text_of(names->count > 1 ? names->items[1] : "");
    Text range_end = {0};
    bool may_be_range = diff->top && !is_folder(base.at) && !text_starts(base, "../");
    bool from_merge_base = may_be_range && text_split(base, "...", &base, &range_end);
    if (may_be_range && !from_merge_base)
        text_split(base, "..", &base, &range_end);
    if (range_end.size && head.size)
        return error_set(error, QUOTED("%s") " names both sides already; leave out " QUOTED("%s"), names->items[0], names->items[1]);
    head = head.size ? head : range_end;

    diff->sides[HEAD].label = WORKING_TREE;
    if (!choose_side(diff, BASE, base.size ? arena_copy(arena, base) : "HEAD", error) ||
        ((head.size || !diff->top) &&
         !choose_side(diff, HEAD, head.size ? arena_copy(arena, head) : ".", error)) ||
        (from_merge_base && !use_merge_base(diff, error)))
        return false;
    if (diff->plan.bisects && (diff->sides[BASE].is_folder || diff->sides[HEAD].is_folder))
        return error_set(error, "--bisect needs two revisions; a folder has no commits");
    bool are_alike = strcmp(diff->sides[BASE].label, diff->sides[HEAD].label) == 0;
    for (size_t side = 0; side < SIDE_COUNT && are_alike; side++)
        diff->sides[side].label = roles[side];
    return true;
}

/* Unlike `git diff`, these two never write the index. */
bool sides_are_identical(Diff *diff)
{
    const char *base = diff->sides[BASE].commit;
    const Side *head = &diff->sides[HEAD];
    if (!base || head->is_folder)
        return false;
    Text answer = head->commit
                      ? GIT(&diff->arena, diff->top, "diff-tree", "--quiet", base, head->commit)
                      : GIT(&diff->arena, diff->top, "diff-index", "--quiet", base, "--");
    return answer.at != NULL;
}
