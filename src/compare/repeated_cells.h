/* From the cells of a run's repetitions to one cell. */
#ifndef VMSTATS_COMPARE_REPEATED_CELLS_H
#define VMSTATS_COMPARE_REPEATED_CELLS_H

#include "vmstats/tables/report.h"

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
