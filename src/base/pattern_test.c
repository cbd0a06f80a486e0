/* What a pattern matches, and what its fields capture. */
#include "testing/testing.h"
#include "vmstats/base/pattern.h"

static const struct {
    const char *patterns, *name;
    const char *fields; /* NULL if it does not match */
} examples[] = {
    {"op[{row}].count", "op[ADD].count", "row=ADD;"},
    {"op[{row}].count", "op[].count", NULL},
    {"op[{row}].count", "op[A].counts", NULL},
    {"op[{row}].count", "op[A].count].count", "row=A].count;"},
    {"{a}.{b}", "x.y.z", "a=x;b=y.z;"},
    {"{a}", "x\ty", NULL},
    {"{a}\t{b}\t{c}", "x\t\t", "a=x;b=;c=;"},
    {"*_size", "code_size", ""},
    {"*_size", "_size", ""},
    {"*_size", "a\tb_size", NULL},
    {"{file}:{line}", "C:/a.rb:12", "file=C:/a.rb;line=12;"},
    {"{file}:{line}", "a.rb:x", NULL},
    {"a{x}c|{y}d|{z}", "abd", "y=ab;"},
    {"a\\|b|c", "a|b", ""},
    {"a\\|b|c", "b", NULL},
    {"{x}\\*", "a*", "x=a;"},
};

static void assert_fields(bool matches, const Fields *fields, const char *expected)
{
    ck_assert_int_eq(matches, expected != NULL);
    Buffer found = {0};
    for (size_t i = 0; matches && i < fields->count; i++)
        buffer_format(&found, "%.*s=%.*s;", TEXT_ARGS(fields->items[i].name),
                      TEXT_ARGS(fields->items[i].value));
    ck_assert_str_eq(buffer_string(&found), expected ? expected : "");
    buffer_release(&found);
}

TEST_EACH(a_pattern_takes_a_name_apart_whether_made_ready_or_not, COUNT_OF(examples))
{
    Text name = text_of(examples[each].name);
    Fields fields;
    bool matches = pattern_matches(examples[each].patterns, name, &fields);
    assert_fields(matches, &fields, examples[each].fields);

    matches = false;
    for (const char *rest = examples[each].patterns; rest && !matches;) {
        Pattern pattern = pattern_take(&rest);
        matches = pattern_try(&pattern, name, &fields);
    }
    assert_fields(matches, &fields, examples[each].fields);
}
