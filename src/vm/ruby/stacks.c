/* Follows Ruby's structures (vm_core.h, method.h, iseq.c) from a thread to its frames' names and
 * lines, in a 64-bit process. That process runs on meanwhile, so whatever is read may be stale:
 * each object's type is checked, and a stack ends before the first frame that does not fit. */
#include "stacks.h"

#include "vmstats/base/printable.h"

#include <inttypes.h>

/* ---- The layout: offsets in bytes ---- */

typedef struct {
    const char *version;
    uint32_t context;       /* in a thread */
    uint32_t native_thread; /* in a thread; 0 where the thread itself holds its id */
    uint32_t thread_id;
    uint32_t frame_size;
    uint32_t code_location, line_table; /* in the body of an instruction sequence */
    bool has_length_in_flags;           /* of a short string */
} Offsets;

static const Offsets layouts[] = {{"3.1.", 40, 0, 88, 64, 100, 120, true},
                                  {"3.2.", 48, 40, 16, 64, 96, 112, false},
                                  {"3.3.", 48, 40, 24, 56, 96, 112, false},
                                  {"3.4.", 48, 40, 24, 56, 96, 112, false},
                                  {"4.0.", 48, 40, 24, 56, 96, 112, false}};

enum { OBJECT_CLASS = 8, OBJECT_DATA = 32, THREAD_SELF = 16, SEQUENCE_BODY = 16 };
enum { CONTEXT_FRAME = 16, DEFINITION_SEQUENCE = 8, LARGEST_FRAME = 64, LINE_ENTRY_SIZE = 12 };

enum { TYPE_MASK = 0x1f, TYPE_CLASS = 2, TYPE_MODULE = 3, TYPE_STRING = 5, TYPE_ARRAY = 7 };
enum { INTERNAL_MASK = 0xf01f, INTERNAL_SPECIAL_VARIABLES = 0x201a };
enum { INTERNAL_METHOD = 0x601a, INTERNAL_SEQUENCE = 0x701a };
enum { FLAG_USER1 = 1 << 13 }; /* a string is not embedded, and an array is */
enum { FRAME_KIND_MASK = 0x7fff0001, FRAME_OF_C = 0x55550001, ENVIRONMENT_IS_LOCAL = 2 };

typedef struct {
    uint64_t stack, stack_words, frame;
} Context;

typedef struct {
    uint64_t pc, sp, sequence, self, environment;
} Frame;

/* The words up to a frame's environment pointer. */
typedef struct {
    uint64_t method, outer, flags;
} Environment;

typedef struct {
    uint64_t flags, defined_class, definition, called_id, owner;
} Method;

typedef struct {
    uint32_t type, code_words;
    uint64_t code, parameters[6], path, base_label, label;
    uint32_t rest[16]; /* differs between versions */
} Body;

typedef struct {
    uint64_t entries, unused;
    uint32_t count;
    uint64_t ranks;
} LineTable;

/* ---- What is kept ---- */

typedef struct {
    uint64_t body, code, code_end;
    LineTable lines;
    FunctionId function;
    unsigned misses;
    bool is_probe;
} Iseq;

typedef struct {
    uint64_t called_id;
    const char *owner; /* as in "String#" */
    FunctionId function;
} CMethod;

enum { VALUE_WINDOW = 2048 /* words */, CLASS_WORDS = 20, LONGEST_NAME = 4096 };

struct RubyStacks {
    pid_t pid;
    const Offsets *layout;
    Places *places;
    const char *probes;
    uint64_t main_thread;
    uint32_t class_name, attached_object; /* offsets in a class; 0 if not found */
    Map threads, sequences, lines, c_methods;
    Arena arena;

    /* The copy of one stack. Values grow upwards from its start, and frames down from its end. */
    uint64_t values_start, values[VALUE_WINDOW];
    size_t value_count;
    char frames[2 * STACK_DEPTH_LIMIT * LARGEST_FRAME];
};

/* ---- Objects ---- */

/* 0 if it cannot be read. */
static uint64_t word_at(const RubyStacks *self, uint64_t address)
{
    uint64_t word = 0;
    return remote_read(self->pid, address, &word, sizeof word) ? word : 0;
}

