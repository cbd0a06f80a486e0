/* Reads the lines that Dart's compiler prints about the size of its code. */
#include "dart.h"

const char *const dart_markers[] = {"bytes/entry", "unaccounted", "return-constant",
                                    "wasteful",    "(CodeSize)",  NULL};

/* Recent SDKs number slow paths as if five instructions did not precede GraphEntry in their list,
 * so each is printed under another instruction's name. These pairs hold for 3.11 and 3.12. */
static const struct {
    const char *printed, *owner;
} shifted_owners[] = {
    {"DoubleToSmi", "CheckStackOverflow"},
    {"Utf8Scan", "GenericCheckBound"},
    {"DoubleTestOp", "CheckNull"},
    {"NativeEntry", "Box"},
    {"Constraint", "BinaryInt64Op"},
    {"InstanceOf", "LoadStaticField"},
    {"InstantiateTypeArguments", "LoadField"},
    {"TestRange", "CheckFieldImmutability"},
    {"CheckClass", "DoubleToInteger"},
};

static const struct {
    const char *printed, *row;
} total_lines[] = {{"unaccounted", "unaccounted"},
                   {"alignment", "alignment"},
                   {"instruction object header", "object_header"},
                   {"instructions", "instructions"},
                   {"in total", "total"}},
  function_lines[] = {
      {" return-constant functions", "return_constant"},
      {" return-constant-with-load-field functions", "return_constant_with_load_field"},
      {" wasteful functions", "wasteful"}};

static void add(Reader *reader, const char *table, Text row, const char *column, uint64_t value)
{
    COUNTERS_ADD(&reader->data->counters, value, MERGE_SUM, text_of(table), row, text_of(column));
}

typedef enum { NAMED_RIGHT, SHIFTED, SHIFTED_OTHERWISE } Naming;

/* Nearly every function checks for stack overflow, and has a slow path for it. */
static Naming naming_of(const Counters *entries, bool is_whole)
{
    if (counters_has(entries, "SlowPath:CheckStackOverflow"))
        return NAMED_RIGHT;
    if (counters_has(entries, "SlowPath:DoubleToSmi"))
        return SHIFTED;
    bool has_slow_paths = false;
    for (size_t i = 0; i < counters_count(entries); i++)
        has_slow_paths |= text_starts(counters_name(entries, i), "SlowPath:");
    return is_whole && has_slow_paths && counters_has(entries, "CheckStackOverflow")
               ? SHIFTED_OTHERWISE
               : NAMED_RIGHT;
}

static void add_slow_path(Reader *reader, Text name, Naming naming, uint64_t bytes, uint64_t count)
{
    if (!text_take(&name, "SlowPath:") &&
        !(text_take(&name, "<slow-path:") && text_take_suffix(&name, ">")))
        return;
    Buffer owner = {0};
    for (size_t i = 0; naming == SHIFTED && i < COUNT_OF(shifted_owners); i++) {
        if (text_is(name, shifted_owners[i].printed))
            buffer_add_string(&owner, shifted_owners[i].owner);
    }
    if (owner.size == 0)
        buffer_format(&owner, "%.*s%s", TEXT_ARGS(name), naming == NAMED_RIGHT ? "" : "?");
    add(reader, "slow_paths", buffer_text(&owner), "bytes", bytes);
    add(reader, "slow_paths", buffer_text(&owner), "count", count);
    buffer_release(&owner);
}

static void finish_dump(DartReader *self)
{
    Reader *reader = &self->reader;
    DartDump *dump = &self->dump;
    if (dump->framing.starts == 0)
        return;
    bool has_total = !framing_is_open(&dump->framing);
    Naming naming = naming_of(&dump->bytes, has_total);
    if (naming == SHIFTED_OTHERWISE)
        warnings_add(reader->warnings, dump->framing.start,
                     "this Dart SDK seems to misname its slow paths in a way that vmstats cannot "
                     "correct; trust their sizes, but not their names");
    uint64_t listed = 0;
    for (size_t i = 0; i < counters_count(&dump->bytes); i++) {
        Text name = counters_name(&dump->bytes, i);
        uint64_t bytes = counters_value(&dump->bytes, i);
        uint64_t count = counters_value(&dump->counts, i);
        add(reader, "instructions", name, "bytes", bytes);
        add(reader, "instructions", name, "count", count);
        add_slow_path(reader, name, naming, bytes, count);
        counters_accumulate(&reader->data->counters, &listed, bytes);
    }
    dump->framing.lacks_lines = !dump->has_instructions || dump->instructions != listed;
    bool is_whole = framing_check(&dump->framing, reader);
    add(reader, "overview", text_of("dumps"), "value", 1);
    add(reader, "overview", text_of("incomplete_dumps"), "value", !is_whole);
    add(reader, "overview", text_of("shifted_dumps"), "value", naming == SHIFTED);
    add(reader, "overview", text_of("bytes"), "value", has_total ? dump->total : listed);

    reader->data->counters.full |= dump->bytes.full;
    counters_release(&dump->bytes);
    counters_release(&dump->counts);
    names_release(&dump->function_rows);
    *dump = (DartDump){0};
    self->dumps++;
}

/* A dump has no first line of its own: it starts with whatever comes while none is open. */
static DartDump *open_dump(DartReader *self)
{
    if (!framing_is_open(&self->dump.framing)) {
        finish_dump(self);
        framing_start(&self->dump.framing, &self->reader);
    }
    return &self->dump;
}

