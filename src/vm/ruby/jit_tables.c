/* What the schemas of YJIT and ZJIT cannot say. */
#include "jit_schema.h"

#include <math.h>

/* Where a list's rows are, and what they add up to if the VM prints them all. */
typedef struct {
    Table *table;
    Fields fields; /* that its rows have, where the table holds several lists */
    double total;  /* NaN if unknown */
} List;

static double number_of(Section *section, const VmData *data, Sum sum)
{
    Cell cell = sum_of(section, &data->counters, &sum);
    return cell_number(&cell);
}

static bool is_in(const List *list, const Row *row)
{
    return !list->fields.count || text_same(row_field(row, "list"), list->fields.items[0].value);
}

/* A row beyond a cut list is at most the unlisted rest and, in a single dump, the last row. */
static void add_bound(const List *list, uint64_t dumps)
{
    double rest = list->total;
    double smallest = INFINITY;
    for (size_t i = 0; i < list->table->rows.count; i++) {
        const Row *row = list->table->rows.items[i];
        if (is_in(list, row)) {
            rest -= row_number(row, "count");
            smallest = fmin(smallest, dumps == 1 ? row_number(row, "count") : INFINITY);
        }
    }
    /* After reset_stats! the calls listed may exceed their total. */
    table_add_unlisted(list->table, &list->fields, rest >= 0 ? fmin(rest, smallest) : smallest);
}

/* A pattern splits "-@@lib/money.rb:9" at its first "@", which belongs to the operator. */
static void mend_unary_operators(Table *table)
{
    for (size_t i = 0; i < table->rows.count; i++) {
        Location *place = &table->rows.items[i]->place;
        if (place->file && place->file[0] == '@') {
            place->function = arena_format(&table->section->arena, "%s@", place->function);
            place->file++;
        }
    }
}

static void copy_ratios(Section *section)
{
    const Table *overview = section_table(section, "overview");
    for (size_t i = 0; i < overview->rows.count; i++) {
        const Row *metric = overview->rows.items[i];
        if (unit_is_amount(metric->metric->unit))
            continue;
        Row *row = table_row(section_table(section, "ratios"), text_of(metric->key));
        row->metric = metric->metric;
        row->rank = metric->rank;
        row_set(row, "value", metric->cells[0]);
    }
}

static void finish(Section *section, const VmData *data, const SlowPath *paths)
{
    if (!counters_has(&data->counters, EXITS_TRACED_COUNTER))
        table_add_unlisted(section_table(section, "exit_places"), NULL, INFINITY);
    table_add_unlisted(section_table(section, "traced"), NULL, INFINITY);
    tabulate_figures(section, data);
    copy_ratios(section);
    jit_tabulate_opportunities(section, paths);
}

static double or_else(double value, double other)
{
    return isnan(value) ? other : value;
}

/* 3.1 prints no count of side exits, and its hash has no totals at all. */
static void add_yjit_totals(Section *section, const VmData *data)
{
    const Counters *counters = &data->counters;
    Cell exits = sum_of(section, counters, &(Sum)SCALAR("total_exit_count"));
    Cell returns = cell_of_count(counters_get(counters, "row\tleave exit\tinterp_return"));
    Cell side_exits = sum_of(section, counters, &(Sum)SCALAR("side_exit_count"));
    if (side_exits.kind == CELL_NULL)
        side_exits = exits.kind != CELL_NULL ? cell_difference(&returns, &exits)
                                             : sum_of(section, counters, &(Sum)SCALAR("exit_*"));
    section_metric(section, "side_exits", side_exits);

    /* An instruction that ends in a side exit is counted by YJIT, but run by the interpreter. */
    double left = cell_number(&side_exits);
    double all = number_of(section, data, (Sum)SCALAR("total_insns_count"));
    double interpreted = number_of(section, data, (Sum)SCALAR("vm_insns_count"));
    double started = number_of(section, data, (Sum)SCALAR("yjit_insns_count"));
    double retired = or_else(all - interpreted, started - left);
    section_metric(section, "ratio_in_yjit",
                   cell_of_real(retired / or_else(all, retired + interpreted)));
    section_metric(
        section, "avg_len_in_yjit",
        cell_of_real(retired / or_else(cell_number(&exits), left + cell_number(&returns))));
}

