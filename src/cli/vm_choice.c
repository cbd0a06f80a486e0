/* Makes the registry of VMs that --vm asks for, or that saved runs describe. */
#include "invocation.h"

#include "vmstats/profile/time.h"

#include <unistd.h>

static const Vm *describe(Text description, const char *file, DescribedVms *described, Error *error)
{
    Vm *vm = described_vm_new(description, file, error);
    return vm ? (*LIST_APPEND(*described) = vm) : NULL;
}

static const Vm *load_file(const char *path, const Registry *built_in, const Registry *chosen,
                           DescribedVms *described, Error *error)
{
    Buffer text = {0};
    const Vm *vm = file_read_text(path, DESCRIPTION_LIMIT, &text, error)
                       ? describe(buffer_text(&text), path, described, error)
                       : NULL;
    buffer_release(&text);
    const char *id = vm ? vm->schema->id : "";
    if (registry_find(built_in, id) || registry_find(chosen, id) || strcmp(id, PLAIN_VM_ID) == 0)
        error_set(error, "%s: `id` is `%s`, as another VM's is; choose one of its own", path, id);
    return error->failed ? NULL : vm;
}

static void fail_for_unknown_vm(const Registry *built_in, const char *name, Error *error)
{
    Buffer ids = {0};
    for (size_t i = 0; i < built_in->count; i++)
        buffer_format(&ids, "%s, ", built_in->items[i]->schema->id);
    error_set(error, "there is no VM `%s`; name one of %s" PLAIN_VM_ID ", or a description's file",
              name, buffer_string(&ids));
    buffer_release(&ids);
}

static const Vm *find_vm(const char *name, const Registry *built_in, const Registry *chosen,
                         DescribedVms *described, Error *error)
{
    const Vm *vm = registry_find(built_in, name);
    if (vm)
        return vm;
    if (strcmp(name, PLAIN_VM_ID) == 0)
        return describe(text_of(PLAIN_VM_DESCRIPTION), name, described, error);
    if (strpbrk(name, "./") || access(name, F_OK) == 0)
        return load_file(name, built_in, chosen, described, error);
    fail_for_unknown_vm(built_in, name, error);
    return NULL;
}

/* Time stays the last. */
static void add_before_time(Registry *registry, const Vm *vm)
{
    *LIST_APPEND(*registry) = &time_vm;
    registry->items[registry->count - 2] = vm;
}

bool vms_choose(const Strings *names, Registry *registry, DescribedVms *described, Error *error)
{
    Registry built_in = registry_of_built_in_vms();
    *LIST_APPEND(built_in) = &time_vm;
    if (names->count == 0) {
        *registry = built_in;
        return true;
    }
    *LIST_APPEND(*registry) = &time_vm;
    for (size_t i = 0; i < names->count && !error->failed; i++) {
        const Vm *vm = find_vm(names->items[i], &built_in, registry, described, error);
        if (vm && !registry_find(registry, vm->schema->id))
            add_before_time(registry, vm);
    }
    registry_release(&built_in);
    return !error->failed;
}

bool vms_add_saved(const Run *run, Registry *registry, DescribedVms *described, Error *error)
{
    for (size_t i = 0; i < run->total->vms.count && !error->failed; i++) {
        const VmData *data = run->total->vms.items[i];
        if (!data->description || registry_find(registry, data->vm))
            continue;
        const Vm *vm = describe(text_of(data->description), run->label, described, error);
        if (vm && strcmp(data->vm, vm->schema->id) != 0)
            error_set(error, "%s: the description of `%s` has another `id`; save the run again",
                      run->label, data->vm);
        else if (vm)
            add_before_time(registry, vm);
    }
    return !error->failed;
}

static void mark_repetition(const DescribedVms *described, Repetition *repetition)
{
    for (size_t i = 0; i < described->count; i++) {
        const Vm *vm = described->items[i];
        if (!repetition_find(repetition, vm->schema->id))
            continue;
        VmData *data = repetition_data(repetition, vm->schema->id);
        free(data->description);
        data->description = memory_copy_string(described_vm_json(vm));
    }
}

void described_vms_mark(const DescribedVms *described, Run *run)
{
    mark_repetition(described, run->total);
    for (size_t i = 0; i < run->repetitions.count; i++)
        mark_repetition(described, run->repetitions.items[i]);
}

void described_vms_release(DescribedVms *described)
{
    for (size_t i = 0; i < described->count; i++)
        described_vm_free(described->items[i]);
    free(described->items);
}
