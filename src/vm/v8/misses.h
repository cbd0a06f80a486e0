/* Nearly all of a large log is misses of megamorphic caches, and those repeat the same few lines
 * with another time and another shape. This counts such a line without parsing it. */
#ifndef VMSTATS_VM_V8_MISSES_H
#define VMSTATS_VM_V8_MISSES_H

#include "dump.h"

/* Empty when zeroed. */
typedef struct {
    struct KnownMiss *known;
    uint64_t count; /* of the lines that were offered */
    uint64_t epoch;
} Misses;

/* What a miss adds to, beside the totals. */
typedef struct {
    Site *site; /* may be NULL */
    bool is_unplaced;
} MissTarget;

/* Remembers a line of a Block, from which `event` was parsed. */
void misses_remember(Misses *misses, Text line, const CacheEvent *event, bool any_key,
                     MissTarget target);

/* For when a line may come to mean something else, as after code has moved. */
static inline void misses_forget(Misses *misses)
{
    misses->epoch++;
}

/* Takes and counts the block's first lines, as long as they are known. */
void misses_take(const Misses *misses, V8Dump *dump, Block *block);

void misses_release(Misses *misses);

#endif
