/* Sets the sections of several runs side by side: a row for each row that pairing finds, and a cell
 * for each run, which is the median of its repetitions. */
#include "join.h"

#include "vmstats/tables/coverage.h"
#include "vmstats/tables/pair.h"

#include <assert.h>
#include <math.h>

typedef struct {
    const Series *runs;
    size_t run_count;
    RankTests *tests;
    RepeatedCells base, other;

    RowList latest; /* for each joined row, that of the last run that has it */
    RowList by_run; /* for each joined row, that of each run, or NULL */

    const Table **tables; /* of the row in hand, in every repetition of every run; or NULL */
    const Row **rows;     /* likewise */
} Joiner;

/* Adds a row like this one, but for its cells. */
static Row *add_row_like(Table *table, const Row *model)
{
    Section *section = table->section;
    Row *row = table_new_row(table, model->key);
    row_copy_fields(row, model);
    row->metric = model->metric;
    row->better = model->better;
    row->rank = model->rank;
    row->own = model->own;
    row->role = model->role;
    row->weight = model->weight;
    row->topic = arena_copy_string(&section->arena, model->topic);
    row->phrase = arena_copy_string(&section->arena, model->phrase);
    row->note = arena_copy_string(&section->arena, model->note);
    row->advice = arena_copy_string(&section->arena, model->advice);
    return row;
}

void join_copy_table(Section *into, const Table *table)
{
    Table *copy = section_table_of(into, table->spec, table->subject);
    for (size_t i = 0; i < table->rows.count; i++) {
        Row *row = add_row_like(copy, table->rows.items[i]);
        for (size_t column = 0; column < table->column_count; column++) {
            Cell *cell = &row->cells[column];
            *cell = table->rows.items[i]->cells[column];
            if (cell->kind == CELL_TEXT)
                cell->text = arena_copy_string(&into->arena, cell->text);
        }
    }
}

/* ---- Folding ---- */

/* Stands in a folded row for a repetition that lacks the row. */
static const Cell lacking = {.kind = CELL_TEXT, .text = NULL};

static bool is_foldable(const TableSpec *spec)
{
    return spec->large && !rows_can_move(spec);
}

void join_fold(Section *folded, size_t position, Section *repetition)
{
    for (size_t i = 0; i < repetition->tables.count; i++) {
        Table *table = repetition->tables.items[i];
        if (!is_foldable(table->spec))
            continue;
        Table *into = section_table_of(folded, table->spec, table->subject);
        for (size_t at = 0; at < table->rows.count; at++) {
            const Row *own = table->rows.items[at];
            Row *row = table_find_row(into, own->key);
            if (!row) {
                row = add_row_like(into, own);
                for (size_t cell = 0; cell < table->column_count * folded->run_count; cell++)
                    row->cells[cell] = lacking;
            }
            for (size_t column = 0; column < table->column_count; column++)
                row_cells(row, column)[position] = own->cells[column];
        }
        table_free_rows(table);
    }
}

/* The cell of a repetition, in its own row or a folded one. NULL if it lacks the row. */
static const Cell *cell_in(const Series *run, size_t position, const Row *row, size_t column)
{
    if (!row || row->table->section != run->folded)
        return row ? &row->cells[column] : NULL;
    const Cell *cell = &row_cells(row, column)[position];
    return cell->kind == lacking.kind && cell->text == lacking.text ? NULL : cell;
}

/* ---- Rows ---- */

/* Also finds a table without rows, which may still say what is unlisted. */
static Table *counterpart(const Section *section, const Table *table)
{
    size_t number = names_find(&section->table_ids, text_of(table_short_id(table)));
    return number == NAME_ABSENT ? NULL : section->tables_by_id.items[number];
}

/* Adds one row for each key that the table has in any repetition: the largest. */
static void add_distinct_rows(RowList *rows, const Series *run, const Table *like)
{
    size_t first = rows->count;
    Names keys = {0};
    bool is_folded = run->folded && is_foldable(like->spec);
    size_t count = is_folded ? 1 : run->sections.count;
    for (size_t i = 0; i < count; i++) {
        const Table *table = counterpart(is_folded ? run->folded : run->sections.items[i], like);
        for (size_t at = 0; table && at < table->rows.count; at++) {
            const Row *row = table->rows.items[at];
            size_t number = first + (count == 1 ? at : names_intern(&keys, text_of(row->key)));
            if (number == rows->count)
                *LIST_APPEND(*rows) = row;
            else if (cell_number(row->cells) > cell_number(rows->items[number]->cells))
                rows->items[number] = row;
        }
    }
    names_release(&keys);
}

