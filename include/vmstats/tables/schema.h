/* How a VM declares its tables: which counters feed which cells, what the rows mean, and which
 * figures are worth a sentence. Take one line of a LuaJIT log:
 *
 *     [TRACE --- cart.lua:12 -- NYI: bytecode FNEW at cart.lua:14]
 *
 * The VM's reader adds 1 to a counter, whose name is fields with tabs between them:
 *
 *     abort <tab> cart.lua <tab> 14 <tab> NYI: bytecode FNEW
 *
 * A TableSpec takes the fields out of that name, and makes a row's key of them. The counter's value
 * goes into the cell of the table's first column, `count`:
 *
 *     {.id = "aborts", .columns = cost_columns, .key = "{file}:{line}: {cause}",
 *      .sources = SOURCES({.counters = "abort\t{file}\t{line}\t{cause}"})}
 *
 * A Symptom says when such a cell is a finding, and in which words:
 *
 *     {"aborts", .kind = SYMPTOM_STATE, .at_least = 5,
 *      .is = "{place} aborted {count} traces", .became = "{place} now aborts traces"}
 *
 * After 11 such lines, `summarize` says "cart.lua:14 aborted 11 traces". Against a run without
 * them, `compare` and `trend` say "cart.lua:14 now aborts traces".
 *
 * All of it is constant data, and every array ends in a zeroed entry. Ids are a promise to scripts:
 * add some, rename none.
 *
 * Three kinds of string recur:
 *   globs      match rows and tables: shell patterns, separated by '|'
 *   patterns   match counters, and take fields out of their names: see base/pattern.h
 *   templates  make keys and sentences from those fields: see template.h */
#ifndef VMSTATS_TABLES_SCHEMA_H
#define VMSTATS_TABLES_SCHEMA_H

#include "vmstats/model/file_names.h"

struct Row;
struct Section;

typedef enum {
    UNIT_COUNT,
    UNIT_BYTES,
    UNIT_MEMORY, /* bytes that people read rounded, as MiB */
    UNIT_MICROSECONDS,
    UNIT_SHARE,      /* a fraction of a whole, so 0 for a row that a run lacks */
    UNIT_CUMULATIVE, /* the running sum of the column `share`, filled in after sorting */
    UNIT_RATE, /* a fraction of the row's own figures, so unknown for a row that a run lacks */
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
    bool own; /* only where the captured {file} is the user's; it is then no part of the key */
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
    bool keys_are_symbols;  /* the VM's Resolver lists every name that a row can have */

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
    Sum value, over;  /* both optional: the overview may have sources like any table */
    bool is_optional; /* unknown without a value, even in a log of events */
} Metric;

/* The estimate of a run's work. A schema with costs lists it after the metrics that they name. */
#define WORK_KEY "work"
#define WORK_METRIC                                                                                \
    {                                                                                              \
        WORK_KEY, "Work, in estimated machine instructions", UNIT_COUNT, BETTER_LOWER,             \
            .prominence = METRIC_HEADLINE                                                          \
    }

typedef enum {
    SYMPTOM_AMOUNT,   /* events that cost work, and rank by that cost */
    SYMPTOM_ATTEMPTS, /* attempts of the VM, which are weighed against the others of their table */
    SYMPTOM_STATE,    /* seen or not, so all that counts is whether it appears, vanishes or jumps */
} SymptomKind;

/* Cells that can be a finding, of a summary, a comparison or a trend. Those that have no cost rank
 * in the order in which they are declared. */
