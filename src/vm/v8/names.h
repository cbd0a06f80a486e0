/* From the spellings of V8's output to the names in a report. */
#ifndef VMSTATS_VM_V8_NAMES_H
#define VMSTATS_VM_V8_NAMES_H

#include "vmstats/base/buffer.h"

#define UNKNOWN_FILE "?"

/* A log's escapes stand for UTF-16 units, except in a deopt's place, where they are bytes. */
void v8_add_unescaped(Buffer *into, Text escaped);
void v8_add_unescaped_bytes(Buffer *into, Text escaped);

#endif
