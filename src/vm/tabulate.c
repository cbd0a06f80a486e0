#include "vmstats/vm/vm.h"

/* A suite often has a killed process or two, which hardly move its sums. */
#define LEAST_PART_CUT 0.1

Section *tabulate(const Vm *vm, const VmData *data, const Symbols *symbols, Detail detail)
{
    Section *section = section_new(vm->schema, 1);
    section->detail = detail;
    section->is_cut[0] =
        data->cut_dumps && (double)data->cut_dumps >= LEAST_PART_CUT * (double)data->dumps;
    if (vm->tabulate) {
        vm->tabulate(section, data, symbols);
    } else {
        tabulate_counters(section, &data->counters);
        tabulate_figures(section, data);
    }
    section_finish(section);
    return section;
}
