#include "derive.h"

#include "counter_names.h"
#include "entries.h"
#include "names.h"
#include "vmstats/base/map.h"

/* A counter about a function. The texts are parts of its name. */
typedef struct {
    Text group, column;
    Text file;   /* without the common folder, once that is known */
    Text who;    /* starts with the file */
    Text row;    /* starts with `who` */
    Text detail; /* ends the row, if there is one */
    Position position;
    bool own;
    Counter counter;
} Entry;

typedef struct {
    bool is_optimized; /* by itself, or as a part of another function */
    bool was_deoptimized;
} Heat;

typedef struct {
    Derived *derived;
    LIST(Entry) entries;
    Map heat; /* by `who` */
} Deriver;

/* ---- Entries ---- */

static uint32_t take_coordinate(Text *fields)
{
    uint64_t number = 0;
    return text_to_number(text_take_field(fields, '\t'), &number) ? (uint32_t)number : 0;
}

/* Takes a field, and stretches a text to its end. */
static Text take_into(Text *fields, Text *stretched)
{
    Text field = text_take_field(fields, '\t');
    *stretched = text_between(stretched->at, text_end(field));
    return field;
}

static Entry parse_entry(Text fields, Counter counter)
{
    Entry entry = {.counter = counter};
    entry.group = text_take_field(&fields, '\t');
    entry.column = text_take_field(&fields, '\t');
    entry.who = entry.file = text_take_field(&fields, '\t');
    take_into(&fields, &entry.who);
    take_into(&fields, &entry.who);
    entry.row = entry.who;
    if (!text_is(entry.group, "function"))
        entry.detail = take_into(&fields, &entry.row);
    entry.position.line = take_coordinate(&fields);
    entry.position.column = take_coordinate(&fields);
    entry.own = v8_is_own_file(entry.file);
    return entry;
}

static void gather_entries(Deriver *self, const Counters *counters, const char *kind)
{
    for (size_t i = 0; i < counters_count(counters); i++) {
        Text name = counters_name(counters, i);
        Counter counter = counters->values.items[i];
        if (!text_is(text_take_field(&name, '\t'), kind))
            continue;
        if (text_starts(name, "total\t"))
            counters_add(&self->derived->counters, name, counter.value, counter.rule);
        else
            *LIST_APPEND(self->entries) = parse_entry(name, counter);
    }
}

/* With its last slash. */
static Text common_folder(const Deriver *self)
{
    Text folder = {0};
    for (size_t i = 0; i < self->entries.count; i++) {
        Text file = self->entries.items[i].file;
        if (!text_starts(file, "/"))
            continue;
        size_t size = folder.at ? 0 : file.size;
        while (size < folder.size && size < file.size && file.at[size] == folder.at[size])
            size++;
        folder = text_between(file.at, text_find_last((Text){file.at, size}, "/") + 1);
    }
    return folder;
}

static void drop_common_folder(Deriver *self)
{
    size_t size = common_folder(self).size;
    for (size_t i = 0; i < self->entries.count; i++) {
        Entry *entry = &self->entries.items[i];
        if (text_starts(entry->file, "/")) {
            entry->file = text_after(entry->file, size);
            entry->who = text_after(entry->who, size);
            entry->row = text_after(entry->row, size);
        }
        if (entry->own)
            names_intern(&self->derived->own_files, entry->file);
    }
}

static bool is_entry(const Entry *entry, const char *group, const char *column)
{
    return text_is(entry->column, column) && text_is(entry->group, group);
}

static void find_hot_functions(Deriver *self)
{
    for (size_t i = 0; i < self->entries.count; i++) {
        const Entry *entry = &self->entries.items[i];
        if (is_entry(entry, "function", "inlined") ||
            (is_entry(entry, "function", "tier") && entry->counter.value >= TIER_MAGLEV))
            ((Heat *)map_get(&self->heat, entry->who, sizeof(Heat)))->is_optimized = true;
        else if (is_entry(entry, "function", "deopts"))
            ((Heat *)map_get(&self->heat, entry->who, sizeof(Heat)))->was_deoptimized = true;
    }
}

/* ---- What follows from each ---- */

static void add(Deriver *self, Text group, const char *column, Text row, uint64_t value)
{
    COUNTERS_ADD(&self->derived->counters, value, MERGE_SUM, group, text_of(column), row);
}

static void add_total(Deriver *self, const char *name, uint64_t value)
{
    COUNTERS_ADD(&self->derived->counters, value, MERGE_SUM, text_of("total"), text_of(name));
}

static void add_to_file(Deriver *self, const Entry *entry, const char *column, uint64_t value)
{
    add(self, text_of("file"), column, entry->file, value);
}

