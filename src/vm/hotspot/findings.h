/* Which rows are worth a sentence, in a summary and in a comparison. */
#ifndef VMSTATS_VM_HOTSPOT_FINDINGS_H
#define VMSTATS_VM_HOTSPOT_FINDINGS_H

#include "vmstats/tables/schema.h"

extern const Symptom hotspot_symptoms[];

const char *hotspot_comparison_note(const struct Section *joined);
bool hotspot_hides_work(const struct Section *joined, size_t run);

#endif