static bool add_string(const RubyStacks *self, Buffer *into, uint64_t address)
{
    struct {
        uint64_t flags, class, size, bytes;
    } string;
    if (!remote_read(self->pid, address, &string, sizeof string) ||
        (string.flags & TYPE_MASK) != TYPE_STRING)
        return false;
    if (!(string.flags & FLAG_USER1)) {
        bool is_old = self->layout->has_length_in_flags;
        string.bytes = address + (is_old ? 16 : 24);
        string.size = is_old ? string.flags >> 14 & 31 : string.size;
    }
    if (string.size > LONGEST_NAME ||
        !remote_read(self->pid, string.bytes, buffer_reserve(into, string.size), string.size))
        return false;
    into->size += string.size;
    into->bytes[into->size] = '\0';
    return true;
}

/* A path is a string, or a pair of the path as given and the real one, which may be nil. */
static bool add_path(const RubyStacks *self, Buffer *into, uint64_t address)
{
    uint64_t flags = word_at(self, address);
    if ((flags & TYPE_MASK) != TYPE_ARRAY)
        return add_string(self, into, address);
    uint64_t pair = flags & FLAG_USER1 ? address + 16 : word_at(self, address + 32);
    return add_string(self, into, word_at(self, pair + 8)) ||
           add_string(self, into, word_at(self, pair));
}

/* A class changes too often for a table of offsets, so the class Thread serves as an example.
 * Before 3.3 neither field is there, and methods go without their class. */
static void find_class_fields(RubyStacks *self, uint64_t class)
{
    uint64_t singleton = word_at(self, class + OBJECT_CLASS);
    for (uint32_t offset = 16; offset < CLASS_WORDS * 8; offset += 8) {
        Buffer name = {0};
        if (!self->class_name && add_string(self, &name, word_at(self, class + offset)) &&
            text_is(buffer_text(&name), "Thread"))
            self->class_name = offset;
        if (!self->attached_object && word_at(self, singleton + offset) == class)
            self->attached_object = offset;
        buffer_release(&name);
    }
}

static bool add_class_name(const RubyStacks *self, Buffer *into, uint64_t class)
{
    uint64_t type = word_at(self, class) & TYPE_MASK;
    size_t start = into->size;
    if (!self->class_name || (type != TYPE_CLASS && type != TYPE_MODULE) ||
        !add_string(self, into, word_at(self, class + self->class_name)))
        return false;
    if (into->bytes[start] == '#') /* nested in a class without a name, whose address follows */
        buffer_truncate(into, start);
    return into->size > start;
}

/* Adds "String#" or "File.", or nothing for a class without a name. */
static void add_owner(const RubyStacks *self, Buffer *into, uint64_t owner)
{
    if (add_class_name(self, into, owner))
        buffer_add_string(into, "#");
    else if (self->attached_object && (word_at(self, owner) & TYPE_MASK) == TYPE_CLASS &&
             add_class_name(self, into, word_at(self, owner + self->attached_object)))
        buffer_add_string(into, ".");
}

/* ---- Frames ---- */

/* One on the stack comes from the copy, which is as old as the frames. */
static bool read_environment(const RubyStacks *self, uint64_t pointer, Environment *environment)
{
    uint64_t start = pointer - offsetof(Environment, flags);
    uint64_t index = (start - self->values_start) / 8;
    if (index >= self->value_count || index + 3 > self->value_count)
        return remote_read(self->pid, start, environment, sizeof *environment);
    memcpy(environment, &self->values[index], sizeof *environment);
    return true;
}

static bool read_method(const RubyStacks *self, uint64_t address, Method *method)
{
    if (!remote_read(self->pid, address, method, sizeof *method))
        return false;
    /* $~ takes the method's place in the environment, and keeps it in its first field. */
    if ((method->flags & INTERNAL_MASK) == INTERNAL_SPECIAL_VARIABLES &&
        !remote_read(self->pid, method->defined_class, method, sizeof *method))
        return false;
    return (method->flags & INTERNAL_MASK) == INTERNAL_METHOD;
}

static bool read_body(const RubyStacks *self, uint64_t sequence, Body *body)
{
    return (word_at(self, sequence) & INTERNAL_MASK) == INTERNAL_SEQUENCE &&
           remote_read(self->pid, word_at(self, sequence + SEQUENCE_BODY), body, sizeof *body);
}

/* A block counts as part of the method in which it is written. Changes `body` to that method's, and
 * adds its owner. */
