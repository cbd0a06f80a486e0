/* Records shell scripts that pose as VMs, so that none need be installed. */
#include "testing/testing.h"

#include <sys/stat.h>

/* A CPython with one site, as the probe would leave it. */
#define LEAVE_SITE                                                                                 \
    "printf 'vmstats-sites 3.13 stock\\nvmstats-site 12 LOAD_ATTR loads .value | price | "         \
    "shop.py:2\\n' >\"${PYTHONPATH%%:*}/../dumps/sites-$$\"\n"

#define SAME_COUNTERS                                                                              \
    "jq -s 'map(.tables | with_entries(select(.key | test(\"^time\") | not))) | .[0] == .[1]' "    \
    "a.json b.json"

#define UNTIL_CLEAN "while [ \"$(ls tmp)\" ]; do sleep 0.02; done\n"
#define UNTIL_READY "until [ -e ready ]; do sleep 0.02; done\n"

static void write_program(const char *name, const char *body)
{
    Buffer path = {0};
    Buffer script = {0};
    buffer_format(&path, "bin/%s", name);
    buffer_format(&script,
                  "#!/bin/sh\ncase $1 in --version | --disable=*)\n"
                  "echo 'Fake 3.13.5'; echo show_debug_counters; exit; esac\n%s",
                  body);
    write_file(path.bytes, buffer_text(&script));
    ck_assert_int_eq(chmod(path.bytes, 0700), 0);
    buffer_release(&path);
    buffer_release(&script);
}

/* Runs the script with those programs first in PATH. It must leave no temporary file. */
static void assert_prints(const char *script, const char *wanted)
{
    Buffer output = shell("mkdir -p tmp; export PATH=\"$PWD/bin:$PATH\" TMPDIR=\"$PWD/tmp\"\n"
                          "unset PYTHONPATH PYTHONHASHSEED JAVA_TOOL_OPTIONS\n%s\nls tmp",
                          script);
    ck_assert_str_eq(buffer_string(&output), wanted);
    buffer_release(&output);
}

TEST(passes_arguments_and_streams_untouched)
{
    write_program("python3", "printf '<%s>' \"$@\"; cat; echo mine >&2\n" LEAVE_SITE);
    assert_prints("echo in | vmstats record -o a.json -- python3 'a b' '$(touch x);*' '' -f 2>err\n"
                  "echo $?; sed 1d err; ls x 2>/dev/null",
                  "<a b><$(touch x);*><><-f>in\n0\nmine\n");
}

TEST(saves_the_name_and_version_but_no_argument_or_variable)
{
    write_program("python3", LEAVE_SITE);
    assert_prints("KEY=hunter2 vmstats record -o a.json -- bin/python3 --password=hunter2 2>err\n"
                  "jq -c '.runs[0].tags' a.json; cat a.json err | grep -c hunter2",
                  "{\"command\":\"python3\",\"version\":\"3.13.5\"}\n0\n");
}

TEST(keeps_standard_output_for_a_report_that_a_program_reads)
{
    write_program("python3", "echo mine\n" LEAVE_SITE);
    assert_prints("vmstats record -f json -- python3 2>err | jq -r .format; grep -c mine err\n"
                  "vmstats record -- python3 2>err | sed -n 1p",
                  "vmstats-report\n1\nmine\n");
}

TEST(keeps_the_users_own_settings)
{
    write_program("python3", "echo \"$PYTHONHASHSEED ${PYTHONPATH#*probes}\"\n" LEAVE_SITE);
    write_program("java", "echo \"${JAVA_TOOL_OPTIONS%% -XX:LogFile*}\"\n");
    assert_prints(
        "vmstats record -o a.json -- python3 2>err\n"
        "PYTHONHASHSEED=7 PYTHONPATH=lib vmstats record -o a.json -- python3 2>err\n"
        "JAVA_TOOL_OPTIONS=-XX:+BackgroundCompilation vmstats record -o a.json -- java 2>err",
        "0 \n7 :lib\n-XX:+BackgroundCompilation -XX:+UnlockDiagnosticVMOptions "
        "-XX:+LogCompilation\n");
}

TEST(tells_the_vm_from_the_first_line_or_asks)
{
    write_program("python3", LEAVE_SITE);
    write_program("build", "python3\n");
    write_file("bin/tool", text_of("#!/usr/bin/env -S A=1 python3 -u\n"));
    assert_prints("chmod +x bin/tool; vmstats record -o a.json -- tool 2>err; echo $?\n"
                  "vmstats record -- build 2>err; echo $?; grep -c 'name it with --vm' err\n"
                  "vmstats record --vm cpython -o a.json -- build 2>err; echo $?\n"
                  "vmstats record -- absent 2>&1",
                  "0\n2\n1\n0\nvmstats: absent: no such command; check its name and PATH\n");
}

