/* Which names are suggested for a mistyped word, and in what order. */
#include "testing/testing.h"
#include "vmstats/base/spelling.h"

static const struct {
    const char *word, *matches;
} words[] = {
    {"LOAD_ATRT", "`LOAD_ATTR`"},
    {"load attr", "`LOAD_ATTR` or `LOAD_ATTR_SLOT`"},
    {"attr", "`LOAD_ATTR`, `STORE_ATTR` or `LOAD_ATTR_SLOT`"},
    {"mis", "`miss`"},
    {"x", ""},
    {"", ""},
    {"BINARY_OP", ""},
};

TEST_EACH(the_nearest_names_come_first_and_once, COUNT_OF(words))
{
    const char *names[] = {"LOAD_ATTR_SLOT", "STORE_ATTR", "LOAD_ATTR", "miss", "p", "LOAD_ATTR"};
    Buffer matches = {0};
    bool found = buffer_add_near_matches(&matches, words[each].word,
                                         &(Strings){names, COUNT_OF(names), COUNT_OF(names)});
    ck_assert_str_eq(buffer_string(&matches), words[each].matches);
    ck_assert(found == (matches.size > 0));
    buffer_release(&matches);
}
