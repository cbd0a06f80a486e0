/* What must hold of any comparison, and of saved runs. */
#include "testing/testing.h"

typedef void Visit(const json_t *cell, const json_t *counterpart);

/* Visits every cell of a report, with the same cell of the other. Releases both. */
static void visit_cells(json_t *report, json_t *other, Visit *visit)
{
    size_t visited = 0;
    json_t *tables = json_object_get(report, "tables");
    for (void *table = json_object_iter(tables); table;
         table = json_object_iter_next(tables, table)) {
        json_t *rows = json_object_get(json_object_iter_value(table), "rows");
        for (void *row = json_object_iter(rows); row; row = json_object_iter_next(rows, row)) {
            json_t *cells = json_object_iter_value(row);
            /* A row that moved has the later run's key, so the other report may lack this one. */
            bool may_have_moved = json_object_get(cells, "place");
            for (void *at = json_object_iter(cells); at; at = json_object_iter_next(cells, at)) {
                const json_t *counterpart =
                    cell_at(other, json_object_iter_key(table), json_object_iter_key(row),
                            json_object_iter_key(at));
                if (strcmp(json_object_iter_key(at), "place") == 0 ||
                    (other && may_have_moved && !counterpart))
                    continue;
                visit(json_object_iter_value(at), counterpart);
                visited++;
            }
        }
    }
    ck_assert_uint_gt(visited, 50);
    json_decref(report);
    json_decref(other);
}

static const json_t *entry(const json_t *cell, const char *array, size_t run)
{
    return json_array_get(json_object_get(cell, array), run);
}

static void assert_unchanged(const json_t *cell, const json_t *unused)
{
    (void)unused;
    if (!json_equal(entry(cell, "values", 0), entry(cell, "values", 1)) ||
        json_number_value(entry(cell, "delta", 1)) != 0)
        ck_abort_msg("%s", json_dumps(cell, 0));
}

static void assert_mirrored(const json_t *cell, const json_t *swapped)
{
    if (!json_equal(entry(cell, "values", 0), entry(swapped, "values", 1)) ||
        json_number_value(entry(cell, "delta", 1)) !=
            -json_number_value(entry(swapped, "delta", 1)))
        ck_abort_msg("%s against %s", json_dumps(cell, 0), json_dumps(swapped, 0));
}

TEST_EACH(a_run_against_itself_changes_nothing, EXAMPLE_COUNT)
{
    const char *input = example_pairs[each].head;
    json_t *report = run_for_json("compare a=%s b=%s", input, input);
    ck_assert_uint_eq(json_array_size(json_object_get(report, "findings")), 0);
    visit_cells(report, NULL, assert_unchanged);
}

/* Tables that no output shows are not made. A JSON file beside it makes them all. */
TEST_EACH(an_output_does_not_depend_on_the_other_outputs, EXAMPLE_COUNT)
{
    static const char *const views[] = {"",
                                        " --brief",
                                        " --table *overview",
                                        " --table *LOAD_ATTR",
                                        " --table cpython.succ*",
                                        " --row LOAD_FAST",
                                        " --fail-if *.pairs/*/count>1",
                                        " --fail-if *LOAD_ATTR/*/count>1"};
    const ExamplePair *pair = &example_pairs[each];
    for (size_t i = 0; i < (strcmp(pair->vm, "cpython") == 0 ? COUNT_OF(views) : 1); i++) {
        Result alone = run("compare %s %s%s", pair->base, pair->head, views[i]);
        ck_assert_msg(alone.status != 2, "%s", alone.err.at);
        char *expected = memory_copy_string(alone.out.at);
        Result beside = run("compare %s %s%s -o - -o all.json", pair->base, pair->head, views[i]);
        ck_assert_msg(strcmp(beside.out.at, expected) == 0, "it differs with `%s`", views[i]);
        free(expected);
    }
}

TEST_EACH(swapping_sides_flips_every_delta, EXAMPLE_COUNT)
{
    const ExamplePair *pair = &example_pairs[each];
    visit_cells(run_for_json("compare %s %s", pair->base, pair->head),
                run_for_json("compare %s %s", pair->head, pair->base), assert_mirrored);
}

TEST_EACH(twice_the_dumps_are_neither_worse_nor_better, EXAMPLE_COUNT)
{
    const char *input = example_pairs[each].head;
    Buffer ignored = shell("cp -RL %s/. copy", input);
    buffer_release(&ignored);
    json_t *report = run_for_json("compare once=%s twice=%s twice=copy", input, input);
    const json_t *findings = json_object_get(report, "findings");
    const char *verdict = json_string_value(json_object_get(report, "verdict"));
    ck_assert_msg(json_array_size(findings) == 0, "%s", json_dumps(findings, 0));
    ck_assert_str_eq(json_string_value(json_array_get(json_object_get(report, "outcome"), 1)),
                     "unknown");
    ck_assert_ptr_nonnull(strstr(verdict, " dumps against "));
    json_decref(report);
}

static const char *const modes[] = {"", "--repeats", "--parts", "--parts --repeats"};

/* Two suites of two parts with four repetitions each. They differ in the part `b`. */
static void make_suites(const ExamplePair *pair)
{
    Buffer ignored =
        shell("set -- %s/*; one=$1; set -- %s/*; two=$1\n"
              "mkdir -p base/a base/b head/a head/b\n"
              "for n in 1 2 3 4; do\n"
              "    cp $one base/a/$n; cp $one base/b/$n; cp $one head/a/$n; cp $two head/b/$n\n"
              "done",
              pair->base, pair->head);
    buffer_release(&ignored);
}

SAMPLED_TEST_EACH(saved_runs_compare_as_their_dumps_do, EXAMPLE_COUNT *COUNT_OF(modes), 7)
{
    const char *mode = modes[each / EXAMPLE_COUNT];
    make_suites(&example_pairs[each % EXAMPLE_COUNT]);
    ck_assert_int_eq(run("summarize %s base -o base.json --table *.overview", mode).status, 0);
    ck_assert_int_eq(run("summarize %s head -o head.json --top 1", mode).status, 0);
    json_t *dumps = run_for_json("compare %s base head", mode);
    json_t *saved = run_for_json("compare %s base=base.json head=head.json", mode);
    ck_assert(json_equal(json_object_get(dumps, "findings"), json_object_get(saved, "findings")));
    assert_same_tables(dumps, saved);
}

TEST(saved_runs_add_up_alike_in_any_grouping)
{
    size_t count = 2 * EXAMPLE_COUNT;
    uint64_t seed = 7;
    for (size_t round = 0; round < 3; round++) {
        Arena arena = {0};
        Buffer all = {0};
        const char **inputs = arena_new(&arena, count, sizeof *inputs);
        for (size_t i = 0; i < count; i++) {
            inputs[i] = i % 2 ? example_pairs[i / 2].head : example_pairs[i / 2].base;
            buffer_format(&all, " %s", inputs[i]);
        }
        for (size_t last = count - 1; last > 0; last--) {
            size_t other = random_below(&seed, last);
            const char *sum = arena_format(&arena, "%zu.json", last);
            ck_assert_int_eq(run("summarize %s %s -o %s", inputs[last], inputs[other], sum).status,
                             0);
            inputs[other] = sum;
        }
        assert_same_tables(run_for_json("summarize %s", inputs[0]),
                           run_for_json("summarize%s", all.bytes));
        buffer_release(&all);
        arena_release(&arena);
    }
}
