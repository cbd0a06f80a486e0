/* Runs a VM's own steps from counters to a section, or else the common ones. */
#include "vmstats/vm/vm.h"

Section *tabulate(const Vm *vm, const VmData *data, const Symbols *symbols, Detail detail)
{
    Section *section = section_new(vm->schema, 1);
    section->detail = detail;
    if (vm->tabulate) {
        vm->tabulate(section, data, symbols);
    } else {
        tabulate_counters(section, &data->counters);
        tabulate_figures(section, data);
    }
    coverage_apply(section, vm->aspects, &data->gaps, data->dumps);
    for (size_t i = 0; detail == DETAIL_OVERVIEW && i < section->tables_by_id.count; i++) {
        if (section->tables_by_id.items[i]->spec != vm->schema->tables)
            section->tables_by_id.items[i]->rows.count = 0;
    }
    section_finish(section);
    return section;
}
