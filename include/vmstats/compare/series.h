/* The tables of one run, for one VM: a section for each repetition. */
#ifndef VMSTATS_COMPARE_SERIES_H
#define VMSTATS_COMPARE_SERIES_H

#include "vmstats/compare/parts.h"

typedef struct {
    const Vm *vm;
    const Parts *parts;
    const Part *part; /* NULL for the sum of those that are in every run */
    Detail detail;
    size_t jobs; /* threads for the repetitions; 0 is as 1 */
    bool sorts_after_joining;
} TablesWanted;

typedef struct {
    LIST(Section *) sections; /* none if the run lacks the part */
    Section *folded;          /* NULL, or the rows of their large tables: see join_fold() */
    const Places *sources;    /* the files of the run's profile; may be NULL */
    bool repeated;            /* or else there is one section at most */
} Series;

/* `number` is the run's position in the parts. The nth repetition of a sum is the sum of each
 * part's nth, for as many as all parts have. Any thread may call it. */
Series series_of(const TablesWanted *wanted, const Run *run, size_t number, Error *error);
void series_release(Series *series);

/* Returns a new section of the repetitions' medians, with the warnings of the first, or NULL if
 * there are none. Releases the series. */
Section *series_to_medians(Series *series);

/* Returns a new section of one repetition of the run, or of its total. */
Section *section_of_repetition(const TablesWanted *wanted, const Run *run,
                               const Repetition *repetition, Error *error);

#endif
