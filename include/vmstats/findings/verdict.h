/* The verdict: the sentences that open a comparison, and sum it up. */
#ifndef VMSTATS_FINDINGS_VERDICT_H
#define VMSTATS_FINDINGS_VERDICT_H

#include "vmstats/findings/rank.h"

/* Gives a comparison its verdict, and each run after the first its outcome. The findings are all
 * that were made, and not only those that the report has room for. */
void verdict_conclude(Report *report, const Findings *findings);

/* How many changes there are, and how many of them go which way. */
typedef struct {
    size_t all, worse, better, mixed;
} ToneCounts;

/* Adds ", all for the worse", or ", 2 for the worse, 1 for the better", or nothing. */
void tone_counts_add(Buffer *into, ToneCounts tally);

#endif
