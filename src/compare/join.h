/* Joins the sections of several runs, or of repetitions, into one. */
#ifndef VMSTATS_COMPARE_JOIN_H
#define VMSTATS_COMPARE_JOIN_H

#include "vmstats/compare/series.h"
#include "vmstats/tables/report.h"

/* With fewer a side, not even two sets that do not overlap reach p < 0.05. */
enum { LEAST_REPETITIONS = 4 };

/* Returns a new, unfinished section with a cell for each series, pairing rows as pair.h says.
 * Repetitions give their median, its spread and, against the first series, a p-value. `tests` may
 * be NULL for a single series. */
Section *join(const Schema *schema, const Series *runs, size_t run_count, RankTests *tests);

/* Moves the rows of a repetition's large tables to a section that has a run for each repetition,
 * where they take a fifth of the memory. Rows that can move stay, since they must be paired. */
void join_fold(Section *folded, size_t position, Section *repetition);

/* Copies a table of a single run into a summary. */
void join_copy_table(Section *into, const Table *table);

/* ---- repeated_cells.c ----
 * From the cells of a run's repetitions to one cell. */

/* Empty when zeroed, and can be used again after repeated_cells_clear(). */
typedef struct {
    LIST(Cell) cells;
    LIST(double) values; /* for a test. An unknown value with a bound counts as that bound */
    size_t bounded;
} RepeatedCells;

/* Passes over a cell that is unknown and has no bound. */
void repeated_cells_add(RepeatedCells *repetitions, Cell cell);

/* The median, with its spread. If half of the values are only bounds, so is the median. */
Cell repeated_cells_median(RepeatedCells *repetitions);

void repeated_cells_clear(RepeatedCells *repetitions);
void repeated_cells_release(RepeatedCells *repetitions);

#endif
