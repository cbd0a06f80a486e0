/* From MoarVM's counters, which log.h lists, to tables and findings. */
#ifndef VMSTATS_VM_MOARVM_TABLES_H
#define VMSTATS_VM_MOARVM_TABLES_H

#include "vmstats/vm/vm.h"

/* A frame in a counter's name, and in a row's key. Only an anonymous frame has a line there. */
#define FRAME "{function}\t{file}\t{line}"
#define FRAME_KEY "{function} ({file}[:{line}])"

void moarvm_tabulate(Section *section, const VmData *data, const Symbols *symbols);

/* Whether the callee of a row of `not_inlined` has the name of a frame in the user's files. */
bool moarvm_calls_own_code(const Row *refusal);

/* ---- findings.c ---- */

extern const Signal moarvm_signals[];
extern const Meaning moarvm_refusals[], moarvm_bails[];
void moarvm_explain(Section *section);

/* ---- migrate.c ---- */

void moarvm_migrate(VmData *data);

#endif
