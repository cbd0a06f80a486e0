#include "fuzz_targets.h"
#include "testing.h"
#include "vmstats/vm/registry.h"

#define CORPUS "testdata/fuzz/*/*"

TEST_EACH(the_corpus_replays, testing_paths(CORPUS)->count)
{
    const char *path = testing_paths(CORPUS)->items[each];
    Buffer target = shell("basename $(dirname %s) | tr -d '\\n'; cp %s raw", path, path);
    /* read_file() would undo the gzip of the archive target's seeds. */
    Buffer data = shell("printf .; cat raw");
    const char *fault = fuzz_target_run(target.bytes, text_after(buffer_text(&data), 1));
    ck_assert_msg(!fault, "%s: %s", path, fault);
    buffer_release(&target);
    buffer_release(&data);
}

TEST(every_vm_that_is_detected_has_samples_and_seeds)
{
    for (const Vm *const *vm = built_in_vms; *vm; vm++) {
        if (!(*vm)->markers)
            continue;
        Buffer ignored = shell("vm=%s; ls testdata/samples/$vm/base/ testdata/samples/$vm/head/ "
                               "testdata/fuzz/$vm/*",
                               (*vm)->schema->id);
        buffer_release(&ignored);
    }
}
