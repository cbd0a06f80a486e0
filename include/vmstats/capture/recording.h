/* Recording is the stage before input: it runs a command with its VM's counters on, and leaves the
 * dumps in a folder. How to switch them on is data, a Recorder, in the VM's own folder. */
#ifndef VMSTATS_CAPTURE_RECORDING_H
#define VMSTATS_CAPTURE_RECORDING_H

#include "vmstats/capture/process.h"
#include "vmstats/vm/recorder.h"
#include "vmstats/vm/registry.h"

typedef struct {
    const Strings *command; /* its name and arguments */
    const Registry *registry;
    bool is_chosen;      /* the user named the registry's VMs, so they need not claim the command */
    const char *keep;    /* a folder that is new or empty, for the dumps; may be NULL */
    const char *scratch; /* in its place: a new folder, for dumps that are not read again later */
    bool repeats;        /* each run gets a folder of its own, named by its number */
    Replay *input;       /* optional, in place of the first stream */
    int streams[3];      /* the command's standard input, output and error */

    /* Optional: what an earlier run of the command started. This tells the VM where the command's
     * name does not, and if it cannot either, time alone is recorded. */
    const Names *programs;
} RecordingPlan;

typedef struct Recording Recording;

/* Chooses the VM and prepares a private folder for the command in the current folder.
 * Borrows what the plan points to. Returns NULL on failure. Call it before any thread. */
Recording *recording_new(const RecordingPlan *plan, Error *error);

/* What is switched on, in a line of prose that is the recording's. */
const char *recording_announcement(const Recording *recording);

/* The VMs whose tables its run can have. */
const Registry *recording_vms(const Recording *recording);

/* Runs the command once with process_run(), and adds its dumps and its time to the folder. Those of
 * a failed run that is not the first go to a hidden folder in it, which is not read. */
bool recording_run(Recording *recording, Ending *ending, Error *error);

/* The plan's folder, or else a temporary one. That is NULL until a run has ended, and is then
 * the caller's to remove, once the dumps in it are reported. The string is the recording's. */
const char *recording_folder(const Recording *recording);

/* Completes the run that was read from the folder. Its source files get their hashes, which a kept
 * folder gets too. The VM's version goes into its data, or into
 * the tag `version` if the dumps name one too. Warnings lose the name of the folder, and gain one
 * that says why, if the VM gave no counters. */
void recording_complete_run(Recording *recording, Run *run);

/* Accepts NULL. */
void recording_free(Recording *recording);

#endif
