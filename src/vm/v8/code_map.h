/* Which code lies at an address, as V8 creates and moves it. The log tells of no deaths, so code
 * evicts whatever it overlaps. Empty when zeroed. */
#ifndef VMSTATS_VM_V8_CODE_MAP_H
#define VMSTATS_VM_V8_CODE_MAP_H

#include "positions.h"

typedef struct {
    uint64_t start, size;
    JsFunction *function; /* NULL for a builtin or the like */
    Tier tier;
    Positions *positions; /* the map's own; may be NULL */

    /* Of other code than a function's. */
    const char *name;    /* in the profile; NULL if it gets no frame */
    uint32_t in_profile; /* its FunctionId plus 1, or 0 */
} Code;

enum { CODE_CACHE_BITS = 12 };

typedef struct {
    void *tree;
    uint64_t changes; /* counts whatever may give an address another meaning */
    Arena arena;
    LIST(Code *) evicted;               /* for reuse; their size is 0 */
    Code *recent[1 << CODE_CACHE_BITS]; /* earlier answers, by a hash of the address */
} CodeMap;

void code_map_add(CodeMap *map, Code code);

/* Returns the code that holds the address, or NULL. It is valid until the map next changes. */
Code *code_map_find(CodeMap *map, uint64_t address);

/* As code_map_find(), for code that starts at the address. */
Code *code_map_find_start(CodeMap *map, uint64_t start);

/* Returns false, and changes nothing, if no code starts at `from`. */
bool code_map_move(CodeMap *map, uint64_t from, uint64_t to);

/* Leaves the map empty and ready for use. */
void code_map_release(CodeMap *map);

#endif
