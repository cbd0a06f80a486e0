/* The schemas of Ruby's debug counters and of its two JITs, each with the step that tabulates what
 * its data cannot say. */
#ifndef VMSTATS_VM_RUBY_SCHEMAS_H
#define VMSTATS_VM_RUBY_SCHEMAS_H

#include "vmstats/tables/tabulate.h"

extern const Schema ruby_schema, yjit_schema, zjit_schema;
extern const Cost ruby_costs[], yjit_costs[], zjit_costs[];

void ruby_tabulate(Section *section, const VmData *data, const Symbols *symbols);
void yjit_tabulate(Section *section, const VmData *data, const Symbols *symbols);
void zjit_tabulate(Section *section, const VmData *data, const Symbols *symbols);

#endif
