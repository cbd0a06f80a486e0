/* The list of the VMs that are part of vmstats. */
#include "vmstats/vm/registry.h"

extern const Vm cpython_vm, ruby_vm, yjit_vm, zjit_vm, moarvm_vm, dart_vm, v8_vm, hotspot_vm,
    luajit_vm;

const Vm *const built_in_vms[] = {&cpython_vm, &ruby_vm, &yjit_vm,    &zjit_vm,   &moarvm_vm,
                                  &dart_vm,    &v8_vm,   &hotspot_vm, &luajit_vm, NULL};
