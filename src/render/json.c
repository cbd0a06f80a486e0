/* The JSON report, which scripts depend on: man/json.md and man/report.schema.json describe it. */
#include "json_stream.h"
#include "page.h"
#include "vmstats/base/parallel.h"

#include <math.h>

static const char *const unit_names[] = {
    [UNIT_COUNT] = "count",    [UNIT_BYTES] = "bytes",         [UNIT_MICROSECONDS] = "microseconds",
    [UNIT_SHARE] = "fraction", [UNIT_CUMULATIVE] = "fraction", [UNIT_RATE] = "fraction",
    [UNIT_RATIO] = "ratio",    [UNIT_NUMBER] = "number",       [UNIT_TEXT] = "text",
    [UNIT_BY_ROW] = "mixed",   [UNIT_MEMORY] = "bytes"};

static const char *const better_names[] = {
    [BETTER_NEITHER] = NULL, [BETTER_LOWER] = "lower", [BETTER_HIGHER] = "higher"};

static json_t *real_or_null(double real)
{
    return isfinite(real) ? json_real(real) : json_null();
}

static json_t *value_of(const Cell *cell)
{
    if (cell->kind == CELL_TEXT)
        return json_string(cell->text);
    if (cell->kind == CELL_INTEGER && cell->magnitude <= INT64_MAX)
        return json_integer(cell->negative ? -(json_int_t)cell->magnitude
                                           : (json_int_t)cell->magnitude);
    return real_or_null(cell_number(cell));
}

static json_t *prose_of(const char *prose)
{
    if (!prose)
        return NULL;
    Buffer plain = {0};
    buffer_add_plain_prose(&plain, prose);
    json_t *string = json_string(buffer_string(&plain));
    buffer_release(&plain);
    return string;
}

static json_t *spread_of(const Cell *cell)
{
    return real_or_null(cell->has_spread ? cell->spread : NAN);
}

/* NULL if nothing is known of it. */
static json_t *place_of(const Location *place)
{
    if (!place->function && !place->file)
        return NULL;
    return json_pack("{s:s?, s:s?, s:o*}", "function", place->function, "file", place->file, "line",
                     place->line ? count_to_json(place->line) : NULL);
}

static json_t *bound_of(const Cell *cell)
{
    if (!cell_is_bounded(cell))
        return json_null();
    bool is_whole = cell->at_most == floor(cell->at_most) && fabs(cell->at_most) < 0x1p63;
    return is_whole ? json_integer((json_int_t)cell->at_most) : real_or_null(cell->at_most);
}

/* NULL unless some run has a bound. */
static json_t *bounds_of(const Cell *cells, size_t run_count)
{
    bool has_bound = false;
    for (size_t run = 0; run < run_count; run++)
        has_bound |= cell_is_bounded(&cells[run]);
    json_t *bounds = has_bound ? json_array() : NULL;
    for (size_t run = 0; run < run_count && has_bound; run++)
        json_array_append_new(bounds, bound_of(&cells[run]));
    return bounds;
}

static json_t *comparison_of(const Cell *cells, size_t run_count, bool repeated)
{
    json_t *values = json_array();
    json_t *deltas = json_array();
    json_t *changes = json_array();
    json_t *ps = repeated ? json_array() : NULL;
    json_t *spreads = repeated ? json_array() : NULL;
    for (size_t run = 0; run < run_count; run++) {
        Cell delta = run ? cell_difference(&cells[0], &cells[run]) : (Cell){0};
        json_array_append_new(values, value_of(&cells[run]));
        json_array_append_new(deltas, value_of(&delta));
        json_array_append_new(changes,
                              real_or_null(run ? cell_change(&cells[0], &cells[run]) : NAN));
        if (repeated) {
            json_array_append_new(ps, real_or_null(cells[run].has_p ? cells[run].p : NAN));
            json_array_append_new(spreads, spread_of(&cells[run]));
        }
    }
    return json_pack("{s:o, s:o, s:o, s:o*, s:o*, s:o*}", "values", values, "delta", deltas,
                     "change", changes, "p", ps, "spread", spreads, "at_most",
                     bounds_of(cells, run_count));
}

