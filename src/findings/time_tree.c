/* Joins the stacks of two runs into one tree, and charges each stack to one of its frames: the
 * innermost whose code changed. Time inside a copy, a regular expression or any other callee that
 * stayed as it was thus goes to the edit that calls it. */
#include "time_steps.h"

#include <math.h>

/* How much a frame is to blame. A stack is charged to its innermost frame of the highest kind. */
typedef enum { BLAME_NO_SOURCE, BLAME_RUNTIME, BLAME_PROGRAM, BLAME_BUSIER, BLAME_EDITED } Blame;

/* In the places of `shape`, this bit of a line says that the line changed. */
#define CHANGED_LINE (1U << 31)

typedef struct {
    double self[SIDE_COUNT];
    uint64_t samples[SIDE_COUNT];
    uint32_t charged;
    Blame blame; /* of that node */
} NodeTime;

typedef struct {
    TimeStudy *study;
    PairedFunctions functions;
    Profile shape; /* numbers the nodes; its functions are the paired ones */
    LIST(NodeTime) times;
    double *shares; /* by function: of the repetition in hand */
    double *share_sums;
    uint32_t busier; /* see find_busier_caller(); or NO_FUNCTION */
} Joiner;

/* A line in the head's numbering, unless the head lacks the function. */
static uint32_t joined_line(const Joiner *joiner, size_t side, FunctionId id, uint32_t line)
{
    const SideFunction *own = &joiner->functions.sides[side][id];
    const TreeFunction *paired = &joiner->functions.paired.items[own->paired];
    line &= ~CHANGED_LINE;
    if (line == 0)
        return 0;
    bool keeps_line = side == HEAD || !paired->in_side[HEAD];
    if (own->diff && (paired->source == SOURCE_CHANGED || own->is_top_level)) {
        bool is_changed = line_diff_count_changes(own->diff, side, line, line) > 0;
        return (keeps_line ? line : line_diff_partner(own->diff, side, line)) |
               (is_changed ? CHANGED_LINE : 0);
    }
    uint32_t first = joiner->study->runs[side]->sources->functions.items[id].first_line;
    if (keeps_line || first == 0 || paired->place.line == 0 || line < first)
        return line;
    uint32_t partner = own->diff ? line_diff_partner(own->diff, side, line) : 0;
    bool is_inside = partner >= paired->place.line && partner <= paired->last_line;
    return is_inside ? partner : (line - first + (uint32_t)paired->place.line) & ~CHANGED_LINE;
}

static Blame blame_of(const Joiner *joiner, Place place)
{
    const TreeFunction *functions = joiner->functions.paired.items;
    const TreeFunction *function = &functions[place.function];
    if (functions[joiner->functions.owners.items[place.function]].source == SOURCE_CHANGED ||
        function->source == SOURCE_CHANGED || place.line & CHANGED_LINE)
        return BLAME_EDITED;
    if (place.function == joiner->busier)
        return BLAME_BUSIER;
    return !function->place.file                ? BLAME_NO_SOURCE
           : function->origin == ORIGIN_RUNTIME ? BLAME_RUNTIME
                                                : BLAME_PROGRAM;
}

static uint32_t add_node(Joiner *joiner, uint32_t parent, Place place)
{
    uint32_t node = profile_node(&joiner->shape, parent, place);
    if (node != joiner->times.count)
        return node == NO_NODE ? parent : node;
    NodeTime time = {.charged = node, .blame = blame_of(joiner, place)};
    if (parent != NO_NODE && joiner->times.items[parent].blame > time.blame) {
        time.charged = joiner->times.items[parent].charged;
        time.blame = joiner->times.items[parent].blame;
    }
    *LIST_APPEND(joiner->times) = time;
    return node;
}

/* A .cpuprofile has samples of a program that waits, which took no time of the processor. */
static bool is_idle(const Profile *profile, const CallNode *node)
{
    return node->parent == NO_NODE &&
           strcmp(profile->places.functions.items[node->place.function].name, "(idle)") == 0;
}