static bool enter_method(const RubyStacks *self, const Frame *frame, Text path, Body *body,
                         Buffer *name)
{
    enum { DEEPEST_NESTING = 32 };
    Environment environment = {.outer = frame->environment};
    for (int i = 0; i < DEEPEST_NESTING && !(environment.flags & ENVIRONMENT_IS_LOCAL); i++) {
        if (!read_environment(self, environment.outer & ~(uint64_t)3, &environment))
            return false;
    }
    Method method;
    Body own;
    Buffer own_path = {0};
    bool fits = read_method(self, environment.method, &method) &&
                read_body(self, word_at(self, method.definition + DEFINITION_SEQUENCE), &own) &&
                own.base_label == body->base_label && add_path(self, &own_path, own.path) &&
                text_same(path, buffer_text(&own_path));
    buffer_release(&own_path);
    if (!fits)
        return false;
    *body = own;
    add_owner(self, name, method.owner);
    return true;
}

static FunctionId add_function(RubyStacks *self, const Body *body, Text name, Text path)
{
    struct {
        uint32_t first_line, first_column, last_line;
    } location;
    memcpy(&location, (const char *)body + self->layout->code_location, sizeof location);
    /* Some of the core is written in Ruby, but has no file. */
    bool has_lines = !text_starts(path, "<internal:") && location.first_line <= INT32_MAX &&
                     location.last_line <= INT32_MAX;
    if (!has_lines)
        return places_function(self->places, name, NO_FILE, 0);
    FunctionId function = places_function(
        self->places, name, places_file(self->places, path, (Text){0}), location.first_line);
    places_extend(self->places, function, location.last_line);
    return function;
}

static bool learn_sequence(RubyStacks *self, const Frame *frame, Iseq *sequence)
{
    Body body;
    Buffer path = {0};
    Buffer name = {0};
    bool fits = read_body(self, frame->sequence, &body) && add_path(self, &path, body.path) &&
                add_string(self, &name, body.base_label);
    Body outer = body;
    /* Outside of methods the label is <main>, <class:Cart> or the like. */
    bool is_in_method = !text_ends(buffer_text(&name), ">") || name.size <= strlen("<=>");
    buffer_truncate(&name, 0);
    /* If the method is missed time and again, that is no stale copy: an eval has none, for one. */
    enum { ATTEMPTS = 3 };
    if (fits && is_in_method)
        fits = enter_method(self, frame, buffer_text(&path), &outer, &name) ||
               ++sequence->misses == ATTEMPTS;
    if (fits && add_string(self, &name, outer.label)) {
        *sequence =
            (Iseq){.body = word_at(self, frame->sequence + SEQUENCE_BODY),
                   .code = body.code,
                   .code_end = body.code + 8 * (uint64_t)body.code_words,
                   .function = add_function(self, &outer, buffer_text(&name), buffer_text(&path)),
                   .is_probe = text_starts(buffer_text(&path), self->probes)};
        memcpy(&sequence->lines, (const char *)&body + self->layout->line_table, sizeof(LineTable));
    }
    buffer_release(&path);
    buffer_release(&name);
    return fits && sequence->body;
}

/* How many of the table's entries start at or before an instruction: succ_index_lookup(). */
static uint64_t rank_of(const RubyStacks *self, uint64_t ranks, uint64_t position)
{
    enum { DIRECT = 54, RANKS_IN_WORD = 9, RANK_BITS = 7, BLOCK = 512 };
    if (position < DIRECT)
        return word_at(self, ranks + position / RANKS_IN_WORD * 8) >>
                   position % RANKS_IN_WORD * RANK_BITS &
               0x7f;
    struct {
        uint32_t rank;
        uint64_t small_ranks, bits[BLOCK / 64];
    } block = {0};
    position -= DIRECT;
    remote_read(self->pid,
                ranks + (uint64_t)DIRECT / RANKS_IN_WORD * 8 + position / BLOCK * sizeof block,
                &block, sizeof block);
    uint64_t rank = block.rank;
    for (uint64_t bit = 0; bit <= position % BLOCK; bit++)
        rank += block.bits[bit / 64] >> bit % 64 & 1;
    return rank;
}

