/* What follows from the cells that the counters filled. What a VM's own code has set stays. */
#include "sums.h"
#include "vmstats/tables/template.h"

#include <math.h>

const Meaning *meaning_find(const Meaning *meanings, const char *name)
{
    for (const Meaning *meaning = meanings; meaning && meaning->names; meaning++) {
        if (glob_matches_any(meaning->names, name))
            return meaning;
    }
    return NULL;
}

/* Returns NULL if the table has no such column, or the cell is set. */
static Cell *empty_cell(const Row *row, const char *column)
{
    size_t number = table_column(row->table, column);
    Cell *cell = number == NAME_ABSENT ? NULL : row_cells(row, number);
    return cell && cell->kind == CELL_NULL ? cell : NULL;
}

static Cell quotient(const Cell *top, const Cell *bottom)
{
    return cell_of_real(cell_number(top) / cell_number(bottom));
}

/* ---- What a row is ---- */

/* What describing rows keeps from one table to the next. Empty when zeroed. */
typedef struct {
    Buffer text;
    bool libraries_are_own;
    const Meaning *meanings; /* of the latest table */
    LIST(GlobEnds) ends;     /* of each of those */
} Scratch;

static const Meaning *meaning_of(const Row *row, Scratch *scratch)
{
    const TableSpec *spec = row->table->spec;
    if (!spec->meanings || row->table->section->detail == DETAIL_OVERVIEW)
        return NULL;
    if (scratch->meanings != spec->meanings) {
        scratch->meanings = spec->meanings;
        scratch->ends.count = 0;
        for (const Meaning *meaning = spec->meanings; meaning->names; meaning++)
            *LIST_APPEND(scratch->ends) = glob_ends_of_patterns(meaning->names);
    }
    buffer_truncate(&scratch->text, 0);
    if (spec->meaning_of)
        template_add_text(&scratch->text, spec->meaning_of, row);
    const char *name = spec->meaning_of ? buffer_string(&scratch->text) : row->key;
    GlobEnds ends = glob_ends_of_name(name);
    for (size_t i = 0; i < scratch->ends.count; i++) {
        if (glob_ends_agree(scratch->ends.items[i], ends) &&
            glob_matches_any(spec->meanings[i].names, name))
            return &spec->meanings[i];
    }
    return NULL;
}

static void apply_meaning(Row *row, const Meaning *meaning)
{
    row->note = row->note ? row->note : meaning->text;
    row->advice = row->advice ? row->advice : meaning->advice;
    row->better = row->better ? row->better : meaning->better;
    row->role = row->role != ROLE_CAUSE ? row->role : meaning->role;
    row->weight *= meaning->weight > 0 ? meaning->weight : 1;
    if (meaning->text && empty_cell(row, "meaning"))
        row_set_text(row, "meaning", text_of(meaning->text));
}

static void set_topic(Row *row, const Meaning *meaning, Buffer *scratch)
{
    const char *template = row->table->spec->topic;
    template = template ? template : meaning ? meaning->topic : NULL;
    if (row->topic || !template)
        return;
    buffer_truncate(scratch, 0);
    template_add_topic(scratch, template, row);
    if (scratch->size)
        row->topic = arena_copy(&row->table->section->arena, buffer_text(scratch));
}

static void set_rank(Row *row, const Meaning *meaning)
{
    const TableSpec *spec = row->table->spec;
    uint64_t number = 0;
    if (spec->order == ORDER_BY_MEANING)
        row->rank = meaning ? (double)(meaning - spec->meanings) : INFINITY;
    else if (spec->order == ORDER_BY_NUMBER)
        row->rank = text_to_number(text_of(row->key), &number) ? (double)number : INFINITY;
}

static bool has_place(const Row *row)
{
    return row->place.file || row->place.function;
}

