/* The lines of source code that a report shows under its findings. */
#ifndef VMSTATS_RENDER_SOURCE_LINES_H
#define VMSTATS_RENDER_SOURCE_LINES_H

#include "vmstats/model/run.h"
#include "vmstats/vm/registry.h"

/* Sets Finding.source_line, and the text of Finding.function, where the place is one of the last
 * run, in a source file at hand. `root` is the folder from which its name starts. Lines that are
 * not as that run's hashes have them are left out. */
void findings_add_source_lines(Report *report, const Registry *registry, const Run *runs,
                               size_t run_count, const char *root);

#endif
