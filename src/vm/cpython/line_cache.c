/* Lines differ in length at random, so any branch on a length would be mispredicted. Here a
 * line's start is always handled as the same few vectors, zeroed beyond its end. */
#include "line_cache.h"

enum {
    LANE_COUNT = 5,
    LONGEST_START = LANE_COUNT * 16,
    SLOT_BITS = 16,
    MOST_LINES = 1 << (SLOT_BITS - 1),
    MOST_DIGITS = 15,
};

_Static_assert((int)LONGEST_START <= (int)BLOCK_MARGIN, "a start is read past its line's end");

typedef uint64_t Lane __attribute__((vector_size(16), aligned(1), may_alias));

typedef struct {
    Lane lanes[LANE_COUNT];
} Start;

typedef struct CachedLine {
    Start start;
    uint64_t sum;
    uint32_t counter;
    uint32_t tally;
} CachedLine;

#define EVERY_BYTE(byte) (UINT64_MAX / UINT8_MAX * (byte))
#define FULL_LANE UINT64_MAX, UINT64_MAX

static inline Start start_of(const char *line, size_t size)
{
    static const uint64_t ones_then_zeros[4 * LANE_COUNT] = {FULL_LANE, FULL_LANE, FULL_LANE,
                                                             FULL_LANE, FULL_LANE};
    const Lane *mask = (const Lane *)((const char *)ones_then_zeros + LONGEST_START - size);
    const Lane *bytes = (const Lane *)line;
    return (Start){{bytes[0] & mask[0], bytes[1] & mask[1], bytes[2] & mask[2], bytes[3] & mask[3],
                    bytes[4] & mask[4]}};
}

static inline uint32_t hash_of(const Start *start)
{
    const Lane *lanes = start->lanes;
    Lane mixed = lanes[0] + (lanes[1] + (lanes[1] << 3)) + (lanes[2] + (lanes[2] >> 5)) +
                 (lanes[3] << 1) + (lanes[4] >> 1);
    uint64_t hash = mixed[0] * 0x9e3779b97f4a7c15U + mixed[1];
    return (uint32_t)((hash ^ (hash >> 32)) * 0xd6e8feb86659fd93U >> 32);
}

static inline bool same_start(const Start *a, const Start *b)
{
    Lane differences = (a->lanes[0] ^ b->lanes[0]) | (a->lanes[1] ^ b->lanes[1]) |
                       (a->lanes[2] ^ b->lanes[2]) | (a->lanes[3] ^ b->lanes[3]) |
                       (a->lanes[4] ^ b->lanes[4]);
    return (differences[0] | differences[1]) == 0;
}

/* A slot holds half of a line's hash above its number plus one, or 0 if it is free. */
static inline uint32_t *probe(const LineCache *cache, const Start *start, uint32_t hash)
{
    for (uint16_t at = (uint16_t)(hash >> SLOT_BITS);; at++) {
        uint32_t slot = cache->slots[at];
        if (slot == 0 || (slot >> SLOT_BITS == (uint16_t)hash &&
                          same_start(&cache->lines.items[(uint16_t)slot - 1].start, start)))
            return &cache->slots[at];
    }
}

/* Reads the digits before `end`, and returns how many there are; 0 also for too many. */
static inline size_t read_digits_before(const char *end, uint64_t *number)
{
    uint64_t word = 0;
    memcpy(&word, end - sizeof word, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    word ^= EVERY_BYTE('0');
    uint64_t others = (word | ((word & EVERY_BYTE(0x7f)) + EVERY_BYTE(0x76))) & EVERY_BYTE(0x80);
    if (others == 0) {
        size_t digits = sizeof word;
        while (digits <= MOST_DIGITS && is_digit(end[-1 - (ptrdiff_t)digits]))
            digits++;
        return digits <= MOST_DIGITS && text_to_number((Text){end - digits, digits}, number)
                   ? digits
                   : 0;
    }
    /* Clear all but the digits, then combine them in pairs, fours and eights. */
    unsigned digit_bits = (unsigned)__builtin_clzll(others);
    word &= ~(UINT64_MAX >> digit_bits);
    word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ffU;
    word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffffU;
    *number = (uint32_t)(word * 10000 + (word >> 32));
    return digit_bits / 8;
}

void line_cache_learn(LineCache *cache, Text line, size_t counter, Tally tally)
{
    while (line.size && is_digit(line.at[line.size - 1]))
        line.size--;
    if (!text_ends(line, ": ") || line.size > LONGEST_START || cache->lines.count == MOST_LINES)
        return;
    if (!cache->slots)
        cache->slots = memory_new((size_t)1 << SLOT_BITS, sizeof *cache->slots);
    Start start = start_of(line.at, line.size);
    uint32_t hash = hash_of(&start);
    uint32_t *slot = probe(cache, &start, hash);
    if (*slot == 0) {
        *LIST_APPEND(cache->lines) = (CachedLine){start, 0, (uint32_t)counter, tally};
        *slot = hash << SLOT_BITS | (uint32_t)cache->lines.count;
    }
}

void line_cache_take(LineCache *cache, Block *block, uint64_t tallies[TALLY_COUNT])
{
    const char *line = block->rest.at;
    const char *end = text_end(block->rest);
    uint64_t taken = 0;
    for (; cache->slots && line < end; taken++) {
        const char *newline = memchr(line, '\n', (size_t)(end - line));
        uint64_t number = 0;
        size_t digits = read_digits_before(newline, &number);
        size_t size = (size_t)(newline - line) - digits;
        if (digits == 0 || size > LONGEST_START)
            break;
        Start start = start_of(line, size);
        uint32_t slot = *probe(cache, &start, hash_of(&start));
        if (slot == 0)
            break;
        CachedLine *known = &cache->lines.items[(uint16_t)slot - 1];
        if (known->sum > INT64_MAX) /* near overflow, which the counters know how to report */
            break;
        known->sum += number;
        tallies[known->tally] += number;
        line = newline + 1;
    }
    block->rest = text_between(line, end);
    block->line += taken;
}

void line_cache_close(LineCache *cache, Counters *counters)
{
    for (size_t i = 0; i < cache->lines.count; i++)
        counters_add_at(counters, cache->lines.items[i].counter, cache->lines.items[i].sum);
    free(cache->lines.items);
    free(cache->slots);
    *cache = (LineCache){0};
}
