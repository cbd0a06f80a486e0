/* Estimates how many of a family's generic executions are due to each failure kind.
 *
 * A dump counts a kind's attempts, and a place that keeps failing attempts ever more rarely. Added
 * up over processes, attempts so favour what every process does while it starts. Each dump
 * therefore shares its own executions out among its own kinds, and those shares add up. */
#ifndef VMSTATS_VM_CPYTHON_KIND_EXECUTIONS_H
#define VMSTATS_VM_CPYTHON_KIND_EXECUTIONS_H

#include "keys.h"
#include "vmstats/model/run.h"

/* The estimate's counter is named so, and then as the kind's own. */
#define EXECUTIONS_OF "executions\t"

/* The attempts of the dumps that have an estimate. A sum with more attempts has other dumps too. */
#define WEIGHED_ATTEMPTS EXECUTIONS_OF "attempts"

/* Several times what a real VM has. */
enum { WEIGHED_KEY_LIMIT = 4096 };

/* The keys that the estimate needs, numbered as they are met. Empty when zeroed. */
typedef struct {
    Names names, opcodes;
    LIST(struct WeighedKey {
        KeyKind kind;
        size_t opcode;
        size_t counter; /* of a failure kind's estimate, or NAME_ABSENT until that is added */
    })
    keys;
} KindWeigher;

/* Returns the key's number, or NAME_ABSENT if the estimate does without it. */
size_t weigher_number(KindWeigher *weigher, Text name, Key key);

/* Adds the estimates of one dump, whose values are given by those numbers. The counters must be the
 * same in every call. `is_adaptive` is for 3.11, which defers in opcodes of their own. */
void weigher_add_dump(KindWeigher *weigher, const uint64_t *values, bool is_adaptive,
                      Counters *counters);
void weigher_release(KindWeigher *weigher);

/* Adds the estimates to a sum that lacks them, if it is of a single dump. */
void cpython_weigh_single_dump(VmData *data);

#endif