static double own_time(const CallTree *tree, const CallNode *node)
{
    return (double)(tree->is_in_samples ? node->self.samples : node->self.microseconds);
}

double sampled_time(const CallTree *tree, const Profile *profile)
{
    double time = 0;
    for (const CallNode *node = profile->nodes.items; node < LIST_END(profile->nodes); node++)
        time += is_idle(profile, node) ? 0 : own_time(tree, node);
    return time;
}

static void add_repetition(Joiner *joiner, size_t side, const Profile *profile)
{
    TimeStudy *study = joiner->study;
    FunctionId *ids = places_find_all(study->runs[side]->sources, &profile->places);
    uint32_t *nodes = memory_new(profile->nodes.count, sizeof *nodes);
    double count = (double)study->runs[side]->count;
    double total = 0;
    for (size_t i = 0; i < profile->nodes.count; i++) {
        const CallNode *node = &profile->nodes.items[i];
        FunctionId id = ids[node->place.function];
        nodes[i] = add_node(joiner, node->parent == NO_NODE ? NO_NODE : nodes[node->parent],
                            (Place){joiner->functions.sides[side][id].paired,
                                    joined_line(joiner, side, id, node->place.line)});
        if (nodes[i] != NO_NODE)
            joiner->times.items[nodes[i]].samples[side] += node->self.samples;
        if (nodes[i] == NO_NODE || is_idle(profile, node))
            continue;
        double time = own_time(study->tree, node);
        NodeTime *joined = &joiner->times.items[nodes[i]];
        joined->self[side] += time / count;
        joiner->shares[study->owners[joiner->shape.nodes.items[joined->charged].place.function]] +=
            time;
        study->samples[side] += (double)node->self.samples;
        total += time;
    }
    study->tree->total[side] += total / count;
    for (size_t i = 0; i < study->tree->function_count && total > 0; i++) {
        double share = joiner->shares[i] / total;
        study->charges[i].time[side] += joiner->shares[i] / count;
        study->charges[i].scatter[side] += share * share;
        joiner->share_sums[i] += share;
        joiner->shares[i] = 0;
    }
    free(nodes);
    free(ids);
}

static void add_run(Joiner *joiner, size_t side)
{
    TimeStudy *study = joiner->study;
    const TimedRun *run = study->runs[side];
    for (size_t i = 0; i < run->count; i++)
        add_repetition(joiner, side, &run->repetitions[i]->profile);
    double count = (double)run->count;
    for (size_t i = 0; i < study->tree->function_count; i++) {
        double *scatter = &study->charges[i].scatter[side];
        double sum = joiner->share_sums[i];
        *scatter = count > 1 ? (*scatter - sum * sum / count) / (count - 1) : 0;
        joiner->share_sums[i] = 0;
    }
}

static void mark_sampled_functions(Joiner *joiner, size_t side)
{
    const TimedRun *run = joiner->study->runs[side];
    for (size_t i = 0; i < run->count; i++) {
        const Profile *profile = &run->repetitions[i]->profile;
        FunctionId *ids = places_find_all(run->sources, &profile->places);
        for (const CallNode *node = profile->nodes.items; node < LIST_END(profile->nodes); node++) {
            uint32_t paired = joiner->functions.sides[side][ids[node->place.function]].paired;
            joiner->functions.paired.items[paired].in_side[side] = true;
        }
        free(ids);
    }
}

static void add_runs(Joiner *joiner)
{
    TimeStudy *study = joiner->study;
    profile_release(&joiner->shape);
    joiner->times.count = 0;
    for (uint32_t i = 0; i < study->tree->function_count; i++)
        study->charges[i] =
            (Charge){.function = i,
                     .caller = {NO_FUNCTION, NO_FUNCTION},
                     .is_edited = joiner->functions.paired.items[i].source == SOURCE_CHANGED};
    for (size_t side = study->tree->has_base ? BASE : HEAD; side < SIDE_COUNT; side++) {
        study->samples[side] = study->tree->total[side] = 0;
        add_run(joiner, side);
    }
}

/* ---- A function that calls more ---- */

