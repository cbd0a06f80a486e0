#include "testing/testing.h"

/* What a dump may lose unnoticed, since the part before it is a whole dump too. */
static bool is_undetectable(const char *vm, Text kept, Text lost)
{
    if (strcmp(vm, "dart") == 0) /* counts of functions and sections are optional */
        return text_find(kept, "bytes in total");
    Text before;
    Text last_line = kept;
    text_split_last(kept, "\n", &before, &last_line);
    if (strcmp(vm, "yjit") == 0) /* so are the lists of calls, and a name has no end mark */
        return text_find(kept, "exit ops") &&
               (last_line.size < strlen("Top-") || text_find(last_line, "%): ") ||
                text_starts(lost, "\n"));
    if (strcmp(vm, "moarvm") == 0) /* a log may end between any two batches */
        return text_ends(text_trim_end(kept), "=") || text_ends(text_trim_end(kept), "queue.") ||
               text_ends(text_trim_end(kept), "Logs");
    return false;
}

TEST_EACH(a_cut_dump_is_told_or_has_lost_nothing, SAMPLE_COUNT)
{
    Buffer dump = sample_dump(each);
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
        } else if (!is_undetectable(sample_pairs[each].vm, kept,
                                    text_after(buffer_text(&dump), cut))) {
            json_t *whole = run_for_json("summarize whole");
            json_t *rest = run_for_json("summarize cut");
            ck_assert_msg(
                json_equal(json_object_get(whole, "tables"), json_object_get(rest, "tables")),
                "%s cut before `%.60s` gives other numbers in silence", sample_pairs[each].vm,
                text_end(kept));
            json_decref(whole);
            json_decref(rest);
        }
    }
    ck_assert_uint_gt(told, 60);
    buffer_release(&dump);
}
