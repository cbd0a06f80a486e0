/* Runs a VM's own steps from counters to a section, or else the common ones. */
#include "vmstats/vm/vm.h"

void tabulate(Section *section, const Vm *vm, const VmData *data, const Symbols *symbols,
              Memo *memo)
{
    Memo own = {0};
    section->memo = memo ? memo : &own;
    if (vm->tabulate) {
        vm->tabulate(section, data, symbols);
    } else {
        tabulate_counters(section, &data->counters);
        tabulate_figures(section, data);
    }
    section->memo = NULL;
    memo_release(&own);
    coverage_apply(section, vm->aspects, &data->gaps, data->dumps);
    for (size_t i = 0; section->detail == DETAIL_OVERVIEW && i < section->tables_by_id.count; i++) {
        if (section->tables_by_id.items[i]->spec != vm->schema->tables)
            section->tables_by_id.items[i]->rows.count = 0;
    }
    section_finish(section);
}
