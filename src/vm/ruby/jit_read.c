#include "jit.h"

enum {
    YJIT_LIST_LIMIT = 20,
    SCALAR_EDGE = 32, /* both JITs pad their scalars at least to this column */
    SHORTEST_ADDRESS = 8,
};

typedef struct {
    const char *banner, *last_scalar;
    HashKind hash; /* zeroed if it prints none */
} Dialect;

static const char *const yjit_hash_keys[] = {YJIT_HASH_KEY, NULL};
static const Dialect yjit = {"***YJIT: Printing YJIT statistics on exit***",
                             "yjit_insns_count",
                             {yjit_hash_keys, yjit_take_hash}};
static const Dialect zjit = {
    "***ZJIT: Printing ZJIT statistics on exit***", "zjit_insn_count", {0}};

static const char first_scalars[] = "num_send|send_count|bindings_allocations";
static const char gauges[] =
    "max_*|live_*|*_size|*_bytes|freed_page_count|object_shape_count|code_region_overhead";
static const char ratios[] =
    "ratio_in_*|*_ratio|avg_len_in_yjit|versions_per_block|bytes_per_context";

static bool name_matches(const char *patterns, Text name)
{
    Buffer string = {0};
    buffer_add(&string, name);
    bool matches = glob_matches_any(patterns, buffer_string(&string));
    buffer_release(&string);
    return matches;
}

void jit_add_scalar(Counters *counters, Text name, const char *suffix, uint64_t value)
{
    if (name_matches(ratios, name))
        return;
    Buffer full = {0};
    buffer_format(&full, "scalar\t%.*s%s", TEXT_ARGS(name), suffix);
    counters_add(counters, buffer_text(&full), value,
                 name_matches(gauges, name) ? MERGE_MAX : MERGE_SUM);
    buffer_release(&full);
}

void jit_add_row(Counters *counters, Text list, Text name, uint64_t value)
{
    /* Addresses differ from run to run: #<Class:0x00007f15c4d96198> becomes #<Class:0x>. */
    Buffer stable = {0};
    for (Text before; text_split(name, "0x", &before, &name);) {
        size_t digits = 0;
        while (digits < name.size && name.at[digits] && strchr("0123456789abcdef", name.at[digits]))
            digits++;
        buffer_format(&stable, "%.*s0x", TEXT_ARGS(before));
        name = text_after(name, digits >= SHORTEST_ADDRESS ? digits : 0);
    }
    buffer_add(&stable, name);
    COUNTERS_ADD(counters, value, MERGE_SUM, text_of("row"), list, buffer_text(&stable));
    buffer_release(&stable);
}

static void close_list(JitReader *self)
{
    JitList *list = &self->list;
    bool short_of_rows = list->counted && list->rows < list->announced;
    /* YJIT stops at 20 rows, unless they ran down to 0. ZJIT has several limits, but a total. */
    bool at_limit = list->total ? list->sum < list->total
                                : list->announced >= YJIT_LIST_LIMIT && list->smallest > 0;
    if (list->title.size && (short_of_rows || at_limit))
        COUNTERS_ADD(&self->dump, 1, MERGE_MAX, text_of("cut"), buffer_text(&list->title));
    if (short_of_rows && self->starts == 1)
        reader_warn(&self->reader,
                    "a list of this JIT dump lacks some of its rows; use the whole dump");
    buffer_truncate(&list->title, 0);
    *list = (JitList){.title = list->title, .smallest = UINT64_MAX};
}

static void commit(JitReader *self, Counters *counters, uint64_t dumps)
{
    counters_merge(&self->reader.record->counters, counters);
    self->reader.record->dumps += dumps;
    counters_release(counters);
}

/* A hash can be printed at any time, and the counts go on: it is dropped if `next` includes it. */
static void settle_snapshot(JitReader *self, const Counters *next)
{
    if (counters_count(&self->snapshot) == 0)
        return;
    if (next && snapshot_continues(&self->snapshot, next)) {
        counters_release(&self->snapshot);
        return;
    }
    if (next)
        reader_warn(&self->reader, "counts fell after a hash of YJIT's statistics, so a reset or "
                                   "another process is assumed and both are added; the sum "
                                   "overstates otherwise");
    commit(self, &self->snapshot, 1);
}

static void settle_dump(JitReader *self)
{
    if (self->starts == 0)
        return;
    close_list(self);
    bool lacks_exits = self->owes_exit_list && counters_get(&self->dump, "scalar\tside_exit_count");
    if (lacks_exits)
        COUNTERS_ADD(&self->dump, 1, MERGE_MAX, text_of("cut"), text_of(EXIT_OPS));
    if (self->ends < self->starts || lacks_exits)
        warnings_add(
            self->reader.warnings, self->start,
            "this JIT dump is cut off, so counts are missing or short; use the whole dump");
    settle_snapshot(self, &self->dump);
    commit(self, &self->dump, self->starts);
    counters_release(&self->titles);
    self->starts = self->ends = 0;
}

