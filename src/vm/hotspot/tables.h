/* What HotSpot's schema in vm.c is made with: the meanings of rows, and the symptoms. */
#ifndef VMSTATS_VM_HOTSPOT_TABLES_H
#define VMSTATS_VM_HOTSPOT_TABLES_H

#include "vmstats/tables/schema.h"

extern const Meaning hotspot_trap_meanings[];
extern const Meaning hotspot_refusal_meanings[];
extern const Meaning hotspot_failure_meanings[];

extern const Symptom hotspot_symptoms[];

const char *hotspot_comparison_note(const struct Section *joined);
bool hotspot_reached(const struct Row *row, size_t run);
bool hotspot_hides_work(const struct Section *joined, size_t run);

#endif
