/* Makes the finding of one function's time: its line, what is called inside it, and from where. */
#include "time_steps.h"

#include "vmstats/tables/template.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_CALLEES = 3, MOST_CALLERS = 3, MOST_LINES = 400 };

/* A stack that is charged to the function, with its part in the change: above 0 if it goes the
 * same way as the function's. */
typedef struct {
    uint32_t leaf, frame; /* nodes; the frame starts as the one that is charged */
    double part;
} Stack;

typedef LIST(Stack) Stacks;

static Stacks stacks_of(const TimeStudy *study, const Charge *charge)
{
    Stacks stacks = {0};
    for (uint32_t i = 0; i < study->tree->node_count; i++) {
        const TreeNode *node = &study->tree->nodes[i];
        if (node->self[BASE] + node->self[HEAD] > 0 &&
            node_owner(study, study->charged[i]) == charge->function)
            *LIST_APPEND(stacks) =
                (Stack){i, study->charged[i], copysign(1, charge->rise) * node_rise(study, node)};
    }
    return stacks;
}

/* ---- Lines ---- */

static int compare_lines(const void *left, const void *right)
{
    return ORDER_OF(((const LineTime *)left)->line, ((const LineTime *)right)->line);
}

static void add_lines(const TimeStudy *study, const Stacks *stacks, Finding *finding)
{
    Map lines = {0};
    for (const Stack *stack = stacks->items; stack < LIST_END(*stacks); stack++) {
        const TreeNode *frame = &study->tree->nodes[stack->frame];
        bool fits = lines.values.count < MOST_LINES || map_find(&lines, BYTES_OF(frame->line));
        uint32_t number = fits ? frame->line : 0;
        LineTime *line = map_get(&lines, BYTES_OF(number), sizeof *line);
        line->line = number;
        line->is_changed |= number && frame->is_changed_line;
        line->base += study->tree->nodes[stack->leaf].self[BASE];
        line->head += study->tree->nodes[stack->leaf].self[HEAD];
    }
    LineTime *sorted = arena_new(&study->section->arena, lines.values.count, sizeof *sorted);
    for (size_t i = 0; i < lines.values.count; i++)
        sorted[i] = *(LineTime *)lines.values.items[i];
    list_sort(sorted, lines.values.count, sizeof *sorted, compare_lines);
    finding->lines = sorted;
    finding->line_count = lines.values.count;
    map_release(&lines);
}

/* Without a line that moved, as in code that a JIT keeps no lines of, the first edit is named. */
static void choose_line(const TimeStudy *study, const Charge *charge, Finding *finding)
{
    double best = 0;
    if (finding->function->first_edit)
        finding->place.line = finding->function->first_edit;
    for (const LineTime *line = finding->lines; line < finding->lines + finding->line_count;
         line++) {
        double weight = copysign(1, charge->rise) *
                        (line->head - study->change->speed * line->base) *
                        (line->is_changed ? EDITED_FACTOR : 1);
        if (line->line == 0 || weight <= best)
            continue;
        best = weight;
        finding->place.line = line->line;
        if (line->is_changed)
            finding->changed = SOURCE_CHANGED;
    }
}

/* ---- Callees and callers ---- */

typedef struct {
    uint32_t node; /* one of those with this place */
    double part;
} Tally;

static void tally_add(Map *tallies, Text key, uint32_t node, double part)
{
    Tally *tally = map_get(tallies, key, sizeof *tally);
    tally->node = node;
    tally->part += part;
}

static Tally *tally_largest(const Map *tallies)
{
    Tally *best = NULL;
    for (size_t i = 0; i < tallies->values.count; i++) {
        Tally *tally = tallies->values.items[i];
        best = tally->part > (best ? best->part : 0) ? tally : best;
    }
    return best;
}

static const TreeFunction *function_at(const TimeStudy *study, uint32_t node)
{
    return &study->tree->functions[study->tree->nodes[node].function];
}

/* Adds "In: `list.pop` (52%), `isinstance` (31%)." The shares are of all that rose in the
 * function, since something else may have fallen there. */