static void count_function(Deriver *self, const Entry *entry)
{
    static const char *const tiers[TIER_COUNT] = {
        [TIER_SPARKPLUG] = "sparkplug", [TIER_MAGLEV] = "maglev", [TIER_TURBOFAN] = "turbofan"};
    uint64_t tier = entry->counter.value;
    add_total(self, "functions", 1);
    add_total(self, "own_functions", entry->own);
    add_to_file(self, entry, "functions", 1);
    add_to_file(self, entry, "optimized", tier >= TIER_MAGLEV);
    if (tier < TIER_COUNT && tiers[tier])
        add_total(self, tiers[tier], 1);
}

static void count_deopts(Deriver *self, const Entry *entry)
{
    uint64_t count = entry->counter.value;
    add_total(self, "deopts", count);
    add_total(self, "own_deopts", entry->own ? count : 0);
    add_to_file(self, entry, "deopts", count);
    add(self, text_of("reason"), "count", entry->detail, count);
    add(self, text_of("reason"), "own", entry->detail, entry->own ? count : 0);
}

static void count_loop(Deriver *self, const Entry *entry)
{
    bool is_loop = entry->counter.value >= v8_loop_threshold(entry->detail);
    add_total(self, "deopt_loops", is_loop);
    add_total(self, "own_deopt_loops", is_loop && entry->own);
}

static void count_site(Deriver *self, const Entry *entry)
{
    bool is_megamorphic = entry->counter.value == CACHE_MEGAMORPHIC;
    const char *state = is_megamorphic ? "megamorphic" : "polymorphic";
    const Heat *heat = map_find(&self->heat, entry->who);
    add(self, entry->group, state, entry->row, 1);
    if (heat && heat->is_optimized)
        add(self, entry->group, "hot", entry->row, 1);
    add_total(self, state, 1);
    add_total(self, is_megamorphic ? "own_megamorphic" : "own_polymorphic", entry->own);
    add_to_file(self, entry, state, 1);
}

static void count_misses(Deriver *self, const Entry *entry)
{
    add_to_file(self, entry, "misses", entry->counter.value);
}

static void count_refusal(Deriver *self, const Entry *entry)
{
    (void)entry;
    add_total(self, "not_optimized", 1);
}

/* A row has one counter of each of these, so they serve to count rows too. */
static const struct {
    const char *group, *column;
    void (*count)(Deriver *self, const Entry *entry);
} countings[] = {
    {"function", "tier", count_function}, {"deopt", "count", count_deopts},
    {"deopt", "repeats", count_loop},     {"site", "state", count_site},
    {"site", "misses", count_misses},     {"refusal", "count", count_refusal},
};

/* The runtime has thousands of functions that hardly ran. */
static bool has_cell(const Deriver *self, const Entry *entry)
{
    if (text_is(entry->group, "function"))
        return entry->own || map_find(&self->heat, entry->who);
    return !text_is(entry->column, "at") && !text_is(entry->column, "state");
}

static void derive_from(Deriver *self, const Entry *entry)
{
    for (size_t i = 0; i < COUNT_OF(countings); i++) {
        if (is_entry(entry, countings[i].group, countings[i].column))
            countings[i].count(self, entry);
    }
    if (has_cell(self, entry))
        COUNTERS_ADD(&self->derived->counters, entry->counter.value, entry->counter.rule,
                     entry->group, entry->column, entry->row);
}

static bool is_better_place(const Entry *a, const Entry *b)
{
    int order = ORDER_OF(a->counter.value, b->counter.value);
    return order ? order > 0 : position_precedes(a->position, b->position);
}

static void place_rows(Deriver *self, const char *group)
{
    Map best_by_row = {0};
    for (size_t i = 0; i < self->entries.count; i++) {
        const Entry *entry = &self->entries.items[i];
        if (!is_entry(entry, group, "at"))
            continue;
        const Entry **best = map_get(&best_by_row, entry->row, sizeof(const Entry *));
        if (!*best || is_better_place(entry, *best))
            *best = entry;
    }
    for (size_t i = 0; i < best_by_row.values.count; i++) {
        const Entry *best = *(const Entry **)best_by_row.values.items[i];
        add(self, best->group, "line", best->row, best->position.line);
        add(self, best->group, "column", best->row, best->position.column);
    }
    map_release(&best_by_row);
}

void v8_derive(const Counters *counters, Derived *derived)
{
    Deriver self = {.derived = derived};
    bool has_logs = counters_has(counters, KIND_LOG "\ttotal\tlogs");
    derived->ignores_traces = has_logs && counters_has(counters, KIND_TRACE "\ttotal\ttraces");
    gather_entries(&self, counters, has_logs ? KIND_LOG : KIND_TRACE);
    drop_common_folder(&self);
    find_hot_functions(&self);
    for (size_t i = 0; i < self.entries.count; i++)
        derive_from(&self, &self.entries.items[i]);
    place_rows(&self, "deopt");
    place_rows(&self, "site");
    free(self.entries.items);
    map_release(&self.heat);
}

void v8_derived_release(Derived *derived)
{
    counters_release(&derived->counters);
    names_release(&derived->own_files);
}
