#include "testing/testing.h"
#include "vmstats/base/printable.h"
#include "vmstats/base/scan.h"

#include <stdio.h>

#define INPUTS "testdata/{cpython/3.*,ruby/*_[34]?,dart/*,moarvm/*}/input"

static void assert_fits_a_screen(Result result)
{
    ck_assert_int_eq(result.status, 0);
    ck_assert_uint_le(scan_count_lines(result.out), text_find(result.out, "; YJIT") ? 300 : 150);
    while (result.out.size) {
        Text line = text_take_field(&result.out, '\n');
        if (text_width(line) > 100 || text_ends(line, " "))
            ck_abort_msg("too wide, or ends in a blank: %.*s", TEXT_ARGS(line));
    }
}

TEST_EACH(a_summary_fits_150_lines_of_100_columns, testing_paths(INPUTS)->count)
{
    assert_fits_a_screen(run("summarize %s", testing_paths(INPUTS)->items[each]));
}

TEST_EACH(so_does_a_comparison_of_three_runs, EXAMPLE_COUNT)
{
    const ExamplePair *pair = &example_pairs[each];
    assert_fits_a_screen(
        run("compare %s %s both=%s both=%s", pair->base, pair->head, pair->base, pair->head));
}

TEST_EACH(another_output_does_not_change_the_terminal_view, EXAMPLE_COUNT)
{
    const ExamplePair *pair = &example_pairs[each];
    Buffer alone = {0};
    buffer_add(&alone, run("compare %s %s", pair->base, pair->head).out);
    ck_assert(text_same(run("compare %s %s -o - -o all.json", pair->base, pair->head).out,
                        buffer_text(&alone)));
    buffer_release(&alone);
}

/* A line for each row of the tables in some HTML, with the texts of its cells. */
static Buffer rows_in(const char *command)
{
    return shell("%s | sed '/^<script/,$d; s/<noscript class=\"rest\">.*//' | tr -d '\\n' | awk '{ "
                 "gsub(/<tr/, "
                 "\"\\n&\"); gsub(/<\\/table>/, \"\\n\"); "
                 "print }' | grep '^<tr' |"
                 "sed -E 's/<t[dh]( [^>]*)?>/\t/g; s/<[^>]*>//g; s/&#91;/[/g'",
                 command);
}

static void assert_markdown_has_the_tables_of_the_page(const char *arguments)
{
    ck_assert_int_eq(run("%s --all -o report.md -o report.html", arguments).status, 0);
    Buffer markdown = rows_in("cmark-gfm --unsafe -e table -e strikethrough -e autolink report.md");
    Buffer page = rows_in("cat report.html");
    write_file("markdown.rows", buffer_text(&markdown));
    write_file("page.rows", buffer_text(&page));
    ck_assert_uint_gt(scan_count_lines(buffer_text(&page)), 20);
    ck_assert_msg(text_same(buffer_text(&markdown), buffer_text(&page)), "%s: the rows differ",
                  arguments);
    buffer_release(&markdown);
    buffer_release(&page);
}

TEST_EACH(github_reads_markdown_back_as_the_same_tables, 2 * (size_t)EXAMPLE_COUNT)
{
    const ExamplePair *pair = &example_pairs[each / 2];
    Buffer arguments = {0};
    buffer_format(&arguments, "%s %s %s", each % 2 ? "compare" : "summarize", pair->base,
                  pair->head);
    assert_markdown_has_the_tables_of_the_page(arguments.bytes);
    buffer_release(&arguments);
}

TEST(awkward_names_stay_text_on_github)
{
    assert_markdown_has_the_tables_of_the_page("summarize testdata/awkward-names.log");
    /* GitHub leaves mentions, references and formulas alone only inside code. */
    Buffer outside = shell("cmark-gfm --unsafe -e table -e strikethrough -e autolink report.md |"
                           "sed -E 's/<code>[^<]*<\\/code>//g'");
    static const char *const acts[] = {"@name", "#12",  "$x$", "<img",   "<script",
                                       "<a ",   "<del", "<em", ":smile:"};
    for (size_t i = 0; i < COUNT_OF(acts); i++)
        ck_assert_msg(!text_find(buffer_text(&outside), acts[i]), "%s is live", acts[i]);
    buffer_release(&outside);
}

TEST_EACH(any_budget_holds_and_keeps_what_matters_most, 2)
{
    const char *command = each ? "compare testdata/examples/base testdata/examples/head -f markdown"
                               : "compare testdata/examples/base testdata/examples/head --all";
    size_t whole = run("%s", command).out.size;
    ck_assert_int_eq(run("%s --max-bytes 60", command).status, 2);
    for (size_t budget = 250; budget < whole; budget = budget * 3 / 2) {
        Result result = run("%s --max-bytes %zu", command, budget);
        ck_assert_int_eq(result.status, 0);
        ck_assert_uint_le(result.out.size, budget);
        ck_assert_uint_gt(result.out.size, budget / 3);
        ck_assert(text_find(result.out, "notable changes") &&
                  text_find(result.out, "Left out to fit"));
        ck_assert(budget < 2000 || text_find(result.out, "LOAD_ATTR"));
        write_file("report", result.out);
        Buffer counts = shell("echo $(grep -c '<details' report) $(grep -c '</details' report)");
        Text rest = text_trim(buffer_text(&counts));
        Text opened = text_take_field(&rest, ' ');
        ck_assert(text_same(opened, rest));
        buffer_release(&counts);
    }
}
