#include "toy_vm.h"

#include "testing.h"
#include "vmstats/tables/tabulate.h"

#define TABLE(name, column_list)                                                                   \
    .id = name, .title = name, .help = "", .key_title = "", .columns = column_list
#define PLAIN(name) .sources = SOURCES({.counters = name "\t{row}"})

static const Meaning op_meanings[] = {
    {"IMPORT", .role = ROLE_TELLING, .text = "an import", .advice = "Move it."},
    {"PUSH", .weight = 0.1, .role = ROLE_TOTAL},
    {"ALLOCATE", .role = ROLE_TOTAL},
    {"CLOCK", .role = ROLE_NONE},
    {"GET*", .topic = "GET"},
    {0}};

static const Meaning kind_meanings[] = {{"hooked", .text = "it has a hook", .advice = "Unhook it."},
                                        {0}};

static const Column cache_columns[] = {
    {"misses", "", UNIT_COUNT, .better = BETTER_LOWER},
    {"hits", "", UNIT_COUNT, .better = BETTER_NEITHER},
    {"hit_rate", "", UNIT_RATE, BETTER_HIGHER, .top = "hits", .bottom = "hits|misses"},
    {0}};

static const TableSpec tables[] = {
    {OVERVIEW_TABLE("")},
    {TABLE("ops", tally_columns), PLAIN("ops"), .meanings = op_meanings},
    {TABLE("traces", tally_columns), PLAIN("traces"), .is_tier = true},
    {TABLE("slow", cost_columns), PLAIN("slow")},
    {TABLE("kinds.*", cost_columns), .sources = SOURCES({.counters = "kinds\t{subject}\t{row}"}),
     .topic = "{subject}", .meanings = kind_meanings},
    {TABLE("caches", cache_columns),
     .sources = SOURCES({"hit\t{row}", .column = "hits"}, {"miss\t{row}", .column = "misses"})},
    {TABLE("methods", tally_columns), .key = "{function}@{file}:{line}",
     .sources = SOURCES({.counters = "methods\t{function}\t{file}\t{line}"})},
    {TABLE("sites", cost_columns), .key = "{function} ({file}): {name}",

     .sources = SOURCES({.counters = "sites\t{function}\t{file}\t{name}"})},
    {0}};

static const Metric metrics[] = {
    {"dumps", "Dumps", UNIT_COUNT, .better = BETTER_NEITHER},
    {"ops", "Operations", UNIT_COUNT, .value = {.table = "ops|traces"}},
    {"build", "Build", UNIT_NUMBER, .value = {.counters = "build"}},
    WORK_METRIC,
    {0}};

static const Cost costs[] = {{"ops", "CALL", "count", 100, .area = "calls"},
                             {"ops", "IMPORT", "count", 50, .area = "imports"},
                             {"ops", "*", "count", 10, .area = "the rest"},
                             {"traces", "*", "count", 10, .area = "the rest"},
                             {"slow", "*", "count", 50, .area = "slow paths"},
                             {0}};

static const Symptom symptoms[] = {
    {"slow", "count", .became = "{row} was slow {n} {more} times", .reasons = "kinds.*",
     .reason_noun = "kind", .most = 2,
     .is = "{row} is {share} of the slow paths[; the commonest kind is {reason}]"},
    {"kinds.*", "count", .kind = SYMPTOM_ATTEMPTS, .became = "{row} came {n} {more} times"},
    {"ops", "count", .became = "{row} ran {n} {more} times"},
    {"traces", "count", .became = "{row} ran {n} {more} times"},
    {"caches", "misses", .cost = 50, .became = "{row} missed {n} {more} times",
     .beside = "hit_rate"},
    {"methods", "count", .cost = 50, .became = "{row} was called {n} {more} times"},
    {0}};

static const Schema schema = {"toy",
                              "Toy",
                              tables,
                              metrics,
                              symptoms,
                              .costs = costs,
                              .unseen_work = "toys",
                              .yardsticks = {"ops"},
                              .work_table = "ops"};

