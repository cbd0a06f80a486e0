/* A profile: the stacks that a program was seen in, and how often. They are kept as a tree of
 * calls, so memory grows with the distinct stacks and not with the length of the run.
 * Profiles merge by path, in any order, as counters do. */
#ifndef VMSTATS_MODEL_PROFILE_H
#define VMSTATS_MODEL_PROFILE_H

#include "vmstats/base/error.h"
#include "vmstats/model/places.h"

/* The id of the VM whose data holds the profile: see profile/time.h. */
#define TIME_VM "time"

/* The first and last line of its dump, whose format profile/dump.c gives. */
#define TIME_DUMP_START "vmstats-time 1"
#define TIME_DUMP_END "vmstats-time-end"

/* Of a deeper stack, only this many of the innermost frames are kept. */
enum { STACK_DEPTH_LIMIT = 256 };

enum { PROFILE_NODE_LIMIT = 8000000 };

#define NO_NODE UINT32_MAX

typedef struct {
    uint64_t samples;
    uint64_t microseconds; /* that those samples stand for; 0 if the input does not say */
} Weight;

static inline void weight_add(Weight *sum, Weight weight)
{
    sum->samples += weight.samples;
    sum->microseconds += weight.microseconds;
}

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
    bool lacks_times;      /* some samples came without their time, so no time is known */
    bool full, overflowed; /* PROFILE_NODE_LIMIT was reached; a sum passed 64 bits */
} Profile;

/* Adds a stack, outermost frame first, whose functions are those of the profile's places. */
void profile_add_stack(Profile *profile, const Place *frames, size_t depth, Weight weight);

/* The same in steps: a node is found or added, or is NO_NODE when full, and then gets a weight. */
uint32_t profile_node(Profile *profile, uint32_t parent, Place place);
uint32_t profile_node_of_stack(Profile *profile, const Place *frames, size_t depth);
void profile_add_at(Profile *profile, uint32_t node, Weight weight);

void profile_merge(Profile *into, const Profile *from);

/* Fails, naming `where`, if the profile is full or overflowed. */
bool profile_check(const Profile *profile, const char *where, Error *error);

typedef struct {
    uint32_t node;
    uint32_t end;   /* the position in the walk after the last node below this one */
    uint32_t depth; /* 0 for an outermost frame */
} Visit;

/* Returns a visit for each node, in which a parent is followed by all below it, and children are
 * sorted by their places. The caller frees the array. */
Visit *profile_walk(const Profile *profile);

/* The same, with functions in the order of these ranks or, for NULL, of their numbers. */
Visit *profile_walk_by(const Profile *profile, const uint32_t *ranks);

void profile_release(Profile *profile);

#endif
