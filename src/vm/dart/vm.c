/* Dart as a VM: its reader, tables and recorder, put together. */
#include "dart.h"

const Vm dart_vm = {
    .schema = &dart_schema,
    .how_to_get =
        "run `dart compile exe -v --extra-gen-snapshot-options=--print_instruction_stats`",
    .markers = dart_markers,
    .reader_size = sizeof(DartReader),
    .read = dart_read,
    .end_file = dart_end_file,
    .tabulate = dart_tabulate,
    .native_json = &dart_sizes_json,
    .file_counters = "member\t*\t{file}",
    .recorder = &dart_recorder,
};
