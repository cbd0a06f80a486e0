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

    Registry vms;       /* those to switch on */
    Registry related;   /* those, and others whose dumps the same program may print */
    const char *answer; /* to the query of the first VM; "" if there is none */
} Target;

bool target_find(Target *target, const RecordingPlan *plan, Error *error);
void target_release(Target *target);

/* Looks a program up as a shell would. Returns NULL if there is none. */
const char *program_find(Arena *arena, const char *name);

/* The part after the last slash. */
const char *base_name(const char *path);

#endif
