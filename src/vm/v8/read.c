/* Tells the lines of a log, of a trace and of neither apart. */
#include "read.h"

#include "counter_names.h"

#include <inttypes.h>

enum { LONGEST_UNFINISHED = 4096, VERSION_PARTS = 4 };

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
    if (!reader->in_dump)
        return;
    if (!v8_log_finish(&self->log, reader))
        warnings_add(reader->warnings, self->framing.start,
                     "this V8 log names no function; add --log-code to the flags");
    self->framing.ends++; /* a log has no last line, so a kill between lines leaves no sign */
    if (!framing_check(&self->framing, reader))
        count_total(self, KIND_LOG, "truncated");
    buffer_release(&self->unfinished);
    self->framing = (Framing){0};
    reader->in_dump = false;
}

static void start_log(V8Reader *self)
{
    end_log(self);
    v8_log_start(&self->log, &self->reader);
    count_dump(self, KIND_LOG, "logs");
    framing_start(&self->framing, &self->reader);
    self->reader.in_dump = true;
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
    start_log(self);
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
    start_log(self);
    self->framing.lacks_start = true;
    return take_log_line(self, line);
}

/* ---- The trace ---- */

static bool take_trace_line(V8Reader *self, Text line)
{
    if (v8_trace_line(&self->trace, line)) {
        self->has_trace = true;
        return true;
    }
    if (self->has_trace && self->reader.unterminated && !text_ends(line, "]"))
        reader_warn(&self->reader, "the trace ends inside a line, so later events are missing");
    else if (v8_starts_trace_entry(line))
        reader_warn_of_damage(&self->reader);
    return false;
}

static bool take_line(Reader *reader, Text line)
{
    V8Reader *self = (V8Reader *)reader;
    if (reader->in_dump)
        return take_log_line(self, line);
    return take_first_log_line(self, line) || take_trace_line(self, line);
}

void v8_read(Reader *reader, Block *block)
{
    reader_take_lines(reader, block, take_line);
}

void v8_end_file(Reader *reader)
{
    V8Reader *self = (V8Reader *)reader;
    end_log(self);
    if (self->has_trace) {
        count_dump(self, KIND_TRACE, "traces");
        v8_trace_finish(&self->trace, reader);
    }
    self->has_trace = false;
}
