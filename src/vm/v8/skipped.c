/* A skipped function is put back if other ticks show just one callee at the call site. Its line and
 * what it had inlined are those by which it mostly reached the same built-in in other ticks, which
 * come from before it was optimized. */
#include "skipped.h"

enum { AGREEING_PERCENT = 75 };

typedef struct {
    FunctionId function;
    bool is_known, is_one_of_several;
} Callee;

typedef struct {
    const JsFunction *compiled, *inlined;
} Inlining;

typedef struct {
    BuiltinStack stack;
    Weight weight;
} BuiltinTicks;

void skipped_note_callee(Skipped *skipped, CallSite site, FunctionId callee)
{
    Callee *known = map_get(&skipped->callees, BYTES_OF(site), sizeof *known);
    known->is_one_of_several |= known->is_known && known->function != callee;
    known->function = callee;
    known->is_known = true;
}

void skipped_note_inlining(Skipped *skipped, const JsFunction *compiled, const JsFunction *inlined)
{
    Inlining pair = {compiled, inlined};
    *(Inlining *)map_get(&skipped->inlinings, BYTES_OF(pair), sizeof pair) = pair;
}

void skipped_add(Skipped *skipped, BuiltinStack stack, Weight weight)
{
    BuiltinTicks *sums = map_get(&skipped->ticks, BYTES_OF(stack), sizeof *sums);
    sums->stack = stack;
    weight_add(&sums->weight, weight);
}

/* ---- How functions were seen to reach built-ins ---- */

typedef struct {
    uint32_t line;   /* 0 if not known */
    FunctionId next; /* NO_FUNCTION if the line calls the built-in itself */
    uint64_t samples;
} Step;

typedef LIST(Step) Steps;

typedef struct {
    Profile *profile;
    Map steps;     /* the Steps of each function and built-in */
    Map inlinings; /* its keys are the FunctionIds of a compiled and an inlined function */
} Routes;

static void count_step(Routes *routes, FunctionId function, FunctionId builtin, Step step)
{
    const FunctionId key[] = {function, builtin};
    Steps *steps = map_get(&routes->steps, BYTES_OF(key), sizeof *steps);
    Step *known = steps->items;
    while (known < LIST_END(*steps) && (known->line != step.line || known->next != step.next))
        known++;
    if (known < LIST_END(*steps))
        known->samples += step.samples;
    else
        *LIST_APPEND(*steps) = step;
}

static void count_route(Routes *routes, const BuiltinTicks *ticks, FunctionId next)
{
    uint32_t at = (uint32_t)ticks->stack.node;
    for (size_t i = 0; i < MOST_SKIPPED_FRAMES && at != NO_NODE; i++) {
        const CallNode *node = &routes->profile->nodes.items[at];
        if (node->place.line || next != NO_FUNCTION)
            count_step(routes, node->place.function, ticks->stack.top,
                       (Step){node->place.line, next, ticks->weight.samples});
        next = node->place.function;
        at = node->parent;
    }
}

/* A step may lack its line, or may have lost its callee as the tick in question has. */
static uint64_t samples_that_fit(const Steps *steps, Step step)
{
    uint64_t samples = 0;
    for (const Step *seen = steps->items; seen < LIST_END(*steps); seen++) {
        if (seen->line == step.line ? seen->next == step.next || seen->next == NO_FUNCTION
                                    : seen->next == step.next && !seen->line)
            samples += seen->samples;
    }
    return samples;
}

/* Of the steps that stay inside the code of `compiled`. Has no line if none stands out. */
static Step usual_step(const Routes *routes, FunctionId compiled, FunctionId function,
                       FunctionId builtin)
{
    const FunctionId key[] = {function, builtin};
    const Steps *steps = map_find(&routes->steps, BYTES_OF(key));
    const Step unknown = {.next = NO_FUNCTION};
    Step best = unknown;
    uint64_t all = 0;
    for (size_t i = 0; steps && i < steps->count; i++) {
        Step step = steps->items[i];
        const FunctionId pair[] = {compiled, step.next};
        if (step.next != NO_FUNCTION && !map_find(&routes->inlinings, BYTES_OF(pair)))
            continue;
        all += step.samples;
        step.samples = samples_that_fit(steps, step);
        best = step.samples > best.samples ? step : best;
    }
    return best.samples * 100 >= all * AGREEING_PERCENT ? best : unknown;
}

/* ---- Into the profile ---- */

static void add_ticks(const Routes *routes, const BuiltinTicks *ticks, FunctionId compiled)
{
    uint32_t node = (uint32_t)ticks->stack.node;
    FunctionId function = compiled;
    for (size_t i = 0; i < MOST_SKIPPED_FRAMES && function != NO_FUNCTION; i++) {
        Step step = usual_step(routes, compiled, function, ticks->stack.top);
        node = profile_node(routes->profile, node, (Place){function, step.line});
        function = step.next;
    }
    FunctionId builtin = compiled == NO_FUNCTION ? ticks->stack.leaf : ticks->stack.top;
    node = profile_node(routes->profile, node, (Place){builtin, 0});
    if (node != NO_NODE)
        profile_add_at(routes->profile, node, ticks->weight);
}

static FunctionId only_callee(const Callee *callee)
{
    return callee && !callee->is_one_of_several ? callee->function : NO_FUNCTION;
}

void skipped_finish(Skipped *skipped, Reader *reader)
{
    Routes routes = {.profile = skipped->ticks.values.count ? reader_profile(reader) : NULL};
    for (size_t i = 0; i < skipped->inlinings.values.count; i++) {
        const Inlining *each = skipped->inlinings.values.items[i];
        const FunctionId pair[] = {each->compiled->in_profile - 1, each->inlined->in_profile - 1};
        map_get(&routes.inlinings, BYTES_OF(pair), 1);
    }
    for (size_t i = 0; i < skipped->ticks.values.count; i++) {
        const BuiltinTicks *ticks = skipped->ticks.values.items[i];
        const Callee *callee = map_find(&skipped->callees, BYTES_OF(ticks->stack.site));
        if (!callee || !callee->is_one_of_several)
            count_route(&routes, ticks, only_callee(callee));
    }
    for (size_t i = 0; i < skipped->ticks.values.count; i++) {
        const BuiltinTicks *ticks = skipped->ticks.values.items[i];
        add_ticks(&routes, ticks,
                  only_callee(map_find(&skipped->callees, BYTES_OF(ticks->stack.site))));
    }
    for (size_t i = 0; i < routes.steps.values.count; i++)
        free(((Steps *)routes.steps.values.items[i])->items);
    map_release(&routes.steps);
    map_release(&routes.inlinings);
    map_release(&skipped->callees);
    map_release(&skipped->inlinings);
    map_release(&skipped->ticks);
}
