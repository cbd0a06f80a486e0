/* Which changes are findings, and in what order. man/compare.md gives the method. */
#ifndef VMSTATS_FINDINGS_RANK_H
#define VMSTATS_FINDINGS_RANK_H

#include "vmstats/compare/compare.h"

typedef LIST(Finding) Findings;

/* Adds the findings of one run against the first, best first. They point into the section. */
void rank_changes(Section *section, size_t run, Findings *findings);

#endif
