/* Tests of LuaJIT's log, on lines that are written by hand. */
#include "testing/testing.h"

static json_t *summary_of(const char *log)
{
    write_file("luajit.log", text_of(log));
    return run_for_json("summarize luajit.log");
}

static json_int_t figure(const json_t *report, const char *table, const char *row,
                         const char *column)
{
    return json_integer_value(cell_at(report, table, row, column));
}

static size_t warning_count(const json_t *report)
{
    return json_array_size(json_object_get(report, "warnings"));
}

TEST(names_may_look_like_the_rest_of_a_line)
{
    json_t *report =
        summary_of("loading [TRACE --- (3/1) a -- b at c].lua:2 -- NYI: bytecode 51 at "
                   "nginx(conf:42):7]\n"
                   "[TRACE   1 0x7f00aa:3 stitch C:55d0c0de]\n"
                   "[TRACE   2 (1/stitch) builtin:remove -> 1 tail-recursion]\n");
    ck_assert_int_eq(figure(report, "luajit.starts", "a -- b at c].lua:2", "aborts"), 1);
    ck_assert_int_eq(figure(report, "luajit.starts", "a -- b at c].lua:2", "root_aborts"), 0);
    ck_assert_int_eq(
        figure(report, "luajit.aborts", "nginx(conf:42):7: NYI: bytecode FNEW", "count"), 1);
    ck_assert_int_eq(figure(report, "luajit.stitches", "<chunk>:3: C", "count"), 1);
    ck_assert_int_eq(figure(report, "luajit.starts", "builtin:remove", "traces"), 1);
    ck_assert_int_eq(figure(report, "luajit.links", "tail-recursion", "count"), 1);
    ck_assert_uint_eq(warning_count(report), 0);
    json_decref(report);
}

#define ABORT "[TRACE --- a.lua:1 -- inner loop in root trace]\n"

TEST_EACH(eleven_aborts_between_flushes_are_a_blacklisting, 5)
{
    static const struct {
        const char *after_ten_aborts;
        json_int_t blacklisted;
    } cases[] = {{"", 0},
                 {ABORT, 1},
                 {"[TRACE flush]\n" ABORT, 0},
                 {"[TRACE --- a.lua:1 -- retry recording]\n", 0},
                 {ABORT "[TRACE   1 a.lua:1 loop]\n", 0}};
    Buffer log = {0};
    buffer_add_repeated(&log, ABORT, 10);
    buffer_add_string(&log, cases[each].after_ten_aborts);
    json_t *report = summary_of(buffer_string(&log));
    ck_assert_int_eq(figure(report, "luajit.starts", "a.lua:1", "blacklisted"),
                     cases[each].blacklisted);
    json_decref(report);
    buffer_release(&log);
}

TEST(side_traces_count_at_their_root_until_a_flush)
{
    json_t *report = summary_of("[TRACE   1 a.lua:1 loop]\n"
                                "[TRACE   2 (1/4) a.lua:2 -> 1]\n"
                                "[TRACE   3 (2/0) a.lua:3 -- fallback to interpreter]\n"
                                "[TRACE flush]\n"
                                "[TRACE   1 a.lua:1 loop]\n"
                                "[TRACE   2 (1/4) a.lua:2 -> 1]\n");
    ck_assert_int_eq(figure(report, "luajit.starts", "a.lua:1", "side_traces"), 2);
    ck_assert_int_eq(figure(report, "luajit.overview", "side_traces", "value"), 3);
    json_decref(report);
}

TEST_EACH(a_lone_stitch_is_a_finding_only_beside_a_small_run, 2)
{
    Buffer log = {0};
    buffer_add_repeated(&log, "[TRACE   1 a.lua:1 loop]\n", each ? 200 : 199);
    write_file("base", buffer_text(&log));
    buffer_add_string(&log, "[TRACE   2 a.lua:9 stitch string.match]\n");
    write_file("head", buffer_text(&log));
    json_t *report = run_for_json("compare base head");
    ck_assert_uint_eq(json_array_size(json_object_get(report, "findings")), each ? 0 : 1);
    json_decref(report);
    buffer_release(&log);
}

TEST(the_verdict_says_which_way_was_not_judged)
{
    Buffer log = {0};
    buffer_add_repeated(&log, "[TRACE   1 a.lua:1 loop]\n", 200);
    write_file("large", buffer_text(&log));
    write_file("small", text_of("[TRACE   1 a.lua:1 loop]\n"));
    ck_assert(text_find(run("compare large small -f json").out, "Note: new blacklistings"));
    ck_assert(text_find(run("compare small large -f json").out, "stitches that went away"));
    buffer_release(&log);
}

TEST(a_loggers_trace_level_is_no_dump)
{
    ck_assert_ptr_null(summary_of("[TRACE my_crate] started\n[TRACE 2026-01-01 app] ready]\n"));
}

TEST(jdump_is_refused_with_the_right_flag)
{
    write_file("log", text_of("---- TRACE 1 start a.lua:1\n0005  ADDVV    0   0   4\n"));
    Result result = run("summarize log");
    ck_assert_int_eq(result.status, 2);
    ck_assert_ptr_nonnull(text_find(result.err, "run luajit -jv instead"));
}

TEST(damaged_and_cut_lines_are_told)
{
    json_t *report = summary_of("[TRACE   1 a.lua:1 loop]\n[TRACE   2 a.luhello\n[TRACE   3 a.l");
    ck_assert_int_eq(figure(report, "luajit.overview", "traces", "value"), 1);
    ck_assert_int_eq(figure(report, "luajit.overview", "truncated", "value"), 1);
    ck_assert_uint_eq(warning_count(report), 2);
    json_decref(report);
}

TEST(joined_logs_give_what_their_files_do)
{
#define ONE_LOG                                                                                    \
    ABORT ABORT ABORT ABORT ABORT ABORT "[TRACE   1 a.lua:5 loop]\n[TRACE   2 (1/3) a.lua:6 -> "   \
                                        "1]\n"
    write_file("logs/a", text_of(ONE_LOG));
    write_file("logs/b", text_of(ONE_LOG));
    write_file("logs/c", text_of(ONE_LOG));
    json_t *joined = summary_of(ONE_LOG ONE_LOG ONE_LOG);
    ck_assert_int_eq(figure(joined, "luajit.starts", "a.lua:5", "side_traces"), 1);
    ck_assert_int_eq(figure(joined, "luajit.overview", "blacklisted", "value"), 0);
    assert_same_tables(joined, run_for_json("summarize logs"));
}

TEST(flushes_for_want_of_memory_are_one_finding_that_says_so)
{
#define NO_ROOM "[TRACE --- a.lua:1 -- failed to allocate mcode memory]\n[TRACE flush]\n"
    write_file("log", text_of(NO_ROOM NO_ROOM NO_ROOM));
    Result result = run("summarize log");
    ck_assert_ptr_nonnull(text_find(result.out, "no room for machine code 3 times"));
    ck_assert_ptr_null(text_find(result.out, "maxtrace"));
}
