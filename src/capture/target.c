/* Tells from a command's name, its #! line and the VM's own answer which VMs to switch on. */
#include "target.h"

#include "vmstats/capture/folders.h"

#include <stdio.h>

enum { LONGEST_FIRST_LINE = 1024 };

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

/* Returns the next of these paths, from `*next` on, that is the VM's own program; or NULL. */
static const char *program_of_vm(const Recorder *recorder, const Names *programs, size_t *next)
{
    while (*next < programs->keys.count) {
        const char *program = programs->keys.items[(*next)++].at;
        if (is_named(recorder->programs, program))
            return program;
    }
    return NULL;
}

/* The VMs whose program was seen to run, unless they are of several languages. */
static Registry find_seen(Target *target, const Registry *registry, const Names *programs)
{
    Registry claims = {0};
    bool are_alike = true;
    for (size_t i = 0; i < registry->count; i++) {
        const Recorder *recorder = registry->items[i]->recorder;
        const char *seen = recorder ? program_of_vm(recorder, programs, &(size_t){0}) : NULL;
        if (!seen)
            continue;
        are_alike &= !target->seen || target->seen == seen;
        target->seen = seen;
        *LIST_APPEND(claims) = registry->items[i];
    }
    claims.count = are_alike ? claims.count : 0;
    return claims;
}

/* The VM's path as the command gives it, or else that of its `usual_program`, or else NULL. */
static const char *target_program(Target *target, const Recorder *recorder)
{
    const char *program = own_program(target, recorder);
    if (!program && is_named(recorder->programs, target->seen))
        return target->seen;
    return program || !recorder->usual_program
               ? program
               : program_find(&target->arena, recorder->usual_program);
}

/* Returns NULL if the VM could not be asked. */
static const char *ask_program(Target *target, const Recorder *recorder, const char *program)
{
    if (!program || !recorder->query)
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

static const char *ask(Target *target, const Recorder *recorder)
{
    if (!recorder)
        return NULL;
    const char *home = recorder->home_variable ? getenv(recorder->home_variable) : NULL;
    if (home && !own_program(target, recorder)) {
        const char *path = arena_format(&target->arena, "%s/bin/%s", home, recorder->usual_program);
        if (program_find(&target->arena, path) && !ask_program(target, recorder, path))
            return NULL;
    }
    return ask_program(target, recorder, target_program(target, recorder));
}

/* The first number with a dot in it, as in "Welcome to Rakudo v2022.12." */
static void add_version(Target *target, const char *string, Strings *versions)
{
    for (Text answer = text_of(string ? string : ""); answer.size;) {
        Text number = {answer.at, is_digit(answer.at[0]) ? strspn(answer.at, "0123456789.") : 0};
        answer = text_after(answer, number.size ? number.size : 1);
        text_take_suffix(&number, ".");
        if (text_find(number, ".")) {
            *LIST_APPEND(*versions) = arena_copy(&target->arena, number);
            return;
        }
    }
}

void target_versions(Target *target, const Names *programs, Strings *versions)
{
    const Recorder *recorder = target->vms.items[0]->recorder;
    bool is_launched = recorder && !own_program(target, recorder);
    size_t next = 0;
    for (const char *program; is_launched && (program = program_of_vm(recorder, programs, &next));)
        add_version(target, ask_program(target, recorder, program), versions);
    if (!versions->count)
        add_version(target, target->answer, versions);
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
    /* A build without counters still has stacks. */
    for (size_t i = 0; i < claims->count && answer && !chosen; i++) {
        if (claims->items[i]->recorder->sampler)
            chosen = *LIST_APPEND(target->related) = claims->items[i];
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
    target->path = program_require(&target->arena, plan->command->items[0], error);
    if (!target->path)
        return false;
    read_first_line(target);
    target->answer = "";
    if (!plan->is_chosen) {
        Registry claims = find_claims(target, plan->registry);
        if (!claims.count && plan->programs)
            claims = find_seen(target, plan->registry, plan->programs);
        if (claims.count)
            choose(target, &claims, plan->command, error);
        else if (!plan->programs)
            ask_for_vm(plan, error);
        free(claims.items);
        return !error->failed;
    }
    for (size_t i = 0; i < plan->registry->count; i++) {
        const Vm *vm = plan->registry->items[i];
        if (strcmp(vm->schema->id, TIME_VM) != 0)
            *LIST_APPEND(target->vms) = *LIST_APPEND(target->related) = vm;
    }
    const char *answer = target->vms.count ? ask(target, target->vms.items[0]->recorder) : NULL;
    target->answer = answer ? answer : "";
    return true;
}

void target_release(Target *target)
{
    free(target->vms.items);
    free(target->related.items);
    arena_release(&target->arena);
}