static uint32_t line_of(RubyStacks *self, const Iseq *sequence, uint64_t pc)
{
    const uint64_t key[] = {sequence->function, pc};
    uint32_t *line = map_get(&self->lines, BYTES_OF(key), sizeof *line);
    if (*line || !places_file_of(self->places, sequence->function))
        return *line;
    const LineTable *table = &sequence->lines;
    uint64_t position = (pc - sequence->code) / 8; /* of the next instruction */
    uint64_t rank = table->count > 1 ? rank_of(self, table->ranks, position - 1) : 1;
    uint32_t found = (uint32_t)word_at(self, table->entries + (rank - 1) * LINE_ENTRY_SIZE);
    *line = rank && rank <= table->count && found <= INT32_MAX ? found : 0;
    return *line;
}

typedef enum { FRAME_KEPT, FRAME_SKIPPED, FRAME_STALE, FRAME_OF_PROBE } FrameFate;

static bool holds(const Iseq *sequence, uint64_t pc)
{
    return pc >= sequence->code && pc <= sequence->code_end;
}

static FrameFate read_ruby_frame(RubyStacks *self, const Frame *frame, Place *place)
{
    Iseq *sequence = map_get(&self->sequences, BYTES_OF(frame->sequence), sizeof *sequence);
    /* Either the collector gave the address to another sequence, or this is compiled code, which
     * sets its pc only before it calls. */
    bool is_known =
        sequence->body && (holds(sequence, frame->pc) ||
                           word_at(self, frame->sequence + SEQUENCE_BODY) == sequence->body);
    if (!is_known && !learn_sequence(self, frame, sequence))
        return FRAME_STALE;
    bool has_line = holds(sequence, frame->pc) && frame->pc != sequence->code;
    *place = (Place){sequence->function, has_line ? line_of(self, sequence, frame->pc) : 0};
    return sequence->is_probe ? FRAME_OF_PROBE : FRAME_KEPT;
}

static FrameFate read_c_frame(RubyStacks *self, uint64_t address, Place *place)
{
    Method method;
    if (!read_method(self, address, &method))
        return FRAME_STALE;
    const uint64_t key[] = {method.owner, method.called_id};
    CMethod *known = map_get(&self->c_methods, BYTES_OF(key), sizeof *known);
    if (!known->owner) {
        Buffer name = {0};
        add_owner(self, &name, method.owner);
        *known = (CMethod){method.called_id, arena_copy(&self->arena, buffer_text(&name)), 0};
        buffer_format(&name, "%" PRIu64, method.called_id);
        known->function = places_function(self->places, buffer_text(&name), NO_FILE, 0);
        buffer_release(&name);
    }
    *place = (Place){known->function, 0};
    return FRAME_KEPT;
}

static FrameFate read_frame(RubyStacks *self, const Frame *frame, Place *place)
{
    enum { FRAME_OF_C_BLOCK = 0x66660001, FRAME_DUMMY = 0x79990001 };
    Environment environment;
    const Iseq *known = map_find(&self->sequences, BYTES_OF(frame->sequence));
    if (known && known->body && holds(known, frame->pc))
        return read_ruby_frame(self, frame, place);
    if (!read_environment(self, frame->environment, &environment))
        return FRAME_STALE;
    uint64_t kind = environment.flags & FRAME_KIND_MASK;
    if (kind == FRAME_OF_C)
        return read_c_frame(self, environment.method, place);
    if (kind == FRAME_OF_C_BLOCK || kind == FRAME_DUMMY)
        return FRAME_SKIPPED;
    return frame->sequence ? read_ruby_frame(self, frame, place) : FRAME_STALE;
}

/* ---- Threads ---- */

static pid_t id_of(const RubyStacks *self, uint64_t thread)
{
    const Offsets *layout = self->layout;
    uint64_t holder =
        layout->native_thread ? word_at(self, thread + layout->native_thread) : thread;
    return (pid_t)(uint32_t)word_at(self, holder + layout->thread_id);
}

/* The threads of a Ractor form a ring, by their first field. Returns 0 for none of them. */
static uint64_t find_thread(RubyStacks *self, pid_t id)
{
    enum { MOST_THREADS = 10000 };
    if (id == self->pid)
        return self->main_thread;
    uint64_t *thread = map_get(&self->threads, BYTES_OF(id), sizeof *thread);
    if (*thread && id_of(self, *thread) == id)
        return *thread;
    *thread = word_at(self, self->main_thread);
    for (int i = 0; i < MOST_THREADS && *thread && *thread != self->main_thread; i++) {
        if (id_of(self, *thread) == id)
            return *thread;
        *thread = word_at(self, *thread);
    }
    return *thread = 0;
}

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/* Copies the innermost frames and their values at once, as both change within microseconds. A first
 * look tells roughly where they are. Returns the frames, innermost first. */
