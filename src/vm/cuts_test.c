/* A dump that was cut anywhere gets a warning, or else has lost no count. */
#include "testing/testing.h"

#include <regex.h>

/* What a dump may lose unnoticed, since the part before it is a whole dump too. */
static bool is_undetectable(const char *vm, Text kept, Text lost)
{
    Buffer subject = {0};
    buffer_add_replacing(&subject, kept, "\n", "~");
    buffer_add_string(&subject, "<cut>");
    buffer_add_replacing(&subject, (Text){lost.at, 1}, "\n", "~");
    Arena arena = {0};
    Buffer patterns = read_file(arena_format(&arena, "testdata/samples/%s/unnoticed-cuts", vm));
    bool matches = false;
    for (Text rest = buffer_text(&patterns); rest.size && !matches;) {
        const char *pattern = arena_copy(&arena, text_take_field(&rest, '\n'));
        if (pattern[0] == '#')
            continue;
        regex_t compiled;
        ck_assert_int_eq(regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB), 0);
        matches = regexec(&compiled, subject.bytes, 0, NULL, 0) == 0;
        regfree(&compiled);
    }
    buffer_release(&subject);
    buffer_release(&patterns);
    arena_release(&arena);
    return matches;
}

TEST_EACH(a_cut_dump_is_told_or_has_lost_nothing, EXAMPLE_COUNT)
{
    Buffer dump = example_dump(each);
    write_file("whole", buffer_text(&dump));
    ck_assert_int_eq(run("summarize --strict whole").status, 0);
    uint64_t seed = 4;
    size_t told = 0;
    for (size_t round = 0; round < 150; round++) {
        /* The end is where a cut is hardest to see. */
        size_t cut = dump.size - 1 - random_below(&seed, round % 2 ? dump.size : 200);
        Text kept = {dump.bytes, cut};
        write_file("cut", kept);
        if (run("summarize --strict cut").status == 2) {
            told++;
        } else if (!is_undetectable(example_pairs[each].vm, kept,
                                    text_after(buffer_text(&dump), cut))) {
            json_t *whole = run_for_json("summarize whole");
            json_t *rest = run_for_json("summarize cut");
            ck_assert_msg(
                json_equal(json_object_get(whole, "tables"), json_object_get(rest, "tables")),
                "%s cut before `%.60s` gives other numbers in silence", example_pairs[each].vm,
                text_end(kept));
            json_decref(whole);
            json_decref(rest);
        }
    }
    ck_assert_uint_gt(told, 60);
    buffer_release(&dump);
}
