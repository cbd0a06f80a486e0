/* Which starts of a line are taken for a log's prefix. */
#include "testing/testing.h"
#include "vmstats/input/lines.h"

static const struct {
    const char *example;
    PrefixEvidence evidence;
    const char *line;
    const char *source_and_rest; /* NULL if nothing is taken */
} examples[] = {
    {"web-1  | ", PREFIX_BEFORE_MARKER, "db-10 |   a: 1", "db-10/  a: 1"},
    {"web-1  | ", PREFIX_BEFORE_MARKER, "web-1  |", "web-1/"},
    {"h vm[4]: ", PREFIX_BEFORE_MARKER, "h vm[5]: Trace length[8]: 2",
     "h vm[5]/Trace length[8]: 2"},
    {"#3 0.5 ", PREFIX_BEFORE_MARKER, "#3 10.25 01:02:03 a: 1", "#3/a: 1"},
    {"[9ms] w1: ", PREFIX_BEFORE_DUMP, "[ 120ms] w1:   a: 1", "msw1/  a: 1"},
    {"[9ms] w1: ", PREFIX_BEFORE_DUMP, "[9ms] w2: a: 1", NULL},
    {"[9ms] w1: ", PREFIX_BEFORE_MARKER, "[9ms] w1: a: 1", NULL},
    {"..s", PREFIX_BEFORE_DUMP, "..send_count: 1", NULL},
    {"web-1 | hits: 5", PREFIX_OF_ANY_LINE, "web-1 | hits: 5", "web-1/hits: 5"},
    {"#3 0.5 hits: 5", PREFIX_OF_ANY_LINE, "#3 0.6 hits: 5", "#3/hits: 5"},
    {"tier1 | hits: 5", PREFIX_OF_ANY_LINE, "tier1 | hits: 5", NULL},
    {"h vm[4]: hits: 5", PREFIX_OF_ANY_LINE, "h vm[4]: hits: 5", "h vm[4]/hits: 5"},
    {"GC runs[2]: 5", PREFIX_OF_ANY_LINE, "GC runs[2]: 5", NULL},
    {"app[web.1]: hits: 5", PREFIX_OF_ANY_LINE, "app[web.1]: hits: 5", "app[web.1]/hits: 5"},
    {"0|app  | hits: 5", PREFIX_OF_ANY_LINE, "0|app  | hits: 5", "0|app/hits: 5"},
    {"size[le_1]: 5", PREFIX_OF_ANY_LINE, "size[le_1]: 5", NULL},
    {"op[ADD]: 5", PREFIX_OF_ANY_LINE, "op[ADD]: 5", NULL},
};

TEST_EACH(a_prefix_is_taken_as_far_as_the_evidence_goes, COUNT_OF(examples))
{
    Prefixes prefixes = {0};
    prefixes_learn(&prefixes, text_of(examples[each].example), examples[each].evidence);
    Text line = text_of(examples[each].line);
    Buffer found = {0};
    bool taken = prefixes_take(&prefixes, &line, &found);
    buffer_format(&found, "/%.*s", TEXT_ARGS(line));
    ck_assert_pstr_eq(taken ? found.bytes : NULL, examples[each].source_and_rest);
    buffer_release(&found);
    prefixes_release(&prefixes);
}
