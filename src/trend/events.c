/* Finds the changes of each figure of a timeline, weighs them as `compare` would, and keeps one
 * event for those that coincide. */
#include "events.h"

#include "vmstats/base/parallel.h"
#include "vmstats/findings/rank.h"
#include "vmstats/tables/thresholds.h"

#include <math.h>

const Track *events_yardstick(const Timeline *timeline)
{
    const Schema *schema = timeline->vm->schema;
    const Track *track = timeline_metric(timeline, WORK_KEY);
    for (size_t i = 0; !track && i < COUNT_OF(schema->yardsticks) && schema->yardsticks[i]; i++)
        track = timeline_metric(timeline, schema->yardsticks[i]);
    return track;
}

static bool is_dumps(const Track *track)
{
    return track->metric && strcmp(track->row, DUMPS_KEY) == 0;
}

static bool counts_work(const Track *track)
{
    return track->symptom && track->symptom->kind == SYMPTOM_AMOUNT;
}

typedef struct {
    Timeline *timeline;
    const Track *yardstick;
    double work; /* in a typical run */
} Finder;

static double mean_of(const Timeline *timeline, const Track *track)
{
    double sum = 0;
    size_t count = 0;
    for (size_t run = 0; run < timeline->run_count; run++) {
        double value = timeline_value(timeline, track, run);
        sum += isnan(value) ? 0 : fabs(value);
        count += isnan(value) ? 0 : 1;
    }
    return sum / (double)count;
}

/* Without a yardstick, the largest amount stands in. */
static double typical_work(const Timeline *timeline, const Track *yardstick)
{
    double work = yardstick ? mean_of(timeline, yardstick) : 0;
    for (size_t i = 0; !yardstick && i < timeline->tracks.count; i++) {
        if (counts_work(&timeline->tracks.items[i]))
            work = fmax(work, mean_of(timeline, &timeline->tracks.items[i]));
    }
    return fmax(1, work);
}

/* An amount is judged by asinh(value / knee), which is its logarithm far above the knee and the
 * value itself below. So one threshold asks for a relative change and for an absolute one. */
typedef struct {
    double least;
    double knee; /* 0 for a fraction, which is judged as it is */
} Scale;

static Scale scale_of(const Finder *finder, const Track *track)
{
    const Floors *floors = floors_of(finder->timeline->vm->schema);
    double of_row = floors->of_row;
    if (unit_is_fraction(track->unit))
        return (Scale){floors->points, 0};
    if (track == finder->yardstick)
        return (Scale){log1p(floors->of_total), 1};
    if (is_dumps(track))
        return (Scale){log1p(LEAST_OF_DUMPS), 1};
    if (track->symptom && track->symptom->kind == SYMPTOM_STATE)
        return (Scale){LEAST_OF_STATE, 1};
    double events = ((Floors)FLOORS_OF_WORK).events;
    if (counts_work(track))
        events = fmax(events, LEAST_SHARE_IN_SUMMARY / (track->cost / finder->work));
    return (Scale){log1p(of_row), unit_is_amount(track->unit) ? events / of_row : of_row};
}

/* A row that a cut list lacks is taken to have its bound, or else 0, so that its entry can be a
 * step. `compare` then says whether that is proven. */
static double value_or_bound(const Timeline *timeline, const Track *track, size_t run)
{
    double value = timeline_value(timeline, track, run);
    const Absence *absence = &timeline->absences.items[track->absences][run];
    if (!isnan(value) || !timeline->has_run[run] || !absence->is_cut)
        return value;
    return isfinite(absence->at_most) ? absence->at_most : 0;
}

static double unscaled(Scale scale, const Track *track, double level)
{
    double value = scale.knee * sinh(level);
    return unit_is_amount(track->unit) ? round(value) : value;
}

static void find_changes_in(const Finder *finder, Track *track, double *scaled)
{
    const Timeline *timeline = finder->timeline;
    Scale scale = scale_of(finder, track);
    double lowest = INFINITY;
    double highest = -INFINITY;
    for (size_t run = 0; run < timeline->run_count; run++) {
        scaled[run] = value_or_bound(timeline, track, run);
        lowest = scaled[run] < lowest ? scaled[run] : lowest;
        highest = scaled[run] > highest ? scaled[run] : highest;
    }
    if (scale.knee > 0 &&
        !(asinh(highest / scale.knee) - asinh(lowest / scale.knee) >= scale.least))
        return;
    for (size_t run = 0; run < timeline->run_count && scale.knee > 0; run++)
        scaled[run] = asinh(scaled[run] / scale.knee);
    double mean = mean_of(timeline, track);
    double relative_noise = track->amount > 0 ? track->errors / track->amount : NAN;
    double noise = relative_noise * (scale.knee > 0 ? mean / hypot(mean, scale.knee) : mean);
    track->changes = change_points_of(scaled, timeline->run_count, noise, scale.least);
    for (size_t i = 0; i < track->changes.count && scale.knee > 0; i++) {
        ChangePoint *change = &track->changes.items[i];
        change->before = unscaled(scale, track, change->before);
        change->after = unscaled(scale, track, change->after);
    }
}

