#include "dart.h"

/* The first match holds. A weight below 1 marks what grows with any new code. */
static const struct Group {
    const char *key, *instructions;
    double weight;
} groups[] = {
    {"slow_path", "SlowPath:*|<slow-path:*", 1},
    {"special", "<*", 1},
    {"type_check", "Assert*|InstanceOf", 1},
    {"call", "*Call*|MoveArgument|PushArgument", 1},
    {"check", "Check*|GenericCheckBound", 1},
    {"move", "ParallelMove", 0.3},
    {"control", "Branch|*Goto|*Entry|*Return|Throw|ReThrow|Stop", 0.5},
    {"load_store", "Load*|Store*|MemoryCopy", 1},
    {"allocation", "Allocate*|CreateArray|CloneContext", 1},
    {"boxing", "Box*|Unbox*", 1},
    {"other", "*", 1},
};

static void add_counter(Section *section, Text name, uint64_t value)
{
    static const char *const cells[][2] = {{"instructions", "bytes"}, {"instructions", "count"},
                                           {"slow_paths", "bytes"},   {"slow_paths", "count"},
                                           {"totals", "bytes"},       {"functions", "count"},
                                           {"snapshot", "bytes"}};
    Text table = text_take_field(&name, '\t');
    Text row = text_take_field(&name, '\t');
    for (size_t i = 0; i < COUNT_OF(cells); i++) {
        if (text_is(table, cells[i][0]) && text_is(name, cells[i][1]))
            row_add(table_row(section_table(section, cells[i][0]), row), cells[i][1], value);
    }
}

static void subtract_negative_totals(Section *section, const Counters *counters)
{
    for (size_t i = 0; i < counters_count(counters); i++) {
        Text key = counters_name(counters, i);
        if (!text_take(&key, "totals\t") || !text_take_suffix(&key, "\tminus"))
            continue;
        Row *row = table_row(section_table(section, "totals"), key);
        Cell minus = cell_of_count(counters_value(counters, i));
        row_add(row, "bytes", 0);
        row_set(row, "bytes", cell_difference(&minus, row_cell(row, "bytes")));
    }
}

static void add_groups(Section *section)
{
    const Table *instructions = section_table(section, "instructions");
    for (size_t i = 0; i < instructions->rows.count; i++) {
        Row *row = instructions->rows.items[i];
        const struct Group *group = groups;
        while (!glob_matches_any(group->instructions, row->key))
            group++;
        row_set_ratio(row, "avg", row_number(row, "bytes"), row_number(row, "count"));
        row->topic = group->key;
        /* Slow paths may be misnamed here, and speak through their own table. */
        row->weight = group == groups ? 0 : group->weight;

        Row *sum = table_row(section_table(section, "groups"), text_of(group->key));
        row_add(sum, "bytes", row_cell(row, "bytes")->magnitude);
        row_add(sum, "count", row_cell(row, "count")->magnitude);
        sum->weight = group->weight;
    }
    const Table *slow_paths = section_table(section, "slow_paths");
    for (size_t i = 0; i < slow_paths->rows.count; i++) {
        Row *row = slow_paths->rows.items[i];
        const Row *inline_part = table_find_row(instructions, row->key);
        row->topic = groups[0].key;
        if (inline_part)
            row_set(row, "inline_bytes", *row_cell(inline_part, "bytes"));
    }
}

static void add_functions(Section *section, uint64_t bytes)
{
    const Row *entries = section_find_row(section, "instructions", "FunctionEntry");
    if (!entries)
        return;
    Cell compiled = *row_cell(entries, "count");
    Table *table = section_table(section, "functions");
    table_set_shares(table, compiled.magnitude);
    row_set(table_row(table, text_of("compiled")), "count", compiled);
    section_metric(section, "functions", compiled);
    if (compiled.magnitude)
        section_metric(section, "bytes_per_function",
                       cell_of_real((double)bytes / cell_number(&compiled)));
}

void dart_tabulate(Section *section, const Record *record, const Symbols *symbols)
{
    static const char *const counted[] = {"dumps", "incomplete_dumps", "shifted_dumps"};
    static const char *const shared[] = {"instructions", "groups", "slow_paths", "totals"};
    static const struct {
        const char *metric, *table, *row, *column;
    } copied[] = {{"slow_path_share", "groups", "slow_path", "share"},
                  {"check_share", "groups", "check", "share"},
                  {"type_check_share", "groups", "type_check", "share"},
                  {"boxing_share", "groups", "boxing", "share"},
                  {"snapshot_bytes", "snapshot", "Total", "bytes"}};
    (void)symbols;
    const Counters *counters = &record->counters;
    for (size_t i = 0; i < counters_count(counters); i++)
        add_counter(section, counters_name(counters, i), counters_value(counters, i));
    subtract_negative_totals(section, counters);
    add_groups(section);

    uint64_t bytes = counters_get(counters, "overview\tbytes\tvalue");
    add_functions(section, bytes);
    for (size_t i = 0; i < COUNT_OF(shared); i++)
        table_set_shares(section_table(section, shared[i]), bytes);
    if (counters_has(counters, "overview\tbytes\tvalue"))
        section_metric(section, "bytes", cell_of_count(bytes));
    for (size_t i = 0; i < COUNT_OF(counted); i++) {
        const char *name = arena_format(&section->arena, "overview\t%s\tvalue", counted[i]);
        section_metric(section, counted[i], cell_of_count(counters_get(counters, name)));
    }
    for (size_t i = 0; i < COUNT_OF(copied); i++) {
        const Row *row = section_find_row(section, copied[i].table, copied[i].row);
        if (row)
            section_metric(section, copied[i].metric, *row_cell(row, copied[i].column));
    }
}
