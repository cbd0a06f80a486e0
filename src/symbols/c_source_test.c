#include "testing/testing.h"
#include "vmstats/symbols/symbols.h"

enum { NO_NUMBER = -1, NO_DEFINE = -2 };

static const struct {
    const char *source;
    int x;
} sources[] = {
    {"#define X 12", 12},
    {"  #  define\tX\t0x1F // thirty-one\n", 31},
    {"#define X 010\r\n", 8},
    {"#define X \\\n  (3u)\n", 3},
    {"#define X \\\r\n  4UL\r\n", 4},
    {"#define X /* a comment\n over lines */ 5\n", 5},
    {"#define X (Y + 1)\n#define Y (1 << 3)\n", 9},
    {"#define X 2 + 3 * 4\n", 14},
    {"const char *s = \"/*\";\n#define X 6\n", 6},
    {"#if 0\n#define X 1\n#else\n#define X 2\n#endif\n", 2},
    {"/*\n#define X 1\n*/\n", NO_DEFINE},
    {"// continued \\\n#define X 1\n", NO_DEFINE},
    {"#define X(a) 1\n", NO_DEFINE},
    {"#define X Y\n#define Y X\n", NO_NUMBER},
    {"#define X (-1)\n", NO_NUMBER},
    {"#define X 1 / 0\n", NO_NUMBER},
    {"#define X 1.5\n", NO_NUMBER},
    {"#define X 99999999999999999999\n", NO_NUMBER},
    {"#define X (-2 * -3)\n", 6},
    {"enum { A, B, X };", 2},
    {"typedef enum op { A = 0x10, /* B, */\n C,\n X, } op;", 18},
    {"enum class Op : uint8_t { A = 1 << 2, X = A + 1 };", 5},
    {"enum __attribute__((packed)) op { NONE = -1, X };", 0},
    {"enum { A = ',', X };", 45},
    {"#define X (LAST + 1)\nenum { A, LAST };", 2},
    {"enum { A,\n#define A A\n X };", 1},
    {"enum { A,\n#if 0\n B,\n#endif\n X };", 1},
    {"enum { A,\n#ifdef DEBUG\n B,\n#endif\n X };", NO_NUMBER},
    {"enum { A,\n#ifdef DEBUG\n B,\n#endif\n C = 7, X };", 8},
    {"enum { A,\n#include \"ops.def\"\n X };", NO_NUMBER},
    {"enum { A\n#ifdef DEBUG\n, B\n#endif\n, X };", NO_NUMBER},
    {"enum { A, EACH_OP(B, C), X };", NO_NUMBER},
    {"#define OPS B, C\nenum { A, OPS, X };", NO_NUMBER},
    {"enum { A = sizeof(int), X };", NO_NUMBER},
    {"enum op next(void) { X; }", NO_DEFINE},
    {"enum op all[] = { X };", NO_DEFINE},
    {"const char *s = \"enum { X }\";", NO_DEFINE},
};

TEST_EACH(a_constant_has_the_value_that_a_compiler_gives_it, COUNT_OF(sources))
{
    CSource source = {0};
    c_source_add(&source, text_of(sources[each].source));
    c_source_evaluate(&source);
    int x = NO_DEFINE;
    for (size_t i = source.defines.count; i > 0; i--) {
        const Define *define = &source.defines.items[i - 1];
        if (strcmp(define->name, "X") == 0)
            x = define->is_number ? (int)define->number : NO_NUMBER;
    }
    ck_assert_msg(x == sources[each].x, "%d from %s", x, sources[each].source);
    c_source_release(&source);
}

TEST(an_initializer_gives_its_entries)
{
    CSource source = {0};
    c_source_add(&source, text_of("extern const int T[256];\nconst int T[256] = {\n  [A_B] = A, /* "
                                  "[C] = D, */\n  [E] = F,\n};\n"));
    Text entries = c_source_initializer(&source, "T");
    Text index;
    Text value;
    ck_assert(c_initializer_take(&entries, &index, &value) && text_is(index, "A_B") &&
              text_is(value, "A"));
    ck_assert(c_initializer_take(&entries, &index, &value) && text_is(index, "E") &&
              text_is(value, "F"));
    ck_assert(!c_initializer_take(&entries, &index, &value));
    c_source_release(&source);
}

TEST(a_number_is_named_by_each_constant_with_the_prefix)
{
    Constants constants = {0};
    const char *names[] = {"OP_", "OP_LOAD", "KIND_A", "OP_LOAD", "not a name", "OP_FIRST"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        constants_add(&constants, text_of(names[i]), 1, text_of(""));
    const Constant *found = constants_next(&constants, NULL, 1, "OP_");
    ck_assert_str_eq(found->name, "OP_LOAD");
    found = constants_next(&constants, found, 1, "OP_");
    ck_assert_str_eq(found->name, "OP_FIRST");
    ck_assert_ptr_null(constants_next(&constants, found, 1, ""));
    ck_assert_ptr_null(constants_next(&constants, NULL, 2, "OP_"));
    constants_release(&constants);
}