TEST(inserts_arguments_directly_and_behind_a_launcher)
{
    write_program("dart", "printf '<%s>' \"$@\" | sed 's/--extra[^>]*/FLAGS/'; echo\n");
    write_program("build", "dart pub get; dart compile exe 'a b.dart' '$HOME'\n");
    assert_prints("vmstats record -o a.json -- dart compile exe 'a b.dart' 2>err\n"
                  "vmstats record --vm dart -o a.json -- build 2>err",
                  "<compile><exe><-v><FLAGS><a b.dart>\n<pub><get>\n"
                  "<compile><exe><-v><FLAGS><a b.dart><$HOME>\n");
}

TEST(survives_a_version_manager_that_searches_the_path_again)
{
    write_program("real/node", "echo \"$@\" | grep -o -e --log-deopt -e app.js\n");
    write_program("node", "PATH=$(echo \"$PATH\" | sed \"s|$PWD/bin:|$PWD/bin/real:|\")\n"
                          "exec node \"$@\"\n");
    write_program("npm", "node app.js\n");
    assert_prints(
        "vmstats record -o a.json -- npm 2>err; vmstats record -o a.json -- node app.js 2>err",
        "--log-deopt\napp.js\n--log-deopt\napp.js\n");
}

TEST(passes_standard_error_on_as_it_comes)
{
    write_program("ruby",
                  "printf 'Name? ' >&2\n" UNTIL_READY "cat testdata/examples/ruby-base.log >&2\n");
    assert_prints("touch err; vmstats record -o a.json -- ruby 2>err &\n"
                  "until grep -q Name err; do sleep 0.02; done; touch ready; wait $!; echo $?\n"
                  "grep -c RUBY_DEBUG err",
                  "0\n0\n");
}

static const struct {
    const char *vm, *dump;
    int other_lines; /* that the program printed around it */
} dumps_on_stderr[] = {{"ruby", "testdata/samples/ruby/base/*", 1},
                       {"dart", "testdata/samples/dart/base/*", 3}};

TEST_EACH(takes_a_whole_dump_out_of_standard_error, COUNT_OF(dumps_on_stderr))
{
    write_program("vm", "{ echo before; cat dump; echo 'rows: 5'; } >&2\n");
    Buffer script = {0};
    buffer_format(&script,
                  "gzip -cdf %s >dump; vmstats summarize dump --all -o a.json\n"
                  "vmstats record --vm %s --all -o b.json -- vm 2>err; sed -n '2p;$p' err\n"
                  "echo $(($(wc -l <err) - 3 - %d))\n" SAME_COUNTERS,
                  dumps_on_stderr[each].dump, dumps_on_stderr[each].vm,
                  dumps_on_stderr[each].other_lines);
    assert_prints(script.bytes, "before\nrows: 5\n0\ntrue\n");
    buffer_release(&script);
}

TEST(reads_any_counters_from_standard_error_and_leaves_them_there)
{
    write_program("vm", "printf 'calls: 12\\nmisses: 3\\n' >&2\n");
    assert_prints(
        "vmstats record --vm counters -f csv -- vm 2>err | grep -c 'misses.*,3'; sed 1d err",
        "1\ncalls: 12\nmisses: 3\n");
}

TEST(reports_a_command_that_failed_with_status_3)
{
    write_program("python3", LEAVE_SITE "[ $1 = exit ] && exit 7; kill -9 $$\n");
    assert_prints("for how in exit kill; do vmstats record -o a.json -- python3 $how 2>err\n"
                  "echo $?; jq -r '.warnings[]' a.json | grep -o 'status 7\\|signal 9'; done",
                  "3\nstatus 7\n3\nsignal 9\n");
}

TEST(has_the_time_and_says_why_there_are_no_counters)
{
    write_program("python3", "sleep 0.2\n");
    assert_prints("vmstats record -o a.json -- python3 2>err; echo $?\n"
                  "grep -c 'gave no counters' err\n"
                  "jq '.tables[\"time.overview\"].rows | .wall.value >= 200000 and .cpu.value < "
                  "150000' a.json",
                  "0\n1\ntrue\n");
}

