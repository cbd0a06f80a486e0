/* Sorts the runs' repetitions by part, and makes the table of parts. */
#include "vmstats/compare/parts.h"

#include "vmstats/profile/time.h"

#include <math.h>

static int compare_parts(const void *a, const void *b)
{
    return strcmp(((const Part *)a)->name, ((const Part *)b)->name);
}

Parts parts_of(const Run *runs, size_t run_count, const char *vm)
{
    Parts parts = {.run_count = run_count};
    Names names = {0};
    for (size_t run = 0; run < run_count; run++) {
        for (size_t i = 0; i < runs[run].repetitions.count; i++) {
            const Repetition *repetition = runs[run].repetitions.items[i];
            if (!repetition_find(repetition, vm))
                continue;
            size_t number = names_intern(&names, text_of(repetition->part ? repetition->part : ""));
            Part *part = number < parts.count ? &parts.items[number] : LIST_APPEND(parts);
            part->name = repetition->part;
            if (!part->by_run)
                part->by_run = memory_new(run_count, sizeof(Repetitions));
            *LIST_APPEND(part->by_run[run]) = repetition;
        }
    }
    names_release(&names);
    for (size_t i = 0; i < parts.count; i++) {
        Part *part = &parts.items[i];
        part->name = part->name || parts.count == 1 ? part->name : "(no part)";
        part->in_every_run = true;
        for (size_t run = 0; run < run_count; run++)
            part->in_every_run &= part->by_run[run].count > 0;
    }
    LIST_SORT(parts, compare_parts);
    return parts;
}

void parts_release(Parts *parts)
{
    for (size_t i = 0; i < parts->count; i++) {
        for (size_t run = 0; run < parts->run_count; run++)
            free(parts->items[i].by_run[run].items);
        free(parts->items[i].by_run);
        free(parts->items[i].overview);
    }
    free(parts->items);
    *parts = (Parts){0};
}

bool parts_are_repeated(const Parts *parts, size_t run)
{
    for (const Part *part = parts->items; part < LIST_END(*parts); part++) {
        const Repetitions *own = &part->by_run[run];
        if (own->count && own->items[own->count - 1]->name)
            return true;
    }
    return false;
}

RepetitionCounts parts_count_repetitions(const Parts *parts, size_t run)
{
    RepetitionCounts counts = {.fewest = SIZE_MAX};
    for (const Part *part = parts->items; part < LIST_END(*parts); part++) {
        size_t count = part->by_run[run].count;
        counts.fewest = part->in_every_run && count < counts.fewest ? count : counts.fewest;
        counts.most = part->in_every_run && count > counts.most ? count : counts.most;
    }
    return counts.most ? counts : (RepetitionCounts){0};
}

void parts_add_up(const Parts *parts, size_t run, size_t position, Repetition *sum)
{
    for (const Part *part = parts->items; part < LIST_END(*parts); part++) {
        if (part->in_every_run)
            repetition_merge(sum, part->by_run[run].items[position]);
    }
}

static size_t count_metrics(const Schema *schema)
{
    size_t count = 0;
    while (schema->metrics[count].key)
        count++;
    return count;
}

void part_keep_overview(Part *part, const Section *section)
{
    size_t runs = section->run_count;
    const Metric *metrics = section->schema->metrics;
    part->overview = memory_new(count_metrics(section->schema) * runs, sizeof(Cell));
    for (size_t i = 0; metrics[i].key; i++) {
        const Row *figure = section_find_row(section, "overview", metrics[i].key);
        if (figure)
            memcpy(&part->overview[i * runs], figure->cells, runs * sizeof(Cell));
    }
}

/* The leading metric comes first, then the other headline ones; only those are shown by default. */
static const TableSpec *make_spec(Section *section, bool is_timed, const Table *of_work)
{
    const char *leading = is_timed ? TIME_WALL : WORK_KEY;
    const Schema *schema = section->schema;
    Column *columns = arena_new(&section->arena, count_metrics(schema) + 2, sizeof *columns);
    Column *column = columns;
    for (int turn = 0; turn < 3; turn++) {
        for (const Metric *metric = schema->metrics; metric->key; metric++) {
            bool is_detail = metric->prominence != METRIC_HEADLINE;

            /* A recorded time is too noisy for a table to judge; the findings do that. */
            bool is_noisy =
                !is_timed && strcmp(schema->id, TIME_VM) == 0 && metric->unit == UNIT_MICROSECONDS;
            if ((strcmp(metric->key, leading) == 0 ? 0 : 1 + is_detail) == turn)
                *column++ =
                    (Column){metric->key, metric->key, metric->unit,
                             is_noisy ? BETTER_NEITHER : metric->better, .detail = is_detail};
        }
        if (turn == 0 && of_work)
            *column++ = of_work->spec->columns[0];
    }
    TableSpec *spec = arena_new(&section->arena, 1, sizeof *spec);
    *spec = (TableSpec){.id = PARTS_TABLE,
                        .title = "Parts",
                        .help = "The overview of each part. One that a run lacks is in no total.",
                        .key_title = "Part",
                        .columns = columns,
                        .order = ORDER_BY_RANK,
                        .main = true,
                        .picture = PICTURE_CHANGES};
    return spec;
}

static const Table *parts_with_work(const Report *report)
{
    for (size_t i = 0; report && i < report->sections.count; i++) {
        const Table *table = section_find_table(report->sections.items[i], PARTS_TABLE);
        if (table && table_column(table, WORK_KEY) == 0)
            return table;
    }
    return NULL;
}

void parts_add_table(Section *section, const Parts *parts, const Report *beside)
{
    const Table *of_work = parts_with_work(beside);
    Table *table = section_table_of(section, make_spec(section, beside != NULL, of_work), NULL);
    const Metric *metrics = section->schema->metrics;
    size_t runs = section->run_count;
    for (size_t i = 0; i < parts->count; i++) {
        const Part *part = &parts->items[i];
        Row *row = table_row(table, text_of(part->name));
        for (size_t metric = 0; metrics[metric].key; metric++)
            memcpy(row_cell(row, metrics[metric].key), &part->overview[metric * runs],
                   runs * sizeof(Cell));
        const Row *work = table_find_row(of_work, row->key);
        if (work)
            memcpy(row_cell(row, WORK_KEY), work->cells, runs * sizeof(Cell));
        double of = runs > 1 ? fmax(1, cell_number(row->cells)) : 1;
        row->rank = part->in_every_run ? -row_size(row) / of : INFINITY;
    }
}
