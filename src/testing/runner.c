/* The tests' main program: tests FOLDER PLAIN_VMSTATS [SUITE...]
 *
 * It runs from the project's top. FOLDER holds the vmstats that was built like these tests, and
 * only `slow` needs PLAIN_VMSTATS, the absolute path of one without sanitizers. Without a SUITE it
 * runs all but `slow`. It prints each failure, and for each suite the lines that scripts/tally adds
 * up. CK_VERBOSITY=verbose names every test. */
#include "testing.h"

#include "vmstats/base/names.h"

#include <stdio.h>
#include <sys/times.h>
#include <unistd.h>

enum { TIMEOUT_SECONDS = 300 };

typedef struct {
    size_t suite;
    const TTest *test;
    int each;
} Entry;

static Names suites;
static LIST(Entry) entries;
char *testing_project;

void testing_register(const char *file, const TTest *test, size_t count, size_t step)
{
    Text folder;
    Text suite = text_of(file);
    text_split_last(suite, "/", &folder, &suite);
    text_take_suffix(&suite, "_test.c");
    if (count == 0) {
        fprintf(stderr, "%s: %s has no cases; run the tests from the project's top\n", file,
                test->name);
        exit(EXIT_FAILURE);
    }
    for (size_t each = 0; each < count; each++) {
        Text name = step && each % step == 0 ? suite : text_of("slow");
        *LIST_APPEND(entries) = (Entry){names_intern(&suites, name), test, (int)each};
    }
}

static void set_environment(const char *folder, const char *plain_program)
{
    char *real_folder = memory_require(realpath(folder, NULL));
    Buffer path = {0};
    buffer_format(&path, "%s:%s", real_folder, getenv("PATH"));
    setenv("PATH", path.bytes, true);
    setenv("PLAIN_VMSTATS", plain_program, true);
    setenv("PROJECT", testing_project, true);
    setenv("LC_ALL", "C", true);
    unsetenv("NO_COLOR");
    buffer_release(&path);
    free(real_folder);
}

/* Processor time, of the tests' processes and of all that they started. */
static double seconds_used(void)
{
    struct tms used;
    times(&used);
    return (double)(used.tms_cutime + used.tms_cstime) / (double)sysconf(_SC_CLK_TCK);
}

static bool run_suite(const char *name)
{
    size_t number = names_intern(&suites, text_of(name));
    Suite *suite = suite_create(name);
    TCase *tests = tcase_create(name);
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    for (size_t i = 0; i < entries.count; i++) {
        const Entry *entry = &entries.items[i];
        if (entry->suite == number)
            tcase_add_loop_test(tests, entry->test, entry->each, entry->each + 1);
    }
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    double start = seconds_used();
    srunner_run_all(runner, CK_SILENT);
    int count = srunner_ntests_run(runner);
    /* libcheck would call it a success if nothing ran. */
    int failed = count ? srunner_ntests_failed(runner) : 1;
    if (failed || getenv("CK_VERBOSITY"))
        srunner_print(runner, CK_ENV);
    if (count > failed)
        printf("ok %d %s (%.1f s)\n", count - failed, name, seconds_used() - start);
    if (failed)
        printf("FAILED %d %s%s\n", failed, name, count ? "" : ", which is no suite");
    fflush(stdout);
    srunner_free(runner);
    return !failed;
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        fputs("usage: tests FOLDER PLAIN_VMSTATS [SUITE...]\n", stderr);
        return EXIT_FAILURE;
    }
    testing_project = memory_require(getcwd(NULL, 0));
    set_environment(argv[1], argv[2]);
    bool passed = true;
    for (int i = 3; i < argc; i++)
        passed &= run_suite(argv[i]);
    for (size_t i = 0; argc == 3 && i < suites.keys.count; i++) {
        if (!text_is(suites.keys.items[i], "slow"))
            passed &= run_suite(suites.keys.items[i].at);
    }
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
