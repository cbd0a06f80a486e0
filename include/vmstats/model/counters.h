/* Counters: names with 64-bit values, and a rule by which each merges with its like.
 * Every struct here is empty when zeroed, and owns all that it points to. */
#ifndef VMSTATS_MODEL_COUNTERS_H
#define VMSTATS_MODEL_COUNTERS_H

#include "vmstats/base/buffer.h"
#include "vmstats/base/error.h"
#include "vmstats/base/names.h"
#include "vmstats/base/pattern.h"

#include <stdatomic.h>

enum { COUNTER_LIMIT = 4000000 };

typedef enum { MERGE_SUM, MERGE_MAX, MERGE_MIN, MERGE_WRAP, MERGE_RULE_COUNT } MergeRule;

typedef struct {
    uint64_t value;
    MergeRule rule;
    uint32_t name; /* its number in the table of names */
} Counter;

/* One table of names for many sets of counters. It lasts until its last user releases it. */
typedef struct SharedNames {
    Names names;
    atomic_size_t users;

    /* The table that counters last left this one for, and each name's number there plus 1, or 0.
     * The sets of a suite all make the same move, so each name is looked up only once. */
    struct SharedNames *successor;
    LIST(uint32_t) numbers_there;
} SharedNames;

SharedNames *shared_names_new(void);
void shared_names_release(SharedNames *shared);

/* Names are printable, but for the tabs between the fields of a compound name. */
typedef struct {
    Names names;         /* empty while `shared` is set */
    SharedNames *shared; /* see counters_share() */
    uint8_t *packed;     /* see counters_pack() */
    LIST(Counter) values;
    bool full;                   /* a name was refused at COUNTER_LIMIT */
    bool overflowed;             /* a sum passed 64 bits */
    const char *overflowed_name; /* may be NULL even so */
} Counters;

/* Merges a value into the named counter. Returns its number, or NAME_ABSENT when full. */
size_t counters_add(Counters *counters, Text name, uint64_t value, MergeRule rule);
void counters_add_at(Counters *counters, size_t number, uint64_t value);

/* Adds to the counter whose name is the given fields, joined by tabs. */
#define COUNTERS_ADD(counters, value, rule, ...)                                                   \
    counters_add_fields(counters, (Text[]){__VA_ARGS__},                                           \
                        sizeof((Text[]){__VA_ARGS__}) / sizeof(Text), value, rule)
void counters_add_fields(Counters *counters, const Text *fields, size_t count, uint64_t value,
                         MergeRule rule);

/* Adds to a sum that a reader keeps by itself, marking the counters if that overflows. */
static inline void counters_accumulate(Counters *counters, uint64_t *sum, uint64_t value)
{
    counters->overflowed |= __builtin_add_overflow(*sum, value, sum);
}

/* Likewise for a maximum. */
static inline void raise_to(uint64_t *most, uint64_t value)
{
    *most = value > *most ? value : *most;
}

/* Returns the counter's number, or NAME_ABSENT. */
size_t counters_find(const Counters *counters, Text name);

/* An absent counter reads as 0. */
uint64_t counters_get(const Counters *counters, const char *name);
bool counters_has(const Counters *counters, const char *name);

static inline size_t counters_count(const Counters *counters)
{
    return counters->values.count;
}

static inline Text counters_name(const Counters *counters, size_t number)
{
    const Names *names = counters->shared ? &counters->shared->names : &counters->names;
    return names->keys.items[counters->values.items[number].name];
}

static inline uint64_t counters_value(const Counters *counters, size_t number)
{
    return counters->values.items[number].value;
}

/* Returns the counters' numbers in the order of their names; the caller frees the array. */
size_t *counters_sorted(const Counters *counters);

void counters_merge(Counters *into, const Counters *from);

/* Keeps the names in the shared table, so that a counter takes 16 bytes and sets that share a table
 * merge in one pass. This renumbers the counters, in the order of that table. No other thread may
 * use that table, or the one they shared before, meanwhile. Adding a new name later gives the set a
 * table of its own again. */
void counters_share(Counters *counters, SharedNames *shared);

/* Shrinks counters that share their names to about four bytes each. Until they are unpacked they
 * read as empty, but can still be merged, checked and released. counters_unpacked() gives a copy.
 */
void counters_pack(Counters *counters);
void counters_unpack(Counters *counters);
Counters counters_unpacked(const Counters *packed);

/* Fails, naming `where`, if a sum overflowed or there were too many names. */
bool counters_check(const Counters *counters, const char *where, Error *error);
void counters_release(Counters *counters);

#endif
