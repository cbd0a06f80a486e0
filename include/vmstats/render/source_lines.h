/* The lines of source code that a report shows under its findings. */
#ifndef VMSTATS_RENDER_SOURCE_LINES_H
#define VMSTATS_RENDER_SOURCE_LINES_H

#include "vmstats/vm/registry.h"

/* Sets Finding.source_line where the place is one of the last run, in a source file at hand.
 * `root` is the folder from which its name starts. */
void findings_add_source_lines(Report *report, const Registry *registry, const char *root);

#endif
