/* The steps from inputs to rendered reports, for every command that reads dumps:
 *
 *     Pipeline pipeline = {.invocation = invocation};
 *     plan_...(&pipeline.plan, ...) && pipeline_start(&pipeline) && pipeline_gather(&pipeline) &&
 *         pipeline_build(&pipeline) && pipeline_finish(&pipeline);
 *     pipeline_release(&pipeline);
 *
 * A command may put steps of its own between these, or in place of any. Each sets the invocation's
 * error when it fails. */
#ifndef VMSTATS_CLI_PIPELINE_H
#define VMSTATS_CLI_PIPELINE_H

#include "invocation.h"
#include "plan.h"
#include "symbol_sources.h"
#include "vmstats/rules/rules.h"

/* Starts zeroed, but for the invocation. */
typedef struct {
    Invocation *invocation;
    Plan plan;
    Rules rules;
    char
        *root; /* to which source files are relative: the current folder, unless a command set it */
    const struct Timing *timing; /* as in Comparison */
    SymbolSources symbols;
} Pipeline;

/* Loads rules and symbols, and adds the outputs: all that can fail before any long work. It needs
 * no plan. */
bool pipeline_start(Pipeline *pipeline);

/* What the options ask of gather(), without a meter. */
Gathering pipeline_gathering(const Pipeline *pipeline);

/* Makes a finished run ready for its report: the registry gets the VMs that its saved runs
 * describe, and its records get their symbols. */
bool pipeline_resolve(Pipeline *pipeline, Run *run);

/* Reads the plan's inputs into its runs, with progress on a terminal, and resolves them. */
bool pipeline_gather(Pipeline *pipeline);

/* Fills the invocation's report from the plan's runs. */
bool pipeline_build(Pipeline *pipeline);

/* Applies the rules to the invocation's report, and renders it. A plan's only run is saved too. */
bool pipeline_finish(Pipeline *pipeline);
void pipeline_release(Pipeline *pipeline);

#endif
