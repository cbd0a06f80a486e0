/* Reads the debug counters that a Ruby built with USE_DEBUG_COUNTER prints. */
#include "debug_counters.h"

#include "probe.h"
#include "vmstats/base/pattern.h"

/* Lines carry no pid, so this many dumps can be told apart when processes exit together. */
enum { MOST_OPEN_DUMPS = 256 };

#define STAT_FIRST_KEYS "constant_cache_invalidations", "mc_inline_hit"
#define SINCE_3_3 "3.3 or later"
#define STAT_REASON "RubyVM.stat"

const char *const ruby_markers[] = {"RUBY_DEBUG_COUNTER", "RUBY_INSNS_COUNTER", STAT_FIRST_KEYS,
                                    RUBY_PROBE_MARKER, NULL};

static const char gauges[] = "ccs_maxlen|mjit_length_*|next_shape_id|shape_cache_size|"
                             "global_*_state|class_serial";

/* Hit rates need other formulas in each of these, so their sums would mean nothing. */
static const struct {
    const char *version, *counter, *and_counter, *but_not;
} layouts[] = {{"2.6 or earlier", "mc_inline_miss", "mc_inline_miss", NEW_IN_2_7},
               {"2.7", "mc_inline_miss", NEW_IN_2_7, ""},
               {"3.0 to 3.1", "mc_inline_miss_klass", "ivar_get_ic_miss_serial", ""},
               {"3.2", "ivar_get_ic_miss_set", "ivar_get_ic_miss_set", "ivar_get_obj_hit"},
               {SINCE_3_3, "ivar_get_obj_hit", "ivar_get_obj_hit", ""}};

static void add_counter(Dump *dump, Text name, uint64_t value)
{
    counters_add(&dump->counters, name, value,
                 pattern_matches(gauges, name, NULL) ? MERGE_MAX : MERGE_SUM);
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

static void finish_dump(RubyReader *self, Dump dump)
{
    Reader *reader = &self->reader;
    const Counters *counters = &dump.counters;
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        if (counters_has(counters, layouts[i].counter) &&
            counters_has(counters, layouts[i].and_counter) &&
            !counters_has(counters, layouts[i].but_not))
            vm_data_add_layout(reader->data, layouts[i].version, dump.position);
    }
    framing_check(&(Framing){.start = dump.position, .lacks_lines = is_cut_off(counters)}, reader);
    snapshots_add(&self->snapshots, reader, dump);
}

static void finish_oldest(RubyReader *self, size_t kept)
{
    size_t count = self->open.count > kept ? self->open.count - kept : 0;
    for (size_t i = 0; i < count; i++)
        finish_dump(self, self->open.items[i]);
    self->open.count -= count;
    if (count)
        memmove(self->open.items, self->open.items + count, kept * sizeof(Dump));
}

static Dump *start_dump(RubyReader *self, int64_t pid, Text reason)
{
    Buffer printable = {0};
    buffer_add_printable(&printable, reason, "");
    Dump *dump = LIST_APPEND(self->open);
    *dump = (Dump){.position = self->reader.position,
                   .pid = pid,
                   .is_final = !text_is(reason, "show_debug_counters"),
                   .hands_down = true,
                   .reason = buffer_detach(&printable)};
    return dump;
}

static bool take_header(RubyReader *self, Text line)
{
    uint64_t pid = 0;
    if (!text_take_number(&line, &pid) || pid > INT64_MAX || !text_take(&line, " "))
        return false;
    text_take_suffix(&line, ".");
    start_dump(self, (int64_t)pid, text_trim(line));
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
    Dump *home = NULL;
    for (size_t i = self->open.count; i > 0 && !home; i--) {
        Dump *dump = &self->open.items[i - 1];
        if (!names_has(&dump->counters.names, name) && strcmp(dump->reason, STAT_REASON) != 0)
            home = dump;
    }
    add_counter(home ? home : start_dump(self, PID_UNKNOWN, text_of("no header")), name, value);
    return true;
}

static bool take_instruction(RubyReader *self, Text line)
{
    Text name;
    Text share;
    uint64_t value = 0;
    if (!text_split_last(line, "(", &line, &share) || !split_counter(line, &name, &value))
        return false;
    COUNTERS_ADD(&self->reader.data->counters, value, MERGE_SUM, text_of(INSN_FIELD), name);
    return true;
}

static void read_stat(Reader *reader, Text entries, Dump *dump)
{
    dump->reason = memory_copy_string(STAT_REASON);
    dump->hands_down = true; /* it has a few figures that the other dumps lack */
    for (Text key, digits; hash_take_entry(&entries, &key, &digits);) {
        uint64_t value = 0;
        if (hash_value_to_count(digits, &value))
            add_counter(dump, key, value);
        else if (digits.size && is_digit(digits.at[0]))
            reader_warn_of_damage(reader);
    }
}

static const HashKind stat_hash = {(const char *const[]){STAT_FIRST_KEYS, NULL},
                                   (const char *const[]){"mc_inline_hit", NULL}, read_stat, NULL};

static bool take_line(Reader *reader, Text line)
{
    RubyReader *self = (RubyReader *)reader;
    finish_oldest(self, MOST_OPEN_DUMPS);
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
    bool taken = hash_collect(&self->hash, &stat_hash, reader, line, &self->open);
    reader->in_dump = self->hash.depth > 0;
    return taken;
}

void ruby_read(Reader *reader, Block *block)
{
    ruby_read_probe_lines(reader, block);
    reader_take_lines(reader, block, take_line);
}

void ruby_end_file(Reader *reader)
{
    RubyReader *self = (RubyReader *)reader;
    hash_finish(&self->hash, &stat_hash, reader);
    finish_oldest(self, 0);
    /* The instruction counter has no header, and may stand alone. */
    reader->data->dumps += reader->found && self->snapshots.count == 0;
    snapshots_finish(&self->snapshots, reader);
    free(self->open.items);
    self->open = (Dumps){0};
}

void ruby_migrate(VmData *data)
{
    for (size_t i = 0; i < data->layouts.count; i++) {
        char **version = &data->layouts.items[i].version;
        if (strcmp(*version, "3.2 or later") == 0) {
            free(*version);
            *version = memory_copy_string(SINCE_3_3);
        }
    }
}
