/* A fresh checkout lacks what is installed in the user's working tree. This lends it that, for the
 * usual layouts of projects, and has the VMs prefer the checkout's code to an installed copy.
 * What a build makes is never lent: both sides would then run the same. */
#include "git.h"
#include "sides.h"
#include "trees.h"

#include <unistd.h>

extern char **environ; /* NOLINT(readability-redundant-declaration): no header of macOS has it */

/* Ignored files and folders that are lent, by their names. */
#define INSTALLED_PACKAGES "vendor|lua_modules|.luarocks|.yarn"
#define SETTINGS                                                                                   \
    ".env|.env.*|.bundle|.python-version|.ruby-version|.nvmrc|.node-version|.tool-versions|"       \
    "Gemfile.lock|package-lock.json|uv.lock|.pnp.*|*.egg-info|_version.py|master.key"

/* So that git lists these as ignored even where the user has not said so. */
#define IGNORED_ANYWAY                                                                             \
    "--exclude-standard", "-x", "node_modules", "-x", ".venv", "-x", "venv", "-x", "__pycache__"

/* Search paths, in which the working tree's folders are changed to the checkout's. */
#define SEARCH_PATHS "PYTHONPATH|NODE_PATH|RUBYLIB|BUNDLE_GEMFILE|CLASSPATH|LUA_PATH|LUA_CPATH"

static bool has(Arena *arena, const char *folder, const char *name)
{
    return access(arena_format(arena, "%s/%s", folder, name), F_OK) == 0;
}

/* A benchmark that the command names may be newer than the side's commit. */
static bool add_named_files(Diff *diff, const Side *side, Error *error)
{
    Arena *arena = &diff->arena;
    for (const char **argument = diff->arguments; *argument && !error->failed; argument++) {
        const char *path = **argument == '/' || has(arena, side->folder, *argument)
                               ? NULL
                               : path_resolved(arena, *argument);
        path = path ? path_below(diff->top, path) : NULL;
        if (path && GIT(arena, diff->top, "--literal-pathspecs", "ls-files", "--", path).size)
            tree_add(diff->top, side->top, path, LINK_LARGE_FILES, error);
    }
    return !error->failed;
}

/* As with `git switch`, a file that git does not track is there whatever the commit. */
bool layout_add_untracked(Diff *diff, const Side *side, Error *error)
{
    Text paths = GIT(&diff->arena, diff->top, "ls-files", "-z", "--others", IGNORED_ANYWAY);
    while (paths.size && !error->failed) {
        Text path = text_take_field(&paths, '\0');
        text_take_suffix(&path, "/");
        tree_add(diff->top, side->top, arena_copy(&diff->arena, path), LINK_LARGE_FILES, error);
    }
    return !error->failed && add_named_files(diff, side, error);
}

/* --setup may install packages, which must not reach the user's own through a link. So it gets
 * copies, and a virtual environment, which cannot be copied, only if it has not made one. */
bool layout_add_dependencies(Diff *diff, const Side *side, bool is_set_up, Error *error)
{
    Arena *arena = &diff->arena;
    Text paths = GIT(arena, diff->top, "ls-files", "-z", "--others", "--ignored", "--directory",
                     IGNORED_ANYWAY);
    while (paths.size && !error->failed) {
        Text entry = text_take_field(&paths, '\0');
        text_take_suffix(&entry, "/");
        const char *path = arena_copy(arena, entry);
        const char *name = base_name(path);
        bool is_lent = !is_set_up;
        Linking linking = NO_LINKS;
        if (has(arena, diff->top, arena_format(arena, "%s/pyvenv.cfg", path))) {
            is_lent = is_set_up;
            linking = LINK_WHOLE;
        } else if (strcmp(name, "node_modules") == 0) {
            linking = diff->plan.setup ? NO_LINKS : LINK_PACKAGES;
        } else if (glob_matches_any(INSTALLED_PACKAGES, name)) {
            linking = diff->plan.setup ? NO_LINKS : LINK_WHOLE;
        } else {
            is_lent &= glob_matches_any(SETTINGS, name);
        }
        if (is_lent)
            tree_add(diff->top, side->top, path, linking, error);
    }
    return !error->failed;
}

