/* From the counters of a run to those that feed the tables. This step needs the whole run: what a
 * site or a function came to is known only once all dumps have merged. */
#ifndef VMSTATS_VM_V8_DERIVE_H
#define VMSTATS_VM_V8_DERIVE_H

#include "vmstats/tables/report.h"

/* Returns the counters of counter_names.h without their kind, for the caller to release. The column
 * `at` becomes `line` and `column`; `state` becomes `polymorphic` or `megamorphic`, and `hot`;
 * deopts gain `loop`; and each function has a counter "tier NAME WHO". Sets the section's
 * file_keys. */
Counters v8_derive(const Counters *counters, Section *section);

#endif
