/* How a VM declares its tables, and which changes in them matter. All of it is constant data, and
 * every array ends in a zeroed entry. Ids are a promise to scripts: add some, rename none. */
#ifndef VMSTATS_SCHEMA_H
#define VMSTATS_SCHEMA_H

#include <stdbool.h>

typedef enum {
    UNIT_COUNT,
    UNIT_BYTES,
    UNIT_MICROSECONDS,
    UNIT_SHARE,      /* a fraction of a whole, so 0 for a row that a run lacks */
    UNIT_CUMULATIVE, /* the running sum of the column `share`, filled in after sorting */
    UNIT_RATE,       /* a fraction of the row's own figures, so undefined without the row */
    UNIT_RATIO,
    UNIT_NUMBER, /* names something, as a line number does; no amount */
    UNIT_TEXT,
    UNIT_BY_ROW, /* in an overview: that of the row's Metric */
} Unit;

typedef enum { BETTER_NEITHER, BETTER_LOWER, BETTER_HIGHER } Better;

typedef struct {
    const char *id, *title;
    Unit unit;
    Better better;
    bool detail; /* left out of the default terminal view */
} Column;

typedef enum {
    ORDER_BY_SIZE, /* the user's own rows first, then by the first column or by its change */
    ORDER_BY_RANK, /* by Row.rank, in comparisons too */
} RowOrder;

typedef enum {
    PICTURE_NONE,
    PICTURE_STACK,     /* the rows' shares side by side in one bar */
    PICTURE_HISTOGRAM, /* a column for each row */
    PICTURE_HEAT_MAP,  /* of the largest rows, whose keys are two names around `separator` */
    PICTURE_CHANGES,   /* in a comparison, each row's change in the first column */
} Picture;

typedef struct {
    /* Without the VM's id. One that ends in ".*" stands for a table per subject. */
    const char *id;
    const char *title, *help, *key_title;
    const Column *columns;
    RowOrder order;
    bool main; /* in the default terminal view */
    bool never_compared;
    Picture picture;
    const char *separator;
} TableSpec;

/* A row of the overview. */
typedef struct {
    const char *key, *title;
    Unit unit;
    Better better;
    enum {
        METRIC_NORMAL,
        METRIC_HEADLINE /* also shown for each part */,
        METRIC_DETAIL
    } prominence;
} Metric;

typedef enum {
    SIGNAL_AMOUNT, /* a change counts by its size against the yardstick */
    SIGNAL_STATE,  /* the figures are samples: only a topic that appears, vanishes or doubles */
} SignalKind;

/* Cells whose change can be a finding of `compare`. */
typedef struct {
    const char *table, *column;
    SignalKind kind;
    double weight; /* multiplied by Row.weight */

    /* Prose, in which {row} is the row's phrase, {n} the size of the change, {more} "more" or
     * "fewer", {rose} "rose" or "fell", and {note} the row's note, which otherwise comes last.
     * `if_fell` is needed only where one sentence does not do for both directions. */
    const char *sentence, *if_fell;

    const char *beside;      /* a column whose change is also told */
    const char *reasons;     /* a glob of tables whose rows of the same topic explain the change */
    const char *reason_noun; /* what such a row is, as in "new failure kind" */
    double least;            /* SIGNAL_STATE: the level to reach for a doubling to count */
} Signal;

typedef struct {
    const char *id, *name;
    const TableSpec *tables; /* the first is the overview */
    const Metric *metrics;
    const Signal *signals;

    /* The metrics that measure the work done, of which the first that both runs have is used, and
     * the table that breaks the work down. NULL if there is no such measure. */
    const char *yardsticks[3];
    const char *work_table;

    bool is_static; /* its figures do not vary from run to run, so smaller changes count */
} Schema;

/* The overview is the same for every VM, but for its help. */
extern const Column overview_columns[];
#define OVERVIEW_TABLE(help_text)                                                                  \
    .id = "overview", .title = "Overview", .help = (help_text), .key_title = "Figure",             \
    .columns = overview_columns, .order = ORDER_BY_RANK, .main = true

/* The commonest sets of columns: `count` and `share`, where less is better or nothing is. */
extern const Column cost_columns[];
extern const Column tally_columns[];

#endif
