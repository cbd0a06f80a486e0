/* Turns the events that probe/sampling.jfc asks for into a profile. */
#include "flight.h"

#include "element.h"
#include "jfr.h"

enum { PERIOD = 1000 }; /* microseconds between samples */

bool is_class_of_jdk(Text name)
{
    return text_starts(name, "java.") || text_starts(name, "javax.") || text_starts(name, "jdk.") ||
           text_starts(name, "sun.") ||
           (text_starts(name, "com.sun.") && !text_starts(name, "com.sun.tools."));
}

/* ---- Frames ---- */

/* The name under which the source has a method. lambda$total$0 is written inside total(). */
static Text declared_name(Text method)
{
    Text class_name = method;
    Text name = method;
    text_split_last(method, "::", &class_name, &name);
    if (text_take(&name, "lambda$"))
        name = text_take_field(&name, '$');
    if (!text_is(name, "<init>") && !text_is(name, "new"))
        return name;
    Text outer;
    text_split_last(class_name, ".", &outer, &class_name);
    text_split_last(class_name, "$", &outer, &class_name);
    return class_name;
}

const Declaration *flight_declaration(const Outline *file, Text method, uint32_t line)
{
    return outline_find(file, declared_name(method), line);
}

typedef struct {
    Place place;
    enum { FRAME_UNSEEN, FRAME_OF_PROGRAM, FRAME_OF_JDK, FRAME_OF_RECORDER, FRAME_HIDDEN } kind;
} Frame;

/* A class whose source is not there is a library's, and its file is named as javac would. */
static FileId add_file(Places *places, Text class_name, const Outline *source)
{
    if (source)
        return places_file(places, text_of(source->path), (Text){0});
    Buffer name = {0};
    buffer_add_string(&name, "<jars>/");
    buffer_add_replacing(&name, text_take_field(&class_name, '$'), ".", "/");
    buffer_add_string(&name, ".java");
    FileId file = places_file(places, buffer_text(&name), (Text){0});
    buffer_release(&name);
    return file;
}

static Place place_in_program(Flight *flight, Buffer *method, size_t class_size, uint32_t line,
                              uint64_t bytecode)
{
    Places *places = &flight->samples.profile.places;
    Text class_name = {method->bytes, class_size};
    const Outline *source = source_tree_find(flight->sources, class_name);
    FileId file = add_file(places, class_name, source);
    const Declaration *declaration =
        source ? flight_declaration(source, buffer_text(method), line) : NULL;
    if (source && line) {
        Buffer key = {0};
        buffer_format(&key, "%s\t%llu", method->bytes, (unsigned long long)bytecode);
        *(uint32_t *)map_get(&flight->lines, buffer_text(&key), sizeof line) = line;
        buffer_release(&key);
    }
    /* A lambda counts as part of its method, since any edit may change its number. */
    Text name = text_after(buffer_text(method), class_size + strlen("::"));
    if (declaration && text_starts(name, "lambda$")) {
        const char *own = text_starts(name, "lambda$new$") ? "<init>" : declaration->name;
        buffer_truncate(method, class_size);
        buffer_format(method, "::%s", own);
    }
    FunctionId function = places_function(places, buffer_text(method), file,
                                          declaration ? declaration->first_line : 0);
    places_extend(places, function, declaration ? declaration->last_line : 0);
    return (Place){function, line};
}

/* `at` has the fields of a frame, as a trap's event does too. */
static Frame make_frame(Flight *flight, const JfrChunk *chunk, JfrValue at, const char *index_field)
{
    JfrValue method = jfr_field(chunk, at, "method");
    if (!method.type || jfr_flag(jfr_field(chunk, method, "hidden")))
        return (Frame){.kind = FRAME_HIDDEN};
    Buffer name = {0};
    hotspot_add_class(&name, jfr_text(jfr_field(chunk, method, "type.name.string")));
    size_t class_size = name.size;
    buffer_add_string(&name, "::");
    hotspot_add_text(&name, jfr_text(jfr_field(chunk, method, "name.string")));
    uint32_t line = (uint32_t)jfr_number(jfr_field(chunk, at, "lineNumber"));

    Frame frame = {.kind = FRAME_OF_PROGRAM};
    if (text_starts(buffer_text(&name), "jdk.jfr."))
        frame.kind = FRAME_OF_RECORDER;
    else if (is_class_of_jdk(buffer_text(&name)))
        frame = (Frame){
            {places_function(&flight->samples.profile.places, buffer_text(&name), NO_FILE, 0), 0},
            FRAME_OF_JDK};
    else
        frame.place = place_in_program(flight, &name, class_size, line > INT32_MAX ? 0 : line,
                                       jfr_number(jfr_field(chunk, at, index_field)));
    buffer_release(&name);
    return frame;
}

/* ---- Samples ---- */

typedef struct {
    uint64_t moment, thread;
    uint32_t node; /* NO_NODE for the recorder's own work */
    bool is_native;
} Sample;

/* What is known of one chunk. Its constants are told apart by their addresses. */
typedef struct {
    JfrChunk chunk;
    Map frames, stacks;
    LIST(Sample) samples;
} Reading;

