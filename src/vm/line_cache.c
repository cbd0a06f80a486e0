/* Lines differ in length at random, so any branch on a length would be mispredicted. Here a line's
 * start, which is all but its number, is always compared as three vectors, zeroed beyond its end.
 */
#include "vmstats/vm/line_cache.h"

#include "vmstats/base/vector.h"

enum {
    SHORTEST_START = 12,
    LONGEST_START = 96,
    MOST_DIGITS = 15,
    SLOT_COUNT = UINT16_MAX + 1,
    MOST_LINES = SLOT_COUNT / 2,
};

_Static_assert((int)LONGEST_START <= (int)BLOCK_MARGIN, "a line is read past its end");

/* The compiler makes of this whatever vectors the machine has. */
typedef uint64_t Lanes __attribute__((vector_size(32), aligned(1), may_alias));

typedef struct {
    Lanes first, second, third;
} Start;

typedef struct CachedLine {
    Start start;
    uint64_t sum;
    size_t counter; /* after a flush, the number of its name among the cache's */
    size_t tally;
    MergeRule rule;
} __attribute__((aligned(64))) CachedLine;

/* The steps that differ between the portable path and that for AVX2. */
typedef struct {
    size_t (*find_ends)(Text text, uint16_t *ends);
    size_t (*count_digits)(const char *end);
    bool (*are_zero)(const Lanes *lanes);
    uint64_t (*number)(const char *end, size_t digits);
} Steps;

/* Bytes of which the first `size` have all their bits set. */
static inline const char *mask_of(size_t size)
{
#define FULL_LANES UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX
    static const uint64_t ones_then_zeros[2 * sizeof(Start) / sizeof(uint64_t)] = {
        FULL_LANES, FULL_LANES, FULL_LANES};
    return (const char *)ones_then_zeros + sizeof(Start) - size;
}

static ALWAYS_INLINE Start start_of(const char *line, size_t size)
{
    const Lanes *mask = (const Lanes *)mask_of(size);
    const Lanes *bytes = (const Lanes *)line;
    return (Start){bytes[0] & mask[0], bytes[1] & mask[1], bytes[2] & mask[2]};
}

static inline uint64_t word_at(const char *at)
{
    uint64_t word = 0;
    memcpy(&word, at, sizeof word);
    return word;
}

/* Samples the start where opcodes' names stand, which tells nearly all keys apart. */
static inline uint16_t hash_of(const char *line, size_t size)
{
    size_t last = size - SHORTEST_START;
    uint64_t left = word_at(line + last / 4) + 3 * word_at(line + last / 2) + size;
    uint64_t right = word_at(line + last - last / 8) + 5 * word_at(line + last);
    uint64_t hash = left * 0x9e3779b97f4a7c15U + right * 0xd6e8feb86659fd93U;
    return (uint16_t)(hash >> 48);
}

/* The slot of the line, or the free one where it belongs. Line 0 is no line's, and marks those. */
static ALWAYS_INLINE uint16_t *probe(const LineCache *cache, const Start *start, uint16_t at,
                                     const Steps *steps)
{
    for (;; at++) {
        const Start *known = &cache->lines[cache->slots[at]].start;
        Lanes differences = (known->first ^ start->first) | (known->second ^ start->second) |
                            (known->third ^ start->third);
        if (steps->are_zero(&differences) || cache->slots[at] == 0)
            return &cache->slots[at];
    }
}

/* The size of the start of a line without its newline, or 0 if the cache cannot hold it. */
static ALWAYS_INLINE size_t start_size_of(Text line, const Steps *steps)
{
    size_t digits = steps->count_digits(text_end(line));
    size_t size = line.size - digits;
    return digits - 1 < MOST_DIGITS && size - SHORTEST_START <= LONGEST_START - SHORTEST_START
               ? size
               : 0;
}

/* In short loops, whose rounds do not wait for one another. The table is too large for the nearest
 * caches, so its entries are fetched before they are due. */
static ALWAYS_INLINE void look_ahead(const LineCache *cache, Text lines, Lookahead *restrict ahead,
                                     const Steps *steps)
{
    lines.size = lines.size < LOOKAHEAD_BYTES ? lines.size : LOOKAHEAD_BYTES;
    size_t count = steps->find_ends(lines, ahead->ends);
    for (size_t i = 0, at = 0; i < count; at = ahead->ends[i++]) {
        Text line = {lines.at + at, ahead->ends[i] - 1 - at};
        ahead->start_sizes[i] = (uint8_t)start_size_of(line, steps);
    }
    for (size_t i = 0, at = 0; i < count; at = ahead->ends[i++]) {
        size_t size = ahead->start_sizes[i];
        ahead->hashes[i] = size ? hash_of(lines.at + at, size) : 0;
        __builtin_prefetch(&cache->slots[ahead->hashes[i]]);
    }
    for (size_t i = 0; i < count; i++) {
        const CachedLine *likely = &cache->lines[cache->slots[ahead->hashes[i]]];
        __builtin_prefetch(&likely->start);
        __builtin_prefetch(&likely->sum);
    }
    ahead->start = lines.at;
    ahead->next = 0;
    ahead->count = count;
}