/* Makes the row a part of the joined row of this number, or of a new one if there is none. */
static void add_to_joined(Joiner *joiner, size_t number, size_t run, const Row *row)
{
    if (number >= joiner->latest.count) {
        number = joiner->latest.count;
        *LIST_APPEND(joiner->latest) = NULL;
        for (size_t other = 0; other < joiner->run_count; other++)
            *LIST_APPEND(joiner->by_run) = NULL;
    }
    assert(joiner->by_run.items);
    joiner->latest.items[number] = joiner->by_run.items[number * joiner->run_count + run] = row;
}

/* Takes either one table whose rows go by their keys, or all those whose rows can move. */
static void pair_runs(Joiner *joiner, Table *const *tables, size_t count)
{
    Names keys = {0};
    joiner->latest.count = joiner->by_run.count = 0;
    for (size_t run = 0; run < joiner->run_count; run++) {
        RowList rows = {0};
        for (size_t i = 0; i < count; i++)
            add_distinct_rows(&rows, &joiner->runs[run], tables[i]);
        /* From the third run on, the earlier rows are of several versions of the source. */
        PairingHints hints = {true,
                              {run == 1 ? joiner->runs->sources : NULL, joiner->runs[run].sources}};
        size_t *partners =
            rows_can_move(tables[0]->spec) ? pair_rows(&joiner->latest, &rows, hints) : NULL;
        for (size_t i = 0; i < rows.count; i++)
            add_to_joined(joiner,
                          partners ? partners[i] : names_intern(&keys, text_of(rows.items[i]->key)),
                          run, rows.items[i]);
        free(partners);
        free(rows.items);
    }
    names_release(&keys);
}

/* ---- Cells ---- */

/* The cell of a row that a repetition's table lacks. The table may be NULL. */
static Cell absent_cell(const Table *table, const Row *row, size_t column)
{
    const double *bound = table ? table_find_unlisted(table, row) : NULL;
    if (bound)
        return column == 0 ? cell_of_bound(*bound) : (Cell){0};
    Unit unit = row_unit(row, column);
    if (row->table->spec->absent_is_unknown)
        return (Cell){0};
    return unit_is_amount(unit) ? cell_of_count(0) : cell_of_real(unit == UNIT_SHARE ? 0 : NAN);
}

/* The cell of the run whose repetitions start at `first`. Leaves their values in `repetitions`. */
static Cell combine(const Joiner *joiner, size_t first, const Series *run, const Row *row,
                    size_t column, RepeatedCells *repetitions)
{
    Unit unit = row_unit(row, column);
    repeated_cells_clear(repetitions);
    for (size_t i = first; i < first + run->sections.count && unit != UNIT_CUMULATIVE; i++) {
        const Cell *own = cell_in(run, i - first, joiner->rows[i], column);
        Cell cell = own ? *own : absent_cell(joiner->tables[i], row, column);
        if (cell.kind == CELL_TEXT)
            cell.text = arena_copy_string(&row->table->section->arena, cell.text);
        bool has_no_median = cell.kind != CELL_NULL && (unit == UNIT_TEXT || unit == UNIT_NUMBER);
        if (!run->repeated || has_no_median)
            return cell;
        repeated_cells_add(repetitions, cell);
    }
    return repeated_cells_median(repetitions);
}

static void fill_column(Joiner *joiner, Row *row, size_t column)
{
    Cell *cells = row_cells(row, column);
    const RepeatedCells *base = &joiner->base;
    const RepeatedCells *other = &joiner->other;
    for (size_t run = 0, first = 0; run < joiner->run_count;
         first += joiner->runs[run++].sections.count) {
        cells[run] = combine(joiner, first, &joiner->runs[run], row, column,
                             run ? &joiner->other : &joiner->base);
        cells[run].has_p = run > 0 && base->values.count >= LEAST_REPETITIONS &&
                           other->values.count >= LEAST_REPETITIONS;
        if (cells[run].has_p)
            cells[run].p = mann_whitney(joiner->tests, base->values.items, base->values.count,
                                        other->values.items, other->values.count);
    }
}

