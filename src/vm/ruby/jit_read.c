/* Reads the text that YJIT and ZJIT print at exit, whole or as people paste it. */
#include "jit.h"

#include "probe.h"
#include "vmstats/base/pattern.h"

enum {
    YJIT_LIST_LIMIT = 20,
    PADDED_WIDTH = 32, /* both JITs pad their scalars at least to this column */
};

#define YJIT_BANNER "***YJIT: Printing YJIT statistics on exit***"
#define ZJIT_BANNER "***ZJIT: Printing ZJIT statistics on exit***"

const char *const yjit_markers[] = {"^***YJIT:",     "method call",     "num_send:",
                                    "frequent",      "total_exits:",    "yjit_insns_count",
                                    YJIT_FIRST_KEYS, YJIT_PROBE_MARKER, NULL};
const char *const zjit_markers[] = {
    "^***ZJIT:", "% of total", "send_count:", ZJIT_FIRST_KEYS, ZJIT_PROBE_MARKER, NULL};

/* The names are patterns. */
typedef struct {
    const char *banner;
    const char *first_title;  /* of a whole dump */
    const char *later_titles; /* with which a paste may start too */
    const char *first_scalar, *last_scalar;
    const char *last_without_stats; /* where a dump without `first_scalar` ends */
    const char *indented_scalars;   /* which look like rows */
    const char *last_list;          /* which follows the scalars if there was any side exit */
    const HashKind *hash;
} Dialect;

static const Dialect yjit = {.banner = YJIT_BANNER,
                             .first_title = "method call fallback",
                             .later_titles = "method call exit",
                             .first_scalar = "num_send",
                             .last_scalar = "yjit_insns_count",
                             .last_list = EXIT_OPS,
                             .hash = &yjit_hash};
static const Dialect zjit = {.banner = ZJIT_BANNER,
                             .first_title = "not inlined C methods",
                             .first_scalar = "send_count",
                             .last_scalar = "zjit_insn_count",
                             .last_without_stats = "total_mem_bytes",
                             .indented_scalars = "send_count|dynamic_*_count|optimized_send_count|"
                                                 "*_optimized_send_count|inline_method_count",
                             .hash = &zjit_hash};

static bool is_one_of(const char *patterns, Text name)
{
    return patterns && pattern_matches(patterns, name, NULL);
}

/* ---- Starts and ends ---- */

static void close_list(JitReader *self)
{
    JitText *text = &self->text;
    JitList *list = &text->list;
    bool lacks_rows = list->is_counted && list->rows < list->announced;
    /* YJIT stops at 20 rows, unless they ran down to 0. ZJIT has several limits, but a total. */
    bool is_at_limit = list->total ? list->sum < list->total
                                   : list->announced >= YJIT_LIST_LIMIT && list->smallest > 0;
    if (list->title.size && (lacks_rows || is_at_limit))
        COUNTERS_ADD(&text->counters, 1, MERGE_MAX, text_of("cut"), buffer_text(&list->title));
    if (lacks_rows && text->framing.starts == 1)
        text->framing.lacks_lines = true;
    buffer_release(&list->title);
    *list = (JitList){0};
}

static void drop_mixed_lists(JitReader *self)
{
    Counters *all = &self->text.counters;
    Counters scalars = {.overflowed = all->overflowed};
    for (size_t i = 0; i < counters_count(all); i++) {
        if (text_starts(counters_name(all, i), "scalar\t"))
            counters_add(&scalars, counters_name(all, i), counters_value(all, i),
                         all->values.items[i].rule);
    }
    counters_release(all);
    *all = scalars;
    gaps_add(&self->reader.data->gaps,
             (Gap){TEXT(ASPECT_LISTS), GAP_UNSEEN, TEXT("the lines of several dumps are mixed")},
             self->text.framing.starts);
}

static void finish_text(JitReader *self, const Dialect *dialect)
{
    Reader *reader = &self->reader;
    JitText *text = &self->text;
    Framing *framing = &text->framing;
    close_list(self);
    if (dialect->last_list && !counters_has(&text->titles, dialect->last_list) &&
        counters_get(&text->counters, "scalar\tside_exit_count")) {
        COUNTERS_ADD(&text->counters, 1, MERGE_MAX, text_of("cut"), text_of(dialect->last_list));
        framing->lacks_lines = true;
    }
    if (framing->starts && !text->is_doubtful) {
        if (self->had_text)
            warnings_add(reader->warnings, framing->start,
                         "several JIT dumps are added up; a forked child or a later dump repeats "
                         "earlier counts, so the sum may overstate");
        framing_check_order(framing, reader);
        if (framing->starts > 1)
            drop_mixed_lists(self);
        framing_check(framing, reader);
        snapshots_add(&self->snapshots, reader,
                      (Dump){text->counters, framing->start, PID_UNKNOWN, .is_final = true});
        reader->data->dumps += framing->starts - 1;
        reader->found = self->had_text = true;
    } else {
        counters_release(&text->counters);
    }
    counters_release(&text->titles);
    *text = (JitText){0};
}

