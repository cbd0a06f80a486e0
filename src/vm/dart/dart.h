/* Dart's --print_instruction_stats (runtime/vm/compiler/backend/code_statistics.cc). Counters:
 *     TABLE ROW COLUMN    with tabs between the fields
 * The one negative figure, `unaccounted`, is kept as the columns `bytes` and `minus`. */
#ifndef VMSTATS_VM_DART_DART_H
#define VMSTATS_VM_DART_DART_H

#include "vmstats/vm/framing.h"
#include "vmstats/vm/vm.h"

void dart_tabulate(Section *section, const VmData *data, const Symbols *symbols);

extern const Schema dart_schema;

/* ---- sizes.c ----
 * The bytes of each function, from the JSON that --print_instructions_sizes_to writes. */

#define MEMBER_COUNTER "member\t{function}\t{file}"

extern const NativeJson dart_sizes_json;
extern const struct Recorder dart_recorder;

/* ---- read.c ----
 * Reads Dart's --print_instruction_stats and --print_snapshot_sizes; see dart.h for the counters.
 */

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
