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
#include "options.h"
#include "symbol_sources.h"
#include "vmstats/input/input.h"
#include "vmstats/load/load.h"
#include "vmstats/rules/rules.h"
#include "vmstats/vm/registry.h"

#include <stdio.h>

/* ---- plan.c ----
 * From a command's operands to its runs: which inputs each has, its label and its --symbols. */

/* Empty when zeroed. */
typedef struct {
    Run *runs;
    size_t run_count;
    LIST(Input) inputs;
    const char *default_folder; /* set if that is what will be read */
} Plan;

/* For `summarize` and `compare`. */
bool plan_make(Plan *plan, const Options *options, const Registry *registry, int standard_input,
               Error *error);

/* One run, as yet without inputs. Copies the label. */
void plan_one_run(Plan *plan, const char *label);
void plan_release(Plan *plan);

/* The last `levels` names of a path, from which a run gets its label. */
Text end_of_path(const char *path, size_t levels);

/* ---- progress.c ----
 * Shows how much has been read, once the work has taken a second. */

typedef struct Progress Progress;

/* Returns NULL, which the other two accept, unless the stream is a terminal. */
Progress *progress_start(FILE *terminal);
Meter *progress_meter(Progress *progress);

/* Erases the display, and frees it. */
void progress_stop(Progress *progress);

/* ---- pipeline.c ---- */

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
 * describe, and each VM's data gets its symbols. */
bool pipeline_resolve(Pipeline *pipeline, Run *run);

/* Reads the plan's inputs into its runs, with progress on a terminal, and resolves them. */
bool pipeline_gather(Pipeline *pipeline);

/* Fills the invocation's report from the plan's runs. */
bool pipeline_build(Pipeline *pipeline);

/* Applies the rules to the invocation's report, and renders it. A plan's only run is saved too. */
bool pipeline_finish(Pipeline *pipeline);
void pipeline_release(Pipeline *pipeline);

#endif
