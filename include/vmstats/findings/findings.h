/* Picks the findings that a report tells, from all that were ranked. */
#ifndef VMSTATS_FINDINGS_FINDINGS_H
#define VMSTATS_FINDINGS_FINDINGS_H

#include "vmstats/findings/rank.h"

/* Gives the report the best of all its VMs', runs' and parts' findings, each saying which it is
 * about where there are several. Without time, a gain in code that may not have run becomes a lead.
 */
void findings_pick(Report *report, Findings *findings);

#endif
