/* What V8's reasons mean, and what to do about them. */
#ifndef VMSTATS_VM_V8_MEANINGS_H
#define VMSTATS_VM_V8_MEANINGS_H

#include "vmstats/tables/schema.h"

extern const Meaning v8_deopt_meanings[];
extern const Meaning v8_refusal_meanings[];

#endif