static void take_banner(JitReader *self)
{
    Reader *reader = &self->reader;
    if (self->ends < self->starts)
        reader_warn(reader, "JIT dumps are interleaved or cut; their counters still add up, but "
                            "rows of lists may be misplaced; give each process its own file");
    else if (self->starts)
        reader_warn(
            reader,
            "several JIT dumps are added up; a forked child or a later dump repeats earlier "
            "counts, so the sum may overstate");
    if (self->ends >= self->starts) {
        settle_dump(self);
        self->start = reader->place;
        self->has_scalar = self->unpadded = false;
    }
    close_list(self);
    self->starts++;
    reader->found = true;
}

/* Both JITs group digits with commas, so a dot makes a decimal, which is never a counter. */
static bool to_count(Text digits, uint64_t *count)
{
    return !text_find(digits, ".") && text_to_grouped_number(text_trim(digits), count);
}

/* What follows belongs to a dump whose banner is lost, and must not be added to the last one. */
static void leave_out_headless_dump(JitReader *self)
{
    settle_dump(self);
    reader_warn(&self->reader, "a JIT dump lacks its start, and was left out; use the whole dump");
}

static bool take_percentage(Text *text)
{
    Text share;
    if (!text_ends(*text, "%)") || !text_split_last(*text, "(", text, &share))
        return false;
    *text = text_trim_end(*text);
    return true;
}

static bool starts_in_lower_case(Text text)
{
    return text.size && text.at[0] >= 'a' && text.at[0] <= 'z';
}

static bool take_title(JitReader *self, Text line)
{
    uint64_t announced = 0;
    uint64_t total = 0;
    Text remark = text_of("");
    bool counted = text_take(&line, "Top-");
    if (counted ? !text_take_number(&line, &announced) || !text_take_suffix(&line, "):") ||
                      !text_split_last(line, " (", &line, &remark)
                : self->ends >= self->starts || !starts_in_lower_case(line) ||
                      !text_take_suffix(&line, " reasons:"))
        return false;
    size_t title = counters_add(&self->titles, text_trim(line), 1, MERGE_SUM);
    if (counted && self->ends >= self->starts && title != NAME_ABSENT &&
        counters_value(&self->titles, title) > self->starts) {
        leave_out_headless_dump(self);
        return true;
    }
    close_list(self);
    JitList *list = &self->list;
    buffer_add(&list->title, text_trim(line));
    self->owes_exit_list &= !text_is(text_trim(line), EXIT_OPS);
    if (text_split(remark, " of total ", &line, &remark) && to_count(remark, &total))
        COUNTERS_ADD(&self->dump, total, MERGE_SUM, text_of("total"), buffer_text(&list->title));
    *list = (JitList){list->title, counted, announced, .total = total, .smallest = UINT64_MAX};
    return true;
}

/* "  95,942 (40.7%): name" or "  name: 95,942 (29.4%)"; the share, and in 3.1 the colon, may lack.
 */
static bool split_row(Text line, Text *name, uint64_t *count)
{
    Text figures;
    if (text_split(line, ": ", &figures, name)) {
        take_percentage(&figures);
        if (to_count(figures, count))
            return true;
    }
    bool has_share = take_percentage(&line);
    if (!text_split_last(line, " ", name, &figures) || !to_count(figures, count))
        return false;
    *name = text_trim(*name);
    return (text_take_suffix(name, ":") || has_share) && name->size;
}

static bool take_row(JitReader *self, Text line)
{
    JitList *list = &self->list;
    /* A paste may have lost the indentation, but the first scalar has no share. */
    bool indented = text_starts(line, " ") || (!self->has_scalar && text_ends(line, "%)"));
    bool expected =
        list->counted ? list->rows < list->announced && (indented || self->unpadded) : indented;
    Text name;
    uint64_t count = 0;
    if (list->title.size == 0 || !expected || !split_row(line, &name, &count))
        return false;
    bool has_share = text_find(line, "%)");
    if (self->reader.unterminated && list->has_shares && !has_share)
        return false;
    list->has_shares = has_share;
    jit_add_row(&self->dump, buffer_text(&list->title), name, count);
    list->rows++;
    counters_accumulate(&self->dump, &list->sum, count);
    list->smallest = count < list->smallest ? count : list->smallest;
    return true;
}

