/* Turns a table's cells into the strings that every format for people shows. */
#include "grid.h"

#include <math.h>

typedef struct {
    const Report *report;
    const Table *table;
    const ShownRows *shown;
    GridStyle style;
    Arena *arena;
    Grid grid;
    LIST(GridCell) cells; /* of the line in hand */
} Layouter;

static const char *keep(Layouter *layouter, Figure figure)
{
    return arena_copy(layouter->arena, text_of(figure.text));
}

/* Every line passes the same columns in the same order, and the first one declares them. */
static void put(Layouter *layouter, GridColumn column, GridCell cell)
{
    if (layouter->grid.lines.count == 0)
        *LIST_APPEND(layouter->grid.columns) = column;
    *LIST_APPEND(layouter->cells) = cell;
}

static void put_text(Layouter *layouter, const char *title, Style style, const char *text)
{
    put(layouter, (GridColumn){.title = title, .style = style},
        (GridCell){.text = text, .value = NAN});
}

static void put_figure(Layouter *layouter, const char *title, const char *text, double value)
{
    put(layouter, (GridColumn){.title = title}, (GridCell){.text = text, .value = value});
}

/* Only a table in its own order has the user's code first. */
static bool starts_foreign_code(const Layouter *layouter, const Row *row)
{
    const Grid *grid = &layouter->grid;
    const Row *previous = grid->lines.count ? grid->lines.items[grid->lines.count - 1].row : NULL;
    return previous && previous->own && !row->own && row->table->spec->order == ORDER_BY_SIZE &&
           strcmp(row->table->spec->id, PARTS_TABLE) != 0 && layouter->shown->in_own_order;
}

static void end_line(Layouter *layouter, const Row *row, size_t column)
{
    GridCell *cells = arena_new(layouter->arena, layouter->cells.count, sizeof *cells);
    memcpy(cells, layouter->cells.items, layouter->cells.count * sizeof *cells);
    GridLine line = {row, column, cells, starts_foreign_code(layouter, row)};
    *LIST_APPEND(layouter->grid.lines) = line;
    layouter->cells.count = 0;
}

static const char *text_of_cell(Layouter *layouter, const Row *row, size_t column, size_t run)
{
    const Cell *cell = &row_cells(row, column)[run];
    Unit unit = row_unit(row, column);
    if (column_is_presence(row->table, column) && cell->kind != CELL_NULL)
        return cell_number(cell) > 0 ? "yes" : "no";
    if (cell->kind == CELL_TEXT)
        return cell->text;
    if (cell_is_bounded(cell)) {
        Cell bound = cell_of_real(cell->at_most);
        return arena_format(layouter->arena, "at most %s", figure_of(&bound, unit).text);
    }
    if (cell->kind == CELL_NULL)
        return unit == UNIT_TEXT ? "" : "-";
    if (!cell->has_spread || cell->spread == 0)
        return keep(layouter, figure_of(cell, unit));
    /* A spread is a bound, so one that is too small to print may be rounded up. */
    Cell points = cell_of_real(fmax(0.0001, cell->spread * fabs(cell_number(cell))));
    Figure spread = unit_is_fraction(unit) ? figure_of_delta(&points, unit)
                                           : figure_of_fraction(fmax(0.001, cell->spread));
    return arena_format(layouter->arena, "%s \u00b1%s", figure_of(cell, unit).text,
                        spread.text + (spread.text[0] == '+'));
}

static bool has_values(const Layouter *layouter, size_t column)
{
    for (size_t i = 0; i < layouter->shown->rows.count; i++) {
        const Cell *cells = row_cells(layouter->shown->rows.items[i], column);
        for (size_t run = 0; run < layouter->table->section->run_count; run++) {
            if (cells[run].kind != CELL_NULL)
                return true;
        }
    }
    return false;
}

/* Samples say no more than the time beside them does. */
static bool is_told_by_time(const Layouter *layouter, size_t column)
{
    const Table *table = layouter->table;
    size_t time = table_column(table, "self");
    return time != NAME_ABSENT && text_ends(text_of(table->spec->columns[column].id), "samples") &&
           has_values(layouter, time);
}