/* The chi-squared statistic of a part of the time against the rest. It is 0 unless the part moved
 * the total's way, by this factor more than the rest. */
static double contrast_of(const TimeStudy *study, const double time[SIDE_COUNT], double factor)
{
    const double *total = study->tree->total;
    double shares[] = {time[BASE] / total[BASE], time[HEAD] / total[HEAD]};
    size_t larger = total[HEAD] > total[BASE] ? HEAD : BASE;
    if (!(shares[larger] * (1 - shares[!larger]) > factor * shares[!larger] * (1 - shares[larger])))
        return 0;
    double mean = (shares[BASE] + shares[HEAD]) / 2;
    return pow(shares[HEAD] - shares[BASE], 2) /
           (mean * (1 - mean) * (1 / study->samples[BASE] + 1 / study->samples[HEAD]));
}

static bool is_outermost_of_its_function(const Profile *shape, uint32_t node)
{
    const CallNode *nodes = shape->nodes.items;
    uint32_t above = nodes[node].parent;
    while (above != NO_NODE && nodes[above].place.function != nodes[node].place.function)
        above = nodes[above].parent;
    return above == NO_NODE;
}

/* A function that makes more calls slows many others a little. If no edit of it is known, it is
 * found as the one whose time with its callees stands out far more than any that is charged. */
static uint32_t find_busier_caller(const Joiner *joiner)
{
    const TimeStudy *study = joiner->study;
    const CallNode *nodes = joiner->shape.nodes.items;
    double(*of_nodes)[SIDE_COUNT] = memory_new(joiner->times.count, sizeof *of_nodes);
    double(*of_functions)[SIDE_COUNT] = memory_new(study->tree->function_count, sizeof *of_nodes);
    for (uint32_t i = (uint32_t)joiner->times.count; i-- > 0;) {
        bool counts =
            joiner->times.items[i].charged == i && is_outermost_of_its_function(&joiner->shape, i);
        for (size_t side = 0; side < SIDE_COUNT; side++) {
            of_nodes[i][side] += joiner->times.items[i].self[side];
            of_functions[nodes[i].place.function][side] += counts ? of_nodes[i][side] : 0;
            if (nodes[i].parent != NO_NODE)
                of_nodes[nodes[i].parent][side] += of_nodes[i][side];
        }
    }
    double best = LEAST_CONTRAST;
    for (uint32_t i = 0; i < study->tree->function_count; i++)
        best = fmax(best, CALLER_CONTRAST_FACTOR * contrast_of(study, study->charges[i].time, 1));
    uint32_t busier = NO_FUNCTION;
    for (uint32_t i = 0; i < study->tree->function_count; i++) {
        double contrast = contrast_of(study, of_functions[i], LEAST_FACTOR_OF_CALLS);
        busier = contrast > best ? i : busier;
        best = fmax(best, contrast);
    }
    free(of_nodes);
    free(of_functions);
    return busier;
}

/* ---- The finished tree ---- */

/* Puts the nodes in the order of a walk, which does not depend on how the profiles were merged. */
static void finish_tree(Joiner *joiner)
{
    TimeStudy *study = joiner->study;
    CallTree *tree = study->tree;
    Visit *visits = profile_walk_by(&joiner->shape, NULL);
    tree->node_count = joiner->times.count;
    tree->nodes = arena_new(&study->section->arena, tree->node_count, sizeof *tree->nodes);
    study->charged = memory_new(tree->node_count, sizeof *study->charged);
    uint32_t *positions = memory_new(tree->node_count, sizeof *positions);
    for (uint32_t at = 0; at < tree->node_count; at++) {
        const CallNode *node = &joiner->shape.nodes.items[visits[at].node];
        const NodeTime *time = &joiner->times.items[visits[at].node];
        positions[visits[at].node] = at;
        tree->nodes[at] = (TreeNode){node->parent == NO_NODE ? NO_NODE : positions[node->parent],
                                     node->place.function,
                                     node->place.line & ~CHANGED_LINE,
                                     (node->place.line & CHANGED_LINE) != 0,
                                     {time->self[BASE], time->self[HEAD]},
                                     {time->samples[BASE], time->samples[HEAD]}};
        study->charged[at] = positions[time->charged];
    }
    free(positions);
    free(visits);
}

