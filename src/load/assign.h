/* Gives each pending repetition its run, part and name. */
#ifndef VMSTATS_LOAD_ASSIGN_H
#define VMSTATS_LOAD_ASSIGN_H

#include "pending.h"

#include <regex.h>

/* Moves all counters, warnings and tags to the inputs' runs, or to their children. `part_name` is
 * the gathering's expression, or NULL. Fails if the globs of parts leave a run empty. */
bool assign_to_runs(Pending *pending, const Input *inputs, const Gathering *gathering,
                    const regex_t *part_name, Error *error);

#endif
