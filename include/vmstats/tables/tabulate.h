/* From counters to tables, as a schema declares them. One tabulator serves every VM. */
#ifndef VMSTATS_TABLES_TABULATE_H
#define VMSTATS_TABLES_TABULATE_H

#include "vmstats/tables/report.h"

/* ---- The steps, for a VM that has code of its own to run between them ---- */

/* Puts each counter into every table that has a Source for it. Of a table's sources, the first
 * that matches holds. */
void tabulate_counters(Section *section, const Counters *counters);

/* Works out the rest: meanings, topics, own code, quotients, shares and metrics. */
void tabulate_figures(Section *section, const VmData *data);

/* For a VM that prints a file's name without its folders: gives a finished section's places the
 * full name, where only one of these files has that base name. Keys stay as they are. */
void tabulate_folders(Section *section, const Places *places);

/* Null if unknown. `counters` may be NULL for a sum of cells, whose table is by default the
 * overview. */
Cell sum_of(Section *section, const Counters *counters, const Sum *sum);

/* What tabulating one repetition finds out that also holds for the others of its run. It is empty
 * when zeroed, and for one thread at a time. */
typedef struct Memo {
    Map costs;   /* of the rows of each column */
    void *of_vm; /* optional, and freed by the next */
    void (*free_of_vm)(void *of_vm);
} Memo;

void memo_release(Memo *memo);

/* ---- Work ---- */

typedef struct {
    const Cost *cost;
    GlobEnds row_ends;
} ColumnCost;

/* The schema's costs that hold for a column, in their order. The caller frees `items`. */
typedef LIST(ColumnCost) ColumnCosts;
ColumnCosts costs_of_column(const Table *table, size_t column);

/* Returns NULL if none of them matches. */
const Cost *cost_of_row(const ColumnCosts *costs, const Row *row);

typedef struct {
    const Row *row;
    const Cell *cells; /* one for each run */
    const Cost *cost;
} WorkTerm;

/* Every cell that has a cost. The caller frees `items`. */
typedef LIST(WorkTerm) WorkTerms;
WorkTerms work_terms_of(const Section *section);

/* The sum of those terms in a section of one run: the metric WORK_KEY. Null if there is none. */
Cell work_of(const Section *section);

/* ---- Meanings ---- */

/* The first entry that matches, or NULL. `meanings` may be NULL. */
const Meaning *meaning_find(const Meaning *meanings, const char *name);

#endif
