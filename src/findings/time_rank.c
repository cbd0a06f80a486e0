/* Picks the functions that a change of time, or a summary's time, is due to. */
#include "time_steps.h"
#include "vmstats/profile/time.h"

#include <math.h>

enum { MOST_FUNCTIONS = 5, MOST_MOVED = 50 };

typedef LIST(Charge *) Charges;

static double weight_of(const Charge *charge)
{
    return fabs(charge->rise) * charge->chance * (charge->is_edited ? EDITED_FACTOR : 1);
}

static int compare_by_size(const void *left, const void *right)
{
    const Charge *a = *(Charge *const *)left;
    const Charge *b = *(Charge *const *)right;
    int order = ORDER_OF(weight_of(b), weight_of(a));
    return order ? order : ORDER_OF(a->function, b->function);
}

/* Those whose rise has this sign, the weightiest first. The caller frees `items`. */
static Charges largest(const TimeStudy *study, double sign, size_t most)
{
    Charges charges = {0};
    for (size_t i = 0; study->tree && i < study->tree->function_count; i++) {
        if (sign * study->charges[i].rise > 0)
            *LIST_APPEND(charges) = &study->charges[i];
    }
    LIST_SORT(charges, compare_by_size);
    charges.count = charges.count < most ? charges.count : most;
    return charges;
}

/* ---- Work that moved ---- */

/* Work moves by an edit or by inlining, and then mostly to a caller, a callee or a sibling. */
static bool may_have_moved(const TimeStudy *study, const Charge *from, const Charge *to)
{
    const TreeFunction *left = &study->tree->functions[from->function];
    const TreeFunction *entered = &study->tree->functions[to->function];
    bool are_siblings =
        from->caller[BASE] == to->caller[HEAD] && (!left->in_side[HEAD] || !entered->in_side[BASE]);
    return from->caller[BASE] == to->function || to->caller[HEAD] == from->function ||
           are_siblings || strcmp(left->place.function, entered->place.function) == 0;
}

/* Takes each fall off the rises that it may have become, in proportion to their size. */
static void cancel_moved_work(const TimeStudy *study)
{
    Charges falls = largest(study, -1, MOST_MOVED);
    Charges rises = largest(study, 1, MOST_MOVED);
    for (size_t i = 0; i < falls.count; i++) {
        Charge *fall = falls.items[i];
        double sum = 0;
        for (size_t at = 0; at < rises.count; at++)
            sum += may_have_moved(study, fall, rises.items[at]) ? rises.items[at]->rise : 0;
        double moved = fmin(sum, -fall->rise);
        for (size_t at = 0; at < rises.count && moved > 0; at++) {
            if (may_have_moved(study, fall, rises.items[at]))
                rises.items[at]->rise *= 1 - moved / sum;
        }
        fall->rise += moved;
    }
    free(falls.items);
    free(rises.items);
}

/* ---- Picking ---- */

/* Time is charged to the runtime's own code only where the program is not in the stack, as while
 * the runtime starts. */
static bool is_of_runtime(const TimeStudy *study, const Charge *charge)
{
    const TreeFunction *function = &study->tree->functions[charge->function];
    return function->place.file && function->origin == ORIGIN_RUNTIME && !charge->is_edited;
}

static double part_of_program(const TimeStudy *study)
{
    double time = 0;
    for (size_t i = 0; i < study->tree->function_count; i++)
        time += is_of_runtime(study, &study->charges[i]) ? 0 : study->charges[i].time[HEAD];
    return time / fmax(1, study->tree->total[HEAD]);
}

