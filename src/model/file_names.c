/* Turns the paths that VMs print into names that hold on any machine, and tells whose code a file
 * is. All that is known of where languages keep their libraries stands in the tables here. */
#include "vmstats/model/file_names.h"

#include "vmstats/base/escapes.h"

#include <unistd.h>

/* In the patterns of these tables, # is a digit, ~ a hexadecimal one and $ the end. * is any text
 * without a slash, and so is %, whose text is kept as the name of a package. */
typedef struct {
    const char *pattern;
    const char *name; /* takes the place of the match and of all before it */
    Origin origin;
    const char *landmark; /* a file that the folder must hold, where its name proves too little */
} PathRule;

/* Folders that hold others' code. Of several on one path, the innermost counts. */
static const PathRule folder_rules[] = {
    {"node_modules/", "node_modules/", ORIGIN_LIBRARY, NULL},
    {"deno/npm/*/%/#*/", "node_modules/", ORIGIN_LIBRARY, NULL},
    {"deno/npm/*/@*/%/#*/", "node_modules/", ORIGIN_LIBRARY, NULL},
    {"site-packages/", "<site-packages>/", ORIGIN_LIBRARY, NULL},
    {"dist-packages/", "<site-packages>/", ORIGIN_LIBRARY, NULL},
    {"lib*/python#.#*/", "<stdlib>/", ORIGIN_RUNTIME, NULL},
    {"Python#*/Lib/", "<stdlib>/", ORIGIN_RUNTIME, NULL},
    {"Lib/", "<stdlib>/", ORIGIN_RUNTIME, "os.py"}, /* a CPython that runs where it was built */
    {"gems/%-#*/", "<gems>/", ORIGIN_LIBRARY, NULL},
    {"gems/%-~~~~~~~~~~~~/", "<gems>/", ORIGIN_LIBRARY, NULL}, /* from git, named by its commit */
    {"lib*/ruby/#*.#*.#*/", "<stdlib>/", ORIGIN_RUNTIME, NULL},
    {"lib*/ruby/*_ruby/#*.#*.#*/", "<stdlib>/", ORIGIN_RUNTIME, NULL},
    {"lib*/ruby/*_ruby/", "<stdlib>/", ORIGIN_RUNTIME, NULL},
    {"share/lua/#.#/", "<luarocks>/", ORIGIN_LIBRARY, NULL},
    {"share/nqp/lib/", "<stdlib>/", ORIGIN_RUNTIME, NULL},
    {"share/luajit-#*/", "<stdlib>/", ORIGIN_RUNTIME, NULL},
    {0}};

/* How the names of other files start. The first rule that matches counts. One without a name only
 * gives the origin. Generated code is often named by its text, which may hold secrets. */
static const PathRule start_rules[] = {
    {"data:", "<data>", ORIGIN_OWN, NULL},
    {"blob:", "<data>", ORIGIN_OWN, NULL},
    {"javascript:", "<eval>", ORIGIN_RUNTIME, NULL},
    {"eval at ", "<eval>", ORIGIN_RUNTIME, NULL},
    {"\"", "<chunk>", ORIGIN_OWN, NULL},
    {"[string \"", "<chunk>", ORIGIN_OWN, NULL},
    {"<eval>", NULL, ORIGIN_RUNTIME, NULL}, /* V8's: most is written by loaders and templates */
    {"[*]-wrapper", NULL, ORIGIN_RUNTIME, NULL},
    {"[eval]", NULL, ORIGIN_OWN, NULL},
    {"[stdin]", NULL, ORIGIN_OWN, NULL},
    {"[worker eval]", NULL, ORIGIN_OWN, NULL},
    {"evalmachine.", NULL, ORIGIN_OWN, NULL},
    {"?$", NULL, ORIGIN_OWN, NULL},
    {"<site-packages>/", NULL, ORIGIN_LIBRARY, NULL},
    {"<jars>/", NULL, ORIGIN_LIBRARY, NULL},
    {"<gems>/", NULL, ORIGIN_LIBRARY, NULL},
    {"<luarocks>/", NULL, ORIGIN_LIBRARY, NULL},
    {"<remote>/", NULL, ORIGIN_LIBRARY, NULL},
    {"<stdlib>/", NULL, ORIGIN_RUNTIME, NULL},
    {"<frozen ", NULL, ORIGIN_RUNTIME, NULL},
    {"<internal:", NULL, ORIGIN_RUNTIME, NULL},
    {"node:", NULL, ORIGIN_RUNTIME, NULL},
    {"ext:", NULL, ORIGIN_RUNTIME, NULL},
    {"deno:", NULL, ORIGIN_RUNTIME, NULL},
    {"v8/gc$", NULL, ORIGIN_RUNTIME, NULL}, /* what V8's --expose flags add */
    {"v8/externalize$", NULL, ORIGIN_RUNTIME, NULL},
    {"v8/statistics$", NULL, ORIGIN_RUNTIME, NULL},
    {"extensions::", NULL, ORIGIN_RUNTIME, NULL},
    {"wasm:", NULL, ORIGIN_LIBRARY, NULL},
    {"builtin:", NULL, ORIGIN_RUNTIME, NULL},
    {"jrt:", NULL, ORIGIN_RUNTIME, NULL},
    {0}};

