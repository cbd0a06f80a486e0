/* The tests stand beside their code as NAME_test.c, which makes the suite NAME. Each runs in a
 * process and a scratch folder of its own; that of a failed test is kept. */
#ifndef VMSTATS_TESTING_TESTING_H
#define VMSTATS_TESTING_TESTING_H

#include "harness.h"

#include <check.h>

/* Defines a test that runs `count` times, with `each` from 0 up. */
#define TEST_EACH(name, count) SAMPLED_TEST_EACH(name, count, 1)
#define TEST(name) TEST_EACH(name, 1)

/* A test of more than a second or two joins the suite `slow`, which runs only before a release. */
#define SLOW_TEST_EACH(name, count) SAMPLED_TEST_EACH(name, count, 0)
#define SLOW_TEST(name) SLOW_TEST_EACH(name, 1)

/* For a large grid of cases, such as each VM in each encoding: one case in `step` runs with its
 * file's suite, and the rest with `slow`. A prime step walks through all the grid's columns. */
#define SAMPLED_TEST_EACH(name, count, step)                                                       \
    static void name##_body(size_t each);                                                          \
    START_TEST(name)                                                                               \
    {                                                                                              \
        name##_body((size_t)_i);                                                                   \
    }                                                                                              \
    END_TEST                                                                                       \
    __attribute__((constructor)) static void name##_register(void)                                 \
    {                                                                                              \
        testing_register(__FILE__, name, count, step);                                             \
    }                                                                                              \
    static void name##_body(size_t each __attribute__((unused)))

void testing_register(const char *file, const TTest *test, size_t count, size_t step);

/* The paths below the project's top that match a pattern, in order. They last for ever. */
const Strings *testing_paths(const char *pattern);

/* The project's top, as an absolute path. */
extern char *testing_project;

/* xorshift: the same numbers on every machine. The state must not start as 0. */
size_t random_below(uint64_t *state, size_t limit);

/* Runs a shell command, which must succeed, and returns its output for the caller to release.
 * `vmstats` there is the program under test, and $PLAIN_VMSTATS a build without sanitizers. */
Buffer shell(const char *format, ...) PRINTF_LIKE(1, 2);

/* The cell of a JSON report, or NULL. */
json_t *cell_at(const json_t *report, const char *table, const char *row, const char *column);

/* Fails unless the reports exist and have the same tables, lists of dumps aside. Releases both. */
void assert_same_tables(json_t *a, json_t *b);

/* A pair of runs for each built-in VM that is detected, from testdata/samples/ID. */
typedef struct {
    const char *vm, *base, *head;
} ExamplePair;
extern const ExamplePair *example_pairs;
size_t testing_example_count(void);
#define EXAMPLE_COUNT (testing_example_count())

/* The text of a small dump of that VM, for the caller to release. */
Buffer example_dump(size_t number);

#endif
