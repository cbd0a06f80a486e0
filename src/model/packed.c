/* Packs counters to save memory in a large suite. After their count, each is a byte with its merge
 * rule and two sizes; the step from the previous name's number; and the value. Unlike varints,
 * these are read without a branch. */
#include "vmstats/model/counters.h"

#include <limits.h>

/* A step has one to four bytes, and a value up to eight. */
enum { WORD = sizeof(uint64_t), STEP_SIZES = 4, VALUE_SIZES = WORD + 1 };
_Static_assert(MERGE_RULE_COUNT *STEP_SIZES *VALUE_SIZES <= UINT8_MAX, "they share a byte");

static uint64_t little_endian(uint64_t number)
{
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? number : __builtin_bswap64(number);
}

/* Returns the number's size. This and the next touch a whole word. */
static unsigned put_number(uint8_t **at, uint64_t number)
{
    unsigned size = WORD - (unsigned)__builtin_clzll(number | 1) / CHAR_BIT;
    memcpy(*at, &(uint64_t){little_endian(number)}, WORD);
    *at += size;
    return size;
}

static uint64_t take_number(const uint8_t **at, unsigned size)
{
    uint64_t word = 0;
    memcpy(&word, *at, WORD);
    *at += size;
    return little_endian(word) & UINT64_MAX >> (WORD - size) * CHAR_BIT;
}

void counters_pack(Counters *counters)
{
    if (!counters->shared || counters->packed)
        return;
    size_t count = counters_count(counters);
    uint8_t *bytes = memory_resize(NULL, count + 1, 2 * (size_t)WORD);
    memcpy(bytes, &(uint64_t){little_endian(count)}, WORD);
    uint8_t *end = bytes + WORD;
    uint32_t previous = 0;
    for (size_t i = 0; i < count; i++) {
        const Counter *counter = &counters->values.items[i];
        uint8_t *head = end++;
        unsigned step_size = put_number(&end, counter->name - previous);
        unsigned value_size = put_number(&end, counter->value);
        *head =
            (uint8_t)((value_size * STEP_SIZES + step_size - 1) * MERGE_RULE_COUNT + counter->rule);
        previous = counter->name;
    }
    size_t size = (size_t)(end - bytes);
    counters->packed = memcpy(memory_new(size + WORD, 1), bytes, size);
    free(bytes);
    free(counters->values.items);
    memset(&counters->values, 0, sizeof counters->values);
}

Counters counters_unpacked(const Counters *packed)
{
    Counters copy = *packed;
    const uint8_t *at = packed->packed;
    copy.packed = NULL;
    copy.shared->users++;
    copy.values.count = copy.values.capacity = take_number(&at, WORD);
    copy.values.items = memory_resize(NULL, copy.values.count, sizeof(Counter));
    uint32_t name = 0;
    for (size_t i = 0; i < copy.values.count; i++) {
        unsigned head = *at++;
        unsigned sizes = head / MERGE_RULE_COUNT;
        name += (uint32_t)take_number(&at, sizes % STEP_SIZES + 1);
        copy.values.items[i] = (Counter){take_number(&at, sizes / STEP_SIZES),
                                         (MergeRule)(head % MERGE_RULE_COUNT), name};
    }
    return copy;
}

void counters_unpack(Counters *counters)
{
    if (!counters->packed)
        return;
    Counters unpacked = counters_unpacked(counters);
    counters_release(counters);
    *counters = unpacked;
}
