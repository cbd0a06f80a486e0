/* A described VM's dump gets a warning wherever it was cut. */
#include "testing/testing.h"

#define SUMMARIZE "summarize --vm testdata/examples/pypy.json "

TEST(a_dump_cut_anywhere_before_its_end_is_told)
{
    Buffer dump = read_file("testdata/examples/pypy-head.log");
    size_t whole = text_trim_end(buffer_text(&dump)).size;
    for (size_t size = 0; size <= whole; size++) {
        write_file("cut", (Text){dump.bytes, size});
        ck_assert_msg(run(SUMMARIZE "--strict cut").status == (size == whole ? 0 : 2),
                      "cut after %zu bytes", size);
    }
    buffer_release(&dump);
}
