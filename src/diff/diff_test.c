/* Runs `diff` on small repositories, with a shell script that poses as Python. */
#include "testing/testing.h"

#include <sys/stat.h>

/* It works for as long as the second line of its file says, and leaves a profile of that. */
static const char fake_python[] =
    "#!/bin/sh\n"
    "[ \"$1\" = --version ] && echo 3.13.5 && exit\n"
    "{ read -r line; read -r work; } <\"$1\" || exit 7\n"
    "n=0; while [ $n -lt \"$work\" ]; do n=$((n + 1)); done || exit\n"
    "case $1 in /*) file=$1 ;; *) file=$PWD/$1 ;; esac\n"
    "case ${PYTHONPATH-} in */probes*) dumps=${PYTHONPATH%%:*}/../dumps ;; *) exit 0 ;; esac\n"
    "printf 'vmstats-sites 3.13 stock\\n' >\"$dumps/sites\"\n"
    "printf 'vmstats-time 1\\nfile 1 %s\\nfunction 1 1 1 2 work\\nstack %d %d 1:2\\n"
    "vmstats-time-end\\n' \"$file\" $((work / 20 + 1)) $((work * 50 + 1000)) >\"$dumps/time\"\n";

#define FAST "100"
#define SLOW "20000"

/* Runs the script in a new repository, whose .git it must not change, and must leave no temporary
 * file. `commit WORK` commits a program that takes so long, and `mark` notes the state of .git. */
static void assert_prints(const char *script, const char *wanted)
{
    write_file("bin/python3", text_of(fake_python));
    ck_assert_int_eq(chmod("bin/python3", 0700), 0);
    Buffer output = shell(
        "mkdir tmp repo; export PATH=\"$PWD/bin:$PATH\" TMPDIR=\"$PWD/tmp\" HOME=\"$PWD\"\n"
        "unset PYTHONPATH; exec </dev/null; cd repo; git init -qb main\n"
        "git config user.name a; git config user.email a@b.invalid\n"
        "program() { printf 'def work():\\n    %%s\\n' $1 >app.py; }\n"
        "commit() { program $1; echo \"$2\" >>notes; git add -A; git commit -qm \"${2:-$1}\"; }\n"
        "state() { find . -type f -exec cksum {} + | sort; }\n"
        "mark() { state >../before; }\n"
        "%s\nstate | diff ../before -; ls ../tmp",
        script);
    ck_assert_str_eq(buffer_string(&output), wanted);
    buffer_release(&output);
}

TEST(sets_the_working_tree_against_the_last_commit)
{
    assert_prints(
        "commit " FAST "; program " SLOW "; mark\n"
        "vmstats diff -f json --fail-if 'time.overview/cpu/value > +50%' -- python3 app.py "
        ">../report 2>../err; echo $?\n"
        "jq -c '[.runs[].label], .outcome[1], .findings[0].place.file, .findings[0].diff[]' "
        "../report",
        "1\n[\"HEAD\",\"working tree\"]\n\"worse\"\n\"app.py\"\n"
        "{\"side\":\"base\",\"line\":2,\"text\":\"" FAST "\"}\n"
        "{\"side\":\"head\",\"line\":2,\"text\":\"" SLOW "\"}\n");
}

TEST(judges_by_the_recordings_where_one_pair_can_show_nothing)
{
    assert_prints("commit " FAST "; program 90000; mark\n"
                  "vmstats diff --repeat 1 -f json -- python3 app.py 2>../err | jq -r .outcome[1]",
                  "worse\n");
}

static const struct {
    const char *operands, *notes;
} sides[] = {
    {"main", "first main\nfirst topic dirty\n"}, {"main...", "first\nfirst topic dirty\n"},
    {"main...topic", "first\nfirst topic\n"},    {"main..", "first main\nfirst topic dirty\n"},
    {"topic main", "first topic\nfirst main\n"}, {"../old", "old\nfirst topic dirty\n"}};

TEST_EACH(takes_its_sides_as_git_diff_does, COUNT_OF(sides))
{
    Buffer script = {0};
    buffer_format(
        &script,
        "commit 1 first; git branch topic; commit 1 main; git switch -q topic\n"
        "commit 1 topic; echo dirty >>notes; mkdir ../old; echo old >../old/notes; mark\n"
        "vmstats diff --vm time --repeat 1 -o ../report --setup 'echo $(cat notes) >>~/seen' "
        "%s -- true 2>../err; cat ../seen",
        sides[each].operands);
    assert_prints(script.bytes, sides[each].notes);
    buffer_release(&script);
}