static bool is_shown(const Layouter *layouter, size_t column)
{
    const Column *spec = &layouter->table->spec->columns[column];
    size_t sorted_by = layouter->shown->sorted_by;
    if (layouter->style.compact && (spec->detail || is_told_by_time(layouter, column)) &&
        column != sorted_by)
        return false;
    /* A running sum means nothing in another order. */
    if (spec->unit == UNIT_CUMULATIVE && !layouter->shown->in_own_order && column != sorted_by)
        return false;
    return column == 0 || has_values(layouter, column);
}

static void put_cell(Layouter *layouter, const Row *row, size_t column, const Cell *cell,
                     double bar)
{
    Unit unit = row_unit(row, column);
    put(layouter,
        (GridColumn){.title = row->table->spec->columns[column].title,
                     .style = unit == UNIT_TEXT ? STYLE_NAME : STYLE_NUMBER},
        (GridCell){text_of_cell(layouter, row, column, 0), .bar = bar, .value = cell_number(cell)});
}

static void lay_out_summary(Layouter *layouter, const bool *shown)
{
    const Table *table = layouter->table;
    size_t share = table_column(table, "share");
    double largest = 0;
    for (size_t i = 0; share != NAME_ABSENT && i < layouter->shown->rows.count; i++)
        largest = fmax(largest, cell_number(row_cells(layouter->shown->rows.items[i], share)));
    for (size_t i = 0; i < layouter->shown->rows.count; i++) {
        const Row *row = layouter->shown->rows.items[i];
        put_text(layouter, table->spec->key_title, STYLE_NAME, row->key);
        for (size_t column = 0; column < table->column_count; column++) {
            const Cell *cell = row_cells(row, column);
            if (shown[column])
                put_cell(layouter, row, column, cell,
                         column == share && largest > 0 ? fmax(0, cell_number(cell) / largest) : 0);
        }
        if (row->metric)
            put_text(layouter, "Meaning", STYLE_WORDS, row->metric->title);
        end_line(layouter, row, NAME_ABSENT);
    }
}

double grid_change_bar(const Cell *base, const Cell *head, Unit unit)
{
    double from = cell_number(base);
    double to = cell_number(head);
    if (!cell_changed(base, head) || isnan(to - from))
        return 0;
    double bar = unit_is_fraction(unit) ? to - from : (to - from) / fmax(fabs(from), fabs(to));
    return fmax(-1, fmin(1, bar));
}

/* Where one side is only a bound, so is the difference, and it tells nothing unless it is past 0.
 */
static void put_delta(Layouter *layouter, const Cell *base, const Cell *head, Unit unit)
{
    Cell delta = cell_difference(base, head);
    double beyond = cell_is_bounded(base)   ? fmax(0, cell_number(head) - base->at_most)
                    : cell_is_bounded(head) ? fmin(0, head->at_most - cell_number(base))
                                            : 0;
    Cell least = cell_of_real(beyond);
    if (unit_is_fraction(unit))
        put_figure(layouter, "Delta", "", NAN);
    else if (beyond != 0)
        put_figure(layouter, "Delta",
                   arena_format(layouter->arena, "%s or more", figure_of_delta(&least, unit).text),
                   NAN);
    else
        put_figure(layouter, "Delta", keep(layouter, figure_of_delta(&delta, unit)),
                   cell_number(&delta));
}

static void put_change(Layouter *layouter, const Row *row, size_t column, size_t run)
{
    const Cell *base = row_cells(row, column);
    const Cell *head = &base[run];
    Unit unit = row_unit(row, column);
    Cell delta = cell_difference(base, head);
    double moved = cell_number(&delta);
    bool in_points = unit_is_fraction(unit) && delta.kind != CELL_NULL;
    Figure change = in_points ? figure_of_delta(&delta, unit) : figure_of_change(base, head);
    Tone tone = row_tone(row, column, run);
    bool may_be_chance = head->has_p && !cell_changed(base, head) && fabs(moved) > 0;

    if (!column_is_presence(row->table, column))
        put_delta(layouter, base, head, unit);
    else
        put_figure(layouter, "Delta", "", NAN);
    put(layouter, (GridColumn){.title = "Change", .diverges = true},
        (GridCell){keep(layouter, change), tone, grid_change_bar(base, head, unit),
                   in_points || moved == 0 ? moved : moved / fabs(cell_number(base))});
    put(layouter, (GridColumn){.title = "", .style = STYLE_WORDS},
        (GridCell){may_be_chance ? "not significant" : tone_word(tone), tone, 0, NAN});
    put_figure(layouter, "p",
               !head->has_p      ? ""
               : head->p < 0.001 ? "<0.001"
                                 : arena_format(layouter->arena, "%.3f", head->p),
               head->has_p ? head->p : NAN);
}

