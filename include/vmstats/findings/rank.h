/* Which figures are findings, and in what order. thresholds.h has the method and its limits. */
#ifndef VMSTATS_FINDINGS_RANK_H
#define VMSTATS_FINDINGS_RANK_H

#include "vmstats/tables/report.h"

typedef LIST(Finding) Findings;

/* Adds the findings of one run against the first or, for run 0, those of a summary.
 * They point into the section. Every symptom that has a place gets a finding of its own: one that
 * is weak, or is told with another, is marked `is_minor`, and is in no report and no tally.
 *
 * A suite's parts are ranked first, each by itself, and then the whole. That makes one finding of
 * those that the parts share. */
void rank_section(const Report *report, Section *section, size_t run, Findings *findings);

/* The score of a change that explains this share of the work, and this part of its own row. */
static inline double rank_score(double share, double specificity)
{
    return share * specificity;
}

#endif
