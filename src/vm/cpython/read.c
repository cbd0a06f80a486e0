#include "cpython.h"

enum { LONGEST_UNKNOWN_KEY = 200 };

/* A dump has no end mark, but its first key tells which key is its last. */
static const struct {
    const char *first, *last;
} bounds[] = {
    {"opcode[93].specializable", "Object materialize dict (str subclass)"},
    {"opcode[26].specializable", "Object method cache dunder misses"},
    {"opcode[BINARY_SLICE].specializable", "Rare event (watched_globals_modification)"},
};

/* Returns the last key of a dump that starts with this one, or NULL. */
static const char *last_key_after(Text first)
{
    for (size_t i = 0; i < COUNT_OF(bounds); i++) {
        if (text_is(first, bounds[i].first))
            return bounds[i].last;
    }
    return NULL;
}

static bool has_numbered_opcode(Key key)
{
    return key_is_of_opcode(key) && key.first.size && is_digit(key.first.at[0]);
}

/* Development builds with numbers start with any of their marks. */
static bool may_be_first(Text name, Key key)
{
    return key.kind == KEY_MARK && (has_numbered_opcode(key) || last_key_after(name));
}

static bool may_be_last(Text name, Key key)
{
    for (size_t i = 0; i < COUNT_OF(bounds) && !key_is_of_opcode(key); i++) {
        if (text_is(name, bounds[i].last))
            return true;
    }
    return false;
}

static bool is_open(const DumpGroup *group)
{
    return group->ends < group->starts;
}

void cpython_add_layouts(Record *record, const Version *version, Place place)
{
    record_add_layout(record, version->name, place);
    if (version->also)
        record_add_layout(record, version->also, place);
}

static void check_group(Reader *reader, const DumpGroup *group, bool is_release, Place place)
{
    const uint64_t *tallies = group->tallies;
    if (group->lacks_start)
        warnings_add(
            reader->warnings, place,
            "this CPython dump lacks its start, so counts are missing; use the whole dump");
    else if (group->ends > group->starts)
        warnings_add(reader->warnings, place,
                     "the end of another CPython dump follows this one, and was added to it; "
                     "use whole dumps");
    else if (is_release && is_open(group) && group->prefixed_lines > group->starts)
        warnings_add(reader->warnings, place,
                     "this CPython dump is cut off, or the prefix on its lines hides its last "
                     "counts; take the prefix off");
    else if (is_release && is_open(group))
        warnings_add(reader->warnings, place,
                     "this CPython dump is cut off before its last line, so counts are missing "
                     "or short; use the whole dump");
    else if (tallies[TALLY_PAIRS] && tallies[TALLY_PAIRS] != tallies[TALLY_EXECUTIONS])
        warnings_add(reader->warnings, place,
                     "the opcode pairs of this CPython dump do not add up to its instructions; "
                     "lines may be missing, or threads raced on the counters");
}

static void settle_group(CpythonReader *self)
{
    const DumpGroup *group = &self->group;
    Reader *reader = &self->reader;
    if (group->first_line == 0)
        return;
    Place place = {reader->place.input, reader->place.file, group->first_line};
    Version version = signs_version(&group->signs);

    /* 3.12 writes a dump of zeros from every process that did not count, and that is no run. */
    const uint64_t *tallies = group->tallies;
    bool counted = tallies[TALLY_EXECUTIONS] || tallies[TALLY_PAIRS] || tallies[TALLY_REST];
    if (counted) {
        reader->record->dumps += group->starts;
        cpython_add_layouts(reader->record, &version, place);
    }
    check_group(reader, group, version.is_release, place);
    self->group = (DumpGroup){0};
}

static bool starts_a_group(const DumpGroup *group, Text name, size_t counter, Key key)
{
    if (group->first_line == 0)
        return true;
    if (!is_open(group))
        return key_is_of_opcode(key);
    /* After a dump without a known end or start, or a cut one, comes the first line of another. */
    return may_be_first(name, key) && counter != group->first_counter &&
           (has_numbered_opcode(key) != group->signs.numeric ||
            group->past_opcodes >= group->starts);
}

