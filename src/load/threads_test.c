/* `make check-threads` runs this suite under ThreadSanitizer. */
#include "testing/testing.h"

static const char *const commands[] = {
    "summarize many",
    "summarize --parts many",
    "summarize many.tar.gz",
    "summarize --parts many.tar.gz",
    "summarize many saved.json many.tar.gz saved.json",
    "compare --repeats many/cpython testdata/examples/base",
    "summarize --parts --repeats suite",
    "compare --repeats suite/head suite/base",
    "summarize many broken",
    "trend --repeats many/cpython saved.json testdata/examples/base many.tar.gz",
};

TEST_EACH(the_number_of_threads_changes_no_byte, COUNT_OF(commands))
{
    Buffer ignored =
        shell("mkdir many broken; cd many; mkdir ruby dart\n"
              "cp -RL ../testdata/examples/head cpython; cp -R ../testdata/ruby/?jit* ruby\n"
              "cp -R ../testdata/ruby/fork_33/input ruby; cp -R ../testdata/dart/shop* dart\n"
              "cd ..; tar czf many.tar.gz many; vmstats summarize many -o saved.json 2>&1\n"
              "mkdir suite; cp -RL testdata/examples/base testdata/examples/head suite\n"
              "for n in 1 2 3 4; do head -c ${n}00 many.tar.gz >broken/$n; done");
    Buffer first = {0};
    for (int jobs = 1; jobs <= 8; jobs *= 2) {
        Result result = run("%s -f json -j %d", commands[each], jobs);
        ck_assert_int_eq(result.status, strstr(commands[each], "broken") ? 2 : 0);
        Buffer output = {0};
        buffer_add(&output, result.out);
        buffer_add(&output, result.err);
        if (jobs == 1)
            buffer_add(&first, buffer_text(&output));
        ck_assert_msg(text_same(buffer_text(&output), buffer_text(&first)), "%s differs at -j %d",
                      commands[each], jobs);
        buffer_release(&output);
    }
    buffer_release(&first);
    buffer_release(&ignored);
}
