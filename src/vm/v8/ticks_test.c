/* Tests of the profile that the ticks of a log give. */
#include "testing/testing.h"

/* 68 UTF-16 units. `has` starts at offset 12 and `main` at 46; their calls are at 17 and 58. */
#define SOURCE                                                                                     \
    "function has() {\nfind(); // \U0001f600\n}\nfunction main() {\n\n\n\n\n\n\n\nhas();\n}\n\n"
#define LOGGED_SOURCE                                                                              \
    "script-source,1,a.js,function has() {\\nfind(); // \\ud83d\\ude00\\n}\\nfunction main() "     \
    "{\\n\\n\\n\\n\\n\\n\\n\\nhas();\\n}\\n\\n\n"

/* The bytecode of `has` at 0x100 and of `main` at 0x200, and at 0x900 `main` with `has` inlined. */
#define START "v8-version,13,6,233,17,-node.49,0\nprofiler,begin,1000\n"
#define BYTECODE                                                                                   \
    "code-creation,Builtin,2,1,0x5000,64,ArrayIndexOf\n"                                           \
    "code-creation,Builtin,2,1,0x5100,64,InterpreterEntryTrampoline\n"                             \
    "code-creation,RegExp,3,1,0x5200,64,hunter2\n"                                                 \
    "code-creation,JS,9,1,0x80,8, a.js:1:1,0x98,~\ncode-source-info,0x80,1,0,68,C0O0,,\n"          \
    "code-creation,JS,9,1,0x100,64,has a.js:1:13,0xa0,~\n"                                         \
    "code-source-info,0x100,1,12,32,C0O12C4O17,,\n"                                                \
    "code-creation,JS,9,1,0x200,64,main a.js:4:14,0xa8,~\n"                                        \
    "code-source-info,0x200,1,46,66,C0O46C8O58,,\n"
#define CODE                                                                                       \
    BYTECODE                                                                                       \
    "code-creation,JS,12,2,0x900,256,main a.js:4:14,0xa8,*\n"                                      \
    "code-source-info,0x900,1,46,66,C0O46C16O17I0C32O46,F0O58,S0xa0\n"
#define TICK(pc, state, callers) "tick," pc ",0,0,0x0," state callers "\n"
#define IN_HAS TICK("0x5100", "0", ",0x104,0x208")
#define IN_NATIVE_CODE TICK("0x7777", "0", ",0x104,0x208")

static json_t *profile_of(const char *log)
{
    write_file("v8.log", text_of(log));
    json_t *report = run_for_json("summarize v8.log");
    ck_assert_ptr_nonnull(report);
    return report;
}

static json_int_t samples(const json_t *report, const char *table, const char *row)
{
    return json_integer_value(cell_at(report, table, row, "total_samples"));
}

TEST_EACH(lines_come_from_the_log_or_from_a_file_that_still_fits, 6)
{
    /* Node adds 20 units to TypeScript: "\n\n//# sourceURL=a.js". */
    static const struct {
        const char *log, *file, *call;
        json_int_t on_line;
    } cases[] = {{START LOGGED_SOURCE CODE IN_HAS, NULL, "main (a.js:4) -> has", 1},
                 {START CODE IN_HAS, SOURCE, "main (a.js:4) -> has", 1},
                 {START CODE IN_HAS, "\ufeff" SOURCE, "main (a.js:4) -> has", 1},
                 {START CODE "code-source-info,0x80,1,0,89,,,\n" IN_HAS, SOURCE " ",
                  "main (a.js:4) -> has", 1},
                 {START CODE IN_HAS, SOURCE "// longer", "main (a.js) -> has", 0},
                 {START CODE IN_HAS, NULL, "main (a.js:4) -> has", 0}};
    if (cases[each].file)
        write_file("a.js", text_of(cases[each].file));
    json_t *report = profile_of(cases[each].log);
    ck_assert_int_eq(samples(report, "time.calls", cases[each].call), 1);
    ck_assert_int_eq(samples(report, "time.lines", "has (a.js:2)"), cases[each].on_line);
    ck_assert_int_eq(samples(report, "time.lines", "main (a.js:12)"), cases[each].on_line);
    json_decref(report);
}

TEST(an_inlined_function_has_a_frame_even_after_its_code_moved)
{
    /* A return address of 32 belongs to the call before it. */
    json_t *report = profile_of(START LOGGED_SOURCE CODE
                                "code-move,0x900,0x1900\n" TICK("0x5000", "0", ",0x1920"));
    ck_assert_int_eq(samples(report, "time.lines", "main (a.js:12)"), 1);
    ck_assert_int_eq(samples(report, "time.lines", "has (a.js:2)"), 1);
    ck_assert_int_eq(samples(report, "time.calls", "has (a.js:1) -> ArrayIndexOf"), 1);
    json_decref(report);
}

TEST(the_same_addresses_mean_other_functions_once_code_has_changed)
{
    json_t *report = profile_of(START CODE IN_HAS
                                "code-creation,JS,9,1,0x100,64,other a.js:2:1,0xb0,~\n" IN_HAS);
    ck_assert_int_eq(samples(report, "time.calls", "main (a.js:4) -> has"), 1);
    ck_assert_int_eq(samples(report, "time.calls", "main (a.js:4) -> other"), 1);
    json_decref(report);
}

