/* What --vm names: a built-in VM, `counters`, or the file of a description. */
#ifndef VMSTATS_CLI_VM_CHOICE_H
#define VMSTATS_CLI_VM_CHOICE_H

#include "vmstats/vm/described.h"
#include "vmstats/vm/registry.h"

/* Owns its VMs. Empty when zeroed. */
typedef LIST(Vm *) DescribedVms;

/* Fills an empty registry with the named VMs or, if there are none, with the built-in ones. */
bool vms_choose(const Strings *names, Registry *registry, DescribedVms *described, Error *error);

/* Adds the VMs whose descriptions came with a run's saved runs. The first of an id holds. */
bool vms_add_saved(const Run *run, Registry *registry, DescribedVms *described, Error *error);

/* Gives the run's records the descriptions in use, so that it opens without --vm once saved. */
void described_vms_mark(const DescribedVms *described, Run *run);
void described_vms_release(DescribedVms *described);

#endif