static bool is_worth_telling(const TimeStudy *study, const Charge *charge, size_t told)
{
    const CallTree *tree = study->tree;
    double size = fabs(charge->rise);
    if (!tree->functions[charge->function].row)
        return false;
    if (!tree->has_base && is_of_runtime(study, charge) &&
        part_of_program(study) >= LEAST_SHARE_OF_TIME)
        return false;
    if (!tree->has_base)
        return size >= LEAST_SHARE_OF_TIME * tree->total[HEAD] &&
               size * study->samples[HEAD] >= LEAST_SAMPLES_OF_FUNCTION * tree->total[HEAD];
    double whole = whole_rise(study);
    if (size < LEAST_SHARE_OF_RISE * fabs(whole) ||
        size < LEAST_TIME_CHANGE / 2 * tree->total[BASE])
        return false;
    if (study->change->tone == tone_of(BETTER_LOWER, charge->rise))
        return charge->chance >= (told ? CERTAINTY : CERTAINTY_OF_FUNCTION);

    const TimeChange *change = study->change;
    if (!told && !change->tone && charge->rise > 0 &&
        change->head > (1 + 2 * LEAST_TIME_CHANGE) * change->base *
                           (change->has_measured_speed ? change->machine_slowness : 1) &&
        whole >= LEAST_TIME_CHANGE * tree->total[BASE])
        return charge->chance >= CHANCE_OF_LEAD;

    /* Where the total hardly moved, a function is a lead only if the rest did not make up for it.
     */
    return charge->chance >= CERTAINTY && size >= LEAST_TIME_CHANGE * tree->total[BASE] &&
           (study->change->tone != TONE_NEUTRAL || whole / charge->rise >= 0.5);
}

static void pick(const TimeStudy *study, double sign, Charges *picked)
{
    Charges charges = largest(study, sign, MOST_FUNCTIONS);
    for (size_t i = 0; i < charges.count && picked->count < MOST_FUNCTIONS; i++) {
        if (is_worth_telling(study, charges.items[i], picked->count))
            *LIST_APPEND(*picked) = charges.items[i];
    }
    free(charges.items);
}

/* The best figure that both runs have. */
static void choose_figure(TimeStudy *study)
{
    static const char *const keys[] = {TIME_CPU, TIME_WALL, TIME_SAMPLES};
    TimeChange *change = study->change;
    for (size_t i = 0; i < COUNT_OF(keys) && !change->figure; i++) {
        const Row *row = section_find_row(study->section, "overview", keys[i]);
        if (!row || !(cell_number(&row->cells[0]) > 0) ||
            !(cell_number(&row->cells[study->run]) > 0))
            continue;
        bool is_sampled = strcmp(keys[i], TIME_SAMPLES) == 0;
        if (is_sampled && !study->tree)
            continue;
        change->figure = row;
        change->is_in_samples = is_sampled && study->tree->is_in_samples;
        change->base = is_sampled ? study->tree->total[BASE] : cell_number(&row->cells[0]);
        change->head = is_sampled ? study->tree->total[HEAD] : cell_number(&row->cells[study->run]);
    }
}

static void describe_sampling(TimeStudy *study)
{
    TimeChange *change = study->change;
    change->is_sampled = study->tree != NULL;
    change->is_short =
        !study->tree ||
        fmax(study->samples[BASE], study->samples[HEAD]) * part_of_program(study) < ENOUGH_SAMPLES;
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        const TimedRun *run = study->runs[side];
        change->was_counted |= run && run->count && time_counter(run->repetitions[0], TIME_COUNTED);
    }
    for (size_t i = 0; study->tree && i < study->tree->node_count; i++) {
        const TreeNode *node = &study->tree->nodes[i];
        study->has_sampled_edits |= node->is_changed_line ||
                                    study->tree->functions[node->function].source == SOURCE_CHANGED;
    }
    change->has_edits |= study->has_sampled_edits;
}

static TimeStudy study_of(Section *section, const TimedRun *runs, size_t run)
{
    if (!section->time_changes)
        section->time_changes =
            arena_new(&section->arena, section->run_count, sizeof *section->time_changes);
    TimeStudy study = {
        section, {run ? runs : NULL, &runs[run]}, run, .change = &section->time_changes[run]};
    study.change->speed = study.change->machine_slowness = 1;
    study_stacks(&study);
    section->call_tree = study.tree;
    choose_figure(&study);
    describe_sampling(&study);
    return study;
}

