/* A table laid out for people, as strings, and the same for every format. */
#ifndef VMSTATS_RENDER_GRID_H
#define VMSTATS_RENDER_GRID_H

#include "selection.h"

#include <math.h>

/* Whether the cell is unknown, but has a bound worth showing. */
static inline bool cell_is_bounded(const Cell *cell)
{
    return cell->kind == CELL_NULL && cell->has_bound && isfinite(cell->at_most);
}

typedef enum {
    STYLE_NUMBER,
    STYLE_WORDS, /* ours */
    STYLE_NAME,  /* from an input, so it may be anything printable */
} Style;

typedef struct {
    const char *title;
    Style style;
    bool title_is_name;
    bool diverges; /* its bars run both ways from the middle */
} GridColumn;

typedef struct {
    const char *text;
    Tone tone;
    double bar;   /* from -1 to 1; 0 for none */
    double value; /* what a figure sorts by; NaN for none */
} GridCell;

/* A row of the table. In a comparison a row has a line for each of its figures. */
typedef struct {
    const Row *row;
    size_t column; /* of that figure; NAME_ABSENT in a summary */
    GridCell *cells;
    bool starts_foreign_code; /* the lines above are about the user's own code, and no more are */
} GridLine;

typedef struct {
    const Table *table; /* NULL for a trend's sparklines */
    const char *title;
    size_t key_columns; /* the first one or two, which say what a line is about */
    LIST(GridColumn) columns;
    LIST(GridLine) lines;
    size_t cut;           /* rows that there was no room for */
    const char *left_out; /* a sentence on the rows that are not shown, or NULL */
} Grid;

typedef struct {
    bool compact;        /* leaves out detail columns, and the slight changes beside a large one */
    bool hide_unchanged; /* leaves out a row's unchanged figures, but never all of them */
} GridStyle;

/* Takes its strings from the arena or the report. */
Grid grid_of(const Report *report, const Table *table, const ShownRows *shown, GridStyle style,
             Arena *arena);

/* Such as the p-values of a comparison without repetitions. */
void grid_drop_empty_columns(Grid *grid);
void grid_release(Grid *grid);

/* The length of the diverging bar for a change from `base` to `head`. */
double grid_change_bar(const Cell *base, const Cell *head, Unit unit);

#endif
