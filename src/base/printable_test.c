/* Which characters count as printable. */
#include "testing/testing.h"
#include "vmstats/base/printable.h"

static const char *const spellings[][2] = {
    {"plain \u00e9\u65e5", "plain \u00e9\u65e5"},
    {"a long name\033[31m", "a long name\\x1b[31m"},
    {"1234567\x7f", "1234567\\x7f"},
    {"cut \xe6\x97", "cut \\xe6\\x97"},
    {"\xc0\xaf\xed\xa0\x80", "\\xc0\\xaf\\xed\\xa0\\x80"},
    {"\xc2\x9b", "\\xc2\\x9b"},
    {"line\xe2\x80\xa8", "line\\xe2\\x80\\xa8"},
};

TEST_EACH(what_a_terminal_would_act_on_is_spelt_out, COUNT_OF(spellings))
{
    Arena arena = {0};
    const char *once = arena_copy_printable(&arena, text_of(spellings[each][0]));
    ck_assert_str_eq(once, spellings[each][1]);
    ck_assert(text_is_printable(text_of(once)));
    arena_release(&arena);
}

TEST(widths_are_terminal_columns)
{
    Text text = text_of("\u65e5\u672ce\u0301");
    ck_assert_uint_eq(text_width(text), 5);
    ck_assert(text_is(text_take_width(&text, 3), "\u65e5"));
}
