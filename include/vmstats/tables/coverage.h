/* What each run of a section could see, and so which of its figures can be judged.
 *
 * Say that base was logged with --log-ic, and head without. Head then has an unseen gap in V8's
 * aspect "accesses", so its cells of that aspect are null, and their change is not judged. Say
 * that head's command failed. Its figures are then shown, but are short: a rise is still a rise,
 * while a fall may only be the work that was never done. */
#ifndef VMSTATS_TABLES_COVERAGE_H
#define VMSTATS_TABLES_COVERAGE_H

#include "vmstats/model/gaps.h"
#include "vmstats/tables/report.h"

/* Figures of a VM that a run may lack together. A list of them ends in a zeroed entry. */
typedef struct Aspect {
    const char *id;   /* as gaps name it */
    const char *name; /* for sentences: "property accesses" */

    /* Globs of TABLE/COLUMN and overview/METRIC, with tables' ids as in their TableSpec:
     * "sites/?*|files/misses|overview/megamorphic". */
    const char *figures;

    /* Optional, where the counters themselves tell: the aspect is unseen, for this reason, in a
     * run in which that metric is not above 0, though the metric `despite`, if one is given, is. */
    const char *evidence, *why, *despite;
} Aspect;

typedef struct RunGap {
    size_t run;
    const Aspect *aspect; /* NULL for all figures */
    GapKind kind;
    const char *why;     /* prose, as in Gap */
    size_t only_against; /* if not 0, it holds only between the first run and this one */
} RunGap;

/* Gives a tabulated section of one run its gaps, and takes out the figures that were not seen.
 * `aspects` may be NULL. */
void coverage_apply(Section *section, const Aspect *aspects, const Gaps *gaps, uint64_t dumps);

/* Gives a run of a joined section the gaps that half or more of its repetitions have. */
void coverage_join(Section *joined, size_t run, Section *const *repetitions, size_t count);

/* Once a section has all its cells: adds the gap of a run with far fewer dumps than the one that it
 * is compared with, and marks the cells that cell_is_judged() asks about. */
void coverage_mark(Section *section);

/* Whether the gap keeps this run from being judged against the first, or in a summary by itself.
 * Short figures do not if both runs have the gap, as two servers do that were both killed. */
bool gap_matters(const Section *section, const RunGap *gap, size_t run);

/* `figure` is a column's id or, in the overview, a metric's key. */
bool gap_covers(const RunGap *gap, const TableSpec *spec, const char *figure);

/* Whether nothing at all is known of the rows that the table lacks, in some run. */
bool table_may_lack_any_row(const Table *table);

/* The first gap in all figures that matters to this run, or NULL. */
const RunGap *coverage_general_gap(const Section *section, size_t run);

/* Adds a sentence, with a space before it, for each gap that only one of the first run and this one
 * has, or that leaves figures unknown. Returns whether the two runs differ in what they saw. */
bool coverage_describe(const Report *report, const Section *section, size_t run, Buffer *into);

#endif
