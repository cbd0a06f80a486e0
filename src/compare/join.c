#include "join.h"

#include "repeated_cells.h"
#include "vmstats/tables/pair.h"

#include <assert.h>
#include <math.h>

typedef LIST(const Row *) Rows;

typedef struct {
    const Series *runs;
    size_t run_count;
    FunctionNames *functions; /* for each run */
    RankTests *tests;
    RepeatedCells base, other;

    /* Of the table in hand. */
    const Table **tables; /* for every repetition of every run, in order; NULL where it is absent */
    const Row **rows;     /* likewise, of the row in hand */
    Rows latest;          /* for each joined row, that of the last run that has it */
    Rows by_run;          /* for each joined row, that of each run, or NULL */
} Joiner;

static const char *keep(Section *section, const char *string)
{
    return string ? arena_copy(&section->arena, text_of(string)) : NULL;
}

/* Adds a row like this one, but for its cells. */
static Row *add_row_like(Table *table, const Row *model)
{
    Section *section = table->section;
    Row *row = table_row(table, text_of(model->key));
    row_copy_fields(row, model);
    row->metric = model->metric;
    row->better = model->better;
    row->rank = model->rank;
    row->own = model->own;
    row->role = model->role;
    row->weight = model->weight;
    row->topic = keep(section, model->topic);
    row->phrase = keep(section, model->phrase);
    row->note = keep(section, model->note);
    row->advice = keep(section, model->advice);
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
                cell->text = keep(into, cell->text);
        }
    }
}

/* ---- Rows ---- */

/* One row for each key that any repetition has: the largest. The caller frees `items`. */
static Rows distinct_rows(const Table *const *tables, size_t count)
{
    Rows rows = {0};
    Names keys = {0};
    for (size_t i = 0; i < count; i++) {
        for (size_t at = 0; tables[i] && at < tables[i]->rows.count; at++) {
            const Row *row = tables[i]->rows.items[at];
            size_t number = count == 1 ? at : names_intern(&keys, text_of(row->key));
            if (number == rows.count)
                *LIST_APPEND(rows) = row;
            else if (cell_number(row->cells) > cell_number(rows.items[number]->cells))
                rows.items[number] = row;
        }
    }
    names_release(&keys);
    return rows;
}

static void add_run(Joiner *joiner, size_t run, Rows rows)
{
    size_t *partners = memory_new(rows.count, sizeof *partners);
    const FunctionNames *functions = &joiner->functions[run];
    pair_rows((PairingSide){joiner->latest.items, joiner->latest.count, functions - (run > 0)},
              (PairingSide){rows.items, rows.count, functions}, partners);
    for (size_t i = 0; i < rows.count; i++) {
        if (partners[i] >= joiner->latest.count) {
            partners[i] = joiner->latest.count;
            *LIST_APPEND(joiner->latest) = NULL;
            for (size_t other = 0; other < joiner->run_count; other++)
                *LIST_APPEND(joiner->by_run) = NULL;
        }
        joiner->latest.items[partners[i]] = rows.items[i];
        assert(joiner->by_run.items);
        joiner->by_run.items[partners[i] * joiner->run_count + run] = rows.items[i];
    }
    free(partners);
}

/* ---- Cells ---- */

/* The row may have another run's names, so a file's folder does not count. */
static bool has_fields(const Row *row, const Fields *fields)
{
    for (size_t i = 0; i < fields->count; i++) {
        Field field = fields->items[i];
        Text own = row_field(row, field.name.at);
        if (text_is(field.name, "file") ? !text_same(file_name_of(own), file_name_of(field.value))
                                        : !text_same(own, field.value))
            return false;
    }
    return true;
}

/* The cell of a row that a repetition's table lacks. The table may be NULL. */
static Cell absent_cell(const Table *table, const Row *row, size_t column)
{
    for (size_t i = 0; table && i < table->unlisted.count; i++) {
        const Unlisted *unlisted = &table->unlisted.items[i];
        if (has_fields(row, &unlisted->fields))
            return column == 0 ? cell_of_bound(unlisted->at_most) : (Cell){0};
    }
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
        const Row *own = joiner->rows[i];
        Cell cell = own ? own->cells[column] : absent_cell(joiner->tables[i], row, column);
        if (cell.kind == CELL_TEXT)
            cell.text = keep(row->table->section, cell.text);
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
        row->former_key = keep(table->section, by_run[0]->key);
    for (size_t run = 0, at = 0; run < joiner->run_count; run++) {
        const Row *own = by_run[run];
        row->weight = own ? fmax(row->weight, own->weight) : row->weight;
        for (size_t i = 0; i < joiner->runs[run].sections.count; i++, at++)
            joiner->rows[at] = own && own->table != joiner->tables[at]
                                   ? table_find_row(joiner->tables[at], own->key)
                                   : own;
    }
    for (size_t column = 0; column < table->column_count; column++)
        fill_column(joiner, row, column);
}

/* ---- Tables ---- */

/* Also finds a table without rows, which may still say what is unlisted. */
static const Table *counterpart(const Section *section, const Table *table)
{
    size_t number = names_find(&section->table_ids, text_of(table_short_id(table)));
    return number == NAME_ABSENT ? NULL : section->tables_by_id.items[number];
}

static void fill_table(Joiner *joiner, Table *table)
{
    joiner->latest.count = joiner->by_run.count = 0;
    const Table **tables = joiner->tables;
    for (size_t run = 0; run < joiner->run_count; tables += joiner->runs[run++].sections.count) {
        const Series *series = &joiner->runs[run];
        for (size_t i = 0; i < series->sections.count; i++)
            tables[i] = counterpart(series->sections.items[i], table);
        Rows rows = distinct_rows(tables, series->sections.count);
        add_run(joiner, run, rows);
        free(rows.items);
    }
    for (size_t i = 0; i < joiner->latest.count; i++)
        add_joined_row(joiner, table, i);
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

Section *join(const Schema *schema, const Series *runs, size_t run_count, RankTests *tests)
{
    Section *joined = section_new(schema, run_count);
    Joiner joiner = {.runs = runs, .run_count = run_count, .tests = tests};
    joiner.functions = memory_new(run_count, sizeof *joiner.functions);
    size_t section_count = 0;
    for (size_t run = 0; run < run_count; run++) {
        coverage_join(joined, run, runs[run].sections.items, runs[run].sections.count);
        for (size_t i = 0; i < runs[run].sections.count; i++, section_count++) {
            add_tables(joined, runs[run].sections.items[i]);
            if (run_count > 1)
                function_names_add(&joiner.functions[run], runs[run].sections.items[i]);
        }
    }
    joiner.tables = memory_new(section_count, sizeof(const Table *));
    joiner.rows = memory_new(section_count, sizeof(const Row *));
    for (size_t i = 0; i < joined->tables.count; i++)
        fill_table(&joiner, joined->tables.items[i]);

    for (size_t run = 0; run < run_count; run++)
        names_release(&joiner.functions[run]);
    free(joiner.functions);
    free(joiner.tables);
    free(joiner.rows);
    free(joiner.latest.items);
    free(joiner.by_run.items);
    repeated_cells_release(&joiner.base);
    repeated_cells_release(&joiner.other);
    return joined;
}
