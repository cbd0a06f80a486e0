/* Applies Recorders to a command: its environment, its arguments and the files that they name. */
#include "launch.h"

#include "vmstats/base/shell.h"
#include "vmstats/capture/folders.h"

#include <sys/stat.h>
#include <unistd.h>

extern const char capture_insert_sh[];
extern char **environ; /* NOLINT(readability-redundant-declaration): no header of macOS has it */

static const char *expand(Launch *launch, const char *template, const char *unique)
{
    const char *const names[][2] = {
        {"{dumps}", launch->dumps}, {"{probes}", launch->probes}, {"{unique}", unique}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Buffer text = {0};
        buffer_add_replacing(&text, text_of(template), names[i][0], names[i][1]);
        template = buffer_move_to(&text, &launch->arena);
    }
    return template;
}

static void add_words(Launch *launch, Strings *into, const char *words)
{
    for (Text rest = text_of(words ? words : ""); rest.size;)
        *LIST_APPEND(*into) = arena_copy(&launch->arena, text_take_field(&rest, ' '));
}

/* ---- The environment ---- */

/* Returns the entry of that name, or NULL. */
static const char **find_variable(const Launch *launch, const char *name)
{
    for (size_t i = 0; i < launch->environment.count; i++) {
        Text entry = text_of(launch->environment.items[i]);
        if (text_take(&entry, name) && text_starts(entry, "="))
            return &launch->environment.items[i];
    }
    return NULL;
}

static void set_variable(Launch *launch, const char *name, const char *value)
{
    const char **entry = find_variable(launch, name);
    entry = entry ? entry : LIST_APPEND(launch->environment);
    *entry = arena_format(&launch->arena, "%s=%s", name, value);
}

/* Returns whether it applies. */
static bool apply_setting(Launch *launch, const Setting *setting, const char *answer)
{
    const char **entry = find_variable(launch, setting->name);
    const char *own = entry ? strchr(*entry, '=') + 1 : "";
    if ((*own && setting->kind == SETTING_DEFAULT) ||
        (setting->unless && strstr(own, setting->unless)) ||
        (setting->needs && !strstr(answer, setting->needs)))
        return false;
    Arena *arena = &launch->arena;
    const char *value = expand(launch, setting->value, "");
    const char *separator = setting->separator ? setting->separator : " ";
    if (*own && setting->kind == SETTING_APPEND)
        value = arena_format(arena, "%s%s%s", own, separator, value);
    else if (*own && setting->kind == SETTING_PREPEND)
        value = arena_format(arena, "%s%s%s", value, separator, own);
    else if (*own)
        set_variable(launch, arena_format(arena, "VMSTATS_USER_%s", setting->name), own);
    set_variable(launch, setting->name, value);
    return true;
}

static void apply_settings(Launch *launch, const Recorder *recorder, const char *answer)
{
    Buffer *announcement = &launch->announcement;
    const char *separator = ", with ";
    for (const Setting *setting = recorder->settings; setting && setting->name; setting++) {
        if (!apply_setting(launch, setting, answer) || setting->is_internal)
            continue;
        bool is_flag = setting->kind == SETTING_APPEND || setting->kind == SETTING_PREPEND;
        buffer_format(announcement, "%s%s%s%s", separator, is_flag ? "" : setting->name,
                      is_flag ? "" : "=", setting->value);
        separator = " ";
    }
}

/* ---- Arguments ---- */

/* Returns whether the arguments are those that the insertion is for. */
static bool insert(Launch *launch, const Insertion *insertion, Strings *arguments)
{
    Strings changed = {0};
    *LIST_APPEND(changed) = arguments->items[0];
    add_words(launch, &changed, insertion->after);
    size_t kept = changed.count;
    bool fits =
        strcmp(base_name(arguments->items[0]), insertion->program) == 0 && kept <= arguments->count;
    for (size_t i = 1; i < kept && fits; i++)
        fits = strcmp(changed.items[i], arguments->items[i]) == 0;
    for (size_t i = 1; i < arguments->count && fits && insertion->unless; i++)
        fits = !glob_matches_any(insertion->unless, arguments->items[i]);
    if (fits) {
        add_words(launch, &changed, expand(launch, insertion->arguments, "0"));
        for (size_t i = kept; i < arguments->count; i++)
            *LIST_APPEND(changed) = arguments->items[i];
        Strings replaced = *arguments;
        *arguments = changed;
        changed = replaced;
    }
    free(changed.items);
    return fits;
}

/* A #! line with a path passes by our script in PATH, so we do what the system would. */
static void insert_behind_first_line(Launch *launch, const Insertion *insertion,
                                     const Target *target)
{
    if (!target->interpreter || target->is_through_env || launch->path != target->path)
        return;
    Strings arguments = {0};
    *LIST_APPEND(arguments) = target->interpreter;
    if (target->interpreter_argument)
        *LIST_APPEND(arguments) = target->interpreter_argument;
    *LIST_APPEND(arguments) = target->path;
    for (size_t i = 1; i < launch->arguments.count; i++)
        *LIST_APPEND(arguments) = launch->arguments.items[i];
    if (insert(launch, insertion, &arguments)) {
        Strings replaced = launch->arguments;
        launch->arguments = arguments;
        launch->path = target->interpreter;
        arguments = replaced;
    }
    free(arguments.items);
}

