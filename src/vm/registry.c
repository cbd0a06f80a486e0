/* The VMs that one command knows. */
#include "vmstats/vm/registry.h"

Registry registry_of_built_in_vms(void)
{
    Registry registry = {0};
    for (const Vm *const *vm = built_in_vms; *vm; vm++)
        *LIST_APPEND(registry) = *vm;
    return registry;
}

const Vm *registry_find(const Registry *registry, const char *id)
{
    for (size_t i = 0; i < registry->count; i++) {
        if (strcmp(registry->items[i]->schema->id, id) == 0)
            return registry->items[i];
    }
    return NULL;
}

void registry_release(Registry *registry)
{
    free(registry->items);
    *registry = (Registry){0};
}
