/* Unpacking of compressed files and archives. */
#include "testing/testing.h"

static const char *const packers[] = {"gzip <dump",
                                      "zstd -qc dump",
                                      "xz <dump",
                                      "zip -q - dump | cat",
                                      "zip -q a.zip dump && cat a.zip",
                                      "tar cf - dump | gzip"};

/* Damage to a name or a time does no harm, so the rule is: refused, or the very same numbers. */
TEST_EACH(a_damaged_archive_never_gives_other_numbers, COUNT_OF(packers))
{
    Buffer packed =
        shell("cp testdata/dart/shop_base_312/input/* dump; printf .; %s", packers[each]);
    char *bytes = packed.bytes + 1;
    size_t size = packed.size - 1;
    uint64_t seed = 3;
    size_t refusals = 0;
    for (size_t round = 0; round < 60; round++) {
        size_t at = 8 + random_below(&seed, size - 8);
        char flip = (char)(round % 2 ? 1 << random_below(&seed, 7) : 0);
        bytes[at] = (char)(bytes[at] ^ flip);
        write_file("archive", (Text){bytes, flip ? size : at});
        bytes[at] = (char)(bytes[at] ^ flip);
        Result result = run("summarize archive");
        refusals += result.status == 2;
        if (result.status == 2)
            ck_assert(result.out.size == 0 && text_starts(result.err, "vmstats: archive"));
        else
            assert_same_tables(run_for_json("summarize archive"), run_for_json("summarize dump"));
        ck_assert_msg(flip || result.status == 2, "an archive cut at %zu was read", at);
    }
    ck_assert_uint_gt(refusals, 45);
    buffer_release(&packed);
}
