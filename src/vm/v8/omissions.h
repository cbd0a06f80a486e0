/* A log does not say with which flags it was made. What it leaves out must be told from the rest.
 */
#ifndef VMSTATS_VM_V8_OMISSIONS_H
#define VMSTATS_VM_V8_OMISSIONS_H

#include "log.h"

/* Gives the reader's record a gap, and a warning at `start`, for what the log could not see. */
void v8_report_omissions(const Log *log, Reader *reader, InputPosition start);

#endif
