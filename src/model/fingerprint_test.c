/* The hashes of lines, the ends of blocks, and the diff. */
#include "testing/testing.h"
#include "vmstats/model/fingerprint.h"

static const struct {
    const char *source;
    uint32_t first, last;
} blocks[] = {
    {"def f():\n    a\n\n    # b\n    c\n\ndef g():\n    d\n", 1, 5},
    {"@cache\n@other\ndef f(\n    x,\n):\n    a\nb\n", 1, 6},
    {"class A\n  def f\n    a\n  rescue\n    b\n  end\n  def g; end\nend\n", 2, 6},
    {"function f() {\n\tif (a) {\n\t} else {\n\t}\n}\nf();\n", 1, 5},
    {"void f()\r\n{\r\n  a;\r\n}\r\nvoid g() {}\r\n", 1, 4},
    {"const f = () => 1;\nconst g = () => 2;\n", 1, 1},
    {"local function f()\n  a\nend", 1, 3},
};

TEST_EACH(a_function_ends_where_its_indentation_does, COUNT_OF(blocks))
{
    LineNumbers ends = fingerprint_block_ends(text_of(blocks[each].source));
    ck_assert_uint_eq(ends.items[blocks[each].first], blocks[each].last);
    free(ends.items);
}

static LineDiff diff_of(Places *places, const char *base, const char *head, bool is_python)
{
    const char *const names[][2] = {{"base.js", "head.js"}, {"base.py", "head.py"}};
    fingerprint_file(places, places_file(places, text_of(names[is_python][0]), text_of("")),
                     text_of(base));
    fingerprint_file(places, places_file(places, text_of(names[is_python][1]), text_of("")),
                     text_of(head));
    return line_diff(&places->files.items[0], &places->files.items[1]);
}

static const struct {
    const char *base, *head;
    uint32_t first, last, changes; /* in the head */
    bool is_python;
} edits[] = {
    {"a\nb = 1\nc\n", "  a\r\n\r\n# why\r\nb=1\r\nc", 1, 5, 0, false},
    {"a\nb\nc\n", "a\nx\nc\n", 2, 2, 1, false},
    {"a\nb\nc\n", "a\nx\nc\n", 3, 3, 0, false},
    {"a\nb\nc\n", "a\nc\n", 1, 2, 1, false},
    {"a\nb\nc\n", "a\nc\n", 2, 2, 0, false},
    {"a\n#b\nc\n", "a\n#x\nc\n", 2, 2, 1, false}, /* a private field of JavaScript */
    {"a\n  * b\n", "a\n  * x\n", 2, 2, 1, false},
    {"/**\n * b\n */\na\n", "/**\n * x\n */\na\n", 1, 4, 0, false},
    {"a\n  // b\n", "a\n  // x\n", 2, 2, 1, true},
    {"for a:\n  b\nc\n", "for a:\n  b\n  c\n", 3, 3, 1, true},
    {"if (\n  a\n):\n  b\n  c\n", "if (\n  a\n):\n  b\nc\n", 1, 5, 1, true},
    {"for a:\n  b\nc\n", "for a:\n\tb\n#why\nc\n", 1, 4, 0, true},
    {"def f():\n  if a:\n    b\n", "class A:\n  def f():\n    if a:\n      b\n", 2, 4, 0, true},
};

TEST_EACH(only_code_counts_as_a_change, COUNT_OF(edits))
{
    Places places = {0};
    LineDiff diff = diff_of(&places, edits[each].base, edits[each].head, edits[each].is_python);
    ck_assert_uint_eq(line_diff_count_changes(&diff, 1, edits[each].first, edits[each].last),
                      edits[each].changes);
    line_diff_release(&diff);
    places_release(&places);
}

/* Saved runs hold the hashes, so another function would make all old runs look edited. */
TEST(the_hash_is_that_of_saved_runs)
{
    Places places = {0};
    fingerprint_file(&places, places_file(&places, text_of("f"), text_of("")), text_of("a\n\n"));
    ck_assert_uint_eq(places.files.items->line_hashes[0], 0xe40c ^ 0x292c); /* FNV-1a of "a" */
    ck_assert_uint_eq(places.files.items->line_hashes[1], 0);
    places_release(&places);
}

TEST_EACH(lines_that_stay_are_found_wherever_they_moved, 20)
{
    enum { LINES = 400 };
    uint64_t state = each + 1;
    Buffer base = {0};
    Buffer head = {0};
    uint32_t moved_to[LINES + 1] = {0};
    for (uint32_t line = 1, next = 1; line <= LINES; line++) {
        buffer_format(&base, "line %u\n", line);
        for (; random_below(&state, 10) == 0; next++)
            buffer_format(&head, "new %u\n", next);
        if (random_below(&state, 10) == 0)
            continue;
        buffer_format(&head, "line %u\n", line);
        moved_to[line] = next++;
    }
    Places places = {0};
    LineDiff diff = diff_of(&places, base.bytes, head.bytes, false);
    size_t wrong = 0;
    for (uint32_t line = 1; line <= LINES; line++)
        wrong += line_diff_partner(&diff, 0, line) != moved_to[line];

    /* Two lines can share a hash. */
    ck_assert_uint_le(wrong, 1);
    line_diff_release(&diff);
    places_release(&places);
    buffer_release(&base);
    buffer_release(&head);
}

TEST_EACH(a_sum_of_different_texts_has_no_hashes_in_any_order, 4)
{
    Places sum = {0};
    for (size_t i = 0; i < 3; i++) {
        Places one = {0};
        fingerprint_file(&one, places_file(&one, text_of("a.js"), text_of("")),
                         text_of(i == (size_t)each ? "a\nc\n" : "a\nb\n"));
        free(places_merge(&sum, &one));
        places_release(&one);
    }
    ck_assert_uint_eq(sum.files.items[0].line_count, each < 3 ? 0 : 2);
    places_release(&sum);
}
