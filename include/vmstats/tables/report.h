/* A report is data with no format: a section of tables for each VM, findings and warnings.
 * A cell holds one value for each run, so a summary is a comparison of one run.
 * A section owns its tables, rows and strings; a report owns its sections. */
#ifndef VMSTATS_TABLES_REPORT_H
#define VMSTATS_TABLES_REPORT_H

#include "vmstats/base/map.h"
#include "vmstats/base/pattern.h"
#include "vmstats/base/printable.h"
#include "vmstats/model/run.h"
#include "vmstats/tables/schema.h"

/* ---- Cells ---- */

#define SIGNIFICANCE 0.05

typedef enum { CELL_NULL, CELL_INTEGER, CELL_REAL, CELL_TEXT } CellKind;

typedef struct {
    CellKind kind;
    bool negative : 1; /* an integer has all 64 bits and a sign */
    bool has_spread : 1, has_p : 1;
    bool has_bound : 1; /* of a null cell: the VM cut its list, so the value is at most `at_most` */

    /* A gap in what a run could see may be all that makes this cell higher, or lower, than the
     * first run's: see coverage.h. In a summary, the second says that the true figure may be
     * higher. */
    bool rise_is_unsure : 1, fall_is_unsure : 1;
    union {
        uint64_t magnitude;
        double real;
        const char *text;
        double at_most;
    };
    double spread; /* the furthest repetition from the median, as a fraction of it */
    double p;      /* of the difference from the first run */
} Cell;

Cell cell_of_count(uint64_t count);

/* Null for a NaN or an infinity. */
Cell cell_of_real(double real);

/* Unknown, and with that bound if it is finite. */
Cell cell_of_bound(double at_most);

/* Exact for integers; null unless both are numbers. */
Cell cell_difference(const Cell *from, const Cell *to);

/* NaN for null and text. */
double cell_number(const Cell *cell);

/* As cell_number(), but a cell with a bound gives the value nearest to the other cell's. */
double cell_nearest(const Cell *cell, const Cell *other);

/* The most that the cell may be: its number or its bound, or else INFINITY. */
double cell_ceiling(const Cell *cell);

/* Relative to `from`; NaN if that is 0 or either is no number. */
double cell_change(const Cell *from, const Cell *to);

/* Whether `to` differs from `from` by more than repetitions could by chance. */
bool cell_changed(const Cell *from, const Cell *to);

/* Whether a change in this direction from the first run may be called anything. */
static inline bool cell_is_judged(const Cell *cell, double delta)
{
    return delta > 0 ? !cell->rise_is_unsure : !cell->fall_is_unsure;
}

bool unit_is_fraction(Unit unit);

/* Whether figures of this unit add up over rows, and so are 0 where a row is absent. */
bool unit_is_amount(Unit unit);

typedef enum { TONE_NEUTRAL, TONE_BETTER, TONE_WORSE } Tone;

Tone tone_of(Better better, double delta);

/* "better", "worse", or "" for neither. JSON and the style sheet depend on these words. */
const char *tone_word(Tone tone);

/* ---- Numbers as people read them. The results are values: use `.text` in one expression. ---- */

typedef struct {
    char text[64];
} Figure;

Figure figure_of(const Cell *cell, Unit unit);             /* 1,234,567  12.3%  40.00 */
Figure figure_of_delta(const Cell *delta, Unit unit);      /* +1,234  -2.1 pt */
Figure figure_of_change(const Cell *from, const Cell *to); /* +25.0%  new  gone */
Figure figure_of_fraction(double fraction);
Figure figure_of_count(double count);
Figure figure_rounded(double count); /* 1.2M; in full below a million */

/* "" for 1, else "s". */
const char *plural(double count);

/* ---- Tables ---- */

typedef struct Section Section;
typedef struct Table Table;

/* A Place (model/places.h) spelt out, for a report that outlives its runs. */
typedef struct {
    const char *function, *file; /* NULL if not known */
    uint64_t line;               /* 0 if not known */
    Origin origin;
} Location;

Location location_copy(const Location *place, Arena *arena);

