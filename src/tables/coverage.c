/* From a run's gaps to the cells that they make unknown or unfit to judge. */
#include "vmstats/tables/coverage.h"

#include <math.h>

/* A suite often has a killed or missing process or two, which hardly move its sums. */
#define LEAST_PART_OF_DUMPS 0.1

static bool same_gap(const RunGap *a, const RunGap *b)
{
    return a->aspect == b->aspect && a->kind == b->kind && a->only_against == b->only_against &&
           strcmp(a->why, b->why) == 0;
}

static bool has_gap(const Section *section, size_t run, const RunGap *like)
{
    for (const RunGap *gap = section->gaps.items; gap < LIST_END(section->gaps); gap++) {
        if (gap->run == run && same_gap(gap, like))
            return true;
    }
    return false;
}

static void add_gap(Section *section, RunGap gap)
{
    if (has_gap(section, gap.run, &gap))
        return;
    gap.why = arena_copy(&section->arena, text_of(gap.why));
    *LIST_APPEND(section->gaps) = gap;
}

bool gap_covers(const RunGap *gap, const TableSpec *spec, const char *figure)
{
    /* The number of dumps is known whatever they lack. */
    if (strcmp(figure, "dumps") == 0)
        return false;
    if (!gap->aspect)
        return true;
    Buffer name = {0};
    buffer_format(&name, "%s/%s", strcmp(spec->id, PARTS_TABLE) == 0 ? "overview" : spec->id,
                  figure);
    bool covers = glob_matches_any(gap->aspect->figures, name.bytes);
    buffer_release(&name);
    return covers;
}

bool gap_matters(const Section *section, const RunGap *gap, size_t run)
{
    if ((gap->run != 0 && gap->run != run) || (gap->only_against && gap->only_against != run))
        return false;
    return gap->kind == GAP_UNSEEN || run == 0 || !has_gap(section, run - gap->run, gap);
}

bool table_may_lack_any_row(const Table *table)
{
    return table->unlisted.by.count == 0 && isinf(table->unlisted.most);
}

const RunGap *coverage_general_gap(const Section *section, size_t run)
{
    for (const RunGap *gap = section->gaps.items; gap < LIST_END(section->gaps); gap++) {
        if (!gap->aspect && gap_matters(section, gap, run))
            return gap;
    }
    return NULL;
}

/* ---- Cells ---- */

static void mark_cells(const RunGap *gap, const Row *row, size_t column)
{
    const Section *section = row->table->section;
    Cell *cells = row_cells(row, column);
    if (gap->kind == GAP_UNSEEN)
        cells[gap->run] = (Cell){0};

    /* Short counts can move a share or a rate either way. */
    bool is_either_way = gap->kind == GAP_UNSEEN || !unit_is_amount(row_unit(row, column));
    for (size_t run = section->run_count > 1; run < section->run_count; run++) {
        if (!gap_matters(section, gap, run))
            continue;
        cells[run].fall_is_unsure |= is_either_way || gap->run == run;
        cells[run].rise_is_unsure |= is_either_way || gap->run != run;
        cells[run].has_p &= gap->kind != GAP_UNSEEN;
    }
}

static void mark_table(const RunGap *gap, const Table *table)
{
    for (size_t column = 0; column < table->column_count; column++) {
        bool is_covered = gap_covers(gap, table->spec, table->spec->columns[column].id);
        for (size_t i = 0; i < table->rows.count; i++) {
            const Row *row = table->rows.items[i];
            if (row->metric ? gap_covers(gap, table->spec, row->key) : is_covered)
                mark_cells(gap, row, column);
        }
    }
}

static void mark_section(const Section *section, const RunGap *gap)
{
    for (size_t i = 0; i < section->tables_by_id.count; i++)
        mark_table(gap, section->tables_by_id.items[i]);
}

/* ---- One run ---- */

static void drop_empty_rows(Table *table)
{
    size_t kept = 0;
    for (size_t i = 0; i < table->rows.count; i++) {
        Row *row = table->rows.items[i];
        bool has_figure = false;
        for (size_t column = 0; column < table->column_count; column++)
            has_figure |= row->cells[column].kind != CELL_NULL;
        if (has_figure)
            table->rows.items[kept++] = row;
    }
    table->rows.count = kept;
}

static void remove_unseen(Section *section, const RunGap *gap)
{
    mark_section(section, gap);
    for (size_t i = 0; i < section->tables_by_id.count; i++)
        drop_empty_rows(section->tables_by_id.items[i]);
    for (const TableSpec *spec = section->schema->tables + 1; spec->id; spec++) {
        if (!strchr(spec->id, '*') && gap_covers(gap, spec, spec->columns->id))
            table_add_unlisted(section_table(section, spec->id), NULL, INFINITY);
    }
}

