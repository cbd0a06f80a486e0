/* A fast path for lines that end in their number. Thousands of dumps repeat the same few thousand
 * keys, so a line whose exact start has been seen before needs no parsing: only its number is
 * added. */
#ifndef VMSTATS_VM_LINE_CACHE_H
#define VMSTATS_VM_LINE_CACHE_H

#include "vmstats/input/lines.h"

/* Empty when zeroed. */
typedef struct {
    char *memory; /* of the next two */
    struct CachedLine *lines;
    uint16_t *slots;
    size_t count;
    bool *is_used; /* by line: it was taken since the last flush */
    SharedNames *names;
    size_t named; /* the lines before this one have their names there */
} LineCache;

/* Learns that this line, whatever its number, adds to that counter, and to that one of the
 * sums that the reader keeps for itself. It may decline to. */
void line_cache_learn(LineCache *cache, Text line, size_t counter, size_t tally);

enum { LOOKAHEAD_BYTES = 4096, LOOKAHEAD_LINES = 128 };

/* Lines that are split already. Empty while `next` and `count` are 0. */
typedef struct {
    size_t next, count;
    const char *start;
    uint16_t ends[LOOKAHEAD_LINES + 64]; /* offsets past the newlines, with room for a vector's */
    uint16_t hashes[LOOKAHEAD_LINES + 64];
    uint8_t start_sizes[LOOKAHEAD_LINES + 64]; /* 0 for a line that the cache cannot hold */
} Lookahead;

/* Takes lines while they are known. Their numbers go to `tallies` now, and to their counters at
 * the next flush. Unless the caller then takes exactly one line, it must empty `ahead`. */
void line_cache_take(LineCache *cache, Lookahead *ahead, Block *block, uint64_t *tallies);

/* Gives the counters their sums, and may renumber them. The lines stay known. */
void line_cache_flush(LineCache *cache, Counters *counters);

/* Gives any sums to the counters, which may be NULL after a flush, and forgets the lines. */
void line_cache_close(LineCache *cache, Counters *counters);

#endif
