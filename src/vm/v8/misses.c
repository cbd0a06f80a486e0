/* A known line is a pattern: its bytes, and a mask that leaves out the fields that vary. */
#include "misses.h"

enum { LONGEST_LINE = 96, SLOT_BITS = 11, MISSES_BEFORE_IT_PAYS = 1000 };

_Static_assert((int)LONGEST_LINE <= (int)BLOCK_MARGIN, "a line is read past its end");

/* The compiler makes of this whatever vectors the machine has. */
typedef uint64_t Lanes __attribute__((vector_size(16), aligned(1), may_alias));

typedef struct KnownMiss {
    char bytes[LONGEST_LINE], mask[LONGEST_LINE];
    uint64_t epoch;
    uint32_t size, map_offset; /* the size includes the newline, and is 0 in a free slot */
    MissTarget target;
} KnownMiss;

/* Hashes the last digits of the instruction's address, which follows the entry's type. */
static KnownMiss *slot_of(const Misses *misses, const char *line)
{
    uint64_t digits = 0;
    memcpy(&digits,
           line + (*line == 'K' ? strlen("KeyedStoreIC,0x7f00") : strlen("StoreIC,0x7f00")),
           sizeof digits);
    return &misses->known[digits * 0x9e3779b97f4a7c15U >> (64 - SLOT_BITS)];
}

static void leave_out(KnownMiss *known, Text line, Text field)
{
    memset(known->mask + (field.at - line.at), 0, field.size);
}

void misses_remember(Misses *misses, Text line, const CacheEvent *event, bool any_key,
                     MissTarget target)
{
    if (++misses->count < MISSES_BEFORE_IT_PAYS || line.size >= LONGEST_LINE ||
        *text_end(line) != '\n')
        return;
    if (!misses->known)
        misses->known = memory_new(1 << SLOT_BITS, sizeof *misses->known);
    KnownMiss *known = slot_of(misses, line.at);
    *known = (KnownMiss){.epoch = misses->epoch,
                         .size = (uint32_t)line.size + 1,
                         .map_offset = (uint32_t)(event->map.at - line.at),
                         .target = target};
    memcpy(known->bytes, line.at, known->size);
    memset(known->mask, -1, known->size);
    leave_out(known, line, event->time);
    leave_out(known, line, event->map);
    if (any_key)
        leave_out(known, line, event->key);
}

static bool fits(const KnownMiss *known, const char *line)
{
    Lanes differences = {0};
    for (size_t at = 0; at < LONGEST_LINE; at += sizeof(Lanes))
        differences |= (*(const Lanes *)(line + at) ^ *(const Lanes *)(known->bytes + at)) &
                       *(const Lanes *)(known->mask + at);
    return (differences[0] | differences[1]) == 0;
}

void misses_take(const Misses *misses, V8Dump *dump, Block *block)
{
    if (!misses->known)
        return;
    Text rest = block->rest;
    uint64_t count = 0;
    for (;; count++) {
        const KnownMiss *known = slot_of(misses, rest.at);
        if (known->epoch != misses->epoch || known->size - 1 >= rest.size || !known->size ||
            !fits(known, rest.at))
            break;
        dump->unplaced_events += known->target.is_unplaced;
        if (known->target.site)
            site_add_event(known->target.site, true, text_after(rest, known->map_offset));
        rest = text_after(rest, known->size);
    }
    dump->cache_events += count;
    dump->misses += count;
    block->line += count;
    block->rest = rest;
}

void misses_release(Misses *misses)
{
    free(misses->known);
    *misses = (Misses){0};
}
