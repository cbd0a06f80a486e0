/* Which rows of several runs are one row. Tables, rules and findings all rest on this. */
#ifndef VMSTATS_TABLES_PAIR_H
#define VMSTATS_TABLES_PAIR_H

#include "vmstats/tables/report.h"

/* The functions that a run's tables name. A function that both runs name was not renamed.
 * Empty when zeroed; release it with names_release(). */
typedef Names FunctionNames;

void function_names_add(FunctionNames *names, const Section *section);

/* One side of a pairing: rows of one table, with distinct keys. */
typedef struct {
    const Row *const *rows;
    size_t count;
    const FunctionNames *functions; /* NULL on the later side rules out renames */
} PairingSide;

/* Sets partners[i] to the number of the earlier row that later row i continues, or to NAME_ABSENT.
 * Rows pair by key; then without their line and folder; then as a rename where all else agrees.
 * An earlier row whose key a later row has is always paired, so the keys stay distinct. */
void pair_rows(PairingSide earlier, PairingSide later, size_t *partners);

/* A file's name without its folders. */
Text file_name_of(Text path);

#endif