/* What our settings have appended to a variable. */
static const char *appended_to(const Launch *launch, const char *name)
{
    const char **entry = find_variable(launch, name);
    const char *own = getenv(name);
    return entry ? strchr(*entry, '=') + 1 + (own ? strlen(own) : 0) : "";
}

static void add_script_call(Launch *launch, const Insertion *insertion, Buffer *script)
{
    const char *variable = insertion->replaces;
    if (variable)
        buffer_format(script, "vmstats_replace %s \"${%s-}\" '%s'", variable, variable,
                      appended_to(launch, variable));
    else
        buffer_format(
            script, "vmstats_insert '%s' \"%s\" '%s'", insertion->after ? insertion->after : "",
            expand(launch, insertion->arguments, "$$"), insertion->unless ? insertion->unless : "");
    buffer_add_string(script, " \"$@\"\n");
}

/* Writes insert.sh for the program of the first insertion, and for all that follow with it. */
static bool write_script(Launch *launch, const Insertion *first, Error *error)
{
    Arena *arena = &launch->arena;
    const char *path = program_find(arena, first->program);
    if (!path)
        return true;
    Buffer script = {0};
    buffer_format(&script, "%s\nvmstats_start ", expand(launch, capture_insert_sh, ""));
    buffer_add_shell_word(
        &script, text_of(*path == '/' ? path : arena_format(arena, "%s/%s", launch->root, path)));
    buffer_add_string(&script, " \"$@\"\n");
    for (const Insertion *each = first; each->program && !strcmp(each->program, first->program);
         each++)
        add_script_call(launch, each, &script);
    buffer_add_string(&script, "vmstats_pass \"$@\"\n");
    file_write_new(arena_format(arena, "%s/bin/%s", launch->probes, first->program),
                   buffer_string(&script), 0755, error);
    buffer_release(&script);
    return !error->failed;
}

static bool apply_insertions(Launch *launch, const Insertion *insertions, const Target *target,
                             Error *error)
{
    for (const Insertion *each = insertions; each->program && !error->failed; each++) {
        if (!each->replaces && !insert(launch, each, &launch->arguments))
            insert_behind_first_line(launch, each, target);
        if (each == insertions || strcmp(each[-1].program, each->program) != 0)
            write_script(launch, each, error);
    }
    apply_setting(launch, &(Setting){"PATH", "{probes}/bin", SETTING_PREPEND, .separator = ":"},
                  "");
    return !error->failed;
}

static bool apply_recorder(Launch *launch, const Recorder *recorder, const Target *target,
                           Error *error)
{
    buffer_add_string(&launch->announcement, recorder->announcement);
    apply_settings(launch, recorder, target->answer);
    for (const Probe *probe = recorder->probes; probe && probe->path && !error->failed; probe++) {
        /* Two VMs may share a probe. */
        const char *path = arena_format(&launch->arena, "%s/%s", launch->probes, probe->path);
        if (access(path, F_OK) != 0)
            file_write_new(path, probe->text, 0644, error);
    }
    return !error->failed &&
           (!recorder->insertions || apply_insertions(launch, recorder->insertions, target, error));
}

bool launch_prepare(Launch *launch, const Target *target, const Strings *command,
                    const char *folder, Error *error)
{
    launch->dumps = arena_format(&launch->arena, "%s/dumps", folder);
    launch->probes = arena_format(&launch->arena, "%s/probes", folder);
    char *root = getcwd(NULL, 0);
    launch->root = arena_copy(&launch->arena, text_of(root ? root : "."));
    free(root);
    launch->path = target->path;
    for (size_t i = 0; i < command->count; i++)
        *LIST_APPEND(launch->arguments) = command->items[i];
    for (char **entry = environ; *entry; entry++)
        *LIST_APPEND(launch->environment) = *entry;

    /* The folder above decides who may read the probes. */
    mode_t mask = umask(S_IWGRP | S_IWOTH);
    mkdir(launch->probes, 0755); /* if this fails, so does the first file in it */
    for (size_t i = 0; i < target->vms.count && !error->failed; i++) {
        const Vm *vm = target->vms.items[i];
        buffer_add_string(&launch->announcement, i ? "; and " : "recording ");
        if (vm->recorder)
            apply_recorder(launch, vm->recorder, target, error);
        else
            buffer_format(&launch->announcement, "what the command prints on standard error, as %s",
                          vm->schema->name);
    }
    umask(mask);
    if (!target->vms.count)
        buffer_add_string(&launch->announcement, "recording time and memory alone");
    *LIST_APPEND(launch->arguments) = NULL;
    *LIST_APPEND(launch->environment) = NULL;
    return !error->failed;
}

void launch_release(Launch *launch)
{
    free(launch->arguments.items);
    free(launch->environment.items);
    buffer_release(&launch->announcement);
    arena_release(&launch->arena);
}
