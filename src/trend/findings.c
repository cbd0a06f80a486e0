/* Words the events of a history. `compare` says what happened at each, and the event says when. */
#include "findings.h"

#include "levels.h"
#include "vmstats/findings/verdict.h"
#include "vmstats/tables/template.h"
#include "vmstats/tables/thresholds.h"
#include "vmstats/tables/time_change.h"

#include <math.h>

static const char *const shape_names[] = {
    [SHAPE_STEP] = "step", [SHAPE_DRIFT] = "drift", [SHAPE_SPIKE] = "spike"};

/* An event, with what there is to say of it. */
typedef struct {
    Event event;
    Finding findings[MOST_OF_ONE_EVENT];
    size_t count;
    bool work_is_in_doubt; /* as in Section */
    bool is_more_work;     /* which outweighs any finding for the better */
} EventFindings;

typedef struct {
    Report *report;
    const History *history;
    LIST(EventFindings) told;
    bool is_cut_short;     /* there may be more */
    const Event *of_speed; /* a step of time that all code took alike; may be NULL */
    bool is_speed_measured;
} TrendBuilder;

/* ---- Sentences ---- */

static const char *label_of(const TrendBuilder *builder, size_t run)
{
    return builder->report->runs.items[run].label;
}

static size_t run_before(const Timeline *timeline, size_t run)
{
    do
        run--;
    while (run > 0 && !timeline->has_run[run]);
    return run;
}

static void add_scope(Buffer *text, const TrendBuilder *builder, const Timeline *timeline)
{
    const Report *report = builder->report;
    if (report->sections.count - (report_time_section(report) != NULL) > 1 &&
        !timeline_is_of_time(timeline))
        buffer_format(text, "%s: ", timeline->vm->schema->name);
    if (timeline->part)
        buffer_format(text, NAME("%s") ": ", timeline->part);
}

/* After a gap, the change may have come with any of the runs in it. */
static void add_when(Buffer *text, const TrendBuilder *builder, const Timeline *timeline,
                     const ChangePoint *change)
{
    size_t before = run_before(timeline, change->run);
    const char *template = change->shape == SHAPE_DRIFT ? "little by little from {@before} to {@at}"
                           : change->shape == SHAPE_SPIKE           ? "at {@at} only"
                           : before + 1 < change->run               ? "between {@before} and {@at}"
                           : change->run + 1 == timeline->run_count ? "at {@at}, the last run"
                                                                    : "at {@at}";
    PROSE_ADD(text, template, "before", label_of(builder, before), "at",
              label_of(builder, change->last_run));
}

static void add_metric_name(Buffer *text, const Metric *metric)
{
    const char *title = strcmp(metric->key, WORK_KEY) == 0 ? "work" : metric->title;
    bool is_word = is_letter(title[0]) && title[1] >= 'a';
    buffer_format(text, "%c%s", is_word ? title[0] | ('a' - 'A') : title[0], title + 1);
}

static void add_movement(Buffer *text, const Track *track, const ChangePoint *change)
{
    const double roughly = 0.05;
    double factor = change->after / change->before;
    add_metric_name(text, track->metric);
    if (fabs(factor - 2) < 2 * roughly)
        buffer_add_string(text, " doubled ");
    else if (change->before < 1)
        buffer_format(text, " rose from nothing to %s ", figure_rounded(change->after).text);
    else
        buffer_format(text, " %s by %s ", factor > 1 ? "rose" : "fell",
                      figure_of_fraction(fabs(factor - 1)).text);
}

static void capitalize(Buffer *text)
{
    if (text->bytes[0] >= 'a' && text->bytes[0] <= 'z')
        text->bytes[0] += 'A' - 'a';
}

