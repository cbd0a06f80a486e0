/* Timings: the JSON in which pyperf, hyperfine or ruby-bench keep their results. Each benchmark is
 * a part, and each of its values a repetition that holds only a wall time. They never add up. */
#ifndef VMSTATS_PROFILE_TIMINGS_H
#define VMSTATS_PROFILE_TIMINGS_H

#include "vmstats/vm/vm.h"

/* One file may hold both sides of a comparison, as two Rubies or two commands. If one of them has
 * this name, the others are taken out of the document. */
void timings_choose(json_t *document, const char *label);

/* Its counters must not be packed. */
bool repetition_is_timing(const Repetition *repetition);

#endif
