/* How a VM declares its tables: which counters feed which cells, what the rows mean, and which
 * changes matter. All of it is constant data, and every array ends in a zeroed entry.
 * Ids are a promise to scripts: add some, rename none.
 *
 * Three kinds of string recur:
 *   globs      match rows and tables: shell patterns, separated by '|'
 *   patterns   match counters, and take fields out of their names: see base/pattern.h
 *   templates  make keys and sentences from those fields: see template.h */
#ifndef VMSTATS_TABLES_SCHEMA_H
#define VMSTATS_TABLES_SCHEMA_H

#include "vmstats/base/buffer.h"

struct Row;
struct Section;

typedef enum {
    UNIT_COUNT,
    UNIT_BYTES,
    UNIT_MICROSECONDS,
    UNIT_SHARE,      /* a fraction of a whole, so 0 for a row that a run lacks */
    UNIT_CUMULATIVE, /* the running sum of the column `share`, filled in after sorting */
    UNIT_RATE, /* a fraction of the row's own figures; undefined outside 0 to 1, or without the row
                */
    UNIT_RATIO,
    UNIT_NUMBER, /* names something, as a line number does; no amount */
    UNIT_TEXT,
    UNIT_BY_ROW, /* in an overview: that of the row's Metric */
} Unit;

typedef enum { BETTER_NEITHER, BETTER_LOWER, BETTER_HIGHER } Better;

/* The tabulator fills the columns `share`, `meaning`, and `of` and `ratio` (see Meaning). A column
 * `line` gives its line to a place whose key has none. A column `present` is shown as yes or no. */
typedef struct {
    const char *id, *title;
    Unit unit;
    Better better;
    bool detail;              /* left out of the default terminal view */
    const char *top, *bottom; /* globs of the row's columns: their sums' quotient, or the top sum */
} Column;

/* A sum of counters, or else of cells. It is unknown if nothing matches or a cell is unknown. */
typedef struct {
    const char *counters; /* patterns */
    const char *table, *rows,
        *column; /* globs; by default this table, all rows, the first column */
} Sum;

/* Counters that feed a table. Several counters of one cell merge by their own MergeRule. A column
 * that a source names is 0 where no counter reaches it, unless the table has absent_is_unknown. */
typedef struct {
    const char *counters; /* patterns, which capture the fields of the table's key */
    const char *column;   /* by default the captured {column}, or else the first */
    const char *row;      /* the field {row}, where the patterns do not capture it */
    bool subtracts;
    bool skips_zero; /* a counter of 0 makes no row */
    bool ignored;    /* it only keeps its counters from the table's later sources */
    bool shared;     /* the table's later sources get its counters too */
} Source;

typedef enum {
    ROLE_CAUSE,
    ROLE_TOTAL,   /* it follows from other rows, so it is a finding only if none of them is */
    ROLE_TELLING, /* rare, but a sign of much other work: an import, a redefinition */
    ROLE_NONE,    /* never a finding */
} Role;

extern const Better lower_is_better, neither_is_better;

/* What some rows of a table mean. The first entry that matches a row holds. */
typedef struct {
    const char *names;  /* globs */
    const char *topic;  /* rows that tell one story share a topic, across tables too */
    double weight;      /* of one event against the table's others, where no Cost says; 0 is 1 */
    const char *text;   /* plain words */
    const char *advice; /* a line of plain words: what usually causes this, and what to try */
    Role role;
    bool is_ratio;        /* see `whole` */
    const Better *better; /* in place of the first column's */

    /* What the row's share is of, in place of the table's whole. `whole_name` fills the column
     * `of`. A row that is_ratio, or exceeds it, gets a `ratio` and no share. */
    Sum whole;
    const char *whole_name;
} Meaning;

