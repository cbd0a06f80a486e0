/* Checks that each side ran its own code. With an editable install or an absolute path both run one
 * copy, and "no change" would then be the most misleading of answers. */
#include "sides.h"
#include "trees.h"

#include "vmstats/vm/recorder.h"

#include <unistd.h>

/* Files that say which versions of its dependencies a project has, where one can be installed. */
#define LOCK_FILES                                                                                 \
    "package-lock.json|yarn.lock|pnpm-lock.yaml|uv.lock|poetry.lock|pdm.lock|Pipfile.lock|"        \
    "requirements*.txt"

#define BUILD_FOLDERS "*/build/*|*/dist/*|*/target/*|*/out/*|*/classes/*"

/* Gives the paths of the source files that a run loaded, with all links followed. */
static void add_loaded_files(Diff *diff, size_t side, const Run *run, Names *paths)
{
    const Places *places = places_of_run(run);
    for (const SourceFile *file = places->files.items; file < LIST_END(places->files); file++) {
        const char *path = side_path(diff, side, file);
        if (path)
            names_intern(paths, text_of(path));
    }
}

static const char *own_path(Diff *diff, size_t side, const char *changed)
{
    return arena_format(&diff->arena, "%s/%s", diff->sides[side].top, changed);
}

static bool ends_in_path(const char *path, Text end)
{
    Text whole = text_of(path);
    return whole.size >= end.size && text_same(text_after(whole, whole.size - end.size), end) &&
           (whole.size == end.size || path[whole.size - end.size - 1] == '/');
}

/* Whether .../site-packages/shop/cart.py is src/shop/cart.py as installed, of whatever version. */
static bool is_installed_as(const char *path, const char *changed)
{
    Text before;
    Text inside;
    if (text_split_last(text_of(path), "-packages/", &before, &inside) ||
        text_split_last(text_of(path), "/node_modules/", &before, &inside))
        return ends_in_path(changed, inside);
    if (!text_split_last(text_of(path), "/gems/", &before, &inside))
        return false;
    /* A gem's files, as in rack-3.1.8/lib/rack/utils.rb, are named after it. */
    text_take_field(&inside, '/');
    return text_starts(inside, "lib/") && ends_in_path(changed, inside);
}

/* Whether a file that was loaded stands for one that differs between the sides. */
static bool is_copy_of(Diff *diff, const char *path, const char *changed)
{
    if (strcmp(base_name(path), base_name(changed)) != 0)
        return false;
    const char *in_working_tree = diff->top ? path_below(diff->top, path) : NULL;
    if ((in_working_tree && strcmp(in_working_tree, changed) == 0) ||
        is_installed_as(path, changed))
        return true;
    /* Every package has an empty one of these. */
    return strcmp(base_name(path), "__init__.py") != 0 &&
           (files_are_equal(path, own_path(diff, BASE, changed)) ||
            files_are_equal(path, own_path(diff, HEAD, changed)));
}

/* Whether the side ran its own version of the file, where it is or as --setup has installed it. */
static bool has_run(Diff *diff, size_t side, const Names *loaded, const char *changed)
{
    bool has = names_has(&loaded[side], text_of(own_path(diff, side, changed)));
    for (size_t i = 0; i < loaded[side].keys.count && !has && diff->plan.setup; i++) {
        Text path = loaded[side].keys.items[i];
        has = text_ends(path, base_name(changed)) && is_installed_as(path.at, changed) &&
              !names_has(&loaded[!side], path);
    }
    return has;
}

static bool is_argument(Diff *diff, const char *path)
{
    bool is_named = false;
    for (const char **argument = diff->arguments; *argument; argument++) {
        const char *real = path_resolved(&diff->arena, *argument);
        is_named |= real && strcmp(real, path) == 0;
    }
    return is_named;
}

static bool refuse(Diff *diff, const char *path, const char *changed, Error *error)
{
    const char *cure =
        is_argument(diff, path)
            ? "the command names it by an absolute path; give the path from the current folder"
            : "it is installed, or linked as by an editable install; have --setup install each "
              "checkout into an environment of its own, or put its code first in PYTHONPATH, "
              "RUBYLIB or the like by a relative path";
    return error_set(error, "both sides ran %s, and not each its own %s: %s", path, changed, cure);
}

static bool is_source(const Diff *diff, const char *path)
{
    const Registry *vms = recording_vms(diff->sides[HEAD].recording);
    bool is = false;
    for (size_t i = 0; i < vms->count; i++)
        is |= vms->items[i]->recorder && glob_matches_any(vms->items[i]->recorder->sources, path);
    return is;
}