static void take_banner(JitReader *self, const Dialect *dialect)
{
    if (!framing_is_open(&self->text.framing) || self->text.is_doubtful)
        finish_text(self, dialect);
    close_list(self);
    framing_start(&self->text.framing, &self->reader);
}

/* People paste a dump from its first list, a later one, or its scalars. */
static void start_without_banner(JitReader *self, const Dialect *dialect, Text line)
{
    JitTitle title = {0};
    JitScalar scalar;
    bool starts = jit_parse_title(line, &title)
                      ? is_one_of(dialect->first_title, title.name) ||
                            is_one_of(dialect->later_titles, title.name) ||
                            (title.total && !dialect->later_titles)
                      : jit_parse_scalar(line, &scalar) && scalar.form == SCALAR_COUNT &&
                            text_is(scalar.name, dialect->first_scalar);
    /* Behind a whole dump, a part of one is more likely an excerpt of it. */
    bool lacks_start = !is_one_of(dialect->first_title, title.name);
    if (!starts || (lacks_start && (self->had_text || self->text.framing.starts)))
        return;
    finish_text(self, dialect);
    framing_start(&self->text.framing, &self->reader);
    self->text.framing.lacks_start = lacks_start;
    self->text.is_doubtful = true;
}

/* What follows belongs to a dump whose start is lost, and must not be added to the last one. */
static void leave_out_rest(JitReader *self, const Dialect *dialect)
{
    finish_text(self, dialect);
    reader_warn(&self->reader, "a JIT dump lacks its start, and was left out; use the whole dump");
}

/* ---- Lines within a dump ---- */

static bool take_title(JitReader *self, const Dialect *dialect, Text line)
{
    JitText *text = &self->text;
    JitTitle title;
    bool is_open = framing_is_open(&text->framing);
    if (!jit_parse_title(line, &title) || !(is_open || (title.is_counted && !title.total)))
        return false;
    size_t seen = counters_add(&text->titles, title.name, 1, MERGE_SUM);
    if (!is_open && seen != NAME_ABSENT &&
        counters_value(&text->titles, seen) > text->framing.starts) {
        leave_out_rest(self, dialect);
        return true;
    }
    close_list(self);
    text->list = (JitList){.is_counted = title.is_counted,
                           .announced = title.announced,
                           .total = title.total,
                           .smallest = UINT64_MAX};
    buffer_add(&text->list.title, title.name);
    if (title.total)
        COUNTERS_ADD(&text->counters, title.total, MERGE_SUM, text_of("total"), title.name);
    return true;
}

static bool expects_row(const JitText *text, const Dialect *dialect, Text line, const JitRow *row)
{
    const JitList *list = &text->list;
    /* A paste may have lost the indentation, but the first scalar has no share. */
    bool is_indented = text_starts(line, " ") || (!text->narrowest && text_ends(line, "%)"));
    if (is_one_of(dialect->indented_scalars, row->name))
        return false;
    if (!list->is_counted || text->framing.starts > 1)
        return is_indented;
    return list->rows < list->announced && (is_indented || text->is_squeezed);
}

static bool take_row(JitReader *self, const Dialect *dialect, Text line)
{
    JitText *text = &self->text;
    JitList *list = &text->list;
    JitRow row;
    if (!jit_parse_row(line, &row) || !expects_row(text, dialect, line, &row))
        return false;
    /* Where another dump's banner has closed its list, a row must still not become a scalar. */
    if (list->title.size == 0)
        return text->framing.starts > 1;
    if (self->reader.unterminated && list->has_shares && !row.has_share)
        return false;
    list->has_shares = row.has_share;
    list->rows++;
    list->smallest = row.count < list->smallest ? row.count : list->smallest;
    counters_accumulate(&text->counters, &list->sum, row.count);
    jit_add_row(&text->counters, buffer_text(&list->title), row.name, row.count);
    return true;
}

static bool ends_dump(const JitReader *self, const Dialect *dialect, const JitScalar *scalar)
{
    const JitText *text = &self->text;
    /* A last line that is narrower than the others has lost digits. */
    if (self->reader.unterminated && !text->is_squeezed && scalar->width < text->narrowest)
        return false;
    return text_is(scalar->name, dialect->last_scalar) ||
           (is_one_of(dialect->last_without_stats, scalar->name) &&
            !counters_has(&text->counters, "scalar\tsend_count"));
}

