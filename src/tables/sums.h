/* What the steps of the tabulator share: exact arithmetic on cells, and whose code a row is. */
#ifndef VMSTATS_TABLES_SUMS_H
#define VMSTATS_TABLES_SUMS_H

#include "vmstats/tables/tabulate.h"

/* Integers add up exactly, so their order does not matter. A null sum counts as not yet set. */
void cell_add(Section *section, Cell *sum, Cell term);

/* Merges a counter into a cell by the counter's rule. A null cell counts as not yet set. */
void cell_merge_counter(Section *section, Cell *cell, const Counter *counter, bool subtracts);

bool sum_is_given(const Sum *sum);

/* As sum_of(), where the cells are by default those of this table. */
Cell sum_in_table(Table *table, const Counters *counters, const Sum *sum);

/* The sum of the row's cells in the columns that the globs match, or in the first for NULL. */
Cell sum_of_columns(const Row *row, const char *columns);

/* Either name may be empty. */
Origin origin_of(const Schema *schema, const char *file, const char *function);

#endif
