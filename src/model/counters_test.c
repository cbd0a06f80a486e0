/* Counters merge to the same result in any order, shared, packed or neither. */
#include "testing/testing.h"
#include "vmstats/model/run.h"

#include <stdio.h>

TEST(merging_in_any_grouping_gives_what_one_pass_gives)
{
    static const char *const names[MERGE_RULE_COUNT] = {"sum", "max", "min", "wrap"};
    uint64_t seed = 2;
    for (size_t round = 0; round < 100; round++) {
        Counters whole = {0};
        Counters shards[4] = {0};
        for (size_t i = 0; i < 30; i++) {
            MergeRule rule = (MergeRule)random_below(&seed, MERGE_RULE_COUNT);
            uint64_t value = random_below(&seed, 1000) - (rule == MERGE_WRAP ? 500U : 0U);
            counters_add(&whole, text_of(names[rule]), value, rule);
            counters_add(&shards[random_below(&seed, 4)], text_of(names[rule]), value, rule);
        }
        for (size_t last = 3; last > 0; last--) {
            counters_merge(&shards[random_below(&seed, last)], &shards[last]);
            counters_release(&shards[last]);
        }
        for (size_t i = 0; i < COUNT_OF(names); i++)
            ck_assert_uint_eq(counters_get(shards, names[i]), counters_get(&whole, names[i]));
        ck_assert(!shards->overflowed);
        counters_release(&whole);
        counters_release(shards);
    }
}

TEST(an_overflow_survives_merging_and_is_named)
{
    Counters part = {0};
    Counters whole = {0};
    Error error = {0};
    counters_add(&part, text_of("hits"), UINT64_MAX, MERGE_SUM);
    ck_assert(counters_check(&part, "a.txt", &error));
    counters_add(&part, text_of("hits"), 1, MERGE_SUM);
    counters_merge(&whole, &part);
    ck_assert(!counters_check(&whole, "a.txt", &error));
    ck_assert_ptr_nonnull(strstr(error.text, "hits"));
    counters_release(&part);
    counters_release(&whole);
}

TEST(shared_and_packed_counters_merge_as_plain_ones)
{
    uint64_t seed = 3;
    for (size_t round = 0; round < 200; round++) {
        SharedNames *shared = shared_names_new();
        Counters plain = {0};
        Counters sum = {0};
        for (size_t shard = 0; shard < 6; shard++) {
            Counters part = {0};
            for (size_t left = random_below(&seed, 20); left > 0; left--) {
                char name = (char)('a' + random_below(&seed, 26));
                uint64_t value = (uint64_t)random_below(&seed, 1000) << random_below(&seed, 46);
                counters_add(&plain, (Text){&name, 1}, value, (MergeRule)(name % MERGE_RULE_COUNT));
                counters_add(&part, (Text){&name, 1}, value, (MergeRule)(name % MERGE_RULE_COUNT));
            }
            if (random_below(&seed, 8))
                counters_share(&part, shared);
            if (random_below(&seed, 2))
                counters_pack(&part);
            if (random_below(&seed, 2))
                counters_pack(&sum);
            counters_merge(&sum, &part);
            counters_release(&part);
        }
        shared_names_release(shared);
        ck_assert_uint_eq(counters_count(&sum), counters_count(&plain));
        for (char name[] = "a"; name[0] <= 'z'; name[0]++) {
            ck_assert(counters_has(&sum, name) == counters_has(&plain, name));
            ck_assert_uint_eq(counters_get(&sum, name), counters_get(&plain, name));
        }
        counters_release(&plain);
        counters_release(&sum);
    }
}

TEST(every_counter_is_found_among_many_shared_names)
{
    enum { NAMES = 70001, STRIDE = 7919 }; /* a name's number takes three bytes */
    SharedNames *shared = shared_names_new();
    Counters sets[2] = {0};
    char name[sizeof "70000"];
    for (size_t set = 0; set < COUNT_OF(sets); set++) {
        for (unsigned i = 0; i < NAMES; i++) {
            unsigned number = (set ? i * STRIDE : i) % NAMES;
            snprintf(name, sizeof name, "%u", number);
            counters_add(&sets[set], text_of(name), number, MERGE_SUM);
        }
        counters_share(&sets[set], shared);
    }
    size_t found = 0;
    for (unsigned number = 0; number < NAMES; number++) {
        snprintf(name, sizeof name, "%u", number);
        found += counters_get(&sets[1], name) == number;
    }
    ck_assert_uint_eq(found, NAMES);
    shared_names_release(shared);
    counters_release(&sets[0]);
    counters_release(&sets[1]);
}
