/* A JSON file that holds sums of dumps: a saved run, or the output of a VM's own tool. */
#ifndef VMSTATS_LOAD_SUMS_FILE_H
#define VMSTATS_LOAD_SUMS_FILE_H

#include "vmstats/load/load.h"

/* Reads the whole stream into `text`. `size` is that of the file, or 0 if it is not known. A saved
 * run may have any size, since vmstats reads whatever it wrote. */
bool sums_file_read(Stream *stream, uint64_t size, Buffer *text);

/* Migrates the counters of an older saved run, drops those of VMs that were not asked for, and
 * warns of repetitions that will be added up. Fails on a VM that is neither known nor described. */
bool sums_file_adapt(Run *loaded, InputPosition position, const Gathering *gathering, Error *error);

#endif
