/* Gaps: what a run could not see. They merge and are saved with a VM's counters, and
 * tables/coverage.h keeps any judgement from resting on the figures that they touch.
 *
 * A reader in C calls gaps_add(&reader->data->gaps, ...). A probe, or whatever else runs a command,
 * leaves a file among the dumps that holds nothing but lines like these:
 *
 *   vmstats-gap cpython sites unseen a tracer kept the interpreter from specializing
 *   vmstats-gap yjit all short a process could not write its dump
 *   vmstats-gap * all short the command failed
 *
 * The words are the VM's id, the aspect, the kind and the reason. A line stands for one dump, or
 * with the VM * for all dumps of every VM. Each line is also a warning. */
#ifndef VMSTATS_MODEL_GAPS_H
#define VMSTATS_MODEL_GAPS_H

#include "vmstats/model/counters.h"

#define GAP_LINE_START "vmstats-gap "
#define ASPECT_ALL "all"
#define GAP_ALL_DUMPS UINT32_MAX

typedef enum {
    GAP_SHORT,  /* counted only in part, so the true figures may be higher */
    GAP_UNSEEN, /* not counted at all, so the figures are unknown */
} GapKind;

/* Borrows its texts. */
typedef struct {
    Text aspect; /* ASPECT_ALL, or the id of one of the VM's aspects, such as "inlining" */
    GapKind kind;

    /* A clause in plain words, to follow "since in `head`": "the JVM was killed". Runs whose gaps
     * have the same reason count as alike, so it holds no number and no path. */
    Text why;
} Gap;

#define GAP_CUT_DUMP ((Gap){TEXT(ASPECT_ALL), GAP_SHORT, TEXT("a dump is cut off")})

/* How many dumps have each gap. Only the functions below know the names of these counters. */
typedef Counters Gaps;

void gaps_add(Gaps *gaps, Gap gap, uint64_t dumps);

/* The gap of this number, below counters_count(). It borrows from the gaps. */
Gap gaps_get(const Gaps *gaps, size_t number);

/* Reads "ASPECT KIND WHY", which is also the counter's name and so what a saved run keeps. */
bool gap_parse(Text text, Gap *gap);

#endif
