/* What must hold for any input. Each target has a corpus in testdata/fuzz/NAME. */
#ifndef VMSTATS_TESTING_FUZZ_TARGETS_H
#define VMSTATS_TESTING_FUZZ_TARGETS_H

#include "harness.h"
#include "vmstats/render/render.h"

/* Both work in a scratch folder, and return NULL or what did not hold. */

/* Carries the data through the command to every renderer, and on through its saved run. */
const char *fuzz_target_run(const char *name, Text data);

/* Only as far as one renderer, which is ten times as fast. */
const char *fuzz_target_run_briefly(const char *name, Text data, Format format);

#endif
