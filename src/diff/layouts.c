/* A fresh checkout lacks what is installed in the user's working tree. This lends it that, for the
 * usual layouts of projects, and has the VMs prefer the checkout's code to an installed copy.
 * What a build makes is never lent: both sides would then run the same. */
#include "git.h"
#include "sides.h"
#include "trees.h"

#include <unistd.h>

extern char **environ; /* NOLINT(readability-redundant-declaration): no header of macOS has it */

/* Ignored files and folders that are lent: the first by their paths, the second by their names. */
#define INSTALLED_PACKAGES "*/vendor|*/vendor/bundle|*/lua_modules|*/.luarocks|*/.yarn|*/.yarn/*"
#define SETTINGS                                                                                   \
    ".env|.env.*|.bundle|.python-version|.ruby-version|.nvmrc|.node-version|.tool-versions|"       \
    "Gemfile.lock|package-lock.json|uv.lock|.pnp.*|*.egg-info|_version.py|*.key|"                  \
    "database.yml|*.sqlite3|local_settings.py|gradle.properties|local.properties"

/* What is installed or built, even where the user has not told git to ignore it. */
#define IGNORED_ANYWAY                                                                             \
    "--exclude-standard", "-xnode_modules", "-x.venv", "-xvenv", "-x__pycache__", "-xbuild/",      \
        "-xdist/", "-xtarget/", "-x*.class", "-x*.o"

/* Search paths, in which the working tree's folders are changed to the checkout's. */
#define SEARCH_PATHS                                                                               \
    "PYTHONPATH|VIRTUAL_ENV|NODE_PATH|RUBYLIB|BUNDLE_GEMFILE|CLASSPATH|LUA_PATH|LUA_CPATH"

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

/* --setup may install packages, which must not reach the user's own through a link. */
bool layout_add_dependencies(Diff *diff, Side *side, Error *error)
{
    Arena *arena = &diff->arena;
    if (diff->virtual_env) {
        const char *inside = path_below(diff->top, diff->virtual_env);
        side->virtual_env = inside ? arena_format(arena, "%s/%s", side->top, inside)
                                   : arena_format(arena, "%s.venv", side->top);
        if (!has(arena, side->virtual_env, "pyvenv.cfg"))
            virtual_env_copy(diff, side, diff->virtual_env, side->virtual_env, error);
    }
    Text paths = GIT(arena, diff->top, "ls-files", "-z", "--others", "--ignored", "--directory",
                     IGNORED_ANYWAY);
    while (paths.size && !error->failed) {
        Text entry = text_take_field(&paths, '\0');
        text_take_suffix(&entry, "/");
        const char *path = arena_copy(arena, entry);
        const char *from = arena_format(arena, "%s/%s", diff->top, path);
        const char *to = arena_format(arena, "%s/%s", side->top, path);
        bool is_node = strcmp(base_name(path), "node_modules") == 0;
        if (has(arena, from, "pyvenv.cfg") && !has(arena, to, "pyvenv.cfg")) {
            side->virtual_env = side->virtual_env ? side->virtual_env : to;
            virtual_env_copy(diff, side, path_resolved(arena, from), to, error);
        } else if (is_node || glob_matches_any(INSTALLED_PACKAGES, from)) {
            Linking linking = is_node ? LINK_PACKAGES : LINK_WHOLE;
            tree_add(diff->top, side->top, path, diff->plan.setup ? NO_LINKS : linking, error);
        } else if (glob_matches_any(SETTINGS, base_name(path))) {
            tree_add(diff->top, side->top, path, NO_LINKS, error);
        }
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

static bool is_in_name(char c)
{
    return is_word_char(c) || c == '.' || c == '-';
}

const char *layout_move_paths(Diff *diff, const Side *side, const char *text)
{
    const char *const moves[][2] = {
        {diff->virtual_env ? getenv("VIRTUAL_ENV") : NULL, side->virtual_env},
        {diff->virtual_env, side->virtual_env},
        {diff->top, side->top}};
    Buffer moved = {0};
    for (Text rest = text_of(text); rest.size;) {
        const char *start = rest.at;
        for (size_t i = 0; i < COUNT_OF(moves) && rest.at == start; i++) {
            Text after = rest;
            if (moves[i][0] && (start == text || !is_in_name(start[-1])) &&
                text_take(&after, moves[i][0]) && !is_in_name(*after.at)) {
                buffer_add_string(&moved, moves[i][1]);
                rest = after;
            }
        }
        if (rest.at == start) {
            buffer_add(&moved, (Text){start, 1});
            rest = text_after(rest, 1);
        }
    }
    return buffer_move_to(&moved, &diff->arena);
}

/* A folder of PATH that the checkout lacks holds tools, and not the project. */
static const char *move_programs(Diff *diff, const Side *side, const char *entry)
{
    Buffer path = {0};
    for (Text rest = text_of(value_of(entry, "PATH")); rest.size;) {
        const char *own = arena_copy(&diff->arena, text_take_field(&rest, ':'));
        const char *moved = layout_move_paths(diff, side, own);
        buffer_format(&path, "%s%s",
                      path.size ? ":" : "PATH=", access(moved, F_OK) == 0 ? moved : own);
    }
    return path.size ? buffer_move_to(&path, &diff->arena) : entry;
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
static void prefer_own_code(Diff *diff, const Side *side, const char *project, Strings *entries)
{
    Arena *arena = &diff->arena;
    /* What was installed for this side alone may have compiled parts that the source lacks. */
    bool has_own_install = (diff->plan.setup || side->is_folder) &&
                           (side->virtual_env || has(arena, project, ".venv"));
    if (has_match(arena, project, "pyproject.toml|setup.py|setup.cfg") && !has_own_install) {
        if (has(arena, project, "src") && !has(arena, project, "src/__init__.py"))
            set(arena, entries, "PYTHONPATH", arena_format(arena, "%s/src", project), ":");
        set(arena, entries, "PYTHONPATH", project, ":");
    }
    /* `uv run` would build the project and fetch packages, which is for --setup to ask. */
    if (side->virtual_env && !diff->plan.setup)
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
        const char **moved = LIST_APPEND(entries);
        *moved = *entry;
        if (!side->is_folder && value_of(*entry, "PATH"))
            *moved = move_programs(diff, side, *entry);
        else if (!side->is_folder && glob_matches_any(SEARCH_PATHS, name))
            *moved = layout_move_paths(diff, side, *entry);
    }
    set(arena, &entries, "PWD", side->folder, NULL);
    prefer_own_code(diff, side, side->folder, &entries);
    if (strcmp(side->folder, side->top) != 0)
        prefer_own_code(diff, side, side->top, &entries);
    const char **environment = arena_new(arena, entries.count + 1, sizeof *environment);
    for (size_t i = 0; i < entries.count; i++)
        environment[i] = entries.items[i];
    free(entries.items);
    return environment;
}
