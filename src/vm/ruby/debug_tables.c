/* What the schema of the debug counters cannot say. */
#include "debug_counters.h"
#include "schemas.h"

/* Ruby 3 counts each method miss twice, by cause and by outcome, so groups are never added. */
static const struct {
    const char *group, *counters;
} miss_groups[] = {
    {"method_cause", "mc_inline_miss_klass|mc_inline_miss_invalidated|mc_global_state_miss|"
                     "mc_class_serial_miss"},
    {"method_outcome", "mc_inline_miss_empty|mc_inline_miss_same_?*|mc_inline_miss_diff"},
    {"ivar_get", "ivar_get_[ic]c_miss_?*"},
    {"ivar_set", "ivar_set_ic_miss_[sun]*|ivar_set_ic_miss_oorange"},
};

static void add_miss_reasons(Section *section, const Counters *counters)
{
    for (size_t group = 0; group < COUNT_OF(miss_groups); group++) {
        for (size_t i = 0; i < counters_count(counters); i++) {
            Text name = counters_name(counters, i);
            const Fields *key =
                FIELDS({TEXT("group"), text_of(miss_groups[group].group)}, {TEXT("row"), name});
            if (glob_matches_any(miss_groups[group].counters, name.at))
                row_add(table_row_of_fields(section_table(section, "miss_reasons"), key), "count",
                        counters_value(counters, i));
        }
    }
}

/* Before shapes, a stale cache is not in `ivar_get_ic_miss`, and up to 2.6 it even counts as a hit.
 * 3.2 prints the hits, but never counts them. */
static void correct_ivar_reads(Row *row, const Counters *counters)
{
    Section *section = row->table->section;
    Cell stale = sum_of(section, counters,
                        &(Sum){.counters = "ivar_get_ic_miss_serial|ivar_get_ic_miss_unset"});
    if (!counters_has(counters, "ivar_get_ic_miss_serial")) {
        if (!counters_has(counters, "ivar_get_ic_miss_set") || row_number(row, "hits") != 0 ||
            counters_has(counters, "ivar_get_obj_hit"))
            return;
        row_set(row, "hits", (Cell){0});
        warnings_count(
            &section->warnings,
            (Warning){"Ruby 3.2 never counts ivar_get_ic_hit, so reads of instance variables have "
                      "no hit rate; 3.3 counts it",
                      .count = 1, .is_remark = true});
    } else if (counters_has(counters, "mc_inline_miss") && !counters_has(counters, NEW_IN_2_7)) {
        row_set(row, "hits", cell_difference(&stale, row_cell(row, "hits")));
        row_add(row, "misses", stale.magnitude);
    } else {
        row_set(row, "misses", stale);
    }
}

/* Loading a file allocates, so if that counted no object, the collector is a loaded library (3.4
 * on), which counts nothing. */
static void forget_uncounted_collector(Section *section)
{
    static const struct {
        const char *table, *rows;
    } uncounted[] = {{"counters", "gc_*|obj_newobj*|obj_promote|obj_wb_unprotect|heap_x*"},
                     {"heap", "allocated|slow_path|wb_unprotected|promoted"},
                     {"gc", "*"}};
    const Row *files = section_find_row(section, "frames", "top");
    const Row *objects = section_find_row(section, "heap", "allocated");
    if (!files || !objects || row_number(files, "count") == 0 || row_number(objects, "count") > 0)
        return;
    for (size_t i = 0; i < COUNT_OF(uncounted); i++) {
        Table *table = section_table(section, uncounted[i].table);
        for (size_t at = 0; at < table->rows.count; at++) {
            Row *row = table->rows.items[at];
            if (glob_matches_any(uncounted[i].rows, row->key) && cell_number(row->cells) == 0)
                row->cells[0] = (Cell){0};
        }
    }
}

static void add_unattributed_frees(Table *freed, uint64_t frees)
{
    Cell attributed = cell_of_count(table_total(freed));
    Cell all = cell_of_count(frees);
    row_set(table_row(freed, text_of("unattributed")), "count", cell_difference(&attributed, &all));
}

static void set_callers_shares(Table *transitions)
{
    for (size_t i = 0; i < transitions->rows.count; i++) {
        Row *row = transitions->rows.items[i];
        Sum same_caller = {.table = "transitions", .rows = row->key[0] == 'R' ? "R*" : "C*"};
        Cell whole = sum_of(transitions->section, NULL, &same_caller);
        row_set_ratio(row, "from_share", row_number(row, "count"), cell_number(&whole));
    }
}

static void add_dumps(Section *section, const VmData *data)
{
    const Counters *counters = &data->counters;
    size_t *order = counters_sorted(counters);
    size_t rows = 0;
    enum { MOST_ALIKE = 10000 }; /* more is a damaged saved run */
    for (size_t i = 0; i < counters_count(counters); i++) {
        ListedDump dump;
        if (!listed_dump_parse(counters_name(counters, order[i]), &dump))
            continue;
        /* The count is above 1 where saved runs of files with the same name were added. */
        for (uint64_t n = counters_value(counters, order[i]); n && n <= MOST_ALIKE; n--) {
            Row *row = table_row(section_table(section, "dumps"),
                                 text_of(arena_format(&section->arena, "%zu", ++rows)));
            if (dump.pid != PID_UNKNOWN)
                row_set(row, "pid", cell_of_count((uint64_t)dump.pid));
            row_set_text(row, "reason", dump.reason);
            row_set(row, "used", cell_of_count(dump.is_used));
        }
    }
    free(order);
}

void ruby_tabulate(Section *section, const VmData *data, const Symbols *symbols)
{
    (void)symbols;
    const Counters *counters = &data->counters;
    tabulate_counters(section, counters);
    add_miss_reasons(section, counters);
    Row *ivar_reads = section_find_row(section, "caches", "ivar_get");
    if (ivar_reads)
        correct_ivar_reads(ivar_reads, counters);
    if (counters_has(counters, "obj_free"))
        add_unattributed_frees(section_table(section, "freed"), counters_get(counters, "obj_free"));
    forget_uncounted_collector(section);
    set_callers_shares(section_table(section, "transitions"));
    add_dumps(section, data);
    tabulate_figures(section, data);
}