static bool has_own_code(const Section *section)
{
    for (size_t i = 0; i < section->tables_by_id.count; i++) {
        const Table *table = section->tables_by_id.items[i];
        for (size_t at = 0; at < table->rows.count; at++) {
            if (has_place(table->rows.items[at]) &&
                table->rows.items[at]->place.origin == ORIGIN_OWN)
                return true;
        }
    }
    return false;
}

static void describe_place(Row *row, bool libraries_are_own)
{
    Location *place = &row->place;
    const Origins *origins = row->table->section->schema->origins;
    if (!has_place(row))
        return;
    if (!place->line && table_column(row->table, "line") != NAME_ABSENT)
        place->line = row_cell(row, "line")->magnitude;
    row->own = origins && (place->origin == ORIGIN_OWN ||
                           (place->origin == ORIGIN_LIBRARY && libraries_are_own));
    if (origins && !row->own)
        row->weight *=
            place->origin == ORIGIN_LIBRARY ? origins->library_weight : origins->runtime_weight;
}

static void fill_quotients(Row *row)
{
    const Column *columns = row->table->spec->columns;
    for (size_t i = 0; columns[i].id; i++) {
        if (!columns[i].top || row_cells(row, i)->kind != CELL_NULL)
            continue;
        Cell top = sum_of_columns(row, columns[i].top);
        Cell bottom = columns[i].bottom ? sum_of_columns(row, columns[i].bottom) : top;
        Cell cell = columns[i].bottom ? quotient(&top, &bottom) : top;
        if (columns[i].unit != UNIT_RATE || (cell_number(&cell) >= 0 && cell_number(&cell) <= 1))
            *row_cells(row, i) = cell;
    }
}

/* ---- Shares ---- */

static void fill_share(Row *row, const Cell *whole)
{
    Cell *share = empty_cell(row, "share");
    if (share)
        *share = quotient(row->cells, whole);
}

static void fill_share_of_meaning(Row *row, const Meaning *meaning, const Cell *whole)
{
    if (!(cell_number(whole) > 0))
        return;
    if (meaning->whole_name && empty_cell(row, "of"))
        row_set_text(row, "of", text_of(meaning->whole_name));
    Cell *ratio = empty_cell(row, "ratio");
    if (!meaning->is_ratio && cell_number(row->cells) <= cell_number(whole))
        fill_share(row, whole);
    else if (ratio)
        *ratio = quotient(row->cells, whole);
}

static void fill_shares_within(Table *table, const char *field)
{
    Names groups = {0};
    Cell *wholes = memory_new(table->rows.count, sizeof *wholes);
    /* From 0 and not from null, so that an unknown first row makes its whole unknown too. */
    for (size_t i = 0; i < table->rows.count; i++)
        wholes[i] = cell_of_count(0);
    for (size_t i = 0; i < table->rows.count; i++) {
        const Row *row = table->rows.items[i];
        cell_add(table->section, &wholes[names_intern(&groups, row_field(row, field))],
                 *row->cells);
    }
    for (size_t i = 0; i < table->rows.count; i++) {
        Row *row = table->rows.items[i];
        fill_share(row, &wholes[names_intern(&groups, row_field(row, field))]);
    }
    free(wholes);
    names_release(&groups);
}

static void fill_shares(Table *table, const Counters *counters, const Meaning *const *meanings)
{
    const TableSpec *spec = table->spec;
    if (table_column(table, "share") == NAME_ABSENT && table_column(table, "ratio") == NAME_ABSENT)
        return;
    if (spec->share_within) {
        fill_shares_within(table, spec->share_within);
        return;
    }
    /* Rows that each name what they are a share of do not add up to a whole. */
    bool has_whole = sum_is_given(&spec->whole) || table_column(table, "of") == NAME_ABSENT;
    Cell whole = has_whole ? sum_in_table(table, counters, &spec->whole) : (Cell){0};
    const Meaning *last = NULL;
    Cell last_whole = {0};
    for (size_t i = 0; i < table->rows.count; i++) {
        const Meaning *meaning = meanings[i];
        if (!meaning || !sum_is_given(&meaning->whole)) {
            fill_share(table->rows.items[i], &whole);
            continue;
        }
        if (meaning != last)
            last_whole = sum_in_table(table, counters, &meaning->whole);
        last = meaning;
        fill_share_of_meaning(table->rows.items[i], meaning, &last_whole);
    }
}

