/* A section's tables: making and finding them, and putting them and their rows in order. */
#include "vmstats/tables/pair.h"
#include "vmstats/tables/peers.h"

#include <assert.h>
#include <math.h>

Section *section_new(const Schema *schema, size_t run_count)
{
    Section *section = memory_new(1, sizeof *section);
    section->schema = schema;
    section->run_count = run_count;
    section->work_is_in_doubt = arena_new(&section->arena, run_count, sizeof(bool));
    section->vm_changed = arena_new(&section->arena, run_count, sizeof(bool));
    return section;
}

void section_free(Section *section)
{
    if (!section)
        return;
    for (size_t i = 0; i < section->tables_by_id.count; i++) {
        Table *table = section->tables_by_id.items[i];
        table_free_rows(table);
        map_release(&table->unlisted.bounds);
    }
    free(section->tables.items);
    free(section->tables_by_id.items);
    peers_forget(section);
    free(section->gaps.items);
    names_release(&section->table_ids);
    map_release(&section->file_keys);
    warnings_release(&section->warnings);
    arena_release(&section->arena);
    free(section);
}

Table *section_table_of(Section *section, const TableSpec *spec, const char *subject)
{
    Buffer id = {0};
    buffer_add_replacing(&id, text_of(spec->id), "*", subject ? subject : "");
    size_t number = names_intern(&section->table_ids, buffer_text(&id));
    buffer_release(&id);
    if (number < section->tables_by_id.count)
        return section->tables_by_id.items[number];

    Arena *arena = &section->arena;
    Table *table = arena_new(arena, 1, sizeof *table);
    *table = (Table){.section = section, .spec = spec, .title = spec->title};
    table->id =
        arena_format(arena, "%s.%s", section->schema->id, section->table_ids.keys.items[number].at);
    if (subject) {
        table->subject = arena_copy(arena, text_of(subject));
        Buffer title = {0};
        buffer_add_replacing(&title, text_of(spec->title), "{subject}", subject);
        if (!strstr(spec->title, "{subject}"))
            buffer_format(&title, " %s", subject);
        table->title = buffer_move_to(&title, arena);
    }
    while (spec->columns[table->column_count].id)
        table->column_count++;
    *LIST_APPEND(section->tables_by_id) = table;
    *LIST_APPEND(section->tables) = table;
    return table;
}

static const TableSpec *declared(const Section *section, const char *id)
{
    const TableSpec *spec = section->schema->tables;
    while (spec->id && strcmp(spec->id, id) != 0)
        spec++;
    assert(spec->id);
    return spec;
}

Table *section_table(Section *section, const char *id)
{
    size_t number = names_find(&section->table_ids, text_of(id));
    return number == NAME_ABSENT ? section_table_of(section, declared(section, id), NULL)
                                 : section->tables_by_id.items[number];
}

Table *section_subject_table(Section *section, const char *id, Text subject)
{
    Buffer printable = {0};
    buffer_add_printable(&printable, subject, "");
    Table *table = section_table_of(section, declared(section, id), buffer_string(&printable));
    buffer_release(&printable);
    return table;
}

Row *section_metric_row(Section *section, Text key)
{
    const Metric *metric = section->schema->metrics;
    while (metric->key && !text_is(key, metric->key))
        metric++;
    if (!metric->key)
        return NULL;
    Row *row = table_row(section_table(section, "overview"), key);
    row->metric = metric;
    row->rank = (double)(metric - section->schema->metrics);
    return row;
}

void section_metric(Section *section, const char *key, Cell value)
{
    if (value.kind == CELL_NULL)
        return;
    Row *row = section_metric_row(section, text_of(key));
    assert(row);
    row->cells[0] = value;
}

Finding finding_about(const Row *row, const char *column)
{
    return (Finding){.table = row->table->id,
                     .row = row->key,
                     .column = column,
                     .cited = row,
                     .place = row->place,
                     .advice = row->advice};
}

Table *section_find_table(const Section *section, const char *id)
{
    size_t number = names_find(&section->table_ids, text_of(id));
    Table *table = number == NAME_ABSENT ? NULL : section->tables_by_id.items[number];
    return table && table->rows.count ? table : NULL;
}

Row *section_find_row(const Section *section, const char *id, const char *key)
{
    return table_find_row(section_find_table(section, id), key);
}

double section_metric_value(const Section *section, const char *key)
{
    const Row *row = section_find_row(section, "overview", key);
    return row ? cell_number(row->cells) : NAN;
}

double row_size(const Row *row)
{
    size_t run_count = row->table->section->run_count;
    double base = cell_number(row->cells);
    if (run_count == 1)
        return isnan(base) ? -INFINITY : base;
    double size = 0;
    for (size_t run = 1; run < run_count; run++) {
        /* fmax() passes over the NaN of an unknown side, leaving the known side's value. */
        double head = cell_number(&row->cells[run]);
        if (cell_changed(row->cells, &row->cells[run]))
            size = fmax(size, isnan(head - base) ? fmax(head, base) : fabs(head - base));
    }
    return size;
}

static int compare_rows(const void *left, const void *right)
{
    const Row *a = *(Row *const *)left;
    const Row *b = *(Row *const *)right;
    int order = ORDER_OF(a->rank, b->rank);
    if (a->table->spec->order == ORDER_BY_SIZE)
        order = a->own != b->own ? ORDER_OF(b->own, a->own) : ORDER_OF(b->size, a->size);
    if (order == 0 && a->table->spec->order == ORDER_BY_SIZE)
        order = ORDER_OF(fmax(0, cell_number(b->cells)), fmax(0, cell_number(a->cells)));
    return order ? order : strcmp(a->key, b->key);
}

/* Declared tables keep their order; an added one follows the overview. */
static size_t position_of(const Table *table)
{
    const TableSpec *specs = table->section->schema->tables;
    for (size_t i = 0; specs[i].id; i++) {
        if (table->spec == &specs[i])
            return 2 * i;
    }
    return 1;
}

static int compare_tables(const void *left, const void *right)
{
    const Table *a = *(Table *const *)left;
    const Table *b = *(Table *const *)right;
    if (a->spec == b->spec)
        return strcmp(a->id, b->id);
    return position_of(a) < position_of(b) ? -1 : 1;
}

static void accumulate_shares(Table *table, size_t column)
{
    double sum = 0;
    for (size_t i = 0; i < table->rows.count; i++) {
        sum += row_number(table->rows.items[i], "share");
        *row_cells(table->rows.items[i], column) = cell_of_real(sum > 1 ? 1 : sum);
    }
}

void section_finish(Section *section)
{
    peers_forget(section);
    section->tables.count = 0;
    for (size_t i = 0; i < section->tables_by_id.count; i++) {
        Table *table = section->tables_by_id.items[i];
        if (table->rows.count == 0)
            continue;
        section->tables.items[section->tables.count++] = table;
        if (section->is_for_joining && !rows_can_move(table->spec))
            continue;
        for (size_t row = 0; row < table->rows.count; row++)
            table->rows.items[row]->size = row_size(table->rows.items[row]);
        LIST_SORT(table->rows, compare_rows);
        for (size_t column = 0; column < table->column_count; column++) {
            if (table->spec->columns[column].unit == UNIT_CUMULATIVE && section->run_count == 1)
                accumulate_shares(table, column);
        }
    }
    LIST_SORT(section->tables, compare_tables);
}
