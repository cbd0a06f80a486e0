/* What in a report concerns a name: an opcode, a family, a counter, a function or a file.
 * The name may be a glob, and its case does not matter. */
#ifndef VMSTATS_RENDER_ABOUT_H
#define VMSTATS_RENDER_ABOUT_H

#include "vmstats/tables/report.h"

/* By its table's subject, or by its key, a field of that, its topic, its place or a text cell. */
bool row_is_about(const Row *row, const char *name);
bool table_is_about(const Table *table, const char *name);
bool finding_is_about(const Finding *finding, const char *name);

#endif
