/* The steps of ranking one run of a section by its counters:
 *   scale.c     what its changes are measured against
 *   changes.c   the cells that the schema's symptoms pick; in a summary, each "rose from 0"
 *   groups.c    their scores, and which of them have one cause
 *   rank.c      which groups are told
 *   sentence.c  in what words
 *   suite.c     what the parts of a suite share */
#ifndef VMSTATS_FINDINGS_RANKING_H
#define VMSTATS_FINDINGS_RANKING_H

#include "vmstats/findings/rank.h"
#include "vmstats/findings/work_change.h"
#include "vmstats/tables/thresholds.h"

#include <math.h>

typedef struct {
    Section *section;
    size_t run; /* 0 in a summary */
    WorkChange work;
    Tone work_tone;
    const Row *yardstick; /* may be NULL */
    double whole;         /* the work of the larger run, in the units of the costs */
    double events;        /* the yardstick in the larger run; INFINITY without one */
    double least_surprise;
    double growth; /* the factor by which more or less of the same work may have moved any row */
    bool in_step;  /* nearly all the work moved with the yardstick */
    bool vm_changed;
} Scale;

Scale scale_of(Section *section, size_t run);

/* Whether a run did the first run's workload on another build of the VM. `parts_agree` says that
 * several parts of a suite have the same first finding. */
bool vm_has_changed(const Report *report, const Section *section, size_t run, bool parts_agree);

/* Whether the table counts what the VM ran, by opcode or uop. */
bool table_has_operations(const Table *table);

typedef struct {
    const Symptom *symptom;
    const Row *row;
    size_t column;
    double from, to;   /* where a side is unknown, the value nearest to the other side */
    bool is_at_least;  /* so the true change may be larger */
    bool is_new_name;  /* the row is in one of the two runs only */
    const Row *reason; /* may be NULL */

    double work;        /* of the change, with its sign */
    bool is_term;       /* that is a term of the run's work, and not another view of such terms */
    double share;       /* of the work or, for attempts, of those in its table */
    double specificity; /* the part of the row that changed: 1 for a new row, little for a filler */
    bool is_news;       /* it is far beyond the row's noise, whatever it costs */
    bool replaces;      /* rows of its topic fell as it rose, so the same code runs another way */
    RankClass rank_class;
    double score;
} Change;

typedef LIST(Change) Changes;

static inline double change_delta(const Change *change)
{
    return change->to - change->from;
}

static inline bool change_rose(const Change *change)
{
    return change->to > change->from;
}

static inline bool change_is(const Change *change, SymptomKind kind)
{
    return change->symptom->kind == kind;
}

static inline bool same_topic(const Row *a, const Row *b)
{
    return strcmp(row_topic(a), row_topic(b)) == 0;
}

/* The best first. The caller frees `items`. */
Changes changes_of(const Scale *scale);

/* For LIST_SORT(). */
int changes_best_first(const void *left, const void *right);

/* Whether the first counts some of the second's events again: in one tier, say, and not in both. */
bool change_is_part_of(const Change *part, const Change *whole);

/* Changes that have one cause. */
typedef struct {
    const Change *cause;
    LIST(const Change *) others; /* the best first */
    double work, share, score;
} Group;

typedef LIST(Group) Groups;

Group group_of_one(const Change *change);

/* Rescores and sorts the changes, which the groups point into. The best group is first. The caller
 * frees `items`, and those of each group's `others`. */
Groups groups_of(const Scale *scale, Changes *changes);

/* These keep their strings in the section's arena. A summary's text is NULL if its sentence needs a
 * figure that is unknown. The row of a workload is one of the overview. */
Finding finding_of_summary(const Scale *scale, const Change *change);
Finding finding_of_group(const Scale *scale, const Group *group);
Finding finding_of_workload(const Scale *scale, const Row *row, bool is_alone);

/* Adds the findings of one run, whatever parts the section has. */
void rank_run(Section *section, size_t run, Findings *findings);

/* Joins the findings of one run that the parts of this section have already. */
void rank_suite(const Report *report, Section *whole, size_t run, Findings *findings);

#endif