typedef enum {
    ORDER_BY_SIZE,    /* the user's own rows first, then by the first column or by its change */
    ORDER_BY_RANK,    /* by Row.rank, which starts as the position of the row's Source */
    ORDER_BY_MEANING, /* by the position of the row's Meaning */
    ORDER_BY_NUMBER,  /* by the key as a number; any other key comes last */
} RowOrder;

typedef enum {
    PICTURE_NONE,
    PICTURE_STACK,     /* the rows' shares side by side in one bar */
    PICTURE_HISTOGRAM, /* a column for each row */
    PICTURE_HEAT_MAP,  /* of the largest rows, whose keys are two names around `separator` */
    PICTURE_CHANGES,   /* in a comparison, each row's change in the first column */
} Picture;

typedef struct {
    /* Without the VM's id. A * in it stands for a table for each captured {subject}, which the
     * title may name; otherwise the subject ends the title. */
    const char *id;
    const char *title, *help, *key_title;
    const Column *columns;

    /* The template of a row's key, by default "{row}". Its fields decide how runs are paired:
     *   {function} {file} {line}   the row's place; it may move, or be renamed
     *   {callee}                   a function elsewhere; it may be renamed
     *   {offset}                   a position in a function; it may move
     * Any other field must be equal. */
    const char *key;
    const Source *sources;

    /* What `share` is of: by default the first column's sum, over the rows that agree in the field
     * `share_within` if there is one. A share that is set already stays. */
    Sum whole;
    const char *share_within;

    const Meaning *meanings;
    const char *meaning_of; /* the template that the meanings match; by default the key */
    const char *topic;      /* a template; by default the meaning's topic, or else the key */
    const char *phrase;     /* the template of {row} in sentences; by default the place or key */

    RowOrder order;
    bool main;  /* in the default terminal view */
    bool large; /* not main, and behind no finding or cost: made only for an output or a rule */
    bool never_compared;
    bool absent_is_unknown; /* the VM prints zeros, so a run that lacks a row did not count it */
    bool moves_between_functions; /* rows also pair whatever their place, as inlining moves them */

    /* It counts a tier that may be switched off. Each row does the job of that row of the schema's
     * work_table whose key is the longest part of its own. */
    bool is_tier;

    Picture picture;
    const char *separator;
} TableSpec;

/* A row of the overview. The key `dumps` is filled with the number of dumps. */
typedef struct {
    const char *key, *title;
    Unit unit;
    Better better;
    enum {
        METRIC_NORMAL,
        METRIC_HEADLINE /* also shown for each part */,
        METRIC_DETAIL
    } prominence;
    Sum value, over; /* both optional: the overview may have sources like any table */
} Metric;

/* The estimate of a run's work. A schema with costs lists it after the metrics that they name. */
#define WORK_KEY "work"
#define WORK_METRIC                                                                                \
    {                                                                                              \
        WORK_KEY, "Work, in estimated machine instructions", UNIT_COUNT, BETTER_LOWER,             \
            .prominence = METRIC_HEADLINE                                                          \
    }

/* A finding of a summary, for the largest rows of a table: one for each topic. */
typedef struct {
    const char *table, *rows, *column; /* by default all rows, and the first column */
    const char *sentence;              /* a template */
    const char *advice;                /* where neither the reason nor the row has any */
    size_t most;                       /* 0 is 1 */
    double least;                      /* the figure must also be above 0 */
    Sum whole;                         /* of cells; it gives the sentence a {part} */
    double least_part;
    enum { CODE_ANY, CODE_OWN, CODE_FOREIGN } code;

    /* The largest of these rows is the sentence's {reason}, and gives it {reason_count},
     * {reason_share} and {reason_meaning}. By default, the rows are those of the same topic. */
    const char *reasons, *reason_rows;
    bool (*applies)(const struct Row *row); /* optional, for what data cannot say */
} Highlight;

typedef enum {
    SIGNAL_AMOUNT,   /* a change counts by the work that it explains */
    SIGNAL_ATTEMPTS, /* it counts attempts, and is weighed against those of its own table */
    SIGNAL_STATE,    /* the figures are samples: only a topic that appears, vanishes or jumps */
} SignalKind;

