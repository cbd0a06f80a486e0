/* Times two sides by plain runs in turn. */
#include "estimate.h"
#include "sides.h"

#include "vmstats/profile/time.h"

#include <math.h>

static const char *const keys[] = {
    [COST_CPU] = TIME_CPU, [COST_WALL] = TIME_WALL, [COST_MEMORY] = TIME_MEMORY};

/* Wall time is a second chance of a false alarm, and the noisier, so it must be surer. */
static const double risks[] = {
    [COST_CPU] = LAST_LOOK_RISK, [COST_WALL] = EARLY_LOOK_RISK, [COST_MEMORY] = LAST_LOOK_RISK};

double usage_cost(const Usage *usage, CostKind kind, const Usage *like)
{
    uint64_t cost = kind == COST_CPU ? usage->cpu : kind == COST_WALL ? usage->wall : usage->memory;
    double speed = kind == COST_CPU ? usage_speed_ratio(usage, like) : NAN;
    return fmax((double)cost, 1) * (isnan(speed) ? 1 : exp(speed));
}

bool sides_run_round(Diff *diff, const Side *const *sides, size_t count, size_t round,
                     Usage *usages, Error *error)
{
    for (size_t i = 0; i < count && !error->failed; i++) {
        size_t side = round % 2 ? count - 1 - i : i;
        side_run(diff, sides[side], &usages[side], error);
    }
    return !error->failed;
}

static bool shows_change(const Rounds *rounds, CostKind kind)
{
    return ratios_show_change(rounds->ratios[kind], rounds->count, risks[kind]);
}

Timing rounds_timing(const Rounds *rounds, CostKind kind)
{
    Interval ratio = interval_of_times(rounds->ratios[kind], rounds->count, LAST_LOOK_RISK);
    return (Timing){
        .base = exp(interval_of(rounds->logarithms[BASE][kind], rounds->count, 1).middle),
        .ratio = exp(ratio.middle),
        .low = exp(ratio.low),
        .high = exp(ratio.high),
        /* A rise of the margin's size shows only every other time. */
        .least_visible = expm1(fmax(ratio.high, ratio.high - ratio.middle)),
        .runs = rounds->count,
        .is_wall = kind == COST_WALL,
        .tone = shows_change(rounds, kind) ? tone_of(BETTER_LOWER, ratio.middle) : TONE_NEUTRAL};
}

/* A program that now waits longer is slower, whatever became of its CPU time. */
Timing rounds_verdict(const Rounds *rounds)
{
    Timing cpu = rounds_timing(rounds, COST_CPU);
    Timing wall = rounds_timing(rounds, COST_WALL);
    return wall.tone && wall.tone != cpu.tone && cpu.tone != TONE_WORSE ? wall : cpu;
}

static void show_estimate(const Diff *diff, const Rounds *rounds)
{
    Timing timing = rounds_verdict(rounds);
    Buffer interval = {0};
    if (rounds->count >= FEWEST_ROUNDS - 1)
        buffer_format(&interval, " (%.2f to %.2f)", timing.low, timing.high);
    diff_show(diff, "%zu run%s a side: %.2f times the %s time%s; Ctrl-C reports", rounds->count,
              plural((double)rounds->count), timing.ratio, timing.is_wall ? "wall" : "CPU",
              buffer_string(&interval));
    buffer_release(&interval);
}

static bool is_done(const Diff *diff, const Rounds *rounds, bool is_late)
{
    if (diff->plan.rounds)
        return rounds->count == diff->plan.rounds;
    const double *cpu = rounds->ratios[COST_CPU];
    /* A slow command gets the runs that an interval needs, unless the user has set a limit. */
    bool may_stop = diff->plan.seconds ? rounds->count : rounds_reach_minimum(cpu, rounds->count);
    return (is_late && may_stop) || rounds_suffice(cpu, rounds->ratios[COST_WALL], rounds->count);
}

static void add_round(Rounds *rounds, const Usage usages[SIDE_COUNT])
{
    size_t last = rounds->count++;
    for (CostKind kind = 0; kind < COST_KINDS; kind++) {
        for (size_t side = 0; side < SIDE_COUNT; side++)
            rounds->logarithms[side][kind][last] =
                log(usage_cost(&usages[side], kind, &usages[BASE]));
        rounds->ratios[kind][last] =
            rounds->logarithms[HEAD][kind][last] - rounds->logarithms[BASE][kind][last];
    }
}

bool sides_time(Diff *diff, const Side *base, const Side *head, uint64_t microseconds,
                Rounds *rounds, Error *error)
{
    size_t most = diff->plan.rounds ? diff->plan.rounds : MOST_ROUNDS;
    for (CostKind kind = 0; kind < COST_KINDS; kind++) {
        rounds->ratios[kind] = arena_new(&diff->arena, most, sizeof(double));
        for (size_t side = 0; side < SIDE_COUNT; side++)
            rounds->logarithms[side][kind] = arena_new(&diff->arena, most, sizeof(double));
    }
    diff_show(diff, "timing " NAME("%s") " and " NAME("%s"), base->label, head->label);
    for (uint64_t start = clock_now();
         !is_done(diff, rounds, clock_now() - start >= microseconds);) {
        Usage usages[SIDE_COUNT];
        if (!sides_run_round(diff, (const Side *[]){base, head}, SIDE_COUNT, rounds->count, usages,
                             error))
            break;
        add_round(rounds, usages);
        show_estimate(diff, rounds);
    }
    if (diff_was_interrupted() && rounds->count)
        *error = (Error){0};
    return !error->failed;
}

static Cell cell_of_rounds(double value, const double *logarithms, size_t count)
{
    Cell cell = cell_of_count((uint64_t)llround(value));
    cell.has_spread = count > 1;
    for (size_t i = 0; i < count; i++)
        cell.spread = fmax(cell.spread, fabs(exp(logarithms[i]) / value - 1));
    return cell;
}

void rounds_fill_overview(const Rounds *rounds, Timing *whole)
{
    for (CostKind kind = 0; kind < COST_KINDS; kind++) {
        whole->overview[kind].key = keys[kind];
        Timing timing = rounds_timing(rounds, kind);
        Cell *cells = whole->overview[kind].cells;
        cells[BASE] = cell_of_rounds(timing.base, rounds->logarithms[BASE][kind], rounds->count);
        cells[HEAD] = cell_of_rounds(timing.base * timing.ratio, rounds->logarithms[HEAD][kind],
                                     rounds->count);
        /* Adjusted, so that rules and tables call significant what the verdict does. */
        cells[HEAD].has_p = rounds->count > 1;
        Interval ratio = kind == COST_MEMORY
                             ? interval_of(rounds->ratios[kind], rounds->count, 1)
                             : interval_of_times(rounds->ratios[kind], rounds->count, 1);
        cells[HEAD].p = fmin(1, ratio.p * SIGNIFICANCE / risks[kind]);
    }
}
