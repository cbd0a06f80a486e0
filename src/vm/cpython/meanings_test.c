/* Tests that failure kinds have meanings, and the right ones. */
#include "cpython.h"
#include "meanings.h"
#include "testing/testing.h"
#include "vmstats/tables/tabulate.h"

static const Meaning *kind_meaning(const char *family, const char *kind)
{
    Buffer name = {0};
    buffer_format(&name, "%s %s", family, kind);
    const Meaning *meaning = meaning_find(cpython_kind_meanings, buffer_string(&name));
    buffer_release(&name);
    return meaning;
}

TEST(every_failure_kind_of_every_version_has_a_meaning)
{
    for (const BuiltInSymbols *names = cpython_resolver.built_in; names->version; names++) {
        json_t *listing = run_for_json("symbols --symbols %s", names->version);
        size_t kinds = 0;
        const char *id;
        json_t *table;
        json_object_foreach(json_object_get(listing, "tables"), id, table)
        {
            const char *define;
            json_t *row;
            json_object_foreach(json_object_get(table, "rows"), define, row)
            {
                const Meaning *meaning = kind_meaning(
                    strrchr(id, '.') + 1, json_string_value(json_object_get(row, "text")));
                ck_assert_msg(meaning && meaning->text, "%s %s", id, define);
                kinds++;
            }
        }
        ck_assert_uint_gt(kinds, 150);
        json_decref(listing);
    }
}

TEST(one_kind_has_the_meaning_of_its_family)
{
    static const char *const cases[][3] = {
        {"STORE_ATTR", "overridden", "__setattr__"},
        {"LOAD_ATTR", "overridden", "__getattribute__"},
        {"CALL", "overridden", "__init__"},
        {"BINARY_SUBSCR", "out of range", "x[-1]"},
        {"LOAD_GLOBAL", "out of range", "inline cache"},
        {"LOAD_ATTR", "method", "a method taken"},
        {"CALL", "bound method", "a bound method"},
        {"CALL_KW", "bound method", "a bound method"},
        {"LOAD_SUPER_ATTR", "shadowed", "super"},
        {"LOAD_ATTR", "metaclass overridden", "metaclass"},
        {"FOR_ITER", "other", "do not tell apart"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ck_assert_msg(strstr(kind_meaning(cases[i][0], cases[i][1])->text, cases[i][2]), "%s %s",
                      cases[i][0], cases[i][1]);
    ck_assert_ptr_null(kind_meaning("LOAD_ATTR", "kind 59"));
}