static json_t *describe(const char *id, const char *title, Unit unit, Better better)
{
    return json_pack("{s:s, s:s, s:s, s:s*}", "id", id, "title", title, "unit", unit_names[unit],
                     "better", better_names[better]);
}

static json_t *cells_of(const Row *row, bool repeated)
{
    const Table *table = row->table;
    size_t run_count = table->section->run_count;
    json_t *cells = json_object();
    for (size_t column = 0; column < table->column_count; column++) {
        const Cell *cell = row_cells(row, column);
        json_object_set_new_nocheck(cells, table->spec->columns[column].id,
                                    run_count > 1 ? comparison_of(cell, run_count, repeated)
                                                  : value_of(cell));
    }
    json_t *place = table_column(table, "place") == NAME_ABSENT ? place_of(&row->place) : NULL;
    if (place)
        json_object_set_new_nocheck(cells, "place", place);
    return cells;
}

static json_t *spreads_of(const Row *row)
{
    json_t *spreads = json_object();
    for (size_t column = 0; column < row->table->column_count; column++)
        json_object_set_new_nocheck(spreads, row->table->spec->columns[column].id,
                                    spread_of(row_cells(row, column)));
    return spreads;
}

static json_t *columns_of(const Table *table)
{
    json_t *columns = json_array();
    for (const Column *column = table->spec->columns; column->id; column++)
        json_array_append_new(columns,
                              describe(column->id, column->title, column->unit, column->better));
    return columns;
}

/* NULL but for an overview. */
static json_t *metrics_of(const ShownRows *shown)
{
    json_t *metrics = shown->rows.items[0]->metric ? json_array() : NULL;
    for (size_t i = 0; metrics && i < shown->rows.count; i++) {
        const Metric *metric = shown->rows.items[i]->metric;
        json_array_append_new(metrics,
                              describe(metric->key, metric->title, metric->unit, metric->better));
    }
    return metrics;
}

static void write_table(JsonStream *stream, const Table *table, const ShownRows *shown,
                        bool repeated)
{
    json_stream_open(stream, table->id);
    json_stream_add(stream, "title", json_string(table->title));
    json_stream_add(stream, "help", json_string(table->spec->help));
    json_stream_add(stream, "columns", columns_of(table));
    json_stream_add(stream, "metrics", metrics_of(shown));
    json_stream_open(stream, "rows");
    for (size_t i = 0; i < shown->rows.count; i++)
        json_stream_add(stream, shown->rows.items[i]->key,
                        cells_of(shown->rows.items[i], repeated));
    json_stream_close(stream);
    if (repeated && table->section->run_count == 1) {
        json_stream_open(stream, "spread");
        for (size_t i = 0; i < shown->rows.count; i++)
            json_stream_add(stream, shown->rows.items[i]->key, spreads_of(shown->rows.items[i]));
        json_stream_close(stream);
    }
    if (shown->cut)
        json_stream_add(stream, "cut",
                        json_pack("{s:I, s:o}", "rows", (json_int_t)shown->cut, "share",
                                  real_or_null(shown->cut_share)));
    json_stream_close(stream);
}

static void write_tables(JsonStream *stream, const Report *report, const Selection *selection)
{
    json_stream_open(stream, "tables");
    for (size_t i = 0; i < report->sections.count; i++) {
        const Section *section = report->sections.items[i];
        for (size_t at = 0; at < section->tables.count; at++) {
            const Table *table = section->tables.items[at];
            ShownRows shown = selection_data_rows(selection, table);
            if (shown.rows.count)
                write_table(stream, table, &shown, report->runs.items[0].repetitions > 0);
            free(shown.rows.items);
        }
    }
    json_stream_close(stream);
}

static json_t *tags_of(const RunNote *run)
{
    json_t *tags = run->tag_count ? json_object() : NULL;
    for (size_t i = 0; i < run->tag_count; i++)
        json_object_set_new(tags, run->tags[i].name.at, json_string(run->tags[i].value.at));
    return tags;
}

