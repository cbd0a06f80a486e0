/* However a tree of dumps is packed, it gives the report of its folder. */
#include "testing/testing.h"

/* Each leaves the file `packed`, of the folder out/tree. */
static const char *const packers[] = {
    "tar cf packed out/tree",
    "tar czf packed -C out tree",
    "tar cf - -C out/tree . | zstd -q --long=28 >packed",
    "(cd out; find tree | sort -r | tar cjf ../packed --no-recursion -T -)",
    "zip -qr packed.zip out/tree; mv packed.zip packed",
    "(cd out/tree; zip -qr ../../packed.zip .); mv packed.zip packed",
    "(cd out/tree; zip -qrD ../../packed.zip .); mv packed.zip packed",
    "tar czf inner.tgz -C out tree; zip -q packed.zip inner.tgz; mv packed.zip packed",
    "mkdir z; for c in $(ls out/tree); do tar czf z/$c.tgz -C out/tree $c; done; tar cf packed z",
};

static const char *const option_sets[] = {"", "--parts ", "--repeats ", "--parts --repeats "};

/* NOLINTNEXTLINE(misc-no-recursion): three levels deep. */
static void grow_tree(uint64_t *seed, const char *folder, size_t depth)
{
    /* Of a folder with one child, a zip of the contents could as well be a zip of that child. */
    size_t children = (depth == 0 ? 2 : 1) + random_below(seed, 3);
    for (size_t i = 0; i < children; i++) {
        Buffer path = {0};
        Buffer dump = {0};
        bool is_folder = depth < 3 && random_below(seed, 4) > depth;
        buffer_format(&path, "%s/n%zu%s", folder, i, is_folder ? "" : ".txt");
        buffer_format(&dump, "opcode[LOAD_FAST].execution_count : %zu\nFrames pushed: %zu\n",
                      1 + random_below(seed, 100000), random_below(seed, 1000));
        if (is_folder)
            grow_tree(seed, path.bytes, depth + 1);
        else
            write_file(path.bytes, buffer_text(&dump));
        buffer_release(&path);
        buffer_release(&dump);
    }
}

TEST_EACH(an_archive_reads_as_its_folder, 3 * COUNT_OF(packers))
{
    uint64_t seed = 1 + each * 7919;
    grow_tree(&seed, "out/tree", 0);
    Buffer output = shell("%s", packers[each % COUNT_OF(packers)]);
    buffer_release(&output);
    for (size_t i = 0; i < COUNT_OF(option_sets); i++) {
        json_t *folder = run_for_json("summarize %sout/tree", option_sets[i]);
        json_t *archive = run_for_json("summarize %spacked", option_sets[i]);
        const json_t *expected = json_object_get(json_object_get(folder, "counters"), "samples");
        ck_assert_uint_gt(json_array_size(expected), 0);
        ck_assert_msg(
            json_equal(expected, json_object_get(json_object_get(archive, "counters"), "samples")),
            "`%s` differs under `%s`", packers[each % COUNT_OF(packers)], option_sets[i]);
        assert_same_tables(folder, archive);
    }
}