/* Cells whose change can be a finding of `compare`. */
typedef struct {
    const char *table, *column; /* `table` as in its TableSpec */
    const char *rows;           /* globs; by default all */
    SignalKind kind;
    double weight; /* multiplied by Row.weight; of states, the higher weight comes first */

    /* A template, which also has {n}, the size of the change, {more} for "more" or "fewer" and
     * {rose} for "rose" or "fell", {from} and {to}. Its cells are those of the higher run.
     * `if_fell` is for where one sentence does not do for both. */
    const char *sentence, *if_fell;
    const char *advice; /* where neither the reason nor the row has any */

    const char *beside;      /* a column whose change is also told */
    const char *reasons;     /* the tables whose rows of the same topic explain the change */
    const char *reason_noun; /* what such a row is, as in "new failure kind" */

    /* SIGNAL_STATE: the higher side must reach `least`. The lower must be 0 or, if there is a
     * factor, small enough that higher >= factor * lower + margin. */
    double least, factor, margin;
    const char
        *peers; /* a template, by default the topic: a side is the most of those that agree */

    /* Optional, for what data cannot say. `higher` and `lower` are the numbers of the runs. */
    bool (*applies)(const struct Row *row, size_t higher, size_t lower);
} Signal;

/* A term of the estimate of a run's work. The first term that matches a cell holds. */
typedef struct {
    const char *table, *rows, *column; /* `rows` are globs */
    double weight;    /* machine instructions for each event; 1 for bytes of code */
    const char *area; /* as in "mostly in calls" */
    const char *when; /* a metric that both runs must have for the term to hold; may be NULL */
} Cost;

/* Code that is not the user's own. The first entry that matches a place holds. */
typedef struct {
    const char *files, *functions; /* globs; either may be NULL */
    double weight;                 /* multiplies its rows' weights; 0 for never a finding */
} ForeignCode;

typedef struct {
    const char *id, *name;
    const TableSpec *tables; /* the first is the overview */
    const Metric *metrics;
    const Highlight *highlights;
    const Signal *signals;
    const ForeignCode *foreign_code;

    /* Without costs, changes are weighed against the first of the yardsticks that both runs have,
     * which are metrics. `work_table` breaks the work down. Each may be NULL. */
    const Cost *costs;
    const char *unseen_work; /* what the costs leave out, as in "work inside C functions" */
    const char *yardsticks[3];
    const char *work_table;

    /* Adds a text without the parts of function names that differ between equal runs. Optional. */
    void (*add_stable_name)(Buffer *into, Text function);

    /* Returns a clause for the verdict on why these runs compare badly, or NULL. Optional. */
    const char *(*comparison_note)(const struct Section *joined);

    /* Whether work has gone where no counter sees it, which voids the estimate, and any
     * finding for the better. Optional. */
    bool (*hides_work)(const struct Section *joined, size_t run);

    bool counts_events; /* its dumps list events, so an amount that no counter feeds is 0 */
    bool is_static; /* it measures code, not work, so figures do not vary and small changes count */
} Schema;

/* The overview is the same for every VM, but for its help. */
extern const Column overview_columns[];
#define OVERVIEW_TABLE(help_text)                                                                  \
    .id = "overview", .title = "Overview", .help = (help_text), .key_title = "Figure",             \
    .columns = overview_columns, .order = ORDER_BY_RANK, .main = true, .absent_is_unknown = true

/* The commonest sets of columns: `count` and `share`, where less is better or nothing is. */
extern const Column cost_columns[];
extern const Column tally_columns[];

/* For an array in place: .sources = SOURCES({"hit\t{row}", "hits"}, {"miss\t{row}", "misses"}) */
#define SOURCES(...) ((const Source[]){__VA_ARGS__, {0}})

#endif
