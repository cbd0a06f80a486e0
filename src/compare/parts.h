/* The parts of a suite: which ones every run has, and the table that lists them. */
#ifndef VMSTATS_COMPARE_PARTS_H
#define VMSTATS_COMPARE_PARTS_H

#include "vmstats/compare.h"

typedef struct {
    const char *name; /* borrowed from a sample; NULL for the one part of a run without --parts */
    size_t run_count; /* of the runs that have it */
} Part;

typedef LIST(Part) Parts;

/* The parts in which any run has a dump of the VM, by name. The caller frees `items`. */
Parts parts_of(const Run *runs, size_t run_count, const char *vm);

bool sample_is_of(const Sample *sample, const Part *part, const char *vm);

/* A part's row of the table: the cells of its overview, metric by metric and run by run. */
typedef struct {
    const char *name;
    Cell *cells;
    bool in_every_run;
} PartRow;

/* The cells of a run that lacks the part are null. */
PartRow part_row_of(const Section *part, const char *name, Arena *arena);

/* Adds the table PARTS_TABLE, with a column for each metric of the overview. */
void parts_add_table(Section *section, const PartRow *rows, size_t count);

#endif
