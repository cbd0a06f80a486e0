/* Recording is the stage before input: it runs a command with its VM's counters on, and leaves the
 * dumps in a folder. How to switch them on is data, a Recorder, in the VM's own folder. */
#ifndef VMSTATS_CAPTURE_RECORDING_H
#define VMSTATS_CAPTURE_RECORDING_H

#include "vmstats/vm/recorder.h"
#include "vmstats/vm/registry.h"

typedef struct {
    const Strings *command; /* its name and arguments */
    const Registry *registry;
    bool is_chosen;   /* the user named the registry's VMs, so they need not claim the command */
    const char *keep; /* a folder that is new or empty, for the dumps; may be NULL */
    bool repeats;     /* each run gets a folder of its own, named by its number */
    int streams[3];   /* the command's standard input, output and error */
} RecordingPlan;

/* How one run of the command ended. */
typedef struct {
    int exit_status, signal; /* the second is 0 unless a signal ended it */
    bool interrupted;        /* we were asked to stop, whatever the command made of that */
    bool left_processes;     /* some that it started are still running */
} Ending;

typedef struct Recording Recording;

/* Chooses the VM and prepares a private folder, which goes when this process ends, however it
 * does. Borrows what the plan points to. Returns NULL on failure. Call it before any thread. */
Recording *recording_new(const RecordingPlan *plan, Error *error);

/* These strings are the recording's. */
const char *recording_announcement(const Recording *recording);
const char *recording_folder(const Recording *recording);

/* Runs the command once, and waits for it. Signals that ask us to stop go to the command instead.
 * The dumps of a run that failed are dropped if an earlier run did not. */
bool recording_run(Recording *recording, Ending *ending, Error *error);

/* Completes the run that was read from the folder. The VM's version goes into its records, or into
 * the tag `version` if the dumps name one too. Warnings lose the name of the private folder. */
void recording_complete_run(const Recording *recording, Run *run);

/* Whether the folder has any dump. */
bool recording_has_dumps(const Recording *recording);

/* Adds why the VM may have given no counters, and what to do. */
void recording_explain_nothing(const Recording *recording, Buffer *into);

/* Removes the private folder. Accepts NULL. */
void recording_free(Recording *recording);

static inline bool ending_is_success(const Ending *ending)
{
    return !ending->exit_status && !ending->signal && !ending->interrupted;
}

#endif
