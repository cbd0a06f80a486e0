/* Which changes are findings, and in what order. man/compare.md gives the method. */
#ifndef VMSTATS_FINDINGS_RANK_H
#define VMSTATS_FINDINGS_RANK_H

#include "vmstats/compare/compare.h"

typedef LIST(Finding) Findings;

/* Adds the findings of one run against the first or, for run 0, those of a summary. They point
 * into the section. Every symptom that has a place gets a finding of its own: one that is weak, or
 * is told with another, is marked `is_minor`, and findings_pick() and the verdict pass it over. */
void rank_section(Section *section, size_t run, Findings *findings);

#endif
