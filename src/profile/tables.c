/* Rolls a profile up into the tables of functions, lines and calls. */
#include "readers.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

/* What tells the rows of a table apart. */
typedef struct {
    FunctionId function;
    uint32_t line;
    FunctionId callee; /* the first of its name, or NO_CALLEE */
} RowId;

#define NO_CALLEE UINT32_MAX

typedef struct {
    RowId id;
    Weight self, total;

    /* The walk is inside a node of this row until then. A stack counts once for a row that it
     * holds several times, so the nodes inside add nothing to the total. */
    uint32_t counted_until;
} Sums;

typedef struct {
    const Profile *profile;
    Visit *visits;
    Weight *totals;      /* by node, with all below it */
    FunctionId *callees; /* by function: the first with its name */
} Rollup;

/* Each returns false if the node belongs to no row. */
static bool by_function(const Rollup *rollup, const CallNode *node, RowId *id)
{
    FunctionId function = node->place.function;
    *id =
        (RowId){function, rollup->profile->places.functions.items[function].first_line, NO_CALLEE};
    return true;
}

static bool by_line(const Rollup *rollup, const CallNode *node, RowId *id)
{
    (void)rollup;
    *id = (RowId){node->place.function, node->place.line, NO_CALLEE};
    return node->place.line > 0;
}

static bool by_call(const Rollup *rollup, const CallNode *node, RowId *id)
{
    if (node->parent == NO_NODE)
        return false;
    by_function(rollup, &rollup->profile->nodes.items[node->parent], id);
    id->callee = rollup->callees[node->place.function];
    return true;
}

typedef struct {
    char line[sizeof "4294967295"];
    Fields fields;
} RowFields;

static void fill_fields(RowFields *row, const Places *places, RowId id)
{
    const SourceFile *file = places_file_of(places, id.function);
    row->line[0] = '\0';
    if (id.line)
        snprintf(row->line, sizeof row->line, "%" PRIu32, id.line);
    row->fields = *FIELDS({TEXT("function"), text_of(places->functions.items[id.function].name)},
                          {TEXT("file"), text_of(file ? file->name : "")},
                          {TEXT("line"), text_of(row->line)});
    if (id.callee != NO_CALLEE)
        row->fields.items[row->fields.count++] =
            (Field){TEXT("callee"), text_of(places->functions.items[id.callee].name)};
}

static void add_row(Table *table, const Profile *profile, const Sums *sums)
{
    RowFields fields;
    fill_fields(&fields, &profile->places, sums->id);
    Row *row = table_row_of_fields(table, &fields.fields);
    bool has_self = sums->id.callee == NO_CALLEE;
    row_add(row, "total_samples", sums->total.samples);
    if (has_self)
        row_add(row, "samples", sums->self.samples);
    if (!profile->lacks_times)
        row_add(row, "total", sums->total.microseconds);
    if (has_self && !profile->lacks_times)
        row_add(row, "self", sums->self.microseconds);
}

static void fill_table(Table *table, const Rollup *rollup,
                       bool (*row_of)(const Rollup *, const CallNode *, RowId *))
{
    const Profile *profile = rollup->profile;
    Map rows = {0};
    for (uint32_t at = 0; at < profile->nodes.count; at++) {
        const Visit *visit = &rollup->visits[at];
        const CallNode *node = &profile->nodes.items[visit->node];
        RowId id;
        if (!row_of(rollup, node, &id))
            continue;
        Sums *sums = map_get(&rows, BYTES_OF(id), sizeof *sums);
        sums->id = id;
        weight_add(&sums->self, node->self);
        if (at >= sums->counted_until) {
            weight_add(&sums->total, rollup->totals[visit->node]);
            sums->counted_until = visit->end;
        }
    }
    for (size_t i = 0; i < rows.values.count; i++)
        add_row(table, profile, rows.values.items[i]);
    map_release(&rows);
}

static FunctionId *first_of_each_name(const Places *places)
{
    FunctionId *firsts = memory_new(places->functions.count, sizeof *firsts);
    FunctionId *by_name = memory_new(places->functions.count, sizeof *by_name);
    Names names = {0};
    for (FunctionId i = 0; i < places->functions.count; i++) {
        size_t known = names.keys.count;
        size_t name = names_intern(&names, text_of(places->functions.items[i].name));
        by_name[name] = name == known ? i : by_name[name];
        firsts[i] = by_name[name];
    }
    names_release(&names);
    free(by_name);
    return firsts;
}

