/* Reads folded stacks: on each line, frames from the outermost with ; between them, and a count.
 *
 *   main (app.py:3);load (app.py:9) 400       py-spy, and vmstats itself
 *   <main> - app.rb:3;load - app.rb:9 400     rbspy
 *   App.main_[j];App.load:9_[i] 400           async-profiler and stackcollapse-perf */
#include "readers.h"

#include <ctype.h>

/* The line is the digits after the last colon, if there are any. */
static uint32_t take_line_number(Text *text)
{
    Text before;
    Text digits;
    uint64_t line = 0;
    if (!text_split_last(*text, ":", &before, &digits) || !text_to_number(digits, &line) ||
        line > UINT32_MAX)
        return 0;
    *text = before;
    return (uint32_t)line;
}

/* A signature, as in "operator() (int)", has neither a line nor a file's dot or slash. */
static bool split_file(Text frame, Text *name, Text *file)
{
    bool is_split = (text_take_suffix(&frame, ")") && text_split(frame, " (", name, file)) ||
                    text_split(frame, " - ", name, file);
    if (!is_split)
        return false;
    Text path = *file;
    return take_line_number(&path) || text_find(path, ".") || text_find(path, "/") ||
           text_starts(path, "<") || text_starts(path, "node:");
}

/* The numbers of threads and of Java's lambdas, and addresses, differ in every run. */
static void add_without_ids(Buffer *into, Text name)
{
    static const char *const starts[] = {"thread (", "tid=", "$$Lambda$", "0x"};
    while (name.size) {
        const char *start = name.at;
        bool has_id = false;
        for (size_t i = 0; i < COUNT_OF(starts) && name.at == start; i++)
            has_id = text_take(&name, starts[i]) && name.size && is_digit(name.at[0]);
        name = text_after(name, name.at == start);
        buffer_add(into, text_between(start, name.at));
        buffer_add_string(into, has_id ? "N" : "");
        while (has_id && name.size && (isxdigit((unsigned char)name.at[0]) || name.at[0] == 'x'))
            name = text_after(name, 1);
    }
}

static Place parse_frame(Reader *reader, Text frame)
{
    /* The tier of a JIT, as in _[j], would make several functions of one. */
    const size_t tier = strlen("_[j]");
    if (frame.size > tier && text_starts(text_after(frame, frame.size - tier), "_[") &&
        text_ends(frame, "]"))
        frame.size -= tier;
    Text name;
    Text file;
    /* py-spy adds its number, and a command line that may hold secrets. */
    if (text_split(frame, ":\"", &name, &file) && text_starts(name, "process "))
        frame = text_of("process");
    bool has_file = split_file(frame, &name, &file);
    uint32_t line = take_line_number(has_file ? &file : &frame);
    FileId source = has_file ? reader_source_file(reader, file) : NO_FILE;
    Buffer stable = {0};
    add_without_ids(&stable, has_file ? name : frame);
    FunctionId function =
        places_function(&reader->data->profile.places, buffer_text(&stable), source, 0);
    buffer_release(&stable);
    return (Place){function, line};
}

/* Tools sort their lines, so most frames are those of the line before. */
static Place place_of_frame(TimeReader *self, Text frame)
{
    size_t *number = &self->last_frames[self->stack.count % COUNT_OF(self->last_frames)];
    if (self->places.count == 0 || !text_same(frame, self->frames.keys.items[*number]))
        *number = names_intern(&self->frames, frame);
    if (*number == self->places.count)
        *LIST_APPEND(self->places) = parse_frame(&self->reader, frame);
    return self->places.items[*number];
}

static bool split_count(Text line, Text *frames, uint64_t *count)
{
    Text digits;
    return text_split_last(line, " ", frames, &digits) && text_to_grouped_number(digits, count);
}

/* Other output may end in a number too, as "Total samples: 500" does. */
static bool is_label(Text frames)
{
    return !text_find(frames, ";") &&
           (text_ends(frames, ":") || text_ends(frames, " =") || text_find(frames, ": "));
}

bool folded_take_line(Reader *reader, Text line)
{
    TimeReader *self = (TimeReader *)reader;
    Text frames;
    Text rest;
    uint64_t count = 0;
    uint64_t other = 0;
    if (line.size == 0 || text_starts(line, "# "))
        return true;
    /* py-spy writes the samples that had no stack as a count alone. */
    if (!split_count(line, &frames, &count) || is_label(frames) || reader->shortened)
        return reader_fail(
            reader, "this is no folded stack, which is frames with ; between them, a "
                    "blank and a whole count; the file may be cut off, or hold other output");
    self->has_single_count |= !split_count(frames, &rest, &other) || text_ends(rest, " line");
    self->stack.count = 0;
    for (frames = text_trim(frames); frames.size;) {
        Place place = place_of_frame(self, text_take_field(&frames, ';'));
        *LIST_APPEND(self->stack) = place;
    }
    profile_add_stack(&reader->data->profile, self->stack.items, self->stack.count,
                      (Weight){.samples = count});
    reader->found = true;
    return true;
}

/* A frame may end in a number, as "worker 2" does. If the last frame of every stack does, and that
 * is no "line 12", it is a second count. */
void folded_end_file(Reader *reader)
{
    TimeReader *self = (TimeReader *)reader;
    if (!self->has_single_count)
        reader_fail(reader, "these folded stacks have two counts, as a comparison has; give "
                            "`compare` each run's own file");
    self->has_single_count = false;
    reader->data->dumps++;
}

bool folded_claims(const char *name, Text head)
{
    const char *file = strrchr(name, '/') ? strrchr(name, '/') + 1 : name;
    if (glob_matches_any("*.folded|*.collapsed|*.folded.*|*.collapsed.*", file))
        return true;

    /* Under another name, every line must have a count, and most must have several frames. */
    size_t stacks = 0;
    size_t lines = 0;
    for (; text_find(head, "\n"); lines++) {
        Text frames;
        uint64_t count = 0;
        if (!split_count(text_trim_end(text_take_field(&head, '\n')), &frames, &count))
            return false;
        stacks += text_find(frames, ";") && !text_ends(frames, ":") && !text_ends(frames, "=");
    }
    return 2 * stacks > lines;
}
