#ifndef VMSTATS_COMPARE_VERDICT_H
#define VMSTATS_COMPARE_VERDICT_H

#include "rank.h"

/* Picks the report's findings from those of all VMs, runs and parts, and words
 * the verdict of a comparison. Their strings must last as long as the report. */
void verdict_conclude(Report *report, const Findings *findings);

#endif