TEST(the_caller_of_a_builtin_without_a_frame_is_put_back)
{
    json_t *report =
        profile_of(START CODE TICK("0x5000", "0", ",0x208") IN_HAS TICK("0x5000", "0", ",0x200"));
    ck_assert_int_eq(samples(report, "time.calls", "has (a.js:1) -> ArrayIndexOf"), 1);
    ck_assert_int_eq(samples(report, "time.calls", "main (a.js:4) -> ArrayIndexOf"), 1);
    json_decref(report);
}

TEST_EACH(a_function_that_is_put_back_gets_what_it_inlined, 2)
{
    /* `main` was seen to reach the built-in through `has`. Then a tick skips `main`. */
#define SKIPS_MAIN                                                                                 \
    TICK("0x5000", "0", ",0x104,0x208,0x80")                                                       \
    TICK("0x200", "0", ",0x80") TICK("0x5000", "0", ",0x80")
    json_t *report = profile_of(each ? START LOGGED_SOURCE CODE SKIPS_MAIN
                                     : START LOGGED_SOURCE BYTECODE SKIPS_MAIN);
    ck_assert_int_eq(samples(report, "time.lines", "has (a.js:2)"), each ? 2 : 1);
    ck_assert_int_eq(samples(report, "time.calls", "main (a.js:4) -> ArrayIndexOf"), each ? 0 : 1);
    json_decref(report);
}

TEST(a_tick_that_lost_the_inlined_function_does_not_speak_against_it)
{
    json_t *report =
        profile_of(START LOGGED_SOURCE CODE TICK("0x5000", "0", ",0x209,0x80") SKIPS_MAIN);
    ck_assert_int_eq(samples(report, "time.lines", "has (a.js:2)"), 2);
    json_decref(report);
}

TEST(the_collector_and_regular_expressions_are_leaves)
{
    json_t *report =
        profile_of(START CODE TICK("0x5200", "0", ",0x104,0x208") TICK("0x7777", "1", ""));
    ck_assert_int_eq(samples(report, "time.calls", "has (a.js:1) -> (regular expression)"), 1);
    ck_assert_int_eq(samples(report, "time.calls", "has (a.js:1) -> (garbage collector)"), 1);
    ck_assert_ptr_null(text_find(run("summarize v8.log -f json").out, "hunter2"));
    json_decref(report);
}

TEST(what_the_probe_does_as_it_starts_is_left_out)
{
    json_t *report = profile_of(
        START CODE
        "code-creation,JS,9,1,0x600,8, /p/node_modules/vmstats/preload.cjs:1:1,0xb0,~\n" TICK(
            "0x104", "0", ",0x604,0x208") IN_HAS);
    ck_assert_int_eq(json_integer_value(cell_at(report, "time.overview", "samples", "value")), 1);
    json_decref(report);
}

TEST(waiting_is_left_out)
{
    json_t *report = profile_of(
        START CODE IN_NATIVE_CODE IN_NATIVE_CODE IN_HAS                                /* work */
            IN_NATIVE_CODE IN_NATIVE_CODE IN_NATIVE_CODE IN_NATIVE_CODE IN_NATIVE_CODE /* blocked */
                TICK("0x7777", "6", "") TICK("0x7777", "7", ",0x104"));
    ck_assert_int_eq(json_integer_value(cell_at(report, "time.overview", "samples", "value")), 3);
    json_decref(report);
}

TEST_EACH(a_tight_loop_in_native_code_is_no_wait, 2)
{
#define SIX_AT_ONE_INSTRUCTION                                                                     \
    IN_NATIVE_CODE IN_NATIVE_CODE IN_NATIVE_CODE IN_NATIVE_CODE IN_NATIVE_CODE IN_NATIVE_CODE
    json_t *report =
        profile_of(each ? START CODE SIX_AT_ONE_INSTRUCTION TICK("0x7780", "0", ",0x104,0x208")
                        : START CODE SIX_AT_ONE_INSTRUCTION TICK("0x7977", "0", ",0x104,0x208"));
    ck_assert_int_eq(json_integer_value(cell_at(report, "time.overview", "samples", "value")),
                     each ? 7 : 1);
    json_decref(report);
}

TEST(a_tick_after_a_long_gap_stands_for_one_interval)
{
    json_t *report = profile_of(START CODE "tick,0x104,50000,0,0x0,0\ntick,0x104,51100,0,0x0,0\n"
                                           "tick,0x104,90000,0,0x0,0,overflow\n");
    ck_assert_int_eq(json_integer_value(cell_at(report, "time.functions", "has (a.js:1)", "self")),
                     3100);
    json_decref(report);
}

TEST_EACH(a_rewritten_script_gives_no_line_to_a_counter_or_a_finding, 2)
{
    write_file("a.js", text_of(each ? SOURCE "// longer" : SOURCE));
    json_t *report = profile_of(START CODE "code-creation,JS,9,1,0x10000,70000, a.js:9:1,0xb0,~\n"
                                           "code-creation,JS,9,1,0x30000,64, a.js:9:1,0xb0,^\n");
    json_t *finding = json_array_get(json_object_get(report, "findings"), 0);
    json_t *place = json_object_get(finding, "place");
    ck_assert_str_eq(json_string_value(json_object_get(place, "function")), "<anon>");
    ck_assert_int_eq(json_integer_value(json_object_get(place, "line")), each ? 0 : 9);
    ck_assert_int_eq(json_integer_value(cell_at(report, "v8.functions", "main (a.js)", "line")),
                     each ? 0 : 4);
    json_decref(report);
}
