/* Tests of the log's reader and findings, on small logs that are made here. */
#include "element.h"
#include "testing/testing.h"

#define HEADER "<hotspot_log version='160 1'>\n<vm_arguments>\n</vm_arguments>\n<tty>\n"
#define C2_THREAD "<start_compile_thread name='C2 CompilerThread0'/>\n"
#define END "</hotspot_log>\n"

/* A task that has started to parse a.B::run, which may call a.B::work. */
#define TASK(callee_bytes)                                                                         \
    "<task compile_id='9' method='a.B run ()V' blocking='1'>\n"                                    \
    "<klass id='1' name='a.B'/>\n"                                                                 \
    "<method id='2' holder='1' name='run' bytes='9' iicount='1'/>\n"                               \
    "<method id='3' holder='1' name='work' bytes='" callee_bytes "' iicount='5000'/>\n"            \
    "<parse method='2'>\n<bc bci='4'/>\n<call method='3' count='5000'/>\n"
#define INLINED "<inline_success reason='inline (hot)'/>\n"
#define REFUSED "<inline_fail reason='hot method too big'/>\n"
#define DONE "</parse>\n<task_done success='1'/>\n"

static json_t *summary_of(const char *log)
{
    write_file("hotspot.log", text_of(log));
    return run_for_json("summarize hotspot.log");
}

static json_int_t total(const json_t *report, const char *row)
{
    return json_integer_value(cell_at(report, "hotspot.overview", row, "value"));
}

/* On either stream, however the lines are wrapped. */
static bool says(Result result, const char *words)
{
    Buffer text = {0};
    for (size_t i = 0; i < result.out.size; i++) {
        if (!is_blank(result.out.at[i]))
            buffer_add(&text, (Text){&result.out.at[i], 1});
        else if (!text_ends(buffer_text(&text), " "))
            buffer_add_string(&text, " ");
    }
    bool found = text_find(buffer_text(&text), words) || text_find(result.err, words);
    buffer_release(&text);
    return found;
}

TEST_EACH(methods_lose_what_differs_between_runs, 6)
{
    static const char *const cases[][2] = {
        {"a.B &lt;init&gt; (I)V", "a.B::<init>"},
        {"a/B$$Lambda$14/0x0000000800c0 apply ()V", "a.B$$Lambda::apply"},
        {"a.B$$Lambda$3/1289479439 apply ()V", "a.B$$Lambda::apply"},
        {"a.B$$Lambda/0x7f2a apply (La/B;)V", "a.B$$Lambda::apply"},
        {"a.B adds two\\u0009(fast) ()V", "a.B::adds two?(fast)"},
        {"a.\xed\xa0\xbd\xed\xb8\x80 \\ud83d\\ude00\\ud83d ()V", "a.\U0001f600::\U0001f600\ufffd"}};
    Buffer name = {0};
    hotspot_add_method(&name, text_of(cases[each][0]));
    ck_assert_str_eq(buffer_string(&name), cases[each][1]);
    buffer_release(&name);
}

TEST(stable_names_have_no_serial_numbers)
{
    Buffer name = {0};
    hotspot_add_stable_name(&name, text_of("a.B2$1::lambda$run$12 -> $Proxy7::sha256"));
    ck_assert_str_eq(buffer_string(&name), "a.B2$::lambda$run$ -> $Proxy::sha256");
    buffer_release(&name);
}

/* The log was made with -Ddb.password=hunter2-property and --token=hunter2-argument. */
#define WITH_SECRETS "testdata/hotspot/orders-head/input"

TEST_EACH(nothing_of_the_header_but_the_release_is_kept, 4)
{
    static const char *const changes[] = {
        "cat", "sed '/^<\\/properties>/,$d'",             /* cut inside the header */
        "sed 's/^17.*/hunter2 as a release/; /^<tty>/d'", /* damaged */
        "sed 's/^db.password=.*/[TRACE   1 hunter2.lua:1 loop]\\n<release>\\n2hunter2/'"};
    Buffer log = shell("zstd -dc " WITH_SECRETS "/* | %s | tee hotspot.log", changes[each]);
    ck_assert_ptr_nonnull(text_find(buffer_text(&log), "hunter2"));
    Buffer written = shell("vmstats summarize hotspot.log --all -o saved.json -o page.html -o a.md "
                           "-o a.txt 2>&1; cat saved.json page.html a.md a.txt");
    ck_assert_ptr_nonnull(text_find(buffer_text(&written), "HotSpot"));
    ck_assert_ptr_null(text_find(buffer_text(&written), "hunter2"));
    ck_assert_ptr_null(text_find(buffer_text(&written), "LogFile=hotspot.log"));
    ck_assert_int_eq(text_find(buffer_text(&written), "17.0.") != NULL, each != 2);
    buffer_release(&log);
    buffer_release(&written);
}

