/* Applies Recorders to a command: its environment, its arguments and the files that they name. */
#ifndef VMSTATS_CAPTURE_LAUNCH_H
#define VMSTATS_CAPTURE_LAUNCH_H

#include "target.h"

/* Empty when zeroed. */
typedef struct {
    Arena arena;
    const char *dumps, *probes, *root; /* folders */
    const char *path;
    Strings arguments, environment; /* each ends in NULL */
    Buffer announcement;
} Launch;

/* Writes the probes below the folder, but leaves the making of `dumps` to the caller. */
bool launch_prepare(Launch *launch, const Target *target, const Strings *command,
                    const char *folder, Error *error);
void launch_release(Launch *launch);

#endif
