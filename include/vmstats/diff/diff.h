/* `vmstats diff` runs a command on two versions of a project, its sides. Plain runs, made in turn,
 * tell whether the time changed; recorded runs tell where. In order:
 *
 *     diff_new, diff_record, diff_check_files, diff_time, diff_record_more,
 *     (the caller reads the dumps and builds a report), diff_complete_report, diff_bisect
 *
 * Each step that runs the command needs a process without threads. None changes the current folder
 * or the environment for longer than it takes. */
#ifndef VMSTATS_DIFF_DIFF_H
#define VMSTATS_DIFF_DIFF_H

#include "vmstats/capture/recording.h"
#include "vmstats/tables/call_tree.h"
#include "vmstats/tables/time_change.h"

typedef struct {
    const Strings *sides;   /* up to two revisions or folders, as `git diff` takes them */
    const Strings *command; /* its name and arguments */
    const Registry *registry;
    bool is_chosen;         /* as in RecordingPlan */
    const char *setup;      /* a shell command, or NULL */
    size_t rounds, seconds; /* 0 for the defaults */
    bool bisects;
    int input;

    /* Both get prose: a line of news that the next replaces, and one that stays. */
    void (*show)(void *context, const char *news);
    void (*say)(void *context, const char *line);
    void *context;
} DiffPlan;

typedef struct Diff Diff;

/* Checks both sides out, sets them up, and runs the command once on each to fill its caches.
 * Borrows what the plan points to. Returns NULL on failure. */
Diff *diff_new(const DiffPlan *plan, Error *error);

/* All three are the diff's. The folder is that in which the command runs. */
const char *diff_label(const Diff *diff, size_t side);
const char *diff_folder(const Diff *diff, size_t side);
Recording *diff_recording(const Diff *diff, size_t side);

/* Records the command once on each side. */
bool diff_record(Diff *diff, Error *error);

/* Takes the two runs that were read from the recordings. Fails if both ran one copy of a file that
 * differs between the sides. Lesser doubts become warnings of the second run. */
bool diff_check_files(Diff *diff, Run *runs, Error *error);

/* Runs the sides in turn until it is clear whether they differ, or the time is up. After a Ctrl-C
 * this and the later steps succeed with what is known. */
bool diff_time(Diff *diff, Error *error);
bool diff_was_interrupted(void);

/* Zeroed if the timed runs were too few or varied too much to tell anything. */
Timing diff_timing(const Diff *diff);

/* Records a few more times, if there is a change to explain; or as often as the plan's rounds. */
bool diff_record_more(Diff *diff, Error *error);

/* Gives each finding its changed lines, and warns of an interruption. */
void diff_complete_report(Diff *diff, const Run *runs, Report *report);

/* Sets Report.commit if one can be named, and adds to the verdict what was found. */
bool diff_bisect(Diff *diff, const Run *runs, Report *report, Error *error);

/* Removes the checkouts and the dumps. Accepts NULL. */
void diff_free(Diff *diff);

#endif
