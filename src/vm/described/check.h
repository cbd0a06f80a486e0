/* Finds the mistakes in a description. */
#ifndef VMSTATS_VM_DESCRIBED_CHECK_H
#define VMSTATS_VM_DESCRIBED_CHECK_H

#include "vmstats/base/buffer.h"
#include "vmstats/base/error.h"

#include <jansson.h>

#define BETTER_WORDS "neither|lower|higher" /* in the order of Better */
#define UNIT_WORDS "count|bytes|microseconds|share|ratio"

/* Fails with an error that names the file and the member. */
bool description_check(json_t *description, const char *file, Error *error);

#endif
