/* Reads the dump that `record` and its samplers write, one for each process:
 *
 *   vmstats-time 1
 *   cpu 1234567                     also `wall`, `memory`, and `counted` without a number
 *   overhead 800000                 microseconds of `cpu` that were not the program's
 *   speed 24000000                  also `speed_readings` and `speed_scale`: see time.h
 *   unsampled WHY                   a process could not be sampled
 *   file 1 /home/me/shop/cart.py    files and functions are numbered from 1, in order
 *   hashes 1 3fa20000c1d4           of that file's lines
 *   function 1 1 12 30 Cart.total   its file (0 for none), first line, last line and name
 *   stack 3 3021 1:14 2:40          samples, microseconds, and FUNCTION:LINE from the outermost
 *   vmstats-time-end
 *
 * A line number of 0 is unknown. */
#include "readers.h"

static bool take_field(Text *line, uint64_t limit, uint64_t *number)
{
    return text_to_number(text_take_field(line, ' '), number) && *number <= limit;
}

static bool read_file(TimeReader *self, Text line)
{
    uint64_t number = 0;
    if (!take_field(&line, UINT32_MAX, &number) || number != self->files.count + 1)
        return false;
    *LIST_APPEND(self->files) = reader_source_file(&self->reader, line);
    return true;
}

static bool read_hashes(TimeReader *self, Text line)
{
    uint64_t file = 0;
    return take_field(&line, self->files.count, &file) && file &&
           self->files.items[file - 1] != NO_FILE &&
           places_parse_hashes(&self->reader.data->profile.places, self->files.items[file - 1],
                               line);
}

static bool read_function(TimeReader *self, Text line)
{
    uint64_t number = 0;
    uint64_t file = 0;
    uint64_t first = 0;
    uint64_t last = 0;
    if (!take_field(&line, UINT32_MAX, &number) || number != self->functions.count + 1 ||
        !take_field(&line, self->files.count, &file) || !take_field(&line, UINT32_MAX, &first) ||
        !take_field(&line, UINT32_MAX, &last))
        return false;
    Places *places = &self->reader.data->profile.places;
    FunctionId function = places_function(
        places, line, file ? self->files.items[file - 1] : NO_FILE, (uint32_t)first);
    places_extend(places, function, (uint32_t)last);
    *LIST_APPEND(self->functions) = function;
    return true;
}

static bool read_stack(TimeReader *self, Text line)
{
    Weight weight = {0};
    if (!take_field(&line, UINT64_MAX, &weight.samples) ||
        !take_field(&line, UINT64_MAX, &weight.microseconds))
        return false;
    self->stack.count = 0;
    while (line.size) {
        uint64_t function = 0;
        uint64_t number = 0;
        if (!text_take_number(&line, &function) || function - 1 >= self->functions.count ||
            !text_take(&line, ":") || !take_field(&line, UINT32_MAX, &number))
            return false;
        *LIST_APPEND(self->stack) = (Place){self->functions.items[function - 1], (uint32_t)number};
    }
    /* The time of a sample is known here, even if it rounds to 0. */
    weight.microseconds += weight.microseconds == 0;
    profile_add_stack(&self->reader.data->profile, self->stack.items, self->stack.count, weight);
    return self->stack.count > 0;
}

static bool read_unsampled(TimeReader *self, Text line)
{
    COUNTERS_ADD(&self->reader.data->counters, 1, MERGE_SUM, TEXT(TIME_UNSAMPLED), line);
    return true;
}

static bool read_speed_scale(TimeReader *self, Text line)
{
    uint64_t scale = 0;
    if (!text_to_number(line, &scale))
        return false;
    counters_add(&self->reader.data->counters, text_of(TIME_SPEED_SCALE), scale, MERGE_MAX);
    counters_add(&self->reader.data->counters, text_of(TIME_LEAST_SPEED_SCALE), scale, MERGE_MIN);
    return true;
}

static const struct {
    const char *word;
    bool (*read)(TimeReader *self, Text rest); /* NULL for a counter */
    MergeRule rule;
} kinds[] = {{"stack", .read = read_stack},
             {"function", .read = read_function},
             {"file", .read = read_file},
             {"hashes", .read = read_hashes},
             {TIME_UNSAMPLED, .read = read_unsampled},
             {TIME_CPU, .rule = MERGE_SUM},
             {TIME_OVERHEAD, .rule = MERGE_SUM},
             {TIME_WALL, .rule = MERGE_SUM},
             {TIME_SPEED, .rule = MERGE_SUM},
             {TIME_SPEED_READINGS, .rule = MERGE_SUM},
             {TIME_SPEED_SCALE, .read = read_speed_scale},
             {TIME_MEMORY, .rule = MERGE_MAX},
             {TIME_COUNTED, .rule = MERGE_MAX}};

static void read_line(TimeReader *self, Text line)
{
    Text word = text_take_field(&line, ' ');
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (!text_is(word, kinds[i].word))
            continue;
        uint64_t value = 1;
        bool is_whole =
            !self->reader.unterminated &&
            (kinds[i].read ? kinds[i].read(self, line)
                           : text_is(word, TIME_COUNTED) || text_to_number(line, &value));
        if (!is_whole)
            reader_warn_of_damage(&self->reader);
        else if (!kinds[i].read)
            counters_add(&self->reader.data->counters, word, value, kinds[i].rule);
    }
}

bool time_dump_take_line(Reader *reader, Text line)
{
    TimeReader *self = (TimeReader *)reader;
    if (text_is(line, TIME_DUMP_START)) {
        framing_start(&self->framing, reader);
        self->files.count = self->functions.count = 0;
        reader->data->dumps++;
        reader->found = reader->in_dump = true;
    } else if (!reader->in_dump) {
        return false;
    } else if (text_is(line, TIME_DUMP_END)) {
        self->framing.ends++;
        reader->in_dump = false;
    } else {
        read_line(self, line);
    }
    return true;
}

void time_dump_add_sources(Buffer *dump, const Places *places)
{
    Text open = buffer_text(dump);
    text_take_suffix(&open, TIME_DUMP_END "\n");
    buffer_truncate(dump, open.size);
    size_t *numbers = memory_new(places->files.count, sizeof *numbers);
    for (size_t i = 0, number = 0; i < places->files.count; i++) {
        const SourceFile *file = &places->files.items[i];
        if (file->line_count == 0 || !file->path || strchr(file->path, '\n'))
            continue;
        numbers[i] = ++number;
        buffer_format(dump, "file %zu %s\nhashes %zu ", number, file->path, number);
        source_file_add_hashes(file, dump);
        buffer_add_string(dump, "\n");
    }
    for (size_t i = 0, number = 0; i < places->functions.count; i++) {
        const Function *function = &places->functions.items[i];
        if (function->file != NO_FILE && numbers[function->file])
            buffer_format(dump, "function %zu %zu %u %u %s\n", ++number, numbers[function->file],
                          function->first_line, function->last_line, function->name);
    }
    free(numbers);
    buffer_add_string(dump, TIME_DUMP_END "\n");
}
