/* Packs counters to save memory in a large suite. Each becomes two varints: the step from the
 * previous name's number, with the merge rule; and the value. */
#include "vmstats/model/counters.h"

enum { BITS = 7, MORE = 1 << BITS, LONGEST_NUMBER = 10 };

static uint8_t *put_number(uint8_t *at, uint64_t number)
{
    for (; number >= MORE; number >>= BITS)
        *at++ = (uint8_t)(number | MORE);
    *at++ = (uint8_t)number;
    return at;
}

static uint64_t take_number(const uint8_t **at)
{
    uint64_t number = 0;
    for (unsigned shift = 0;; shift += BITS) {
        uint8_t byte = *(*at)++;
        number |= (uint64_t)(byte & (MORE - 1)) << shift;
        if (byte < MORE)
            return number;
    }
}

void counters_pack(Counters *counters)
{
    if (!counters->shared || counters->packed)
        return;
    size_t count = counters_count(counters);
    uint8_t *bytes = memory_resize(NULL, 2 * count + 1, LONGEST_NUMBER);
    uint8_t *end = put_number(bytes, count);
    uint32_t previous = 0;
    for (size_t i = 0; i < count; i++) {
        const Counter *counter = &counters->values.items[i];
        end = put_number(end,
                         (uint64_t)(counter->name - previous) * MERGE_RULE_COUNT + counter->rule);
        end = put_number(end, counter->value);
        previous = counter->name;
    }
    size_t size = (size_t)(end - bytes);
    counters->packed = memcpy(memory_resize(NULL, size, 1), bytes, size);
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
    copy.values.count = copy.values.capacity = take_number(&at);
    copy.values.items = memory_resize(NULL, copy.values.count, sizeof(Counter));
    uint32_t name = 0;
    for (size_t i = 0; i < copy.values.count; i++) {
        uint64_t step = take_number(&at);
        name += (uint32_t)(step / MERGE_RULE_COUNT);
        copy.values.items[i] =
            (Counter){take_number(&at), (MergeRule)(step % MERGE_RULE_COUNT), name};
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
