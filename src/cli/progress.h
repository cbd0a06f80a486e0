/* Shows how much has been read, once the work has taken a second. */
#ifndef VMSTATS_CLI_PROGRESS_H
#define VMSTATS_CLI_PROGRESS_H

#include "vmstats/input/input.h"

#include <stdio.h>

typedef struct Progress Progress;

/* Returns NULL, which the other two accept, unless the stream is a terminal. */
Progress *progress_start(FILE *terminal);
Meter *progress_meter(Progress *progress);

/* Erases the display, and frees it. */
void progress_stop(Progress *progress);

#endif
