#include "cpython.h"
#include "sites.h"

static void read_sites_and_dump(Reader *reader, Block *block)
{
    cpython_read_sites(reader, block);
    cpython_read(reader, block);
}

const Vm cpython_vm = {
    .schema = &cpython_schema,
    .how_to_get = "build with --enable-pystats, make /tmp/py_stats, and run `python -X pystats`",
    .markers = cpython_markers,
    .reader_size = sizeof(CpythonReader),
    .read = read_sites_and_dump,
    .end_file = cpython_end_file,
    .close = cpython_close,
    .tabulate = cpython_tabulate,
    .default_folder = "/tmp/py_stats",
    .resolver = &cpython_resolver,
    .native_json = &cpython_native_json,
    .recorder = &cpython_recorder,
};
