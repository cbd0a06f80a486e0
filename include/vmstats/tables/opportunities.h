/* The table of opportunities: what the engineer of a VM could make faster next, ranked by the work
 * that it would save. A row is a slow path and the reason for taking it: "BINARY_OP: lshift". */
#ifndef VMSTATS_TABLES_OPPORTUNITIES_H
#define VMSTATS_TABLES_OPPORTUNITIES_H

#include "vmstats/base/map.h"
#include "vmstats/tables/report.h"

extern const Column opportunity_columns[];

/* The start of its TableSpec. The schema must have costs, since `share` is of the run's work. */
#define OPPORTUNITIES_TABLE(help_text)                                                             \
    .id = "opportunities", .title = "Opportunities", .help = (help_text),                          \
    .key_title = "Slow path and reason", .columns = opportunity_columns,                           \
    .key = "{path}: {reason}", .main = true

static inline bool table_lists_opportunities(const Table *table)
{
    return table->spec->columns == opportunity_columns;
}

/* For the end of a symptom's sentence. */
#define OPPORTUNITY_SOURCES "[. Mostly from {parts}][. Example: {place}]"

/* Adds a row, after tabulate_figures(). `saving` is the work that each execution could save. */
Row *opportunity_add(Section *section, Text path, Text reason, uint64_t executions, double saving);

/* Gives the row a place that is known to take this path for this reason. */
void opportunity_set_example(Row *row, const Location *place);

/* ---- The parts that they come from ---- */

/* Empty when zeroed. */
typedef struct {
    Map rows;
    Arena arena;
} OpportunityParts;

/* Remembers what the section of one part contributes. */
void opportunity_parts_add(OpportunityParts *parts, const Section *part);

/* Fills the whole's column `parts`, and takes each example from the largest part that has one. */
void opportunity_parts_finish(const OpportunityParts *parts, Section *whole);

/* Leaves `parts` empty. */
void opportunity_parts_release(OpportunityParts *parts);

#endif