/* ---- The overview ---- */

/* In their order, so that a metric may be made of earlier ones. */
static void fill_metrics(Section *section, const VmData *data)
{
    for (const Metric *metric = section->schema->metrics; metric->key; metric++) {
        if (section_find_row(section, "overview", metric->key))
            continue;
        bool is_dumps = strcmp(metric->key, "dumps") == 0 && !metric->is_optional;
        Cell value = is_dumps ? cell_of_count(data->dumps) : (Cell){0};
        if (section->schema->costs && strcmp(metric->key, WORK_KEY) == 0)
            value = work_of(section);
        if (sum_is_given(&metric->value))
            value = sum_of(section, &data->counters, &metric->value);
        if (value.kind == CELL_NULL && section->schema->measure == MEASURE_EVENTS &&
            unit_is_amount(metric->unit) && !metric->is_optional)
            value = cell_of_count(0);
        if (sum_is_given(&metric->over)) {
            Cell over = sum_of(section, &data->counters, &metric->over);
            value = quotient(&value, &over);
        }
        section_metric(section, metric->key, value);
    }
}

/* Returns the meaning of each row, in the section's arena. */
static const Meaning **describe_rows(Table *table, Scratch *scratch)
{
    const Meaning **meanings =
        arena_new(&table->section->arena, table->rows.count, sizeof(const Meaning *));
    for (size_t i = 0; i < table->rows.count; i++) {
        Row *row = table->rows.items[i];
        meanings[i] = meaning_of(row, scratch);
        if (meanings[i])
            apply_meaning(row, meanings[i]);
        set_topic(row, meanings[i], &scratch->text);
        set_rank(row, meanings[i]);
        describe_place(row, scratch->libraries_are_own);
        fill_quotients(row);
    }
    return meanings;
}

void tabulate_folders(Section *section, const Places *places)
{
    Map names = {0}; /* "" for a base name that several files have */
    for (size_t i = 0; i < places->files.count; i++) {
        Text file = text_of(places->files.items[i].name);
        const char **name = map_get(&names, file_base_name(file), sizeof *name);
        *name = *name ? "" : arena_copy(&section->arena, file);
    }
    for (size_t i = 0; i < section->tables.count; i++) {
        const Table *table = section->tables.items[i];
        for (size_t at = 0; at < table->rows.count; at++) {
            Row *row = table->rows.items[at];
            const char *file = row->place.file;
            const char **name = file ? map_find(&names, file_base_name(text_of(file))) : NULL;
            if (name && text_ends(text_of(*name), file)) {
                row->place.file = *name;
                row->place.origin = file_origin(text_of(*name));
                describe_place(row, false);
            }
        }
    }
    map_release(&names);
    section_finish(section);
}

void tabulate_figures(Section *section, const VmData *data)
{
    const Origins *origins = section->schema->origins;
    Scratch scratch = {.libraries_are_own =
                           origins && origins->lists_all_code && !has_own_code(section)};
    Table *overview = section_table(section, "overview");
    size_t count = section->tables_by_id.count;
    const Meaning ***meanings = arena_new(&section->arena, count, sizeof *meanings);
    for (size_t i = 0; i < count; i++) {
        if (section->tables_by_id.items[i] != overview)
            meanings[i] = describe_rows(section->tables_by_id.items[i], &scratch);
    }
    fill_metrics(section, data);
    describe_rows(overview, &scratch);
    for (size_t i = 0; i < count; i++) {
        if (meanings[i] && section->detail != DETAIL_OVERVIEW)
            fill_shares(section->tables_by_id.items[i], &data->counters, meanings[i]);
    }
    buffer_release(&scratch.text);
    free(scratch.ends.items);
}
