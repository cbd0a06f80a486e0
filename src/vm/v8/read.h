/* The reader of V8's logs and traces. */
#ifndef VMSTATS_VM_V8_READ_H
#define VMSTATS_VM_V8_READ_H

#include "log.h"
#include "trace.h"
#include "vmstats/vm/framing.h"
#include "vmstats/vm/vm.h"

/* A log is read from its first line to the end of the file. A trace is found line by line. */
typedef struct {
    Reader reader;
    bool in_log;
    Log log;
    Framing framing;
    Buffer unfinished; /* the fields of a code-creation that the next line may complete */
    Trace trace;
    bool has_trace;
    Buffer wrapped; /* the lines so far of a trace's entry that a console broke up */
    size_t wrapped_lines;
} V8Reader;

void v8_read(Reader *reader, Block *block);
void v8_end_file(Reader *reader);

#endif
