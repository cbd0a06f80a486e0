/* Puts the parts of the CPython VM together. */
#include "cpython.h"
#include "sites.h"

static void read_sites_and_dump(Reader *reader, Block *block)
{
    cpython_read_sites(reader, block);
    cpython_read(reader, block);
}

static const Aspect aspects[] = {{"sites", "sites", .figures = "sites/?*|overview/sites"}, {0}};

const Vm cpython_vm = {
    .schema = &cpython_schema,
    .how_to_get = "build with --enable-pystats, make /tmp/py_stats, and run `python -X pystats`",
    .markers = cpython_markers,
    .reader_size = sizeof(CpythonReader),
    .read = read_sites_and_dump,
    .end_file = cpython_end_file,
    .close = cpython_close,
    .flush = cpython_flush,
    .tabulate = cpython_tabulate,
    .aspects = aspects,
    .default_folder = "/tmp/py_stats",
    .resolver = &cpython_resolver,
    .native_json = &cpython_native_json,
    .recorder = &cpython_recorder,
    .migrate = cpython_weigh_single_dump,
    .last_migrated = 2,
};