static Finding *add_finding(EventFindings *told, Finding finding, const ChangePoint *change,
                            Buffer *text, Arena *arena)
{
    if (!told->event.timeline->part)
        capitalize(text);
    buffer_add_string(text, text_ends(buffer_text(text), ".") ? "" : ".");
    finding.text = buffer_move_to(text, arena);
    finding.part = arena_copy_string(arena, told->event.timeline->part);
    finding.run = change->run;
    finding.shape = shape_names[change->shape];
    finding.cited = NULL; /* that row has two runs, and is in no table of this report */
    told->findings[told->count] = finding;
    return &told->findings[told->count++];
}

static Finding finding_of_metric(const Track *track, Arena *arena)
{
    return (Finding){.table = arena_copy(arena, text_of(track->table)),
                     .row = track->metric->key,
                     .column = track->column};
}

/* ---- Telling the VM's changes from those of the number of dumps ---- */

static double direction_of(const ChangePoint *change)
{
    return change->after > change->before ? 1 : -1;
}

/* More dumps can raise any count by any amount, and fewer can lower it. A wobble too small to be
 * an event accounts for no more than its own share. */
static bool follows_dumps(const Event *event, const ChangePoint *change)
{
    const Timeline *timeline = event->timeline;
    const Track *dumps = timeline_metric(timeline, DUMPS_KEY);
    const ChangePoint *own = event_change_of(event, dumps);
    if (own || !dumps)
        return own && direction_of(own) == direction_of(change);
    double wobble =
        log(dumps->values[change->last_run] / dumps->values[run_before(timeline, change->run)]);
    return wobble / log(change->after / change->before) > MOSTLY;
}

/* A finding of `compare` has its row's key in the nearest run that has the row: after the change,
 * or else before it. Returns NULL if there is no such track. */
static const Track *track_behind(const Event *event, const Finding *finding)
{
    enum { FURTHEST = 10 };
    const ChangePoint *change = &event->change;
    const Track *track = NULL;
    for (size_t i = 0; !track && i < FURTHEST && change->last_run + i < change->level_end; i++)
        track = timeline_find_in_run(event->timeline, finding->table, finding->row, finding->column,
                                     change->last_run + i);
    for (size_t i = 1; !track && i <= FURTHEST && i <= change->run; i++)
        track = timeline_find_in_run(event->timeline, finding->table, finding->row, finding->column,
                                     change->run - i);
    return track;
}

/* The change of the figure that a finding of `compare` is about, if it is part of the event. */
static const ChangePoint *change_behind(const Event *event, const Finding *finding)
{
    const Track *track = track_behind(event, finding);
    return track && !track->metric ? event_change_of(event, track) : NULL;
}

/* Its sentence has the place at the change, but it must cite the row and the source as they are
 * now. */
static Finding with_latest_key(const Event *event, const Finding *cause, Arena *arena)
{
    const Track *track = track_behind(event, cause);
    Finding finding = *cause;
    finding.row = arena_copy(arena, text_of(track->row));
    if (track->keys)
        finding.place = location_copy(&track->place, arena);
    return finding;
}

/* The first finding whose figure moved at least twice as far as the number of dumps. */
static const Finding *finding_beyond(const Event *event, const Report *comparison,
                                     const ChangePoint *dumps)
{
    for (size_t i = 0; i < comparison->findings.count; i++) {
        const ChangePoint *change = change_behind(event, &comparison->findings.items[i]);
        if (change && log(fmax(1, change->after) / fmax(1, change->before)) /
                              log(dumps->after / dumps->before) >
                          2)
            return &comparison->findings.items[i];
    }
    return NULL;
}

static void tell_of_dumps(const TrendBuilder *builder, EventFindings *told,
                          const Report *comparison)
{
    const Timeline *timeline = told->event.timeline;
    const Track *dumps = timeline_metric(timeline, DUMPS_KEY);
    const ChangePoint *change = event_change_of(&told->event, dumps);
    if (!change)
        return;
    Buffer text = {0};
    add_scope(&text, builder, timeline);
    buffer_format(&text, "the number of dumps went from %s to %s ",
                  figure_of_count(round(change->before)).text,
                  figure_of_count(round(change->after)).text);
    add_when(&text, builder, timeline, change);
    buffer_format(&text, ", so a %s of any count there need not be a change of the VM",
                  direction_of(change) > 0 ? "rise" : "fall");
    const Finding *beyond = finding_beyond(&told->event, comparison, change);
    if (beyond)
        buffer_format(&text, ". Out of proportion: %s", beyond->text);
    add_finding(told, finding_of_metric(dumps, &builder->report->arena), change, &text,
                &builder->report->arena);
}

