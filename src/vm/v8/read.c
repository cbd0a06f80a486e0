/* Tells the lines of a log, of a trace and of neither apart. */
#include "read.h"

#include "counter_names.h"
#include "log.h"

#include <inttypes.h>

enum { LONGEST_UNFINISHED = 4096, MOST_WRAPPED_LINES = 8, VERSION_PARTS = 4 };

static void count_total(V8Reader *self, const char *kind, const char *name)
{
    COUNTERS_ADD(&self->reader.data->counters, 1, MERGE_SUM, text_of(kind), text_of("total"),
                 text_of(name));
}

static void count_dump(V8Reader *self, const char *kind, const char *total)
{
    self->reader.found = true;
    self->reader.data->dumps++;
    count_total(self, kind, total);
}

/* ---- The log ---- */

static void end_log(V8Reader *self)
{
    Reader *reader = &self->reader;
    if (!self->in_log)
        return;
    self->framing.ends++; /* a log has no last line, so a kill between lines leaves no sign */
    bool is_whole = framing_check(&self->framing, reader);
    v8_report_omissions(&self->log, reader, self->framing.start, is_whole);
    v8_log_finish(&self->log, reader);
    if (!is_whole)
        count_total(self, KIND_LOG, "truncated");
    buffer_release(&self->unfinished);
    self->framing = (Framing){0};
    self->in_log = false;
}

static void start_log(V8Reader *self, uint64_t version)
{
    end_log(self);
    v8_log_start(&self->log, &self->reader, version);
    count_dump(self, KIND_LOG, "logs");
    framing_start(&self->framing, &self->reader);
    self->in_log = true;
    self->reader.takes_long_lines = true; /* a script's source is one line */
}

/* v8-version,MAJOR,MINOR,BUILD,PATCH,... */
static bool take_version(V8Reader *self, Text fields)
{
    uint64_t parts[VERSION_PARTS];
    for (size_t i = 0; i < VERSION_PARTS; i++) {
        if (!text_to_number(text_take_field(&fields, ','), &parts[i]))
            return false;
    }
    start_log(self, parts[0]);
    Buffer version = {0};
    buffer_format(&version, "%" PRIu64 ".%" PRIu64 ".%" PRIu64 ".%" PRIu64, parts[0], parts[1],
                  parts[2], parts[3]);
    vm_data_add_version(self->reader.data, buffer_string(&version));
    buffer_release(&version);
    return true;
}

/* The types are words with hyphens. Any other line may be another VM's. */
static bool looks_like_an_entry(Text line)
{
    while (text_take_word(&line).size && text_take(&line, "-"))
        continue;
    return text_starts(line, ",");
}

static void continue_entry(V8Reader *self, Text line)
{
    buffer_add_string(&self->unfinished, "\n");
    buffer_add(&self->unfinished, line);
    if (self->unfinished.size > LONGEST_UNFINISHED ||
        v8_log_entry(&self->log, text_of("code-creation"), buffer_text(&self->unfinished)) !=
            ENTRY_UNFINISHED)
        buffer_truncate(&self->unfinished, 0);
}

static bool take_log_line(V8Reader *self, Text line)
{
    Text fields = line;
    Text type = text_take_field(&fields, ',');
    if (self->reader.unterminated) {
        self->framing.lacks_lines = true;
        return looks_like_an_entry(line);
    }
    if (self->unfinished.size && !v8_is_entry_type(type)) {
        continue_entry(self, line);
        return true;
    }
    self->unfinished.size = 0;
    EntryResult result = v8_log_entry(&self->log, type, fields);
    if (result == ENTRY_UNKNOWN)
        return text_is(type, "v8-version") ? take_version(self, fields) : looks_like_an_entry(line);
    if (result == ENTRY_UNFINISHED)
        buffer_add(&self->unfinished, fields);
    else if (result == ENTRY_DAMAGED && !self->reader.shortened)
        reader_warn_of_damage(&self->reader);
    return true;
}

