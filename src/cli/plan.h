/* From a command's operands to its runs: which inputs each has, its label and its --symbols. */
#ifndef VMSTATS_CLI_PLAN_H
#define VMSTATS_CLI_PLAN_H

#include "options.h"
#include "vmstats/load/load.h"
#include "vmstats/vm/registry.h"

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

#endif
