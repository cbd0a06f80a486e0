/* The source files of a run that was just recorded, while they are still as the command saw them.
 */
#ifndef VMSTATS_CAPTURE_SOURCE_FILES_H
#define VMSTATS_CAPTURE_SOURCE_FILES_H

#include "vmstats/model/run.h"

/* Reads the files that the profile of a finished run names, and gives the run their hashes and the
 * last lines of their functions. `root` is where the command ran. */
void run_fingerprint_sources(Run *run, const char *root);

#endif