typedef struct Row {
    Table *table;
    const char *key;        /* printable */
    const char *former_key; /* its key in the first run, if it has moved or been renamed since */
    const Field *fields;    /* what the key was made of, or NULL if it is just a name */
    size_t field_count;
    Location place;
    Cell *cells; /* by column, then by run */
    const Metric *metric;
    const Better *better; /* NULL, or what holds for this row in place of its first column's */
    double rank;
    Role role;
    bool own; /* its place is in the user's own code */

    /* For findings. The strings are optional, and are static or in the section's arena. */
    const char *topic;  /* rows that tell one story share a topic; by default the key */
    const char *phrase; /* prose that stands for the row; by default the key */
    const char *note;   /* prose on what the row means */
    const char *advice; /* plain words */
    double weight;      /* 1 by default; 0 keeps the row from being a finding */

    double size; /* row_size(), kept by section_finish() for sorting */
} Row;

/* The rows that a table may lack although they are not 0: see table_add_unlisted(). */
typedef struct {
    Map bounds;  /* doubles, by the values of the fields */
    Fields by;   /* those fields, of which only the names count */
    double most; /* of the bounds */
    bool is_cut; /* some bound is finite */
} Unlisted;

struct Table {
    Section *section;
    const TableSpec *spec;
    const char *id;      /* in full: "cpython.failures.LOAD_ATTR" */
    const char *subject; /* "LOAD_ATTR", or NULL */
    const char *title;
    size_t column_count;
    LIST(Row *) rows;
    Names keys;
    LIST(Row *) rows_by_key;
    Arena arena; /* has the rows of a large table, so that they can be freed early */

    Unlisted unlisted;
    bool only_moved; /* counts went from some rows to others, so none is better or worse */
};

/* Findings are in the order of their class, and within it of their score. */
typedef enum {
    RANK_TIMED,        /* its time was measured */
    RANK_OF_THE_VM,    /* the VM changed, and this row moved far beyond its noise */
    RANK_CAUSE,        /* its work is estimated */
    RANK_TOTAL,        /* it follows from other rows */
    RANK_AGAINST_WORK, /* it fell while the work rose, or the reverse */
    RANK_UNWEIGHED,    /* nothing says what it costs */
} RankClass;

/* Whether a function's source differs between two runs. */
typedef enum { SOURCE_UNKNOWN, SOURCE_SAME, SOURCE_CHANGED } SourceChange;

/* The time of one line of a function, with what it calls, in the unit of the call tree. */
typedef struct {
    uint32_t line; /* in the later run, if that has the function; 0 for the rest of its time */
    bool is_changed;
    double base, head;
} LineTime;

/* A line of source that only one of two runs has. */
typedef struct {
    char sign; /* - for the first run's, + for the other's */
    uint64_t number;
    const char *text; /* printable */
} ChangedLine;

typedef struct {
    const char *text;           /* prose */
    const char *advice;         /* plain words, or NULL */
    const char *const *effects; /* prose: other changes that follow from this one */
    size_t effect_count;
    const char *table, *row, *column;
    const Row *cited;  /* that row, in the part's own section if there is a part; may be NULL */
    const Row *reason; /* the row that explains it, such as a failure kind; may be NULL */
    Location place;
    const char *source_line; /* printable; NULL unless the place's file was at hand */
    const ChangedLine *diff; /* of the place's function, if both sources were at hand */
    size_t diff_count;
    const char *part;         /* may be NULL */
    const char *const *parts; /* all that share it, of which `part` is the first; may be NULL */
    size_t part_count;
    size_t run;
    Tone tone;
    RankClass rank_class;
    double score;
    bool is_minor;      /* too weak to be told, unless time is found at its place */
    double work, share; /* the work that it explains, and that of the whole change; 0 if unknown */
    const char *shape;  /* in a trend: "step", "drift" or "spike" */

    /* By time: see findings/time.h. */
    bool is_lead;        /* it may matter, but the runs cannot show that it does */
    double microseconds; /* that it explains, of which `share` is then the part; 0 if unknown */
    SourceChange changed;
    const char *detail;      /* prose on what is called inside it, and from where; may be NULL */
    const Location *callers; /* innermost first */
    size_t caller_count;
    const LineTime *lines; /* those that were sampled, in order */
    size_t line_count;
    const struct TreeFunction *function; /* in the call tree of its row's section; may be NULL */
} Finding;