static json_t *outcomes_of(const Report *report)
{
    json_t *outcomes = !report->trend && report->runs.count > 1 && report->runs.items[1].outcome
                           ? json_array()
                           : NULL;
    for (size_t i = 0; outcomes && i < report->runs.count; i++)
        json_array_append_new(outcomes, json_pack("s?", report->runs.items[i].outcome));
    return outcomes;
}

static json_t *runs_of(const Report *report)
{
    json_t *runs = json_array();
    for (size_t i = 0; i < report->runs.count; i++) {
        const RunNote *run = &report->runs.items[i];
        json_t *vms = json_array();
        for (size_t at = 0; at < run->vm_count; at++) {
            const VmNote *vm = &run->vms[at];
            json_array_append_new(vms, json_pack("{s:s, s:s?, s:I, s:s?}", "vm", vm->schema->id,
                                                 "version", vm->version, "dumps",
                                                 (json_int_t)vm->dumps, "symbols", vm->symbols));
        }
        json_array_append_new(
            runs, json_pack("{s:s, s:o, s:o*, s:o*, s:o*}", "label", run->label, "vms", vms,
                            "parts", run->parts ? count_to_json(run->parts) : NULL, "repetitions",
                            run->repetitions ? count_to_json(run->repetitions) : NULL, "tags",
                            tags_of(run)));
    }
    return runs;
}

static json_t *rules_of(const Report *report)
{
    json_t *rules = json_array();
    for (size_t i = 0; i < report->rules.count; i++) {
        const RuleResult *rule = &report->rules.items[i];
        json_t *cells = json_array();
        for (size_t at = 0; at < rule->offences.count; at++) {
            const Offence *offence = &rule->offences.items[at];
            const Row *row = offence->row;
            if (at == 0 || offence[-1].row != row || offence[-1].column != offence->column)
                json_array_append_new(cells,
                                      json_sprintf("%s/%s/%s", row->table->id, row->key,
                                                   row->table->spec->columns[offence->column].id));
        }
        json_array_append_new(rules, json_pack("{s:s, s:b, s:o, s:o*}", "rule", rule->text,
                                               "passed", !rule_failed(rule), "cells", cells, "note",
                                               prose_of(rule->note)));
    }
    return rules;
}

static json_t *diff_of(const Finding *finding)
{
    json_t *lines = finding->diff_count ? json_array() : NULL;
    for (size_t i = 0; i < finding->diff_count; i++) {
        const ChangedLine *line = &finding->diff[i];
        json_array_append_new(lines, json_pack("{s:s, s:o, s:s}", "side",
                                               line->sign == '+' ? "head" : "base", "line",
                                               count_to_json(line->number), "text", line->text));
    }
    return lines;
}

/* NULL if it is not known. */
static json_t *cost_of(const Finding *finding)
{
    if (!(finding->microseconds > 0 || finding->work > 0 || finding->share > 0))
        return NULL;
    return json_pack("{s:o*, s:o*, s:o*}", "microseconds",
                     finding->microseconds > 0 ? real_or_null(round(finding->microseconds)) : NULL,
                     "work", finding->work > 0 ? real_or_null(round(finding->work)) : NULL, "share",
                     finding->share > 0 ? real_or_null(finding->share) : NULL);
}

static json_t *time_of(const Finding *finding)
{
    json_t *callers = finding->caller_count ? json_array() : NULL;
    for (size_t i = 0; i < finding->caller_count; i++)
        json_array_append_new(callers, place_of(&finding->callers[i]));
    return json_pack("{s:o*, s:o*, s:o*, s:o*, s:o*}", "cost", cost_of(finding), "changed",
                     finding->changed ? json_boolean(finding->changed == SOURCE_CHANGED) : NULL,
                     "callers", callers, "detail", prose_of(finding->detail), "lead",
                     finding->is_lead ? json_true() : NULL);
}

static json_t *parts_of_finding(const Finding *finding)
{
    json_t *parts = finding->part ? json_pack("[s]", finding->part) : NULL;
    for (size_t i = 1; i < finding->part_count; i++)
        json_array_append_new(parts, json_string(finding->parts[i]));
    return parts;
}