TEST(lends_what_is_installed_and_untracked_but_nothing_built)
{
    assert_prints(
        "mkdir -p pkg/a src node_modules/dep .venv dist; touch pyproject.toml src/m.py\n"
        "echo 'node_modules\n.venv\ndist' >.gitignore; echo old >pkg/a/i; commit 1; git tag v1\n"
        "echo new >pkg/a/i; echo dep >node_modules/dep/i; ln -s ../pkg/a node_modules/a\n"
        "touch .venv/pyvenv.cfg dist/built; echo untracked >data\n"
        "echo 'echo $(cat node_modules/*/i data; ls .venv; ls dist; git describe --tags) "
        "${PYTHONPATH%%:*} | sed \"s|$PWD|.|\" >>~/seen' >bench.sh; git add bench.sh; mark\n"
        "vmstats diff --vm time --repeat 1 -o ../report -- sh bench.sh 2>../err; sort -u ../seen\n"
        "vmstats diff --vm time --repeat 1 -o ../report --setup 'rm -r node_modules/dep/* "
        ".venv/*' -- true 2>../err; echo $?",
        "new dep untracked pyvenv.cfg v1 ./src\nold dep untracked pyvenv.cfg v1 ./src\n0\n");
}

/* The environment lies in the working tree, or outside it. */
TEST_EACH(gives_each_side_a_virtual_environment_that_leads_to_it, 2)
{
    Buffer script = {0};
    buffer_format(
        &script,
        "export VIRTUAL_ENV=$(pwd -P)%s; PATH=$VIRTUAL_ENV/bin:$PATH\n"
        "site=$VIRTUAL_ENV/lib/python3.13/site-packages; mkdir -p $site/dep $VIRTUAL_ENV/bin\n"
        "touch $VIRTUAL_ENV/pyvenv.cfg $site/dep/m.py; pwd -P >$site/app.pth; echo env "
        ">.gitignore\n"
        "printf '#!/bin/sh\\necho $(cat $(cat %%s/app.pth)/notes; ls %%s/dep) >>~/seen' $site "
        "$site "
        ">$VIRTUAL_ENV/bin/tool\n"
        "chmod +x $VIRTUAL_ENV/bin/tool; commit 1 old; echo new >notes; mark\n"
        "vmstats diff --vm time --repeat 1 -o ../report --setup 'cd $VIRTUAL_ENV/lib/*/*/dep; "
        "mv m.py n.py' -- tool 2>../err; sort -u ../seen; ls $site/dep",
        each ? "/../env" : "/env");
    assert_prints(script.bytes, "new n.py\nold n.py\nm.py\n");
    buffer_release(&script);
}

TEST(lends_no_build_that_git_was_not_told_to_ignore)
{
    assert_prints("mkdir vendor; touch vendor/.keep; echo vendor/bundle >.gitignore; commit 1\n"
                  "mkdir target vendor/bundle; touch target/a A.class vendor/bundle/gem; mark\n"
                  "vmstats diff --vm time --repeat 1 -o ../report -- sh -c 'echo * vendor/*/* "
                  ">>~/seen' 2>../err; sort -u ../seen",
                  "app.py notes vendor vendor/bundle/gem\n");
}

TEST(times_a_command_whose_vm_is_unknown)
{
    assert_prints("commit 1; program 2; mark; vmstats diff --repeat 1 -f json -- true 2>../err |\n"
                  "jq -r '.runs[1].vms[].vm, (.warnings[].text | test(\"--vm\"))' | sort -u",
                  "time\ntrue\n");
}

TEST(leaves_nothing_behind_when_killed)
{
    assert_prints("commit 1; mark\n"
                  "{ sh -c 'exec vmstats diff --setup \"mkdir -p a/b; chmod 500 a; kill -9 $$; "
                  "exec sleep 60\" -- true'; } 2>../err\n"
                  "echo $?; while [ \"$(ls ../tmp)\" ]; do sleep 0.02; done",
                  "137\n");
}

TEST(runs_in_the_copy_of_the_current_folder_with_submodules)
{
    assert_prints("git init -q ../lib; (cd ../lib; echo lib >f; git add f\n"
                  "git -c user.name=a -c user.email=a@b.invalid commit -qm a)\n"
                  "git -c protocol.file.allow=always submodule -q add ../lib sub/lib; commit 1\n"
                  "echo edited >sub/lib/f; mark; cd sub\n"
                  "vmstats diff --vm time --repeat 1 -o ~/report --setup 'cat lib/f >>~/seen' -- "
                  "true 2>~/err\n"
                  "cd ..; cat ../seen",
                  "lib\nedited\n");
}

