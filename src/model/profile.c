/* Builds and merges trees of calls. */
#include "vmstats/model/profile.h"

enum { FIRST_SLOT_COUNT = 256 };

/* The slot that holds the node's number plus 1, or else the empty one where that belongs. */
static uint32_t *slot_of(const Profile *profile, uint32_t parent, Place place)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    uint64_t hash = (((uint64_t)parent << 32 | place.function) * golden_ratio + place.line);
    hash = (hash ^ hash >> 32) * golden_ratio;
    for (size_t at = hash >> 32;; at++) {
        uint32_t *slot = &profile->slots[at & (profile->slot_count - 1)];
        if (*slot == 0)
            return slot;
        const CallNode *node = &profile->nodes.items[*slot - 1];
        if (node->parent == parent && node->place.function == place.function &&
            node->place.line == place.line)
            return slot;
    }
}

static void grow_slots(Profile *profile)
{
    free(profile->slots);
    profile->slot_count = profile->slot_count ? 2 * profile->slot_count : FIRST_SLOT_COUNT;
    profile->slots = memory_new(profile->slot_count, sizeof *profile->slots);
    for (uint32_t i = 0; i < profile->nodes.count; i++)
        *slot_of(profile, profile->nodes.items[i].parent, profile->nodes.items[i].place) = i + 1;
}

uint32_t profile_node(Profile *profile, uint32_t parent, Place place)
{
    profile->full |= profile->nodes.count == PROFILE_NODE_LIMIT;
    if (profile->full)
        return NO_NODE;
    if (4 * profile->nodes.count >= 3 * profile->slot_count)
        grow_slots(profile);
    uint32_t *slot = slot_of(profile, parent, place);
    if (*slot == 0) {
        *LIST_APPEND(profile->nodes) = (CallNode){.parent = parent, .place = place};
        *slot = (uint32_t)profile->nodes.count;
    }
    return *slot - 1;
}

void profile_add_at(Profile *profile, uint32_t node, Weight weight)
{
    if (node == NO_NODE)
        return;
    /* No node has more than the total, so only that can overflow. */
    Weight *total = &profile->total;
    profile->overflowed |= __builtin_add_overflow(total->samples, weight.samples, &total->samples);
    profile->overflowed |=
        __builtin_add_overflow(total->microseconds, weight.microseconds, &total->microseconds);
    profile->lacks_times |= weight.samples && !weight.microseconds;
    weight_add(&profile->nodes.items[node].self, weight);
}

uint32_t profile_node_of_stack(Profile *profile, const Place *frames, size_t depth)
{
    uint32_t node = NO_NODE;
    for (size_t i = depth > STACK_DEPTH_LIMIT ? depth - STACK_DEPTH_LIMIT : 0; i < depth; i++)
        node = profile_node(profile, node, frames[i]);
    return node;
}

void profile_add_stack(Profile *profile, const Place *frames, size_t depth, Weight weight)
{
    if (weight.samples)
        profile_add_at(profile, profile_node_of_stack(profile, frames, depth), weight);
}

void profile_merge(Profile *into, const Profile *from)
{
    if (from->places.files.count + from->places.functions.count == 0)
        return;
    FunctionId *functions = places_merge(&into->places, &from->places);
    uint32_t *nodes = memory_new(from->nodes.count, sizeof *nodes);
    for (size_t i = 0; i < from->nodes.count; i++) {
        const CallNode *node = &from->nodes.items[i];
        nodes[i] = profile_node(into, node->parent == NO_NODE ? NO_NODE : nodes[node->parent],
                                (Place){functions[node->place.function], node->place.line});
        profile_add_at(into, nodes[i], node->self);
    }
    into->full |= from->full;
    into->overflowed |= from->overflowed;
    into->lacks_times |= from->lacks_times;
    free(nodes);
    free(functions);
}

bool profile_check(const Profile *profile, const char *where, Error *error)
{
    if (profile->full)
        return error_set(error,
                         "%s: its stacks have more than %d million distinct calls, which is the "
                         "limit; profile a shorter run",
                         where, PROFILE_NODE_LIMIT / 1000000);
    return !profile->overflowed ||
           error_set(error,
                     "%s: the sum of its samples overflows 64 bits; look for a damaged count",
                     where);
}

void profile_release(Profile *profile)
{
    places_release(&profile->places);
    free(profile->nodes.items);
    free(profile->slots);
    *profile = (Profile){0};
}
