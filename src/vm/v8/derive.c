/* From the counters of a run to those that feed the tables. This step needs the whole run: what a
 * site or a function came to is known only once all dumps have merged. */
#include "tables.h"

#include "counter_names.h"
#include "entries.h"

/* A counter about a function, taken apart. For "site state cart.js total  load .price": */
typedef struct {
    Text group, column; /* site, state */
    Text file;          /* cart.js */
    Text who;           /* the file, the function and its line */
    Text row;           /* `who` and the detail */
    Text detail;        /* load .price */
    Position position;
    Counter counter;
} Entry;

typedef struct {
    Counters derived;
    LIST(Entry) entries;
    Names optimized; /* by `who`: by itself, or as a part of another function */
    Names deoptimized;
    Map files;     /* for each file, how many bytes at its start are no part of its name */
    Map positions; /* for each row, the entry `at` that places it */
} Deriver;

static uint32_t take_coordinate(Text *fields)
{
    uint64_t number = 0;
    return text_to_number(text_take_field(fields, '\t'), &number) ? (uint32_t)number : 0;
}

static Entry parse_entry(Text fields, Counter counter)
{
    Entry entry = {.counter = counter};
    entry.group = text_take_field(&fields, '\t');
    entry.column = text_take_field(&fields, '\t');
    entry.file = text_take_field(&fields, '\t');
    text_take_field(&fields, '\t');
    entry.row = entry.who = text_between(entry.file.at, text_end(text_take_field(&fields, '\t')));
    if (!text_is(entry.group, "function")) {
        entry.detail = text_take_field(&fields, '\t');
        entry.row = text_between(entry.file.at, text_end(entry.detail));
    }
    entry.position.line = take_coordinate(&fields);
    entry.position.column = take_coordinate(&fields);
    return entry;
}

static bool is_entry(const Entry *entry, const char *group, const char *column)
{
    return text_is(entry->column, column) && text_is(entry->group, group);
}

static void take_entry(Deriver *self, Entry entry)
{
    *LIST_APPEND(self->entries) = entry;
    if (is_entry(&entry, "function", "inlined") ||
        (is_entry(&entry, "function", "tier") && entry.counter.value >= TIER_MAGLEV))
        names_intern(&self->optimized, entry.who);
    else if (is_entry(&entry, "function", "deopts"))
        names_intern(&self->deoptimized, entry.who);
    map_get(&self->files, entry.file, sizeof(size_t));
}

/* Keys lack the deepest folder that holds all own files, as `cart.js` for src/cart.js. A file that
 * still has its absolute path also gets that as its name. */
static void set_file_keys(Deriver *self, Section *section, const char *root)
{
    Text *paths = arena_new(&section->arena, self->files.values.count, sizeof *paths);
    /* The folder that absolute paths share, or else relative ones, or else URLs. */
    Text shared[3] = {{0}, {0}, {0}};
    for (size_t i = 0; i < self->files.values.count; i++) {
        Text name = map_key(&self->files, i);
        if (file_origin(name) != ORIGIN_OWN)
            continue;
        Buffer path = {0};
        bool is_url = !file_path_add(&path, name, root);
        paths[i] = is_url ? name : text_of(buffer_move_to(&path, &section->arena));
        Text *folder = &shared[is_url ? 2 : !path_is_absolute(name)];
        size_t size = folder->at ? 0 : paths[i].size;
        while (size < folder->size && size < paths[i].size && paths[i].at[size] == folder->at[size])
            size++;
        if (text_find(paths[i], "/"))
            *folder = text_between(paths[i].at, file_base_name((Text){paths[i].at, size}).at);
    }
    Text folder = shared[0].at ? shared[0] : shared[shared[1].at ? 1 : 2];
    for (size_t i = 0; i < self->files.values.count; i++) {
        Text name = map_key(&self->files, i);
        if (paths[i].size <= folder.size || !text_same(folder, (Text){paths[i].at, folder.size}))
            continue;
        Text key = text_after(paths[i], folder.size);
        if (path_is_absolute(name) && key.size < name.size)
            *(size_t *)self->files.values.items[i] = name.size - key.size;
        else
            *(const char **)map_get(&section->file_keys, name, sizeof(char *)) =
                arena_copy(&section->arena, key);
    }
}