static bool take_scalar(JitReader *self, const Dialect *dialect, Text line)
{
    JitText *text = &self->text;
    JitScalar scalar;
    if (!jit_parse_scalar(line, &scalar) ||
        !(framing_is_open(&text->framing) || text_is(scalar.name, "total_exits")))
        return false;
    /* The padding tells a scalar from a program's `rows: 5`, unless the first has none either. */
    if (scalar.width < PADDED_WIDTH && !text->narrowest)
        text->is_squeezed = is_one_of("num_send|send_count|bindings_allocations", scalar.name);
    if (scalar.width < PADDED_WIDTH && !text->is_squeezed)
        return false;

    if (scalar.form == SCALAR_DAMAGED)
        reader_warn_of_damage(&self->reader);
    else if (scalar.form != SCALAR_RATIO)
        jit_add_scalar(&text->counters, scalar.name,
                       scalar.form == SCALAR_MILLISECONDS ? "_ms" : "", scalar.value);
    if (ends_dump(self, dialect, &scalar)) {
        text->framing.ends++;
        text->is_doubtful = false;
    }
    if (!text->narrowest || scalar.width < text->narrowest)
        text->narrowest = scalar.width;
    return true;
}

/* Warns of a line that was not taken, if it seems to be a dump's. */
static void check_stray_line(JitReader *self, const Dialect *dialect, Text line)
{
    Reader *reader = &self->reader;
    bool is_open = framing_is_open(&self->text.framing);
    bool is_title = self->text.framing.starts && text_find(line, "Top-");
    if (is_title && reader->unterminated && text_starts(text_trim_start(line), "Top-"))
        self->text.framing.lacks_lines = true;
    else if ((is_title && text_find(line, "% of ") &&
              (is_open || !text_find(line, " of total "))) ||
             (is_open && (jit_ends_like_a_count(line) || text_ends(line, " reasons:"))))
        reader_warn_of_damage(reader);
    else if (!is_open && text_find(line, dialect->last_scalar) && jit_ends_like_a_count(line))
        leave_out_rest(self, dialect);
    else if (text_starts(line, dialect->banner))
        reader_warn(reader, "text follows the first line of a JIT dump, so the dump was not "
                            "found; take off whatever wraps its lines");
}

static bool take_hash_line(JitReader *self, const Dialect *dialect, Text line)
{
    Dumps dumps = {0};
    bool taken = hash_collect(&self->hash, dialect->hash, &self->reader, line, &dumps);
    for (size_t i = 0; i < dumps.count; i++) {
        if (!framing_is_open(&self->text.framing))
            finish_text(self, dialect);
        snapshots_add(&self->snapshots, &self->reader, dumps.items[i]);
    }
    free(dumps.items);
    return taken;
}

static bool take_text_line(JitReader *self, const Dialect *dialect, Text line)
{
    JitText *text = &self->text;
    while (text_take(&line, ".")) /* a test runner's progress */
        continue;
    if (!framing_is_open(&text->framing))
        start_without_banner(self, dialect, line);
    if (text->framing.starts && (take_title(self, dialect, line) || take_row(self, dialect, line) ||
                                 take_scalar(self, dialect, line)))
        return true;
    if (text->is_doubtful && line.size && !text_ends(line, "are zero)"))
        finish_text(self, dialect);
    check_stray_line(self, dialect, line);
    return false;
}

static bool take_line(JitReader *self, const Dialect *dialect, Text line)
{
    bool taken = text_is(line, dialect->banner);
    if (taken)
        take_banner(self, dialect);
    else
        taken = take_hash_line(self, dialect, line) || take_text_line(self, dialect, line);

    /* YJIT's lists follow its last scalar, and are found again by their markers. */
    const JitList *list = &self->text.list;
    self->reader.in_dump = taken || framing_is_open(&self->text.framing) || self->hash.depth ||
                           (list->is_counted && list->rows < list->announced);
    return taken;
}

static void end_file(JitReader *self, const Dialect *dialect)
{
    hash_finish(&self->hash, dialect->hash, &self->reader);
    finish_text(self, dialect);
    snapshots_finish(&self->snapshots, &self->reader);
    self->had_text = false;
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
    ruby_read_probe_lines(reader, block);
    reader_take_lines(reader, block, take_yjit_line);
}

void zjit_read(Reader *reader, Block *block)
{
    ruby_read_probe_lines(reader, block);
    reader_take_lines(reader, block, take_zjit_line);
}

void yjit_end_file(Reader *reader)
{
    end_file((JitReader *)reader, &yjit);
}

void zjit_end_file(Reader *reader)
{
    end_file((JitReader *)reader, &zjit);
}
