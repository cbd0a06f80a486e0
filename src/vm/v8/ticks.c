/* A stack in the profile has the JavaScript frames of a tick, with the functions that were inlined
 * into them, and at most one frame without a source: the built-in or the like that was running. */
#include "ticks.h"

enum {
    MOST_CALLERS = 255,                                 /* TickSample::kMaxFramesCount */
    MOST_PLACES = STACK_DEPTH_LIMIT - MOST_INLINED - 1, /* of callers; leaves room for the rest */
    MOST_CACHED_BYTES = 8 << 20,
    TICKS_OF_A_WAIT = 5,
    LOOP_BYTES = 96, /* less than lies between the C library's calls of read and of write */
};

_Static_assert((int)MOST_SKIPPED_FRAMES <= (int)MOST_INLINED, "they take the same room");

/* ---- Stacks ---- */

typedef struct {
    uint32_t node;       /* of its JavaScript frames */
    FunctionId function; /* the innermost of those */
    FunctionId leaf;     /* the outermost frame without a source inside that */
    uint64_t address;    /* of the innermost frame of any kind */
    bool ends_in_function;

    /* The innermost function that has a frame of its own on the machine's stack, and its caller. */
    FunctionId compiled;
    CallSite call;
} Stack;

static void push(Ticks *ticks, Stack *stack, const Frame *frame, uint64_t address)
{
    if (frame->count) {
        const Place *places = &ticks->frames.places.items[frame->first];
        for (size_t i = frame->count; i-- > 0;)
            stack->node = profile_node(ticks->profile, stack->node, places[i]);
        stack->compiled = places[frame->count - 1].function;
        stack->call = (CallSite){stack->address, stack->function};
        stack->function = places[0].function;
        stack->leaf = NO_FUNCTION;
    } else if (stack->leaf == NO_FUNCTION) {
        stack->leaf = frame->leaf;
    }
    stack->address = address;
    stack->ends_in_function = frame->is_function;
}

/* What the callers in a tick stand for. Ticks repeat them, so they are kept by their text. */
typedef struct {
    uint64_t version; /* CodeMap.changes plus 1 */
    bool is_damaged, is_overhead;
    Stack stack;
    uint64_t noted_address; /* the last call that Skipped was told of */
    FunctionId noted_callee;
} Callers;

static void resolve_callers(Ticks *ticks, CodeMap *map, Text text, Callers *callers)
{
    *callers = (Callers){.version = map->changes + 1,
                         .stack = {.node = NO_NODE, .function = NO_FUNCTION, .leaf = NO_FUNCTION}};
    uint64_t addresses[MOST_CALLERS];
    size_t count = 0;
    size_t places = 0;
    for (uint64_t address = 0; v8_take_caller(&text, &address);) {
        const Frame *frame = frames_at(&ticks->frames, ticks->reader, map, address, true);
        callers->is_overhead |= frame->is_overhead;
        places += frame->count;
        if (count < MOST_CALLERS && places <= MOST_PLACES)
            addresses[count++] = address;
    }
    callers->is_damaged = text.size > 0;
    while (count-- > 0 && !callers->is_overhead && !callers->is_damaged)
        push(ticks, &callers->stack,
             frames_at(&ticks->frames, ticks->reader, map, addresses[count], true),
             addresses[count]);
}

/* The result is valid until the next call. */
static Callers *callers_of(Ticks *ticks, CodeMap *map, Text text)
{
    if (ticks->cached_bytes > MOST_CACHED_BYTES) {
        map_release(&ticks->callers);
        ticks->cached_bytes = 0;
    }
    Callers *callers = map_get(&ticks->callers, text, sizeof *callers);
    if (!callers->version)
        ticks->cached_bytes += text.size + sizeof *callers;
    if (callers->version != map->changes + 1)
        resolve_callers(ticks, map, text, callers);
    return callers;
}

static void note_call(Ticks *ticks, Callers *callers, const Stack *stack)
{
    if (stack->call.address == callers->noted_address && stack->compiled == callers->noted_callee)
        return;
    skipped_note_callee(&ticks->skipped, stack->call, stack->compiled);
    callers->noted_address = stack->call.address;
    callers->noted_callee = stack->compiled;
}

static FunctionId activity(Ticks *ticks, Activity which)
{
    static const char *const names[] = {[ACTIVITY_NATIVE] = "(native code)",
                                        [ACTIVITY_RUNTIME] = "(V8 runtime)",
                                        [ACTIVITY_COMPILER] = "(compiler)",
                                        [ACTIVITY_COLLECTOR] = "(garbage collector)"};
    if (!ticks->activities[which])
        ticks->activities[which] = function_without_source(ticks->reader, names[which]) + 1;
    return ticks->activities[which] - 1;
}

static uint32_t child(Profile *profile, uint32_t node, FunctionId function)
{
    return function == NO_FUNCTION ? node : profile_node(profile, node, (Place){function, 0});
}

/* ---- Waiting ----
 * V8 samples by the clock, and also while the thread is blocked, as in execSync(). That shows as
 * the same instruction of native code, tick after tick. So may a tight loop, as of indexOf(), but
 * that is also seen at an instruction close by. */

