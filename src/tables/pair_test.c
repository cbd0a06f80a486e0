/* Which rows of two runs are taken for one. */
#include "testing/testing.h"
#include "testing/toy_vm.h"
#include "vmstats/model/fingerprint.h"
#include "vmstats/rules/rules.h"
#include "vmstats/tables/pair.h"

static const struct {
    const char *what, *table, *base, *head, *rows;
} cases[] = {
    {"a line moves", "methods", "methods/f/a.rb/10=5", "methods/f/a.rb/14=95", "f@a.rb:14 5 95"},
    {"the checkout moves", "methods", "methods/f/main\\a.rb/10=5", "methods/f/pr\\a.rb/10=7",
     "f@pr/a.rb:10 5 7"},
    {"a block lands on its neighbour's line", "methods",
     "methods/b/a.rb/10=5; methods/b/a.rb/14=90", "methods/b/a.rb/14=5; methods/b/a.rb/18=90",
     "b@a.rb:14 5 5; b@a.rb:18 90 90"},
    {"a block is added among others that move", "methods",
     "methods/b/a.rb/10=5; methods/b/a.rb/20=900",
     "methods/b/a.rb/11=70; methods/b/a.rb/13=5; methods/b/a.rb/23=900",
     "b@a.rb:11 0 70; b@a.rb:13 5 5; b@a.rb:23 900 900"},
    {"one of them lands on another's line", "methods",
     "methods/b/a.rb/14=300; methods/b/a.rb/17=100; methods/b/a.rb/19=200",
     "methods/b/a.rb/3=1; methods/b/a.rb/12=600; methods/b/a.rb/15=140; methods/b/a.rb/17=180",
     "b@a.rb:12 300 600; b@a.rb:15 100 140; b@a.rb:17 200 180; b@a.rb:3 0 1"},
    {"or one is removed", "methods", "methods/b/a.rb/3=1; methods/b/a.rb/12=6; methods/b/a.rb/15=9",
     "methods/b/a.rb/15=6; methods/b/a.rb/18=9", "b@a.rb:15 6 6; b@a.rb:18 9 9; b@a.rb:3 1 0"},
    {"but a like distance alone is no move", "methods", "methods/b/a.rb/10=50; methods/b/a.rb/12=5",
     "methods/b/a.rb/10=50; methods/b/a.rb/13=5; methods/b/a.rb/15=1",
     "b@a.rb:10 50 50; b@a.rb:13 5 5; b@a.rb:15 0 1"},
    {"an equal key comes first", "methods", "methods/b/a.rb/10=5",
     "methods/b/a.rb/10=90; methods/b/a.rb/20=5", "b@a.rb:10 5 90; b@a.rb:20 0 5"},
    {"files of one name stay apart", "methods", "methods/f/x\\a.rb/1=5; methods/f/y\\a.rb/1=9",
     "methods/f/x\\a.rb/2=9; methods/f/y\\a.rb/2=5", "f@x/a.rb:2 5 9; f@y/a.rb:2 9 5"},
    {"a rename with the same count", "methods", "methods/f/a.rb/10=100", "methods/g/a.rb/12=103",
     "g@a.rb:12 100 103"},
    {"a rename on the same line", "methods", "methods/f/a.rb/10=100", "methods/g/a.rb/10=300",
     "g@a.rb:10 100 300"},
    {"another count is no rename", "methods", "methods/f/a.rb/10=100", "methods/g/a.rb/12=300",
     "f@a.rb:10 100 0; g@a.rb:12 0 300"},
    {"another file is no rename", "methods", "methods/f/a.rb/10=100", "methods/g/b.rb/10=100",
     "f@a.rb:10 100 0; g@b.rb:10 0 100"},
    {"nor is a function that is still there", "methods", "methods/f/a.rb/10=100",
     "methods/g/a.rb/12=100; sites/f/a.rb/x=1", "f@a.rb:10 100 0; g@a.rb:12 0 100"},
    {"nor are the like rows that end a cut list", "methods", "methods/f/a.rb/10=100; cut=100",
     "methods/g/a.rb/12=103; cut=103", "f@a.rb:10 100 <103; g@a.rb:12 <100 103"},
    {"a rename that one table shows holds for all", "sites",
     "methods/f/a.rb/10=100; sites/f/a.rb/x=9", "methods/g/a.rb/12=100; sites/g/a.rb/x=50",
     "g (a.rb): x 9 50"},
    {"a block is removed, and the next takes its line", "methods",
     "methods/b/a.rb/10=900; methods/b/a.rb/14=5; methods/b/a.rb/21=60; methods/b/a.rb/23=7",
     "methods/b/a.rb/10=5; methods/b/a.rb/17=60; methods/b/a.rb/19=7",
     "b@a.rb:10 5 5; b@a.rb:10 (2) 900 0; b@a.rb:17 60 60; b@a.rb:19 7 7"},
    {"a site keeps what it is about", "sites", "sites/f/a.js/x=9", "sites/f/a.js/y=9",
     "f (a.js): x 9 0; f (a.js): y 0 9"},
    {"a name alone is never renamed", "ops", "ops/OLD=9", "ops/NEW=9", "NEW 0 9; OLD 9 0"},
};

TEST_EACH(rows_pair_as_expected, COUNT_OF(cases))
{
    assert_rows(toy_report(&toy_vm, cases[each].base, cases[each].head), cases[each].table,
                cases[each].rows);
}

