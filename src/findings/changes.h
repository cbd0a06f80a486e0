/* The cells whose change may be worth a finding, as the schema's symptoms pick them. */
#ifndef VMSTATS_FINDINGS_CHANGES_H
#define VMSTATS_FINDINGS_CHANGES_H

#include "vmstats/findings/rank.h"
#include "vmstats/findings/work_change.h"

/* What one run's changes are measured against. */
typedef struct {
    const Section *section;
    size_t run;
    WorkChange work;
    const Row *yardstick; /* may be NULL */
    double whole;         /* the work of the larger run, in the units of the symptoms' weights */
    double growth; /* the factor by which more or less of the same work may have moved any row */
    bool in_step;  /* nearly all the work moved with the yardstick */
} Scale;

Scale scale_of(const Section *section, size_t run);

typedef struct {
    const Symptom *symptom;
    const Row *row;
    size_t column;
    double from, to;  /* where a side is unknown, the value nearest to the other side */
    bool is_at_least; /* so the true change may be larger */
    bool is_new_name; /* the row is in one of the two runs only */

    double share;       /* of the work or, for attempts, of those in its table */
    bool has_cost;      /* that share is a term of the work, and not a view of other terms */
    double specificity; /* the part of the row that changed: 1 for a new row, little for a filler */
    const Row *reason;  /* of the symptom's reasons, the one that changed most; may be NULL */
    bool replaces;      /* rows of its topic fell as it rose, so the same code runs another way */
    bool is_against;    /* it fell as the work rose, or the reverse */
    double factor;      /* for how likely it is a cause */
    double score;
} Change;

typedef LIST(Change) Changes;

static inline double change_delta(const Change *change)
{
    return change->to - change->from;
}

/* Changes within this factor of each other may be the same events. */
#define LIKE_SIZE 1.25

/* Whether the first counts some of the second's events again: in one tier, say, and not in both. */
bool change_is_part_of(const Change *part, const Change *whole);

/* Fewer attempts than this come and go by chance. */
#define LEAST_ATTEMPTS 100

/* Whether its symptom and its row allow it to be a finding. */
bool change_is_wanted(const Scale *scale, const Change *change);

/* Of the rows that may explain the change, takes the one that changed most in its direction. A new
 * reason makes the change specific, however large its row was before. */
void find_reason(const Scale *scale, Change *change);

/* Each adds the changes of one table. */
void find_amounts(const Scale *scale, const Symptom *symptom, const Table *table, Changes *changes);
void find_states(const Scale *scale, const Symptom *symptom, const Table *table, Changes *changes);

void rank_summary(const Scale *scale, Findings *findings);

#endif