/* A table would mark any difference of a few percent, of which most are noise. */
static void unmark_noise(const TimeStudy *study)
{
    static const char *const keys[] = {TIME_CPU, TIME_WALL};
    const TimeChange *change = study->change;
    for (size_t i = 0; i < COUNT_OF(keys) && study->section->run_count == 2; i++) {
        Row *row = section_find_row(study->section, "overview", keys[i]);
        if (row && (row != change->figure ||
                    change->tone != tone_of(BETTER_LOWER, change->head - change->base)))
            row->better = &neither_is_better;
    }
    Row *memory = section_find_row(study->section, "overview", TIME_MEMORY);
    if (memory && study->section->run_count == 2 &&
        fabs(cell_number(&memory->cells[1]) / cell_number(&memory->cells[0]) - 1) < MEMORY_NOISE)
        memory->better = &neither_is_better;
}

void time_add_call_tree(Section *section, const TimedRun *runs)
{
    for (size_t run = section->run_count > 1; run < section->run_count; run++) {
        TimeStudy study = study_of(section, runs, run);
        if (run && study.change->figure)
            study_speed(&study);
        unmark_noise(&study);
        study_release(&study);
    }
}

void time_rank(Section *section, const TimedRun *runs, size_t run, const Timing *timing,
               Findings *findings)
{
    TimeStudy study = study_of(section, runs, run);
    TimeChange *change = study.change;
    if (!change->figure) {
        study_release(&study);
        return;
    }
    if (run) {
        study_noise(&study, timing);
        cancel_moved_work(&study);
    }
    if (run && !timing)
        unmark_noise(&study);
    for (size_t i = 0; run == 0 && study.tree && i < study.tree->function_count; i++) {
        study.charges[i].rise = study.charges[i].time[HEAD];
        study.charges[i].chance = 1;
    }

    Charges picked = {0};
    double sign = change->tone == TONE_BETTER ? -1 : 1;
    pick(&study, sign, &picked);
    bool is_explained = picked.count > 0;
    change->is_all_code &= !is_explained;
    if (is_explained || change->tone == TONE_NEUTRAL)
        pick(&study, -sign, &picked);
    size_t first = findings->count;
    for (size_t i = 0; i < picked.count; i++) {
        Tone tone = change->tone ? tone_of(BETTER_LOWER, picked.items[i]->rise) : TONE_NEUTRAL;
        *LIST_APPEND(*findings) = finding_of_charge(&study, picked.items[i], tone);
    }
    if (change->tone != TONE_NEUTRAL && !is_explained && (section->part || !change->is_all_code))
        *LIST_APPEND(*findings) = finding_of_total(&study);
    if (first < findings->count)
        finding_add_edits(&study, &findings->items[first]);
    for (size_t i = first; i < findings->count; i++) {
        Finding *finding = &findings->items[i];
        finding->run = run;
        finding->part = section->part;

        /* Parts are ranked by their relative change, as a small benchmark matters too. */
        double size = fabs(change->head / fmax(1, change->base) - 1);
        finding->score = (run ? size : 1) / (double)(1 + i - first);
    }
    join_symptoms(&study, (const Charge *const *)picked.items, picked.count, findings, first);
    for (size_t i = 0; timing && i < COUNT_OF(timing->overview); i++) {
        const char *key = timing->overview[i].key;
        Row *row = key ? section_find_row(section, "overview", key) : NULL;
        if (!row)
            continue;
        memcpy(row->cells, timing->overview[i].cells, sizeof timing->overview[i].cells);
        if (fabs(cell_change(row->cells, &row->cells[1])) < LEAST_CHANGE_OF_BENCHMARK)
            row->better = &neither_is_better;
    }
    free(picked.items);
    study_release(&study);
}
