/* The fast searches of a block give the same answers as plain loops. */
#include "testing/testing.h"
#include "vmstats/base/scan.h"

/* The allocation is exact, so that ASan sees any read beyond the text. */
TEST(each_search_agrees_with_a_loop_over_the_bytes)
{
    static const char rare[] = "\t\r\x80\xff\x1f";
    uint64_t seed = 1;
    for (size_t round = 0; round < 3000; round++) {
        size_t size = random_below(&seed, 400);
        char *bytes = memory_new(size, 1);
        size_t lines = 0;
        size_t decoration = size;
        size_t unindented = size;
        for (size_t i = 0; i < size; i++) {
            bool starts_line = i == 0 || bytes[i - 1] == '\n';
            const char *choices = random_below(&seed, 100) == 0            ? rare
                                  : starts_line && random_below(&seed, 30) ? " \n"
                                                                           : "ab77:: \n";
            bytes[i] = choices[random_below(&seed, strlen(choices))];
            lines += bytes[i] == '\n';
            if (decoration == size && choices == rare)
                decoration = i;
            if (decoration == size && i >= 3 && memcmp(bytes + i - 3, ":77:", 4) == 0)
                decoration = i - 3;
            if (unindented == size && starts_line && bytes[i] != ' ' && bytes[i] != '\n')
                unindented = i;
        }
        Text text = {bytes, size};
        ck_assert_uint_eq(scan_count_lines(text), lines);
        ck_assert_uint_eq(scan_decoration(text), decoration);
        ck_assert_uint_eq(scan_unindented(text), unindented);
        free(bytes);
    }
}
