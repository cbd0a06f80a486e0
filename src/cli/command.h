/* One command's state, and the steps that the commands share. */
#ifndef VMSTATS_CLI_COMMAND_H
#define VMSTATS_CLI_COMMAND_H

#include "outputs.h"
#include "plan.h"
#include "vmstats/cli.h"

typedef struct {
    const Console *console;
    Options options;
    Outputs outputs;
    Report report;
    Error error;
    bool lacks_counters; /* the error is followed by how to get some */
} Invocation;

/* Prints "vmstats: " and the prose as one safe line on standard error. */
void invocation_say(const Invocation *invocation, const char *prose);

/* Adds the -o arguments, or standard output if there are none. */
bool invocation_add_outputs(Invocation *invocation);

/* Renders the report for each output that wants it. `saved` may be NULL. */
bool invocation_render(Invocation *invocation, const Run *saved);

/* These leave their results in the outputs, unwritten. */
bool command_report(Invocation *invocation); /* summarize and compare */
bool command_symbols(Invocation *invocation);

#endif
