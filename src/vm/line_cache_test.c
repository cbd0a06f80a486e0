/* The cache of lines adds up what a plain reader would. */
#include "testing/testing.h"

#include <inttypes.h>

enum { KEYS = 300, LINES = 20000 };

static void add_key(Buffer *into, size_t key)
{
    /* From the shortest to beyond what the cache holds, and many alike but for one letter. */
    buffer_add_string(into, "Object ");
    for (size_t i = 0; i <= key % 100; i++)
        buffer_add_string(into, i == key % 7 && key >= 100 ? (key >= 200 ? "c" : "b") : "a");
    buffer_add_string(into, key >= 100 && key % 7 > key % 100 ? (key >= 200 ? "c" : "b") : "");
}

TEST(sums_are_exact_for_keys_and_numbers_of_every_length)
{
    uint64_t seed = 5;
    uint64_t sums[KEYS] = {0};
    Buffer dump = {0};
    buffer_add_string(&dump, "opcode[BINARY_SLICE].specializable : 1\n");
    for (size_t line = 0; line < LINES; line++) {
        size_t key = random_below(&seed, KEYS);
        uint64_t number = 0;
        for (size_t digits = random_below(&seed, 17); digits; digits--)
            number = 10 * number + random_below(&seed, 10);
        sums[key] += number;
        add_key(&dump, key);
        buffer_format(&dump, ": %" PRIu64 "\n%s", number,
                      random_below(&seed, 500) ? "" : "12345\n");
    }
    write_file("dump", buffer_text(&dump));
    json_t *report = run_for_json("summarize dump");
    for (size_t key = 0; key < KEYS; key++) {
        buffer_truncate(&dump, 0);
        add_key(&dump, key);
        ck_assert_uint_eq(
            (uint64_t)json_integer_value(cell_at(report, "cpython.objects", dump.bytes, "count")),
            sums[key]);
    }
    json_decref(report);
    buffer_release(&dump);
}

TEST(an_overflow_among_cached_lines_is_an_error)
{
    Buffer dump = {0};
    buffer_add_string(&dump, "opcode[BINARY_SLICE].specializable : 1\n");
    buffer_add_repeated(&dump, "Object frees: 999999999999999\n", UINT64_MAX / 999999999999999U);
    write_file("dump", buffer_text(&dump));
    ck_assert_int_eq(run("summarize dump").status, 0);
    buffer_add_string(&dump, "Object frees: 999999999999999\n");
    write_file("dump", buffer_text(&dump));
    Result result = run("summarize dump");
    ck_assert(result.status == 2 && text_find(result.err, "Object frees"));
    buffer_release(&dump);
}