static ALWAYS_INLINE void take_known(const LineCache *shared, Lookahead *ahead, Block *block,
                                     uint64_t *tallies, const Steps *steps)
{
    const LineCache cache = *shared; /* a copy, which no sum can be taken to overwrite */
    for (bool all_known = true; all_known && block->rest.size;) {
        if (ahead->next >= ahead->count)
            look_ahead(&cache, block->rest, ahead, steps);
        const size_t count = ahead->count;
        const char *line = block->rest.at;
        size_t i = ahead->next;
        for (; i < count; i++) {
            size_t size = ahead->start_sizes[i];
            Start start = start_of(line, size);
            size_t number_of_line = *probe(&cache, &start, ahead->hashes[i], steps);
            CachedLine *known = &cache.lines[number_of_line];
            /* Unknown, or near an overflow, which the counters know how to report. */
            if (known->sum > INT64_MAX)
                break;
            const char *newline = ahead->start + ahead->ends[i] - 1;
            uint64_t number = steps->number(newline, (size_t)(newline - line) - size);
            known->sum += number;
            cache.is_used[number_of_line] = true;
            tallies[known->tally] += number;
            line = newline + 1;
        }
        all_known = i == count && count > 0;
        block->rest = text_between(line, text_end(block->rest));
        block->line += i - ahead->next;
        ahead->next = i + 1;
    }
}

/* ---- The portable path ---- */

static inline size_t find_ends_portably(Text text, uint16_t *ends)
{
    size_t count = 0;
    for (const char *at = text.at;
         count < LOOKAHEAD_LINES && (at = memchr(at, '\n', (size_t)(text_end(text) - at)));)
        ends[count++] = (uint16_t)(++at - text.at);
    return count;
}

static inline size_t count_digits_portably(const char *end)
{
    size_t digits = 0;
    while (digits <= MOST_DIGITS && is_digit(*(end - 1 - digits)))
        digits++;
    return digits;
}

static inline bool are_zero_portably(const Lanes *lanes)
{
    return ((*lanes)[0] | (*lanes)[1] | (*lanes)[2] | (*lanes)[3]) == 0;
}

static inline uint64_t number_portably(const char *end, size_t digits)
{
    uint64_t number = 0;
    for (const char *digit = end - digits; digit < end; digit++)
        number = 10 * number + (uint64_t)(*digit - '0');
    return number;
}

static const Steps portable_steps = {find_ends_portably, count_digits_portably, are_zero_portably,
                                     number_portably};

/* ---- The path for AVX2 ---- */

#ifdef VMSTATS_AVX2
WITH_AVX2 static inline uint64_t newlines_at(const char *at)
{
    return vector_bits(vector_equals(vector_at(at), '\n'));
}

/* The sixteen bytes before `end`, each as the value that it has if it is a digit. */
WITH_AVX2 static inline __m128i values_before(const char *end)
{
    return _mm_sub_epi8(_mm_loadu_si128((const __m128i *)end - 1), _mm_set1_epi8('0'));
}

WITH_AVX2 static inline size_t find_ends_with_avx2(Text text, uint16_t *ends)
{
    size_t count = 0;
    for (size_t at = 0; at < text.size && count < LOOKAHEAD_LINES; at += 2 * (size_t)VECTOR_SIZE) {
        uint64_t bits = newlines_at(text.at + at) | newlines_at(text.at + at + VECTOR_SIZE)
                                                        << VECTOR_SIZE;
        uint16_t *end = ends + count;
        count += (size_t)__builtin_popcountll(bits);
        /* Two at a time, needed or not: more than two lines seldom end here. */
        do {
            *end++ = (uint16_t)(at + 1 + _tzcnt_u64(bits));
            bits &= bits - 1;
            *end++ = (uint16_t)(at + 1 + _tzcnt_u64(bits));
            bits &= bits - 1;
        } while (bits);
    }
    while (count && ends[count - 1] > text.size)
        count--;
    return count;
}

WITH_AVX2 static inline size_t count_digits_with_avx2(const char *end)
{
    __m128i non_digits = _mm_adds_epu8(values_before(end), _mm_set1_epi8(0x80 - 10));
    return _lzcnt_u32((unsigned)_mm_movemask_epi8(non_digits) << 16);
}

WITH_AVX2 static inline bool are_zero_with_avx2(const Lanes *lanes)
{
    return _mm256_testz_si256((__m256i)*lanes, (__m256i)*lanes);
}

