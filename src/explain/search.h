/* The search of one VM for a name. */
#ifndef VMSTATS_EXPLAIN_SEARCH_H
#define VMSTATS_EXPLAIN_SEARCH_H

#include "vmstats/explain/glossary.h"

typedef struct {
    Glossary *glossary;
    const Vm *vm;
    KnownRows rows;
    const char *listed_name; /* the name looked up, if the symbols list it for no table */
} Search;

/* ---- definitions.c ---- */

/* Notes a name that reports print, and returns whether it is the one looked up. It may be NULL. */
bool glossary_passes(Glossary *glossary, const char *name);

/* Adds a definition, or returns an equal one that another table gave. `table` may be NULL. */
Definition *glossary_add(Glossary *glossary, Definition definition, const char *table);
void definition_release(Definition *definition);

/* Ignores NULL. */
void strings_add_once(Strings *strings, const char *string);

/* The whole id. `subject` may be NULL, for all the tables of the spec. */
const char *search_table_id(Search *search, const TableSpec *spec, const char *subject);

/* ---- search_tables.c ---- */

void search_table(Search *search, const TableSpec *spec);
void search_column(Search *search, const TableSpec *spec, const Column *column);
void search_metric(Search *search, const Metric *metric);

/* ---- search_rows.c ---- */

void search_rows(Search *search, const TableSpec *spec);

/* ---- common_words.c ---- */

typedef struct {
    const char *name, *text;
    const char *also; /* globs of further names; may be NULL */
} CommonWord;

/* Ends in a zeroed entry. */
extern const CommonWord common_words[];

/* Returns NULL if the name is none of them. */
const CommonWord *common_word_find(const char *name);

#endif
