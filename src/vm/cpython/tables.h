/* What the two halves of CPython's tables share. */
#ifndef VMSTATS_VM_CPYTHON_TABLES_H
#define VMSTATS_VM_CPYTHON_TABLES_H

#include "cpython.h"
#include "vocabulary.h"

/* The tables of opcodes: execution, pairs, families, failure kinds and effectiveness.
 * `keys` has one for each counter. */
void cpython_tabulate_opcodes(Section *section, const Counters *counters, const Key *keys,
                              const Vocabulary *vocabulary);

/* Tracing and late-2023 builds count things twice, and a share above 100% would only mislead. */
void row_set_share_up_to_whole(Row *row, const char *column, double part, double whole);

#endif
