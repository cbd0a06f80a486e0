/* A table's rows and cells, and whether a change in one is for the better or the worse. */
#include "vmstats/tables/report.h"
#include "vmstats/tables/thresholds.h"

#include <assert.h>
#include <math.h>

const Better lower_is_better = BETTER_LOWER, neither_is_better = BETTER_NEITHER;

const Column overview_columns[] = {{"value", "Value", UNIT_BY_ROW, BETTER_NEITHER, .detail = false},
                                   {0}};

const Column cost_columns[] = {{"count", "Count", UNIT_COUNT, BETTER_LOWER, .detail = false},
                               {"share", "Share", UNIT_SHARE, BETTER_NEITHER, .detail = false},
                               {0}};

const Column tally_columns[] = {{"count", "Count", UNIT_COUNT, BETTER_NEITHER, .detail = false},
                                {"share", "Share", UNIT_SHARE, BETTER_NEITHER, .detail = false},
                                {0}};

const char *table_short_id(const Table *table)
{
    return table->id + strlen(table->section->schema->id) + 1;
}

Row *table_row(Table *table, Text key)
{
    Section *section = table->section;
    if (!text_is_printable(key))
        key = text_of(arena_copy_printable(&section->arena, key));
    size_t number = names_intern(&table->keys, key);
    if (number < table->rows_by_key.count)
        return table->rows_by_key.items[number];

    Arena *arena = table->spec->large ? &table->arena : &section->arena;
    Row *row = arena_new(arena, 1, sizeof *row);
    row->table = table;
    row->key = table->keys.keys.items[number].at;
    row->cells = arena_new(arena, table->column_count * section->run_count, sizeof(Cell));
    row->weight = 1;
    *LIST_APPEND(table->rows_by_key) = row;
    *LIST_APPEND(table->rows) = row;
    return row;
}

Row *table_find_row(const Table *table, const char *key)
{
    size_t number = table ? names_find(&table->keys, text_of(key)) : NAME_ABSENT;
    return number == NAME_ABSENT ? NULL : table->rows_by_key.items[number];
}

void table_free_rows(Table *table)
{
    free(table->rows.items);
    free(table->rows_by_key.items);
    memset(&table->rows, 0, sizeof table->rows);
    memset(&table->rows_by_key, 0, sizeof table->rows_by_key);
    names_release(&table->keys);
    arena_release(&table->arena);
}

size_t table_column(const Table *table, const char *column)
{
    for (size_t i = 0; i < table->column_count; i++) {
        const char *id = table->spec->columns[i].id;
        if (*id == *column && strcmp(id, column) == 0)
            return i;
    }
    return NAME_ABSENT;
}

uint64_t section_sum(Section *section, uint64_t a, uint64_t b)
{
    uint64_t sum = 0;
    section->overflowed |= __builtin_add_overflow(a, b, &sum);
    return sum;
}

uint64_t table_total(Table *table)
{
    uint64_t total = 0;
    for (size_t i = 0; i < table->rows.count; i++)
        total = section_sum(table->section, total, table->rows.items[i]->cells->magnitude);
    return total;
}

Cell *row_cell(const Row *row, const char *column)
{
    size_t number = table_column(row->table, column);
    assert(number != NAME_ABSENT);
    return row_cells(row, number);
}

double row_number(const Row *row, const char *column)
{
    return cell_number(row_cell(row, column));
}

void row_set(Row *row, const char *column, Cell cell)
{
    *row_cell(row, column) = cell;
}

void row_add(Row *row, const char *column, uint64_t count)
{
    Cell *cell = row_cell(row, column);
    *cell = cell_of_count(section_sum(row->table->section, cell->magnitude, count));
}

void row_set_ratio(Row *row, const char *column, double top, double bottom)
{
    row_set(row, column, bottom != 0 ? cell_of_real(top / bottom) : (Cell){0});
}

void row_set_text(Row *row, const char *column, Text text)
{
    const char *copy = arena_copy_printable(&row->table->section->arena, text);
    row_set(row, column, (Cell){.kind = CELL_TEXT, .text = copy});
}

Unit row_unit(const Row *row, size_t column)
{
    Unit unit = row->table->spec->columns[column].unit;
    return unit == UNIT_BY_ROW ? row->metric->unit : unit;
}

Better row_better(const Row *row, size_t column)
{
    const Column *spec = &row->table->spec->columns[column];
    if (row->table->only_moved)
        return BETTER_NEITHER;
    if (column == 0 && row->better)
        return *row->better;
    return spec->unit == UNIT_BY_ROW ? row->metric->better : spec->better;
}

const Floors *floors_of(const Schema *schema)
{
    static const Floors of_work = FLOORS_OF_WORK;
    static const Floors of_code = FLOORS_OF_SIZE;
    static const Floors of_events = FLOORS_OF_EVENTS;
    return schema->measure == MEASURE_SIZE   ? &of_code
           : schema->measure == MEASURE_WORK ? &of_work
                                             : &of_events;
}

static bool reaches_floors(const Row *row, size_t column, double base, double head)
{
    const Floors *floors = floors_of(row->table->section->schema);
    Unit unit = row_unit(row, column);
    bool is_total = row->metric || strcmp(row->table->spec->id, PARTS_TABLE) == 0;
    double size = fabs(head - base);
    if (is_total && row->table->section->schema->measure == MEASURE_EVENTS)
        return false;
    if (unit_is_fraction(unit))
        return size >= floors->points;
    return size >= (is_total ? floors->of_total * fabs(base) : floors->of_row * fmax(base, head)) &&
           (!unit_is_amount(unit) || size >= floors->events);
}

Tone row_tone(const Row *row, size_t column, size_t run)
{
    const Cell *cells = row_cells(row, column);
    double base = cell_nearest(&cells[0], &cells[run]);
    double head = cell_nearest(&cells[run], &cells[0]);
    bool counts = cell_changed(&cells[0], &cells[run]) &&
                  (cells[run].has_p || reaches_floors(row, column, base, head));
    const Section *section = row->table->section;
    Tone tone = counts && cell_is_judged(&cells[run], head - base)
                    ? tone_of(row_better(row, column), head - base)
                    : TONE_NEUTRAL;
    return tone == TONE_BETTER && section->work_is_in_doubt[run] ? TONE_NEUTRAL : tone;
}

const char *row_topic(const Row *row)
{
    return row->topic ? row->topic : row->key;
}

Text row_field(const Row *row, const char *name)
{
    const Text *value = fields_find(row->fields, row->field_count, text_of(name));
    return value ? *value : text_of(!row->fields && strcmp(name, "row") == 0 ? row->key : "");
}

bool row_column_changed(const Row *row, size_t column)
{
    const Cell *cells = row_cells(row, column);
    for (size_t run = 1; run < row->table->section->run_count; run++) {
        if (cell_changed(&cells[0], &cells[run]))
            return true;
    }
    return false;
}

bool row_changed(const Row *row)
{
    for (size_t column = 0; column < row->table->column_count; column++) {
        /* A share moves whenever another row does, and a line number with any edit above it. */
        Unit unit = row_unit(row, column);
        bool own_figure = unit_is_amount(unit) || unit == UNIT_RATE || unit == UNIT_RATIO;
        if ((own_figure || column == 0) && row_column_changed(row, column))
            return true;
    }
    return false;
}
