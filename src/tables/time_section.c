/* Finds a report's section of time. */
#include "vmstats/tables/call_tree.h"
#include "vmstats/tables/time_change.h"

const Section *report_time_section(const Report *report)
{
    for (size_t i = 0; i < report->sections.count; i++) {
        if (strcmp(report->sections.items[i]->schema->id, TIME_VM) == 0)
            return report->sections.items[i];
    }
    return NULL;
}

const CallTree *report_call_tree(const Report *report)
{
    const Section *section = report_time_section(report);
    return section ? section->call_tree : NULL;
}