/* Which tables a section has. For its overview alone, the others are made only as far as that
 * needs. */
typedef enum { DETAIL_ALL_TABLES, DETAIL_NO_LARGE_TABLES, DETAIL_OVERVIEW } Detail;

struct Section {
    const Schema *schema;
    size_t run_count;
    Arena arena;
    LIST(Table *) tables;
    Names table_ids;
    LIST(Table *) tables_by_id;
    Map file_keys; /* strings: how keys spell a file, if not by its portable name */
    struct PeerIndex *peer_indexes; /* see peers.h */
    Warnings warnings;
    Detail detail;
    bool is_for_joining;      /* so rows that go by their keys need no order */
    struct Memo *memo;        /* only while it is tabulated: see tabulate.h */
    const char *part;         /* NULL for the whole */
    LIST(struct RunGap) gaps; /* what its runs could not see: see coverage.h */

    /* For each run: its work went where it is counted otherwise, so a fall may be no gain. */
    bool *work_is_in_doubt;
    bool *vm_changed; /* for each run: it did the first run's workload on another build of the VM */

    /* NULL but in the section of time. */
    const struct CallTree *call_tree; /* of the last run; see call_tree.h */
    struct TimeChange *time_changes;  /* for each run; see time_change.h */

    bool overflowed; /* a figure passed 64 bits, so the section must not be shown */
};

Section *section_new(const Schema *schema, size_t run_count);
void section_free(Section *section);

/* Find or add a declared table. `id` is as in the TableSpec. */
Table *section_table(Section *section, const char *id);
Table *section_subject_table(Section *section, const char *id, Text subject);

/* As above, for a spec that need not be the schema's, but must outlive the section. */
Table *section_table_of(Section *section, const TableSpec *spec, const char *subject);

/* Finds or adds the overview's row of a metric. Returns NULL if the schema has no such metric. */
Row *section_metric_row(Section *section, Text key);

/* Adds a declared metric to the overview, unless the cell is null. */
void section_metric(Section *section, const char *key, Cell value);

/* a + b, marking the section if that overflows. */
uint64_t section_sum(Section *section, uint64_t a, uint64_t b);

/* A finding about a cell, with the row's place and advice, and no text yet. */
Finding finding_about(const Row *row, const char *column);

/* Drops empty tables, and puts tables and rows in their order. */
void section_finish(Section *section);

/* These return NULL, or NaN, for what is absent. `id` lacks the VM's id. */
Table *section_find_table(const Section *section, const char *id);
Row *section_find_row(const Section *section, const char *id, const char *key);
double section_metric_value(const Section *section, const char *key);

/* The id without the VM's: "failures.LOAD_ATTR". */
const char *table_short_id(const Table *table);

/* Finds or adds a row, whose cells start as null. */
Row *table_row(Table *table, Text key);
Row *table_find_row(const Table *table, const char *key);

/* Leaves the table empty. Nothing may point to its rows. */
void table_free_rows(Table *table);

/* Adds the key that the table's template makes of the fields. */
void table_add_key(Buffer *into, const Table *table, const Fields *fields);

/* As table_row(), with that key. The row gets a copy of the fields, and the place that they name.
 */
Row *table_row_of_fields(Table *table, const Fields *fields);

/* Gives the row a copy of the fields and the place of another. */
void row_copy_fields(Row *row, const Row *from);

/* Says that a missing row with these fields, or any if they are NULL, is unknown and not 0.
 * `at_most` bounds its first column, and may be INFINITY. One table always takes the same fields.
 */
void table_add_unlisted(Table *table, const Fields *fields, double at_most);

/* That bound, for a row of any run that this table lacks; or NULL if the row is 0 here. */
const double *table_find_unlisted(const Table *table, const Row *row);

/* The row's topic, or else its key. */
const char *row_topic(const Row *row);

/* Empty if the row has no such field. The key of a row without fields is its field `row`. */
Text row_field(const Row *row, const char *name);

/* The column's number, or NAME_ABSENT. */
size_t table_column(const Table *table, const char *column);

