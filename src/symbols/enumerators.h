/* Finds the constants that C declares with `enum`. */
#ifndef VMSTATS_SYMBOLS_ENUMERATORS_H
#define VMSTATS_SYMBOLS_ENUMERATORS_H

#include "vmstats/symbols/symbols.h"

/* Stands in code for a conditional or an #include, past which enumerators cannot be counted. */
#define ENUM_GAP "\001"

/* Adds a define for each enumerator in one file's code, which has no comments or directives. */
void enumerators_add(CSource *source, Text code);

#endif
