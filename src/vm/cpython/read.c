/* Finds CPython's dumps among other lines, tells where each starts and ends, and adds them up. */
#include "read.h"

#include "sites.h"
#include "vmstats/base/printable.h"

enum { LONGEST_UNKNOWN_KEY = 200 };

#define FIRST_OF_3_11 "opcode[93].specializable"
#define FIRST_OF_3_12 "opcode[26].specializable"
#define FIRST_SINCE_3_13 "opcode[BINARY_SLICE].specializable"

const char *const cpython_markers[] = {
    "^" FIRST_OF_3_11,   "^" FIRST_OF_3_12, "^" FIRST_SINCE_3_13, "].specializ",
    "].execution_count", "].pair_count[",   SITES_MARKER,         NULL};

/* A dump has no end mark, but its first key tells which key is its last. */
static const struct {
    const char *first, *last;
} bounds[] = {
    {FIRST_OF_3_11, "Object materialize dict (str subclass)"},
    {FIRST_OF_3_12, "Object method cache dunder misses"},
    {FIRST_SINCE_3_13, "Rare event (watched_globals_modification)"},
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

void cpython_add_layouts(VmData *data, const Version *version, InputPosition position)
{
    vm_data_add_layout(data, version->name, position);
    if (version->also)
        vm_data_add_layout(data, version->also, position);
}

static Tally tally_of(KeyKind kind)
{
    if (kind == KEY_MARK || kind == KEY_OTHER)
        return TALLY_IGNORED;
    return kind == KEY_EXECUTIONS ? TALLY_EXECUTIONS : kind == KEY_PAIR ? TALLY_PAIRS : TALLY_REST;
}

static void weigh_kinds(CpythonReader *self, const Version *version)
{
    uint64_t *values = self->tallies + TALLY_COUNT;
    weigher_add_dump(&self->weigher, values, strcmp(version->name, "3.11") == 0,
                     &self->reader.data->counters);
    for (size_t i = 0; i < self->weigher.keys.count; i++) {
        self->tallies[tally_of(self->weigher.keys.items[i].kind)] += values[i];
        values[i] = 0;
    }
}

static void finish_group(CpythonReader *self)
{
    DumpGroup *group = &self->group;
    Framing *framing = &group->framing;
    Reader *reader = &self->reader;
    if (framing->starts == 0)
        return;
    Version version = clues_version(&group->clues);
    weigh_kinds(self, &version);

    /* 3.12 writes a dump of zeros from every process that did not count, and that is no run. */
    const uint64_t *tallies = self->tallies;
    if (tallies[TALLY_EXECUTIONS] || tallies[TALLY_PAIRS] || tallies[TALLY_REST]) {
        reader->data->dumps += framing->starts;
        cpython_add_layouts(reader->data, &version, framing->start);
    }
    /* A development build's last key is not known. */
    if (!version.is_release && framing_is_open(framing))
        framing->ends = framing->starts;
    if (framing_check(framing, reader) && tallies[TALLY_PAIRS] &&
        tallies[TALLY_PAIRS] != tallies[TALLY_EXECUTIONS])
        warnings_add(reader->warnings, framing->start,
                     "the opcode pairs of this CPython dump do not add up to its instructions; "
                     "lines may be missing, or threads raced on the counters");
    *group = (DumpGroup){0};
    memset(self->tallies, 0, TALLY_COUNT * sizeof *self->tallies);
}

static bool starts_a_group(const DumpGroup *group, Text name, size_t counter, Key key)
{
    if (!framing_is_open(&group->framing))
        return group->framing.starts == 0 || key_is_of_opcode(key);
    /* After a dump without a known end or start, or a cut one, comes the first line of another. */
    return may_be_first(name, key) && counter != group->first_counter &&
           (has_numbered_opcode(key) != group->clues.numeric ||
            group->past_opcodes >= group->framing.starts);
}

static void start_group(CpythonReader *self, Text name, size_t counter, Key key)
{
    finish_group(self);
    DumpGroup *group = &self->group;
    group->first_counter = counter;
    group->last_key = last_key_after(name);
    if (!group->last_key && !has_numbered_opcode(key))
        group->last_key = bounds[COUNT_OF(bounds) - 1].last;
    if (!may_be_first(name, key))
        framing_start_late(&group->framing, &self->reader);
}

size_t cpython_add_counter(Reader *reader, Text name, Key key, uint64_t value)
{
    bool may_wrap = key.kind == KEY_DEFERRED;
    if (may_wrap && value > INT64_MAX)
        reader_warn(
            reader,
            "a " QUOTED("deferred") " count went below zero in the VM, and was "
                            "added as a negative number; treat that family's figure with care");
    return counters_add(&reader->data->counters, name, value, may_wrap ? MERGE_WRAP : MERGE_SUM);
}

static void take_counter(CpythonReader *self, Text line, Text name, Key key, uint64_t value)
{
    DumpGroup *group = &self->group;
    size_t counter = cpython_add_counter(&self->reader, name, key, value);
    if (starts_a_group(group, name, counter, key))
        start_group(self, name, counter, key);
    clues_note(&group->clues, name, key);
    if (counter == group->first_counter && may_be_first(name, key))
        framing_start(&group->framing, &self->reader);
    group->past_opcodes += text_is(name, "Calls to PyEval_EvalDefault");
    if (group->last_key && text_is(name, group->last_key))
        group->framing.ends++;
    size_t weighed = weigher_number(&self->weigher, name, key);
    size_t tally = weighed == NAME_ABSENT ? tally_of(key.kind) : TALLY_COUNT + weighed;
    self->tallies[tally] += value;

    bool only_adds = key.kind != KEY_OTHER && !key_is_a_clue(name, key) &&
                     !may_be_first(name, key) && !may_be_last(name, key);
    if (only_adds && counter != NAME_ABSENT)
        line_cache_learn(&self->cache, line, counter, tally);
}

/* Output that lacked its newline may stand before a key. One with brackets shows where it starts.
 */
static Key find_key(Text *name)
{
    static const char *const starts[] = {"unsupported_opcode[", "error_in_opcode[", "opcode[",
                                         "uops[", "uop["};
    Key key = key_parse(*name);
    for (size_t i = 0; i < COUNT_OF(starts) && key.kind == KEY_OTHER; i++) {
        const char *start = text_find_last(*name, starts[i]);
        key = start ? key_parse(text_between(start, text_end(*name))) : key;
        if (key.kind != KEY_OTHER)
            *name = text_between(start, text_end(*name));
    }
    return key;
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
                     !text_find(name, ":") && !text_find(digits, ".") &&
                     !key_looks_like_a_pair(name);
    if (!plausible || !self->reader.follows || !self->group.framing.starts ||
        !text_to_grouped_number(digits, &value))
        return false;
    if (!framing_is_open(&self->group.framing) && !self->doubtful_line)
        self->doubtful_line = self->reader.position.line;
    take_counter(self, line, name, (Key){.kind = KEY_OTHER}, value);
    return true;
}

static bool take_line(Reader *reader, Text line)
{
    CpythonReader *self = (CpythonReader *)reader;
    Text name = line;
    Text digits = text_of("");
    text_split_last(line, ":", &name, &digits);
    name = text_trim(name);
    digits = text_trim(digits);
    const char *start = name.at;
    Key key = find_key(&name);
    /* What stands before a first line may be a prefix, which the scanner takes off. */
    if (name.at != start && key.kind == KEY_MARK && last_key_after(name))
        return false;
    bool is_open = framing_is_open(&self->group.framing);
    if (key.kind == KEY_OTHER && is_open && digits.size && is_digit(digits.at[0]))
        key = find_plain_key(&name);
    if (key.kind == KEY_OTHER && take_unknown(self, line, name, digits))
        return true;

    /* Keys in plain words could be any program's, so they count only within a dump. */
    bool unmistakable = key.kind < KEY_EVAL_CALL || text_starts(name, "opcode[");
    bool follows = self->group.framing.starts && self->reader.follows;
    if (!unmistakable && (key.kind == KEY_OTHER || !(follows || is_open)))
        return false;
    uint64_t value = 0;
    if (key.kind != KEY_OTHER && text_to_grouped_number(digits, &value))
        take_counter(self, line, name, key, value);
    else if (unmistakable || is_open)
        reader_warn_of_damage(&self->reader);
    else
        return false;
    return true;
}

void cpython_read(Reader *reader, Block *block)
{
    CpythonReader *self = (CpythonReader *)reader;
    Lookahead ahead;
    ahead.next = ahead.count = 0;
    uint64_t first_line = block->line;
    while (block->rest.size) {
        uint64_t before = block->line;
        if (framing_is_open(&self->group.framing))
            line_cache_take(&self->cache, &ahead, block, self->tallies);
        else
            ahead.count = 0;
        reader->follows |= block->line > before;
        if (block->rest.size && !reader_take_line(reader, block, take_line))
            break;
    }
    self->lines_taken += block->line - first_line;
    reader->found |= self->group.framing.starts > 0;
    reader->in_dump =
        (reader->follows && block->rest.size == 0) || framing_is_open(&self->group.framing);
}

void cpython_end_file(Reader *reader)
{
    CpythonReader *self = (CpythonReader *)reader;
    finish_group(self);

    /* In a file of its own, a line after the dump is a new counter; in a log it may be anything. */
    bool in_a_log = self->lines_taken < reader->position.line;
    if (self->doubtful_line && in_a_log) {
        reader->position.line = self->doubtful_line;
        reader_warn(reader,
                    "the line after a CPython dump looks like a counter, and is listed in " NAME("cpython.other") "; ignore it there if it is other output");
    }
    self->lines_taken = self->doubtful_line = 0;
}

void cpython_flush(Reader *reader)
{
    CpythonReader *self = (CpythonReader *)reader;
    line_cache_flush(&self->cache, &reader->data->counters);
    for (size_t i = 0; i < self->weigher.keys.count; i++)
        self->weigher.keys.items[i].counter = NAME_ABSENT;
}

void cpython_close(Reader *reader)
{
    CpythonReader *self = (CpythonReader *)reader;
    line_cache_close(&self->cache, reader->data ? &reader->data->counters : NULL);
    weigher_release(&self->weigher);
}
