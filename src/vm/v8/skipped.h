/* Many built-ins have no frame. V8 takes the frame of their caller for theirs, and leaves that
 * function out of the tick, with its line and all that was inlined into it. Ticks in built-ins
 * therefore wait here for the end of the log, when other ticks may have shown what is missing. */
#ifndef VMSTATS_VM_V8_SKIPPED_H
#define VMSTATS_VM_V8_SKIPPED_H

#include "frames.h"

enum { MOST_SKIPPED_FRAMES = 8 };

/* Where a function is called from: a return address, and the nearest JavaScript function. */
typedef struct {
    uint64_t address, function;
} CallSite;

typedef struct {
    CallSite site;        /* the innermost that the tick has */
    uint64_t node;        /* of its JavaScript frames */
    FunctionId top, leaf; /* the innermost and the outermost frame without a source */
} BuiltinStack;

/* Empty when zeroed. */
typedef struct {
    Map callees, inlinings, ticks;
} Skipped;

void skipped_note_callee(Skipped *skipped, CallSite site, FunctionId callee);

/* Both functions must live until skipped_finish(). */
void skipped_note_inlining(Skipped *skipped, const JsFunction *compiled, const JsFunction *inlined);

void skipped_add(Skipped *skipped, BuiltinStack stack, Weight weight);

/* Adds the ticks to the reader's profile, and releases all. */
void skipped_finish(Skipped *skipped, Reader *reader);

#endif
