/* A loaded description, and the parts of the VM that is made of it. */
#ifndef VMSTATS_VM_DESCRIBED_DESCRIPTION_H
#define VMSTATS_VM_DESCRIBED_DESCRIPTION_H

#include "vmstats/base/buffer.h"
#include "vmstats/base/error.h"
#include "vmstats/base/text.h"
#include "vmstats/vm/described.h"

#include <jansson.h>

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

/* ---- check.c ----
 * Finds the mistakes in a description. */

#define BETTER_WORDS "neither|lower|higher" /* in the order of Better */
#define UNIT_WORDS "count|bytes|microseconds|share|ratio"

/* Fails with an error that names the file and the member. */
bool description_check(json_t *description, const char *file, Error *error);

/* ---- counter_line.c ----
 * Finds the counter in a line of any program's output. */

typedef enum {
    VALUE_NONE,
    VALUE_WHOLE,
    VALUE_NOT_WHOLE, /* a fraction, or negative */
    VALUE_TOO_LARGE,
} ValueSort;

typedef struct {
    ValueSort sort;
    Text name;      /* a part of the line */
    uint64_t value; /* if it is whole */
    bool may_go_on; /* as in "1 204": what follows could be its thousands */
} CounterLine;

CounterLine counter_line_parse(Text line);

/* ---- names.c ----
 * Names for the rows that are numbers. As symbols, they are lines of NAME, a tab and NUMBER. */

/* Gives the VM a resolver, if any of its tables has `names`. */
void description_add_resolver(Description *description, const char *const *tree_files);

/* Empty when zeroed. */
typedef struct {
    Constants constants;
    Names prefixes; /* the `names` of every table that the run has */
} Naming;

void naming_add_symbols(Naming *naming, const Symbols *symbols);

/* Adds the row's key, and the constants that the number may stand for, of which the first gives
 * the key. `or_names` may be NULL. Returns false, having added nothing, if there is none. */
bool naming_find(const Naming *naming, uint64_t number, const char *names, const char *or_names,
                 Buffer *key, Buffer *defines);
void naming_release(Naming *naming);

#endif
