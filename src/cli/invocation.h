/* One command's state, and the steps that all commands share. */
#ifndef VMSTATS_CLI_INVOCATION_H
#define VMSTATS_CLI_INVOCATION_H

#include "options.h"
#include "outputs.h"
#include "vm_choice.h"
#include "vmstats/cli/cli.h"

typedef struct {
    const Console *console;
    Options options;
    Registry registry;      /* the VMs of --vm, or else all that can be detected */
    DescribedVms described; /* those of the registry that are not built in */
    Outputs outputs;
    Report report;
    Error error;
    bool lacks_counters;          /* the error is followed by how to get some */
    const char *last_hint;        /* and then by this; may be NULL */
    bool recorded_command_failed; /* so the status is STATUS_COMMAND_FAILED */
} Invocation;

/* Prints "vmstats: " and the prose as one safe line on standard error. */
void invocation_say(const Invocation *invocation, const char *format, ...) PRINTF_LIKE(2, 3);

/* Adds the -o arguments, or standard output if there are none. */
bool invocation_add_outputs(Invocation *invocation);

/* Adds standard output, for a command whose result is text and no report. */
Output *invocation_text_output(Invocation *invocation);

bool invocation_is_on_terminal(const Invocation *invocation, const Output *output);

/* What the options, and a terminal, ask of this output. */
Rendering invocation_rendering(const Invocation *invocation, const Output *output);

/* Renders the report for each output that wants it. `saved` may be NULL. */
bool invocation_render(Invocation *invocation, const Run *saved);

/* Leaves the console and the error. */
void invocation_release(Invocation *invocation);

#endif
