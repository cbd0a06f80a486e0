/* What V8's schema in vm.c is made with: the meanings of rows, symptoms, and derived counters. */
#ifndef VMSTATS_VM_V8_TABLES_H
#define VMSTATS_VM_V8_TABLES_H

#include "vmstats/tables/report.h"
#include "vmstats/tables/schema.h"

#define NO_LOG_IC "a dump is no log that was made with --log-ic"

extern const Meaning v8_deopt_meanings[];
extern const Meaning v8_refusal_meanings[];

extern const Symptom v8_symptoms[];

const char *v8_comparison_note(const struct Section *joined);
bool v8_reached(const struct Row *row, size_t run);
bool v8_hides_work(const struct Section *joined, size_t run);

/* Returns the counters of counter_names.h without their kind, for the caller to release. The column
 * `at` becomes `line` and `column`; `state` becomes `polymorphic` or `megamorphic`, and `hot`;
 * deopts gain `loop`; and each function has a counter "tier NAME WHO". Sets the section's
 * file_keys. */
Counters v8_derive(const Counters *counters, Section *section);

#endif
