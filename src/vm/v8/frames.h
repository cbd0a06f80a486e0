/* What an address in a tick stands for in the profile. */
#ifndef VMSTATS_VM_V8_FRAMES_H
#define VMSTATS_VM_V8_FRAMES_H

#include "code_map.h"

#define NO_FUNCTION UINT32_MAX

enum { MOST_INLINED = 16 }; /* places in one frame */

typedef struct {
    uint64_t key, version;
    bool is_known;    /* it lies in code that the log told of */
    bool is_function; /* of JavaScript, even if that is our probe's and so has no places */
    bool is_overhead; /* what it calls is the cost of logging, and not the program's */

    /* In a JavaScript function: items of Frames.places, from the innermost that was inlined. */
    uint32_t first, count;
    FunctionId leaf; /* in a built-in or the like that is worth a frame; else NO_FUNCTION */
} Frame;

/* The answers since the code last changed. Empty when zeroed. */
typedef struct {
    Frame *cache;
    uint64_t version, code_changes;
    LIST(Place) places;
} Frames;

/* The result, and its places, are valid until the next call. */
const Frame *frames_at(Frames *frames, Reader *reader, CodeMap *map, uint64_t address,
                       bool is_caller);

FunctionId function_without_source(Reader *reader, const char *name);
void frames_release(Frames *frames);

#endif