/* ---- One event ---- */

/* `cause` may be NULL. A drift has no one cause, so it cites the work itself. */
static void tell_of_work(const TrendBuilder *builder, EventFindings *told, const Track *work,
                         const Finding *cause, bool is_timed)
{
    Arena *arena = &builder->report->arena;
    const ChangePoint *change = event_change_of(&told->event, work);
    Buffer text = {0};
    add_scope(&text, builder, told->event.timeline);
    add_movement(&text, work, change);
    add_when(&text, builder, told->event.timeline, change);
    if (told->work_is_in_doubt)
        buffer_add_string(&text, ", by an estimate that does not hold here, as work moved to where "
                                 "it is counted otherwise");
    if (cause)
        buffer_format(&text, ". %s", cause->text);
    else if (!told->work_is_in_doubt && !is_timed)
        buffer_format(&text, " (%s to %s), and no one counter accounts for it",
                      figure_rounded(change->before).text, figure_rounded(change->after).text);
    bool cites_cause = cause && change->shape != SHAPE_DRIFT;
    Finding *finding = add_finding(told,
                                   cites_cause ? with_latest_key(&told->event, cause, arena)
                                               : finding_of_metric(work, arena),
                                   change, &text, arena);
    Tone tone = told->work_is_in_doubt ? TONE_NEUTRAL : tone_of(work->better, direction_of(change));
    finding->tone = tone == TONE_NEUTRAL && cause ? cause->tone : tone;
    told->is_more_work = tone == TONE_WORSE;
}

static void tell_of_cause(const TrendBuilder *builder, EventFindings *told, const Finding *cause)
{
    const ChangePoint *change = change_behind(&told->event, cause);
    Buffer text = {0};
    add_scope(&text, builder, told->event.timeline);
    add_when(&text, builder, told->event.timeline, change);
    buffer_format(&text, ": %s", cause->text);
    Arena *arena = &builder->report->arena;
    add_finding(told, with_latest_key(&told->event, cause, arena), change, &text, arena);
}

static bool has_tone(const EventFindings *told, Tone tone)
{
    for (size_t i = 0; i < told->count; i++) {
        if (told->findings[i].tone == tone)
            return true;
    }
    return false;
}

static void tell_event(const TrendBuilder *builder, EventFindings *told, const Report *comparison)
{
    const Event *event = &told->event;
    const Track *work = events_yardstick(event->timeline);
    const ChangePoint *of_work = event_change_of(event, work);
    const Section *levels = comparison->sections.count ? comparison->sections.items[0] : NULL;
    bool is_cut = levels && coverage_general_gap(levels, 1);
    of_work = of_work && (is_cut || follows_dumps(event, of_work)) ? NULL : of_work;
    told->work_is_in_doubt = levels && levels->work_is_in_doubt[1];
    Tone tone = of_work && !told->work_is_in_doubt ? tone_of(work->better, direction_of(of_work))
                                                   : TONE_NEUTRAL;

    LIST(const Finding *) causes = {0};
    const Finding *of_tone = NULL; /* the first that does not contradict the work */
    for (size_t i = 0; i < comparison->findings.count; i++) {
        const Finding *finding = &comparison->findings.items[i];
        const ChangePoint *change = change_behind(event, finding);
        if (!change || follows_dumps(event, change))
            continue;
        *LIST_APPEND(causes) = finding;
        if (!of_tone && of_work &&
            (tone == TONE_NEUTRAL || finding->tone == TONE_NEUTRAL || finding->tone == tone))
            of_tone = finding;
    }
    tell_of_dumps(builder, told, comparison);
    /* Work is an estimate, so a small change of it does not stand against what was counted. */
    bool is_contradicted = causes.count && !of_tone;
    if (of_work && !(is_contradicted && fabs(of_work->after / of_work->before - 1) < DOUBTFUL_WORK))
        tell_of_work(builder, told, work, of_tone, report_time_section(comparison));
    size_t most = event->change.shape == SHAPE_STEP ? MOST_OF_ONE_EVENT : 1;
    for (size_t i = 0; i < causes.count && told->count < most; i++) {
        if (causes.items[i] != of_tone)
            tell_of_cause(builder, told, causes.items[i]);
    }
    free(causes.items);
}

