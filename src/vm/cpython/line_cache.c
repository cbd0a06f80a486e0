/* Lines differ in length at random, so any branch on a length would be mispredicted. Here a
 * line's start is always handled as the same few vectors, zeroed beyond its end. */
#include "line_cache.h"

#include "vmstats/base/vector.h"

enum {
    LONGEST_LINE = 96,
    MOST_DIGITS = 15,
    SLOT_COUNT = UINT16_MAX + 1,
    MOST_LINES = SLOT_COUNT / 2,
};

_Static_assert((int)LONGEST_LINE <= (int)BLOCK_MARGIN, "a line is read past its end");

/* The compiler makes of this whatever vectors the machine has. */
typedef uint64_t Lanes __attribute__((vector_size(32), aligned(1), may_alias));

typedef struct {
    Lanes first, second, third;
} Start;

typedef struct CachedLine {
    Start start;
    uint64_t sum;
    uint32_t counter;
    uint32_t tally;
} CachedLine;

/* A line as its start and its number. */
typedef struct {
    size_t start_size;
    size_t digits; /* 0 if the line is too long, or does not end in a number of a usual size */
    uint64_t number;
} Split;

#define FULL_LANES UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX
static const uint64_t ones_then_zeros[2 * sizeof(Start) / sizeof(uint64_t)] = {
    FULL_LANES, FULL_LANES, FULL_LANES};

/* Bytes of which the first `size` have all their bits set. */
static inline const char *mask_of(size_t size)
{
    return (const char *)ones_then_zeros + sizeof(Start) - size;
}

static ALWAYS_INLINE Start start_of(const char *line, size_t size)
{
    const Lanes *mask = (const Lanes *)mask_of(size);
    const Lanes *bytes = (const Lanes *)line;
    return (Start){bytes[0] & mask[0], bytes[1] & mask[1], bytes[2] & mask[2]};
}

static ALWAYS_INLINE uint16_t hash_of(const Start *start)
{
    Lanes mixed = start->first + start->second + (start->second >> 3) + (start->third << 1);
    uint64_t hash = mixed[0] * 0x9e3779b97f4a7c15U + mixed[1] * 0xd6e8feb86659fd93U +
                    mixed[2] * 0xa0761d6478bd642fU + mixed[3] * 0xe7037ed1a0b428dbU;
    return (uint16_t)(hash >> 48);
}

typedef bool SameStart(const Start *a, const Start *b);
typedef Split SplitFirst(Text lines);

/* A slot holds a line's number plus one, or 0 if it is free. */
static ALWAYS_INLINE uint16_t *probe(const LineCache *cache, const Start *start, uint16_t at,
                                     SameStart *same)
{
    while (cache->slots[at] && !same(&cache->lines.items[cache->slots[at] - 1].start, start))
        at++;
    return &cache->slots[at];
}

/* The table is too large for the nearest caches, so its entries are fetched before they are due. */
static ALWAYS_INLINE void look_ahead(const LineCache *cache, Text lines, Lookahead *ahead,
                                     SplitFirst *split_first)
{
    size_t count = 0;
    for (; count < LOOKAHEAD && lines.size; count++) {
        Split split = split_first(lines);
        if (split.digits == 0)
            break;
        Start start = start_of(lines.at, split.start_size);
        uint16_t hash = hash_of(&start);
        __builtin_prefetch(&cache->slots[hash]);
        ahead->lines[count] = (LineAhead){split.number, hash, (uint8_t)split.start_size,
                                          (uint8_t)(split.start_size + split.digits + 1)};
        lines = text_after(lines, split.start_size + split.digits + 1);
    }
    for (size_t i = 0; i < count; i++) {
        const CachedLine *after = cache->lines.items + cache->slots[ahead->lines[i].hash];
        const CachedLine *likely = after - (after != cache->lines.items);
        __builtin_prefetch(&likely->start.first);
        __builtin_prefetch(&likely->start.third);
        __builtin_prefetch(&likely->tally);
    }
    ahead->next = 0;
    ahead->count = count;
}

static ALWAYS_INLINE void take_known(const LineCache *shared, Lookahead *ahead, Block *block,
                                     uint64_t *tallies, SplitFirst *split_first, SameStart *same)
{
    const LineCache cache = *shared; /* a copy, which no sum can be taken to overwrite */
    for (bool known = true; known;) {
        if (ahead->next >= ahead->count)
            look_ahead(&cache, block->rest, ahead, split_first);
        const char *at = block->rest.at;
        const LineAhead *first = ahead->lines + ahead->next;
        const LineAhead *end = ahead->lines + ahead->count;
        const LineAhead *line = first;
        for (; line < end; at += line++->size) {
            Start start = start_of(at, line->start_size);
            uint16_t slot = *probe(&cache, &start, line->hash, same);
            /* A sum near overflow is left to the counters, which know how to report it. */
            if (slot == 0 || cache.lines.items[slot - 1].sum > INT64_MAX)
                break;
            cache.lines.items[slot - 1].sum += line->number;
            tallies[cache.lines.items[slot - 1].tally] += line->number;
        }
        known = line == end && line > first;
        ahead->next = (size_t)(line - ahead->lines) + 1;
        block->rest = text_between(at, text_end(block->rest));
        block->line += (uint64_t)(line - first);
    }
}

