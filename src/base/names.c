/* The name table: a hash table with open addressing, whose keys are in an arena. */
#include "vmstats/base/names.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { FIRST_SLOT_COUNT = 16 };

struct NameSlot {
    uint32_t hash;
    uint32_t number_plus_one; /* 0 in a free slot */
};

static uint32_t hash_of(Text name)
{
    return (uint32_t)XXH3_64bits(name.at, name.size);
}

/* The slot that holds the name, or the free one where it belongs. */
static struct NameSlot *probe(const Names *names, Text name, uint32_t hash)
{
    for (size_t at = hash;; at++) {
        struct NameSlot *slot = &names->slots[at & (names->slot_count - 1)];
        if (slot->number_plus_one == 0 ||
            (slot->hash == hash && text_same(names->keys.items[slot->number_plus_one - 1], name)))
            return slot;
    }
}

static void grow(Names *names)
{
    size_t count = names->slot_count ? 2 * names->slot_count : FIRST_SLOT_COUNT;
    struct NameSlot *slots = memory_new(count, sizeof *slots);
    for (size_t i = 0; i < names->slot_count; i++) {
        if (names->slots[i].number_plus_one == 0)
            continue;
        size_t at = names->slots[i].hash;
        while (slots[at & (count - 1)].number_plus_one)
            at++;
        slots[at & (count - 1)] = names->slots[i];
    }
    free(names->slots);
    names->slots = slots;
    names->slot_count = count;
}

size_t names_intern(Names *names, Text name)
{
    if (2 * names->keys.count >= names->slot_count)
        grow(names);
    uint32_t hash = hash_of(name);
    struct NameSlot *slot = probe(names, name, hash);
    if (slot->number_plus_one == 0) {
        *LIST_APPEND(names->keys) = (Text){arena_copy(&names->arena, name), name.size};
        *slot = (struct NameSlot){hash, (uint32_t)names->keys.count};
    }
    return slot->number_plus_one - 1;
}

size_t names_find(const Names *names, Text name)
{
    uint32_t found = names->slot_count ? probe(names, name, hash_of(name))->number_plus_one : 0;
    return found ? found - 1 : NAME_ABSENT;
}

void names_release(Names *names)
{
    free(names->keys.items);
    free(names->slots);
    arena_release(&names->arena);
    *names = (Names){0};
}
