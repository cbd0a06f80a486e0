/* Compares the runs before a change with those after it, each side taken as repetitions. */
#include "levels.h"

#include "vmstats/profile/time.h"
#include "vmstats/tables/thresholds.h"

/* Its repetitions are unpacked copies. Its total only lends them the names of the nearest run,
 * whose data it borrows. */
typedef struct {
    Run run;
    Repetition total;
    VmData time; /* in the total; it owns its profile, which has the places of all repetitions */
} Level;

static void level_init(Level *level, const char *label)
{
    *level = (Level){.run = {.label = memory_copy_string(label), .total = &level->total}};
}

static void level_release(Level *level)
{
    free(level->total.vms.items);
    profile_release(&level->time.profile);
    level->run.total = NULL;
    run_release(&level->run);
}

/* Returns the copy. */
static VmData *add_repetition(Level *level, const char *part, size_t number, const VmData *data)
{
    Buffer name = {0};
    buffer_format(&name, "%09zu", number);
    Repetition *repetition = run_repetition(&level->run, part, name.bytes);
    repetition_merge(repetition, &(Repetition){.vms = {(VmData **)&data, 1, 1}});
    buffer_release(&name);
    return repetition_data(repetition, data->vm);
}

static const VmData *add_total(Level *level, const VmData *total)
{
    if (strcmp(total->vm, TIME_VM) != 0)
        return *LIST_APPEND(level->total.vms) = (VmData *)total;
    level->time = *total;
    level->time.profile = (Profile){0};
    free(places_merge(&level->time.profile.places, &total->profile.places));
    return *LIST_APPEND(level->total.vms) = &level->time;
}

/* All repetitions of a level are read with the names of one run. */
static bool reads_alike(const VmData *a, const VmData *b)
{
    return strings_are_same(a->symbols.text, b->symbols.text) &&
           (a->layouts.count == 0 || strings_are_same(vm_data_version(a), vm_data_version(b)));
}

/* What to take from the runs of a history. */
typedef struct {
    const char *vm, *part;
    const char *shown_part; /* the name that the level gives it */
} Scope;

/* Returns how many repetitions the level then has of that scope, given that it had `count`. */
static size_t add_run(Level *level, const Run *run, const Scope *scope, size_t count)
{
    const VmData *total = repetition_find(run->total, scope->vm);
    const VmData *known = repetition_find(level->run.total, scope->vm);
    if (!total || (known && !reads_alike(known, total)))
        return count;
    bool is_time = strcmp(scope->vm, TIME_VM) == 0;
    for (size_t i = 0; i < run->repetitions.count; i++) {
        const Repetition *repetition = run->repetitions.items[i];
        const VmData *data = repetition_find(repetition, scope->vm);
        if (!data || !strings_are_same(repetition->part, scope->part))
            continue;
        known = known ? known : add_total(level, total);
        VmData *copy = add_repetition(level, scope->shown_part, count++, data);
        if (is_time) {
            Places *places = &level->time.profile.places;
            profile_move_lines(&copy->profile, &total->profile.places, places);
            free(places_merge(places, &copy->profile.places));
        }
    }
    return count;
}

static void compare(Report *report, const History *history, const Level *before, const Level *after,
                    Detail detail, Error *error)
{
    const Run runs[] = {before->run, after->run};
    report_build(report,
                 &(Comparison){history->registry, runs, COUNT_OF(runs), detail, history->jobs,
                               .repetitions_differ = true},
                 error);
}

static bool spikes_at(const Track *track, size_t run)
{
    for (size_t i = 0; i < track->changes.count; i++) {
        if (track->changes.items[i].shape == SHAPE_SPIKE && track->changes.items[i].run == run)
            return true;
    }
    return false;
}

