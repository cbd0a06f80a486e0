#include "testing/testing.h"
#include "vmstats/symbols/symbols.h"

#include <inttypes.h>

static const struct {
    const char *code, *uses;
} sources[] = {
    {"#define X 1\nint f(void)\n{\n    return X;\n}\n", "f:4 "},
    {"static int\nf(int (*g)(int))\n{\n    if (g(X) == X) {\n        h(X);\n    }\n}", "f:4 f:5 "},
    {"int f() { /* X */ g(\"X\", XY, '}'); // X\n X; }\nint g() { X; }", "f:2 g:3 "},
    {"#define FAIL(a) \\\r\n  g(X)\r\nint f() {\r\n#if X\r\n X;\r\n#endif\r\n}\r\n", "FAIL:2 f:5 "},
    {"void f() {\n#if A\n if (a) {\n#else\n if (b) {\n#endif\n }\n}\nvoid g() { X; }", "g:9 "},
    {"void f(void);\nenum { X };\nint table[] = { X };", ""},
};

TEST_EACH(a_use_has_its_function_and_line, COUNT_OF(sources))
{
    Arena arena = {0};
    ConstantUses uses = {0};
    Buffer found = {0};
    c_find_uses(text_of(sources[each].code), "file.c", "X", &arena, &uses);
    for (size_t i = 0; i < uses.count; i++)
        buffer_format(&found, "%s:%" PRIu64 " ", uses.items[i].function, uses.items[i].line);
    ck_assert_str_eq(buffer_string(&found), sources[each].uses);
    buffer_release(&found);
    free(uses.items);
    arena_release(&arena);
}