static void start_group(CpythonReader *self, Text name, size_t counter, Key key)
{
    settle_group(self);
    DumpGroup *group = &self->group;
    *group = (DumpGroup){.first_line = self->reader.place.line,
                         .first_counter = counter,
                         .last_key = last_key_after(name),
                         .lacks_start = !may_be_first(name, key)};
    if (!group->last_key && !has_numbered_opcode(key))
        group->last_key = bounds[COUNT_OF(bounds) - 1].last;
    group->starts = group->lacks_start;
}

size_t cpython_add_counter(Reader *reader, Text name, Key key, uint64_t value)
{
    bool may_wrap = key.kind == KEY_DEFERRED;
    if (may_wrap && value > INT64_MAX)
        reader_warn(
            reader,
            "a " QUOTED("deferred") " count went below zero in the VM, and was "
                            "added as a negative number; treat that family's figure with care");
    return counters_add(&reader->record->counters, name, value, may_wrap ? MERGE_WRAP : MERGE_SUM);
}

static Tally tally_of(Key key)
{
    if (key.kind == KEY_MARK || key.kind == KEY_OTHER)
        return TALLY_IGNORED;
    return key.kind == KEY_EXECUTIONS ? TALLY_EXECUTIONS
           : key.kind == KEY_PAIR     ? TALLY_PAIRS
                                      : TALLY_REST;
}

static void take_counter(CpythonReader *self, Text line, Text name, Key key, uint64_t value)
{
    DumpGroup *group = &self->group;
    size_t counter = cpython_add_counter(&self->reader, name, key, value);
    if (starts_a_group(group, name, counter, key))
        start_group(self, name, counter, key);
    signs_note(&group->signs, name, key);
    group->starts += counter == group->first_counter && may_be_first(name, key);
    group->past_opcodes += text_is(name, "Calls to PyEval_EvalDefault");
    group->ends += group->last_key && text_is(name, group->last_key);
    group->tallies[tally_of(key)] += value;

    bool only_adds = key.kind != KEY_OTHER && !key_is_a_sign(name, key) &&
                     !may_be_first(name, key) && !may_be_last(name, key);
    if (only_adds && counter != NAME_ABSENT)
        line_cache_learn(&self->cache, line, counter, tally_of(key));
}

/* Output that lacked its newline, or a log's own prefix, may stand before a key. The keys with
 * brackets show what it is, and it is then also taken off those in plain words. */
static Key find_key(Text *name, Buffer *prefix)
{
    static const char *const starts[] = {"unsupported_opcode[", "error_in_opcode[", "opcode[",
                                         "uops[", "uop["};
    Key key = key_parse(*name);
    for (size_t i = 0; i < COUNT_OF(starts) && key.kind == KEY_OTHER; i++) {
        const char *start = text_find_last(*name, starts[i]);
        Key glued = start ? key_parse(text_between(start, text_end(*name))) : key;
        if (glued.kind != KEY_OTHER) {
            buffer_truncate(prefix, 0);
            buffer_add(prefix, text_trim_end(text_between(name->at, start)));
            *name = text_between(start, text_end(*name));
            return glued;
        }
    }
    if (key.kind != KEY_OTHER || prefix->size == 0 || !text_take(name, prefix->bytes))
        return key;
    *name = text_trim_start(*name);
    return key_parse(*name);
}

/* Words may be the start of a new counter's name, unless they are a test runner's marks. */
static bool is_other_output(Text text)
{
    bool words = is_letter(text.at[0]);
    bool marks = true;
    for (size_t i = 0; i < text.size; i++) {
        words &= is_word_char(text.at[i]) || text.at[i] == ' ' || text.at[i] == '-';
        marks &= text.at[i] && strchr("FEsxX", text.at[i]);
    }
    return marks || !words;
}

