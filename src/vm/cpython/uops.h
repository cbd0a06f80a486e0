/* Tier 2's uops, and the opcodes whose work they do. */
#ifndef VMSTATS_VM_CPYTHON_UOPS_H
#define VMSTATS_VM_CPYTHON_UOPS_H

#include "opcodes.h"

/* Ties the uops that tabulate_counters() found to their families, and lists the guards. */
void cpython_tabulate_uops(const Opcodes *opcodes);

/* Adds the name of the opcode that a uop is named after, if it is. */
void uop_add_opcode_name(Buffer *into, Text uop);

/* That of the opcode which the uop is named after, or NULL. */
const Meaning *cpython_meaning_of_uop(const char *uop);

/* For symptoms: where only one run has traces, that is one change, and not one for each opcode and
 * uop. */
bool runs_use_the_same_tiers(const Row *row, size_t higher, size_t lower);

#endif
