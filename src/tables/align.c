#include "vmstats/tables/align.h"

#include "vmstats/tables/pair.h"

/* A row as the latest section that had it gave it, with what pairing looks at. */
typedef struct {
    Row row;
    Cell first_cell;
    Arena strings;
    size_t section; /* its number in the sequence */
} LatestRow;

/* By the row's number in its table of Aligner.first. */
typedef LIST(LatestRow *) LatestRows;

struct Aligner {
    Section *first;          /* each row as it first came */
    LIST(LatestRows) latest; /* by the table's number there */
    FunctionNames functions; /* of the previous section */
    size_t section_count;
};

bool rows_can_move(const TableSpec *spec)
{
    static const char *const fields[] = {"{function}", "{file}", "{line}", "{callee}", "{offset}"};
    for (size_t i = 0; spec->key && i < COUNT_OF(fields); i++) {
        if (strstr(spec->key, fields[i]))
            return true;
    }
    return false;
}

Aligner *aligner_new(const Schema *schema)
{
    Aligner *aligner = memory_new(1, sizeof *aligner);
    aligner->first = section_new(schema, 1);
    return aligner;
}

static void note_latest(LatestRow *latest, const Row *row, size_t section)
{
    if (!latest->row.key || strcmp(latest->row.key, row->key) != 0) {
        Arena *strings = &latest->strings;
        arena_release(strings);
        Field *fields = arena_new(strings, row->field_count, sizeof *fields);
        for (size_t i = 0; i < row->field_count; i++)
            fields[i] = (Field){text_of(arena_copy(strings, row->fields[i].name)),
                                text_of(arena_copy(strings, row->fields[i].value))};
        latest->row.key = arena_copy(strings, text_of(row->key));
        latest->row.fields = row->fields ? fields : NULL;
        latest->row.field_count = row->field_count;
    }
    latest->row.place.line = row->place.line;
    latest->first_cell = cell_of_real(cell_number(row->cells));
    latest->row.cells = &latest->first_cell;
    latest->section = section;
}

/* One table of one section, while its rows find their partners. */
typedef struct {
    Table *table, *first;
    LatestRows *latest;
    size_t *numbers; /* for each of rows_by_key: its partner among the latest, or NAME_ABSENT */
} Alignment;

/* Pairs the rows without a partner: with those of the previous section if `functions` is given,
 * or else with those that it lacked, of which none counts as renamed. */
static void find_partners(const Aligner *aligner, const Alignment *alignment,
                          const FunctionNames *functions)
{
    LIST(const Row *) sides[2] = {{0}, {0}};
    LIST(size_t) numbers[2] = {{0}, {0}};
    Names keys = {0};
    for (size_t i = 0; i < alignment->latest->count; i++) {
        const LatestRow *latest = alignment->latest->items[i];
        bool was_in_previous = latest->section + 1 == aligner->section_count;
        if (was_in_previous == (functions != NULL) &&
            names_intern(&keys, text_of(latest->row.key)) == sides[0].count) {
            *LIST_APPEND(sides[0]) = &latest->row;
            *LIST_APPEND(numbers[0]) = i;
        }
    }
    for (size_t i = 0; i < alignment->table->rows_by_key.count; i++) {
        if (alignment->numbers[i] == NAME_ABSENT) {
            *LIST_APPEND(sides[1]) = alignment->table->rows_by_key.items[i];
            *LIST_APPEND(numbers[1]) = i;
        }
    }
    size_t *partners = memory_new(sides[1].count, sizeof *partners);
    pair_rows((PairingSide){sides[0].items, sides[0].count, &aligner->functions},
              (PairingSide){sides[1].items, sides[1].count, functions}, partners);
    for (size_t i = 0; i < numbers[1].count; i++) {
        if (partners[i] < numbers[0].count)
            alignment->numbers[numbers[1].items[i]] = numbers[0].items[partners[i]];
    }
    free(partners);
    names_release(&keys);
    for (size_t side = 0; side < COUNT_OF(sides); side++) {
        free(sides[side].items);
        free(numbers[side].items);
    }
}

/* Returns the new row's number. */
static size_t add_first(const Alignment *alignment, const Row *row)
{
    Buffer key = {0};
    buffer_add_string(&key, row->key);
    for (size_t copy = 2; table_find_row(alignment->first, key.bytes); copy++) {
        buffer_truncate(&key, 0);
        buffer_format(&key, "%s (%zu)", row->key, copy);
    }
    row_copy_fields(table_row(alignment->first, buffer_text(&key)), row);
    buffer_release(&key);
    LatestRow *latest = *LIST_APPEND(*alignment->latest) = memory_new(1, sizeof *latest);
    latest->row.table = alignment->first;
    return alignment->latest->count - 1;
}

static void take_first_keys(const Aligner *aligner, const Alignment *alignment)
{
    Table *table = alignment->table;
    Names keys = {0};
    for (size_t i = 0; i < table->rows_by_key.count; i++) {
        Row *row = table->rows_by_key.items[i];
        size_t number = alignment->numbers[i];
        number = number == NAME_ABSENT ? add_first(alignment, row) : number;
        note_latest(alignment->latest->items[number], row, aligner->section_count);
        const Row *first = alignment->first->rows_by_key.items[number];
        if (strcmp(row->key, first->key) != 0) {
            row->former_key = arena_copy(&table->section->arena, text_of(row->key));
            row_copy_fields(row, first);
        }
        names_intern(&keys, text_of(first->key));
        row->key = keys.keys.items[i].at;
    }
    names_release(&table->keys);
    table->keys = keys;
}

static void align_table(Aligner *aligner, Table *table, const FunctionNames *functions)
{
    Table *first = section_table_of(aligner->first, table->spec, table->subject);
    size_t number = names_find(&aligner->first->table_ids, text_of(table_short_id(first)));
    if (number == aligner->latest.count)
        (void)LIST_APPEND(aligner->latest);
    Alignment alignment = {table, first, &aligner->latest.items[number],
                           memory_new(table->rows_by_key.count, sizeof(size_t))};
    for (size_t i = 0; i < table->rows_by_key.count; i++)
        alignment.numbers[i] = NAME_ABSENT;
    find_partners(aligner, &alignment, functions);
    find_partners(aligner, &alignment, NULL);
    take_first_keys(aligner, &alignment);
    free(alignment.numbers);
}

void aligner_align(Aligner *aligner, Section *section)
{
    FunctionNames functions = {0};
    function_names_add(&functions, section);
    for (size_t i = 0; i < section->tables.count; i++) {
        if (rows_can_move(section->tables.items[i]->spec))
            align_table(aligner, section->tables.items[i], &functions);
    }
    names_release(&aligner->functions);
    aligner->functions = functions;
    aligner->section_count++;
}

void aligner_free(Aligner *aligner)
{
    for (size_t table = 0; table < aligner->latest.count; table++) {
        LatestRows *rows = &aligner->latest.items[table];
        for (size_t i = 0; i < rows->count; i++) {
            arena_release(&rows->items[i]->strings);
            free(rows->items[i]);
        }
        free(rows->items);
    }
    free(aligner->latest.items);
    names_release(&aligner->functions);
    section_free(aligner->first);
    free(aligner);
}