static bool is_compared(const Table *table, size_t column)
{
    Unit unit = table->spec->columns[column].unit;
    return unit_is_amount(unit) || unit == UNIT_RATE || unit == UNIT_RATIO || unit == UNIT_BY_ROW;
}

/* Shares, numbers and texts follow a row's first line, as they were in the last run. */
static void put_remarks(Layouter *layouter, const Row *row, const bool *shown, bool is_first_line)
{
    const Table *table = layouter->table;
    size_t last = table->section->run_count - 1;
    for (size_t column = 0; column < table->column_count; column++) {
        const Cell *cells = row_cells(row, column);
        Unit unit = row_unit(row, column);
        bool is_detail = unit == UNIT_SHARE && column != layouter->shown->sorted_by;
        if (!shown[column] || is_compared(table, column) || (is_detail && layouter->style.compact))
            continue;
        size_t run = last;
        while (run > 0 && cells[run].kind == CELL_NULL)
            run--;
        Cell delta = cell_difference(&cells[0], &cells[last]);
        const char *text = unit == UNIT_SHARE ? keep(layouter, figure_of_delta(&delta, unit))
                                              : text_of_cell(layouter, row, column, run);
        const char *title = table->spec->columns[column].title;
        if (unit == UNIT_SHARE && layouter->grid.lines.count == 0)
            title = arena_format(layouter->arena, "%s moved", title);
        if (unit == UNIT_TEXT || !is_first_line)
            put_text(layouter, title, unit == UNIT_TEXT ? STYLE_NAME : STYLE_NUMBER,
                     is_first_line ? text : "");
        else
            put_figure(layouter, title, text,
                       cell_number(unit == UNIT_SHARE ? &delta : &cells[run]));
    }
    if (row->metric && !layouter->style.compact)
        put_text(layouter, "Meaning", STYLE_WORDS, row->metric->title);
}

/* A compact grid has room for such a change only in a row's first count. */
static bool is_slight(const Row *row, size_t column)
{
    const double least = 0.01;
    const Cell *cells = row_cells(row, column);
    for (size_t run = 1; run < row->table->section->run_count; run++) {
        double from = cell_number(cells);
        double to = cell_number(&cells[run]);
        double scale = unit_is_fraction(row_unit(row, column)) ? 1 : fmax(fabs(from), fabs(to));
        if (to != from && fabs(to - from) >= least * scale)
            return false;
    }
    return true;
}

/* Then no figure of the row can be compared, and one line says so. */
static bool is_unknown_to_a_run(const Row *row)
{
    for (size_t run = 0; run < row->table->section->run_count; run++) {
        size_t column = 0;
        while (column < row->table->column_count && row_cells(row, column)[run].kind == CELL_NULL)
            column++;
        if (column == row->table->column_count)
            return true;
    }
    return false;
}

static bool deserves_line(const Layouter *layouter, const Row *row, size_t column, bool is_first)
{
    bool moved = selection_column_moved(row, column);
    if (column > 0 && !moved && row_cells(row, column)->kind == CELL_NULL)
        return false;
    if (layouter->style.hide_unchanged && !moved)
        return is_first && !selection_row_moved(row);
    bool is_aside = !is_first || (row_unit(row, column) == UNIT_RATE && !row->metric);
    return !layouter->style.compact || !is_aside || !is_slight(row, column) ||
           column == layouter->shown->sorted_by;
}

static void put_runs(Layouter *layouter, const Row *row, size_t column)
{
    const Cell *cells = row_cells(row, column);
    size_t run_count = layouter->table->section->run_count;
    for (size_t run = 0; run < run_count; run++) {
        put(layouter,
            (GridColumn){.title = layouter->report->runs.items[run].heading, .title_is_name = true},
            (GridCell){text_of_cell(layouter, row, column, run),
                       .value = cell_number(&cells[run])});
        /* A history has too many runs for each to have its change. */
        if (run > 0 && (!layouter->report->trend || run == run_count - 1))
            put_change(layouter, row, column, run);
    }
}