static inline bool same_portably(const Start *a, const Start *b)
{
    Lanes differences = (a->first ^ b->first) | (a->second ^ b->second) | (a->third ^ b->third);
    return (differences[0] | differences[1] | differences[2] | differences[3]) == 0;
}

static inline Split split_portably(Text lines)
{
    Text line = text_take_field(&lines, '\n');
    Split split = {.start_size = line.size};
    for (uint64_t unit = 1; split.start_size && is_digit(line.at[split.start_size - 1]); unit *= 10)
        split.number += unit * (uint64_t)(line.at[--split.start_size] - '0');
    if (line.size < LONGEST_LINE && line.size - split.start_size <= MOST_DIGITS)
        split.digits = line.size - split.start_size;
    return split;
}

#ifdef VMSTATS_AVX2
WITH_AVX2 static inline bool same_with_avx2(const Start *a, const Start *b)
{
    Lanes differences = (a->first ^ b->first) | (a->second ^ b->second) | (a->third ^ b->third);
    return _mm256_testz_si256((__m256i)differences, (__m256i)differences);
}

/* Combines sixteen digits in pairs, fours and eights. */
WITH_AVX2 static inline uint64_t number_of(__m128i digits)
{
    __m128i pairs = _mm_maddubs_epi16(digits, _mm_set1_epi16(10 | 1 << 8));
    __m128i fours = _mm_madd_epi16(pairs, _mm_set1_epi32(100 | 1 << 16));
    __m128i eights = _mm_madd_epi16(_mm_packus_epi32(fours, fours), _mm_set1_epi32(10000 | 1 << 16));
    uint64_t halves = (uint64_t)_mm_cvtsi128_si64(eights);
    return (halves & UINT32_MAX) * 100000000 + (halves >> 32);
}

WITH_AVX2 static inline uint64_t newlines_at(const char *at)
{
    return vector_bits(vector_equals(vector_at(at), '\n'));
}

WITH_AVX2 static inline Split split_with_avx2(Text lines)
{
    const size_t near = 2 * (size_t)VECTOR_SIZE;
    const char *line = lines.at;
    size_t size = _tzcnt_u64(newlines_at(line) | newlines_at(line + VECTOR_SIZE) << VECTOR_SIZE);
    size += _tzcnt_u64(newlines_at(line + near)) & -(size / near);
    if (size >= LONGEST_LINE || size <= MOST_DIGITS)
        return (Split){0};

    __m128i last = _mm_loadu_si128((const __m128i *)(line + size) - 1);
    __m128i values = _mm_sub_epi8(last, _mm_set1_epi8('0'));
    unsigned others = (unsigned)_mm_movemask_epi8(_mm_adds_epu8(values, _mm_set1_epi8(0x80 - 10)));
    if (others == 0)
        return (Split){0};
    size_t before = 32 - (size_t)_lzcnt_u32(others);
    size_t digits = sizeof last - before;
    values = _mm_andnot_si128(_mm_loadu_si128((const __m128i *)mask_of(before)), values);
    return (Split){size - digits, digits, number_of(values)};
}

WITH_AVX2 static void take_with_avx2(LineCache *cache, Lookahead *ahead, Block *block, uint64_t *tallies)
{
    take_known(cache, ahead, block, tallies, split_with_avx2, same_with_avx2);
}
#endif

void line_cache_take(LineCache *cache, Lookahead *ahead, Block *block, uint64_t tallies[TALLY_COUNT])
{
    if (!cache->slots)
        return;
#ifdef VMSTATS_AVX2
    if (has_avx2()) {
        take_with_avx2(cache, ahead, block, tallies);
        return;
    }
#endif
    take_known(cache, ahead, block, tallies, split_portably, same_portably);
}

void line_cache_learn(LineCache *cache, Text line, size_t counter, Tally tally)
{
    Split split = split_portably(line);
    line.size = split.start_size;
    if (split.digits == 0 || !text_ends(line, ": ") || cache->lines.count == MOST_LINES)
        return;
    if (!cache->slots)
        cache->slots = memory_new(SLOT_COUNT, sizeof *cache->slots);
    Start start = start_of(line.at, line.size);
    uint16_t *slot = probe(cache, &start, hash_of(&start), same_portably);
    if (*slot == 0) {
        *LIST_APPEND(cache->lines) = (CachedLine){start, 0, (uint32_t)counter, tally};
        *slot = (uint16_t)cache->lines.count;
    }
}

void line_cache_close(LineCache *cache, Counters *counters)
{
    for (size_t i = 0; i < cache->lines.count; i++)
        counters_add_at(counters, cache->lines.items[i].counter, cache->lines.items[i].sum);
    free(cache->lines.items);
    free(cache->slots);
    *cache = (LineCache){0};
}
