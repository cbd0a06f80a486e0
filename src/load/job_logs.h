/* GitHub's log zips hold each line twice: in JOB/N_STEP.txt and in N_JOB.txt. */
#ifndef VMSTATS_LOAD_JOB_LOGS_H
#define VMSTATS_LOAD_JOB_LOGS_H

#include "vmstats/base/buffer.h"

/* "build" of ".../0_build.txt", or nothing if the file is not named so. */
Text job_log_title(Text path);

/* These add the same key for a job's whole log and for the log of any of its steps. */
void job_add_key_of_whole(Buffer *key, Text path);
void job_add_key_of_step(Buffer *key, Text path);

#endif