static void lay_out_comparison(Layouter *layouter, const bool *shown)
{
    const Table *table = layouter->table;
    size_t compared = 0;
    for (size_t column = 0; column < table->column_count; column++)
        compared += shown[column] && is_compared(table, column);
    layouter->grid.key_columns += compared > 1;
    for (size_t i = 0; i < layouter->shown->rows.count; i++) {
        const Row *row = layouter->shown->rows.items[i];
        bool is_first = true;
        for (size_t column = 0; column < table->column_count; column++) {
            if (!shown[column] || !is_compared(table, column) ||
                !deserves_line(layouter, row, column, is_first))
                continue;
            put_text(layouter, table->spec->key_title, STYLE_NAME, row->key);
            if (compared > 1)
                put_text(layouter, "Figure", STYLE_WORDS, table->spec->columns[column].title);
            put_runs(layouter, row, column);
            put_remarks(layouter, row, shown, is_first);
            end_line(layouter, row, column);
            is_first = false;
            if (table->section->run_count == 2 && is_unknown_to_a_run(row))
                break;
        }
    }
}

void grid_drop_empty_columns(Grid *grid)
{
    size_t kept = grid->key_columns;
    for (size_t column = kept; column < grid->columns.count; column++) {
        bool used = false;
        for (size_t line = 0; line < grid->lines.count && !used; line++)
            used = *grid->lines.items[line].cells[column].text;
        for (size_t line = 0; line < grid->lines.count && used; line++)
            grid->lines.items[line].cells[kept] = grid->lines.items[line].cells[column];
        if (used)
            grid->columns.items[kept++] = grid->columns.items[column];
    }
    grid->columns.count = grid->columns.count ? kept : 0;
}

static const char *describe_left_out(const Table *table, const ShownRows *shown, Arena *arena)
{
    Buffer text = {0};
    if (shown->cut)
        buffer_format(&text, "%s more row%s", figure_of_count((double)shown->cut).text,
                      plural((double)shown->cut));
    if (shown->cut && !isnan(shown->cut_share))
        buffer_format(&text, ", with %s of the %s", figure_of_fraction(shown->cut_share).text,
                      table->section->run_count > 1 ? "change" : "total");
    if (shown->unchanged)
        buffer_format(&text, "%s%s unchanged row%s", text.size ? "; " : "",
                      figure_of_count((double)shown->unchanged).text,
                      plural((double)shown->unchanged));
    if (shown->insignificant)
        buffer_format(&text, "%s%s row%s with no significant change", text.size ? "; " : "",
                      figure_of_count((double)shown->insignificant).text,
                      plural((double)shown->insignificant));
    const char *sentence = text.size ? arena_format(arena, "Not shown: %s.", text.bytes) : NULL;
    buffer_release(&text);
    return sentence;
}

Grid grid_of(const Report *report, const Table *table, const ShownRows *shown, GridStyle style,
             Arena *arena)
{
    Layouter layouter = {report, table,
                         shown,  style,
                         arena,  .grid = {.table = table, .title = table->title, .key_columns = 1}};
    bool *columns = arena_new(arena, table->column_count, sizeof *columns);
    for (size_t column = 0; column < table->column_count; column++)
        columns[column] = is_shown(&layouter, column);
    (table->section->run_count > 1 ? lay_out_comparison : lay_out_summary)(&layouter, columns);
    grid_drop_empty_columns(&layouter.grid);
    free(layouter.cells.items);

    /* A row whose only changes are in columns left out has no line, and counts as cut. */
    ShownRows told = *shown;
    told.cut += shown->rows.count;
    for (size_t i = 0; i < layouter.grid.lines.count; i++)
        told.cut -=
            i == 0 || layouter.grid.lines.items[i].row != layouter.grid.lines.items[i - 1].row;
    layouter.grid.cut = told.cut;
    layouter.grid.left_out = describe_left_out(table, &told, arena);
    return layouter.grid;
}

void grid_release(Grid *grid)
{
    free(grid->columns.items);
    free(grid->lines.items);
}
