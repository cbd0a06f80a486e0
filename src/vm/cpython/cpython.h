/* The parts of the CPython VM, which vm.c puts together. */
#ifndef VMSTATS_VM_CPYTHON_CPYTHON_H
#define VMSTATS_VM_CPYTHON_CPYTHON_H

#include "keys.h"
#include "read.h"
#include "vmstats/vm/resolver.h"
#include "vmstats/vm/vm.h"

void cpython_tabulate(Section *section, const VmData *data, const Symbols *symbols);
bool cpython_list_kinds(Section *section, const Symbols *symbols, const char *family,
                        const char *kind, Error *error);

extern const Schema cpython_schema, cpython_listing_schema;
extern const Cost cpython_costs[];
extern const Resolver cpython_resolver;
extern const NativeJson cpython_native_json;

void cpython_list_rows(const Resolver *resolver, const char *names, KnownRows *rows);

#endif
