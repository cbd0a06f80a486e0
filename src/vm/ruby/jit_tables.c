#include "jit.h"
#include "meanings.h"

#include <math.h>

typedef struct {
    const char *key, *top, *bottom; /* a row, and the scalars that it is made of */
} Derived;

/* NaN if the dump lacks it. */
static double scalar(const Section *section, const char *name)
{
    const Row *row = section_find_row(section, "counters", name);
    return row ? row_number(row, "value") : NAN;
}

static uint64_t list_figure(const Counters *counters, const char *field, Text list)
{
    Buffer name = {0};
    buffer_format(&name, "%s\t%.*s", field, TEXT_ARGS(list));
    uint64_t figure = counters_get(counters, buffer_string(&name));
    buffer_release(&name);
    return figure;
}

/* YJIT's three Top-N lists have tables of their own, and shares of a scalar. */
static const struct TopList {
    const char *title, *table, *whole;
} top_lists[] = {{EXIT_OPS, "exit_ops", "side_exit_count"},
                 {C_CALLS, "c_calls", "num_send_cfunc"},
                 {ISEQ_CALLS, "iseq_calls", "num_send_iseq"}};

static const struct TopList *top_list(const Section *section, Text title)
{
    for (size_t i = 0; i < COUNT_OF(top_lists); i++) {
        if (text_is(title, top_lists[i].title) && strcmp(section->schema->id, "yjit") == 0)
            return &top_lists[i];
    }
    return NULL;
}

/* "tax@lib/app.rb:9" gives "tax@app.rb": lines move with each edit, and folders with a checkout. */
static const char *stem_of(const char *key, Arena *arena)
{
    Text method;
    Text file;
    Text rest;
    if (!text_split_last(text_of(key), ":", &method, &rest) ||
        !text_split(method, "@", &method, &file))
        return NULL;
    text_split_last(file, "/", &rest, &file);
    return arena_format(arena, "%.*s@%.*s", TEXT_ARGS(method), TEXT_ARGS(file));
}

static void add_list_row(Section *section, const char *lists, Text title, Text name, uint64_t count,
                         double whole)
{
    const struct TopList *top = top_list(section, title);
    if (!top)
        name =
            text_of(arena_format(&section->arena, "%.*s/%.*s", TEXT_ARGS(title), TEXT_ARGS(name)));
    else if (!isnan(scalar(section, top->whole)))
        whole = scalar(section, top->whole);
    Row *row = table_row(section_table(section, top ? top->table : lists), name);
    row_add(row, "count", count);
    row_set_ratio(row, "share", (double)count, whole);
    row->stem = stem_of(row->key, &section->arena);
    if (!top) {
        row_set_meaning(row, jit_meanings, row->key);
        row->phrase = arena_format(&section->arena, QUOTED("%s"), row->key);
    }
}

static void add_counters_and_lists(Section *section, const Counters *counters, const char *lists)
{
    Counters listed = {0};
    for (size_t i = 0; i < counters_count(counters); i++) {
        Text name = counters_name(counters, i);
        if (text_take(&name, "scalar\t")) {
            Row *row = table_row(section_table(section, "counters"), name);
            row_add(row, "value", counters_value(counters, i));
            row_set_meaning(row, jit_meanings, row->key);
        } else if (text_take(&name, "row\t")) {
            COUNTERS_ADD(&listed, counters_value(counters, i), MERGE_SUM, text_of("sum"),
                         text_take_field(&name, '\t'));
        } else if (text_take(&name, "cut\t")) {
            const struct TopList *top = top_list(section, name);
            Table *table = section_table(section, top ? top->table : lists);
            *LIST_APPEND(table->cut_lists) =
                top ? "" : arena_format(&section->arena, "%s/", name.at);
        }
    }
    for (size_t i = 0; i < counters_count(counters); i++) {
        Text name = counters_name(counters, i);
        if (!text_take(&name, "row\t"))
            continue;
        Text title = text_take_field(&name, '\t');
        uint64_t total = list_figure(counters, "total", title);
        add_list_row(section, lists, title, name, counters_value(counters, i),
                     (double)(total ? total : list_figure(&listed, "sum", title)));
    }
    section->overflowed |= listed.overflowed;
    counters_release(&listed);
}

