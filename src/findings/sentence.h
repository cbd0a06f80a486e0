/* How a group of changes is told. */
#ifndef VMSTATS_FINDINGS_SENTENCE_H
#define VMSTATS_FINDINGS_SENTENCE_H

#include "changes.h"

/* Changes that have one cause. */
typedef struct {
    const Change *cause;
    LIST(const Change *) others; /* the weightiest first */
    double share, score;
} Group;

/* Both keep their strings in the arena. */
Finding finding_of_group(const Scale *scale, const Group *group, Arena *arena);

/* For work that grew or shrank as a whole. The row is one of the overview. */
Finding finding_of_workload(const Scale *scale, const Row *row, bool is_alone, Arena *arena);

#endif
