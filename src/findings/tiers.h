/* Where a VM has two tiers, one operation is counted in two tables, and moves between them as
 * traces come and go. Such a move is no change of the program. */
#ifndef VMSTATS_FINDINGS_TIERS_H
#define VMSTATS_FINDINGS_TIERS_H

#include "vmstats/tables/report.h"

typedef struct {
    double from, to;
} Counts;

/* For each row of the table, what the other tier counts of the same operation, in the first run
 * and in this one. Returns NULL if the table has no other tier; else the caller frees the array. */
Counts *counts_in_other_tier(const Table *table, size_t run);

#endif
