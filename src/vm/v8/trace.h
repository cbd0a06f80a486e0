/* Follows the text of --trace-opt and --trace-deopt, which may stand among a program's output. */
#ifndef VMSTATS_VM_V8_TRACE_H
#define VMSTATS_VM_V8_TRACE_H

#include "dump.h"

/* Empty when zeroed. */
typedef struct {
    V8Dump dump;
    JsFunction *bailed_out; /* if the last entry was a bailout */
    Position *position;     /* of that deopt; may be NULL even so */
} Trace;

/* Returns whether the line holds an entry. */
bool v8_trace_line(Trace *trace, Text line);

/* Adds the trace's counters, and leaves it empty. */
void v8_trace_finish(Trace *trace, const Reader *reader);

#endif