static void release_held(Ticks *ticks)
{
    Weight weight = ticks->held.weight;
    if (weight.samples == 0)
        return;
    Weight *long_runs = map_get(&ticks->native, BYTES_OF(ticks->held.at), sizeof *long_runs);
    if (weight.samples < TICKS_OF_A_WAIT)
        profile_add_at(ticks->profile, (uint32_t)ticks->held.at.node, weight);
    else
        weight_add(long_runs, weight);
    ticks->held.weight = (Weight){0};
}

static void hold(Ticks *ticks, uint64_t pc, uint32_t node, Weight weight)
{
    if (pc != ticks->held.at.pc || node != ticks->held.at.node)
        release_held(ticks);
    ticks->held.at = (NativeTick){pc, node};
    weight_add(&ticks->held.weight, weight);
}

static bool is_in_loop(const Ticks *ticks, NativeTick at)
{
    for (NativeTick near = {at.pc - LOOP_BYTES, at.node}; near.pc != at.pc + LOOP_BYTES;
         near.pc++) {
        if (near.pc != at.pc && map_find(&ticks->native, BYTES_OF(near)))
            return true;
    }
    return false;
}

static void add_loops(Ticks *ticks)
{
    for (size_t i = 0; i < ticks->native.values.count; i++) {
        const Weight *long_runs = ticks->native.values.items[i];
        NativeTick at;
        memcpy(&at, map_key(&ticks->native, i).at, sizeof at);
        if (long_runs->samples && is_in_loop(ticks, at))
            profile_add_at(ticks->profile, (uint32_t)at.node, *long_runs);
    }
    map_release(&ticks->native);
}

/* ---- Ticks ---- */

/* A thread that waits for a processor takes no signals, and then gets one for the whole gap. */
static Weight weigh(Ticks *ticks, uint64_t time)
{
    uint64_t gap = time - ticks->last_time;
    ticks->last_time = time;
    return (Weight){1, gap && gap < 2 * ticks->interval ? gap : ticks->interval};
}

static void add_tick(Ticks *ticks, const Tick *tick, const Frame *top, Callers *callers,
                     Weight weight)
{
    Profile *profile = ticks->profile;
    Stack stack = callers->stack;
    push(ticks, &stack, top, tick->pc);
    ticks->last_caller = stack.node + 1;
    if (stack.call.address)
        note_call(ticks, callers, &stack);

    /* V8's own runtime would have added its entry to the tick. */
    bool is_in_native_call = !top->is_known && callers->stack.ends_in_function;
    bool has_function = stack.node != NO_NODE;
    if (has_function &&
        (tick->state == STATE_NATIVE || (tick->state == STATE_RUNNING && is_in_native_call))) {
        hold(ticks, tick->pc, child(profile, stack.node, activity(ticks, ACTIVITY_NATIVE)), weight);
        return;
    }
    release_held(ticks);
    if (tick->state == STATE_COMPILER)
        stack.leaf = activity(ticks, ACTIVITY_COMPILER);
    else if (!has_function) /* the event loop, which mostly waits */
        return;
    else if (stack.leaf == NO_FUNCTION && !top->is_known)
        stack.leaf = activity(ticks, ACTIVITY_RUNTIME);

    if (top->leaf != NO_FUNCTION && has_function) {
        CallSite site = {callers->stack.address, stack.function};
        skipped_add(&ticks->skipped, (BuiltinStack){site, stack.node, top->leaf, stack.leaf},
                    weight);
    } else {
        profile_add_at(profile, child(profile, stack.node, stack.leaf), weight);
    }
}

bool ticks_add(Ticks *ticks, CodeMap *code, Text fields)
{
    Tick tick;
    if (!v8_parse_tick(fields, &tick))
        return false;
    if (!ticks->interval)
        ticks->interval = USUAL_TICK_INTERVAL;
    Weight weight = weigh(ticks, tick.time);
    if (tick.state == STATE_IDLE)
        return true;
    if (!ticks->profile)
        ticks->profile = reader_profile(ticks->reader);

    /* V8 walks no stack while it collects. The last tick's is the best guess at what allocated. */
    if (tick.state == STATE_COLLECTOR) {
        FunctionId collector = activity(ticks, ACTIVITY_COLLECTOR);
        profile_add_at(ticks->profile, child(ticks->profile, ticks->last_caller - 1, collector),
                       weight);
        return true;
    }
    Callers *callers = callers_of(ticks, code, tick.callers);
    const Frame *top = frames_at(&ticks->frames, ticks->reader, code, tick.pc, false);
    if (!callers->is_damaged && !callers->is_overhead && !top->is_overhead)
        add_tick(ticks, &tick, top, callers, weight);
    return !callers->is_damaged;
}

void ticks_finish(Ticks *ticks)
{
    release_held(ticks);
    add_loops(ticks);
    skipped_finish(&ticks->skipped, ticks->reader);
    map_release(&ticks->callers);
    frames_release(&ticks->frames);
    *ticks = (Ticks){0};
}
