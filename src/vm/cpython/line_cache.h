/* The fast path of the reader. Thousands of dumps repeat the same few thousand keys, so a line
 * whose exact start has been seen before needs no parsing: only its number is added. */
#ifndef VMSTATS_VM_CPYTHON_LINE_CACHE_H
#define VMSTATS_VM_CPYTHON_LINE_CACHE_H

#include "vmstats/input.h"

/* The sums that tell whether a dump is whole, and whether it is all zeros. */
typedef enum { TALLY_EXECUTIONS, TALLY_PAIRS, TALLY_REST, TALLY_COUNT } Tally;

/* Empty when zeroed. */
typedef struct {
    LIST(struct CachedLine) lines;
    uint16_t *slots;
} LineCache;

/* Learns that this line, whatever its number, adds to that counter. It may decline to. */
void line_cache_learn(LineCache *cache, Text line, size_t counter, Tally tally);

enum { LOOKAHEAD = 64 };

typedef struct {
    uint64_t number;
    uint16_t hash;
    uint8_t start_size, size;
} LineAhead;

/* Lines that are split already. Empty while `count` is 0. */
typedef struct {
    size_t next, count;
    LineAhead lines[LOOKAHEAD];
} Lookahead;

/* Takes lines while they are known. Their numbers go to `tallies` now, and to their counters at
 * line_cache_close(). Unless the caller then takes exactly one line, it must empty `ahead`. */
void line_cache_take(LineCache *cache, Lookahead *ahead, Block *block, uint64_t tallies[TALLY_COUNT]);
void line_cache_close(LineCache *cache, Counters *counters);

#endif
