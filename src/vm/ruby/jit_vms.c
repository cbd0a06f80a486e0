/* YJIT and ZJIT as VMs: their readers, tables and recorders, put together. */
#include "jit.h"
#include "probe.h"
#include "schemas.h"

/* A method may be called "-@". */
#define METHOD_COUNTERS "row\t*\t*@@{file}:{line}|row\t*\t*@{file}:{line}"

static const Aspect aspects[] = {
    {ASPECT_LISTS, "the lists",
     .figures = "reasons/?*|exit_ops/?*|c_calls/?*|iseq_calls/?*|lists/?*|opportunities/?*"},
    {0}};

const Vm yjit_vm = {
    .schema = &yjit_schema,
    .how_to_get = "run `ruby --yjit-stats`, and keep standard error",
    .markers = yjit_markers,
    .reader_size = sizeof(JitReader),
    .read = yjit_read,
    .end_file = yjit_end_file,
    .tabulate = yjit_tabulate,
    .native_json = &yjit_native_json,
    .file_counters = METHOD_COUNTERS,
    .aspects = aspects,
    .recorder = &yjit_recorder,
};

const Vm zjit_vm = {
    .schema = &zjit_schema,
    .how_to_get = "run `ruby --zjit-stats`, and keep standard error",
    .markers = zjit_markers,
    .reader_size = sizeof(JitReader),
    .read = zjit_read,
    .end_file = zjit_end_file,
    .native_json = &zjit_native_json,
    .file_counters = METHOD_COUNTERS,
    .aspects = aspects,
    .recorder = &zjit_recorder,
    .tabulate = zjit_tabulate,
};
