/* The VMs that one command knows, in the order of a report. */
#ifndef VMSTATS_VM_REGISTRY_H
#define VMSTATS_VM_REGISTRY_H

#include "vmstats/vm/vm.h"

/* Borrows its VMs. Empty when zeroed. */
typedef LIST(const Vm *) Registry;

/* Ends in NULL. */
extern const Vm *const built_in_vms[];

Registry registry_of_built_in_vms(void);

/* Returns NULL if there is no such VM. */
const Vm *registry_find(const Registry *registry, const char *id);
void registry_release(Registry *registry);

#endif
