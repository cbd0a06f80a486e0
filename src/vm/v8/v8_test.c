/* Tests of V8's logs and traces, on entries that are written by hand. */
#include "testing/testing.h"

#define VERSION "v8-version,13,6,233,17,-node.49,0\n"

/* A function's bytecode at 0x100, and its optimized code at 0x900. */
#define FUNCTION(name_and_place)                                                                   \
    "code-creation,JS,10,1,0x100,64," name_and_place ",0xa0,~\n"                                   \
    "code-creation,JS,13,2,0x900,256," name_and_place ",0xa0,*\n"
#define TOTAL FUNCTION("total /app/shop.js:3:1")
#define MEGAMORPHIC(key) "LoadIC,0x110,3,4,9,P,N,0xb0," key ",,\n"
#define DEOPT "code-deopt,5,256,0x900,-1,20,deopt-eager,</app/shop.js:5:2>,wrong map\n"
#define BAILOUT                                                                                    \
    "[bailout (kind: deopt-eager, reason: not a Smi): begin. deoptimizing 0x1 <JSFunction total "  \
    "(sfi = 0x2)>, 0x3 <Code TURBOFAN>, opt id 0, bytecode offset 7, deopt exit 1]\n"

static json_t *summary_of(const char *log)
{
    write_file("v8.log", text_of(log));
    return run_for_json("summarize v8.log");
}

static json_int_t figure(const json_t *report, const char *table, const char *row,
                         const char *column)
{
    return json_integer_value(cell_at(report, table, row, column));
}

static size_t count_of(const json_t *report, const char *member)
{
    return json_array_size(json_object_get(report, member));
}

static size_t findings_between(const char *base, const char *head)
{
    write_file("base", text_of(base));
    write_file("head", text_of(head));
    json_t *report = run_for_json("compare base head");
    ck_assert_ptr_nonnull(report);
    size_t count = count_of(report, "findings");
    json_decref(report);
    return count;
}

TEST_EACH(names_and_files_are_told_apart, 7)
{
    static const char *const cases[][2] = {
        {FUNCTION("get a,b /my app/x.js:3:1"), "get a,b (x.js)"},
        {FUNCTION("two\nlines /app/x.js:3:1"), "two\\x0alines (x.js)"},
        {FUNCTION(" /app/x.js:1:1"), "<top> (x.js)"},
        {FUNCTION(" /app/x.js:8:1"), "<anon> (x.js:8)"},
        {FUNCTION("f file:///app/a%20b.mjs?v=2:3:1"), "f (a b.mjs)"},
        {FUNCTION("f /app/\\xe9\\ud83d\\ude00.js:3:1"), "f (\u00e9\U0001f600.js)"},
        {FUNCTION("f /app/node_modules/a/node_modules/b/i.js:3:1"), "f (node_modules/b/i.js)"}};
    Buffer log = {0};
    buffer_format(&log, VERSION "%s" MEGAMORPHIC("a"), cases[each][0]);
    json_t *report = summary_of(buffer_string(&log));
    ck_assert_int_eq(figure(report, "v8.functions", cases[each][1], "tier"), 4);
    ck_assert_uint_eq(count_of(report, "warnings"), 0);
    json_decref(report);
    buffer_release(&log);
}

TEST(a_deopt_in_inlined_code_goes_to_the_narrowest_function)
{
    json_t *report = summary_of(
        VERSION TOTAL "code-source-info,0x100,1,0,900,,,\n"
                      "code-creation,JS,10,3,0x200,64,tax /app/shop.js:4:1,0xa8,~\n"
                      "code-source-info,0x200,1,10,30,,,\n"
                      "code-move,0x900,0x2000\n"
                      "code-deopt,5,256,0x2000,0,20,deopt-eager,</app/shop.js:5:2> inlined at "
                      "</app/shop.js:9:1>,wrong map\n");
    ck_assert_int_eq(figure(report, "v8.deopts", "tax (shop.js): wrong map", "line"), 5);
    ck_assert_int_eq(figure(report, "v8.functions", "total (shop.js)", "deopts"), 1);
    json_decref(report);
}

