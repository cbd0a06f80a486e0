/* One command's state, and the steps that all commands share. */
#ifndef VMSTATS_CLI_INVOCATION_H
#define VMSTATS_CLI_INVOCATION_H

#include "options.h"
#include "outputs.h"
#include "vmstats/cli/cli.h"
#include "vmstats/vm/described.h"
#include "vmstats/vm/registry.h"

/* ---- vm_choice.c ----
 * What --vm names: a built-in VM, `counters`, or the file of a description. */

/* Owns its VMs. Empty when zeroed. */
typedef LIST(Vm *) DescribedVms;

/* Fills an empty registry with the named VMs or, if there are none, with the built-in ones. */
bool vms_choose(const Strings *names, Registry *registry, DescribedVms *described, Error *error);

/* Adds the VMs whose descriptions came with a run's saved runs. The first of an id holds. */
bool vms_add_saved(const Run *run, Registry *registry, DescribedVms *described, Error *error);

/* Stores the descriptions in use in the run, so that it opens without --vm once saved. */
void described_vms_mark(const DescribedVms *described, Run *run);
void described_vms_release(DescribedVms *described);

/* ---- invocation.c ---- */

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