/* ---- The environment ---- */

static const char *value_of(const char *entry, const char *name)
{
    Text rest = text_of(entry);
    return text_take(&rest, name) && text_take(&rest, "=") ? rest.at : NULL;
}

/* With a separator, what the variable has already comes first. */
static void set(Arena *arena, Strings *entries, const char *name, const char *value,
                const char *separator)
{
    for (size_t i = 0; i < entries->count; i++) {
        const char *own = value_of(entries->items[i], name);
        if (!own)
            continue;
        value = separator && *own ? arena_format(arena, "%s%s%s", own, separator, value) : value;
        entries->items[i] = entries->items[--entries->count];
        break;
    }
    *LIST_APPEND(*entries) = arena_format(arena, "%s=%s", name, value);
}

static const char *moved_to_checkout(Diff *diff, const Side *side, const char *entry)
{
    Buffer moved = {0};
    for (Text rest = text_of(entry); rest.size;) {
        Text after = rest;
        bool is_top = strchr("=:;", rest.at == entry ? 'x' : rest.at[-1]) &&
                      text_take(&after, diff->top) && strchr("/:;", *after.at);
        buffer_add(&moved, is_top ? text_of(side->top) : (Text){rest.at, 1});
        rest = is_top ? after : text_after(rest, 1);
    }
    return buffer_move_to(&moved, &diff->arena);
}

static bool has_match(Arena *arena, const char *folder, const char *globs)
{
    Strings names = {0};
    folder_list(arena, folder, &names);
    bool found = false;
    for (size_t i = 0; i < names.count; i++)
        found |= glob_matches_any(globs, names.items[i]);
    free(names.items);
    return found;
}

/* These paths come before installed packages, and so before an editable install of this one. */
static void prefer_own_code(Arena *arena, const Side *side, const char *project, Strings *entries)
{
    const char *venv = arena_format(arena, "%s/.venv", project);
    const char *real_venv = path_resolved(arena, venv);
    bool has_own_venv = real_venv && path_below(side->top, real_venv);
    if (has_match(arena, project, "pyproject.toml|setup.py|setup.cfg") && !has_own_venv) {
        if (has(arena, project, "src") && !has(arena, project, "src/__init__.py"))
            set(arena, entries, "PYTHONPATH", arena_format(arena, "%s/src", project), ":");
        set(arena, entries, "PYTHONPATH", project, ":");
    }
    /* `uv run` would install the checkout into the user's environment. */
    if (real_venv && !has_own_venv)
        set(arena, entries, "UV_NO_SYNC", "1", NULL);
    if (has_match(arena, project, "*.gemspec"))
        set(arena, entries, "RUBYLIB", arena_format(arena, "%s/lib", project), ":");
}

const char **layout_environment(Diff *diff, const Side *side)
{
    Arena *arena = &diff->arena;
    Strings entries = {0};
    for (char **entry = environ; *entry; entry++) {
        const char *name = arena_copy(arena, (Text){*entry, strcspn(*entry, "=")});
        /* A git hook has these, and they lead to the user's repository. */
        if (glob_matches_any("GIT_DIR|GIT_INDEX_FILE|GIT_WORK_TREE", name))
            continue;
        bool is_moved = !side->is_folder && glob_matches_any(SEARCH_PATHS, name);
        *LIST_APPEND(entries) = is_moved ? moved_to_checkout(diff, side, *entry) : *entry;
    }
    set(arena, &entries, "PWD", side->folder, NULL);
    prefer_own_code(arena, side, side->folder, &entries);
    if (strcmp(side->folder, side->top) != 0)
        prefer_own_code(arena, side, side->top, &entries);
    const char **environment = arena_new(arena, entries.count + 1, sizeof *environment);
    for (size_t i = 0; i < entries.count; i++)
        environment[i] = entries.items[i];
    free(entries.items);
    return environment;
}