/* Only some exits are traced. If none at an instruction was, its places are unknown. */
static void bound_untraced_exits(Section *section)
{
    Table *places = section_table(section, "exit_places");
    const Table *ops = section_table(section, "exit_ops");
    Names traced = {0};
    for (size_t i = 0; i < places->rows.count; i++)
        names_intern(&traced, row_field(places->rows.items[i], "op"));
    for (size_t i = 0; traced.keys.count && i < ops->rows.count; i++) {
        const Row *op = ops->rows.items[i];
        if (!names_has(&traced, text_of(op->key)))
            table_add_unlisted(places, FIELDS({TEXT("op"), text_of(op->key)}), row_size(op));
    }
    names_release(&traced);
}

void yjit_tabulate(Section *section, const VmData *data, const Symbols *symbols)
{
    static const struct {
        const char *cut, *table;
    } top_lists[] = {{"cut\t" EXIT_OPS, "exit_ops"},
                     {"cut\t" C_CALLS, "c_calls"},
                     {"cut\t" ISEQ_CALLS, "iseq_calls"}};
    (void)symbols;
    tabulate_counters(section, &data->counters);
    add_yjit_totals(section, data);
    for (size_t i = 0; i < COUNT_OF(top_lists); i++) {
        Table *table = section_table(section, top_lists[i].table);
        if (counters_has(&data->counters, top_lists[i].cut))
            add_bound(&(List){table, .total = number_of(section, data, table->spec->whole)},
                      data->dumps);
    }
    mend_unary_operators(section_table(section, "iseq_calls"));
    bound_untraced_exits(section);
    finish(section, data, yjit_slow_paths);
}

/* The total in a list's title, or NaN. */
static double total_of(Section *section, const Counters *counters, Text list)
{
    uint64_t total =
        counters_get(counters, arena_format(&section->arena, "total\t%.*s", TEXT_ARGS(list)));
    return total ? (double)total : NAN;
}

void zjit_tabulate(Section *section, const VmData *data, const Symbols *symbols)
{
    (void)symbols;
    const Counters *counters = &data->counters;
    tabulate_counters(section, counters);
    Table *lists = section_table(section, "lists");
    for (size_t i = 0; i < lists->rows.count; i++) {
        Row *row = lists->rows.items[i];
        row_set_ratio(row, "share", row_number(row, "count"),
                      total_of(section, counters, row_field(row, "list")));
    }
    for (size_t i = 0; i < counters_count(counters); i++) {
        Text title = counters_name(counters, i);
        if (text_take(&title, "cut\t"))
            add_bound(
                &(List){lists, *FIELDS({TEXT("list"), title}), total_of(section, counters, title)},
                data->dumps);
    }
    mend_unary_operators(lists);
    /* The code that traces exits makes it half as large again. */
    if (!counters_has(counters, EXITS_TRACED_COUNTER))
        section_metric(section, "code_bytes",
                       sum_of(section, counters, &(Sum)SCALAR("code_region_bytes")));
    finish(section, data, zjit_slow_paths);
}

/* Side exits multiplied, and compiled code ran less. */
static bool has_left(const Row *compiled, const Row *exits, size_t from, size_t to)
{
    const double least_fall = 0.05;
    const double stray_exits = 100;
    return cell_change(&compiled->cells[from], &compiled->cells[to]) < -least_fall &&
           cell_number(&exits->cells[to]) > 2 * cell_number(&exits->cells[from]) + stray_exits;
}

bool jit_hides_work(const Section *joined, size_t run)
{
    const Row *compiled = section_find_row(joined, "overview", "instructions");
    const Row *exits = section_find_row(joined, "overview", "side_exits");
    return compiled && exits && !section_find_row(joined, "overview", "interpreted") &&
           (has_left(compiled, exits, 0, run) || has_left(compiled, exits, run, 0));
}
