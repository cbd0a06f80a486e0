/* Which rows of two runs are the same row, although an edit has moved or renamed its function.
 * Tables, rules and findings all rest on this. */
#ifndef VMSTATS_TABLES_PAIR_H
#define VMSTATS_TABLES_PAIR_H

#include "vmstats/tables/report.h"

/* The caller frees `items`. */
typedef LIST(const Row *) RowList;

/* Whether a table's keys have a field that may differ between paired rows. */
bool rows_can_move(const TableSpec *spec);

typedef struct {
    bool finds_renames;
    const Places *sources[2]; /* of each run, or NULL: their hashes tell just where a line went */
} PairingHints;

/* Takes the rows of all such tables at once, so that a function has the same partner in each.
 * Returns, for each later row, the number of the earlier row that it continues, or NAME_ABSENT.
 * The caller frees the array. A row left over may have the key of one that moved to its line. */
size_t *pair_rows(const RowList *earlier, const RowList *later, PairingHints hints);

/* Adds a row with this key or, if that is taken, with a number after it: "a.lua:9 (2)". */
Row *table_new_row(Table *table, const char *key);

#endif