TEST(keeps_a_good_report_from_a_command_that_fails)
{
    write_program("python3", LEAVE_SITE "exit $1\n");
    assert_prints("for status in 7 8 0 9; do vmstats record -o a.json -- python3 $status 2>err\n"
                  "grep -o 'status [0-9]' a*.json | uniq; done",
                  "status 7\nstatus 8\na.failed.json:status 9\n");
}

TEST(keeps_dumps_that_were_not_reported)
{
    write_program("python3", LEAVE_SITE "exit 1\n");
    assert_prints(
        "vmstats record --strict -o a.json -- python3 2>err; echo $?\n"
        "$(sed -n 's/.*read them with: //p' err) -f json 2>log | jq '.runs[0].vms[0].dumps'\n"
        "rm -r tmp/vmstats-dumps-*",
        "2\n1\n");
}

TEST(saves_dumps_that_the_kept_folder_cannot_take)
{
    write_program("python3", LEAVE_SITE "rmdir kept; touch kept\n");
    assert_prints("vmstats record --keep kept -- python3 2>err; echo $?\n"
                  "cat \"$(sed -n 's/.* are in //p' err)\"/sites-* | grep -c LOAD_ATTR\n"
                  "rm -r tmp/vmstats-dumps-*",
                  "2\n1\n");
}

TEST(notices_a_dump_that_lacked_room)
{
    write_program("python3", LEAVE_SITE "yes '' >>\"${PYTHONPATH%%:*}/../dumps/sites-$$\"; true\n");
    assert_prints("ulimit -f 200; vmstats record -o a.json -- python3 2>err\n"
                  "jq -r '.warnings[].text' a.json | grep -c 'lack of room'",
                  "1\n");
}

TEST(gives_each_repetition_what_came_from_a_pipe)
{
    write_program("python3", "head -c $1 | wc -c | tr -d ' '\n" LEAVE_SITE);
    assert_prints("seq 30000 | vmstats record --repeat 2 -o a.json -- python3 999999 2>err\n"
                  "yes | vmstats record --repeat 2 -o a.json -- python3 5 2>err",
                  "168894\n168894\n5\n5\n");
}

TEST(keeps_the_order_of_two_streams_in_one_file)
{
    write_program("ruby", "for n in $(seq 500); do echo $n; echo $n >&2; done\n");
    assert_prints("ruby >plain 2>&1; vmstats record -o a.json -- ruby >log 2>&1\n"
                  "grep -v ^vmstats: log | cmp - plain",
                  "");
}

TEST(passes_on_a_signal_that_stops_nothing)
{
    write_program("python3", "trap 'echo got it; got=1' USR1; kill -USR1 $1\n"
                             "until [ \"$got\" ]; do sleep 0.02; done\n" LEAVE_SITE);
    assert_prints("sh -c 'exec vmstats record -o a.json -- python3 $$' 2>err; echo $?",
                  "got it\n0\n");
}

TEST(refuses_a_bad_output_before_it_runs_anything)
{
    write_program("python3", "echo ran\n" LEAVE_SITE);
    assert_prints("vmstats record -o absent/a.json -- python3 2>err; echo $?\n"
                  "vmstats record --fail-if 'v8.*/*/* > 1' -- python3 2>err; echo $?\n"
                  "mkdir old; echo mine >old/file\n"
                  "vmstats record --keep old -- python3 2>err; echo $?; cat old/file",
                  "2\n2\n2\nmine\n");
}

/* The server signals us alone, or as a terminal does, our whole group. */
TEST_EACH(stops_a_server_with_one_signal_and_reports, 2)
{
    write_program("python3", "trap 'echo stopping; stop=1' TERM; kill -TERM $1\n"
                             "until [ \"$stop\" ]; do sleep 0.02; done; sleep 0.3\n" LEAVE_SITE);
    Buffer script = {0};
    buffer_format(
        &script,
        "perl -e 'setpgrp; exec @ARGV, \"%s$$\"' vmstats record -o a.json -- python3 2>err\n"
        "echo $?; jq -r '.warnings[]' a.json | grep -c 'was interrupted'",
        each ? "-" : "");
    assert_prints(script.bytes, "stopping\n3\n1\n");
    buffer_release(&script);
}

TEST(takes_the_command_and_its_folder_along_in_a_sigkill)
{
    write_program("python3", "ls tmp | wc -l | tr -d ' '; kill -9 $1; exec sleep 60\n");
    assert_prints("{ sh -c 'exec vmstats record -- python3 $$'; } 2>err | cat\n" UNTIL_CLEAN,
                  "1\n");
}