TEST(packages_get_findings_only_in_a_run_without_own_files)
{
#define IN_A_PACKAGE VERSION FUNCTION("f /app/node_modules/a/i.js:3:1") MEGAMORPHIC("price")
    json_t *alone = summary_of(IN_A_PACKAGE);
    json_t *used =
        summary_of(IN_A_PACKAGE "code-creation,JS,10,4,0x2000,9, /app/a.js:1:1,0xc0,~\n");
    ck_assert_uint_eq(count_of(alone, "findings"), 1);
    ck_assert_uint_eq(count_of(used, "findings"), 0);
    json_decref(alone);
    json_decref(used);
}

TEST(computed_keys_are_not_kept)
{
    write_file("log", text_of(VERSION TOTAL "KeyedLoadIC,0x110,3,4,9,P,N,0xb0,card-4242,,\n"));
    Result result = run("summarize log -f json");
    ck_assert_ptr_nonnull(text_find(result.out, "total (shop.js): load []"));
    ck_assert_ptr_null(text_find(result.out, "card-4242"));
}

TEST(a_trace_beside_a_log_is_left_out)
{
    write_file("run/v8.log", text_of(VERSION TOTAL DEOPT));
    write_file("run/stdout.txt", text_of(BAILOUT));
    json_t *report = run_for_json("summarize run");
    ck_assert_int_eq(figure(report, "v8.overview", "deopts", "value"), 1);
    ck_assert_ptr_null(cell_at(report, "v8.reasons", "not a Smi", "count"));
    ck_assert_uint_eq(count_of(report, "warnings"), 1);
    json_decref(report);
}

TEST(a_verbose_trace_gives_file_and_line)
{
    json_t *report = summary_of("output " BAILOUT "  ;;; deoptimize at </app/shop.js:5:2>\n");
    ck_assert_int_eq(figure(report, "v8.deopts", "total (shop.js): not a Smi", "line"), 5);
    json_decref(report);
}

TEST_EACH(a_log_that_is_not_whole_is_told, 4)
{
    static const char *const cases[][2] = {{VERSION TOTAL "LoadIC,0x110,3,4", "is cut off"},
                                           {VERSION TOTAL "LoadIC,0x110,3,4\n", "damaged line"},
                                           {TOTAL DEOPT, "lacks its start"},
                                           {VERSION DEOPT, "--log-code"}};
    write_file("log", text_of(cases[each][0]));
    Result result = run("summarize log");
    ck_assert_int_eq(result.status, 0);
    ck_assert_ptr_nonnull(text_find(result.err, cases[each][1]));
}

TEST(another_vms_dump_may_follow_a_log)
{
    json_t *report = summary_of(VERSION TOTAL "[TRACE   1 a.lua:1 loop]\n");
    ck_assert_int_eq(figure(report, "luajit.overview", "traces", "value"), 1);
    json_decref(report);
}

TEST(a_megamorphic_access_is_a_finding_unless_it_moved)
{
    const char *base = VERSION TOTAL MEGAMORPHIC("price");
    ck_assert_uint_eq(findings_between(base, VERSION TOTAL MEGAMORPHIC("price") MEGAMORPHIC("tax")),
                      1);
    ck_assert_uint_eq(
        findings_between(base, VERSION FUNCTION("sum /ci/cart.js:30:1") MEGAMORPHIC("price")), 0);
}

#define FIVE_DEOPTS DEOPT DEOPT DEOPT DEOPT DEOPT

TEST(a_deopt_loop_is_a_finding_unless_half_of_it_was_there)
{
    const char *head = VERSION TOTAL FIVE_DEOPTS FIVE_DEOPTS;
    ck_assert_uint_eq(findings_between(VERSION TOTAL DEOPT, head), 1);
    ck_assert_uint_eq(findings_between(VERSION TOTAL FIVE_DEOPTS, head), 0);
    ck_assert_uint_eq(findings_between(VERSION TOTAL, VERSION TOTAL FIVE_DEOPTS), 0);
}