static bool check_shared(Diff *diff, const Names *loaded, const bool *is_run, bool any_is_run,
                         Error *error)
{
    for (size_t i = 0; i < loaded[BASE].keys.count; i++) {
        Text path = loaded[BASE].keys.items[i];
        for (size_t at = 0; at < diff->changed.count && names_has(&loaded[HEAD], path); at++) {
            /* One benchmark for both sides is right, as long as what it measures differs. */
            if (!is_run[at] && is_copy_of(diff, path.at, diff->changed.items[at]) &&
                !(any_is_run && is_argument(diff, path.at)))
                return refuse(diff, path.at, diff->changed.items[at], error);
        }
    }
    return true;
}

/* The rest of a path that lies in the working tree or in a side's own folder, or NULL. */
static const char *in_project(const Diff *diff, const char *path)
{
    const char *rest = NULL;
    for (size_t side = 0; side < SIDE_COUNT && !rest; side++)
        rest = path_below(diff->sides[side].is_folder ? diff->sides[side].top : diff->top, path);
    return rest;
}

/* A profile names source files, and cannot tell from which build their code came. */
static const char *find_shared_build(Diff *diff)
{
    const Names *programs = &diff->sides[HEAD].programs;
    for (size_t i = 0; i < programs->keys.count; i++) {
        Text path = programs->keys.items[i];
        const char *rest = in_project(diff, path.at);
        if (rest && names_has(&diff->sides[BASE].programs, path) &&
            access(own_path(diff, BASE, rest), X_OK) == 0 &&
            !files_are_equal(own_path(diff, BASE, rest), own_path(diff, HEAD, rest)))
            return path.at;
    }
    for (const char **argument = diff->arguments + 1; *argument; argument++) {
        for (const char *at = *argument; *at; at += *at != '\0') {
            Text word = {at, strcspn(at, ":= '\"")};
            at = text_end(word);
            const char *path = arena_copy(&diff->arena, word);
            const char *real = *path == '/' ? path_resolved(&diff->arena, path) : NULL;
            const char *rest = real ? in_project(diff, real) : NULL;
            if (rest && glob_matches_any(BUILD_FOLDERS, arena_format(&diff->arena, "/%s/", rest)))
                return path;
        }
    }
    return NULL;
}

bool diff_check_files(Diff *diff, Run *runs, Error *error)
{
    Names loaded[SIDE_COUNT] = {0};
    for (size_t side = 0; side < SIDE_COUNT; side++)
        add_loaded_files(diff, side, &runs[side], &loaded[side]);

    bool *is_run = arena_new(&diff->arena, diff->changed.count + 1, sizeof *is_run);
    bool any_is_run = false;
    const char *source = NULL;
    const char *lock_file = NULL;
    for (size_t i = 0; i < diff->changed.count; i++) {
        const char *changed = diff->changed.items[i];
        is_run[i] = has_run(diff, BASE, loaded, changed) && has_run(diff, HEAD, loaded, changed);
        any_is_run |= is_run[i];
        source = !source && is_source(diff, changed) ? changed : source;
        lock_file = glob_matches_any(LOCK_FILES, base_name(changed)) ? changed : lock_file;
    }
    check_shared(diff, loaded, is_run, any_is_run, error);
    const char *build = diff->changed.count ? find_shared_build(diff) : NULL;
    if (build)
        error_set(error,
                  "both sides ran %s, and not each its own build: give its path from the current "
                  "folder, and have --setup build it",
                  build);

    Warnings *warnings = &runs[HEAD].warnings;
    bool shares_packages = lock_file && !diff->plan.setup && !diff->sides[BASE].is_folder;
    const char *stale = shares_packages
        ? arena_format(&diff->arena,
                       NAME("%s") " differs, but both sides ran with the packages that are "
                                  "installed; have --setup install each side's own",
                            arena_copy_printable(&diff->arena, text_of(lock_file)))
                       : NULL;
    if (stale && !source)
        error_set(error, "%s", stale);
    else if (stale)
        warnings_add(warnings, (InputPosition){0}, "%s", stale);
    if (source && !any_is_run && !diff_timing(diff).tone)
        warnings_add(
            warnings, (InputPosition){0},
            "the command was not seen to run any of the source files that differ, such as " NAME("%s"), arena_copy_printable(&diff->arena, text_of(source)));
    for (size_t side = 0; side < SIDE_COUNT; side++)
        names_release(&loaded[side]);
    return !error->failed;
}
