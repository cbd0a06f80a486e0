/* From a record's counters to those that feed the tables. This step needs the whole record: files
 * lose the folder that all of the user's share, and rows are counted once they have merged. */
#ifndef VMSTATS_VM_V8_DERIVE_H
#define VMSTATS_VM_V8_DERIVE_H

#include "vmstats/model/run.h"

/* Empty when zeroed. */
typedef struct {
    /* As in counter_names.h, without the kind, `at` and `state`, and with:
     *   file    COLUMN  FILE
     *   reason  COLUMN  REASON */
    Counters counters;
    Names own_files;
    bool ignores_traces; /* there were logs too, which tell the same and more */
} Derived;

void v8_derive(const Counters *counters, Derived *derived);
void v8_derived_release(Derived *derived);

#endif
