/* Shell patterns, and the shortcuts that rule them out. */
#include "testing/testing.h"

#include <fnmatch.h>

enum { LONGEST = 7 };

static void fill_at_random(uint64_t *seed, char *text, const char *alphabet)
{
    size_t size = random_below(seed, LONGEST + 1);
    for (size_t i = 0; i < size; i++)
        text[i] = alphabet[random_below(seed, strlen(alphabet))];
    text[size] = '\0';
}

TEST(globs_match_as_in_the_shell)
{
    uint64_t seed = 11;
    size_t matches = 0;
    for (size_t i = 0; i < 100000; i++) {
        char pattern[LONGEST + 1];
        char name[LONGEST + 1];
        fill_at_random(&seed, pattern, i % 2 ? "ab**?" : "ab**?[]\\");
        fill_at_random(&seed, name, i % 3 ? "ab" : "ab/*[");
        bool expected = strcmp(pattern, name) == 0 || fnmatch(pattern, name, 0) == 0;
        if (glob_matches(pattern, name) != expected)
            ck_abort_msg("%s against %s", pattern, name);
        matches += expected;
    }
    ck_assert_uint_gt(matches, 5000);
}

TEST(a_list_of_globs_matches_if_one_of_them_does)
{
    uint64_t seed = 12;
    size_t matches = 0;
    for (size_t i = 0; i < 100000; i++) {
        char patterns[LONGEST + 1];
        char name[LONGEST + 1];
        fill_at_random(&seed, patterns, "ab**?||[]");
        fill_at_random(&seed, name, "aab|");
        bool expected = false;
        for (Text rest = text_of(patterns); rest.size;) {
            char pattern[LONGEST + 1] = "";
            Text field = text_take_field(&rest, '|');
            memcpy(pattern, field.at, field.size);
            expected |= strcmp(pattern, name) == 0 || fnmatch(pattern, name, 0) == 0;
        }
        bool may_match = glob_ends_agree(glob_ends_of_patterns(patterns), glob_ends_of_name(name));
        if (glob_matches_any(patterns, name) != expected || (expected && !may_match))
            ck_abort_msg("%s against %s", patterns, name);
        matches += expected;
    }
    ck_assert_uint_gt(matches, 5000);
}

TEST(a_question_mark_is_one_character_of_any_size)
{
    ck_assert(glob_matches("gr??e", "gr\u00f6\u00dfe"));
    ck_assert(!glob_matches("*???", "\u00f6\u00df"));
}