TEST(a_rule_finds_a_moved_row_by_either_key)
{
    Report report = toy_report(&toy_vm, "methods/f/a.rb/10=5", "methods/f/a.rb/14=95");
    Rules rules = {0};
    Error error = {0};
    rules_add(&rules, text_of("toy.methods/f@a.rb:10/count > +100%"), "", &error);
    rules_add(&rules, text_of("toy.methods/f@a.rb:14/count > +100%"), "", &error);
    rules_add(&rules, text_of("toy.methods/*/count > +2000%"), "", &error);
    ck_assert(rules_apply(&rules, &report, &error));
    ck_assert_uint_eq(report_failed_rules(&report), 2);
    rules_release(&rules);
    report_release(&report);
}

static double add_random_methods(Buffer *counters, uint64_t *seed)
{
    double sum = 0;
    for (size_t i = 1 + random_below(seed, 12); i > 0; i--) {
        size_t count = 1 + random_below(seed, 30);
        size_t function = random_below(seed, 4);
        size_t folder = random_below(seed, 2);
        buffer_format(counters, "methods/f%zu/%zu\\a.rb/%zu=%zu%s", function, folder,
                      1 + random_below(seed, 5), count, i > 1 ? ";" : "");
        sum += (double)count;
    }
    return sum;
}

TEST(pairing_neither_loses_nor_doubles_a_count)
{
    uint64_t seed = 11;
    for (size_t round = 0; round < 500; round++) {
        Buffer counters[2] = {{0}, {0}};
        double sums[2];
        for (size_t run = 0; run < 2; run++)
            sums[run] = add_random_methods(&counters[run], &seed);
        Report report = toy_report(&toy_vm, counters[0].bytes, counters[1].bytes);
        const Table *table = section_find_table(report.sections.items[0], "methods");
        for (size_t run = 0; run < 2; run++) {
            for (size_t i = 0; i < table->rows.count; i++)
                sums[run] -= cell_number(&table->rows.items[i]->cells[run]);
        }
        ck_assert_msg(sums[0] == 0 && sums[1] == 0, "%s | %s", counters[0].bytes,
                      counters[1].bytes);
        buffer_release(&counters[0]);
        buffer_release(&counters[1]);
        report_release(&report);
    }
}

/* Every block has a count of its own, so that a wrong pair shows as a change. */
TEST_EACH(thousands_of_blocks_that_moved_are_paired, 2)
{
    enum { BLOCKS = 2000, REMOVED_FROM = 100, REMOVED = 300 };
    bool is_evenly_spaced = each;
    uint64_t seed = 3;
    Buffer base = {0};
    Buffer head = {0};
    for (size_t i = 0, line = 1; i < BLOCKS; i++) {
        line += is_evenly_spaced ? 10 : 5 + random_below(&seed, 25);
        size_t count = 1 + random_below(&seed, 1000);
        buffer_format(&base, "%smethods/b/a.rb/%zu=%zu", i ? ";" : "", line, count);
        if (i < REMOVED_FROM || i >= REMOVED_FROM + REMOVED)
            buffer_format(&head, "%smethods/b/a.rb/%zu=%zu", i ? ";" : "",
                          line + (i > BLOCKS / 2 ? 11 : 0) - (i >= REMOVED_FROM ? 1400 : 0), count);
    }
    Report report = toy_report(&toy_vm, base.bytes, head.bytes);
    const Table *table = section_find_table(report.sections.items[0], "methods");
    size_t changed = 0;
    for (size_t i = 0; i < table->rows.count; i++)
        changed += row_changed(table->rows.items[i]);
    ck_assert_uint_eq(table->rows.count, BLOCKS);
    ck_assert_uint_eq(changed, REMOVED);
    buffer_release(&base);
    buffer_release(&head);
    report_release(&report);
}

/* The rows are those of a(), which moved, and of b() and c(), which one run each has. */
TEST_EACH(hashes_of_lines_tell_a_move_from_a_neighbour, 2)
{
    static const char *const texts[] = {"a()\nb()\nc()\n", "new()\na()\nb()\nc()\n"};
    static const char *const counters[] = {"methods/f/a.rb/1=9; methods/f/a.rb/2=2",
                                           "methods/f/a.rb/2=9; methods/f/a.rb/4=2"};
    Places places[2] = {0};
    Report reports[2];
    RowList rows[2] = {0};
    for (size_t run = 0; run < 2; run++) {
        fingerprint_file(&places[run], places_file(&places[run], text_of("a.rb"), text_of("")),
                         text_of(texts[run]));
        reports[run] = toy_report(&toy_vm, counters[run], NULL);
        const Table *table = section_find_table(reports[run].sections.items[0], "methods");
        for (size_t i = 0; i < table->rows.count; i++)
            *LIST_APPEND(rows[run]) = table->rows.items[i];
    }
    size_t *partners =
        pair_rows(&rows[0], &rows[1], (PairingHints){true, {each ? places : NULL, places + 1}});
    ck_assert_uint_eq(partners[0], each ? 0 : 1);
    ck_assert_uint_eq(partners[1], each ? NAME_ABSENT : 0);
    free(partners);
    for (size_t run = 0; run < 2; run++) {
        free(rows[run].items);
        report_release(&reports[run]);
        places_release(&places[run]);
    }
}
