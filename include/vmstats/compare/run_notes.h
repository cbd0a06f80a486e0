/* What a report says about each of its runs. */
#ifndef VMSTATS_COMPARE_RUN_NOTES_H
#define VMSTATS_COMPARE_RUN_NOTES_H

#include "vmstats/vm/registry.h"

void run_notes_add(Report *report, const Registry *registry, const Run *runs, size_t run_count);

/* Sets the error for runs without a VM in common, which says what each holds. */
void run_notes_refuse_unrelated(const Report *report, Error *error);

#endif
