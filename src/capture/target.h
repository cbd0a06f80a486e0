/* What a command will run, and which VMs that is. */
#ifndef VMSTATS_CAPTURE_TARGET_H
#define VMSTATS_CAPTURE_TARGET_H

#include "vmstats/capture/recording.h"

/* Empty when zeroed. */
typedef struct {
    Arena arena;
    const char *path;                 /* of the command */
    const char *interpreter;          /* the path of the program that its #! line names, or NULL */
    const char *interpreter_argument; /* what follows on that line, or NULL */
    bool is_through_env;              /* that line leaves it to PATH */
    const char *seen; /* the VM that an earlier run started, where those do not tell; or NULL */

    Registry vms;       /* those to switch on */
    Registry related;   /* those, and others whose dumps the same program may print */
    const char *answer; /* to the query of the first VM; "" if there is none */
} Target;

bool target_find(Target *target, const RecordingPlan *plan, Error *error);
void target_release(Target *target);

/* Adds the versions of the first VM, as strings of the target's. A launcher may have started
 * another than the one in PATH, so the `programs` that were seen to run are asked. */
void target_versions(Target *target, const Names *programs, Strings *versions);

#endif