static void add_joined_row(Joiner *joiner, Table *table, size_t number)
{
    const Row *const *by_run = &joiner->by_run.items[number * joiner->run_count];
    Row *row = add_row_like(table, joiner->latest.items[number]);
    if (by_run[0] && strcmp(by_run[0]->key, row->key) != 0)
        row->former_key = arena_copy_string(&table->section->arena, by_run[0]->key);
    for (size_t run = 0, at = 0; run < joiner->run_count; run++) {
        const Row *own = by_run[run];
        row->weight = own ? fmax(row->weight, own->weight) : row->weight;
        bool is_folded = own && own->table->section == joiner->runs[run].folded;
        for (size_t i = 0; i < joiner->runs[run].sections.count; i++, at++)
            joiner->rows[at] = own && !is_folded && own->table != joiner->tables[at]
                                   ? table_find_row(joiner->tables[at], own->key)
                                   : own;
    }
    for (size_t column = 0; column < table->column_count; column++)
        fill_column(joiner, row, column);
}

/* ---- Tables ---- */

/* Finds the row's table in every repetition, and returns that of the joined section. */
static Table *enter_table(Joiner *joiner, const Section *joined, const Row *row)
{
    for (size_t run = 0, at = 0; run < joiner->run_count; run++) {
        const Series *series = &joiner->runs[run];
        for (size_t i = 0; i < series->sections.count; i++)
            joiner->tables[at++] = counterpart(series->sections.items[i], row->table);
    }
    return counterpart(joined, row->table);
}

/* The last run's rows come first, so that they keep their keys where a row that is gone had one. */
static void fill_tables(Joiner *joiner, Table *const *tables, size_t count)
{
    pair_runs(joiner, tables, count);
    Table *table = NULL;
    for (int is_gone = 0; is_gone < 2; is_gone++) {
        for (size_t i = 0; i < joiner->latest.count; i++) {
            const Row *row = joiner->latest.items[i];
            if ((joiner->by_run.items[(i + 1) * joiner->run_count - 1] == NULL) != is_gone)
                continue;
            if (!table || strcmp(table->id, row->table->id) != 0)
                table = enter_table(joiner, tables[0]->section, row);
            add_joined_row(joiner, table, i);
        }
    }
}

static void add_tables(Section *joined, const Section *from)
{
    joined->detail = from->detail;
    for (size_t i = 0; i < from->tables.count; i++) {
        const Table *table = from->tables.items[i];
        if (!table->spec->never_compared && !counterpart(joined, table))
            section_table_of(joined, table->spec, table->subject);
    }
}

static void add_unbounded_tables(Section *joined, const Section *from)
{
    for (size_t i = 0; i < from->tables_by_id.count; i++) {
        const Table *table = from->tables_by_id.items[i];
        if (table_may_lack_any_row(table))
            table_add_unlisted(section_table_of(joined, table->spec, table->subject), NULL,
                               INFINITY);
    }
}

Section *join(const Schema *schema, const Series *runs, size_t run_count, RankTests *tests)
{
    Section *joined = section_new(schema, run_count);
    Joiner joiner = {.runs = runs, .run_count = run_count, .tests = tests};
    size_t section_count = 0;
    for (size_t run = 0; run < run_count; run++) {
        coverage_join(joined, run, runs[run].sections.items, runs[run].sections.count);
        for (size_t i = 0; i < runs[run].sections.count; i++, section_count++)
            add_tables(joined, runs[run].sections.items[i]);
    }
    joiner.tables = memory_new(section_count, sizeof(const Table *));
    joiner.rows = memory_new(section_count, sizeof(const Row *));
    LIST(Table *) moving = {0};
    for (size_t i = 0; i < joined->tables.count; i++) {
        if (rows_can_move(joined->tables.items[i]->spec))
            *LIST_APPEND(moving) = joined->tables.items[i];
        else
            fill_tables(&joiner, &joined->tables.items[i], 1);
    }
    if (moving.count)
        fill_tables(&joiner, moving.items, moving.count);
    for (const Series *run = runs; run < runs + run_count; run++) {
        for (size_t i = 0; i < run->sections.count; i++)
            add_unbounded_tables(joined, run->sections.items[i]);
    }

    free(moving.items);
    free(joiner.tables);
    free(joiner.rows);
    free(joiner.latest.items);
    free(joiner.by_run.items);
    repeated_cells_release(&joiner.base);
    repeated_cells_release(&joiner.other);
    return joined;
}
