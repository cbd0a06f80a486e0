/* libFuzzer's entry. VMSTATS_FUZZ_TARGET names the target; see scripts/fuzz. */
#include "fuzz_targets.h"

#include <stdio.h>

enum { THOROUGH_ONE_IN = 16 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *target;
    if (!target) {
        target = getenv("VMSTATS_FUZZ_TARGET");
        target = target ? target : "";
        scratch_enter();
        atexit(scratch_leave);
    }
    /* The data decides, so that a failure can be repeated. */
    size_t choice = 0;
    for (size_t i = 0; i < size; i++)
        choice += data[i];
    Text text = {(const char *)data, size};
    const char *fault =
        choice / FORMAT_COUNT % THOROUGH_ONE_IN == 0
            ? fuzz_target_run(target, text)
            : fuzz_target_run_briefly(target, text, (Format)(choice % FORMAT_COUNT));
    if (fault) {
        fprintf(stderr, "%s\n", fault);
        abort();
    }
    return 0;
}
