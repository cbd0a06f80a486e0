/* Finds the counter in a line of any program's output. */
#ifndef VMSTATS_VM_DESCRIBED_COUNTER_LINE_H
#define VMSTATS_VM_DESCRIBED_COUNTER_LINE_H

#include "vmstats/base/text.h"

typedef enum {
    VALUE_NONE,
    VALUE_WHOLE,
    VALUE_NOT_WHOLE, /* a fraction, or negative */
    VALUE_TOO_LARGE,
} ValueSort;

typedef struct {
    ValueSort sort;
    Text name;      /* a part of the line */
    uint64_t value; /* if it is whole */
    bool may_go_on; /* as in "1 204": what follows could be its thousands */
} CounterLine;

CounterLine counter_line_parse(Text line);

#endif
