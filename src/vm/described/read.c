/* The reader of described VMs, for text and for JSON. */
#include "description.h"

/* JSON repeats a long key in the name of all that is below it, which could fill the memory. */
enum { LONGEST_NAME = 1024 };

typedef struct {
    Reader reader;
    bool is_open;   /* lines are those of a dump */
    bool has_ended; /* this file's only dump is over, where dumps have no start */
    bool is_counted;
    InputPosition start;
    Buffer before_start; /* in the dump's first line */
} DescribedReader;

static const Description *description_of(const Reader *reader)
{
    return DESCRIPTION_OF(reader->vm, vm);
}

/* A value that is no whole number is left out. That deserves a warning unless the description
 * declares other counters and not this one. */
static bool would_be_missed(const Description *description, Text name)
{
    bool is_declared = false;
    bool declares_any = description->table_count > 0;
    for (size_t i = 0; i < description->table_count; i++)
        is_declared |= pattern_matches(description->tables[i].pattern, name, NULL);
    for (const Metric *metric = description->schema.metrics; metric->key; metric++) {
        declares_any |= metric->value.counters != NULL;
        is_declared |= pattern_matches(metric->value.counters, name, NULL) ||
                       pattern_matches(metric->over.counters, name, NULL);
    }
    return is_declared || !declares_any;
}

/* Returns whether it was a counter. */
static bool add_counter(Reader *reader, CounterLine line)
{
    const Description *description = description_of(reader);
    if (line.sort == VALUE_NOT_WHOLE && would_be_missed(description, line.name))
        reader_warn(reader, "a fraction or a negative number is no counter, and was left out");
    else if (line.sort == VALUE_TOO_LARGE)
        reader_warn(reader, "a number of over 64 bits, or with misplaced commas, was left out");
    else if (line.sort == VALUE_WHOLE && line.name.size > LONGEST_NAME)
        reader_warn(reader, "a counter with a name of over 1,024 bytes was left out");
    if (line.sort != VALUE_WHOLE || line.name.size > LONGEST_NAME)
        return false;
    if (line.may_go_on && would_be_missed(description, line.name))
        reader_warn(reader, "a counter's number was read up to its first blank; if blanks group "
                            "its digits, print them with commas or ungrouped");
    bool is_maximum = pattern_matches(description->maximum, line.name, NULL);
    counters_add(&reader->data->counters, line.name, line.value,
                 is_maximum ? MERGE_MAX : MERGE_SUM);
    reader->found = true;
    return true;
}

/* ---- Text ---- */

static void warn_of_cut(DescribedReader *self)
{
    gaps_add(&self->reader.data->gaps, GAP_CUT_DUMP, 1);
    warnings_add(self->reader.warnings, self->start,
                 "this dump has no " QUOTED("%s") ", so it was cut off and counters may be missing",
                                            description_of(&self->reader)->ends);
}

static void open_dump(DescribedReader *self, Text line)
{
    const char *starts = description_of(&self->reader)->starts;
    buffer_truncate(&self->before_start, 0);
    if (starts)
        buffer_add(&self->before_start, text_between(line.at, text_find(line, starts)));
    if (self->is_open && description_of(&self->reader)->ends)
        warn_of_cut(self);
    self->is_open = true;
    self->is_counted = false;
    self->start = self->reader.position;
}

typedef enum { EDGE_NONE, EDGE_START, EDGE_END } Edge;

/* Whether the line starts or ends a dump. If it has both `starts` and `ends`, the longer text
 * decides; if those are the same, such lines start and end dumps in turn. */
static Edge edge_of(const DescribedReader *self, Text line)
{
    const Description *description = description_of(&self->reader);
    const char *starts = description->starts;
    const char *ends = description->ends;
    size_t start_size = starts && text_find(line, starts) ? strlen(starts) : 0;
    size_t end_size = ends && text_find(line, ends) ? strlen(ends) : 0;
    if (start_size == end_size)
        return start_size == 0 ? EDGE_NONE : self->is_open ? EDGE_END : EDGE_START;
    return start_size > end_size ? EDGE_START : EDGE_END;
}