static void add_callees(const TimeStudy *study, const Stacks *stacks, Buffer *into)
{
    Map callees = {0};
    for (const Stack *stack = stacks->items; stack < LIST_END(*stacks); stack++) {
        uint32_t callee = NO_NODE;
        for (uint32_t at = stack->leaf; at != stack->frame; at = study->tree->nodes[at].parent)
            callee = at;
        tally_add(&callees,
                  text_of(callee == NO_NODE ? "" : function_at(study, callee)->place.function),
                  callee, stack->part);
    }
    double whole = 0;
    for (size_t i = 0; i < callees.values.count; i++)
        whole += fmax(0, ((Tally *)callees.values.items[i])->part);
    size_t told = 0;
    while (told < MOST_CALLEES) {
        Tally *best = tally_largest(&callees);
        if (!best || best->part < LEAST_SHARE_OF_RISE * whole)
            break;
        if (best->node != NO_NODE)
            buffer_format(into, "%s" QUOTED("%s") " (%.0f%%)", told++ ? ", " : "In: ",
                                            function_at(study, best->node)->place.function,
                                            100 * best->part / whole);
        best->part = 0;
    }
    buffer_add_string(into, told ? "." : "");
    map_release(&callees);
}

/* Moves each stack's frame to its caller, and keeps the stacks of the caller that brings the most.
 * Returns a node of that caller, or NO_NODE if none stands out. */
static uint32_t follow_main_caller(const TimeStudy *study, Stacks *stacks)
{
    Map callers = {0};
    double whole = 0;
    for (Stack *stack = stacks->items; stack < LIST_END(*stacks); stack++) {
        whole += stack->part;
        stack->frame = caller_of(study, stack->frame);
        if (stack->frame == NO_NODE)
            continue;
        const TreeNode *node = &study->tree->nodes[stack->frame];
        const uint32_t key[] = {node->function, node->line};
        tally_add(&callers, BYTES_OF(key), stack->frame, stack->part);
    }
    const Tally *best = tally_largest(&callers);
    uint32_t caller = best && best->part >= LEAST_SHARE_OF_REASON * whole ? best->node : NO_NODE;
    size_t kept = 0;
    for (size_t i = 0; i < stacks->count && caller != NO_NODE; i++) {
        uint32_t frame = stacks->items[i].frame;
        if (frame != NO_NODE && function_at(study, frame) == function_at(study, caller))
            stacks->items[kept++] = stacks->items[i];
    }
    stacks->count = kept;
    map_release(&callers);
    return caller;
}

static void add_callers(const TimeStudy *study, Stacks *stacks, Finding *finding, Buffer *into)
{
    Location *callers = arena_new(&study->section->arena, MOST_CALLERS, sizeof *callers);
    finding->callers = callers;
    for (uint32_t node; finding->caller_count < MOST_CALLERS &&
                        (node = follow_main_caller(study, stacks)) != NO_NODE;) {
        Location *caller = &callers[finding->caller_count++];
        *caller = function_at(study, node)->place;
        caller->line = study->tree->nodes[node].line ? study->tree->nodes[node].line : caller->line;
    }
    if (finding->caller_count == 0)
        return;
    buffer_add_string(into, into->size ? " Called from " : "Called from ");
    template_add_place(into, callers);
    buffer_add_string(into, ".");
}

/* ---- Sentences ---- */

static double real_rise(const TimeChange *change)
{
    return change->head - change->machine_slowness * change->base;
}

/* What rose in all, or fell: the sampled functions may be only a part of the time. */
static double whole_change(const TimeStudy *study, const Charge *charge)
{
    double whole = 0;
    for (size_t i = 0; i < study->tree->function_count; i++)
        whole += study->charges[i].rise;
    const TimeChange *change = study->change;
    if (study->tree->has_base && change->is_in_samples == study->tree->is_in_samples &&
        fabs(real_rise(change)) > fabs(whole))
        whole = real_rise(change);
    return whole / charge->rise > 0 ? whole : 0;
}

static const char *sentence_of(const TimeStudy *study, const Charge *charge, const Finding *finding)
{
    const CallTree *tree = study->tree;
    const TreeFunction *function = &tree->functions[charge->function];
    Buffer text = {0};
    template_add_place(&text, &finding->place);
    if (finding->changed == SOURCE_CHANGED)
        buffer_add_string(&text, ", which changed,");
    Figure amount = figure_of_time(tree->is_in_samples ? fabs(charge->rise) : finding->microseconds,
                                   tree->is_in_samples);
    buffer_format(&text, " takes %s", amount.text);
    if (tree->has_base)
        buffer_add_string(&text, charge->rise > 0 ? " more" : " less");
    if (finding->is_lead)
        buffer_add_string(&text, ", though the total is within the noise");
    else if (finding->share == 1 && tree->has_base)
        buffer_format(&text, ": all of the %s", charge->rise > 0 ? "rise" : "fall");
    else if (finding->share > 0 && tree->has_base)
        buffer_format(&text, ": %.0f%% of the %s", 100 * finding->share,
                      charge->rise > 0 ? "rise" : "fall");
    else if (finding->share > 0)
        buffer_format(&text, ": %.0f%% of the sampled time", 100 * finding->share);
    if (tree->has_base && !finding->is_lead && function->source == SOURCE_SAME &&
        finding->changed == SOURCE_SAME)
        buffer_add_string(&text, CODE_DID_NOT_CHANGE);
    return buffer_move_to(&text, &study->section->arena);
}