TEST(says_which_side_is_at_fault)
{
    assert_prints(
        "commit 1 good; commit x; mark\n"
        "vmstats diff absent -- python3 app.py 2>&1\n"
        "vmstats diff --setup 'echo why; grep -q x app.py' HEAD~ -- python3 app.py 2>&1\n"
        "vmstats diff --setup true --vm time HEAD~ HEAD -- grep -q 1 app.py 2>&1; echo $?",
        "vmstats: the base, `absent`, is no folder, and git knows no such revision; check its "
        "name, or fetch it\n"
        "vmstats: | why\nvmstats: on the base, `HEAD~`: --setup failed with status 1\n"
        "vmstats: on the head, `HEAD`: the command failed with status 1\n2\n");
}

TEST(refuses_sides_that_run_one_copy)
{
    assert_prints("commit " FAST "; commit " SLOW "; mkdir ../site-packages; program 5\n"
                  "cp app.py ../site-packages; git checkout -q app.py; mark\n"
                  "for file in \"$PWD/app.py\" ~/site-packages/app.py; do\n"
                  "vmstats diff HEAD~ HEAD -- python3 \"$file\" 2>../err; echo $?\n"
                  "grep -c 'both sides ran .*, and not each its own app.py' ../err; done",
                  "2\n1\n2\n1\n");
}

TEST(refuses_sides_that_run_one_build)
{
    assert_prints(
        "echo vm >.gitignore; commit 1; commit 2; mkdir target; cp $(which sleep) vm; mark\n"
        "vmstats diff HEAD~ -- sh -c \"true -cp lib:$PWD/target\" 2>&1 | grep -c 'own build'\n"
#ifdef __linux__
        "vmstats diff --setup \"cat $PWD/vm notes >vm; chmod +x vm\" HEAD~ -- $PWD/vm 0.2 2>&1 |\n"
        "grep -q 'own build' || echo missed"
#endif
        ,
        "1\n");
}

TEST(reports_what_is_known_when_interrupted)
{
    assert_prints(
        "commit 1; mark; touch ../runs\n"
        "sh -c 'exec vmstats diff --vm time --repeat 50 -f json -- sh -c \"\n"
        "echo >>~/runs; [ \\$(wc -l <~/runs) -lt 85 ] || { kill -TERM $$; exec sleep 60; "
        "}\"' >../report 2>../err\n"
        "echo $?; jq '.warnings[].text, .tables[\"time.overview\"].rows.cpu.value.p[1] > "
        "0' ../report",
        "3\n\"both sides have the same files; to measure a change, name another base\"\n\"the runs "
        "were interrupted, so this is what was known by then\"\ntrue\n");
}

TEST(reports_the_recordings_when_interrupted_before_any_timing)
{
    assert_prints(
        "commit 1; mark; touch ../runs\n"
        "sh -c 'exec vmstats diff --vm time -f json -- sh -c \"\n"
        "echo >>~/runs; [ \\$(wc -l <~/runs) -lt 5 ] || { kill -TERM $$; exec sleep 60; "
        "}\"' >../report 2>../err\n"
        "echo $?; jq '.tables[\"time.overview\"].rows.wall.value.values[1] > 0' ../report",
        "3\ntrue\n");
}

TEST(bisects_past_a_broken_commit_and_into_a_merge)
{
    assert_prints(
        "commit " FAST " first; git switch -qc topic; commit 101; commit " SLOW " guilty\n"
        "commit 20001; git switch -q main; touch broken; git add -A; git commit -qm broken\n"
        "git rm -q broken; git commit -qm mended; git merge -q --no-edit topic >../err\n"
        "commit 20002; mark\n"
        "vmstats diff --bisect --setup '[ ! -e broken ]' -f json ':/first' HEAD -- python3 app.py "
        "2>../err |\n"
        "jq -r .commit.subject",
        "guilty\n");
}

TEST(bisects_the_commits_that_only_the_base_has)
{
    assert_prints("commit " SLOW " first; git branch topic; commit 20001; commit " FAST " faster\n"
                  "commit 101; git switch -q topic; commit 20002; mark\n"
                  "vmstats diff --bisect -f json main topic -- python3 app.py 2>../err |\n"
                  "jq -r '.commit.subject, (.verdict | test(\"what topic lacks\"))'",
                  "faster\ntrue\n");
}
