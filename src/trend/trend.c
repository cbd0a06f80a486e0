/* Builds a trend VM by VM: a timeline for each part and for the whole, then findings and rules. */
#include "findings.h"
#include "levels.h"
#include "series.h"
#include "vmstats/base/parallel.h"
#include "vmstats/compare/run_notes.h"
#include "vmstats/compare/series.h"
#include "vmstats/tables/align.h"

typedef struct {
    Report *report;
    const History *history;
    const Vm *vm;
    LIST(Timeline *) timelines;
    Events events;
    Error *error;
} Builder;

/* Equal warnings of many runs are counted, and the first names its run. */
static void pass_on_warnings(const Builder *builder, size_t run, const Warnings *warnings)
{
    for (size_t i = 0; i < warnings->list.count; i++) {
        Warning warning = warnings->list.items[i];
        warning.first.input = run;
        if (!warning.first.file)
            warning.first.file = builder->history->runs[run].label;
        warnings_count(&builder->report->warnings, warning);
    }
}

static bool is_asked_for(const Builder *builder, const TableSpec *spec, const char *id)
{
    const Strings *globs = builder->history->tables;
    for (size_t i = 0; i < globs->count; i++) {
        if (id ? glob_matches(globs->items[i], id)
               : spec_overlaps(builder->vm->schema, spec, globs->items[i]))
            return true;
    }
    return false;
}

static bool is_kept(const Builder *builder, const Table *table)
{
    const TableSpec *spec = table->spec;
    return !spec->never_compared &&
           (spec == builder->vm->schema->tables || is_asked_for(builder, spec, table->id) ||
            (builder->history->run_count <= SHORT_HISTORY && !spec->large));
}

static Detail detail_of_whole(const Builder *builder)
{
    for (const TableSpec *spec = builder->vm->schema->tables; spec->id; spec++) {
        if (spec->large && is_asked_for(builder, spec, NULL))
            return DETAIL_ALL_TABLES;
    }
    return DETAIL_NO_LARGE_TABLES;
}

/* ---- One timeline ---- */

typedef struct {
    const Builder *builder;
    TablesWanted wanted;
    Timeline *timeline;
    Aligner *aligner;
    Section *kept; /* the tables with a cell for each run */
} Follower;

typedef struct {
    Section *section; /* the medians of the repetitions; NULL in a gap */
    size_t repetitions;
    Error error;
} RunTables;

/* The last run comes first, so that a row that moved has its latest key. */
static size_t run_at(const Follower *follower, size_t turn)
{
    return follower->timeline->run_count - 1 - turn;
}

static void *tabulate_run(const void *context, size_t turn)
{
    const Follower *follower = context;
    size_t run = run_at(follower, turn);
    RunTables *tables = memory_new(1, sizeof *tables);
    Series series =
        series_of(&follower->wanted, &follower->builder->history->runs[run], run, &tables->error);
    tables->repetitions = series.sections.count;
    tables->section = series_to_medians(&series);
    return tables;
}

static void add_run(void *context, size_t turn, void *made)
{
    const Follower *follower = context;
    size_t run = run_at(follower, turn);
    Timeline *timeline = follower->timeline;
    RunTables *tables = made;
    Section *section = tables->section;
    if (tables->error.failed)
        error_set(follower->builder->error, "%s", tables->error.text);
    if (section) {
        aligner_align(follower->aligner, section);
        timeline_add(timeline, run, section, tables->repetitions, follower->wanted.part != NULL);
    }
    if (section && !timeline->part)
        pass_on_warnings(follower->builder, run, &section->warnings);
    for (size_t i = 0; section && i < section->tables.count; i++) {
        const Table *table = section->tables.items[i];
        if (timeline->part ? table->spec == section->schema->tables
                           : is_kept(follower->builder, table))
            timeline_copy_table(timeline, run, table, follower->kept);
    }
    section_free(tables->section);
    free(tables);
}

/* Follows a part or, for NULL, the sum of the parts. Returns its tables, unfinished. The sum has no
 * events of its own, since the parts tell them better. */
