/* Collects each figure's value in each run of a history. */
#include "timeline.h"

#include "vmstats/findings/work_change.h"
#include "vmstats/profile/time.h"
#include "vmstats/tables/align.h"

#include <math.h>

Timeline *timeline_new(const Vm *vm, const char *part, size_t run_count)
{
    Timeline *timeline = memory_new(1, sizeof *timeline);
    *timeline = (Timeline){.vm = vm, .part = part, .run_count = run_count};
    timeline->has_run = arena_new(&timeline->arena, run_count, sizeof(bool));
    return timeline;
}

bool timeline_is_of_time(const Timeline *timeline)
{
    return strcmp(timeline->vm->schema->id, TIME_VM) == 0;
}

/* Returns the table's number among the absences. */
static size_t note_absences(Timeline *timeline, size_t run, const Table *table)
{
    size_t number = names_intern(&timeline->table_ids, text_of(table->id));
    if (number == timeline->absences.count) {
        Absence *absences = arena_new(&timeline->arena, timeline->run_count, sizeof *absences);
        for (size_t i = 0; i < timeline->run_count; i++)
            absences[i] = (Absence){.is_unknown = table->spec->absent_is_unknown};
        *LIST_APPEND(timeline->absences) = absences;
    }
    Absence *absence = &timeline->absences.items[number][run];
    if (table->unlisted.bounds.values.count)
        *absence = (Absence){true, true, fmax(absence->at_most, table->unlisted.most)};
    return number;
}

static void add_key(Buffer *key, const char *table, const char *row, const char *column)
{
    const char *const fields[] = {table, row, column};
    buffer_truncate(key, 0);
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        buffer_add(key, (Text){fields[i], strlen(fields[i]) + 1});
}

static Track *track_of(Timeline *timeline, const Row *row, size_t column, Buffer *key)
{
    const char *column_id = row->table->spec->columns[column].id;
    add_key(key, row->table->id, row->key, column_id);
    size_t number = names_intern(&timeline->track_keys, buffer_text(key));
    if (number < timeline->tracks.count)
        return &timeline->tracks.items[number];
    const char *table = timeline->track_keys.keys.items[number].at;
    Track *track = LIST_APPEND(timeline->tracks);
    *track = (Track){table,
                     table + strlen(table) + 1,
                     column_id,
                     .metric = row->metric,
                     .unit = row_unit(row, column),
                     .better = row_better(row, column),
                     .values = memory_new(timeline->run_count, sizeof(double))};
    for (size_t run = 0; run < timeline->run_count; run++)
        track->values[run] = NAN;
    track->place = location_copy(&row->place, &timeline->arena);
    if (rows_can_move(row->table->spec))
        track->keys = arena_new(&timeline->arena, timeline->run_count, sizeof *track->keys);
    return track;
}

static void note_key(Timeline *timeline, const Track *track, size_t run, const Row *row)
{
    const char *key = row->former_key ? row->former_key : row->key;
    const char *next = run + 1 < timeline->run_count ? track->keys[run + 1] : NULL;
    track->keys[run] =
        next && strcmp(next, key) == 0 ? next : arena_copy(&timeline->arena, text_of(key));
}

/* For normal noise, the standard error of a median is about the furthest value's distance from it
 * over the root of n ln n. */
static double error_for_spread(size_t repetitions)
{
    return repetitions > 1 ? 1 / sqrt((double)repetitions * log((double)repetitions)) : 0;
}

/* `symptom` is NULL for the overview. */
static void add_column(Timeline *timeline, size_t run, const Table *table, const Symptom *symptom,
                       size_t repetitions)
{
    size_t column = symptom ? symptom_column(symptom, table) : 0;
    size_t absences = note_absences(timeline, run, table);
    double error = error_for_spread(repetitions);
    ColumnCosts costs = costs_of_column(table, column);
    Buffer key = {0};
    for (size_t i = 0; i < table->rows.count; i++) {
        const Row *row = table->rows.items[i];
        const Cell *cell = row_cells(row, column);
        double value = cell_number(cell);
        if (isnan(value) ||
            (symptom &&
             (row->weight <= 0 || (symptom->rows && !glob_matches_any(symptom->rows, row->key)))))
            continue;
        Track *track = track_of(timeline, row, column, &key);
        track->symptom = track->symptom || track->metric ? track->symptom : symptom;
        bool is_term = false;
        if (symptom && track->cost == 0)
            track->cost = cost_of_event(&costs, symptom, row, &is_term);
        track->absences = absences;
        track->weight = fmax(track->weight, row->weight);
        track->values[run] = value;
        if (track->keys)
            note_key(timeline, track, run, row);
        track->errors += cell->has_spread ? error * cell->spread * fabs(value) : 0;
        track->amount += cell->has_spread ? fabs(value) : 0;
    }
    free(costs.items);
    buffer_release(&key);
}

