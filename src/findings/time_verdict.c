/* The sentences on time with which a verdict starts. */
#include "time_steps.h"
#include "vmstats/profile/time.h"

#include <math.h>

static const char *name_of(const TimeChange *change)
{
    if (change->timing.ratio > 0)
        return change->timing.is_wall ? "wall time" : "CPU time";
    const char *key = change->figure->key;
    return strcmp(key, TIME_CPU) == 0    ? "CPU time"
           : strcmp(key, TIME_WALL) == 0 ? "wall time"
           : change->is_in_samples       ? "samples"
                                         : "sampled time";
}

/* Adds "2.2 times the CPU time of" or "12% less CPU time than". */
static void add_comparative(Buffer *into, double ratio, const char *what)
{
    double percent = 100 * fabs(ratio - 1);
    int decimals = percent < 10;
    if (ratio >= 2)
        buffer_format(into, "%.*f times the %s of", ratio < 10, ratio, what);
    else
        buffer_format(into, "%.*f%% %s %s than", decimals, fmin(99, percent),
                      ratio > 1 ? "more" : "less", what);
}

typedef struct {
    const char *base, *head; /* the labels */
    const Section *section;
    size_t run;
    const TimeChange *change;
    bool has_timed_finding;
} Sides;

static void add_measured(Buffer *into, const Sides *sides)
{
    const Timing *timing = &sides->change->timing;
    buffer_format(into, NAME("%s") " takes ", sides->head);
    if (timing->tone == TONE_NEUTRAL)
        buffer_format(into, "no measurably different %s from", name_of(sides->change));
    else
        add_comparative(into, timing->ratio, name_of(sides->change));
    buffer_format(into, " " NAME("%s") " (%s to %s; ", sides->base,
                                 figure_of_time(timing->base, false).text,
                                 figure_of_time(timing->base * timing->ratio, false).text);
    buffer_format(into, "between %+.1f%% and %+.1f%%, from %zu runs a side).",
                  100 * (timing->low - 1), 100 * (timing->high - 1), timing->runs);
    if (timing->tone == TONE_NEUTRAL)
        buffer_format(into, " A change of %.1f%% could have been seen.",
                      100 * timing->least_visible);
}

static void add_speed(Buffer *into, const TimeChange *change)
{
    double speed = change->machine_slowness;
    double own = change->head / change->base / speed - 1;
    buffer_format(into, " The machine %s %.0f%% %s, ",
                  change->has_measured_speed ? "ran" : "seems to have run",
                  100 * (fmax(speed, 1 / speed) - 1), speed > 1 ? "slower" : "faster");
    if (!change->tone && fabs(own) < LEAST_TIME_CHANGE)
        buffer_add_string(into, "and without that the two are about the same");
    else
        buffer_format(into, "so the change itself is about %+.0f%%", 100 * own);
}

/* Where it is certain and large, or where the change as it was timed would mislead. */
static bool is_speed_worth_telling(const TimeChange *change)
{
    double timed = log(change->head / change->base);
    double toward_tone = change->tone == TONE_WORSE ? timed : change->tone ? -timed : fabs(timed);
    return (change->tone && toward_tone < LEAST_TIME_CHANGE) ||
           (change->is_machine_speed && fabs(log(change->machine_slowness)) > toward_tone / 3);
}

static void add_doubt(Buffer *into, const TimeChange *change, double ratio)
{
    buffer_add_string(into, fabs(ratio - 1) < LEAST_TIME_CHANGE ? "." : ", which may be noise.");
    if (fabs(ratio - 1) > 3 * LEAST_TIME_CHANGE)
        buffer_add_string(into, " `vmstats diff` can tell.");
    else if (fabs(ratio - 1) < change->least_visible)
        buffer_format(into, " These runs could show a change of about %.0f%%.",
                      100 * change->least_visible);
}

/* Ends the sentence on the times of two recordings, and says what to make of their ratio. */
static void add_judgement(Buffer *into, const TimeChange *change, double ratio)
{
    bool is_alike = fabs(ratio - 1) < LEAST_TIME_CHANGE;
    if (!change->has_measured_speed &&
        (change->is_all_code || (!change->tone && change->is_machine_speed && !is_alike))) {
        buffer_add_string(into, ". Nearly all functions moved alike, as they do when the machine's "
                                "speed or the whole workload changes; `vmstats diff` can tell "
                                "which.");
        return;
    }
    if ((change->tone || change->has_measured_speed) && is_speed_worth_telling(change)) {
        buffer_add_string(into, ".");
        add_speed(into, change);
        ratio /= change->machine_slowness;
    }
    if (change->is_all_code)
        buffer_add_string(into, ". Nearly all functions moved alike, as they do when the workload "
                                "or the VM changes.");
    else if (change->tone)
        buffer_add_string(into, ".");
    else
        add_doubt(into, change, ratio);
}