/* Zeroed if the comparison has no time. */
static TimeChange time_change_of(const Report *comparison)
{
    const Section *time = report_time_section(comparison);
    return time && time->time_changes ? time->time_changes[1] : (TimeChange){0};
}

/* `compare` knows the sampling error, and what the machine's speed explains, so it decides. One
 * slow run with no function to blame is the machine's doing. */
static void tell_of_time(const TrendBuilder *builder, EventFindings *told, const Report *comparison)
{
    const Event *event = &told->event;
    const ChangePoint *change = &event->change;
    Arena *arena = &builder->report->arena;
    TimeChange time = time_change_of(comparison);
    Tone of_step = tone_of(BETTER_LOWER, direction_of(change));
    /* A faster machine can turn a slowdown into a step down. */
    Tone tone = time.has_measured_speed && time.tone ? time.tone : of_step;
    for (size_t i = 0; i < comparison->findings.count && told->count < MOST_OF_ONE_EVENT; i++) {
        const Finding *cause = &comparison->findings.items[i];
        if (cause->cited->table->section != report_time_section(comparison) ||
            cause->tone != tone || (!cause->function && change->shape == SHAPE_SPIKE))
            continue;
        Buffer text = {0};
        add_scope(&text, builder, event->timeline);
        bool has_movement = told->count == 0 && cause->function && tone == of_step;
        if (has_movement)
            add_movement(&text, event->track, change);
        add_when(&text, builder, event->timeline, change);
        buffer_format(&text, "%s %s", has_movement ? "." : ":", cause->text);
        add_finding(told, *cause, change, &text, arena)->function = NULL;
    }
}

/* Returns whether there was anything to tell. */
static bool explain_by(TrendBuilder *builder, const Event *event, const Event *levels, Error *error)
{
    Report *comparison = memory_new(1, sizeof *comparison);
    EventFindings told = {.event = *event};
    bool is_of_time = timeline_is_of_time(event->timeline);
    if (levels_compare(comparison, builder->history, levels, error))
        (is_of_time ? tell_of_time : tell_event)(builder, &told, comparison);
    if (is_of_time && !told.count && !builder->of_speed && event->change.shape != SHAPE_SPIKE &&
        time_change_of(comparison).is_machine_speed) {
        builder->of_speed = event;
        builder->is_speed_measured = time_change_of(comparison).has_measured_speed;
    }
    if (told.count) {
        *LIST_APPEND(builder->told) = told;
        *LIST_APPEND(builder->report->trend->comparisons) = comparison;
    } else {
        report_release(comparison);
        free(comparison);
    }
    return told.count > 0;
}

/* Where other changes within the levels crowd a step out, the two runs beside it may still tell.
 * Time is too noisy for a second try. */
static void explain(TrendBuilder *builder, const Event *event, Error *error)
{
    Event narrow = *event;
    narrow.change.level_start = run_before(event->timeline, event->change.run);
    narrow.change.level_end = event->change.last_run + 1;
    if (!explain_by(builder, event, event, error) && event->change.shape == SHAPE_STEP &&
        !timeline_is_of_time(event->timeline))
        explain_by(builder, event, &narrow, error);
}

/* ---- The history ---- */

