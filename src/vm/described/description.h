/* A loaded description, and the parts of the VM that is made of it. */
#ifndef VMSTATS_VM_DESCRIBED_DESCRIPTION_H
#define VMSTATS_VM_DESCRIBED_DESCRIPTION_H

#include "vmstats/vm/described.h"

typedef struct {
    const TableSpec *spec;
    const char *pattern;
    const char *subject, *names, *or_names; /* templates of the pattern's fields; may be NULL */
} DescribedTable;

typedef struct {
    Vm vm;
    Schema schema;
    Resolver resolver;
    const char *starts, *ends, *maximum; /* may be NULL; `maximum` is patterns */
    DescribedTable *tables;
    size_t table_count;
    Strings prefixes; /* every constant that may name a row starts with one of these */
    const char *json;
    Arena arena;
} Description;

#define DESCRIPTION_OF(pointer, member)                                                            \
    ((const Description *)((const char *)(pointer)-offsetof(Description, member)))

/* ---- read.c ---- */

/* Sets the members of the VM that concern reading. */
void description_add_reader(Description *description);

/* ---- tables.c ---- */

void description_tabulate(Section *section, const VmData *data, const Symbols *symbols);

#endif