/* A module that is imported by a URL with a version in it is a dependency. */
static const PathRule url_rules[] = {{"%@#*/", "<remote>/", ORIGIN_LIBRARY, NULL},
                                     {"%@v#*/", "<remote>/", ORIGIN_LIBRARY, NULL},
                                     {"@*/%/#*.#*.#*/", "<remote>/", ORIGIN_LIBRARY, NULL},
                                     {0}};

/* ---- Matching ---- */

typedef struct {
    const PathRule *rule; /* NULL if none matched */
    Text package, rest;
} Match;

static bool is_of_class(char c, char class)
{
    if (class == '#' || class == '~')
        return is_digit(c) || (class == '~' && c >= 'a' && c <= 'f');
    return c == class && c != '$';
}

/* Wildcards take as little as they can. No folder's name is longer than NAME_MAX, which bounds
 * the work. NOLINTNEXTLINE(misc-no-recursion): once for each wildcard. */
static bool starts_with(Text text, const char *pattern, Match *match)
{
    enum { LONGEST_FOLDER = 255 };
    for (; *pattern && *pattern != '*' && *pattern != '%'; pattern++) {
        if (*pattern == '$' && !text.size)
            continue;
        if (!text.size || !is_of_class(text.at[0], *pattern))
            return false;
        text = text_after(text, 1);
    }
    if (!*pattern) {
        match->rest = text;
        return true;
    }
    for (size_t size = 0; size < text.size && size <= LONGEST_FOLDER; size++) {
        if (starts_with(text_after(text, size), pattern + 1, match)) {
            if (*pattern == '%')
                match->package = (Text){text.at, size};
            return true;
        }
        if (text.at[size] == '/')
            break;
    }
    return false;
}

static bool has_landmark(Text folder, const char *landmark)
{
    Buffer path = {0};
    buffer_format(&path, "%.*s%s", TEXT_ARGS(folder), landmark);
    bool found = text_starts(folder, "/") && access(path.bytes, F_OK) == 0;
    buffer_release(&path);
    return found;
}

/* `tail` is an end of `path`. */
static Match match_at(const PathRule *rules, Text path, Text tail)
{
    for (const PathRule *rule = rules; rule->pattern; rule++) {
        Match match = {.rule = rule};
        if (starts_with(tail, rule->pattern, &match) &&
            (!rule->landmark || has_landmark(text_between(path.at, match.rest.at), rule->landmark)))
            return match;
    }
    return (Match){0};
}

/* Tries each folder of `path` from where `tail` starts. */
static Match match_innermost(const PathRule *rules, Text path, Text tail)
{
    Match found = {0};
    for (; tail.size; text_take_field(&tail, '/')) {
        Match match = match_at(rules, path, tail);
        found = match.rule ? match : found;
    }
    return found;
}

static void add_match(Buffer *into, Match match)
{
    buffer_add_string(into, match.rule->name);
    buffer_add(into, match.package);
    buffer_add_string(into, match.package.size ? "/" : "");
    buffer_add(into, match.rest);
}

/* ---- Paths ---- */

static bool has_drive(Text path)
{
    return path.size > 2 && is_letter(path.at[0]) && path.at[1] == ':' &&
           (path.at[2] == '/' || path.at[2] == '\\');
}

bool path_is_absolute(Text path)
{
    return text_starts(path, "/") || text_starts(path, "\\\\") || has_drive(path);
}