static void add(Deriver *self, const Entry *entry, Text group, Text column, Counter counter)
{
    const size_t *dropped = map_get(&self->files, entry->file, sizeof *dropped);
    COUNTERS_ADD(&self->derived, counter.value, counter.rule, group, column,
                 text_after(entry->row, *dropped));
}

static void add_count(Deriver *self, const Entry *entry, const char *column, uint64_t count)
{
    add(self, entry, entry->group, text_of(column), (Counter){count, .rule = MERGE_SUM});
}

static void note_position(Deriver *self, const Entry *entry)
{
    const Entry **best = map_get(&self->positions, entry->row, sizeof(const Entry *));
    int order = *best ? ORDER_OF(entry->counter.value, (*best)->counter.value) : 1;
    if (order ? order > 0 : position_precedes(entry->position, (*best)->position))
        *best = entry;
}

/* The runtime has thousands of functions that hardly ran, which are only counted. */
static bool has_row(const Deriver *self, const Entry *entry)
{
    return !text_is(entry->group, "function") || names_has(&self->optimized, entry->who) ||
           names_has(&self->deoptimized, entry->who) || file_origin(entry->file) == ORIGIN_OWN;
}

static void derive_from(Deriver *self, const Entry *entry)
{
    static const char *const tiers[TIER_COUNT] = {"none", "ignition", "sparkplug", "maglev",
                                                  "turbofan"};
    uint64_t value = entry->counter.value;
    if (is_entry(entry, "function", "tier"))
        add(self, entry, entry->column, text_of(tiers[value < TIER_COUNT ? value : TIER_NONE]),
            (Counter){1, .rule = MERGE_SUM});
    if (is_entry(entry, "deopt", "repeats") && value >= v8_loop_threshold(entry->detail))
        add_count(self, entry, "loop", 1);

    if (text_is(entry->column, "at")) {
        note_position(self, entry);
    } else if (text_is(entry->column, "state")) {
        add_count(self, entry, value == CACHE_MEGAMORPHIC ? "megamorphic" : "polymorphic", 1);
        add_count(self, entry, "hot", names_has(&self->optimized, entry->who));
    } else if (has_row(self, entry)) {
        add(self, entry, entry->group, entry->column, entry->counter);
    }
}

Counters v8_derive(const Counters *counters, Section *section)
{
    Deriver self = {0};
    bool has_logs = counters_has(counters, KIND_LOG "\ttotal\tlogs");
    if (has_logs && counters_has(counters, KIND_TRACE "\ttotal\ttraces"))
        warnings_add(&section->warnings, (InputPosition){0},
                     "V8's trace text was left out, since the logs beside it tell the same");
    Text root = text_of("");
    for (size_t i = 0; i < counters_count(counters); i++) {
        Text name = counters_name(counters, i);
        Counter counter = counters->values.items[i];
        if (text_take(&name, ROOT_COUNTER "\t"))
            root = name.size > root.size ? name : root;
        else if (!text_take(&name, has_logs ? KIND_LOG "\t" : KIND_TRACE "\t"))
            continue;
        else if (text_starts(name, "total\t"))
            counters_add(&self.derived, name, counter.value, counter.rule);
        else
            take_entry(&self, parse_entry(name, counter));
    }
    set_file_keys(&self, section, root.at);
    for (size_t i = 0; i < self.entries.count; i++)
        derive_from(&self, &self.entries.items[i]);
    for (size_t i = 0; i < self.positions.values.count; i++) {
        const Entry *best = *(const Entry **)self.positions.values.items[i];
        add_count(&self, best, "line", best->position.line);
        add_count(&self, best, "column", best->position.column);
    }
    free(self.entries.items);
    names_release(&self.optimized);
    names_release(&self.deoptimized);
    map_release(&self.files);
    map_release(&self.positions);
    return self.derived;
}
