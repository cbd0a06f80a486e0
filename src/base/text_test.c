/* The small parsers of text. */
#include "testing/testing.h"

static const struct {
    const char *text;
    uint64_t number; /* 0 for one that must be refused */
} groupings[] = {
    {"438001", 438001},
    {"438,001", 438001},
    {"438.001", 438001},
    {"4,38,001", 438001},
    {"438\u202f001", 438001},
    {"438\u2019001", 438001},
    {"18446744073709551615", UINT64_MAX},
    {"18446744073709551616", 0},
    {"18,446,744,073,709,551,616", 0},
    {"1.25", 0},
    {"0.125", 0},
    {"1234,567", 0},
    {"1,2345", 0},
    {"1,", 0},
    {",100", 0},
    {"-5", 0},
    {"", 0},
};

TEST_EACH(digits_are_grouped_as_in_any_locale_and_in_no_other_way, COUNT_OF(groupings))
{
    uint64_t number = 0;
    bool read = text_to_grouped_number(text_of(groupings[each].text), &number);
    ck_assert_msg(read == (groupings[each].number != 0), "%s", groupings[each].text);
    ck_assert_uint_eq(number, groupings[each].number);
}

TEST(a_failed_take_changes_nothing)
{
    Text text = text_of("99999999999999999999 left");
    uint64_t number = 7;
    ck_assert(!text_take_number(&text, &number) && !text_take(&text, "left"));
    ck_assert(number == 7 && text_is(text, "99999999999999999999 left"));
}

TEST(a_glob_crosses_slashes_and_a_name_matches_itself)
{
    ck_assert(glob_matches("*app.raku*", "cost (lib/app.raku): getenvhash"));
    ck_assert(glob_matches("Array#[]", "Array#[]"));
    ck_assert(glob_matches("frame_[RC]2C", "frame_R2C"));
    ck_assert(!glob_matches("LOAD_ATTR", "LOAD_ATTR_SLOT"));
    ck_assert(glob_matches_any("NOP|LOAD_*", "LOAD_FAST") && !glob_matches_any("NOP|LOAD_*", "NO"));
}