static json_t *finding_of(const Report *report, const Finding *finding, bool with_source)
{
    json_t *effects = finding->effect_count ? json_array() : NULL;
    for (size_t i = 0; i < finding->effect_count; i++)
        json_array_append_new(effects, prose_of(finding->effects[i]));
    const Row *row = finding->reason;
    json_t *reason = row ? json_pack("{s:s, s:s}", "table", row->table->id, "row", row->key) : NULL;
    json_t *json = json_pack("{s:o, s:s, s:s, s:s, s:s*, s:s*, s:s*}", "text",
                             prose_of(finding->text), "table", finding->table, "row", finding->row,
                             "column", finding->column, "part", finding->part, "run",
                             finding->run ? report->runs.items[finding->run].label : NULL, "effect",
                             finding->tone ? tone_word(finding->tone) : NULL);
    json_object_update_new(json, json_pack("{s:s*, s:o*, s:s*, s:o*, s:o*, s:s*}", "shape",
                                           finding->shape, "place", place_of(&finding->place),
                                           "source_line", with_source ? finding->source_line : NULL,
                                           "reason", reason, "side_effects", effects, "advice",
                                           finding->advice));
    json_object_update_new(json, json_pack("{s:o*, s:o*}", "diff", diff_of(finding), "parts",
                                           parts_of_finding(finding)));
    json_object_update_new(json, time_of(finding));
    return json;
}

/* Scripts rely on getting every finding whatever --table says. A saved run keeps no source. */
static json_t *findings_of(const Report *report, const Rendering *rendering)
{
    const Selection *selection = rendering->selection;
    json_t *findings = json_array();
    for (size_t i = 0; i < report->findings.count; i++) {
        const Finding *finding = &report->findings.items[i];
        if (selection_has_finding(&(Selection){.about = selection->about}, finding))
            json_array_append_new(findings, finding_of(report, finding, !rendering->saved));
    }
    return findings;
}

static json_t *warnings_of(const Report *report)
{
    json_t *warnings = json_array();
    Warning *sorted = warnings_sorted(&report->warnings);
    for (const Warning *warning = sorted; warning < sorted + report->warnings.list.count; warning++)
        json_array_append_new(
            warnings, json_pack("{s:o, s:s?, s:o?, s:o}", "text", prose_of(warning->text), "file",
                                warning->first.file, "line",
                                warning->first.line ? count_to_json(warning->first.line) : NULL,
                                "count", count_to_json(warning->count)));
    free(sorted);
    return warnings;
}

/* A saved suite's tables take about as long to write as its counters, so each has a thread. */
typedef struct {
    const Report *report;
    const Rendering *rendering;
    JsonStream *stream;
    Buffer counters;
} Halves;

static void write_half(void *context, size_t half)
{
    Halves *halves = context;
    if (half == 0)
        write_tables(halves->stream, halves->report, halves->rendering->selection);
    else
        saved_run_add_json(halves->rendering->saved, &halves->counters);
}

void write_json(const Report *report, const Rendering *rendering, Buffer *into)
{
    JsonStream stream = {.out = into};
    json_stream_open(&stream, NULL);
    json_stream_add(&stream, "format", json_string(REPORT_FORMAT));
    json_stream_add(&stream, "version", json_integer(REPORT_VERSION));
    json_stream_add(&stream, "runs", runs_of(report));
    json_stream_add(&stream, "verdict", prose_of(report->verdict));
    json_stream_add(&stream, "outcome", outcomes_of(report));
    if (report->commit.id)
        json_stream_add(
            &stream, "commit",
            json_pack("{s:s, s:s}", "id", report->commit.id, "subject", report->commit.subject));
    json_stream_add(&stream, "rules", rules_of(report));
    json_stream_add(&stream, "findings", findings_of(report, rendering));
    json_stream_add(&stream, "warnings", warnings_of(report));
    Halves halves = {report, rendering, .stream = &stream};
    run_for_each(rendering->saved ? 2 : 1, rendering->jobs, write_half, &halves);
    if (rendering->saved) {
        json_stream_add_key(&stream, "counters");
        buffer_add_and_release(into, &halves.counters);
    }
    json_stream_close(&stream);
}