/* A ratio is a row of `ratios`, and of the overview too, whose Metric gives its unit. */
static void add_ratio(Section *section, const char *key, double top, double bottom)
{
    if (isnan(top) || !(bottom > 0))
        return;
    section_metric(section, key, cell_of_real(top / bottom));
    const Row *metric = section_find_row(section, "overview", key);
    Row *row = table_row(section_table(section, "ratios"), text_of(key));
    row->metric = metric->metric;
    row->rank = metric->rank;
    row_set(row, "value", metric->cells[0]);
}

static void add_derived(Section *section, const Record *record, const Derived *derived,
                        size_t count)
{
    section_metric(section, "dumps", cell_of_count(record->dumps));
    for (; count; count--, derived++) {
        const Row *top = section_find_row(section, "counters", derived->top);
        if (derived->bottom)
            add_ratio(section, derived->key, scalar(section, derived->top),
                      scalar(section, derived->bottom));
        else if (top)
            section_metric(section, derived->key, top->cells[0]);
    }
}

void yjit_tabulate(Section *section, const Record *record, const Symbols *symbols)
{
    static const Derived derived[] = {
        {"sends", "num_send", NULL},
        {"instructions", "yjit_insns_count", NULL},
        {"side_exits", "side_exit_count", NULL},
        {"invalidations", "invalidation_count", NULL},
        {"compiled_methods", "compiled_iseq_count", NULL},
        {"code_bytes", "code_region_size", NULL},
        {"side_exit_share", "side_exit_count", "total_exit_count"},
        {"versions_per_block", "compiled_block_count", "compiled_blockid_count"},
        {"send_polymorphic", "num_send_polymorphic", "num_send"},
        {"send_megamorphic", "num_send_megamorphic", "num_send"},
        {"send_dynamic", "num_send_dynamic", "num_send"},
    };
    (void)symbols;
    add_counters_and_lists(section, &record->counters, "reasons");
    add_derived(section, record, derived, COUNT_OF(derived));

    /* 3.1 prints only all exits, and the ordinary returns among them. */
    const Row *exits = section_find_row(section, "counters", "total_exit_count");
    const Row *returns = section_find_row(section, "reasons", "leave exit/interp_return");
    if (exits && returns && !section_find_row(section, "overview", "side_exits"))
        section_metric(section, "side_exits", cell_difference(returns->cells, exits->cells));

    /* An instruction that ends in a side exit is counted by YJIT, but run by the interpreter. */
    double retired = scalar(section, "total_insns_count") - scalar(section, "vm_insns_count");
    if (isnan(retired))
        retired = scalar(section, "yjit_insns_count") - scalar(section, "side_exit_count");
    add_ratio(section, "ratio_in_yjit", retired, scalar(section, "total_insns_count"));
    add_ratio(section, "avg_len_in_yjit", retired, scalar(section, "total_exit_count"));
}

void zjit_tabulate(Section *section, const Record *record, const Symbols *symbols)
{
    static const Derived derived[] = {
        {"sends", "send_count", NULL},
        {"instructions", "zjit_insn_count", NULL},
        {"side_exits", "side_exit_count", NULL},
        {"compiled_methods", "compiled_iseq_count", NULL},
        {"failed_methods", "failed_iseq_count", NULL},
        {"code_bytes", "code_region_bytes", NULL},
        {"ratio_in_zjit", "zjit_insn_count", "total_insn_count"},
        {"send_dynamic", "dynamic_send_count", "send_count"},
        {"send_optimized", "optimized_send_count", "send_count"},
        {"side_exits_per_insn", "side_exit_count", "zjit_insn_count"},
    };
    (void)symbols;
    add_counters_and_lists(section, &record->counters, "lists");
    add_derived(section, record, derived, COUNT_OF(derived));
}
