/* One specialization: a graph before, one for each inlined callee, and the graph after. */
#ifndef VMSTATS_VM_MOARVM_GRAPH_H
#define VMSTATS_VM_MOARVM_GRAPH_H

#include "log.h"

typedef enum { GRAPH_AFTER, GRAPH_BEFORE, GRAPH_INLINED } GraphRole;

typedef struct {
    GraphRole role;
    Frame *frame;
    uint64_t size, inlined_size;
} Graph;

/* Empty when zeroed. Nothing reaches the log until the entry is complete. */
typedef struct {
    LIST(Graph) graphs;
    GraphRole next_role;
    enum { IN_BLOCKS, IN_CODE, IN_FACTS, IN_SLOTS } part;
    uint64_t guards, spesh_slots, log_slots;

    char op[BLOCK_MARGIN / 2]; /* starts with that of the latest instruction */
    Buffer waiting;            /* comments on lines of their own, which precede their instruction */
    Counters notes;            /* what the comments of the graph after say */
    uint64_t inline_failures, expr_bails;
} Specialization;

/* Takes lines up to the next one that is neither indented nor inside a string literal. */
void specialization_take_body(Specialization *specialization, Block *block);

/* Takes such an unindented line, unless it is none of a graph's. */
bool specialization_take_heading(Specialization *specialization, Log *log, Text line);

/* Adds the complete entry to the log. Returns its frame, or NULL if it had no graph. */
Frame *specialization_commit(const Specialization *specialization, Log *log, uint64_t microseconds);
void specialization_release(Specialization *specialization);

/* ---- comments.c ---- */

/* Counts the comments of one instruction, which are lines of `comments`, newest first. */
void specialization_add_comments(Specialization *specialization, Text comments);

#endif