static inline size_t symptom_column(const Symptom *symptom, const Table *table)
{
    return symptom->column ? table_column(table, symptom->column) : 0;
}

/* The sum of the first column. */
uint64_t table_total(Table *table);

/* The column must exist. row_cell() gives the first run's cell, which the others follow. */
Cell *row_cell(const Row *row, const char *column);
double row_number(const Row *row, const char *column);
void row_set(Row *row, const char *column, Cell cell);
void row_add(Row *row, const char *column, uint64_t count);
void row_set_ratio(Row *row, const char *column, double top, double bottom);
void row_set_text(Row *row, const char *column, Text text);

static inline Cell *row_cells(const Row *row, size_t column)
{
    return &row->cells[column * row->table->section->run_count];
}

/* The first column's value or, in a comparison, its largest change. */
double row_size(const Row *row);

Unit row_unit(const Row *row, size_t column);
Better row_better(const Row *row, size_t column);

/* The least changes that mean anything. Below them, two runs of one program differ too. */
typedef struct {
    double events;
    double of_row, of_total; /* relative; a total is a figure of the overview */
    double points;           /* of a share or a rate */
} Floors;

const Floors *floors_of(const Schema *schema);

/* Better or worse than the first run. Neutral for a change that may be chance or, where there are
 * no repetitions to tell, is below the floors. */
Tone row_tone(const Row *row, size_t column, size_t run);

/* Whether any run differs from the first in this column, or in any of the row's own figures. */
bool row_column_changed(const Row *row, size_t column);
bool row_changed(const Row *row);

/* ---- Reports ---- */

enum { FINDING_LIMIT = 10 };

typedef struct {
    const Schema *schema;
    const char *version, *symbols; /* may be NULL */
    uint64_t dumps;
} VmNote;

typedef struct {
    const char *label;
    const char *heading; /* in a comparison: the label or, of a long one, what tells it apart */
    VmNote *vms;
    size_t vm_count;
    size_t parts, repetitions; /* 0 without the option */
    bool repetitions_vary;     /* by part or VM, and that number is the most */
    bool has_summed_parts;     /* as in Run */
    const Field *tags;         /* printable and NUL-terminated */
    size_t tag_count;
    const char *outcome; /* against the first run: worse, better, mixed, same or unknown; or NULL */
} RunNote;

typedef struct {
    const Row *row;
    size_t column, run;
} Offence;

typedef struct {
    const char *text;
    const char *note; /* prose, or NULL */
    LIST(Offence) offences;
    bool tested_nothing; /* the note says why */
} RuleResult;

static inline bool rule_failed(const RuleResult *rule)
{
    return rule->offences.count > 0 || rule->tested_nothing;
}

/* Empty when zeroed. */
typedef struct {
    Arena arena;
    LIST(RunNote) runs;
    LIST(Section *) sections;
    LIST(Section *) part_sections; /* of the parts that findings are about; without large tables */
    struct Trend *trend;           /* NULL but for `trend`: see trend.h */
    const char *verdict;           /* prose; NULL in a summary */
    struct {
        const char *id, *subject; /* both NULL unless `diff --bisect` found one */
    } commit;
    LIST(RuleResult) rules;
    LIST(Finding) findings;
    Warnings warnings;
} Report;

size_t report_failed_rules(const Report *report);

/* Adds a sentence to a verdict if saved runs had parts that it did not look at. */
void report_tell_of_summed_parts(const Report *report, Buffer *verdict);

/* Adds prose that names an offending cell and gives its figures. */
void report_describe_offence(const Report *report, const Offence *offence, Buffer *into);
void report_release(Report *report);

/* Whether a glob can match the id of a table of this spec, in any report. */
bool spec_may_match(const Schema *schema, const TableSpec *spec, const char *glob);

/* False only if the glob can match no table of this spec. Where spec_may_match() wants the id's
 * start spelt out, this allows for any subject: "*LOAD_ATTR" overlaps all that have one. */
bool spec_overlaps(const Schema *schema, const TableSpec *spec, const char *glob);

/* The table that --parts adds to each VM's own. */
#define PARTS_TABLE "parts"

#endif
