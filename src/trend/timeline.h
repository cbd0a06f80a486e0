/* The figures of one part, or of the whole, through a history. The runs' sections are added one
 * at a time, so that a long history never has more than one of them. */
#ifndef VMSTATS_TREND_TIMELINE_H
#define VMSTATS_TREND_TIMELINE_H

#include "change_points.h"

/* A row of the overview, or a cell that the schema's symptoms name. */
typedef struct {
    const char *table, *row, *column; /* `row` is the key in the last run that has it */
    Location place;                   /* likewise */
    const char **keys;      /* by run, and NULL where it is absent; NULL if the row cannot move */
    const Metric *metric;   /* either this */
    const Symptom *symptom; /* or this */
    Unit unit;
    Better better;
    double weight;   /* the row's */
    double cost;     /* of one event of a symptom */
    size_t absences; /* the number of its table in Timeline.absences */
    double *values;  /* by run; NaN where it had no such cell */
    double errors,
        amount; /* over the runs with repetitions: the sums of standard errors and values */
    ChangePoints changes; /* in its own unit */
} Track;

/* What a row that a table lacks stands for in one run. */
typedef struct {
    bool is_unknown; /* or else it is 0 */
    bool is_cut;     /* it is unknown because the VM lists only some rows */
    double at_most;
} Absence;

typedef struct {
    const Vm *vm;
    const char *part; /* borrowed; NULL for the whole */
    size_t run_count;
    bool *has_run;
    Names track_keys, table_ids;
    LIST(Track) tracks;
    LIST(Absence *) absences; /* by table, then by run */
    Arena arena;
} Timeline;

Timeline *timeline_new(const Vm *vm, const char *part, size_t run_count);

bool timeline_is_of_time(const Timeline *timeline);

/* Adds the figures of a finished and aligned section of one run, which has the medians of
 * `repetitions`. The last run comes first. Without `symptoms`, only the overview's. */
void timeline_add(Timeline *timeline, size_t run, const Section *section, size_t repetitions,
                  bool symptoms);

/* Copies a table of that section to one that has a cell for each run. */
void timeline_copy_table(Timeline *timeline, size_t run, const Table *table, Section *into);

/* After the last run: sets the cells of absent rows in those copies. */
void timeline_complete_tables(const Timeline *timeline, Section *section);

/* NaN in a gap, and where the figure is unknown. */
double timeline_value(const Timeline *timeline, const Track *track, size_t run);

/* Both return NULL if there is no such track. `table` is the whole id. */
Track *timeline_find(const Timeline *timeline, const char *table, const char *row,
                     const char *column);
Track *timeline_metric(const Timeline *timeline, const char *key);

/* As timeline_find(), for the key that a row had in that run. */
Track *timeline_find_in_run(const Timeline *timeline, const char *table, const char *row,
                            const char *column, size_t run);
void timeline_free(Timeline *timeline);

#endif