/* A step that shows in the time and in the counters is one step. */
static bool is_counted_as_time(const TrendBuilder *builder, const Event *event)
{
    const char *part = event->timeline->part;
    for (size_t i = 0; i < builder->told.count && !timeline_is_of_time(event->timeline); i++) {
        const Event *other = &builder->told.items[i].event;
        if (timeline_is_of_time(other->timeline) && event_change_of(event, other->track) &&
            (!part || (other->timeline->part && strcmp(part, other->timeline->part) == 0)))
            return true;
    }
    return false;
}

static void add_tally(Buffer *verdict, const TrendBuilder *builder)
{
    size_t counts[COUNT_OF(shape_names)] = {0};
    ToneCounts tally = {0};
    size_t kinds = 0;
    for (size_t i = 0; i < builder->told.count; i++) {
        const EventFindings *told = &builder->told.items[i];
        if (is_counted_as_time(builder, &told->event))
            continue;
        tally.all++;
        kinds += counts[told->event.change.shape]++ == 0;
        bool is_worse = has_tone(told, TONE_WORSE);
        bool is_better = has_tone(told, TONE_BETTER) && !told->is_more_work;
        tally.worse += is_worse && !is_better;
        tally.better += is_better && !is_worse;
        tally.mixed += is_worse && is_better;
    }
    buffer_add_string(verdict, kinds == 0              ? "no notable change"
                               : builder->is_cut_short ? "at least "
                                                       : "");
    for (size_t shape = 0; shape < COUNT_OF(counts); shape++) {
        if (counts[shape] == 0)
            continue;
        kinds--;
        buffer_format(verdict, "%zu %s%s%s", counts[shape], shape_names[shape],
                      plural((double)counts[shape]),
                      kinds > 1 ? ", "
                      : kinds   ? " and "
                                : "");
    }
    tone_counts_add(verdict, tally);
}

static void add_verdict(const TrendBuilder *builder)
{
    size_t count = builder->report->runs.count;
    Buffer verdict = {0};
    PROSE_ADD(&verdict, "{count} runs, {@first} to {@last}: ", "count",
              figure_of_count((double)count).text, "first", label_of(builder, 0), "last",
              label_of(builder, count - 1));
    add_tally(&verdict, builder);
    buffer_add_string(&verdict, ".");
    const Event *of_speed = builder->of_speed;
    if (of_speed) {
        buffer_add_string(&verdict, " The ");
        add_movement(&verdict, of_speed->track, &of_speed->change);
        add_when(&verdict, builder, of_speed->timeline, &of_speed->change);
        buffer_add_string(&verdict,
                          builder->is_speed_measured
                              ? ", but the machine's speed changed there."
                              : ", but nearly all functions moved alike, as they do when the "
                                "machine's speed or the whole workload changes.");
    }
    report_tell_of_summed_parts(builder->report, &verdict);
    builder->report->verdict = buffer_move_to(&verdict, &builder->report->arena);
}

bool findings_of_events(Report *report, const History *history, Events *events, Error *error)
{
    TrendBuilder builder = {.report = report, .history = history};
    LIST_SORT(*events, events_heaviest_first);
    size_t tried = 0;
    while (tried < events->count && tried < MOST_COMPARISONS &&
           builder.told.count < FINDING_LIMIT && !error->failed)
        explain(&builder, &events->items[tried++], error);
    builder.is_cut_short = tried < events->count;

    /* Each event gets its first finding in before any gets its second. */
    for (size_t place = 0; place < MOST_OF_ONE_EVENT; place++) {
        for (size_t i = 0; i < builder.told.count && report->findings.count < FINDING_LIMIT; i++) {
            if (place < builder.told.items[i].count)
                *LIST_APPEND(report->findings) = builder.told.items[i].findings[place];
        }
    }
    add_verdict(&builder);
    events->count = builder.told.count;
    for (size_t i = 0; i < events->count; i++)
        events->items[i] = builder.told.items[i].event;
    free(builder.told.items);
    return !error->failed;
}