static void add_levels(Level *before, Level *after, const History *history, const Event *event,
                       const Vm *vm)
{
    const ChangePoint *change = &event->change;
    Scope scope = {.vm = vm->schema->id, .part = event->timeline->part};
    for (size_t run = change->run, count = 0;
         run-- > change->level_start && count < RUNS_OF_A_LEVEL;)
        count = spikes_at(event->track, run) ? count
                                             : add_run(before, &history->runs[run], &scope, count);
    for (size_t run = change->last_run, count = 0;
         run < change->level_end && count < RUNS_OF_A_LEVEL; run++)
        count = count && spikes_at(event->track, run)
                    ? count
                    : add_run(after, &history->runs[run], &scope, count);
}

bool levels_compare(Report *report, const History *history, const Event *event, Error *error)
{
    Level before;
    Level after;
    level_init(&before, history->runs[event->change.run - 1].label);
    level_init(&after, history->runs[event->change.last_run].label);
    add_levels(&before, &after, history, event, event->timeline->vm);
    bool has_levels = before.run.repetitions.count && after.run.repetitions.count;

    /* Counters say why time changed, and time says what their changes cost. */
    for (size_t i = 0; i < history->registry->count; i++) {
        const Vm *vm = history->registry->items[i];
        if ((strcmp(vm->schema->id, TIME_VM) == 0) != timeline_is_of_time(event->timeline))
            add_levels(&before, &after, history, event, vm);
    }
    if (has_levels)
        compare(report, history, &before, &after, DETAIL_NO_LARGE_TABLES, error);
    level_release(&before);
    level_release(&after);
    return !error->failed;
}

/* Whether an event of the scope has this shape at this run. */
static bool happens_at(const Events *events, const Scope *scope, Shape shape, size_t run)
{
    for (size_t i = 0; i < events->count; i++) {
        const Event *event = &events->items[i];
        if (event->weight >= LEAST_SHARE && event->change.shape == shape &&
            event->change.run == run && strcmp(event->timeline->vm->schema->id, scope->vm) == 0 &&
            strings_are_same(event->timeline->part, scope->part))
            return true;
    }
    return false;
}

static void add_level_before_last(Level *level, const History *history, const Events *events,
                                  const Scope *scope)
{
    for (size_t run = history->run_count - 1, count = 0; run-- > 0 && count < RUNS_OF_A_LEVEL;) {
        if (!happens_at(events, scope, SHAPE_SPIKE, run))
            count = add_run(level, &history->runs[run], scope, count);
        if (count && happens_at(events, scope, SHAPE_STEP, run))
            break;
    }
}

bool levels_compare_last_run(Report *report, const History *history, const Events *events,
                             Error *error)
{
    const Run *last = &history->runs[history->run_count - 1];
    const Run *previous = &history->runs[history->run_count - 2];
    Level before;
    Level after;
    level_init(&before, "the level before");
    level_init(&after, last->label);

    /* A part that the last run has lost is taken too, so that the comparison warns of it. */
    Names parts = {0};
    Strings sorted = {0};
    for (const Run *run = previous; run; run = run == last ? NULL : last) {
        for (size_t i = 0; i < run->repetitions.count; i++) {
            const char *part = run->repetitions.items[i]->part;
            if (names_intern(&parts, text_of(part ? part : "")) == sorted.count)
                *LIST_APPEND(sorted) = part ? part : "";
        }
    }
    strings_sort(&sorted);
    for (size_t i = 0; i < sorted.count; i++) {
        const char *part = *sorted.items[i] ? sorted.items[i] : NULL;
        for (size_t vm = 0; vm < history->registry->count; vm++) {
            Scope scope = {history->registry->items[vm]->schema->id, part, part};
            add_level_before_last(&before, history, events, &scope);
            add_run(&after, last, &scope, 0);
        }
    }
    if (before.run.repetitions.count && after.run.repetitions.count)
        compare(report, history, &before, &after, DETAIL_ALL_TABLES, error);
    else
        error_set(error,
                  "the rules need the last run, %s, and one before it to have the parts that "
                  "--part names",
                  last->label);
    free(sorted.items);
    names_release(&parts);
    level_release(&before);
    level_release(&after);
    return !error->failed;
}
