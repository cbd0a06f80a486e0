/* Which rows are worth a sentence, in a summary and in a comparison. */
#ifndef VMSTATS_VM_LUAJIT_FINDINGS_H
#define VMSTATS_VM_LUAJIT_FINDINGS_H

#include "vmstats/tables/schema.h"

extern const Symptom luajit_symptoms[];

const char *luajit_comparison_note(const struct Section *joined);

#endif
