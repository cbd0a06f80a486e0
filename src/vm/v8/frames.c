/* From an address to its code, from there to offsets in scripts, and from those to lines. */
#include "frames.h"

enum { CACHE_BITS = 13, MOST_CACHED_PLACES = 1 << 20 };

/* Built-ins that only pass control on, and so tell nothing of what the program does. */
#define TRAMPOLINES                                                                                \
    "Call_*|CallFunction*|CallBound*|CallApi*|Construct*|JS*Entry*|JSConstruct*|Interpreter*|"     \
    "Baseline*|Maglev*|*CEntry*|AdaptorWith*|ArgumentsAdaptor*|ResumeGenerator*|RunMicrotasks*"

FunctionId function_without_source(Reader *reader, const char *name)
{
    return places_function(&reader_profile(reader)->places, text_of(name), NO_FILE, 0);
}

static FunctionId declare(Reader *reader, JsFunction *function)
{
    if (function->in_profile)
        return function->in_profile - 1;
    Places *places = &reader_profile(reader)->places;
    FileId file = script_declare(function->script, reader, true);
    Position logged = function->id.position;

    /* A line of a rewritten script would mislead, but is all that tells nameless functions apart.
     */
    const Script *script = function->script;
    bool hides_line = script->is_rewritten && !script->line_starts.count && *function->id.name;
    FunctionId id = places_function(places, text_of(js_function_name(function)), file,
                                    hides_line ? 0 : logged.line);
    function->in_profile = id + 1;

    /* Several scripts may have one name, so the text is trusted only where it fits the log. */
    Position found = script_position(script, function->start);
    function->has_lines = function->end > function->start && found.line == logged.line &&
                          found.column == logged.column;
    if (function->has_lines)
        places_extend(places, id, script_position(script, function->end - 1).line);
    return id;
}

static Place place_of(Reader *reader, SourceFrame frame)
{
    Place place = {declare(reader, frame.function), 0};
    uint64_t offset = (uint64_t)frame.offset;
    if (frame.function->has_lines && frame.function->start <= offset &&
        offset <= frame.function->end)
        place.line = script_position(frame.function->script, offset).line;
    return place;
}

/* Returns NO_FUNCTION for code that is not worth a frame. */
static FunctionId leaf_of(Reader *reader, Code *code)
{
    if (code->name && !code->in_profile) {
        if (glob_matches_any(TRAMPOLINES, code->name))
            code->name = NULL;
        else
            code->in_profile = function_without_source(reader, code->name) + 1;
    }
    return code->in_profile - 1;
}

/* Our probe as it starts, and Node as it compiles its own modules: with V8's log on, it cannot take
 * them from its cache as a plain run does. */
static bool is_overhead(const JsFunction *function)
{
    return function->script->is_probe ? function->start == 0
                                      : strcmp(function->id.name, "compileForInternalLoader") == 0;
}

static void resolve(Frames *frames, Reader *reader, Code *code, uint64_t offset, Frame *frame)
{
    frame->is_known = true;
    if (!code->function) {
        frame->leaf = leaf_of(reader, code);
        return;
    }
    frame->is_function = true;
    frame->is_overhead = is_overhead(code->function);
    SourceFrame found[MOST_INLINED];
    size_t count = positions_frames(code->positions, code->function, offset, found, MOST_INLINED);
    for (size_t i = 0; i < count; i++) {
        if (found[i].function && !found[i].function->script->is_probe) {
            *LIST_APPEND(frames->places) = place_of(reader, found[i]);
            frame->count++;
        }
    }
}

const Frame *frames_at(Frames *frames, Reader *reader, CodeMap *map, uint64_t address,
                       bool is_caller)
{
    if (!frames->cache || frames->code_changes != map->changes ||
        frames->places.count > MOST_CACHED_PLACES) {
        frames->cache = frames->cache ? frames->cache : memory_new(1 << CACHE_BITS, sizeof(Frame));
        frames->code_changes = map->changes;
        frames->places.count = 0;
        frames->version++;
    }
    uint64_t key = 2 * address + is_caller;
    Frame *frame = &frames->cache[key * 0x9e3779b97f4a7c15U >> (64 - CACHE_BITS)];
    if (frame->key == key && frame->version == frames->version)
        return frame;
    *frame =
        (Frame){key, frames->version, .first = (uint32_t)frames->places.count, .leaf = NO_FUNCTION};
    Code *code = code_map_find(map, address);
    if (code) {
        /* A return address follows its call, but the interpreter gives the bytecode itself. */
        bool is_past = is_caller && address > code->start && code->tier != TIER_IGNITION;
        resolve(frames, reader, code, address - code->start - is_past, frame);
    }
    return frame;
}

void frames_release(Frames *frames)
{
    free(frames->cache);
    free(frames->places.items);
}