/* Clears all but the digits, then combines them in pairs, fours and eights. */
WITH_AVX2 static inline uint64_t number_with_avx2(const char *end, size_t digits)
{
    __m128i others = _mm_loadu_si128((const __m128i *)mask_of(sizeof others - digits));
    __m128i ones = _mm_andnot_si128(others, values_before(end));
    __m128i pairs = _mm_maddubs_epi16(ones, _mm_set1_epi16(10 | 1 << 8));
    __m128i fours = _mm_madd_epi16(pairs, _mm_set1_epi32(100 | 1 << 16));
    __m128i eights =
        _mm_madd_epi16(_mm_packus_epi32(fours, fours), _mm_set1_epi32(10000 | 1 << 16));
    uint64_t halves = (uint64_t)_mm_cvtsi128_si64(eights);
    return (halves & UINT32_MAX) * 100000000 + (halves >> 32);
}

WITH_AVX2 static void take_with_avx2(LineCache *cache, Lookahead *ahead, Block *block,
                                     uint64_t *tallies)
{
    static const Steps steps = {find_ends_with_avx2, count_digits_with_avx2, are_zero_with_avx2,
                                number_with_avx2};
    take_known(cache, ahead, block, tallies, &steps);
}
#endif

void line_cache_take(LineCache *cache, Lookahead *ahead, Block *block, uint64_t *tallies)
{
    if (cache->count == 0)
        return;
#ifdef VMSTATS_AVX2
    if (has_avx2()) {
        take_with_avx2(cache, ahead, block, tallies);
        return;
    }
#endif
    take_known(cache, ahead, block, tallies, &portable_steps);
}

/* Pages that no line reaches are never touched, so room for all costs nothing. It is aligned by
 * hand, since glibc's aligned_alloc() may not reuse a freed block. */
static void allocate(LineCache *cache)
{
    const size_t alignment = _Alignof(CachedLine);
    const size_t size_of_slots = SLOT_COUNT * sizeof *cache->slots;
    cache->memory =
        memory_resize(NULL, alignment + size_of_slots + MOST_LINES * sizeof(CachedLine), 1);
    char *start = cache->memory + alignment - (uintptr_t)cache->memory % alignment;
    cache->slots = memset(start, 0, size_of_slots);
    cache->lines = (CachedLine *)(start + size_of_slots);
    cache->is_used = memory_new(MOST_LINES, sizeof(bool));
    cache->names = shared_names_new();
    cache->lines[cache->count++] = (CachedLine){.sum = UINT64_MAX};
    cache->named = cache->count;
}

void line_cache_learn(LineCache *cache, Text line, size_t counter, size_t tally)
{
    line.size = start_size_of(line, &portable_steps);
    if (!text_ends(line, ": ") || cache->count == MOST_LINES)
        return;
    if (cache->count == 0)
        allocate(cache);
    Start start = start_of(line.at, line.size);
    uint16_t *slot = probe(cache, &start, hash_of(line.at, line.size), &portable_steps);
    if (*slot == 0) {
        cache->lines[cache->count] = (CachedLine){start, .counter = counter, .tally = tally};
        *slot = (uint16_t)cache->count++;
    }
}

static void name_new_lines(LineCache *cache, const Counters *counters)
{
    for (; cache->named < cache->count; cache->named++) {
        CachedLine *line = &cache->lines[cache->named];
        line->rule = counters->values.items[line->counter].rule;
        line->counter = names_intern(&cache->names->names, counters_name(counters, line->counter));
    }
}

static void empty_into(LineCache *cache, Counters *counters, bool may_share)
{
    if (cache->count == 0)
        return;
    name_new_lines(cache, counters);
    Counters sums = {0};
    counters_share(&sums, cache->names);
    sums.values.items = memory_resize(sums.values.items, cache->count, sizeof(Counter));
    sums.values.capacity = cache->count;
    size_t least_name = 0;
    for (size_t i = 1; i < cache->count; i++) {
        if (!cache->is_used[i])
            continue;
        CachedLine *line = &cache->lines[i];
        /* Shared counters are in the order of their names, which a second spelling breaks. */
        if (line->counter < least_name) {
            counters_add(counters, cache->names->names.keys.items[line->counter], line->sum,
                         line->rule);
        } else {
            sums.values.items[sums.values.count++] =
                (Counter){line->sum, line->rule, (uint32_t)line->counter};
            least_name = line->counter + 1;
        }
        line->sum = 0;
        cache->is_used[i] = false;
    }
    if (may_share && counters_count(counters) < counters_count(&sums)) {
        /* It is quicker to merge the smaller set into the larger. */
        Counters smaller = *counters;
        counters_share(&smaller, cache->names);
        *counters = sums;
        sums = smaller;
    }
    counters_merge(counters, &sums);
    counters_release(&sums);
}

void line_cache_flush(LineCache *cache, Counters *counters)
{
    empty_into(cache, counters, true);
    if (cache->count == MOST_LINES)
        line_cache_close(cache, NULL);
}

void line_cache_close(LineCache *cache, Counters *counters)
{
    if (counters)
        empty_into(cache, counters, false);
    shared_names_release(cache->names);
    free(cache->is_used);
    free(cache->memory);
    *cache = (LineCache){0};
}