Finding finding_of_charge(const TimeStudy *study, const Charge *charge, Tone tone)
{
    const CallTree *tree = study->tree;
    const TreeFunction *function = &tree->functions[charge->function];
    Finding finding = finding_about(function->row, tree->is_in_samples ? "total_samples" : "total");
    finding.place = function->place;
    finding.changed = function->source;
    finding.rank_class = RANK_TIMED;
    finding.tone = tone;
    finding.is_lead = tree->has_base && tone == TONE_NEUTRAL;
    finding.function = function;
    double whole = whole_change(study, charge);
    finding.share = whole != 0 && !finding.is_lead ? charge->rise / whole : 0;
    finding.share = finding.share > 0.995 ? 1 : finding.share;

    finding.microseconds = tree->is_in_samples ? 0 : fabs(charge->rise);

    /* Counters distort the time, so where plain runs measured the change, the share is of that. */
    const Timing *timing = &study->change->timing;
    if (tone && timing->tone == tone && !timing->is_wall && !tree->is_in_samples &&
        finding.share > 0)
        finding.microseconds = finding.share * timing->base * fabs(timing->ratio - 1);

    Stacks stacks = stacks_of(study, charge);
    add_lines(study, &stacks, &finding);
    choose_line(study, charge, &finding);
    Buffer detail = {0};
    add_callees(study, &stacks, &detail);
    add_callers(study, &stacks, &finding, &detail);
    finding.detail = detail.size ? buffer_move_to(&detail, &study->section->arena) : NULL;
    buffer_release(&detail);
    free(stacks.items);
    finding.text = sentence_of(study, charge, &finding);
    return finding;
}

Finding finding_of_total(const TimeStudy *study)
{
    const TimeChange *change = study->change;
    bool is_timed_apart = change->timing.ratio > 0;
    double rise =
        is_timed_apart ? change->timing.base * (change->timing.ratio - 1) : real_rise(change);
    const char *where = "no stacks were sampled, so it is not known where";
    if (change->is_sampled) {
        double sampled = whole_rise(study);
        where = change->is_all_code ? "nearly all functions moved alike"
                : change->is_short  ? "the runs were too short to tell where"
                : study->tree->is_in_samples == change->is_in_samples && sampled / rise < 0.5
                    ? "most of that is outside the sampled code: in waiting, in the VM's own "
                      "threads or in other programs"
                    : "no one function stands out";
    }
    Finding finding = finding_about(change->figure, "value");
    finding.text = arena_format(
        &study->section->arena, "The run takes %s %s%s, and %s",
        figure_of_time(fabs(rise), change->is_in_samples).text,
        change->tone == TONE_WORSE ? "more" : "less",
        change->is_machine_speed && !is_timed_apart ? " at equal speed of the machine" : "", where);
    finding.rank_class = RANK_TOTAL;
    finding.tone = change->tone;
    finding.microseconds = change->is_in_samples ? 0 : fabs(rise);
    finding.share = 1;
    return finding;
}

void finding_add_edits(const TimeStudy *study, Finding *finding)
{
    const Edits *edits = &study->edits;
    if (finding->changed == SOURCE_CHANGED || edits->count == 0 || edits->count > MOST_EDITS_NAMED)
        return;
    Buffer detail = {0};
    if (finding->detail)
        buffer_format(&detail, "%s ", finding->detail);
    for (size_t i = 0; i < edits->count; i++) {
        buffer_add_string(&detail, i ? ", " : "Known edits: ");
        template_add_place(&detail, &edits->places[i]);
    }
    buffer_add_string(&detail, ".");
    finding->detail = buffer_move_to(&detail, &study->section->arena);
}
