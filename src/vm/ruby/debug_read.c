#include "debug_counters.h"

/* Lines carry no pid, so this many dumps can be told apart when processes exit together. */
enum { MOST_OPEN_DUMPS = 256 };

static const char gauges[] = "ccs_maxlen|mjit_length_*|next_shape_id|shape_cache_size|"
                             "global_*_state|class_serial";

/* Hit rates need other formulas in each of these, so their sums would mean nothing. */
static const struct {
    const char *version, *counter, *and_counter, *but_not;
} layouts[] = {{"2.6 or earlier", "mc_inline_miss", "mc_inline_miss", NEW_IN_2_7},
               {"2.7", "mc_inline_miss", NEW_IN_2_7, ""},
               {"3.0 to 3.1", "mc_inline_miss_klass", "ivar_get_ic_miss_serial", ""},
               {"3.2 or later", "ivar_get_obj_hit", "ivar_get_obj_hit", ""}};

static void add_counter(RubyDump *dump, Text name, uint64_t value)
{
    enum { LONGEST_GAUGE = 64 };
    char string[LONGEST_GAUGE] = "";
    memcpy(string, name.at, name.size < sizeof string ? name.size : 0);
    counters_add(&dump->counters, name, value,
                 glob_matches_any(gauges, string) ? MERGE_MAX : MERGE_SUM);
}

/* RubyVM.stat names no pid, and cancels the dump at exit, so it goes with other snapshots. */
static bool same_process(const RubyDump *a, const RubyDump *b)
{
    if (a->sort == DUMP_STAT || b->sort == DUMP_STAT)
        return b->sort != DUMP_FINAL;
    return a->note.pid == b->note.pid;
}

/* Nothing marks a reset: a snapshot counts unless the process's next dump goes on from it. */
static bool is_superseded(RubyReader *self, RubyDump *dump)
{
    RubyDump *end = self->open.items + self->open.count;
    for (RubyDump *later = dump + 1; dump->sort != DUMP_FINAL && later < end; later++) {
        if (!same_process(dump, later))
            continue;
        if (!snapshot_continues(&dump->counters, &later->counters)) {
            warnings_add(self->reader.warnings, later->note.place,
                         "counts fell between two snapshots, so a reset is assumed and both are "
                         "added; the sum overstates if there was none");
            return false;
        }
        /* RubyVM.stat has a few figures that the other dumps lack. */
        for (size_t i = 0; i < counters_count(&dump->counters); i++) {
            Text name = counters_name(&dump->counters, i);
            if (!names_has(&later->counters.names, name))
                add_counter(later, name, counters_value(&dump->counters, i));
        }
        return true;
    }
    return false;
}

/* Every dump starts with the same counter, but only Ruby 3 is known to end with a certain one. */
static bool is_cut_off(const Counters *counters)
{
    if (!counters_has(counters, "mc_inline_hit"))
        return true;
    if (!counters_has(counters, "mc_inline_miss_klass"))
        return counters_count(counters) < 2;
    bool has_mjit = counters_has(counters, "ivar_get_ic_miss_serial");
    return !counters_has(counters, has_mjit ? "mjit_compile_failures" : "vm_sync_barrier");
}

static void settle(RubyReader *self, RubyDump *dump)
{
    Record *record = self->reader.record;
    dump->note.used = !is_superseded(self, dump);
    if (dump->note.used) {
        counters_merge(&record->counters, &dump->counters);
        record->dumps++;
    }
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        if (counters_has(&dump->counters, layouts[i].counter) &&
            counters_has(&dump->counters, layouts[i].and_counter) &&
            !counters_has(&dump->counters, layouts[i].but_not))
            record_add_layout(record, layouts[i].version, dump->note.place);
    }
    if (is_cut_off(&dump->counters))
        warnings_add(self->reader.warnings, dump->note.place,
                     "this Ruby dump is cut off or an excerpt, and what it lacks counts as 0; "
                     "use the whole dump");
    record_add_note(record, dump->note);
    free(dump->note.reason);
    counters_release(&dump->counters);
}

static RubyDump *start_dump(RubyReader *self, int64_t pid, Text reason)
{
    if (self->open.count == MOST_OPEN_DUMPS) {
        settle(self, &self->open.items[0]);
        memmove(self->open.items, self->open.items + 1, --self->open.count * sizeof(RubyDump));
    }
    Buffer printable = {0};
    buffer_add_printable(&printable, reason, "");
    RubyDump *dump = LIST_APPEND(self->open);
    dump->note =
        (DumpNote){self->reader.place, self->dumps_seen++, pid, buffer_detach(&printable), true};
    dump->sort = text_is(reason, "show_debug_counters") ? DUMP_SNAPSHOT : DUMP_FINAL;
    return dump;
}

