/* Inputs that bring parts of their own, saved suites and timings, and how the others fit them. */
#ifndef VMSTATS_LOAD_SUITES_H
#define VMSTATS_LOAD_SUITES_H

#include "pending.h"

/* What the names of one benchmark have in common: bm_json_loads and json-loads.py give json_loads.
 * It replaces the buffer's text. */
Text benchmark_key(Text name, Buffer *key);

/* Whether every input of a comparison brings parts. */
bool suites_all_have_parts(const Pending *pending, const Gathering *gathering);

/* If a folder was added up although its children are named as another input's parts, sets the
 * levels by which to read the inputs again, and returns true. */
bool suites_adopt_layout(const Pending *pending, const Input *inputs, size_t count,
                         Gathering *gathering);

#endif
