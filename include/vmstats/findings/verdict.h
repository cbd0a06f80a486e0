#ifndef VMSTATS_FINDINGS_VERDICT_H
#define VMSTATS_FINDINGS_VERDICT_H

#include "vmstats/findings/rank.h"

/* Gives a comparison its verdict, and each run after the first its outcome. The findings are all
 * that were made, and not only those that the report has room for. */
void verdict_conclude(Report *report, const Findings *findings);

#endif
