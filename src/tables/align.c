/* Keeps each row of a history as it first came and as it last came. A new run is paired with the
 * last, and takes its keys from the first. */
#include "vmstats/tables/align.h"

/* A row as the latest section that had it gave it, with what pairing looks at. */
typedef struct {
    Row row; /* first, so that a paired row leads back here */
    Cell first_cell;
    Arena strings;
    size_t section;   /* its number in the sequence */
    const Row *first; /* in Aligner.first */
} LatestRow;

struct Aligner {
    Section *first; /* each row as it first came */
    LIST(LatestRow *) latest;
    size_t section_count;
};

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

/* Fills in those of `partners` that are NULL: from the rows of the previous section, or else from
 * those that it lacked, of which none counts as renamed. */
static void find_partners(const Aligner *aligner, const RowList *rows, LatestRow **partners,
                          bool in_previous)
{
    RowList earlier = {0};
    RowList later = {0};
    for (size_t i = 0; i < rows->count; i++) {
        if (!partners[i])
            *LIST_APPEND(later) = rows->items[i];
    }
    for (size_t i = 0; later.count && i < aligner->latest.count; i++) {
        const LatestRow *latest = aligner->latest.items[i];
        if ((latest->section + 1 == aligner->section_count) == in_previous)
            *LIST_APPEND(earlier) = &latest->row;
    }
    size_t *numbers = pair_rows(&earlier, &later, (PairingHints){.finds_renames = in_previous});
    for (size_t i = 0, at = 0; i < rows->count; i++) {
        size_t number = partners[i] ? NAME_ABSENT : numbers[at++];
        if (number < earlier.count)
            partners[i] = (LatestRow *)earlier.items[number];
    }
    free(numbers);
    free(earlier.items);
    free(later.items);
}

static LatestRow *add_first(Aligner *aligner, const Row *row)
{
    Table *table = section_table_of(aligner->first, row->table->spec, row->table->subject);
    Row *first = table_new_row(table, row->key);
    row_copy_fields(first, row);
    LatestRow *latest = *LIST_APPEND(aligner->latest) = memory_new(1, sizeof *latest);
    *latest = (LatestRow){.row.table = table, .first = first};
    return latest;
}

/* `partners` has one for each of the table's rows_by_key. */
static void take_first_keys(Aligner *aligner, Table *table, LatestRow *const *partners)
{
    Names keys = {0};
    for (size_t i = 0; i < table->rows_by_key.count; i++) {
        Row *row = table->rows_by_key.items[i];
        LatestRow *latest = partners[i] ? partners[i] : add_first(aligner, row);
        note_latest(latest, row, aligner->section_count);
        if (strcmp(row->key, latest->first->key) != 0) {
            row->former_key = arena_copy(&table->section->arena, text_of(row->key));
            row_copy_fields(row, latest->first);
        }
        names_intern(&keys, text_of(latest->first->key));
        row->key = keys.keys.items[i].at;
    }
    names_release(&table->keys);
    table->keys = keys;
}

void aligner_align(Aligner *aligner, Section *section)
{
    RowList rows = {0};
    for (size_t i = 0; i < section->tables.count; i++) {
        const Table *table = section->tables.items[i];
        size_t count = rows_can_move(table->spec) ? table->rows_by_key.count : 0;
        for (size_t at = 0; at < count; at++)
            *LIST_APPEND(rows) = table->rows_by_key.items[at];
    }
    LatestRow **partners = memory_new(rows.count, sizeof(LatestRow *));
    find_partners(aligner, &rows, partners, true);
    find_partners(aligner, &rows, partners, false);
    for (size_t at = 0; at < rows.count; at += rows.items[at]->table->rows_by_key.count)
        take_first_keys(aligner, rows.items[at]->table, partners + at);
    aligner->section_count++;
    free(partners);
    free(rows.items);
}

void aligner_free(Aligner *aligner)
{
    for (size_t i = 0; i < aligner->latest.count; i++) {
        arena_release(&aligner->latest.items[i]->strings);
        free(aligner->latest.items[i]);
    }
    free(aligner->latest.items);
    section_free(aligner->first);
    free(aligner);
}