/* An aspect that this release does not know stands for all figures. */
static const Aspect *find_aspect(const Aspect *aspects, Text id)
{
    while (aspects && aspects->id && !text_is(id, aspects->id))
        aspects++;
    return aspects && aspects->id ? aspects : NULL;
}

void coverage_apply(Section *section, const Aspect *aspects, const Gaps *gaps, uint64_t dumps)
{
    for (const Aspect *aspect = aspects; aspect && aspect->id; aspect++) {
        if (aspect->evidence && !(section_metric_value(section, aspect->evidence) > 0) &&
            (!aspect->despite || section_metric_value(section, aspect->despite) > 0))
            add_gap(section, (RunGap){0, aspect, GAP_UNSEEN, .why = aspect->why});
    }
    size_t *order = counters_sorted(gaps);
    for (size_t i = 0; i < counters_count(gaps); i++) {
        Gap gap = gaps_get(gaps, order[i]);
        uint64_t touched = counters_value(gaps, order[i]);
        /* What only some dumps did not see, the others still count in part. */
        if ((double)touched >= LEAST_PART_OF_DUMPS * (double)dumps)
            add_gap(section, (RunGap){0, find_aspect(aspects, gap.aspect),
                                      touched >= dumps ? gap.kind : GAP_SHORT,
                                      .why = arena_copy(&section->arena, gap.why)});
    }
    free(order);
    for (const RunGap *gap = section->gaps.items; gap < LIST_END(section->gaps); gap++) {
        if (gap->kind == GAP_UNSEEN)
            remove_unseen(section, gap);
    }
}

/* ---- Several runs ---- */

void coverage_join(Section *joined, size_t run, Section *const *repetitions, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        for (size_t at = 0; at < repetitions[i]->gaps.count; at++) {
            RunGap gap = repetitions[i]->gaps.items[at];
            size_t sharing = 0;
            for (size_t other = 0; other < count; other++)
                sharing += has_gap(repetitions[other], 0, &gap);
            gap.run = run;
            if (2 * sharing >= count)
                add_gap(joined, gap);
        }
    }
}

static void add_gaps_of_missing_dumps(Section *section)
{
    const Row *row = section_find_row(section, "overview", "dumps");
    for (size_t run = 1; row && run < section->run_count; run++) {
        double base = cell_number(&row->cells[0]);
        double head = cell_number(&row->cells[run]);
        if (fabs(head - base) > LEAST_PART_OF_DUMPS * fmax(base, head))
            add_gap(section, (RunGap){head < base ? run : 0, NULL, GAP_SHORT,
                                      "there are fewer dumps", .only_against = run});
    }
}

void coverage_mark(Section *section)
{
    add_gaps_of_missing_dumps(section);
    for (const RunGap *gap = section->gaps.items; gap < LIST_END(section->gaps); gap++)
        mark_section(section, gap);
}

/* A part may lack counts that are too few to matter to the whole. */
static bool has_unsure_part(const Section *section, size_t run)
{
    const Table *parts = section_find_table(section, PARTS_TABLE);
    for (size_t i = 0; parts && i < parts->rows.count; i++) {
        for (size_t column = 0; column < parts->column_count; column++) {
            const Cell *cell = &row_cells(parts->rows.items[i], column)[run];
            if (cell->rise_is_unsure != cell->fall_is_unsure)
                return true;
        }
    }
    return false;
}

/* Its gaps in aspects then follow from that, and their reasons would mislead. */
static bool saw_nothing(const Section *section, size_t run)
{
    for (const RunGap *gap = section->gaps.items; gap < LIST_END(section->gaps); gap++) {
        if (gap->run == run && !gap->aspect && gap->kind == GAP_UNSEEN)
            return true;
    }
    return false;
}

bool coverage_describe(const Report *report, const Section *section, size_t run, Buffer *into)
{
    bool runs_differ = has_unsure_part(section, run);
    for (const RunGap *gap = section->gaps.items; gap < LIST_END(section->gaps); gap++) {
        if (!gap_matters(section, gap, run))
            continue;
        bool is_shared = has_gap(section, run - gap->run, gap);
        runs_differ |= !is_shared;
        if ((is_shared && gap->run != run) || (gap->aspect && saw_nothing(section, gap->run)))
            continue;
        const char *aspect = gap->aspect ? gap->aspect->name : section->schema->name;
        if (gap->kind == GAP_UNSEEN)
            buffer_format(into, " Nothing is known of %s", aspect);
        else
            buffer_format(into, " What %s%s%s was not judged", gap->run == run ? "fell" : "rose",
                          gap->aspect || report->sections.count > 1 ? " in " : "",
                          gap->aspect || report->sections.count > 1 ? aspect : "");
        if (is_shared)
            buffer_format(into, ", since in both runs %s.", gap->why);
        else
            buffer_format(into, ", since in " NAME("%s") " %s.", report->runs.items[gap->run].label,
                                                   gap->why);
    }
    return runs_differ;
}
