/* A profile: the stacks that a program was seen in, and how often. They are kept as a tree of
 * calls, so memory grows with the distinct stacks and not with the length of the run.
 * Profiles merge by path, in any order, as counters do. */
#ifndef VMSTATS_MODEL_PROFILE_H
#define VMSTATS_MODEL_PROFILE_H

#include "vmstats/model/places.h"

/* Of a deeper stack, only this many of the innermost frames are kept. */
enum { STACK_DEPTH_LIMIT = 256 };

enum { PROFILE_NODE_LIMIT = 8000000 };

#define NO_NODE UINT32_MAX

typedef struct {
    uint64_t samples;
    uint64_t microseconds; /* that those samples stand for; 0 if the input does not say */
} Weight;

typedef struct {
    uint32_t parent; /* always an earlier node, or NO_NODE */
    Place place;
    Weight self; /* of the stacks that end here */
} CallNode;

/* Empty when zeroed. */
typedef struct {
    Places places;
    LIST(CallNode) nodes;
    uint32_t *slots; /* finds a node by its parent and place */
    size_t slot_count;
    Weight total;
    bool full, overflowed; /* PROFILE_NODE_LIMIT was reached; a sum passed 64 bits */
} Profile;

/* Adds a stack, outermost frame first, whose functions are those of the profile's places. */
void profile_add_stack(Profile *profile, const Place *frames, size_t depth, Weight weight);

/* The same in steps, for an input that is a tree already. Returns NO_NODE when full. */
uint32_t profile_node(Profile *profile, uint32_t parent, Place place);
void profile_add_at(Profile *profile, uint32_t node, Weight weight);

void profile_merge(Profile *into, const Profile *from);
void profile_release(Profile *profile);

#endif
