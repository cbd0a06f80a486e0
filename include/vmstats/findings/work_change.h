/* How much more or less a run does than the first, by the schema's costs. */
#ifndef VMSTATS_FINDINGS_WORK_CHANGE_H
#define VMSTATS_FINDINGS_WORK_CHANGE_H

#include "vmstats/tables/tabulate.h"

typedef struct {
    double base, head;   /* both 0 if there is no estimate */
    double change;       /* relative */
    bool is_significant; /* unless repetitions say that it may be chance */
    bool is_partial;     /* only what both runs count is in it */

    /* In doubt there is no saying which run does more. Work has changed tier if a table that
     * holds much of one run's is empty in the other: two tiers' costs are not fitted to be set
     * against each other. */
    enum { WORK_COMPARES, WORK_CHANGED_TIER, WORK_IS_HIDDEN, WORK_HAS_GAP } doubt;

    const char *area;    /* where most of the change is; may be NULL */
    double part_in_area; /* of all that changed in that direction */
} WorkChange;

WorkChange work_change_of(const Section *section, size_t run);

/* Neutral if it is too small, may be chance, or is in doubt. */
Tone work_change_tone(const WorkChange *work, const Schema *schema);

/* The overview's count of what was done in both runs, such as instructions, or NULL. */
const Row *yardstick_of(const Section *section, size_t run);

/* What one event of a symptom's cell costs. `costs` are those of its column. Sets whether that is a
 * term of the work, and not just the symptom's own guess. */
double cost_of_event(const ColumnCosts *costs, const Symptom *symptom, const Row *row,
                     bool *is_term);

/* Whether a run has another number of dumps than the first, in the whole or in a part. If so, adds
 * a clause that gives the numbers to `into`, which is empty or NULL. */
bool dumps_differ(const Section *section, size_t run, Buffer *into);

#endif