void timeline_add(Timeline *timeline, size_t run, const Section *section, size_t repetitions,
                  bool symptoms)
{
    timeline->has_run[run] = true;
    for (size_t i = 0; i < section->tables.count; i++) {
        const Table *table = section->tables.items[i];
        if (table->spec == section->schema->tables)
            add_column(timeline, run, table, NULL, repetitions);
        for (const Symptom *symptom = section->schema->symptoms;
             symptoms && symptom && symptom->table; symptom++) {
            if (symptom->became && strcmp(symptom->table, table->spec->id) == 0)
                add_column(timeline, run, table, symptom, repetitions);
        }
    }
}

static void describe_like(Row *row, const Row *like)
{
    Section *section = row->table->section;
    row->metric = like->metric;
    row->better = like->better;
    row->rank = like->rank;
    row->own = like->own;
    row->topic = arena_copy_string(&section->arena, like->topic);
    row->place = location_copy(&like->place, &section->arena);
}

void timeline_copy_table(Timeline *timeline, size_t run, const Table *table, Section *into)
{
    Table *kept = section_table_of(into, table->spec, table->subject);
    note_absences(timeline, run, table);
    for (size_t i = 0; i < table->rows.count; i++) {
        const Row *from = table->rows.items[i];
        size_t known = kept->rows.count;
        Row *row = table_row(kept, text_of(from->key));
        if (kept->rows.count > known)
            describe_like(row, from);
        for (size_t column = 0; column < table->column_count; column++) {
            Cell cell = from->cells[column];
            if (cell.kind == CELL_TEXT)
                cell.text = arena_copy_string(&into->arena, cell.text);
            if (row_unit(row, column) == UNIT_CUMULATIVE)
                cell = (Cell){0};
            row_cells(row, column)[run] = cell;
        }
    }
}

static bool is_absent(const Row *row, size_t run)
{
    for (size_t column = 0; column < row->table->column_count; column++) {
        if (row_cells(row, column)[run].kind != CELL_NULL)
            return false;
    }
    return true;
}

static void fill_absent_cells(const Timeline *timeline, const Row *row, const Absence *absences)
{
    for (size_t run = 0; run < timeline->run_count; run++) {
        if (!timeline->has_run[run] || !is_absent(row, run))
            continue;
        for (size_t column = 0; column < row->table->column_count; column++) {
            Unit unit = row_unit(row, column);
            Cell *cell = &row_cells(row, column)[run];
            if (absences[run].is_unknown)
                *cell = cell_of_bound(column == 0 && absences[run].is_cut ? absences[run].at_most
                                                                          : INFINITY);
            else if (unit_is_amount(unit) || unit == UNIT_SHARE)
                *cell = unit == UNIT_SHARE ? cell_of_real(0) : cell_of_count(0);
        }
    }
}

void timeline_complete_tables(const Timeline *timeline, Section *section)
{
    for (size_t i = 0; i < section->tables.count; i++) {
        const Table *table = section->tables.items[i];
        const Absence *absences =
            timeline->absences.items[names_find(&timeline->table_ids, text_of(table->id))];
        for (size_t row = 0; row < table->rows.count; row++)
            fill_absent_cells(timeline, table->rows.items[row], absences);
    }
}

double timeline_value(const Timeline *timeline, const Track *track, size_t run)
{
    bool is_zero = isnan(track->values[run]) && timeline->has_run[run] &&
                   unit_is_amount(track->unit) &&
                   !timeline->absences.items[track->absences][run].is_unknown;
    return is_zero ? 0 : track->values[run];
}

Track *timeline_find(const Timeline *timeline, const char *table, const char *row,
                     const char *column)
{
    Buffer key = {0};
    add_key(&key, table, row, column);
    size_t number = names_find(&timeline->track_keys, buffer_text(&key));
    buffer_release(&key);
    return number == NAME_ABSENT ? NULL : &timeline->tracks.items[number];
}

Track *timeline_find_in_run(const Timeline *timeline, const char *table, const char *row,
                            const char *column, size_t run)
{
    for (Track *track = timeline->tracks.items; track < LIST_END(timeline->tracks); track++) {
        const char *key = track->keys ? track->keys[run] : track->row;
        if (key && strcmp(key, row) == 0 && strcmp(track->table, table) == 0 &&
            strcmp(track->column, column) == 0)
            return track;
    }
    return NULL;
}

Track *timeline_metric(const Timeline *timeline, const char *key)
{
    for (size_t i = 0; i < timeline->tracks.count; i++) {
        Track *track = &timeline->tracks.items[i];
        if (track->metric && strcmp(track->row, key) == 0)
            return track;
    }
    return NULL;
}

void timeline_free(Timeline *timeline)
{
    for (size_t i = 0; i < timeline->tracks.count; i++) {
        free(timeline->tracks.items[i].values);
        free(timeline->tracks.items[i].changes.items);
    }
    free(timeline->tracks.items);
    free(timeline->absences.items);
    names_release(&timeline->track_keys);
    names_release(&timeline->table_ids);
    arena_release(&timeline->arena);
    free(timeline);
}