static bool take_scalar(JitReader *self, const Dialect *dialect, Text line)
{
    take_percentage(&line);
    size_t edge = line.size;
    bool padded = line.size >= SCALAR_EDGE;
    line = text_trim_start(line);
    Text name = text_take_word(&line);
    if (!starts_in_lower_case(name) || !text_take(&line, ":"))
        return false;
    /* The padding tells a scalar from a program's `rows: 5`, unless a paste has squeezed it. */
    self->unpadded |= !padded && !self->has_scalar && name_matches(first_scalars, name);
    bool in_dump = self->ends < self->starts || text_is(name, "total_exits");
    if (!in_dump || !(padded || self->unpadded))
        return false;

    bool in_ms = text_take_suffix(&line, "ms");
    uint64_t value = 0;
    if (to_count(line, &value))
        jit_add_scalar(&self->dump, name, in_ms ? "_ms" : "", value);
    else if (!name_matches(ratios, name) && !text_find(line, "."))
        reader_warn_of_damage(&self->reader);
    /* A last line that stops short of the edge has lost digits. */
    bool is_short = self->reader.unterminated && !self->unpadded && edge < self->edge;
    self->edge = self->has_scalar && self->edge < edge ? self->edge : edge;
    self->has_scalar = true;
    /* Without --zjit-stats, ZJIT counts no calls and ends sooner. */
    bool is_last =
        text_is(name, dialect->last_scalar) ||
        (text_is(name, "total_mem_bytes") && !counters_has(&self->dump, "scalar\tsend_count"));
    self->ends += is_last && !is_short;
    return true;
}

void yjit_take_hash(Reader *reader, Text entries)
{
    JitReader *self = (JitReader *)reader;
    Counters counters = {0};
    yjit_read_hash(entries, &counters);
    if (counters_count(&counters)) {
        settle_snapshot(self, &counters);
        self->snapshot = counters;
        reader->found = true;
    }
}

/* Whether a line ends as a scalar or a row does, whatever stands before that. */
static bool ends_like_a_count(Text line)
{
    bool has_share = take_percentage(&line);
    Text name;
    Text digits;
    uint64_t count = 0;
    text_take_suffix(&line, "ms");
    return text_split_last(line, ":", &name, &digits) && to_count(digits, &count) &&
           (has_share || (text_starts(digits, "  ") && text_find(name, "_")));
}

/* Warns of a line that was not taken, if it seems to be a dump's. */
static void check_stray_line(JitReader *self, const Dialect *dialect, Text line)
{
    Reader *reader = &self->reader;
    bool is_open = self->ends < self->starts;
    bool is_title = self->starts && text_find(line, "Top-");
    if (is_title && reader->unterminated && text_starts(text_trim_start(line), "Top-"))
        reader_warn(reader, "this JIT dump is cut off among its lists; use the whole dump");
    else if ((is_title && text_find(line, "% of ")) ||
             (is_open && (ends_like_a_count(line) || text_ends(line, " reasons:"))))
        reader_warn_of_damage(reader);
    else if (!is_open && text_find(line, dialect->last_scalar) && ends_like_a_count(line))
        leave_out_headless_dump(self);
    else if (text_find(line, dialect->banner))
        reader_warn(reader, "text follows the first line of a JIT dump, so the dump was not "
                            "found; take off whatever wraps its lines");
}

static bool take_line(JitReader *self, const Dialect *dialect, Text line)
{
    bool taken = text_take_suffix(&line, dialect->banner);
    if (!taken && self->starts) {
        text_take(&line, buffer_string(&self->prefix));
        while (text_take(&line, ".")) /* a test runner's progress */
            continue;
    }
    if (taken) {
        buffer_truncate(&self->prefix, 0);
        buffer_add(&self->prefix, line);
        take_banner(self);
        self->owes_exit_list = dialect == &yjit;
    } else if (dialect->hash.keys && (self->hash.depth || text_find(line, "{"))) {
        taken = hash_collect(&self->hash, &self->reader, line, &dialect->hash);
    }
    if (!taken && self->starts)
        taken = take_title(self, line) || take_row(self, line) || take_scalar(self, dialect, line);
    if (!taken)
        check_stray_line(self, dialect, line);

    /* YJIT's lists follow its last scalar, and are found again by their markers. */
    const JitList *list = &self->list;
    self->reader.in_dump = taken || self->ends < self->starts || self->hash.depth ||
                           (list->counted && list->rows < list->announced);
    return taken;
}

static bool take_yjit_line(Reader *reader, Text line)
{
    return take_line((JitReader *)reader, &yjit, line);
}

static bool take_zjit_line(Reader *reader, Text line)
{
    return take_line((JitReader *)reader, &zjit, line);
}

void yjit_read(Reader *reader, Block *block)
{
    reader_take_lines(reader, block, take_yjit_line);
}

void zjit_read(Reader *reader, Block *block)
{
    reader_take_lines(reader, block, take_zjit_line);
}

void jit_end_file(Reader *reader)
{
    JitReader *self = (JitReader *)reader;
    hash_abandon(&self->hash, reader);
    settle_dump(self);
    settle_snapshot(self, NULL);
}

void jit_close(Reader *reader)
{
    JitReader *self = (JitReader *)reader;
    buffer_release(&self->prefix);
    buffer_release(&self->list.title);
    buffer_release(&self->hash.text);
}
