/* Reads Dart's --print_instruction_stats and --print_snapshot_sizes; see dart.h for the counters.
 */
#ifndef VMSTATS_VM_DART_READ_H
#define VMSTATS_VM_DART_READ_H

#include "vmstats/vm/framing.h"

/* The sizes of the instructions of one build. */
typedef struct {
    Framing framing;
    Counters bytes, counts; /* by entry */
    Names function_rows;    /* those that it has given */
    bool has_instructions;
    uint64_t instructions, total;
} DartDump;

typedef struct {
    Reader reader;
    DartDump dump;
    Names sections;            /* of the latest snapshot */
    uint64_t dumps, snapshots; /* in this file */
} DartReader;

extern const char *const dart_markers[];

void dart_read(Reader *reader, Block *block);
void dart_end_file(Reader *reader);

#endif
