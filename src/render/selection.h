/* Which findings, tables and rows of a report are shown, and in what order. */
#ifndef VMSTATS_RENDER_SELECTION_H
#define VMSTATS_RENDER_SELECTION_H

#include "vmstats/render/render.h"
#include "vmstats/tables/report.h"

typedef struct {
    size_t most_rows;
    bool hide_unchanged, hide_details;
} RowLimits;

typedef struct {
    LIST(const Row *) rows; /* the caller frees `items` */
    size_t sorted_by;       /* a column's number, or NAME_ABSENT */
    bool in_own_order;
    size_t unchanged;     /* rows hidden as such */
    size_t insignificant; /* rows hidden since their medians moved by a little, and by chance */
    size_t cut;           /* other rows left out */
    double cut_share;     /* of the first column, or of its change; NaN if that has no sum */
} ShownRows;

/* Fails if `sort` or `about` names nothing in the report. */
bool selection_check(const Selection *selection, const Report *report, Error *error);

/* Adds the rows that the findings about the name cite, and their reasons. The caller frees them. */
void selection_add_evidence(Selection *selection, const Report *report);

bool selection_has_table(const Selection *selection, const Table *table);
bool selection_has_finding(const Selection *selection, const Finding *finding);
ShownRows selection_rows(const Selection *selection, const Table *table, RowLimits limits);

/* The rows for a format that programs read: all that are selected, and none of another table. */
ShownRows selection_data_rows(const Selection *selection, const Table *table);

/* Whether a comparison shows these cells as having moved: they changed, or else their medians are
 * too far apart to pass over, although that may be chance. */
bool selection_column_moved(const Row *row, size_t column);
bool selection_row_moved(const Row *row);

/* A column `present` is 1 for a thing that is there, and is no count of events. */
bool column_is_presence(const Table *table, size_t column);

/* ---- about.c ----
 * What in a report concerns a name: an opcode, a family, a counter, a function or a file.
 * The name may be a glob, and its case does not matter. */

/* By its table's subject, or by its key, a field of that, its topic, its place or a text cell. */
bool row_is_about(const Row *row, const char *name);
bool table_is_about(const Table *table, const char *name);
bool finding_is_about(const Finding *finding, const char *name);

#endif
