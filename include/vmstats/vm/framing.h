/* Where dumps start and end, and which of them count. A reader says what a line is; whether a dump
 * is whole, mixed with another or included in a later one is decided here, for every VM. */
#ifndef VMSTATS_VM_FRAMING_H
#define VMSTATS_VM_FRAMING_H

#include "vmstats/vm/reader.h"

/* ---- Starts, ends and cuts ---- */

/* One dump or, where processes shared a stream, several whose lines are interleaved.
 * Empty when zeroed. */
typedef struct {
    InputPosition start;
    uint64_t starts, ends;
    bool lacks_start;
    bool lacks_lines; /* the reader found that something is missing, whatever the last line was */
} Framing;

static inline bool framing_is_open(const Framing *framing)
{
    return framing->ends < framing->starts;
}

/* Notes that the reader's line is the first of a dump. Any dump still open goes on beside it. */
void framing_start(Framing *framing, const Reader *reader);

/* The same, for a line from the middle of a dump. */
void framing_start_late(Framing *framing, const Reader *reader);

/* Warns, and notes a gap in the reader's data, if a dump is cut at either end. Returns whether all
 * are whole. */
bool framing_check(const Framing *framing, Reader *reader);

/* For a format in which a line's meaning depends on those before it: warns if dumps overlap. */
void framing_check_order(const Framing *framing, Reader *reader);

/* ---- Snapshots: dumps that a process prints while its counts go on ---- */

enum { PID_UNKNOWN = -1 };

typedef struct {
    Counters counters;
    InputPosition position;
    int64_t pid;
    bool is_final;   /* printed at exit, so no later dump includes it */
    bool hands_down; /* if a later dump includes it, that gets the counters that it lacks */
    char *reason;    /* owned; if there is one, the dump is listed as a counter: see below */
    size_t sequence;
} Dump;
typedef LIST(Dump) Dumps;

/* A listed dump is the counter DUMP_FIELD ORDER PID REASON USED, with tabs between the fields.
 * ORDER sorts dumps as in the inputs, PID may be empty, and USED is 0 or 1. */
#define DUMP_FIELD "dump"

typedef struct {
    int64_t pid;
    Text reason;
    bool is_used;
} ListedDump;

/* Returns false for the name of any other counter. */
bool listed_dump_parse(Text counter, ListedDump *dump);

/* The dumps of one file. Empty when zeroed. */
typedef struct {
    Dumps latest; /* of each process that may go on */
    size_t count;
    int64_t first_pid;
    bool has_pid;
} Snapshots;

/* Takes over the dump. It is added to the reader's data unless its process's next dump includes
 * it. */
void snapshots_add(Snapshots *snapshots, Reader *reader, Dump dump);

/* Adds what is left to the reader's data, and empties the snapshots. */
void snapshots_finish(Snapshots *snapshots, Reader *reader);

#endif
