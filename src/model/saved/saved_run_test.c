#include "testing/testing.h"
#include "vmstats/model/saved_run.h"

#define DOCUMENT                                                                                   \
    "{\"format\": \"vmstats-report\", \"version\": 1, \"counters\": {\"version\": 2, "             \
    "\"warnings\": [],"                                                                            \
    "\"vms\": {\"vm\": {\"version\": null, \"symbols\": null, \"names\": {\"sum\": [\"a\", "       \
    "\"b\"], \"max\": [],"                                                                         \
    "\"min\": [\"c\"], \"wrap\": []}}}, \"samples\": [{\"part\": null, \"repetition\": null, "     \
    "\"vms\": {\"vm\":"                                                                            \
    "{\"dumps\": 1, \"values\": \"%s\"}}}]}}"

static bool load(const char *values, Run *loaded)
{
    Buffer text = {0};
    Error error = {0};
    buffer_format(&text, DOCUMENT, values);
    json_t *document = json_loads(text.bytes, 0, NULL);
    ck_assert_ptr_nonnull(document);
    bool valid = saved_run_load(document, buffer_text(&text), (InputPosition){.file = "run.json"},
                                loaded, &error);
    json_decref(document);
    buffer_release(&text);
    return valid;
}

TEST(values_go_to_their_names_and_rules)
{
    Run loaded = {0};
    ck_assert(load("18446744073709551615 +1 7", &loaded));
    const Counters *counters = &repetition_find(loaded.repetitions.items[0], "vm")->counters;
    ck_assert_uint_eq(counters_get(counters, "a"), UINT64_MAX);
    ck_assert(!counters_has(counters, "b"));
    ck_assert_uint_eq(counters_get(counters, "c"), 7);
    ck_assert_int_eq(counters->values.items[counters_find(counters, text_of("c"))].rule, MERGE_MIN);
    run_release(&loaded);
}

static const char *const damaged[] = {"1 2 3 4", "+3 1", "1 +18446744073709551615 1", "-1",
                                      "1  2",    "1.5",  "18446744073709551616"};

TEST_EACH(values_that_fit_no_name_are_refused, COUNT_OF(damaged))
{
    Run loaded = {0};
    ck_assert(!load(damaged[each], &loaded));
    run_release(&loaded);
}

TEST(neither_the_tables_nor_the_values_of_a_saved_run_are_parsed)
{
    Result result = run("summarize testdata/examples/dump.txt -f json");
    Buffer text = {0};
    ck_assert(saved_run_skim(result.out, &text));
    json_t *whole = json_loads(result.out.at, 0, NULL);
    json_t *rest = json_loads(text.bytes, 0, NULL);
    json_t *records[2];
    for (size_t i = 0; i < COUNT_OF(records); i++)
        ck_assert_int_eq(json_unpack(i ? rest : whole, "{s:{s:[{s:{s:o}}]}}", "counters", "samples",
                                     "vms", "cpython", &records[i]),
                         0);
    json_t *position = json_object_get(records[1], "values");
    ck_assert(text_starts(text_after(result.out, (size_t)json_integer_value(position)),
                          json_string_value(json_object_get(records[0], "values"))));
    json_object_set(records[0], "values", position);
    ck_assert_int_eq(json_object_del(whole, "tables"), 0);
    ck_assert(json_equal(whole, rest));
    json_decref(whole);
    json_decref(rest);
    buffer_release(&text);
}