typedef struct {
    const char *table;  /* as in its TableSpec */
    const char *column; /* by default the first */
    const char *rows;   /* globs; by default all */
    SymptomKind kind;
    double at_least; /* a figure below this is no symptom */
    double cost;     /* of one event, times Row.weight, where no Cost of the schema says */

    /* Templates. Without `is`, a summary leaves the symptom out; without `became`, a comparison
     * does. `ceased` is for a fall, where `became` does not do for both directions. Those two have
     * the cells of the higher run, and also {from}, {to}, {n} for the size of the change, {more}
     * for "more" or "fewer", and {rose} for "rose" or "fell". */
    const char *is, *became, *ceased;
    const char *advice; /* where neither the reason nor the row has any */
    const char *beside; /* a column whose change is told too */

    /* The tables whose rows of the same topic say why, as failure kinds do of a slow path. The one
     * that is largest, or changed most, is the reason. It gives `is` the names {reason},
     * {reason_count}, {reason_share} and {reason_meaning}. A comparison calls it by its noun: "new
     * failure kind `tuple`". */
    const char *reasons, *reason_noun;

    /* A summary tells of so many rows at most, one for each topic; 0 is 1. */
    size_t most;
    enum { CODE_ANY, CODE_OWN, CODE_FOREIGN } summary_of;

    /* A state is new if the other run has none of it or, given a factor, if it is at least
     * factor * other + margin. Peers are the rows that may stand in for each other there, by the
     * fields that they share (see peers.h; by default the topic). With "file", 40 side traces at
     * line 9 are not new if the base had 35 at line 12 of that file. */
    const char *peers;
    double factor, margin;

    /* Both optional, for what data cannot say: whether the row has the symptom in a run, and
     * whether it is news that one run has it and another does not. See peers.h. */
    bool (*applies)(const struct Row *row, size_t run);
    bool (*is_news)(const struct Row *row, size_t higher, size_t lower);
} Symptom;

/* A term of the estimate of a run's work. The first term that matches a cell holds. */
typedef struct {
    const char *table, *rows, *column; /* `rows` are globs */
    double weight;    /* machine instructions for each event; 1 for bytes of code */
    const char *area; /* as in "mostly in calls" */
    const char *when; /* a metric that both runs must have for the term to hold; may be NULL */
} Cost;

/* Code whose origin only this VM knows; file_origin() knows the rest. The first match holds. */
typedef struct {
    const char *files, *functions; /* globs; either may be NULL */
    Origin origin;
} OriginRule;

/* For a VM whose tables and findings put the user's own code first. */
typedef struct {
    double library_weight, runtime_weight; /* of such a row against an own one; 0: no finding */
    const OriginRule *rules;               /* optional */

    /* Its dumps list all code that ran. So a run without own code is that of an installed program,
     * such as tsc or javac, and the libraries count as own. */
    bool lists_all_code;
} Origins;

/* What a VM's figures are, which decides how small a change still means something. */
typedef enum {
    MEASURE_WORK,    /* counts of what ran */
    MEASURE_SIZE,    /* bytes of code: they do not vary between runs, so small changes count */
    MEASURE_EVENTS,  /* a log of every event: one may matter, and what is not in it is 0 */
    MEASURE_SAMPLES, /* as events, but with gaps, so what is not in it is unknown */
} Measure;

typedef struct {
    const char *id, *name;
    const TableSpec *tables; /* the first is the overview */
    const Metric *metrics;
    const Symptom *symptoms;
    Measure measure;
    const Origins *origins;

    /* Without costs, changes are weighed against the first of the yardsticks that both runs have,
     * which are metrics. `work_table` breaks the work down. Each may be NULL. */
    const Cost *costs;
    const char *unseen_work; /* what the costs leave out, as in "work inside C functions" */
    const char *yardsticks[3];
    const char *work_table;

    bool needs_own_build; /* the VM counts only if it was built to */

    /* Adds a text without the parts of function names that differ between equal runs. Optional. */
    void (*add_stable_name)(Buffer *into, Text function);

    /* Returns a clause for the verdict on why these runs compare badly, or NULL. Optional. */
    const char *(*comparison_note)(const struct Section *joined);

    /* Whether work has gone where no counter sees it, which voids the estimate, and any
     * finding for the better. Optional. */
    bool (*hides_work)(const struct Section *joined, size_t run);

    /* For a log of events: whether the run shows that it got as far as the first did with the
     * row's code. A shorter run lacks symptoms too. Optional. */
    bool (*reached)(const struct Row *row, size_t run);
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