static bool take_header(RubyReader *self, Text line)
{
    uint64_t pid = 0;
    if (!text_take_number(&line, &pid) || pid > INT64_MAX || !text_take(&line, " "))
        return false;
    text_take_suffix(&line, ".");
    start_dump(self, (int64_t)pid, text_trim(line));
    if (self->has_pid && self->first_pid != (int64_t)pid)
        reader_warn(&self->reader,
                    "dumps of several processes are added up; a forked child repeats "
                    "its parent's counts, so the sum may overstate");
    self->first_pid = self->has_pid ? self->first_pid : (int64_t)pid;
    self->has_pid = true;
    return true;
}

static bool split_counter(Text line, Text *name, uint64_t *value)
{
    *name = text_take_word(&line);
    return name->size && !is_digit(name->at[0]) && text_starts(line, " ") &&
           text_to_grouped_number(text_trim(line), value);
}

static bool take_counter(RubyReader *self, Text line)
{
    Text name;
    uint64_t value = 0;
    if (!split_counter(line, &name, &value))
        return false;
    RubyDump *home = NULL;
    for (size_t i = self->open.count; i > 0 && !home; i--) {
        RubyDump *dump = &self->open.items[i - 1];
        if (dump->sort != DUMP_STAT && !names_has(&dump->counters.names, name))
            home = dump;
    }
    add_counter(home ? home : start_dump(self, -1, text_of("no header")), name, value);
    return true;
}

static bool take_instruction(RubyReader *self, Text line)
{
    Text name;
    Text share;
    uint64_t value = 0;
    if (!text_split_last(line, "(", &line, &share) || !split_counter(line, &name, &value))
        return false;
    COUNTERS_ADD(&self->reader.record->counters, value, MERGE_SUM, text_of(INSN_FIELD), name);
    return true;
}

static void take_stat(Reader *reader, Text entries)
{
    RubyReader *self = (RubyReader *)reader;
    if (!text_find(entries, "mc_inline_hit"))
        return;
    RubyDump *dump = start_dump(self, -1, text_of("RubyVM.stat"));
    dump->sort = DUMP_STAT;
    self->reader.found = true;
    for (Text key, digits; hash_take_entry(&entries, &key, &digits);) {
        uint64_t value = 0;
        if (text_to_number(digits, &value))
            add_counter(dump, key, value);
        else if (digits.size && is_digit(digits.at[0]))
            reader_warn_of_damage(&self->reader);
    }
}

static bool take_line(Reader *reader, Text line)
{
    static const char *const stat_keys[] = {"constant_cache_invalidations", "mc_inline_hit", NULL};
    RubyReader *self = (RubyReader *)reader;
    Text before;
    Text rest;
    bool is_counter = text_split_last(line, "[RUBY_DEBUG_COUNTER]", &before, &rest);
    if (is_counter || text_split_last(line, "[RUBY_INSNS_COUNTER]", &before, &rest)) {
        rest = text_trim(rest);
        if (is_counter ? take_header(self, rest) || take_counter(self, rest)
                       : take_instruction(self, rest))
            reader->found = true;
        else if (before.size == 0 || reader->found) /* else a command that mentions the tag */
            reader_warn_of_damage(reader);
        return true;
    }
    bool taken = hash_collect(&self->hash, reader, line, &(HashKind){stat_keys, take_stat});
    reader->in_dump = self->hash.depth > 0;
    return taken;
}

void ruby_read(Reader *reader, Block *block)
{
    reader_take_lines(reader, block, take_line);
}

void ruby_end_file(Reader *reader)
{
    RubyReader *self = (RubyReader *)reader;
    hash_abandon(&self->hash, reader);
    for (size_t i = 0; i < self->open.count; i++)
        settle(self, &self->open.items[i]);
    /* The instruction counter has no header, and may stand alone. */
    reader->record->dumps += reader->found && self->dumps_seen == 0;
    self->open.count = self->dumps_seen = 0;
    self->has_pid = false;
}

void ruby_close(Reader *reader)
{
    RubyReader *self = (RubyReader *)reader;
    free(self->open.items);
    buffer_release(&self->hash.text);
}