bool path_take_folder(Text *path, const char *folder)
{
    Text rest = *path;
    bool is_inside = folder && text_take(&rest, folder) && text_take(&rest, "/");
    *path = is_inside ? rest : *path;
    return is_inside;
}

const char *path_below(const char *folder, const char *path)
{
    Text rest = text_of(path);
    return path_take_folder(&rest, folder) ? rest.at : NULL;
}

Text file_base_name(Text path)
{
    size_t start = path.size;
    while (start && path.at[start - 1] != '/' && path.at[start - 1] != '\\')
        start--;
    return start ? text_after(path, start) : path;
}

static bool is_url(Text path)
{
    return text_take_word(&path).size > 1 && text_starts(path, "://");
}

static Text without_query(Text url)
{
    Text path = text_take_field(&url, '?');
    return text_take_field(&path, '#');
}

static void add_decoded(Buffer *into, Text url)
{
    while (url.size) {
        int32_t unit = (unsigned char)url.at[0];
        if (!text_take_escape(&url, "%", 2, &unit))
            url = text_after(url, 1);
        char byte = (char)unit;
        buffer_add(into, (Text){&byte, 1});
    }
}

/* Adds the parts of a path, each after a slash, and resolves "." and "..". */
static void add_parts(Buffer *into, Text path)
{
    while (path.size) {
        Text part = text_take_field(&path, '/');
        Text folder;
        Text last = {0};
        text_split_last(buffer_text(into), "/", &folder, &last);
        if (text_is(part, "..") && last.size && !text_is(last, "..")) {
            buffer_truncate(into, into->size - last.size - 1);
        } else if (part.size && !text_is(part, ".")) {
            buffer_add_string(into, "/");
            buffer_add(into, part);
        }
    }
}

/* A backslash that starts \xNN only spells a byte that is not printable. */
static bool is_of_windows(Text path)
{
    int32_t byte = 0;
    Text before;
    bool has_separator = false;
    for (Text rest = path; !has_separator && text_split(rest, "\\", &before, &rest);)
        has_separator = !text_take_escape(&rest, "x", 2, &byte);
    return has_drive(path) || (has_separator && !text_starts(path, "/"));
}

static bool is_file(Text path)
{
    return text_starts(path, "file://") ||
           (path.size && !strchr("<(", path.at[0]) && !is_url(path) &&
            !match_at(start_rules, path, path).rule);
}

bool file_path_add(Buffer *into, Text path, const char *root)
{
    if (!is_file(path))
        return false;
    Buffer plain = {0};
    if (text_take(&path, "file://")) {
        bool is_on_drive = path.size && has_drive(text_after(path, 1));
        buffer_add_string(&plain, text_starts(path, "/") ? "" : "//"); /* a server's name follows */
        add_decoded(&plain, without_query(text_after(path, is_on_drive)));
    } else if (is_of_windows(path)) {
        buffer_add_replacing(&plain, path, "\\", "/");
    } else {
        buffer_add(&plain, path);
    }
    path = buffer_text(&plain);

    Buffer parts = {0};
    bool is_relative = !path_is_absolute(path);
    if (is_relative && root)
        add_parts(&parts, text_of(root));
    add_parts(&parts, path);
    bool drops_slash = parts.size && (has_drive(path) || (is_relative && !root));
    buffer_add(into, text_after(buffer_text(&parts), drops_slash));
    buffer_release(&parts);
    buffer_release(&plain);
    return true;
}

/* ---- Names ---- */

/* Whether two paths that both start with this folder may still belong to different people. */
static bool is_shared_by_all(Text folder)
{
    return !folder.size || text_is(folder, "/home") || text_is(folder, "/Users") ||
           text_is(folder, "/tmp");
}

/* Drops the first folder, and the second too if it names a user or is a temporary one. No more
 * goes, since /app/a/index.js and /app/b/index.js must not get one name. */
static Text without_private_folders(Text path)
{
    const char *home = getenv("HOME");
    text_take_field(&path, '/'); /* a drive, or nothing */
    Text first = text_find(path, "/") ? text_take_field(&path, '/') : text_of("");
    Text rest = path;
    Text second = text_take_field(&rest, '/');
    bool is_private = text_is(first, "home") || text_is(first, "Users") || text_is(first, "tmp") ||
                      (home && text_same(second, file_base_name(text_of(home))));
    return is_private && rest.size ? rest : path;
}