/* Within a dump, finds a key in plain words behind output that no earlier line had before it. */
static Key find_plain_key(Text *name)
{
    for (size_t at = name->size > LONGEST_UNKNOWN_KEY ? name->size - LONGEST_UNKNOWN_KEY : 1;
         at < name->size; at++) {
        Key key = key_parse(text_after(*name, at));
        if (key.kind != KEY_OTHER && is_other_output((Text){name->at, at})) {
            *name = text_after(*name, at);
            return key;
        }
    }
    return (Key){.kind = KEY_OTHER};
}

static bool take_unknown(CpythonReader *self, Text line, Text name, Text digits)
{
    uint64_t value = 0;
    bool plausible = name.size && name.size <= LONGEST_UNKNOWN_KEY && is_letter(name.at[0]) &&
                     !text_find(name, ":") && !text_find(digits, ".");
    if (!plausible || self->reader.place.line != self->next_line || !self->group.first_line ||
        !text_to_grouped_number(digits, &value))
        return false;
    if (!is_open(&self->group) && !self->doubtful_line)
        self->doubtful_line = self->reader.place.line;
    take_counter(self, line, name, (Key){.kind = KEY_OTHER}, value);
    return true;
}

static bool take_line(CpythonReader *self, Text line)
{
    Text name = line;
    Text digits = text_of("");
    text_split_last(line, ":", &name, &digits);
    name = text_trim(name);
    digits = text_trim(digits);
    const char *start = name.at;
    Key key = find_key(&name, &self->prefix);
    if (key.kind == KEY_OTHER && is_open(&self->group) && digits.size && is_digit(digits.at[0]))
        key = find_plain_key(&name);
    self->group.prefixed_lines += name.at != start;
    if (key.kind == KEY_OTHER && take_unknown(self, line, name, digits))
        return true;

    /* Keys in plain words could be any program's, so they count only within a dump. */
    bool unmistakable = key.kind < KEY_EVAL_CALL || text_starts(name, "opcode[");
    bool follows = self->group.first_line && self->reader.place.line == self->next_line;
    if (!unmistakable && (key.kind == KEY_OTHER || !(follows || is_open(&self->group))))
        return false;
    uint64_t value = 0;
    if (key.kind != KEY_OTHER && text_to_grouped_number(digits, &value))
        take_counter(self, line, name, key, value);
    else if (unmistakable || is_open(&self->group))
        reader_warn_of_damage(&self->reader);
    else
        return false;
    return true;
}

static void note_taken(CpythonReader *self, uint64_t first_line, uint64_t next_line)
{
    if (next_line == first_line)
        return;
    self->lines_taken += next_line - first_line;
    self->next_line = next_line;
    self->reader.in_dump = self->reader.found = true;
}

void cpython_read(Reader *reader, Block *block)
{
    CpythonReader *self = (CpythonReader *)reader;
    Lookahead ahead;
    ahead.next = ahead.count = 0;
    while (block->rest.size) {
        uint64_t first_line = block->line;
        if (is_open(&self->group))
            line_cache_take(&self->cache, &ahead, block, self->group.tallies);
        else
            ahead.count = 0;
        note_taken(self, first_line, block->line);
        if (block->rest.size == 0)
            return;
        Text rest = block->rest;
        reader->place.line = block->line;
        if (!take_line(self, text_trim_end(text_take_field(&rest, '\n')))) {
            reader->in_dump = is_open(&self->group);
            return;
        }
        block->rest = rest;
        block->line++;
        note_taken(self, reader->place.line, block->line);
    }
}

void cpython_end_file(Reader *reader)
{
    CpythonReader *self = (CpythonReader *)reader;
    settle_group(self);

    /* In a file of its own, a line after the dump is a new counter; in a log it may be anything. */
    bool in_a_log = self->lines_taken < reader->place.line;
    if (self->doubtful_line && in_a_log) {
        reader->place.line = self->doubtful_line;
        reader_warn(reader,
                    "the line after a CPython dump looks like a counter, and is listed in " NAME("cpython.other") "; ignore it there if it is other output");
    }
    self->next_line = self->lines_taken = self->doubtful_line = 0;
    buffer_release(&self->prefix);
}

void cpython_close(Reader *reader)
{
    line_cache_close(&((CpythonReader *)reader)->cache, &reader->record->counters);
}
