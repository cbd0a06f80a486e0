/* The parts of a suite: their repetitions in each run, and the table that lists them. */
#ifndef VMSTATS_COMPARE_PARTS_H
#define VMSTATS_COMPARE_PARTS_H

#include "vmstats/compare/compare.h"

typedef LIST(const Repetition *) Repetitions;

typedef struct {
    const char
        *name; /* borrowed from a repetition; NULL for the one part of a run without --parts */
    Repetitions *by_run; /* the repetitions that have a dump of the VM */
    bool in_every_run;
    Cell *overview; /* metric by metric, then run by run; null for a run that lacks the part */
} Part;

typedef struct {
    Part *items;
    size_t count, capacity;
    size_t run_count;
} Parts;

/* The parts in which any run has a dump of the VM, by name. */
Parts parts_of(const Run *runs, size_t run_count, const char *vm);
void parts_release(Parts *parts);

/* One VM of a run may be, and another not: timings beside counters, say. */
bool parts_are_repeated(const Parts *parts, size_t run);

typedef struct {
    size_t fewest, most;
} RepetitionCounts;

/* Among the parts that are in every run; both are 0 if there is none. */
RepetitionCounts parts_count_repetitions(const Parts *parts, size_t run);

/* Adds one repetition of each part that every run has. */
void parts_add_up(const Parts *parts, size_t run, size_t position, Repetition *sum);

/* Keeps what the table of parts needs of the part's own section. */
void part_keep_overview(Part *part, const Section *section);

/* Adds the table PARTS_TABLE, with a column for each metric of the overview. For a harness's
 * timings, `beside` is the report: the wall time then comes first, and next to it each part's work.
 */
void parts_add_table(Section *section, const Parts *parts, const Report *beside);

#endif