static void tabulate_profile(Section *section, const Profile *profile)
{
    Rollup rollup = {profile, profile_walk(profile),
                     memory_new(profile->nodes.count, sizeof(Weight)),
                     first_of_each_name(&profile->places)};
    for (size_t i = profile->nodes.count; i-- > 0;) {
        const CallNode *node = &profile->nodes.items[i];
        weight_add(&rollup.totals[i], node->self);
        if (node->parent != NO_NODE)
            weight_add(&rollup.totals[node->parent], rollup.totals[i]);
    }
    section_metric(section, TIME_SAMPLES, cell_of_count(profile->total.samples));
    fill_table(section_table(section, "functions"), &rollup, by_function);
    if (section->detail == DETAIL_ALL_TABLES) {
        fill_table(section_table(section, "lines"), &rollup, by_line);
        fill_table(section_table(section, "calls"), &rollup, by_call);
    }
    free(rollup.visits);
    free(rollup.totals);
    free(rollup.callees);
}

void time_tabulate(Section *section, const VmData *data, const Symbols *symbols)
{
    (void)symbols;
    const Profile *profile = &data->profile;
    tabulate_counters(section, &data->counters);
    timings_tabulate(section, data);
    if (profile->nodes.count)
        tabulate_profile(section, profile);

    /* Not of a recording, which has a dump for each process that a sampler happened to meet. */
    if (counters_count(&data->counters) == 0)
        section_metric(section, "dumps", cell_of_count(data->dumps));

    /* Without a profile, a function's time is unknown, and not 0. */
    for (const TableSpec *spec = section->schema->tables + 1; spec->id; spec++) {
        if (profile->nodes.count == 0)
            table_add_unlisted(section_table(section, spec->id), NULL, INFINITY);
    }
    for (size_t i = 0; i < counters_count(&data->counters); i++) {
        Text why = counters_name(&data->counters, i);
        if (text_take(&why, TIME_UNSAMPLED "\t"))
            warnings_add(&section->warnings, (InputPosition){0}, "%s could not be sampled: %.*s",
                         profile->nodes.count ? "some stacks" : "the stacks", TEXT_ARGS(why));
    }
    tabulate_figures(section, data);

    static const Metric distorted = {TIME_CPU, "CPU time, distorted by the VM's counters",
                                     UNIT_MICROSECONDS, BETTER_LOWER,
                                     .prominence = METRIC_HEADLINE};
    if (counters_has(&data->counters, TIME_COUNTED))
        section_metric_row(section, text_of(TIME_CPU))->metric = &distorted;
}

uint64_t time_counter(const VmData *data, const char *name)
{
    if (!data->counters.packed)
        return counters_get(&data->counters, name);
    Counters counters = counters_unpacked(&data->counters);
    uint64_t value = counters_get(&counters, name);
    counters_release(&counters);
    return value;
}

static Text name_and_file(Buffer *key, const char *name, const char *file)
{
    buffer_truncate(key, 0);
    buffer_format(key, "%s\t%s", name, file ? file : "");
    return buffer_text(key);
}

/* A row keeps its keys in the first run and in the last. In any run between, or in a repetition of
 * another commit, the function's name and file must do. */
const Row **time_function_rows(const Section *section, const Places *places, bool is_first_run)
{
    const Row **rows = memory_new(places->functions.count, sizeof(const Row *));
    const Table *table = section_find_table(section, "functions");
    Map by_key = {0};
    Buffer key = {0};
    for (size_t i = table ? table->rows.count : 0; i-- > 0;) {
        const Row *row = table->rows.items[i];
        const Row **exact =
            map_get(&by_key, text_of(is_first_run && row->former_key ? row->former_key : row->key),
                    sizeof(const Row *));
        *exact = *exact && (*exact)->former_key ? *exact : row;
        if (strcmp(row->place.function, NAMELESS_FUNCTION) != 0)
            *(const Row **)map_get(&by_key,
                                   name_and_file(&key, row->place.function, row->place.file),
                                   sizeof(const Row *)) = row;
    }
    for (FunctionId i = 0; table && i < places->functions.count; i++) {
        const Function *function = &places->functions.items[i];
        const SourceFile *file = places_file_of(places, i);
        RowFields fields;
        fill_fields(&fields, places, (RowId){i, function->first_line, NO_CALLEE});
        buffer_truncate(&key, 0);
        table_add_key(&key, table, &fields.fields);
        const Row **row = map_find(&by_key, buffer_text(&key));
        if (!row)
            row = map_find(&by_key, name_and_file(&key, function->name, file ? file->name : NULL));
        rows[i] = row ? *row : NULL;
    }
    buffer_release(&key);
    map_release(&by_key);
    return rows;
}
