/* The meanings of CPython's rows, for its schema. */
#ifndef VMSTATS_VM_CPYTHON_MEANINGS_H
#define VMSTATS_VM_CPYTHON_MEANINGS_H

#include "vmstats/tables/schema.h"

#define CPYTHON_CALLS "Calls to PyEval_EvalDefault|Calls to Python functions inlined"
#define CPYTHON_ALLOCATIONS "Object allocations|Object allocations from freelist"

/* These match a family and a kind's text, as in "STORE_ATTR overridden". */
extern const Meaning cpython_kind_meanings[];

extern const Meaning cpython_opcode_meanings[], cpython_miss_meanings[], cpython_uop_meanings[],
    cpython_call_meanings[], cpython_object_meanings[], cpython_tier_2_meanings[],
    cpython_event_meanings[], cpython_gc_meanings[];

#endif
