/* Splits a command's standard error into dumps and the rest, line by line. */
#include "stderr_filter.h"

enum {
    LONGEST_HELD_LINE = 1 << 16,
    MOST_LINES_WITHIN_DUMP = 20 /* no dump marks its end, and other processes may write into it */
};

static bool line_matches(const char *globs, Text line)
{
    Buffer string = {0};
    buffer_add(&string, text_trim_end(line));
    bool matches = glob_matches_any(globs, buffer_string(&string));
    buffer_release(&string);
    return matches;
}

/* Returns where the line's part of a dump starts, or else its end. */
static const char *find_dump(StderrFilter *filter, Text line)
{
    if (filter->open && line_matches(filter->open->lines, line))
        return line.at;
    for (size_t i = 0; i < filter->kinds.count; i++) {
        const StderrDump *kind = filter->kinds.items[i];
        const char *start = text_find(line, kind->start);
        if (start && line_matches(kind->lines, text_between(start, text_end(line)))) {
            filter->open = kind;
            return start;
        }
    }
    return text_end(line);
}

static void end_line(StderrFilter *filter)
{
    Text line = buffer_text(&filter->line);
    Text dump = text_between(find_dump(filter, line), text_end(line));
    buffer_add(&filter->passed, text_between(line.at, dump.at));
    if (dump.size && !filter->open->is_noise)
        buffer_add(&filter->taken, dump);
    filter->other_lines = dump.size ? 0 : filter->other_lines + 1;
    if (filter->other_lines > MOST_LINES_WITHIN_DUMP)
        filter->open = NULL;
    buffer_truncate(&filter->line, 0);
}

static void pass_line(StderrFilter *filter)
{
    buffer_add(&filter->passed, buffer_text(&filter->line));
    buffer_truncate(&filter->line, 0);
}

void stderr_filter_add(StderrFilter *filter, Text bytes)
{
    if (filter->copies_all) {
        buffer_add(&filter->passed, bytes);
        buffer_add(&filter->taken, bytes);
        return;
    }
    while (bytes.size) {
        const char *newline = memchr(bytes.at, '\n', bytes.size);
        Text piece = newline ? text_between(bytes.at, newline + 1) : bytes;
        buffer_add(&filter->line, piece);
        bytes = text_after(bytes, piece.size);
        if (newline)
            end_line(filter);
    }
    if (filter->line.size > LONGEST_HELD_LINE)
        pass_line(filter);
}

void stderr_filter_pause(StderrFilter *filter)
{
    bool may_be_dump = false;
    for (size_t i = 0; i < filter->kinds.count; i++)
        may_be_dump |= text_find(buffer_text(&filter->line), filter->kinds.items[i]->start) != NULL;
    if (!may_be_dump)
        pass_line(filter);
}

void stderr_filter_end(StderrFilter *filter)
{
    if (filter->line.size)
        end_line(filter);
    filter->open = NULL;
}

void stderr_filter_release(StderrFilter *filter)
{
    free(filter->kinds.items);
    buffer_release(&filter->passed);
    buffer_release(&filter->taken);
    buffer_release(&filter->line);
}
