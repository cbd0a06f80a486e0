#include "debug_counters.h"
#include "meanings.h"

static const struct {
    const char *key, *hits, *misses[3];
} caches[] = {
    {"method_inline",
     "mc_inline_hit",
     {"mc_inline_miss", "mc_inline_miss_klass", "mc_inline_miss_invalidated"}},
    {"method_global", "mc_global_hit", {"mc_global_miss"}},
    {"method_per_class", "cc_found_in_ccs", {"cc_not_found_in_ccs"}},
    {"method_entry", "ccs_found", {"ccs_not_found"}},
    {"method_from_c", "gccct_hit", {"gccct_miss"}},
    {"ivar_set", "ivar_set_ic_hit", {"ivar_set_ic_miss", "ivar_set_ic_miss_iv_hit"}},
};

/* Ruby 3 counts each method miss twice, by cause and by outcome, so groups are never added. */
static const struct {
    const char *group, *counters;
} miss_groups[] = {
    {"method_cause", "mc_inline_miss_klass|mc_inline_miss_invalidated|mc_global_state_miss|"
                     "mc_class_serial_miss"},
    {"method_outcome", "mc_inline_miss_empty|mc_inline_miss_same_?*|mc_inline_miss_diff"},
    {"ivar_get", "ivar_get_[ic]c_miss_?*"},
    {"ivar_set", "ivar_set_ic_miss_serial|ivar_set_ic_miss_unset|ivar_set_ic_miss_oorange|"
                 "ivar_set_ic_miss_noobject"},
};

/* Other obj_* counters overlap these, and are left out. */
static const struct {
    const char *type, *counters;
} freed_types[] = {
    {"object", "obj_obj_embed|obj_obj_transient|obj_obj_ptr|obj_obj_too_complex"},
    {"string", "obj_str_ptr|obj_str_embed|obj_str_shared|obj_str_nofree"},
    {"array", "obj_ary_embed|obj_ary_transient|obj_ary_ptr"},
    {"hash", "obj_hash_empty|obj_hash_[0-9]|obj_hash_[0-9]_[0-9]|obj_hash_g8|obj_hash_under4|"
             "obj_hash_ge[48]"},
    {"class", "obj_class_ptr|obj_module_ptr|obj_iclass_ptr"},
    {"number", "obj_bignum_*|obj_float|obj_complex|obj_rational"},
    {"struct", "obj_struct_*"},
    {"data", "obj_data_*"},
    {"imemo", "obj_imemo_*"},
    {"match", "obj_match_ptr"},
    {"regexp", "obj_regexp_ptr"},
    {"file", "obj_file_ptr"},
    {"symbol", "obj_symbol"},
};

static const struct {
    const char *key, *counter;
} heap_rows[] = {{"allocated", "obj_newobj"},
                 {"slow_path", "obj_newobj_slowpath"},
                 {"wb_unprotected", "obj_newobj_wb_unprotected"},
                 {"promoted", "obj_promote"},
                 {"freed", "obj_free"}},
  counted_metrics[] = {{"frames", "frame_push"},
                       {"allocations", "obj_newobj"},
                       {"gc_runs", "gc_count"},
                       {"method_invalidations", "cc_cme_invalidate"}},
  rate_metrics[] = {{"method_hit_rate", "method_inline"},
                    {"ivar_get_hit_rate", "ivar_get"},
                    {"ivar_set_hit_rate", "ivar_set"}};

static void add_cache(Section *section, const char *key, Cell hits, uint64_t misses)
{
    Row *row = table_row(section_table(section, "caches"), text_of(key));
    row_set(row, "hits", hits);
    row_add(row, "misses", misses);
    row_set_ratio(row, "hit_rate", cell_number(&hits), cell_number(&hits) + (double)misses);
}

/* Before shapes, `ivar_get_ic_miss` is not the misses, and up to 2.6 stale hits count as hits too.
 */
