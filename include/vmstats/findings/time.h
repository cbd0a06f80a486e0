/* Findings by time. A profile says where time went, the hashes of the source say whose doing that
 * is, and the symptoms of the VM at that place say why. man/time.md gives the method. */
#ifndef VMSTATS_FINDINGS_TIME_H
#define VMSTATS_FINDINGS_TIME_H

#include "vmstats/findings/rank.h"
#include "vmstats/tables/time_change.h"

/* One run's time, for one part or for the whole. */
typedef struct {
    const VmData **repetitions;
    size_t count;
    const Places *sources; /* those of the whole run, which have the hashes */
} TimedRun;

/* Adds the findings by time of one run against the first or, for run 0, those of a summary.
 * `section` is the time's, and `runs` has an entry for each of its runs. The VMs' findings of that
 * run and part must be in the list already: they become reasons or leads, or minor if they cost
 * nothing. `timing` is NULL unless the change was measured apart from these runs.
 * The section gets its call tree, and the run its entry in `time_changes`. */
void time_rank(Section *section, const TimedRun *runs, size_t run, const Timing *timing,
               Findings *findings);

/* Gives the section of a whole suite its call tree, and no findings. */
void time_add_call_tree(Section *section, const TimedRun *runs);

#endif