TEST_EACH(only_the_last_attempt_of_a_finished_c2_task_counts, 5)
{
    static const struct {
        const char *log;
        json_int_t not_inlined;
    } cases[] = {{HEADER C2_THREAD TASK("400") REFUSED DONE END, 1},
                 {HEADER C2_THREAD TASK("400") REFUSED "<failure reason='retry'/>\n" DONE END, 0},
                 {HEADER C2_THREAD TASK("400") REFUSED "<intrinsic id='_min'/>\n" DONE END, 0},
                 {HEADER C2_THREAD "<fragment>\n" TASK("400") REFUSED DONE "</fragment>\n" END, 0},
                 {HEADER "<start_compile_thread name='C1 CompilerThread0'/>\n" TASK("400")
                      REFUSED DONE END,
                  0}};
    json_t *report = summary_of(cases[each].log);
    ck_assert_ptr_nonnull(report);
    ck_assert_int_eq(total(report, "not_inlined"), cases[each].not_inlined);
    json_decref(report);
}

TEST(a_killed_jvm_is_told_and_its_threads_files_are_read)
{
    write_file("logs/hotspot.log", text_of(HEADER "<code_cache_full/>\n<nmethod compile_id='1"));
    write_file("logs/hs_c1_pid2.log", text_of(C2_THREAD TASK("9") INLINED DONE TASK("9")));
    json_t *report = run_for_json("summarize logs");
    ck_assert_int_eq(total(report, "logs"), 1);
    ck_assert_int_eq(total(report, "truncated"), 1);
    ck_assert_int_eq(total(report, "inlined"), 1);
    ck_assert_uint_eq(json_array_size(json_object_get(report, "warnings")), 1);
    json_decref(report);
}

TEST(a_huge_method_is_seen_in_a_c1_task_too)
{
    json_t *report = summary_of(HEADER "<start_compile_thread name='C1 CompilerThread0'/>\n" TASK(
        "8000") DONE TASK("8001") DONE END);
    ck_assert_int_eq(json_integer_value(cell_at(report, "hotspot.huge", "a.B::work", "bytes")),
                     8001);
    json_decref(report);
}

TEST(a_damaged_element_is_told)
{
    write_file("log", text_of(HEADER "<code_cache_full/>\n<nmethod compiler='c2' met>\n" END));
    ck_assert(says(run("summarize log"), "log:6: a damaged line"));
}

TEST(a_huge_method_and_a_failure_are_findings)
{
    write_file("base", text_of(HEADER C2_THREAD TASK("7000") REFUSED DONE END));
    write_file("head",
               text_of(HEADER C2_THREAD TASK("8001") REFUSED DONE TASK(
                   "8001") "<failure reason='out of nodes'/>\n<task_done success='0'/>\n" END));
    ck_assert(says(run("summarize head"), "`a.B::work` is never compiled: its 8,001 bytes"));
    ck_assert(says(run("summarize head"), "gave up on `a.B::run`: out of nodes"));
    ck_assert(says(run("compare base head"), "`a.B::work` is no longer compiled"));
    ck_assert(says(run("compare base head"), "now gives up on `a.B::run`"));
}

TEST_EACH(the_jdk_gets_findings_only_where_its_tool_is_the_program, 3)
{
    static const char *const packages[] = {"com.sun.tools.javac", "java.util",
                                           "com.sun.tools.javac"};
    Buffer log = {0};
    buffer_add_string(&log, HEADER);
    if (each == 2)
        buffer_add_string(&log, "<nmethod compile_id='1' compiler='c1' method='App main ()V'/>\n");
    buffer_add_replacing(&log, text_of(C2_THREAD TASK("400") REFUSED DONE END), "a.B",
                         packages[each]);
    write_file("log", buffer_text(&log));
    ck_assert_int_eq(says(run("summarize log"), "does not inline"), each == 0);
    buffer_release(&log);
}