TEST_EACH(a_trace_that_a_console_wrapped_is_read, 3)
{
    static const size_t widths[] = {40, 80, 120};
    Buffer trace = {0};
    for (Text rest = text_of(BAILOUT); rest.size;) {
        Text line = {rest.at, rest.size < widths[each] ? rest.size : widths[each]};
        buffer_format(&trace, "%.*s\n", TEXT_ARGS(line));
        rest = text_after(rest, line.size);
    }
    json_t *report = summary_of(buffer_string(&trace));
    ck_assert_int_eq(figure(report, "v8.deopts", "total (?): not a Smi", "count"), 1);
    ck_assert_uint_eq(count_of(report, "warnings"), 0);
    json_decref(report);
    buffer_release(&trace);
}

TEST(a_cut_anywhere_in_an_entry_of_a_trace_is_told)
{
    for (size_t size = sizeof BAILOUT; size < 2 * sizeof BAILOUT - 3; size += 7) {
        write_file("trace", (Text){BAILOUT BAILOUT, size});
        ck_assert_ptr_nonnull(text_find(run("summarize trace").err, "ends inside a line"));
    }
}

TEST(the_trace_of_an_old_version_is_refused_by_name)
{
    write_file("trace", text_of("[deoptimizing (DEOPT eager): begin 0x1 <JSFunction f (sfi = 0x2)> "
                                "(opt #2) @1, FP to SP delta: 48, caller sp: 0x3]\n"));
    Result result = run("summarize trace");
    ck_assert_int_eq(result.status, 2);
    ck_assert_ptr_nonnull(text_find(result.err, "older V8"));
}

TEST(the_log_of_node_14_is_read)
{
    json_t *report = summary_of(
        "v8-version,8,4,371,23,-node.87,0\n" TOTAL "LoadIC,0x110,4,9,P,N,0xb0,price,,\n"
        "code-deopt,5,256,0x900,0,20,eager,</app/shop.js:5:2> inlined at </app/shop.js:9:1>,wrong "
        "map\n" DEOPT);
    ck_assert_int_eq(figure(report, "v8.sites", "total (shop.js): load .price", "line"), 4);
    ck_assert_int_eq(figure(report, "v8.deopts", "total (shop.js): wrong map", "count"), 2);
    json_decref(report);
}

TEST_EACH(what_a_log_could_not_see_is_unknown, 6)
{
    static const struct {
        const char *log, *figure;
        bool is_known;
    } cases[] = {
        {VERSION TOTAL DEOPT, "megamorphic", false},
        {VERSION TOTAL, "deopts", false},
        {VERSION TOTAL MEGAMORPHIC("a"), "deopts", true},
        {VERSION TOTAL TOTAL TOTAL TOTAL MEGAMORPHIC("a"), "deopts", false},
        {VERSION TOTAL TOTAL TOTAL TOTAL MEGAMORPHIC("a") DEOPT, "deopts", true},
        {VERSION FUNCTION("f node:internal/url:3:1") MEGAMORPHIC("a"), "megamorphic", false}};
    json_t *report = summary_of(cases[each].log);
    ck_assert_ptr_nonnull(report);
    ck_assert(json_is_integer(cell_at(report, "v8.overview", cases[each].figure, "value")) ==
              cases[each].is_known);
    json_decref(report);
}

/* From some number on, repeated misses are counted without being parsed. */
TEST(many_misses_follow_their_code_when_it_is_replaced)
{
    Buffer log = {0};
    buffer_add_string(&log, VERSION TOTAL);
    for (unsigned i = 0; i < 4000; i++) {
        if (i == 3000)
            buffer_add_string(&log, FUNCTION("other /app/shop.js:9:1"));
        buffer_format(&log, "LoadIC,0x000000000110,%u,4,9,N,N,0x%x,%s,,\n", 1000 + i,
                      0xb00 + i / 50, i % 10 ? "price" : "grams");
    }
    json_t *report = summary_of(buffer_string(&log));
    ck_assert_int_eq(figure(report, "v8.sites", "total (shop.js): load .price", "misses"), 2700);
    ck_assert_int_eq(figure(report, "v8.sites", "total (shop.js): load .price", "shapes"), 60);
    ck_assert_int_eq(figure(report, "v8.sites", "other (shop.js): load .grams", "misses"), 100);
    ck_assert_int_eq(figure(report, "v8.overview", "ic_events", "value"), 4000);
    json_decref(report);
    buffer_release(&log);
}
