/* Which lines hold a counter, and how its value is read. */
#include "description.h"
#include "testing/testing.h"

static const struct {
    const char *line;
    ValueSort sort;
    const char *name;
    uint64_t value;
} lines[] = {
    {"  cache hits :  1,204,000 (98%)", VALUE_WHOLE, "cache hits", 1204000},
    {"hits=4,38,001", VALUE_WHOLE, "hits", 438001},
    {"hits: 1'204", VALUE_WHOLE, "hits", 1204},
    {"abort: too long: 0", VALUE_WHOLE, "abort: too long", 0},
    {"Tracing: 3 0.011", VALUE_WHOLE, "Tracing", 3},
    {"at 12:30 runs=5", VALUE_WHOLE, "at 12:30 runs", 5},
    {"rate: 0.5 runs: 7", VALUE_WHOLE, "rate: 0.5 runs", 7},
    {"gc.minor   17", VALUE_WHOLE, "gc.minor", 17},
    {"most: 18446744073709551615", VALUE_WHOLE, "most", UINT64_MAX},
    {"more: 18446744073709551616", VALUE_TOO_LARGE, "more", 0},
    {"ratio: 1.204", VALUE_NOT_WHOLE, "ratio", 0},
    {"ratio: 1,5", VALUE_NOT_WHOLE, "ratio", 0},
    {"ratio: 0,125", VALUE_NOT_WHOLE, "ratio", 0},
    {"drift -4", VALUE_NOT_WHOLE, "drift", 0},
    {.line = "started 12:30"},
    {.line = "took: 12ms"},
    {.line = "took 12 ms"},
    {.line = "two words 12"},
    {.line = "version=\"17\""},
    {.line = "mask: 0x10"},
    {.line = ": 5"},
    {.line = "300000"},
    {.line = ""},
};

TEST_EACH(a_line_gives_its_counter, COUNT_OF(lines))
{
    CounterLine found = counter_line_parse(text_of(lines[each].line));
    ck_assert_msg(found.sort == lines[each].sort, "%s: %d", lines[each].line, found.sort);
    ck_assert(!lines[each].name || text_is(found.name, lines[each].name));
    ck_assert(found.sort != VALUE_WHOLE || found.value == lines[each].value);
}
