/* VMs that are made at run time: a description in JSON becomes a schema, over a reader of any
 * `name: value` text. man/counters.md has the members. */
#ifndef VMSTATS_VM_DESCRIBED_H
#define VMSTATS_VM_DESCRIBED_H

#include "vmstats/vm/vm.h"

/* The VM that needs no set-up has the least of descriptions. */
#define PLAIN_VM_ID "counters"
#define PLAIN_VM_DESCRIPTION "{\"id\":\"" PLAIN_VM_ID "\",\"name\":\"Counters\"}"

enum { DESCRIPTION_LIMIT = 1 << 20 };

/* Returns a new VM, or NULL with an error that names `file` and the member at fault. */
Vm *described_vm_new(Text description, const char *file, Error *error);

/* The description as compact JSON, which lasts as long as the VM. */
const char *described_vm_json(const Vm *vm);
void described_vm_free(Vm *vm);

#endif
