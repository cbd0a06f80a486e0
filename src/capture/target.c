#include "target.h"

#include "process.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_FIRST_LINE = 1024 };

const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static bool is_program(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

const char *program_find(Arena *arena, const char *name)
{
    if (strchr(name, '/'))
        return is_program(name) ? name : NULL;
    const char *folders = getenv("PATH");
    for (Text rest = text_of(folders ? folders : "/usr/bin:/bin"); rest.size;) {
        Text folder = text_take_field(&rest, ':');
        folder = folder.size ? folder : text_of(".");
        const char *path = arena_format(arena, "%.*s/%s", TEXT_ARGS(folder), name);
        if (is_program(path))
            return path;
    }
    return NULL;
}

static Text take_argument(Text *line)
{
    *line = text_trim_start(*line);
    Text argument = {line->at, 0};
    while (argument.size < line->size && !is_blank(line->at[argument.size]))
        argument.size++;
    *line = text_trim(text_after(*line, argument.size));
    return argument;
}

static bool is_argument_of_env(Text argument)
{
    return text_starts(argument, "-") || text_find(argument, "=");
}

static void read_first_line(Target *target)
{
    char first[LONGEST_FIRST_LINE] = "";
    FILE *file = fopen(target->path, "re");
    if (!file)
        return;
    Text line = text_of(fgets(first, sizeof first, file) ? first : "");
    fclose(file);
    if (!text_take(&line, "#!"))
        return;
    Text name = take_argument(&line);
    target->is_through_env = text_ends(name, "/env");
    if (target->is_through_env) {
        do
            name = take_argument(&line);
        while (is_argument_of_env(name));
    }
    target->interpreter = program_find(&target->arena, arena_copy(&target->arena, name));
    target->interpreter_argument = line.size ? arena_copy(&target->arena, line) : NULL;
}

static bool is_named(const char *globs, const char *path)
{
    return globs && path && glob_matches_any(globs, base_name(path));
}

/* The path of the VM itself, if the command or its #! line gives it. */
static const char *own_program(const Target *target, const Recorder *recorder)
{
    if (is_named(recorder->programs, target->path))
        return target->path;
    return is_named(recorder->programs, target->interpreter) ? target->interpreter : NULL;
}

/* A #! line is surer than a launcher's name, which any script may have. */
static Registry find_claims(const Target *target, const Registry *registry)
{
    Registry claims = {0};
    for (size_t i = 0; i < registry->count; i++) {
        const Recorder *recorder = registry->items[i]->recorder;
        if (recorder && own_program(target, recorder))
            *LIST_APPEND(claims) = registry->items[i];
    }
    bool is_claimed = claims.count > 0;
    for (size_t i = 0; i < registry->count && !is_claimed; i++) {
        const Recorder *recorder = registry->items[i]->recorder;
        if (recorder && is_named(recorder->launchers, target->path))
            *LIST_APPEND(claims) = registry->items[i];
    }
    return claims;
}

/* Returns NULL if the VM could not be asked. */
static const char *ask(Target *target, const Recorder *recorder)
{
    if (!recorder || !recorder->query)
        return NULL;
    const char *program = own_program(target, recorder);
    if (!program && recorder->usual_program)
        program = program_find(&target->arena, recorder->usual_program);
    if (!program)
        return NULL;
    Strings arguments = {0};
    *LIST_APPEND(arguments) = program;
    for (const char *const *argument = recorder->query; *argument; argument++)
        *LIST_APPEND(arguments) = *argument;
    *LIST_APPEND(arguments) = NULL;
    Buffer answer = {0};
    bool answered = process_ask(arguments.items, &answer);
    free(arguments.items);
    const char *text = buffer_move_to(&answer, &target->arena);
    return answered ? text : NULL;
}

static bool is_asked_for(const Target *target, const Recorder *recorder, const Strings *command)
{
    const char *word = recorder->own_flag;
    if (recorder->own_variable && getenv(recorder->own_variable))
        return true;
    if (!word)
        return false;
    bool asked = target->interpreter_argument && strstr(target->interpreter_argument, word);
    for (size_t i = 1; i < command->count; i++)
        asked |= text_starts(text_of(command->items[i]), word);
    for (const Setting *setting = recorder->settings; setting && setting->name; setting++) {
        const char *value = getenv(setting->name);
        asked |= value && strstr(value, word);
    }
    return asked;
}

static bool choose(Target *target, const Registry *claims, const Strings *command, Error *error)
{
    const char *answer = ask(target, claims->items[0]->recorder);
    target->answer = answer ? answer : "";
    const Vm *chosen = NULL;
    for (size_t i = 0; i < claims->count && !chosen; i++) {
        if (is_asked_for(target, claims->items[i]->recorder, command))
            chosen = claims->items[i];
    }
    for (size_t i = 0; i < claims->count; i++) {
        const Vm *vm = claims->items[i];
        if (vm == chosen || !vm->recorder->needs || strstr(target->answer, vm->recorder->needs)) {
            *LIST_APPEND(target->related) = vm;
            chosen = chosen ? chosen : vm;
        }
    }
    if (chosen) {
        *LIST_APPEND(target->vms) = chosen;
        return true;
    }
    Buffer ways = {0};
    for (size_t i = 0; i < claims->count; i++) {
        const Vm *vm = claims->items[i];
        buffer_format(&ways, " --vm %s: %s", vm->schema->id, vm->recorder->requirement);
    }
    error_set(error, "%s: %s. Use another build, or name its kind.%s", command->items[0],
              answer ? "this build of the VM has no counters"
                     : "its VM did not say which counters it has",
              buffer_string(&ways));
    buffer_release(&ways);
    return false;
}

static bool ask_for_vm(const RecordingPlan *plan, Error *error)
{
    Buffer ids = {0};
    for (size_t i = 0; i < plan->registry->count; i++) {
        const Vm *vm = plan->registry->items[i];
        if (vm->recorder)
            buffer_format(&ids, "%s%s", ids.size ? ", " : "", vm->schema->id);
    }
    error_set(error, "cannot tell which VM `%s` runs; name it with --vm: one of %s",
              plan->command->items[0], buffer_string(&ids));
    buffer_release(&ids);
    return false;
}

bool target_find(Target *target, const RecordingPlan *plan, Error *error)
{
    const char *name = plan->command->items[0];
    target->path = program_find(&target->arena, name);
    if (!target->path)
        return error_set(error, "%s: %s", name,
                         access(name, F_OK) == 0
                             ? "this is no program; put its VM before it, or make it executable "
                               "and give its path"
                             : "no such command; check its name and PATH");
    read_first_line(target);
    if (!plan->is_chosen) {
        Registry claims = find_claims(target, plan->registry);
        bool found =
            claims.count ? choose(target, &claims, plan->command, error) : ask_for_vm(plan, error);
        free(claims.items);
        return found;
    }
    for (size_t i = 0; i < plan->registry->count; i++) {
        const Vm *vm = plan->registry->items[i];
        if (strcmp(vm->schema->id, TIME_VM) != 0)
            *LIST_APPEND(target->vms) = *LIST_APPEND(target->related) = vm;
    }
    if (target->vms.count == 0) {
        target->answer = "";
        return true;
    }
    const char *answer = ask(target, target->vms.items[0]->recorder);
    target->answer = answer ? answer : "";
    return true;
}

void target_release(Target *target)
{
    free(target->vms.items);
    free(target->related.items);
    arena_release(&target->arena);
}