static const Frame *frame_of(Flight *flight, Reading *reading, JfrValue at)
{
    const JfrChunk *chunk = &reading->chunk;
    const uint64_t key[] = {(uintptr_t)jfr_field(chunk, at, "method").bytes.at,
                            jfr_number(jfr_field(chunk, at, "bytecodeIndex"))};
    Frame *frame = map_get(&reading->frames, BYTES_OF(key), sizeof *frame);
    if (frame->kind == FRAME_UNSEEN)
        *frame = make_frame(flight, chunk, at, "bytecodeIndex");
    return frame;
}

/* Where the program calls the recorder, as to count an exception, the stack ends. */
static uint32_t add_stack(Flight *flight, Reading *reading, JfrValue stack)
{
    JfrValue frames[STACK_DEPTH_LIMIT];
    size_t depth = jfr_items(jfr_field(&reading->chunk, stack, "frames"), frames, COUNT_OF(frames));
    uint32_t node = NO_NODE;
    bool is_programs = false;
    while (depth--) {
        const Frame *frame = frame_of(flight, reading, frames[depth]);
        if (frame->kind == FRAME_OF_RECORDER)
            return is_programs ? node : NO_NODE;
        is_programs |= frame->kind == FRAME_OF_PROGRAM;
        if (frame->kind != FRAME_HIDDEN)
            node = profile_node(&flight->samples.profile, node, frame->place);
    }
    return node;
}

static void take_sample(Flight *flight, Reading *reading, JfrValue event, bool is_native)
{
    const JfrChunk *chunk = &reading->chunk;
    JfrValue stack = jfr_field(chunk, event, "stackTrace");
    uint32_t *node = map_find(&reading->stacks, BYTES_OF(stack.bytes.at));
    if (!node) {
        node = map_get(&reading->stacks, BYTES_OF(stack.bytes.at), sizeof *node);
        *node = add_stack(flight, reading, stack);
    }
    *LIST_APPEND(reading->samples) =
        (Sample){jfr_time(chunk, event),
                 jfr_number(jfr_field(chunk, event, "sampledThread.osThreadId")), *node, is_native};
}

/* A sample stands for the CPU time that its thread has used since the one before. */
static uint64_t weight_of(Flight *flight, const Sample *sample)
{
    if (!cpu_log_has(&flight->cpu, sample->thread))
        return sample->is_native ? 0 : PERIOD;
    uint64_t cpu = cpu_log_of_thread(&flight->cpu, sample->thread, sample->moment);
    /* Most threads in native code are blocked there. */
    if (sample->is_native &&
        cpu < cpu_log_of_thread(&flight->cpu, sample->thread, sample->moment - PERIOD) + PERIOD / 2)
        return 0;
    uint64_t *last = map_get(&flight->last_cpu, BYTES_OF(sample->thread), sizeof *last);
    uint64_t weight = cpu > *last ? cpu - *last : 0;
    bool is_first = *last == 0;
    *last += weight;
    return is_first && weight > PERIOD ? PERIOD : weight;
}

static int by_moment(const void *a, const void *b)
{
    return ORDER_OF(((const Sample *)a)->moment, ((const Sample *)b)->moment);
}

static void add_samples(Flight *flight, Reading *reading)
{
    LIST_SORT(reading->samples, by_moment);
    for (const Sample *sample = reading->samples.items; sample < LIST_END(reading->samples);
         sample++) {
        uint64_t weight = weight_of(flight, sample);
        if (weight && sample->node != NO_NODE && sample->moment >= flight->start)
            profile_add_at(&flight->samples.profile, sample->node, (Weight){1, weight});
    }
}

/* The JVM announces its main thread as the last step of its own start. */
static void take_thread_start(Flight *flight, const JfrChunk *chunk, JfrValue event)
{
    if (!flight->start && !jfr_field(chunk, event, "parentThread.javaName").type &&
        text_is(jfr_text(jfr_field(chunk, event, "thread.javaName")), "main"))
        flight->start = jfr_time(chunk, event);
}

static void take_exceptions(Flight *flight, uint64_t count)
{
    if (!flight->has_exceptions || count < flight->first_exceptions)
        flight->first_exceptions = count;
    if (count > flight->last_exceptions)
        flight->last_exceptions = count;
    flight->has_exceptions = true;
}

void flight_read(Flight *flight, Text file)
{
    Reading reading = {0};
    const JfrChunk *chunk = &reading.chunk;
    while (jfr_take_chunk(&file, &reading.chunk)) {
        for (JfrValue event; jfr_take_event(&reading.chunk, &event);) {
            if (jfr_is(event, "jdk.ExecutionSample") || jfr_is(event, "jdk.NativeMethodSample"))
                take_sample(flight, &reading, event, jfr_is(event, "jdk.NativeMethodSample"));
            else if (jfr_is(event, "jdk.Deoptimization"))
                make_frame(flight, chunk, event, "bci"); /* for its line */
            else if (jfr_is(event, "jdk.ThreadStart"))
                take_thread_start(flight, chunk, event);
            else if (jfr_is(event, "jdk.ExceptionStatistics"))
                take_exceptions(flight, jfr_number(jfr_field(chunk, event, "throwables")));
        }
        add_samples(flight, &reading);
        reading.samples.count = 0;
        map_release(&reading.frames);
        map_release(&reading.stacks);
    }
    free(reading.samples.items);
}

void flight_release(Flight *flight)
{
    cpu_log_release(&flight->cpu);
    map_release(&flight->last_cpu);
    map_release(&flight->lines);
}
