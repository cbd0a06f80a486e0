/* A stack in the profile has the JavaScript frames of a tick, with the functions that were inlined
 * into them, and at most one frame without a source: the built-in or the like that was running. */
#include "ticks.h"

enum {
    MOST_PLACES = STACK_DEPTH_LIMIT - MOST_SKIPPED_FRAMES - 1, /* and a built-in */
    TICKS_OF_A_WAIT = 5,
};

/* ---- Stacks ---- */

typedef struct {
    Place places[MOST_PLACES]; /* the innermost first */
    size_t depth;
    FunctionId top, leaf; /* the innermost and the outermost frame without a source */
    bool is_in_known_code;
    bool is_in_native_call; /* V8's own runtime would have added its entry to the tick */

    /* The innermost function that has a frame of its own on the machine's stack, and its caller. */
    FunctionId compiled;
    CallSite call;
} Stack;

/* Returns false for a stack that is not the program's. */
static bool walk(Ticks *ticks, CodeMap *map, const Tick *tick, Stack *stack)
{
    size_t functions = 0;
    for (size_t i = 0; i < tick->depth; i++) {
        const Frame *frame =
            frames_at(&ticks->frames, ticks->reader, map, tick->addresses[i], i > 0);
        if (frame->is_overhead)
            return false;
        if (i == 0) {
            stack->is_in_known_code = frame->is_known;
            stack->top = frame->leaf;
        } else if (i == 1) {
            stack->is_in_native_call = !stack->is_in_known_code && frame->count;
        }
        if (!frame->count) {
            if (functions == 0 && frame->leaf != NO_FUNCTION)
                stack->leaf = frame->leaf;
            continue;
        }
        const Place *places = &ticks->frames.places.items[frame->first];
        if (++functions == 1) {
            stack->compiled = places[frame->count - 1].function;
            stack->call.address = i + 1 < tick->depth ? tick->addresses[i + 1] : 0;
        } else if (functions == 2) {
            stack->call.function = places[0].function;
        }
        for (size_t at = 0; at < frame->count && stack->depth < MOST_PLACES; at++)
            stack->places[stack->depth++] = places[at];
    }
    return true;
}

/* Most of a stack is that of the tick before, whose nodes need no search. */
static uint32_t node_of(Ticks *ticks, Profile *profile, const Stack *stack)
{
    uint32_t node = NO_NODE;
    for (size_t level = 0; level < stack->depth; level++) {
        Place place = stack->places[stack->depth - 1 - level];
        uint32_t *before = &ticks->last_path[level];
        const CallNode *known =
            *before < profile->nodes.count ? &profile->nodes.items[*before] : NULL;
        if (!known || known->parent != node || known->place.function != place.function ||
            known->place.line != place.line)
            *before = profile_node(profile, node, place);
        node = *before;
    }
    return node;
}

static uint32_t child(Profile *profile, uint32_t node, FunctionId function)
{
    return function == NO_FUNCTION ? node : profile_node(profile, node, (Place){function, 0});
}

static void add_at(Profile *profile, uint32_t node, Weight weight)
{
    if (node != NO_NODE)
        profile_add_at(profile, node, weight);
}

/* ---- Waiting ----
 * V8 samples by the clock, and also while the thread is blocked, as in execSync(). That shows as
 * the same instruction of native code, tick after tick. */

static void release_held(Ticks *ticks)
{
    if (ticks->held.weight.samples && ticks->held.weight.samples < TICKS_OF_A_WAIT)
        add_at(reader_profile(ticks->reader), ticks->held.node, ticks->held.weight);
    ticks->held.weight = (Weight){0};
}

static void hold(Ticks *ticks, uint64_t pc, uint32_t node, Weight weight)
{
    if (pc != ticks->held.pc || node != ticks->held.node)
        release_held(ticks);
    ticks->held.pc = pc;
    ticks->held.node = node;
    weight_add(&ticks->held.weight, weight);
}

/* ---- Ticks ---- */

/* A thread that waits for a processor takes no signals, and then gets one for the whole gap. */
static Weight weigh(Ticks *ticks, uint64_t time)
{
    uint64_t gap = time - ticks->last_time;
    ticks->last_time = time;
    return (Weight){1, gap && gap < 2 * ticks->interval ? gap : ticks->interval};
}

static void add_tick(Ticks *ticks, CodeMap *map, const Tick *tick, Weight weight)
{
    Profile *profile = reader_profile(ticks->reader);
    Stack stack;
    stack.depth = 0;
    stack.top = stack.leaf = stack.compiled = NO_FUNCTION;
    stack.call = (CallSite){0};
    stack.is_in_known_code = stack.is_in_native_call = false;
    if (!walk(ticks, map, tick, &stack))
        return;
    uint32_t node = node_of(ticks, profile, &stack);
    ticks->last_caller = node + 1;
    if (stack.call.address)
        skipped_note_callee(&ticks->skipped, stack.call, stack.compiled);

    bool is_native =
        tick->state == STATE_NATIVE || (tick->state == STATE_RUNNING && stack.is_in_native_call);
    if (is_native && stack.depth) {
        FunctionId native = function_without_source(ticks->reader, "(native code)");
        hold(ticks, tick->addresses[0], child(profile, node, native), weight);
        return;
    }
    release_held(ticks);
    if (tick->state == STATE_COMPILER)
        stack.leaf = function_without_source(ticks->reader, "(compiler)");
    else if (!stack.depth) /* the event loop, which mostly waits */
        return;
    else if (stack.leaf == NO_FUNCTION && !stack.is_in_known_code)
        stack.leaf = function_without_source(ticks->reader, "(V8 runtime)");

    if (stack.top != NO_FUNCTION && stack.depth) {
        CallSite site = {tick->addresses[1], stack.places[0].function};
        skipped_add(&ticks->skipped, (BuiltinStack){site, node, stack.top, stack.leaf}, weight);
    } else {
        add_at(profile, child(profile, node, stack.leaf), weight);
    }
}

/* V8 walks no stack while it collects. The last tick's is the best guess at what allocated. */
static void add_collection(Ticks *ticks, Weight weight)
{
    Profile *profile = reader_profile(ticks->reader);
    FunctionId collector = function_without_source(ticks->reader, "(garbage collector)");
    add_at(profile, child(profile, ticks->last_caller - 1, collector), weight);
}

bool ticks_add(Ticks *ticks, CodeMap *code, Text fields)
{
    Tick tick;
    if (!v8_parse_tick(fields, &tick))
        return false;
    if (!ticks->interval)
        ticks->interval = USUAL_TICK_INTERVAL;
    Weight weight = weigh(ticks, tick.time);
    if (tick.state == STATE_COLLECTOR)
        add_collection(ticks, weight);
    else if (tick.state != STATE_IDLE)
        add_tick(ticks, code, &tick, weight);
    return true;
}

void ticks_finish(Ticks *ticks)
{
    release_held(ticks);
    skipped_finish(&ticks->skipped, ticks->reader);
    frames_release(&ticks->frames);
    *ticks = (Ticks){0};
}
