/* Reads the dumps that print_stats() writes. A counter is named as its key; see keys.h. */
#ifndef VMSTATS_VM_CPYTHON_READ_H
#define VMSTATS_VM_CPYTHON_READ_H

#include "kind_executions.h"
#include "vmstats/vm/framing.h"
#include "vmstats/vm/line_cache.h"

/* The sums that tell whether a dump is whole, and whether it is all zeros. */
typedef enum { TALLY_EXECUTIONS, TALLY_PAIRS, TALLY_REST, TALLY_IGNORED, TALLY_COUNT } Tally;

/* What is known of the dumps that the framing holds. */
typedef struct {
    Framing framing;
    size_t first_counter;
    const char *last_key;
    uint64_t past_opcodes; /* how many of the dumps are */
    VersionClues clues;
} DumpGroup;

typedef struct {
    Reader reader;
    LineCache cache;
    DumpGroup group;
    KindWeigher weigher;

    /* Of the group. Behind the sums come the weigher's values, which are not in those sums yet. */
    uint64_t tallies[TALLY_COUNT + WEIGHED_KEY_LIMIT];

    uint64_t lines_taken; /* in this file */
    uint64_t doubtful_line;
} CpythonReader;

extern const char *const cpython_markers[];

void cpython_read(Reader *reader, Block *block);
void cpython_end_file(Reader *reader);
void cpython_flush(Reader *reader);
void cpython_close(Reader *reader);

/* Adds a key's value by its merge rule. Returns what counters_add() does. */
size_t cpython_add_counter(Reader *reader, Text name, Key key, uint64_t value);

void cpython_add_layouts(VmData *data, const Version *version, InputPosition position);

#endif