static void add_recorded(Buffer *into, const Sides *sides)
{
    const TimeChange *change = sides->change;
    double ratio = change->head / change->base;
    bool is_suite = section_find_table(sides->section, PARTS_TABLE) != NULL;
    bool is_alike = fabs(ratio - 1) < (is_suite ? LEAST_TIME_CHANGE / 10 : LEAST_TIME_CHANGE);
    buffer_format(into, NAME("%s") " takes ", sides->head);
    if (is_alike)
        buffer_format(into, "about the same %s as", name_of(change));
    else
        add_comparative(into, ratio, name_of(change));
    buffer_format(into, " " NAME("%s") " (%s to %s%s)", sides->base,
                                 figure_of_time(change->base, change->is_in_samples).text,
                                 figure_of_time(change->head, change->is_in_samples).text,
                                 change->was_counted ? ", with counters on that distort it" : "");
    if (!is_suite) {
        add_judgement(into, change, ratio);
        return;
    }
    buffer_add_string(into, ", over all parts");
    if (change->has_measured_speed && is_speed_worth_telling(change)) {
        buffer_add_string(into, ".");
        add_speed(into, change);
        is_alike = fabs(ratio / change->machine_slowness - 1) < LEAST_TIME_CHANGE;
    }
    buffer_add_string(into, is_alike || sides->has_timed_finding ? "." : ", which may be noise.");
}

/* The ratio of a figure of the overview, or 1 if it is unknown or moved by less than `least`. */
static double ratio_of(const Sides *sides, const char *key, double least)
{
    const Row *row = section_find_row(sides->section, "overview", key);
    double base = row ? cell_number(&row->cells[0]) : 0;
    double head = row ? cell_number(&row->cells[sides->run]) : 0;
    return base > 0 && head > 0 && fabs(head - base) >= least ? head / base : 1;
}

static void add_other_figures(Buffer *into, const Sides *sides)
{
    const double least_wait = 20 * LEAST_MICROSECONDS;
    const double least_memory = 16 << 20;
    double wall = ratio_of(sides, TIME_WALL, least_wait);
    if (wall > NOTABLE_FACTOR * fmax(1, ratio_of(sides, TIME_CPU, 0)) &&
        strcmp(sides->change->figure->key, TIME_CPU) == 0 && sides->change->timing.ratio == 0)
        buffer_format(into,
                      " Its wall time is %.1f times as long, so it waited more, or the "
                      "machine was busier.",
                      wall);
    const Row *row = section_find_row(sides->section, "overview", TIME_MEMORY);
    bool is_proven = row && row->cells[sides->run].has_p && row->cells[sides->run].p < SIGNIFICANCE;
    double memory = ratio_of(sides, TIME_MEMORY, is_proven ? 0 : least_memory);
    if (fabs(log(memory)) >= log(is_proven ? 1 + MEMORY_NOISE : NOTABLE_FACTOR))
        buffer_format(into, " Its peak memory is %+.0f%%.", 100 * (memory - 1));
}

static void add_leads(Buffer *into, const Sides *sides, const Findings *findings)
{
    bool has_leads = false;
    for (const Finding *finding = findings->items; finding < LIST_END(*findings); finding++)
        has_leads |= finding->run == sides->run && finding->is_lead && !finding->is_minor &&
                     finding->rank_class != RANK_TIMED;
    if (has_leads)
        buffer_format(into,
                      " %s to tell what the changes in the VM's counters cost, so those are "
                      "leads.",
                      sides->change->is_sampled ? "The runs were too short"
                                                : "No stacks were sampled");
}

bool time_add_verdict(const Report *report, size_t run, const Findings *findings, Buffer *into,
                      Tone *tone)
{
    const Section *section = report_time_section(report);
    if (!section || !section->time_changes || !section->time_changes[run].figure)
        return false;
    Sides sides = {report->runs.items[0].label, report->runs.items[run].label, section, run,
                   .change = &section->time_changes[run]};
    for (const Finding *finding = findings->items; finding < LIST_END(*findings); finding++)
        sides.has_timed_finding |= finding->run == run && finding->tone && finding->share > 0;
    (sides.change->timing.ratio > 0 ? add_measured : add_recorded)(into, &sides);
    add_other_figures(into, &sides);
    add_leads(into, &sides, findings);
    *tone = sides.change->tone;
    return true;
}
