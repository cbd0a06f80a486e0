/* From a history of runs to a report: finds where each figure stepped, drifted or spiked, and has
 * `compare` explain it. man/trend.md gives the method. */
#ifndef VMSTATS_TREND_TREND_H
#define VMSTATS_TREND_TREND_H

#include "vmstats/rules/rules.h"

typedef enum { SHAPE_STEP, SHAPE_DRIFT, SHAPE_SPIKE } Shape;

typedef struct {
    Shape shape;
    size_t run, last_run; /* the first and last that moved; they differ only in a drift */
    double before, after; /* the levels; `after` of a spike is its peak */
    Tone tone;
} TrendChange;

/* One figure through the history, as a chart shows it. */
typedef struct {
    const Schema *schema;
    const char *part;                 /* NULL for the whole */
    const char *table, *row, *column; /* as in a finding */
    const char *title;                /* printable */
    Unit unit;
    const Metric *metric;       /* NULL for a figure that is here only because a finding cites it */
    const Cell *cells;          /* for each run; null where it lacks the part or VM */
    const TrendChange *changes; /* those that findings tell of, in the order of the runs */
    size_t change_count;
} TrendSeries;

/* The report owns it. Its strings and arrays are in the report's arena. */
typedef struct Trend {
    /* By VM; the whole and then each part; the measure of work, the other headline figures, the
     * number of dumps if that varies, and what the findings cite. */
    LIST(TrendSeries) series;

    /* The last run against the level before it, as a comparison of two. The offences of the
     * report's rules are rows and runs of this one. NULL without rules. */
    Report *latest;
    LIST(Report *) comparisons; /* which the findings' strings come from */
} Trend;

/* Up to this many runs, a report has all tables but the large ones. */
enum { SHORT_HISTORY = 30 };

typedef struct {
    const Registry *registry;
    const Run
        *runs; /* in order; finished, with their symbols resolved; repetitions may be packed */
    size_t run_count;
    const Strings *tables; /* globs of further tables to keep */
    const Rules *rules;
    size_t jobs;
} History;

/* In natural order: 9 before 10. */
void history_sort_by_label(Run *runs, size_t count);

/* Only if each run has a `date` tag; if just some have, there is a warning. */
void history_sort_by_date(Run *runs, size_t count);

/* Fills an empty report, whose cells have a value for each run, and applies the rules. */
bool trend_build(Report *report, const History *history, Error *error);

/* To be called before report_release(). Does nothing to a report of another kind. */
void trend_release(Report *report);

#endif
