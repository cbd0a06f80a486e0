/* The name table: numbers distinct byte strings 0, 1, 2... in order of arrival, so that callers
 * keep what they know of each in a plain array. Empty when zeroed. */
#ifndef VMSTATS_BASE_NAMES_H
#define VMSTATS_BASE_NAMES_H

#include "vmstats/base/text.h"

#define NAME_ABSENT SIZE_MAX

typedef struct {
    LIST(Text) keys; /* NUL-terminated copies, which never move */
    struct NameSlot *slots;
    size_t slot_count;
    Arena arena;
} Names;

/* Returns the name's number, which for a new name is the count of those before it. */
size_t names_intern(Names *names, Text name);

/* Returns the name's number, or NAME_ABSENT. */
size_t names_find(const Names *names, Text name);

static inline bool names_has(const Names *names, Text name)
{
    return names_find(names, name) != NAME_ABSENT;
}

/* Leaves the table empty and ready for use. */
void names_release(Names *names);

#endif
