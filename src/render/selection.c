/* Decides which tables, rows and findings a report shows, and in which order. */
#include "selection.h"

#include "vmstats/base/spelling.h"
#include "vmstats/tables/time_change.h"

#include <math.h>

/* A smaller change is not worth a line if it may be chance. */
#define LEAST_CHANGE 0.01

/* A smaller change is not worth a reviewer's time unless it is for the better or the worse. */
#define LEAST_BRIEF_CHANGE 0.05

static bool is_summing_up(const Table *table)
{
    const Section *section = table->section;
    if (section->time_changes && section->time_changes[section->run_count - 1].is_left_out)
        return false;
    return table->rows.items[0]->metric || strcmp(table->spec->id, PARTS_TABLE) == 0;
}

bool column_is_presence(const Table *table, size_t column)
{
    return strcmp(table->spec->columns[column].id, "present") == 0;
}

/* With a NULL row, whether any of the table's is. */
static bool is_evidence(const Selection *selection, const Table *table, const Row *row)
{
    for (size_t i = 0; i < selection->evidence.count; i++) {
        const Row *known = selection->evidence.items[i];
        if (known->table == table && (!row || known == row))
            return true;
    }
    return false;
}

void selection_add_evidence(Selection *selection, const Report *report)
{
    for (size_t i = 0; selection->about && i < report->findings.count; i++) {
        const Finding *finding = &report->findings.items[i];
        const Row *rows[] = {finding->cited, finding->reason};
        for (size_t at = 0; at < COUNT_OF(rows); at++) {
            if (rows[at] && finding_is_about(finding, selection->about))
                *LIST_APPEND(selection->evidence) = rows[at];
        }
    }
}

bool selection_has_table(const Selection *selection, const Table *table)
{
    return globs_select(&selection->tables, table->id) &&
           (!selection->brief || is_summing_up(table)) &&
           (!selection->about || is_evidence(selection, table, NULL) ||
            table_is_about(table, selection->about));
}

bool selection_has_finding(const Selection *selection, const Finding *finding)
{
    bool in_tables =
        globs_select(&selection->tables, finding->table) ||
        (finding->reason && globs_select(&selection->tables, finding->reason->table->id));
    return in_tables && (!selection->about || finding_is_about(finding, selection->about));
}

/* ---- What moved ---- */

static bool moved_by(const Row *row, size_t column, double least)
{
    const Cell *cells = row_cells(row, column);
    for (size_t run = 1; run < row->table->section->run_count; run++) {
        double from = cell_number(&cells[0]);
        double to = cell_number(&cells[run]);
        double scale = unit_is_fraction(row_unit(row, column)) ? 1 : fabs(from);
        if (isnan(from) != isnan(to) || fabs(to - from) > least * scale)
            return true;
    }
    return false;
}

/* A share moves whenever another row does, and a line number with any edit above it. */
static bool any_figure_moved_by(const Row *row, double least)
{
    for (size_t column = 0; column < row->table->column_count; column++) {
        Unit unit = row_unit(row, column);
        bool own_figure = unit_is_amount(unit) || unit == UNIT_RATE || unit == UNIT_RATIO;
        if ((own_figure || column == 0) && moved_by(row, column, least))
            return true;
    }
    return false;
}

bool selection_column_moved(const Row *row, size_t column)
{
    return row_column_changed(row, column) || moved_by(row, column, LEAST_CHANGE);
}

bool selection_row_moved(const Row *row)
{
    return row_changed(row) || any_figure_moved_by(row, LEAST_CHANGE);
}

/* ---- Order ---- */

static size_t column_named(const Table *table, const char *name)
{
    size_t found = table_column(table, name);
    for (size_t column = 0; column < table->column_count && found == NAME_ABSENT; column++) {
        if (spelling_is_same(table->spec->columns[column].title, name))
            found = column;
    }
    return found;
}

typedef struct {
    const Row *row;
    size_t position;
    const char *text; /* NULL for a figure */
    double size;
} SortedRow;

static SortedRow sorted_row_of(const Row *row, size_t position, size_t column)
{
    SortedRow sorted = {row, position, NULL, -INFINITY};
    const Cell *cells = row_cells(row, column);
    size_t run_count = row->table->section->run_count;
    for (size_t run = 0; run < run_count; run++) {
        double value = cell_number(&cells[run]);
        if (cells[run].kind == CELL_TEXT)
            sorted.text = cells[run].text;
        else if (run_count == 1 || run > 0)
            sorted.size = fmax(sorted.size, run ? fabs(value - cell_number(cells)) : value);
    }
    return sorted;
}

/* Texts rise, figures fall, and cells without a value come last. */
static int compare_sorted_rows(const void *left, const void *right)
{
    const SortedRow *a = left;
    const SortedRow *b = right;
    int order = a->text && b->text ? strcmp(a->text, b->text) : ORDER_OF(!a->text, !b->text);
    order = order ? order : ORDER_OF(b->size, a->size);
    return order ? order : ORDER_OF(a->position, b->position);
}

/* Of the rows about a name, a finding's come first and the unchanged last. */
static double interest_of(const Selection *selection, const Row *row)
{
    if (is_evidence(selection, row->table, row))
        return 2;
    return selection_row_moved(row) ? 1 : 0;
}

