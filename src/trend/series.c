/* Makes the series that a trend draws, with a mark at each change that a finding tells of. */
#include "series.h"

#include <math.h>

/* Whether a finding tells of this change. Findings are about parts, so the chart of the whole suite
 * marks a change if a finding about any part falls on the same runs. */
static bool is_told(const Events *told, const Timeline *timeline, const Track *track,
                    const ChangePoint *change)
{
    for (size_t i = 0; i < told->count; i++) {
        const Event *event = &told->items[i];
        bool covers =
            event->timeline == timeline || (!timeline->part && event->timeline->vm == timeline->vm);
        if (covers && event_change_of(event, track) == change)
            return true;
    }
    return false;
}

static Cell cell_of_value(double value, Unit unit)
{
    bool is_count =
        unit_is_amount(unit) && value >= 0 && value < (double)UINT64_MAX && value == floor(value);
    return is_count ? cell_of_count((uint64_t)value) : cell_of_real(value);
}

/* A list that may be cut leaves an absent row unknown, but here `compare` has found it to be 0. */
static void set_proven_zeros(const Timeline *timeline, Cell *cells, const TrendChange *change)
{
    size_t run = change->before == 0 ? change->run - 1 : change->last_run;
    if ((change->before == 0 || change->after == 0) && timeline->has_run[run] &&
        cells[run].kind == CELL_NULL)
        cells[run] = cell_of_count(0);
}

static void add_track(Report *report, const Timeline *timeline, const Track *track,
                      const Events *told)
{
    Arena *arena = &report->arena;
    Cell *cells = arena_new(arena, timeline->run_count, sizeof *cells);
    for (size_t run = 0; run < timeline->run_count; run++)
        cells[run] = cell_of_value(timeline_value(timeline, track, run), track->unit);
    TrendChange *changes = arena_new(arena, track->changes.count, sizeof *changes);
    const Track *dumps = timeline_metric(timeline, DUMPS_KEY);
    size_t count = 0;
    for (size_t i = 0; i < track->changes.count; i++) {
        const ChangePoint *change = &track->changes.items[i];
        bool with_dumps = event_change_of(&(Event){.change = *change}, dumps);
        if (is_told(told, timeline, track, change))
            changes[count++] = (TrendChange){
                change->shape,
                change->run,
                change->last_run,
                change->before,
                change->after,
                with_dumps ? TONE_NEUTRAL : tone_of(track->better, change->after - change->before)};
    }
    for (size_t i = 0; i < count && !track->metric; i++)
        set_proven_zeros(timeline, cells, &changes[i]);
    *LIST_APPEND(report->trend->series) = (TrendSeries){
        .schema = timeline->vm->schema,
        .part = arena_copy_string(arena, timeline->part),
        .table = arena_copy(arena, text_of(track->table)),
        .row = arena_copy(arena, text_of(track->row)),
        .column = track->column,
        .title = track->metric ? track->metric->title
                               : arena_format(arena, "%s: %s", track->row, track->column),
        .unit = track->unit,
        .metric = track->metric,
        .cells = cells,
        .changes = changes,
        .change_count = count};
}

static bool varies(const Timeline *timeline, const Track *track)
{
    double first = NAN;
    for (size_t run = 0; run < timeline->run_count; run++) {
        first = isnan(first) ? track->values[run] : first;
        if (!isnan(track->values[run]) && track->values[run] != first)
            return true;
    }
    return false;
}

static const Track *cited_by(const Finding *finding, const Timeline *timeline)
{
    bool is_own = finding->part && timeline->part ? strcmp(finding->part, timeline->part) == 0
                                                  : finding->part == timeline->part;
    return is_own ? timeline_find(timeline, finding->table, finding->row, finding->column) : NULL;
}

void series_add(Report *report, const Timeline *timeline, const Events *told)
{
    const Track *work = events_yardstick(timeline);
    if (work)
        add_track(report, timeline, work, told);
    for (const Metric *metric = timeline->vm->schema->metrics; metric->key; metric++) {
        const Track *track = timeline_metric(timeline, metric->key);
        if (track && track != work && metric->prominence == METRIC_HEADLINE)
            add_track(report, timeline, track, told);
    }
    const Track *dumps = timeline_metric(timeline, DUMPS_KEY);
    if (dumps && dumps->metric->prominence != METRIC_HEADLINE && varies(timeline, dumps))
        add_track(report, timeline, dumps, told);
    for (size_t i = 0; i < report->findings.count; i++) {
        const Track *track = cited_by(&report->findings.items[i], timeline);
        size_t first = 0;
        while (cited_by(&report->findings.items[first], timeline) != track)
            first++;
        if (track && !track->metric && first == i)
            add_track(report, timeline, track, told);
    }
}