TEST(counts_only_its_own_dumps_beside_a_second_recording)
{
    write_program("python3", LEAVE_SITE "touch $1; until [ -e a -a -e b ]; do sleep 0.02; done\n");
    assert_prints("for each in a b; do vmstats record -o $each.json -- python3 $each 2>err & done\n"
                  "wait; jq '.runs[0].vms[0].dumps' a.json b.json",
                  "1\n1\n");
}

TEST(keeps_repetitions_that_summarize_reads_alike)
{
    write_program("python3", "cat\n" LEAVE_SITE);
    assert_prints(
        "echo in >input\n"
        "vmstats record --repeat 3 --keep \"it's/kept\" -o a.json -- python3 <input 2>err\n"
        "grep -c 'repetition . of 3' err; ls \"it's/kept\"\n"
        "vmstats summarize --repeats \"it's/kept\" -o b.json\n"
        "jq -s '.[0].tables == .[1].tables' a.json b.json; jq '.runs[0].repetitions' a.json",
        "in\nin\nin\n3\n1\n2\n3\ntrue\n3\n");
}

/* The two folders are compared from elsewhere, after the source has gone. */
TEST(keeps_what_tells_which_functions_changed)
{
    write_program("python3",
                  "printf 'vmstats-time 1\\nfile 1 %s\\nfunction 1 1 1 0 work\\nstack %d %d 1:2\\n"
                  "cpu %d\\nvmstats-time-end\\n' \"$PWD/app.py\" $1 ${1}000 ${1}000 "
                  ">\"${PYTHONPATH%%:*}/../dumps/time\"\n" LEAVE_SITE);
    assert_prints(
        "for work in 100 900; do mkdir p$work; cd p$work\n"
        "printf 'def work():\\n    %s\\n' $work >app.py\n"
        "vmstats record --keep ../$work -o ../$work.json -- python3 $work 2>../err; cd ..; done\n"
        "rm -r p100 p900; vmstats compare --all -o a.json a=100.json b=900.json\n"
        "vmstats compare --all -o b.json a=100 b=900\n"
        "jq -s 'map([.tables, .findings, .runs[].vms[].dumps]) | .[0] == .[1]' a.json b.json\n"
        "jq -c '.findings[0] | [.place.file, .changed]' b.json",
        "true\n[\"app.py\",true]\n");
}

TEST(leaves_a_failed_repetition_out_of_the_medians)
{
    write_program("python3", LEAVE_SITE "echo >>runs; [ $(wc -l <runs) -lt 3 ]\n");
    assert_prints("vmstats record --repeat 5 -o a.json -- python3 2>err; echo $?\n"
                  "jq '.runs[0].repetitions' a.json; grep -c 'in repetition 3 of 5' err",
                  "3\n2\n1\n");
}

#ifdef __linux__
TEST(waits_for_a_process_that_outlives_its_launcher)
{
    write_program("python3", "{ sleep 0.2\n" LEAVE_SITE "} &\n");
    assert_prints("vmstats record -o a.json -- python3 2>err; echo $?\n"
                  "jq '.runs[0].vms[0].vm' a.json",
                  "0\n\"cpython\"\n");
}

TEST(leaves_its_folders_and_standard_error_to_a_process_that_stays)
{
    write_program("python3", "{ " UNTIL_READY LEAVE_SITE "echo $? >&2; } &\n");
    assert_prints("vmstats record --vm cpython --vm counters -o a.json -- python3 2>err\n"
                  "grep -c 'left processes running' err; touch ready\n" UNTIL_CLEAN
                  "until grep -x '[0-9]' err; do sleep 0.02; done",
                  "1\n0\n");
}

/* Two orphans that each hold 40 MB, and use a third of a second. `cat` waits for both. */
TEST(adds_up_the_time_and_memory_of_all_processes)
{
    write_program("vm", "for n in 1 2; do perl -e '$x = \"x\"; $x x= 4e7; open F, \">$ARGV[0]\";\n"
                        "select $u, $u, $u, 0.02 until -e 1 and -e 2; $end = times + 0.33;\n"
                        "do { 1 for 1 .. 1e4 } while times < $end' $n & done | cat\n");
    assert_prints(
        "vmstats record --vm time -o a.json -- vm 2>err\n"
        "jq -c '.tables[\"time.overview\"].rows | [.cpu.value > 6e5, .memory.value > 8e7]' a.json",
        "[true,true]\n");
}
#endif
