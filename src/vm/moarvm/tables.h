/* From MoarVM's counters, which log.h lists, to tables and findings. */
#ifndef VMSTATS_VM_MOARVM_TABLES_H
#define VMSTATS_VM_MOARVM_TABLES_H

#include "vmstats/tables/peers.h"
#include "vmstats/vm/vm.h"

/* A frame in a counter's name, and in a row's key. Only an anonymous frame has a line there. */
#define FRAME "{function}\t{file}\t{line}"
#define FRAME_KEY "{function} ({file}[:{line}])"

void moarvm_tabulate(Section *section, const VmData *data, const Symbols *symbols);

/* The frames that have the name of the callee of a row of `not_inlined`. */
Peers moarvm_callees(const Row *refusal, size_t run);

/* ---- findings.c ---- */

extern const Symptom moarvm_symptoms[];
extern const Meaning moarvm_refusals[], moarvm_bails[];

/* ---- migrate.c ---- */

void moarvm_migrate(VmData *data);

#endif
