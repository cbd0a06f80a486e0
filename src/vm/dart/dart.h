/* Dart's --print_instruction_stats (runtime/vm/compiler/backend/code_statistics.cc). Counters:
 *     TABLE ROW COLUMN    with tabs between the fields
 * The one negative figure, `unaccounted`, is kept as the columns `bytes` and `minus`. */
#ifndef VMSTATS_VM_DART_DART_H
#define VMSTATS_VM_DART_DART_H

#include "read.h"
#include "vmstats/vm/vm.h"

void dart_tabulate(Section *section, const VmData *data, const Symbols *symbols);

extern const Schema dart_schema;

#endif
