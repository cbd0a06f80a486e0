/* Checkouts that leave no trace in the repository, as `git worktree` would after a SIGKILL. */
#include "git.h"

#include "trees.h"
#include "vmstats/capture/folders.h"

#include <unistd.h>

enum { SHA256_DIGITS = 64 };

Text git_output(Arena *arena, const char *const *arguments)
{
    Buffer output = {0};
    bool succeeded = process_ask(arguments, &output);
    Text text = buffer_text(&output);
    text_take_suffix(&text, "\n");
    text.at = succeeded ? arena_copy(arena, text) : NULL;
    buffer_release(&output);
    return text.at ? text : (Text){0};
}

const char *git_commit(Arena *arena, const char *top, const char *revision)
{
    /* In two steps, since nothing can follow a revision such as ":/fix typo". */
    const char *object =
        *revision == '-' ? NULL : GIT(arena, top, "rev-parse", "-q", "--verify", revision).at;
    return object ? GIT(arena, top, "rev-parse", "-q", "--verify",
                        arena_format(arena, "%s^{commit}", object))
                        .at
                  : NULL;
}

static const char *git_path(Arena *arena, const char *top, const char *name)
{
    const char *path = GIT(arena, top, "rev-parse", "--git-path", name).at;
    return path && *path == '/' ? path : arena_format(arena, "%s/%s", top, path ? path : name);
}

/* Builds ask git for a version or a list of files, so the checkout is a repository too. */
static bool make_repository(Arena *arena, const char *top, const char *commit, const char *folder,
                            Error *error)
{
    Text tags = GIT(arena, top, "for-each-ref", "--format=%(objectname) %(refname)", "refs/tags");
    const char *const files[][2] = {
        {"HEAD", commit},
        {"objects/info/alternates", git_path(arena, top, "objects")},
        {"packed-refs", tags.size ? tags.at : NULL},
        {"config", strlen(commit) == SHA256_DIGITS
                       ? "[core]\nrepositoryFormatVersion = 1\n[extensions]\nobjectFormat = sha256"
                       : NULL}};
    for (size_t i = 0; i < COUNT_OF(files) && !error->failed; i++) {
        if (files[i][1])
            file_write_new(arena_format(arena, "%s/.git/%s", folder, files[i][0]),
                           arena_format(arena, "%s\n", files[i][1]), 0666, error);
    }
    return !error->failed && folder_make(arena_format(arena, "%s/.git/refs", folder), error) &&
           tree_copy(git_path(arena, top, "shallow"),
                     arena_format(arena, "%s/.git/shallow", folder), NO_LINKS, error);
}

/* The user's repository does this itself, so that its filters and a partial clone's remote serve.
 */
static bool read_tree(Arena *arena, const char *top, const char *commit, const char *folder,
                      bool writes_files)
{
    const char *const arguments[] = {"env",
                                     arena_format(arena, "GIT_INDEX_FILE=%s/.git/index", folder),
                                     "git",
                                     "-C",
                                     top,
                                     arena_format(arena, "--work-tree=%s", folder),
                                     "-c",
                                     "core.hooksPath=/dev/null",
                                     "-c",
                                     "core.fsmonitor=",
                                     "-c",
                                     "core.splitIndex=false",
                                     "-c",
                                     "core.sparseCheckout=false",
                                     "-c",
                                     "submodule.recurse=false",
                                     "read-tree",
                                     "--reset",
                                     writes_files ? "-u" : "-q",
                                     commit,
                                     NULL};
    return git_output(arena, arguments).at != NULL;
}

/* NOLINTNEXTLINE(misc-no-recursion): submodules nest. */
static bool add_entries(Arena *arena, const char *top, const char *commit, const char *folder,
                        Error *error)
{
    /* Each entry is "MODE ID STAGE\tPATH" of the index, or "MODE TYPE ID\tPATH" of a commit. */
    Text entries =
        commit ? GIT(arena, top, "ls-tree", "-rz", commit) : GIT(arena, top, "ls-files", "-sz");
    while (entries.size && !error->failed) {
        Text path = text_take_field(&entries, '\0');
        Text about = text_take_field(&path, '\t');
        bool is_submodule = text_take(&about, "160000 ");
        if (commit && !is_submodule)
            continue;
        const char *from = arena_format(arena, "%s/%.*s", top, TEXT_ARGS(path));
        const char *to = arena_format(arena, "%s/%.*s", folder, TEXT_ARGS(path));
        if (!is_submodule)
            tree_add(top, folder, arena_copy(arena, path), NO_LINKS, error);
        else if (access(arena_format(arena, "%s/.git", from), F_OK) == 0)
            git_check_out(from, text_take(&about, "commit ") ? arena_copy(arena, about) : NULL, to,
                          error);
    }
    return !error->failed;
}

/* NOLINTNEXTLINE(misc-no-recursion): submodules nest. */
bool git_check_out(const char *top, const char *commit, const char *folder, Error *error)
{
    Arena arena = {0};
    const char *head = commit ? commit : git_commit(&arena, top, "HEAD");
    if (folder_make(folder, error) && head && make_repository(&arena, top, head, folder, error) &&
        !read_tree(&arena, top, head, folder, commit != NULL))
        error_set(
            error,
            "git could not check out %s of %s; see whether it is fetched, and TMPDIR has room",
            head, top);
    if (!error->failed)
        add_entries(&arena, top, commit, folder, error);
    arena_release(&arena);
    return !error->failed;
}