/* A file near the root is reached by "..". */
static void add_outside(Buffer *into, Text path, const char *root)
{
    Text shared = text_of(root ? root : "");
    size_t steps = 0;
    for (; shared.size && !(path.size > shared.size && path.at[shared.size] == '/' &&
                            text_same(shared, (Text){path.at, shared.size}));
         steps++) {
        const char *slash = text_find_last(shared, "/");
        shared.size = slash ? (size_t)(slash - shared.at) : 0;
    }
    if (!is_shared_by_all(shared)) {
        buffer_add_repeated(into, "../", steps);
        buffer_add(into, text_after(path, shared.size + 1));
        return;
    }
    buffer_add_string(into, "<outside>/");
    buffer_add(into, without_private_folders(path));
}

static void add_file(Buffer *into, Text path, const char *root)
{
    Text inside = path;
    bool is_inside = !path_is_absolute(path) || path_take_folder(&inside, root);
    Match match = match_innermost(folder_rules, path, inside);
    if (match.rule && (!is_inside || match.rule->origin == ORIGIN_RUNTIME))
        add_match(into, match);
    else if (is_inside)
        buffer_add(into, inside);
    else
        add_outside(into, path, root);
}

/* A query, and a user's name before the host, may hold secrets. */
static void add_url(Buffer *into, Text url)
{
    Text scheme;
    Text path;
    text_split(without_query(url), "://", &scheme, &path);
    Text user;
    Text host = text_take_field(&path, '/');
    text_split_last(host, "@", &user, &host);
    Match match = match_innermost(url_rules, path, path);
    if (match.rule)
        add_match(into, match);
    else
        buffer_format(into, "%.*s://%.*s/%.*s", TEXT_ARGS(scheme), TEXT_ARGS(host),
                      TEXT_ARGS(path));
}

/* A name in brackets may have a path in it, as Ruby's (eval at /app/a.rb:3) does. */
static void add_bracketed(Buffer *into, Text name, const char *root)
{
    const char *slash = text_find(name, " /");
    slash = slash ? slash : text_find(name, ":/");
    Text path = text_between(slash ? slash + 1 : text_end(name), text_end(name));
    buffer_add(into, text_between(name.at, path.at));
    if (path.size)
        add_file(into, path, root);
}

static bool has_syntax(Text name)
{
    for (size_t i = 1; i < name.size; i++) {
        if (strchr("\n\"'=;{?", name.at[i]) || (name.at[i] == '(' && is_word_char(name.at[i - 1])))
            return true;
    }
    return false;
}

/* A program may name generated code by its own text, as in compile(code, code, "exec"), and a VM
 * may put the root before that. A file with such a name is known by being there. */
static bool is_code(Text name, const char *root)
{
    path_take_folder(&name, root);
    if (!has_syntax(name) || path_is_absolute(name) || is_url(name))
        return false;
    Buffer path = {0};
    bool is_missing = !file_path_add(&path, name, root) || text_find(name, "\n") ||
                      (root && access(path.bytes, F_OK) != 0);
    buffer_release(&path);
    return is_missing;
}

void file_name_add(Buffer *into, Text path, const char *root)
{
    root = root && strcmp(root, "/") == 0 ? "" : root;
    Buffer full = {0};
    const PathRule *rule = match_at(start_rules, path, path).rule;
    if (rule && rule->name)
        buffer_add_string(into, rule->name);
    else if (!rule && is_code(path, root))
        buffer_add_string(into, "<generated>");
    else if (file_path_add(&full, path, root))
        add_file(into, buffer_text(&full), root);
    else if (text_starts(path, "<") || text_starts(path, "("))
        add_bracketed(into, path, root);
    else if (!rule && is_url(path))
        add_url(into, path);
    else
        buffer_add(into, path);
    buffer_release(&full);
}

void file_portable_name_add(Buffer *into, Text name)
{
    Match match = match_innermost(folder_rules, name, name);
    if (match.rule && !text_starts(name, "<"))
        add_match(into, match);
    else
        buffer_add(into, name);
}

Origin file_origin(Text name)
{
    const PathRule *rule = match_at(start_rules, name, name).rule;
    rule = rule ? rule : match_innermost(folder_rules, name, name).rule;
    return rule ? rule->origin : ORIGIN_OWN;
}