static Section *follow(Builder *builder, const Parts *parts, const Part *part)
{
    const History *history = builder->history;
    const char *name = part ? part->name : NULL;
    Follower follower = {.builder = builder,
                         .wanted = {builder->vm, parts, part,
                                    name ? DETAIL_NO_LARGE_TABLES : detail_of_whole(builder),
                                    .jobs = 1},
                         .timeline = timeline_new(builder->vm, name, history->run_count),
                         .aligner = aligner_new(builder->vm->schema),
                         .kept = section_new(builder->vm->schema, history->run_count)};
    *LIST_APPEND(builder->timelines) = follower.timeline;
    run_in_order(history->run_count, history->jobs,
                 &(OrderedWork){tabulate_run, add_run, &follower});
    aligner_free(follower.aligner);
    timeline_complete_tables(follower.timeline, follower.kept);
    events_find(follower.timeline, history->jobs, part ? &builder->events : NULL);
    return follower.kept;
}

/* ---- One VM ---- */

/* A run without the VM is a gap in the whole too, and does not count against any part. */
static void choose_parts_of_whole(const Builder *builder, const Parts *parts)
{
    Buffer left_out = {0};
    for (size_t i = 0; i < parts->count; i++) {
        Part *part = &parts->items[i];
        part->in_every_run = true;
        for (size_t run = 0; run < parts->run_count; run++)
            part->in_every_run &=
                part->by_run[run].count ||
                !repetition_find(builder->history->runs[run].total, builder->vm->schema->id);
        if (!part->in_every_run)
            buffer_format(&left_out, "%s" NAME("%s"), left_out.size ? ", " : "", part->name);
    }
    if (left_out.size)
        warnings_add(&builder->report->warnings, (InputPosition){0},
                     "parts that not every run has are followed by themselves, and left out of the "
                     "totals: %s",
                     left_out.bytes);
    buffer_release(&left_out);
}

static void add_section(Builder *builder, const Parts *parts)
{
    bool has_parts = parts->items[0].name;
    if (has_parts)
        choose_parts_of_whole(builder, parts);
    Section *whole = follow(builder, parts, has_parts ? NULL : parts->items);
    *LIST_APPEND(builder->report->sections) = whole;
    for (size_t i = 0; i < parts->count && has_parts; i++) {
        Section *section = follow(builder, parts, &parts->items[i]);
        part_keep_overview(&parts->items[i], section);
        section_free(section);
    }
    if (has_parts)
        parts_add_table(whole, parts, NULL);
    section_finish(whole);
}

/* ---- The history ---- */

static void apply_rules(const Builder *builder)
{
    Report *report = builder->report;
    Report *latest = report->trend->latest = memory_new(1, sizeof *latest);
    if (!levels_compare_last_run(latest, builder->history, &builder->events, builder->error))
        return;
    warnings_release(&latest->warnings);
    if (!rules_apply(builder->history->rules, latest, builder->error))
        return;
    warnings_merge(&report->warnings, &latest->warnings);
    for (size_t i = 0; i < latest->rules.count; i++)
        *LIST_APPEND(report->rules) = latest->rules.items[i];
    latest->rules.count = 0;
}

bool trend_build(Report *report, const History *history, Error *error)
{
    Builder builder = {.report = report, .history = history, .error = error};
    report->trend = memory_new(1, sizeof *report->trend);
    run_notes_add(report, history->registry, history->runs, history->run_count);
    for (size_t run = 0; run < history->run_count; run++)
        pass_on_warnings(&builder, run, &history->runs[run].warnings);
    for (size_t i = 0; i < history->registry->count && !error->failed; i++) {
        builder.vm = history->registry->items[i];
        Parts parts = parts_of(history->runs, history->run_count, builder.vm->schema->id);
        if (parts.count)
            add_section(&builder, &parts);
        parts_release(&parts);
    }
    if (!error->failed && history->rules->list.count)
        apply_rules(&builder);
    if (!error->failed)
        findings_of_events(report, history, &builder.events, error);
    for (size_t i = 0; i < builder.timelines.count && !error->failed; i++)
        series_add(report, builder.timelines.items[i], &builder.events);
    for (size_t i = 0; i < builder.timelines.count; i++)
        timeline_free(builder.timelines.items[i]);
    free(builder.timelines.items);
    free(builder.events.items);
    return !error->failed;
}

void trend_release(Report *report)
{
    Trend *trend = report->trend;
    if (!trend)
        return;
    if (trend->latest)
        *LIST_APPEND(trend->comparisons) = trend->latest;
    for (size_t i = 0; i < trend->comparisons.count; i++) {
        report_release(trend->comparisons.items[i]);
        free(trend->comparisons.items[i]);
    }
    free(trend->comparisons.items);
    free(trend->series.items);
    free(trend);
    report->trend = NULL;
}