TEST(inlining_is_judged_only_under_xbatch)
{
    write_file("base", text_of(HEADER C2_THREAD TASK("300") INLINED DONE END));
    write_file("head", text_of(HEADER C2_THREAD TASK("400") REFUSED DONE END));
    ck_assert(says(run("compare base head"), "no longer inlines `a.B::work`"));
    ck_assert(!says(run("compare base head"), "unless java has -Xbatch"));

    Buffer unbatched = shell("sed \"s/ blocking='1'//\" head >unbatched");
    ck_assert(!says(run("compare base unbatched"), "no longer inlines"));
    ck_assert(says(run("compare base unbatched"), "unless java has -Xbatch"));
    buffer_release(&unbatched);
}

TEST_EACH(a_check_that_failed_once_is_no_finding, 3)
{
    static const char *const observed[][2] = {
        {"range_check", "2"}, {"array_check", "52"}, {"range_check", "52"}};
    Buffer log = {0};
    buffer_format(&log, "%s<observe trap='%s' count='%s'/>\n<hot_throw reason='%s'/>\n" DONE END,
                  HEADER C2_THREAD TASK("9") INLINED, observed[each][0], observed[each][1],
                  observed[each][0]);
    write_file("log", buffer_text(&log));
    ck_assert_int_eq(says(run("summarize log"), "throws exceptions"), each == 2);
    buffer_release(&log);
}

#define COMPILED_BY(compiler)                                                                      \
    "<nmethod compile_id='9' compiler='" compiler "' method='a.B run ()V' stamp='2.000'/>\n"

TEST(graal_has_reasons_of_its_own_and_no_inlining)
{
    json_t *report = summary_of(HEADER COMPILED_BY(
        "jvmci") "<uncommon_trap thread='1' reason='null_assert_or_unreached0' compiler='jvmci'>\n"
                 "<jvms bci='4' method='a.B run ()V'/>\n</uncommon_trap>\n" END);
    ck_assert_ptr_nonnull(cell_at(report, "hotspot.trap_reasons", "unreached0", "count"));
    ck_assert(!json_is_integer(cell_at(report, "hotspot.overview", "not_inlined", "value")));
    ck_assert(!says(run("summarize hotspot.log"), "compiled nothing"));
    json_decref(report);
}

TEST(an_old_jdk_has_its_own_version_and_nameless_threads)
{
    json_t *report = summary_of(
        "<hotspot_log version='160 1'>\n<release>\n24.80-b11\n</release>\n<info>\n"
        "VM (24.80-b11) for linux-amd64 JRE (Zulu 7.1) (1.7.0_80-b15), built "
        "on\n</info>\n<tty>\n" COMPILED_BY("C2") "<start_compile_thread thread='1'/>\n" TASK("400")
            REFUSED DONE END);
    ck_assert_int_eq(total(report, "not_inlined"), 1);
    ck_assert(says(run("summarize hotspot.log"), "HotSpot 1.7.0_80-b15"));
    json_decref(report);
}

TEST_EACH(any_part_of_the_printed_text_is_refused_by_name, 2)
{
    write_file("log",
               text_of(each ? "[0.2s][debug][jit,compilation]   42   3   a.B::run (20 bytes)\n"
                            : "410   61   3   a.B::run (27 bytes)   made not entrant\n"));
    ck_assert(says(run("summarize log"), "lacks the reasons for traps"));
}

TEST_EACH(what_was_compiled_before_the_program_began_is_left_out, 2)
{
    json_t *report =
        summary_of(each ? "<hotspot_log since='0002000'>\n<tty>\n" COMPILED_BY("c2") END
                        : "<hotspot_log since='0002001'>\n<tty>\n" COMPILED_BY("c2") END);
    ck_assert_int_eq(total(report, "c2_compilations"), (json_int_t)each);
    ck_assert_ptr_null(cell_at(report, "hotspot.overview", "exceptions", "value"));
    json_decref(report);
}

TEST(a_recording_gives_findings_their_lines)
{
    write_file("dumps/log", text_of(HEADER C2_THREAD TASK("400") REFUSED DONE END));
    write_file("dumps/extras", text_of("vmstats-hotspot-exceptions 16\n"
                                       "vmstats-hotspot-method 12 a.B::run | src/a/B.java\n"
                                       "vmstats-hotspot-bytecode 14 a.B::run | 4\n"));
    ck_assert(says(run("summarize dumps"), "`a.B::run` in src/a/B.java:14 does not inline"));
    json_t *report = run_for_json("summarize dumps");
    ck_assert_int_eq(total(report, "exceptions"), 16);
    json_decref(report);
}
