/* What CPython's names are, apart from any run. */
#ifndef VMSTATS_VM_CPYTHON_LISTING_H
#define VMSTATS_VM_CPYTHON_LISTING_H

#include "vmstats/vm/resolver.h"

void cpython_list_rows(const Resolver *resolver, const char *names, KnownRows *rows);

#endif