static bool take_first_log_line(V8Reader *self, Text line)
{
    CodeCreation creation;
    CodeDeopt deopt;
    Text fields = line;
    if (text_take(&fields, "v8-version,"))
        return take_version(self, fields);
    if (!(text_take(&fields, "code-creation,") && v8_parse_code_creation(fields, &creation)) &&
        !(text_take(&fields, "code-deopt,") && v8_parse_code_deopt(fields, &deopt)))
        return false;
    start_log(self, 0);
    self->framing.lacks_start = true;
    return take_log_line(self, line);
}

/* ---- The trace ---- */

static void drop_wrapped(V8Reader *self)
{
    if (self->wrapped_lines)
        reader_warn_of_damage(&self->reader);
    self->wrapped_lines = 0;
}

/* A console may wrap a line anywhere, even in a word. The blank that the line ended in, if any, was
 * trimmed but still follows it. */
static bool take_wrapped(V8Reader *self, Text line)
{
    if (self->wrapped_lines++ == 0)
        buffer_truncate(&self->wrapped, 0);
    buffer_add(&self->wrapped, (Text){line.at, line.size + (*text_end(line) == ' ')});
    if (self->wrapped_lines > 1 && v8_trace_line(&self->trace, buffer_text(&self->wrapped))) {
        self->wrapped_lines = 0;
        return true;
    }
    if (self->wrapped_lines == MOST_WRAPPED_LINES || self->wrapped.size > LONGEST_UNFINISHED)
        drop_wrapped(self);
    return false;
}

/* The file's last line, which has no newline, ends inside a pair of brackets. */
static bool is_cut(const V8Reader *self, Text line)
{
    const char *open = text_find_last(line, "[");
    return self->has_trace && self->reader.unterminated &&
           (self->wrapped_lines || (open && !text_find(text_between(open, text_end(line)), "]")));
}

static bool take_trace_line(V8Reader *self, Text line)
{
    bool is_taken = v8_trace_line(&self->trace, line);
    bool starts_entry = !is_taken && v8_starts_trace_entry(line);
    if (is_taken || starts_entry)
        drop_wrapped(self);
    if (starts_entry || self->wrapped_lines)
        is_taken = take_wrapped(self, line);
    self->has_trace |= is_taken;
    self->reader.found |= is_taken;
    if (!is_taken && is_cut(self, line)) {
        self->wrapped_lines = 0;
        gaps_add(&self->reader.data->gaps, GAP_CUT_DUMP, 1);
        reader_warn(&self->reader, "the trace ends inside a line, so later events are missing");
    } else if (v8_is_old_trace_entry(line)) {
        reader_refuse(&self->reader, "this is the trace of an older V8 than 9 (Node 16), which is "
                                     "not read; make a log with --log-deopt --log-ic --log-code");
    }
    return is_taken || starts_entry;
}

static bool take_line(Reader *reader, Text line)
{
    V8Reader *self = (V8Reader *)reader;
    bool is_taken = self->in_log ? take_log_line(self, line)
                                 : take_first_log_line(self, line) || take_trace_line(self, line);
    reader->in_dump = self->in_log || self->wrapped_lines;
    return is_taken;
}

void v8_read(Reader *reader, Block *block)
{
    V8Reader *self = (V8Reader *)reader;
    while (block->rest.size && reader_take_line(reader, block, take_line)) {
        if (!self->unfinished.size)
            misses_take(&self->log.misses, &self->log.dump, block);
    }
}

void v8_end_file(Reader *reader)
{
    V8Reader *self = (V8Reader *)reader;
    end_log(self);
    drop_wrapped(self);
    buffer_release(&self->wrapped);
    if (self->has_trace) {
        count_dump(self, KIND_TRACE, "traces");
        v8_trace_finish(&self->trace, reader);
    }
    self->has_trace = false;
}