/* The counter `cut` is the most that an unlisted method may have. */
static void tabulate_toy(Section *section, const VmData *data, const Symbols *symbols)
{
    (void)symbols;
    tabulate_counters(section, &data->counters);
    if (counters_has(&data->counters, "cut"))
        table_add_unlisted(section_table(section, "methods"), NULL,
                           (double)counters_get(&data->counters, "cut"));
    tabulate_figures(section, data);
}

const Vm toy_vm = {&schema, .tabulate = tabulate_toy};

static void fill_run(Run *run, const Vm *vm, const char *label, const char *counters)
{
    run->label = memory_copy_string(label);
    VmData *data = repetition_data(run_repetition(run, NULL, NULL), vm->schema->id);
    data->dumps = 1;
    for (Text rest = text_of(counters); rest.size;) {
        Text name;
        Text digits;
        uint64_t value = 0;
        ck_assert(text_split_last(text_trim(text_take_field(&rest, ';')), "=", &name, &digits) &&
                  text_to_number(digits, &value));
        char *copy = arena_copy(&run->arena, name);
        for (char *at = strpbrk(copy, "/\\"); at; at = strpbrk(at + 1, "/\\"))
            *at = *at == '/' ? '\t' : '/';
        counters_add(&data->counters, text_of(copy), value, MERGE_SUM);
    }
    ck_assert(run_finish(run, &(Error){0}));
}

Report toy_report(const Vm *vm, const char *base, const char *head)
{
    Run runs[2] = {{0}, {0}};
    fill_run(&runs[0], vm, "base", base);
    if (head)
        fill_run(&runs[1], vm, "head", head);
    Report report = {0};
    Error error = {0};
    Registry registry = {&vm, 1, 1};
    Comparison comparison = {&registry, runs, .run_count = head ? 2 : 1};
    ck_assert_msg(report_build(&report, &comparison, &error), "%s", error.text);
    run_release(&runs[0]);
    run_release(&runs[1]);
    return report;
}

void assert_findings(Report report, const char *expected)
{
    Buffer found = {0};
    for (size_t i = 0; i < report.findings.count; i++) {
        const Finding *finding = &report.findings.items[i];
        buffer_format(&found, "%s%s%s%s", i ? "; " : "", tone_word(finding->tone),
                      finding->tone == TONE_NEUTRAL ? "" : " ", finding->row);
    }
    ck_assert_str_eq(buffer_string(&found), expected);
    buffer_release(&found);
    report_release(&report);
}

static int compare_keys(const void *a, const void *b)
{
    return strcmp((*(Row *const *)a)->key, (*(Row *const *)b)->key);
}

void assert_rows(Report report, const char *table, const char *expected)
{
    Table *rows = section_find_table(report.sections.items[0], table);
    ck_assert_ptr_nonnull(rows);
    LIST_SORT(rows->rows, compare_keys);
    Buffer found = {0};
    for (size_t i = 0; i < rows->rows.count; i++) {
        const Row *row = rows->rows.items[i];
        buffer_format(&found, "%s%s", i ? "; " : "", row->key);
        for (const Cell *cell = row->cells; cell < row->cells + report.runs.count; cell++) {
            if (cell->has_bound || cell->kind != CELL_NULL)
                buffer_format(&found, cell->has_bound ? " <%g" : " %g",
                              cell->has_bound ? cell->at_most : cell_number(cell));
            else
                buffer_add_string(&found, " ?");
        }
    }
    ck_assert_str_eq(buffer_string(&found), expected);
    buffer_release(&found);
    report_release(&report);
}

void assert_prose(const char *prose, const char *expected)
{
    Buffer plain = {0};
    buffer_add_plain_prose(&plain, prose);
    ck_assert_str_eq(buffer_string(&plain), expected);
    buffer_release(&plain);
}