static void find_changes(void *context, size_t track)
{
    const Finder *finder = context;
    double *scaled = memory_new(finder->timeline->run_count, sizeof *scaled);
    find_changes_in(finder, &finder->timeline->tracks.items[track], scaled);
    free(scaled);
}

/* 0 for a change that makes no event. */
static double weight_of(const Finder *finder, const Track *track, const ChangePoint *change)
{
    double size = fabs(change->after - change->before);
    if (size == 0)
        return 0;
    double of_itself = size / fmax(fabs(change->before), fabs(change->after));
    bool is_log_of_events = finder->timeline->vm->schema->measure == MEASURE_EVENTS;
    double weight = 0;
    if (track == finder->yardstick || is_dumps(track))
        weight = of_itself;
    else if (counts_work(track))
        weight = rank_score(fmin(1, size * track->cost / finder->work), of_itself);
    else if (track->symptom && (change->shape == SHAPE_STEP || is_log_of_events))
        weight = (finder->yardstick ? STATE_WEIGHT_BESIDE_WORK : STATE_WEIGHT) * of_itself *
                 fmin(1, track->weight);
    return change->shape == SHAPE_SPIKE ? SPIKE_FACTOR * weight : weight;
}

static bool coincide(const ChangePoint *a, const ChangePoint *b)
{
    return a->shape == b->shape && a->run <= b->last_run && b->run <= a->last_run;
}

const ChangePoint *event_change_of(const Event *event, const Track *track)
{
    for (size_t i = 0; track && i < track->changes.count; i++) {
        if (coincide(&event->change, &track->changes.items[i]))
            return &track->changes.items[i];
    }
    return NULL;
}

int events_heaviest_first(const void *left, const void *right)
{
    const Event *a = left;
    const Event *b = right;
    int order = ORDER_OF(timeline_is_of_time(b->timeline), timeline_is_of_time(a->timeline));
    order = order ? order : ORDER_OF(b->weight, a->weight);
    order = order ? order : strcmp(a->track->table, b->track->table);
    order = order ? order : strcmp(a->track->row, b->track->row);
    order = order || !a->timeline->part ? order : strcmp(a->timeline->part, b->timeline->part);
    return order ? order : ORDER_OF(a->change.run, b->change.run);
}

/* A level that reached across another step would mix two events. */
static void end_levels_at(ChangePoint *change, size_t step)
{
    if (step < change->run && step > change->level_start)
        change->level_start = step;
    if (step > change->last_run && step < change->level_end)
        change->level_end = step;
}

/* The heaviest change of those that coincide stands for them. */
static void add_distinct(Events *events, Events *candidates)
{
    size_t first = events->count;
    LIST_SORT(*candidates, events_heaviest_first);
    for (size_t i = 0; i < candidates->count; i++) {
        size_t known = first;
        while (known < events->count &&
               !coincide(&events->items[known].change, &candidates->items[i].change))
            known++;
        if (known == events->count)
            *LIST_APPEND(*events) = candidates->items[i];
    }
    for (size_t i = first; i < events->count; i++) {
        Event *event = &events->items[i];
        for (const Event *other = events->items + first; other < events->items + events->count;
             other++) {
            if (other->change.shape == SHAPE_STEP &&
                other->weight >= LEAST_OF_NEIGHBOUR * event->weight)
                end_levels_at(&event->change, other->change.run);
        }
    }
}

void events_find(Timeline *timeline, size_t jobs, Events *events)
{
    Finder finder = {.timeline = timeline, .yardstick = events_yardstick(timeline)};
    finder.work = typical_work(timeline, finder.yardstick);
    run_for_each(timeline->tracks.count, jobs, find_changes, &finder);
    Events candidates = {0};
    for (size_t i = 0; i < timeline->tracks.count; i++) {
        Track *track = &timeline->tracks.items[i];
        for (size_t at = 0; at < track->changes.count; at++) {
            const ChangePoint *change = &track->changes.items[at];
            double weight = weight_of(&finder, track, change);
            if (weight > 0)
                *LIST_APPEND(candidates) = (Event){timeline, track, *change, weight};
        }
        if (!track->metric && track->changes.count == 0) {
            free(track->values);
            track->values = NULL;
        }
    }
    if (events)
        add_distinct(events, &candidates);
    free(candidates.items);
}