/* A logger's prefix, such as "app: " or "[vm] ", is one that the dump's first line had too. */
static Text without_prefix(const DescribedReader *self, Text line)
{
    Text first = buffer_text(&self->before_start);
    size_t size = 0;
    for (size_t i = 0; i < first.size && i < line.size && first.at[i] == line.at[i]; i++) {
        if (i > 0 && line.at[i] == ' ' && line.at[i - 1] && strchr(":|]>#", line.at[i - 1]))
            size = i + 1;
    }
    return text_after(line, size);
}

/* A line that is no counter is left to the other VMs. */
static bool take_line(Reader *reader, Text line)
{
    DescribedReader *self = (DescribedReader *)reader;
    const Description *description = description_of(reader);
    Edge edge = edge_of(self, line);
    if (edge == EDGE_START || (!description->starts && !self->is_open && !self->has_ended))
        open_dump(self, line);
    if (!self->is_open) {
        if (edge == EDGE_END)
            reader_warn(reader, "a dump ends here that has no start, so it was left out");
        return edge == EDGE_END;
    }

    /* A last line that should have had others after it may have lost digits. */
    bool is_cut = reader->unterminated && description->ends && edge != EDGE_END;
    bool is_counter =
        !is_cut && add_counter(reader, counter_line_parse(without_prefix(self, line)));
    if (is_counter && !self->is_counted) {
        reader->data->dumps++;
        self->is_counted = true;
    }
    if (edge == EDGE_END) {
        self->is_open = false;
        self->has_ended = true;
    }
    reader->in_dump = self->is_open && description->starts;
    return is_counter || edge != EDGE_NONE;
}

static void read_lines(Reader *reader, Block *block)
{
    reader_take_lines(reader, block, take_line);
}

static void end_file(Reader *reader)
{
    DescribedReader *self = (DescribedReader *)reader;
    const Description *description = description_of(reader);
    if (self->is_open && description->ends && (self->is_counted || description->starts))
        warn_of_cut(self);
    self->is_open = self->has_ended = false;
    buffer_release(&self->before_start);
}

/* ---- JSON ---- */

static CounterLine counter_of(const json_t *value, Text name)
{
    CounterLine counter = {.name = name};
    if (json_is_integer(value) && json_integer_value(value) >= 0) {
        counter.sort = VALUE_WHOLE;
        counter.value = (uint64_t)json_integer_value(value);
    } else if (json_is_number(value)) {
        counter.sort = VALUE_NOT_WHOLE;
    } else if (count_from_json(value, &counter.value) && counter.value > INT64_MAX) {
        counter.sort = VALUE_WHOLE;
    }
    return counter;
}

/* NOLINTNEXTLINE(misc-no-recursion): jansson limits the depth. */
static void add_json(Reader *reader, json_t *value, Buffer *path)
{
    size_t size = path->size;
    add_counter(reader, counter_of(value, buffer_text(path)));
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
        buffer_add_string(path, size ? "." : "");
        buffer_add_printable(path, text_of(json_object_iter_key(at)), "");
        add_json(reader, json_object_iter_value(at), path);
        buffer_truncate(path, size);
    }
    for (size_t i = 0; i < json_array_size(value); i++) {
        buffer_format(path, "%s%zu", size ? "." : "", i);
        add_json(reader, json_array_get(value, i), path);
        buffer_truncate(path, size);
    }
}

static bool claims_any(const json_t *document)
{
    return document != NULL;
}

static void read_json(Reader *reader, json_t *document)
{
    Buffer path = {0};
    add_json(reader, document, &path);
    reader->data->dumps += reader->found;
    buffer_release(&path);
}

/* Every JSON file has this marker, so a broken one is an error, and is not searched for counters as
 * text. */
static const NativeJson any_json = {
    .markers = (const char *const[]){"\"", NULL}, .claims = claims_any, .read = read_json};

void description_add_reader(Description *description)
{
    Vm *vm = &description->vm;
    vm->reader_size = sizeof(DescribedReader);
    vm->read = read_lines;
    vm->end_file = end_file;
    if (!description->starts) {
        vm->native_json = &any_json;
        return;
    }
    const char **markers = arena_new(&description->arena, 3, sizeof *markers);
    /* Without a ^: what stands before `starts` may be the first line's own text, and no prefix. */
    markers[0] = description->starts + (description->starts[0] == '^' && description->starts[1]);
    markers[1] = description->ends;
    vm->markers = markers;
}
