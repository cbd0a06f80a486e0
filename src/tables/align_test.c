/* A row keeps one key through a history, however it moves. */
#include "testing/testing.h"
#include "testing/toy_vm.h"
#include "vmstats/tables/align.h"

/* The runs are aligned in this order, and `rows` are those of the last. */
static const struct {
    const char *what, *runs[4], *rows;
} cases[] = {
    {"lines move in every run",
     {"methods/b/a.rb/10=5; methods/b/a.rb/13=9", "methods/b/a.rb/13=5; methods/b/a.rb/16=9",
      "methods/b/a.rb/16=6; methods/b/a.rb/19=8"},
     "b@a.rb:10 6; b@a.rb:13 8"},
    {"a row comes back after a gap",
     {"methods/f/a.rb/1=5", "methods/g/b.rb/1=7", "methods/f/a.rb/4=5"},
     "f@a.rb:1 5"},
    {"two renames",
     {"methods/f/a.rb/1=50", "methods/g/a.rb/1=50", "methods/h/a.rb/1=50"},
     "f@a.rb:1 50"},
    {"but none across a gap",
     {"methods/f/a.rb/1=50", "methods/g/b.rb/1=7", "methods/h/a.rb/1=50"},
     "h@a.rb:1 50"},
    {"a new row stands where another once did",
     {"methods/b/a.rb/10=5", "methods/b/a.rb/20=5", "methods/b/a.rb/20=5; methods/b/a.rb/10=70"},
     "b@a.rb:10 5; b@a.rb:10 (2) 70"},
};

TEST_EACH(a_row_keeps_its_first_key, COUNT_OF(cases))
{
    Aligner *aligner = aligner_new(toy_vm.schema);
    Report report = {0};
    for (const char *const *run = cases[each].runs; *run; run++) {
        report_release(&report);
        report = toy_report(&toy_vm, *run, NULL);
        aligner_align(aligner, report.sections.items[0]);
    }
    aligner_free(aligner);
    assert_rows(report, "methods", cases[each].rows);
}

TEST(each_row_is_found_by_its_new_key)
{
    uint64_t seed = 7;
    Aligner *aligner = aligner_new(toy_vm.schema);
    size_t moved = 0;
    for (size_t run = 0; run < 300; run++) {
        Buffer counters = {0};
        for (size_t i = 1 + random_below(&seed, 12); i > 0; i--) {
            size_t function = random_below(&seed, 3);
            size_t line = 1 + random_below(&seed, 9);
            buffer_format(&counters, "methods/f%zu/a.rb/%zu=%zu%s", function, line,
                          1 + random_below(&seed, 30), i > 1 ? ";" : "");
        }
        Report report = toy_report(&toy_vm, counters.bytes, NULL);
        aligner_align(aligner, report.sections.items[0]);
        const Table *table = section_find_table(report.sections.items[0], "methods");
        for (size_t i = 0; i < table->rows.count; i++) {
            ck_assert_ptr_eq(table_find_row(table, table->rows.items[i]->key),
                             table->rows.items[i]);
            moved += table->rows.items[i]->former_key != NULL;
        }
        report_release(&report);
        buffer_release(&counters);
    }
    ck_assert_uint_gt(moved, 100);
    aligner_free(aligner);
}