static void add_ivar_get(Section *section, const Counters *counters)
{
    Cell hits = cell_of_count(counters_get(counters, "ivar_get_ic_hit"));
    uint64_t plain = counters_get(counters, "ivar_get_ic_miss");
    Cell stale =
        cell_of_count(section_sum(section, counters_get(counters, "ivar_get_ic_miss_serial"),
                                  counters_get(counters, "ivar_get_ic_miss_unset")));
    if (!counters_has(counters, "ivar_get_ic_miss_serial"))
        add_cache(section, "ivar_get", hits, plain);
    else if (counters_has(counters, "mc_inline_miss") && !counters_has(counters, NEW_IN_2_7))
        add_cache(section, "ivar_get", cell_difference(&stale, &hits),
                  section_sum(section, stale.magnitude, plain));
    else
        add_cache(section, "ivar_get", hits, stale.magnitude);
}

static void add_caches(Section *section, const Counters *counters)
{
    for (size_t i = 0; i < COUNT_OF(caches); i++) {
        uint64_t misses = 0;
        for (size_t term = 0; term < COUNT_OF(caches[i].misses) && caches[i].misses[term]; term++)
            misses = section_sum(section, misses, counters_get(counters, caches[i].misses[term]));
        if (counters_has(counters, caches[i].hits))
            add_cache(section, caches[i].key, cell_of_count(counters_get(counters, caches[i].hits)),
                      misses);
    }
    if (counters_has(counters, "ivar_get_ic_hit"))
        add_ivar_get(section, counters);
}

static void add_miss_reasons(Section *section, const Counters *counters)
{
    Table *table = section_table(section, "miss_reasons");
    for (size_t group = 0; group < COUNT_OF(miss_groups); group++) {
        size_t first = table->rows.count;
        uint64_t total = 0;
        for (size_t i = 0; i < counters_count(counters); i++) {
            const char *name = counters_name(counters, i).at;
            if (!glob_matches_any(miss_groups[group].counters, name))
                continue;
            const char *key =
                arena_format(&section->arena, "%s/%s", miss_groups[group].group, name);
            Row *row = table_row(table, text_of(key));
            row_add(row, "count", counters_value(counters, i));
            row_set_meaning(row, debug_counter_meanings, name);
            row->phrase = arena_format(&section->arena, NAME("%s"), name);
            /* The outcome says more than the cause, which is nearly always another class. */
            row->weight = strcmp(miss_groups[group].group, "method_cause") == 0 ? 0.5 : 1;
            total = section_sum(section, total, counters_value(counters, i));
        }
        for (size_t i = first; i < table->rows.count; i++) {
            Row *row = table->rows.items[i];
            row_set_ratio(row, "share", row_number(row, "count"), (double)total);
        }
    }
}

static void add_to(Section *section, const char *table, Text key, uint64_t count)
{
    row_add(table_row(section_table(section, table), key), "count", count);
}

static void add_counter(Section *section, const Counters *counters, Text name, uint64_t count)
{
    Text rest = name;
    if (text_take(&rest, INSN_FIELD "\t")) {
        add_to(section, "insns", rest, count);
        return;
    }
    Row *row = table_row(section_table(section, "counters"), name);
    row_add(row, "value", count);
    row_set_meaning(row, debug_counter_meanings, name.at);

    if (text_take(&rest, "frame_push_") && rest.size)
        add_to(section, "frames", rest, count);
    else if (glob_matches("frame_[RC]2[RC]", name.at))
        add_to(section, "transitions", text_after(name, strlen("frame_")), count);
    else if (glob_matches_any("gc_minor_?*|gc_major_?*", name.at))
        add_to(section, "gc", text_after(name, strlen("gc_")), count);
    for (size_t i = 0; i < COUNT_OF(freed_types) && counters_has(counters, "obj_free"); i++) {
        if (glob_matches_any(freed_types[i].counters, name.at))
            add_to(section, "freed", text_of(freed_types[i].type), count);
    }
}

