/* usage: tests FOLDER PLAIN_VMSTATS [SUITE...]
 * Runs from the project's top. FOLDER holds the vmstats that was built like these tests. */
#include "testing.h"

#include <stdio.h>
#include <unistd.h>

enum { TIMEOUT_SECONDS = 300 };

typedef struct {
    Text suite;
    const TTest *test;
    size_t count;
} Entry;

static LIST(Entry) entries;
char *testing_project;

void testing_register(const char *file, const TTest *test, size_t count)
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
    *LIST_APPEND(entries) = (Entry){suite, test, count};
}

static void set_environment(const char *folder, const char *plain_program)
{
    char *real_folder = memory_require(realpath(folder, NULL));
    char *real_program = memory_require(realpath(plain_program, NULL));
    Buffer path = {0};
    buffer_format(&path, "%s:%s", real_folder, getenv("PATH"));
    setenv("PATH", path.bytes, true);
    setenv("PLAIN_VMSTATS", real_program, true);
    setenv("PROJECT", testing_project, true);
    setenv("LC_ALL", "C", true);
    unsetenv("NO_COLOR");
    buffer_release(&path);
    free(real_folder);
    free(real_program);
}

static bool is_wanted(Text suite, char **names, int count)
{
    for (int i = 0; i < count; i++) {
        if (text_is(suite, names[i]))
            return true;
    }
    return count == 0;
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        fputs("usage: tests FOLDER PLAIN_VMSTATS [SUITE...]\n", stderr);
        return EXIT_FAILURE;
    }
    testing_project = memory_require(getcwd(NULL, 0));
    set_environment(argv[1], argv[2]);
    Suite *suite = suite_create("vmstats");
    for (size_t i = 0; i < entries.count; i++) {
        const Entry *entry = &entries.items[i];
        if (!is_wanted(entry->suite, argv + 3, argc - 3))
            continue;
        TCase *tests = tcase_create(entry->test->file);
        tcase_set_timeout(tests, TIMEOUT_SECONDS);
        tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
        tcase_add_loop_test(tests, entry->test, 0, (int)entry->count);
        suite_add_tcase(suite, tests);
    }
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    /* libcheck would call it a success if nothing ran. */
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