static Text copy_stack(RubyStacks *self, uint64_t address)
{
    enum { SPARE_FRAMES = 24, SPARE_VALUES = 256 };
    const uint64_t frame_size = self->layout->frame_size;
    Context context;
    Frame top;
    if (!remote_read(self->pid, address, &context, sizeof context) ||
        !remote_read(self->pid, context.frame, &top, sizeof top))
        return (Text){0};
    uint64_t end = context.stack + 8 * context.stack_words;
    uint64_t start = context.frame - SPARE_FRAMES * frame_size;
    uint64_t size = least(end - start, sizeof self->frames / frame_size * frame_size);
    uint64_t used = least((top.sp - context.stack) / 8 + SPARE_VALUES, context.stack_words);
    self->value_count = least(used, VALUE_WINDOW);
    self->values_start = context.stack + 8 * (used - self->value_count);
    uint64_t frame = 0;
    const RemoteSpan spans[] = {{address + CONTEXT_FRAME, &frame, sizeof frame},
                                {start, self->frames, size},
                                {self->values_start, self->values, 8 * self->value_count}};
    if (!remote_read_spans(self->pid, spans, COUNT_OF(spans)) || frame - start >= size)
        return (Text){0};
    return text_after((Text){self->frames, size}, frame - start);
}

size_t ruby_stacks_read(RubyStacks *self, pid_t thread, Place *frames)
{
    const size_t frame_size = self->layout->frame_size;
    uint64_t address = find_thread(self, thread);
    if (!address)
        return 0;
    Text copy = copy_stack(self, word_at(self, address + self->layout->context));
    size_t depth = 0;
    for (size_t i = least(copy.size / frame_size, STACK_DEPTH_LIMIT); i-- > 0;) {
        Frame frame;
        memcpy(&frame, copy.at + i * frame_size, sizeof frame);
        FrameFate verdict = read_frame(self, &frame, &frames[depth]);
        if (verdict == FRAME_OF_PROBE)
            return 0;
        if (verdict == FRAME_STALE && depth)
            break;
        depth += verdict == FRAME_KEPT;
    }
    return depth;
}

/* ---- Start and end ---- */

static const Offsets *layout_of(Text version)
{
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        if (text_starts(version, layouts[i].version))
            return &layouts[i];
    }
    return NULL;
}

bool ruby_stacks_know(Text version)
{
    return layout_of(version) != NULL;
}

RubyStacks *ruby_stacks_new(pid_t pid, Text version, uint64_t main_thread, Places *places,
                            const char *probes)
{
    RubyStacks *self = memory_new(1, sizeof *self);
    self->pid = pid;
    self->layout = layout_of(version);
    self->places = places;
    self->probes = arena_copy(&self->arena, text_of(probes));
    self->main_thread = word_at(self, main_thread + OBJECT_DATA);
    if (!self->layout || word_at(self, self->main_thread + THREAD_SELF) != main_thread) {
        ruby_stacks_free(self);
        return NULL;
    }
    find_class_fields(self, word_at(self, main_thread + OBJECT_CLASS));
    return self;
}

void ruby_stacks_name_c_methods(RubyStacks *self, const Map *symbols)
{
    for (size_t i = 0; i < self->c_methods.values.count; i++) {
        const CMethod *method = self->c_methods.values.items[i];
        uint64_t symbol = method->called_id << 8 | 0x0c; /* STATIC_ID2SYM() */
        const Text *name = map_find(symbols, BYTES_OF(symbol));
        Buffer full = {0};
        buffer_add_string(&full, method->owner);
        buffer_add_printable(&full, name ? *name : text_of("(C method)"), "");
        self->places->functions.items[method->function].name =
            buffer_move_to(&full, &self->places->arena);
    }
}

void ruby_stacks_free(RubyStacks *self)
{
    if (!self)
        return;
    map_release(&self->threads);
    map_release(&self->sequences);
    map_release(&self->lines);
    map_release(&self->c_methods);
    arena_release(&self->arena);
    free(self);
}
