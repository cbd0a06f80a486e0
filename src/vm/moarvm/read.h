/* Reads a spesh log; see log.h for the counters. */
#ifndef VMSTATS_VM_MOARVM_READ_H
#define VMSTATS_VM_MOARVM_READ_H

#include "graph.h"
#include "vmstats/vm/framing.h"

/* What the batch in hand has announced, and not yet given. */
typedef struct {
    uint64_t snapshots, plans, specializations;
    bool plan_header;
} Announced;

typedef struct {
    Reader reader;
    Log log;
    Framing framing;
    enum { BETWEEN_ENTRIES, IN_SNAPSHOT, IN_PLAN, IN_SPECIALIZATION, IN_GUARD_TREE } state;
    Announced due;
    bool is_limited; /* by MVM_SPESH_LIMIT, under which plans are not carried out */
    bool cut_inside_line;
    bool after_heading; /* the last line was "Received Logs", which needs its underline */
    bool waiting;       /* no batch has followed the last wait */
    bool lacks_rule;    /* the last specialization counts, but the JIT's lines may be missing */

    Frame *frame; /* of the open snapshot or plan */
    Snapshot snapshot;
    bool has_callsite; /* and so must have indented lines */
    PlanKind plan_kind;
    bool plan_is_for_osr;
    Specialization specialization;
    bool is_logging_pass;
} SpeshReader;

extern const char *const moarvm_markers[];

void moarvm_read(Reader *reader, Block *block);
void moarvm_end_file(Reader *reader);

#endif
