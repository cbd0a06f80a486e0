/* Ruby's debug counters as a VM: its reader, tables and recorder, put together. */
#include "debug_counters.h"
#include "probe.h"
#include "schemas.h"

const Vm ruby_vm = {
    .schema = &ruby_schema,
    .how_to_get = "build with cppflags=-DUSE_DEBUG_COUNTER=1, and keep standard error",
    .markers = ruby_markers,
    .reader_size = sizeof(RubyReader),
    .read = ruby_read,
    .end_file = ruby_end_file,
    .tabulate = ruby_tabulate,
    .recorder = &ruby_recorder,
    .migrate = ruby_migrate,
};
