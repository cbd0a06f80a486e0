/* Follows rows that move or are renamed from one commit to the next, so that a sequence of runs can
 * be matched by key alone. */
#ifndef VMSTATS_TABLES_ALIGN_H
#define VMSTATS_TABLES_ALIGN_H

#include "vmstats/tables/pair.h"

typedef struct Aligner Aligner;

Aligner *aligner_new(const Schema *schema);

/* Takes the sections of one run each, in the order of a history or against it. Pairs each row with
 * one that came before, as a comparison would, and gives it the key and place that this had when
 * it first came. Its own key becomes its `former_key`. If a new row's key is taken, it gets a
 * number, as in "a.lua:9 (2)". */
void aligner_align(Aligner *aligner, Section *section);
void aligner_free(Aligner *aligner);

#endif
