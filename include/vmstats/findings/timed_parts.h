/* Findings and a verdict for a harness's timings: which benchmarks changed, and whether their
 * counters say why. */
#ifndef VMSTATS_FINDINGS_TIMED_PARTS_H
#define VMSTATS_FINDINGS_TIMED_PARTS_H

#include "vmstats/findings/rank.h"

/* Adjusts the p-values of the benchmarks' times for their number, puts the largest changes first,
 * and adds a finding for each. The VMs' findings must be in the list already: the best of a part is
 * told with its time. The report's last section is that of the timings. */
void timed_parts_rank(const Report *report, Findings *findings);

/* Adds the sentences with which a run's verdict starts, and sets `seen` for each tone that some
 * benchmark has. Returns false, and does nothing, unless timed_parts_rank() was called. */
bool timed_parts_add_verdict(const Report *report, size_t run, Buffer *into, bool *seen);

#endif
