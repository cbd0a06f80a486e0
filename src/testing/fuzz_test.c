#include "fuzz_targets.h"
#include "testing.h"
#include "vm/hotspot/flight.h"
#include "vmstats/vm/registry.h"

#define CORPUS "testdata/fuzz/*/*"
#define PROFILES "testdata/fuzz/{cpuprofile,folded,saved-run-3,ticks,time}/*"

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

/* A seed that is refused leaves the fuzzer at the reader's door. */
TEST_EACH(the_seeds_of_profiles_have_stacks, testing_paths(PROFILES)->count)
{
    ck_assert_int_eq(run("summarize %s -f folded", testing_paths(PROFILES)->items[each]).status, 0);
}

TEST(so_has_that_of_the_flight_recorder)
{
    Buffer seed = read_file("testdata/fuzz/jfr/small");
    Flight flight = {.sources = &(SourceTree){0}};
    flight_read(&flight, buffer_text(&seed));
    ck_assert_uint_eq(flight.samples.profile.total.samples, 2);
    ck_assert_uint_eq(flight.last_exceptions, 7);
    source_tree_release(flight.sources);
    profile_release(&flight.samples.profile);
    flight_release(&flight);
    buffer_release(&seed);
}
