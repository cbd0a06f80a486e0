/* From runs to a report: tabulates each repetition, joins the tables, tells change from noise,
 * ranks what changed, and applies rules. It works on schemas and tables alone, and names no VM. */
#ifndef VMSTATS_COMPARE_COMPARE_H
#define VMSTATS_COMPARE_COMPARE_H

#include "vmstats/vm/registry.h"

typedef struct {
    const Registry *registry;
    const Run *runs; /* finished, with their symbols resolved; repetitions may be packed */
    size_t run_count;
    Detail detail; /* of the whole; a part never has the large tables */
    size_t jobs;   /* threads; 0 is 1 */

    /* The repetitions are of different commits, so their rows may move too. A row then has the key
     * that the first of its run's repetitions gives it. */
    bool repetitions_differ;

    /* Of two runs whose change of time was measured apart from them; or NULL. */
    const struct Timing *timing;
} Comparison;

/* Fills an empty report: a summary of one run, or a comparison of several with the first. Parts and
 * repetitions are those that the repetitions have. */
bool report_build(Report *report, const Comparison *comparison, Error *error);

/* The two-sided p-value of a Mann-Whitney U test. It is exact, with ties too, up to
 * MANN_WHITNEY_EXACT values a side, and beyond that a normal approximation. */
enum { MANN_WHITNEY_EXACT = 25 };

/* Remembers exact results, since most cells of a report repeat a few patterns of ranks.
 * Empty when zeroed. */
typedef struct {
    Names patterns;
    LIST(double) results;
} RankTests;

double mann_whitney(RankTests *tests, const double *a, size_t a_count, const double *b,
                    size_t b_count);
void rank_tests_release(RankTests *tests);

#endif
