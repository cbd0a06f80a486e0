/* Which function holds an offset in a file. A deopt in inlined code names only that offset. */
#ifndef VMSTATS_VM_V8_EXTENTS_H
#define VMSTATS_VM_V8_EXTENTS_H

#include "dump.h"

/* Empty when zeroed. */
typedef struct {
    Map by_range, by_file, answers;
} Extents;

/* A later function takes the place of an earlier one with the same file and range. */
void extents_add(Extents *extents, JsFunction *function, uint64_t start, uint64_t end);

/* Returns the narrowest function around the offset, or NULL. */
JsFunction *extents_find(Extents *extents, Name file, int64_t offset);

/* Leaves them empty and ready for use. */
void extents_release(Extents *extents);

#endif