static bool is_of_program(const TimeStudy *study, uint32_t node)
{
    return study->tree->functions[study->tree->nodes[node].function].origin != ORIGIN_RUNTIME;
}

uint32_t caller_of(const TimeStudy *study, uint32_t node)
{
    uint32_t caller = study->tree->nodes[node].parent;
    while (caller != NO_NODE && (node_owner(study, caller) == node_owner(study, node) ||
                                 is_of_program(study, node) > is_of_program(study, caller)))
        caller = study->tree->nodes[caller].parent;
    return caller;
}

/* A weighted majority vote, which needs one pass and no table. */
static void find_main_callers(TimeStudy *study, size_t side)
{
    const CallTree *tree = study->tree;
    double *leads = memory_new(tree->function_count, sizeof *leads);
    for (uint32_t i = 0; i < tree->node_count; i++) {
        double time = tree->nodes[i].self[side];
        uint32_t caller = time > 0 ? caller_of(study, study->charged[i]) : NO_NODE;
        if (caller == NO_NODE)
            continue;
        uint32_t owner = node_owner(study, study->charged[i]);
        uint32_t *best = &study->charges[owner].caller[side];
        leads[owner] += *best == node_owner(study, caller) ? time : -time;
        if (leads[owner] < 0) {
            *best = node_owner(study, caller);
            leads[owner] = -leads[owner];
        }
    }
    free(leads);
}

static bool start_tree(TimeStudy *study)
{
    CallTree tree = {.has_base = study->runs[BASE] != NULL};
    for (size_t side = tree.has_base ? BASE : HEAD; side < SIDE_COUNT; side++) {
        bool has_stacks = false;
        for (size_t i = 0; i < study->runs[side]->count; i++) {
            has_stacks |= study->runs[side]->repetitions[i]->profile.nodes.count > 0;
            tree.is_in_samples |= study->runs[side]->repetitions[i]->profile.lacks_times;
        }
        if (!has_stacks)
            return false;
    }
    study->tree = arena_new(&study->section->arena, 1, sizeof tree);
    *study->tree = tree;
    return true;
}

void study_stacks(TimeStudy *study)
{
    if (!start_tree(study))
        return;
    CallTree *tree = study->tree;
    size_t first = tree->has_base ? BASE : HEAD;
    const Places *const sources[] = {tree->has_base ? study->runs[BASE]->sources : NULL,
                                     study->runs[HEAD]->sources};
    Joiner joiner = {study, functions_pair(study->section, sources), .busier = NO_FUNCTION};
    size_t count = tree->function_count = joiner.functions.paired.count;
    study->owners = joiner.functions.owners.items;
    study->edits = joiner.functions.edits;
    study->change->has_edits = study->edits.count > 0;
    study->charges = memory_new(count, sizeof *study->charges);
    joiner.shares = memory_new(count, sizeof *joiner.shares);
    joiner.share_sums = memory_new(count, sizeof *joiner.share_sums);
    for (size_t side = first; side < SIDE_COUNT; side++)
        mark_sampled_functions(&joiner, side);
    add_runs(&joiner);
    if (tree->has_base && (joiner.busier = find_busier_caller(&joiner)) != NO_FUNCTION)
        add_runs(&joiner);

    finish_tree(&joiner);
    tree->functions = memcpy(arena_new(&study->section->arena, count, sizeof *tree->functions),
                             joiner.functions.paired.items, count * sizeof *tree->functions);
    for (size_t side = first; side < SIDE_COUNT; side++)
        find_main_callers(study, side);
    joiner.functions.owners.items = NULL;
    paired_functions_release(&joiner.functions);
    profile_release(&joiner.shape);
    free(joiner.times.items);
    free(joiner.shares);
    free(joiner.share_sums);
}

void study_release(TimeStudy *study)
{
    free(study->charged);
    free(study->owners);
    free(study->charges);
}