/* Takes "  4943 bytes", for the word "bytes". */
static bool take_figure(Text *line, const char *word, uint64_t *figure)
{
    Text digits;
    Text rest;
    if (!text_split(*line, word, &digits, &rest) ||
        !text_to_grouped_number(text_trim(digits), figure))
        return false;
    *line = rest;
    return true;
}

/* The text after the last % before `anchor`. Whatever precedes it is the log's own. */
static bool after_percentage(Text line, const char *anchor, Text *rest)
{
    const char *percent = anchor ? text_find_last(text_between(line.at, anchor), "%") : NULL;
    if (percent)
        *rest = text_trim_start(text_between(percent + 1, text_end(line)));
    return percent != NULL;
}

/* A word processor turns the hyphen into a dash. */
static bool take_dash(Text *line)
{
    *line = text_trim_start(*line);
    return text_take(line, "-") || text_take(line, "\u2013") || text_take(line, "\u2014") ||
           text_take(line, "\u2212");
}

static bool take_entry(DartReader *self, Text line, const char *anchor)
{
    uint64_t bytes = 0;
    uint64_t count = 0;
    Text name = text_between(anchor + strlen("bytes/entry"), text_end(line));
    if (!after_percentage(line, anchor, &line) || !take_figure(&line, " bytes ", &bytes) ||
        !take_figure(&line, " count ", &count) || !take_dash(&name) || name.size == 0)
        return false;
    name = text_trim(name);
    if (names_has(&self->dump.bytes.names, name))
        finish_dump(self);
    DartDump *dump = open_dump(self);
    counters_add(&dump->bytes, name, bytes, MERGE_SUM);
    counters_add(&dump->counts, name, count, MERGE_SUM);
    return true;
}

static bool take_total(DartReader *self, Text line)
{
    uint64_t bytes = 0;
    if (!after_percentage(line, text_find_last(line, " bytes "), &line))
        return false;
    bool negative = take_dash(&line);
    if (!take_figure(&line, " bytes ", &bytes))
        return false;
    for (size_t i = 0; i < COUNT_OF(total_lines); i++) {
        if (!text_is(line, total_lines[i].printed))
            continue;
        DartDump *dump = open_dump(self);
        add(&self->reader, "totals", text_of(total_lines[i].row), negative ? "minus" : "bytes",
            bytes);
        if (text_is(line, "instructions")) {
            dump->has_instructions = true;
            dump->instructions = bytes;
        } else if (text_is(line, "in total")) {
            dump->framing.ends++;
            dump->total = bytes;
        }
        return true;
    }
    return false;
}

/* Any program may write such words, so each counts only once, and after a dump's total. */
static bool take_functions(DartReader *self, Text line)
{
    Names *given = &self->dump.function_rows;
    for (size_t i = 0; i < COUNT_OF(function_lines) && self->dump.framing.ends; i++) {
        Text digits;
        Text rest;
        uint64_t count = 0;
        if (!text_split(line, function_lines[i].printed, &digits, &rest))
            continue;
        bool ends_there = rest.size == 0 || text_starts(rest, " (");
        text_split_last(digits, " ", &rest, &digits);
        Text row = text_of(function_lines[i].row);
        if (!ends_there || !text_to_grouped_number(digits, &count) || names_has(given, row))
            return false;
        names_intern(given, row);
        add(&self->reader, "functions", row, "count", count);
        return true;
    }
    return false;
}

static bool take_snapshot_size(DartReader *self, Text line)
{
    Text before;
    uint64_t bytes = 0;
    if (!text_split_last(line, "(CodeSize):", &before, &line) ||
        !text_to_grouped_number(text_trim(line), &bytes))
        return false;
    const char *start = text_end(before);
    while (start > before.at && is_word_char(start[-1]))
        start--;
    Text section = text_between(start, text_end(before));
    if (section.size == 0)
        return false;
    if (names_has(&self->sections, section)) {
        reader_warn(&self->reader,
                    "the sizes of several Dart snapshots are added up, as of a build "
                    "for several architectures; give each a file, and use --parts");
        names_release(&self->sections);
    }
    if (names_intern(&self->sections, section) == 0)
        self->snapshots++;
    add(&self->reader, "snapshot", section, "bytes", bytes);
    return true;
}

static bool take_line(Reader *reader, Text line)
{
    DartReader *self = (DartReader *)reader;
    const char *anchor = text_find(line, "bytes/entry");
    bool taken = anchor ? take_entry(self, line, anchor)
                        : take_total(self, line) || take_functions(self, line) ||
                              take_snapshot_size(self, line);
    if (anchor && !taken && self->dump.framing.starts)
        reader_warn_of_damage(reader);
    reader->found |= taken;
    reader->in_dump = framing_is_open(&self->dump.framing);
    return taken || (anchor && self->dump.framing.starts);
}

void dart_read(Reader *reader, Block *block)
{
    reader_take_lines(reader, block, take_line);
}

void dart_end_file(Reader *reader)
{
    DartReader *self = (DartReader *)reader;
    finish_dump(self);
    /* --print_snapshot_sizes may be all that a build was given. */
    reader->data->dumps += self->dumps > self->snapshots ? self->dumps : self->snapshots;
    self->dumps = self->snapshots = 0;
    names_release(&self->sections);
}
