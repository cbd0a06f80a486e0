#include "vmstats/vm.h"

extern const Vm cpython_vm, ruby_vm, yjit_vm, zjit_vm, moarvm_vm, dart_vm;

const Vm *const vms[] = {&cpython_vm, &ruby_vm, &yjit_vm, &zjit_vm, &moarvm_vm, &dart_vm, NULL};

_Static_assert(COUNT_OF(vms) - 1 <= VM_LIMIT, "a set of VMs is a 32-bit mask");

const char *vm_find_id(const char *id)
{
    for (const Vm *const *vm = vms; *vm; vm++) {
        if (strcmp((*vm)->schema->id, id) == 0)
            return (*vm)->schema->id;
    }
    return NULL;
}
