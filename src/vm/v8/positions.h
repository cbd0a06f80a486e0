/* For one piece of compiled code: from which offset in a script each instruction came, and through
 * which inlined calls. Sparkplug gives none of this, nor does Maglev in Node 24. */
#ifndef VMSTATS_VM_V8_POSITIONS_H
#define VMSTATS_VM_V8_POSITIONS_H

#include "dump.h"

typedef struct Positions Positions;

typedef struct {
    JsFunction *function; /* NULL if the log never named it */
    int64_t offset;       /* in its script; -1 if not known */
} SourceFrame;

/* Copies the entry's tables. They are parsed at first use, as most code is never sampled. */
Positions *positions_new(const SourceInfo *info);

/* Adds the next function of the entry's list of inlined ones. */
void positions_add_inlined(Positions *positions, JsFunction *function);

/* Writes the frames of the instruction at an offset in the code of `compiled`, the innermost first.
 * Returns their number, from 1 to `room`. `positions` may be NULL. */
size_t positions_frames(Positions *positions, JsFunction *compiled, uint64_t code_offset,
                        SourceFrame *frames, size_t room);

void positions_free(Positions *positions);

#endif
