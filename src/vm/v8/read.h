#ifndef VMSTATS_VM_V8_READ_H
#define VMSTATS_VM_V8_READ_H

#include "log.h"
#include "trace.h"
#include "vmstats/vm/framing.h"
#include "vmstats/vm/vm.h"

/* Reader.in_dump tells whether a log is open. A trace is found line by line. */
typedef struct {
    Reader reader;
    Log log;
    Framing framing;
    Buffer unfinished; /* the fields of a code-creation that the next line may complete */
    Trace trace;
    bool has_trace;
} V8Reader;

void v8_read(Reader *reader, Block *block);
void v8_end_file(Reader *reader);

#endif