/* The caller frees the result. */
static SortedRow *rows_in_order(const Selection *selection, const Table *table, size_t column)
{
    SortedRow *rows = memory_new(table->rows.count, sizeof *rows);
    for (size_t i = 0; i < table->rows.count; i++) {
        const Row *row = table->rows.items[i];
        rows[i] =
            column != NAME_ABSENT
                ? sorted_row_of(row, i, column)
                : (SortedRow){row, i, NULL, selection->about ? interest_of(selection, row) : 0};
    }
    if (column != NAME_ABSENT || selection->about)
        list_sort(rows, table->rows.count, sizeof *rows, compare_sorted_rows);
    return rows;
}

/* ---- Rows ---- */

static bool is_worth_a_review(const Row *row)
{
    for (size_t column = 0; column < row->table->column_count; column++) {
        if (row->table->spec->columns[column].detail)
            continue;
        for (size_t run = 1; run < row->table->section->run_count; run++) {
            if (row_tone(row, column, run) != TONE_NEUTRAL)
                return true;
        }
        if (row_column_changed(row, column) && moved_by(row, column, LEAST_BRIEF_CHANGE))
            return true;
    }
    return false;
}

static bool is_wanted(const Selection *selection, const Row *row, RowLimits limits)
{
    bool compares = row->table->section->run_count > 1;
    if (selection->brief && compares && !is_worth_a_review(row))
        return false;
    bool is_detail = row->metric && row->metric->prominence == METRIC_DETAIL;
    bool is_named = globs_select(&selection->rows, row->key) ||
                    (row->former_key && globs_select(&selection->rows, row->former_key));
    return is_named && !(limits.hide_details && is_detail);
}

ShownRows selection_rows(const Selection *selection, const Table *table, RowLimits limits)
{
    ShownRows shown = {.sorted_by =
                           selection->sort ? column_named(table, selection->sort) : NAME_ABSENT};
    SortedRow *rows = rows_in_order(selection, table, shown.sorted_by);
    double whole = 0;
    double cut = 0;
    for (size_t i = 0; i < table->rows.count; i++) {
        const Row *row = rows[i].row;
        double size = isfinite(row->size) ? fabs(row->size) : 0;
        whole += size;
        if (selection->about && !is_evidence(selection, table, row) &&
            !row_is_about(row, selection->about))
            continue;
        if (limits.hide_unchanged && !selection_row_moved(row)) {
            ++*(any_figure_moved_by(row, 0) ? &shown.insignificant : &shown.unchanged);
        } else if (is_wanted(selection, row, limits) && shown.rows.count < limits.most_rows) {
            *LIST_APPEND(shown.rows) = row;
        } else {
            shown.cut++;
            cut += size;
        }
    }
    free(rows);
    shown.in_own_order = shown.sorted_by == NAME_ABSENT && !selection->about;
    bool adds_up = unit_is_amount(table->spec->columns[0].unit) && !column_is_presence(table, 0) &&
                   !table->spec->share_within; /* several lists have no common total */
    shown.cut_share = adds_up && whole > 0 ? cut / whole : NAN;
    return shown;
}

ShownRows selection_data_rows(const Selection *selection, const Table *table)
{
    if (!selection_has_table(selection, table))
        return (ShownRows){0};
    bool limited = selection->top && !table->rows.items[0]->metric;
    return selection_rows(selection, table,
                          (RowLimits){.most_rows = limited ? selection->top : SIZE_MAX});
}

/* ---- Names that the report lacks ---- */

/* Adds the names that the option could have taken. Returns whether the one given is good. */
typedef bool TableCheck(const Selection *selection, const Table *table, Strings *names);

static bool has_sort_column(const Selection *selection, const Table *table, Strings *names)
{
    if (!selection_has_table(selection, table))
        return false;
    for (size_t column = 0; column < table->column_count; column++)
        *LIST_APPEND(*names) = table->spec->columns[column].id;
    return column_named(table, selection->sort) != NAME_ABSENT;
}

static bool has_about_name(const Selection *selection, const Table *table, Strings *names)
{
    for (size_t i = 0; i < table->rows.count; i++) {
        const Row *row = table->rows.items[i];
        *LIST_APPEND(*names) = row->place.function ? row->place.function : row->key;
    }
    return selection->evidence.count || table_is_about(table, selection->about);
}

typedef struct {
    const char *option, *fault, *remedy;
    TableCheck *check;
} NameCheck;

static bool check_name(const Selection *selection, const Report *report, const char *name,
                       const NameCheck *check, Error *error)
{
    Strings names = {0};
    bool found = name == NULL;
    for (size_t i = 0; i < report->sections.count; i++) {
        const Section *section = report->sections.items[i];
        for (size_t at = 0; at < section->tables.count && !found; at++)
            found = check->check(selection, section->tables.items[at], &names);
    }
    Buffer near = {0};
    if (!found && buffer_add_near_matches(&near, name, &names))
        error_set(error, "%s %s: %s; did you mean %s?", check->option, name, check->fault,
                  near.bytes);
    else if (!found)
        error_set(error, "%s %s: %s; %s", check->option, name, check->fault, check->remedy);
    buffer_release(&near);
    free(names.items);
    return found;
}

bool selection_check(const Selection *selection, const Report *report, Error *error)
{
    static const NameCheck about = {"--about", "nothing in this report has that name",
                                    "--all shows every row", has_about_name};
    static const NameCheck sort = {"--sort", "no table shown has such a column",
                                   "`vmstats tables` lists the columns", has_sort_column};
    return check_name(selection, report, selection->about, &about, error) &&
           check_name(selection, report, selection->sort, &sort, error);
}
