/* What HotSpot's reasons mean, and what to do about them. */
#ifndef VMSTATS_VM_HOTSPOT_MEANINGS_H
#define VMSTATS_VM_HOTSPOT_MEANINGS_H

#include "vmstats/tables/schema.h"

extern const Meaning hotspot_trap_meanings[];
extern const Meaning hotspot_refusal_meanings[];
extern const Meaning hotspot_failure_meanings[];

#endif
