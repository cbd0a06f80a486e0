/* Names for the rows that are numbers. As symbols, they are lines of NAME, a tab and NUMBER. */
#ifndef VMSTATS_VM_DESCRIBED_NAMES_H
#define VMSTATS_VM_DESCRIBED_NAMES_H

#include "description.h"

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
