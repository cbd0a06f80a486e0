/* Which rows are worth a sentence, in a summary and in a comparison. */
#ifndef VMSTATS_VM_V8_FINDINGS_H
#define VMSTATS_VM_V8_FINDINGS_H

#include "vmstats/tables/schema.h"

extern const Symptom v8_symptoms[];

const char *v8_comparison_note(const struct Section *joined);
bool v8_hides_work(const struct Section *joined, size_t run);

#endif
