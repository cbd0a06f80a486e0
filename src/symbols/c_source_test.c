#include "testing/testing.h"
#include "vmstats/symbols.h"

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
};

TEST_EACH(a_define_has_the_value_that_a_compiler_gives_it, COUNT_OF(sources))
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
