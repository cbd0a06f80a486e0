/* The files in which probes say what they could not see: see model/gaps.h. */
#ifndef VMSTATS_LOAD_GAP_FILE_H
#define VMSTATS_LOAD_GAP_FILE_H

#include "vmstats/vm/registry.h"

/* Adds the gaps to the repetition, with a warning for each. Those of unknown VMs are passed over.
 */
void gap_file_read(const Registry *registry, Stream *text, size_t input, Repetition *repetition,
                   Warnings *warnings);

#endif
