/* How the sources, sums and metrics of a schema become cells. */
#include "testing/testing.h"
#include "testing/toy_vm.h"
#include "vmstats/tables/tabulate.h"
#include "vmstats/tables/template.h"

#include <math.h>

static const Meaning meanings[] = {
    {"part_*", .whole = {.counters = "all|al*"}, .whole_name = "all", .text = "a part"}, {0}};

static const Column of_columns[] = {{"count", "", .unit = UNIT_COUNT},
                                    {"share", "", .unit = UNIT_SHARE},
                                    {"ratio", "", .unit = UNIT_RATIO},
                                    {"of", "", .unit = UNIT_TEXT},
                                    {0}};

static const TableSpec tables[] = {
    {OVERVIEW_TABLE(""), .sources = SOURCES({.counters = "total\t{row}"})},
    {"net", .columns = tally_columns,
     .sources = SOURCES({"in\tlost", .ignored = true}, {.counters = "in\t{row}"},
                        {"out\t{row}", .subtracts = true}, {"spare\t{row}", .skips_zero = true})},
    {"lists", .columns = tally_columns, .key = "{list}/{row}", .share_within = "list",
     .sources = SOURCES({.counters = "list\t{list}\t{row}"})},
    {"parts", .columns = of_columns, .meanings = meanings,
     .sources = SOURCES({.counters = "p\t{row}"})},
    {0}};

static const Metric metrics[] = {
    {"seen", "", .unit = UNIT_COUNT},
    {"twice", "", UNIT_COUNT, .value = {.counters = "in\t*|in\ta"}},
    {"rate", "", UNIT_RATE, .value = {.rows = "seen"}, .over = {.table = "net"}},
    {0}};

static const Schema schema = {"t", "T", tables, .metrics = metrics};
static const Vm vm = {.schema = &schema};

static double figure(const Report *report, const char *table, const char *row, const char *column)
{
    return row_number(section_find_row(report->sections.items[0], table, row), column);
}

TEST(sources_add_subtract_and_skip)
{
    assert_rows(toy_report(&vm, "in/a=5; out/a=7; in/b=2; in/lost=9; spare/c=0; spare/d=1", NULL),
                "net", "a -2; b 2; d 1");
}

TEST(metrics_come_from_sources_counters_and_cells)
{
    assert_rows(toy_report(&vm, "total/seen=2; total/unknown=1; in/a=5; in/b=3", NULL), "overview",
                "rate 0.25; seen 2; twice 8");
}

TEST(a_metric_that_a_run_lacks_is_unknown_there)
{
    assert_rows(toy_report(&vm, "list/x/a=1", "total/seen=2"), "overview", "seen ? 2");
}

TEST(shares_are_of_their_own_whole)
{
    Report report = toy_report(
        &vm, "list/x/a=1; list/x/b=3; list/y/a=5; all=10; p/part_a=4; p/part_b=25; p/other=1",
        NULL);
    ck_assert_double_eq(figure(&report, "lists", "x/a", "share"), 0.25);
    ck_assert_double_eq(figure(&report, "lists", "y/a", "share"), 1);
    ck_assert_double_eq(figure(&report, "parts", "part_a", "share"), 0.4);
    ck_assert_double_nan(figure(&report, "parts", "part_b", "share"));
    ck_assert_double_eq(figure(&report, "parts", "part_b", "ratio"), 2.5);
    ck_assert_double_nan(figure(&report, "parts", "other", "share"));
    report_release(&report);
}

TEST(a_column_that_no_counter_reaches_is_zero)
{
    Report report = toy_report(&toy_vm, "hit/a=3; miss/a=1; hit/b=2", NULL);
    ck_assert_double_eq(figure(&report, "caches", "a", "hit_rate"), 0.75);
    ck_assert_double_eq(figure(&report, "caches", "b", "misses"), 0);
    report_release(&report);
}

TEST(the_work_is_each_count_times_its_first_cost)
{
    Report report = toy_report(&toy_vm, "ops/CALL=2; ops/A=3; slow/X=1", NULL);
    ck_assert_double_eq(figure(&report, "overview", WORK_KEY, "value"), 200 + 30 + 50);
    report_release(&report);
}

TEST(summaries_tell_the_largest_rows_with_their_reasons)
{
    Report report = toy_report(
        &toy_vm, "slow/GET=70; slow/SET=21; slow/X=9; kinds/GET/hooked=5; kinds/GET/other=2", NULL);
    ck_assert_uint_eq(report.findings.count, 2);
    assert_prose(report.findings.items[0].text,
                 "GET is 70.0% of the slow paths; the commonest kind is `hooked`.");
    ck_assert_str_eq(report.findings.items[0].advice, "Unhook it.");
    assert_prose(report.findings.items[1].text, "SET is 21.0% of the slow paths.");
    report_release(&report);
}

static const struct {
    const char *template, *sentence;
    bool is_whole;
} templates[] = {
    {"{row}", "`f` in lib/a.rb:7", true},
    {"`.{function}` ran {count} time{s}, or {~count}", "`.f` ran 1,234,567 times, or 1.2M", true},
    {"{key}[ of {subject}][ at {line}[ {nothing}]]", "f@lib/a.rb:7 at 7", true},
    {"\\[{share}\\] \\{x}", "[100.0%] {x}", true},
    {"because {meaning}", "because ", false},
};

TEST_EACH(templates_fill_in_a_row, COUNT_OF(templates))
{
    Report report = toy_report(&toy_vm, "methods/f/lib\\a.rb/7=1234567", NULL);
    const Row *row = section_find_table(report.sections.items[0], "methods")->rows.items[0];
    Buffer text = {0};
    ck_assert(template_add_sentence(&text, templates[each].template, row, 0, NULL) ==
              templates[each].is_whole);
    assert_prose(buffer_string(&text), templates[each].sentence);
    buffer_release(&text);
    report_release(&report);
}