static void add_heap(Section *section, const Counters *counters)
{
    Table *heap = section_table(section, "heap");
    for (size_t i = 0; i < COUNT_OF(heap_rows); i++) {
        if (!counters_has(counters, heap_rows[i].counter))
            continue;
        Row *row = table_row(heap, text_of(heap_rows[i].key));
        row->rank = (double)i;
        row_add(row, "count", counters_get(counters, heap_rows[i].counter));
    }
    table_set_shares(heap, counters_get(counters, "obj_newobj"));

    Table *freed = section_table(section, "freed");
    Cell attributed = cell_of_count(table_total(freed));
    Cell all = cell_of_count(counters_get(counters, "obj_free"));
    if (counters_has(counters, "obj_free"))
        row_set(table_row(freed, text_of("unattributed")), "count",
                cell_difference(&attributed, &all));
    table_set_shares(freed, all.magnitude);
}

static void set_transition_shares(Table *table)
{
    table_set_shares(table, table_total(table));
    for (size_t i = 0; i < table->rows.count; i++) {
        Row *row = table->rows.items[i];
        double from_same = 0;
        for (size_t other = 0; other < table->rows.count; other++) {
            if (table->rows.items[other]->key[0] == row->key[0])
                from_same += row_number(table->rows.items[other], "count");
        }
        row_set_ratio(row, "from_share", row_number(row, "count"), from_same);
    }
}

static void add_dumps(Section *section, const Record *record)
{
    for (size_t i = 0; i < record->notes.count; i++) {
        const DumpNote *note = &record->notes.items[i];
        Row *row = table_row(section_table(section, "dumps"),
                             text_of(arena_format(&section->arena, "%zu", i + 1)));
        row->rank = (double)i;
        if (note->pid >= 0)
            row_set(row, "pid", cell_of_count((uint64_t)note->pid));
        row_set_text(row, "reason", text_of(note->reason));
        row_set(row, "used", cell_of_count(note->used));
    }
}

static void add_metrics(Section *section, const Record *record)
{
    section_metric(section, "dumps", cell_of_count(record->dumps));
    for (size_t i = 0; i < COUNT_OF(counted_metrics); i++) {
        if (counters_has(&record->counters, counted_metrics[i].counter))
            section_metric(
                section, counted_metrics[i].key,
                cell_of_count(counters_get(&record->counters, counted_metrics[i].counter)));
    }
    for (size_t i = 0; i < COUNT_OF(rate_metrics); i++) {
        const Row *cache = section_find_row(section, "caches", rate_metrics[i].counter);
        if (cache)
            section_metric(section, rate_metrics[i].key, *row_cell(cache, "hit_rate"));
    }
    const Row *methods = section_find_row(section, "caches", "method_inline");
    if (methods)
        section_metric(section, "method_misses", *row_cell(methods, "misses"));
    const Row *c_frames = section_find_row(section, "frames", "cfunc");
    if (c_frames)
        section_metric(section, "c_frame_share", *row_cell(c_frames, "share"));
    Table *insns = section_find_table(section, "insns");
    if (insns)
        section_metric(section, "instructions", cell_of_count(table_total(insns)));
}

void ruby_tabulate(Section *section, const Record *record, const Symbols *symbols)
{
    (void)symbols;
    const Counters *counters = &record->counters;
    for (size_t i = 0; i < counters_count(counters); i++)
        add_counter(section, counters, counters_name(counters, i), counters_value(counters, i));
    add_caches(section, counters);
    add_miss_reasons(section, counters);
    add_heap(section, counters);
    add_dumps(section, record);
    table_set_shares(section_table(section, "frames"), counters_get(counters, "frame_push"));
    table_set_shares(section_table(section, "gc"), counters_get(counters, "gc_count"));
    table_set_shares(section_table(section, "insns"), table_total(section_table(section, "insns")));
    set_transition_shares(section_table(section, "transitions"));
    add_metrics(section, record);
}
