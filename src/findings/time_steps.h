/* The steps from two runs' profiles to findings:
 *   time_functions.c   pairs their functions, and tells which changed
 *   time_tree.c        joins their stacks, and charges each to one function
 *   time_noise.c       tells a real change from chance and from the machine's speed
 *   time_rank.c        picks the functions to tell of
 *   time_finding.c     says what takes the time there
 *   time_reasons.c     joins the VM's symptoms to that
 *   time_verdict.c     says how the total changed */
#ifndef VMSTATS_FINDINGS_TIME_STEPS_H
#define VMSTATS_FINDINGS_TIME_STEPS_H

#include "vmstats/base/map.h"
#include "vmstats/findings/time.h"
#include "vmstats/model/fingerprint.h"
#include "vmstats/tables/call_tree.h"
#include "vmstats/tables/thresholds.h"

#define NO_FUNCTION UINT32_MAX

/* ---- Functions ---- */

/* A function of one side. */
typedef struct {
    uint32_t paired;      /* its number in the tree */
    const LineDiff *diff; /* of its file with the other side's; may be NULL */
    bool is_top_level;    /* it spans its file, so only its single lines can have changed */
} SideFunction;

/* The program's files that both runs have, and that differ. */
enum { MOST_EDITS_NAMED = 3 };
typedef struct {
    size_t count;
    Location places[MOST_EDITS_NAMED]; /* with a line, where the file has one edit */
} Edits;

typedef struct {
    LIST(TreeFunction) paired;
    LIST(uint32_t) owners; /* for each: itself or, for a block or lambda, the function around it */
    SideFunction *sides[SIDE_COUNT]; /* by the numbers in TimedRun.sources */
    Map diffs;
    Edits edits;
} PairedFunctions;

/* The base may be NULL. Strings go into the section's arena. */
PairedFunctions functions_pair(Section *section, const Places *const sources[SIDE_COUNT]);
void paired_functions_release(PairedFunctions *functions);

/* ---- Charges ---- */

/* The time that is charged to one function. */
typedef struct {
    uint32_t function;
    double time[SIDE_COUNT];     /* the mean over the repetitions, in the tree's unit */
    double scatter[SIDE_COUNT];  /* the variance over them of its share of the time */
    uint32_t caller[SIDE_COUNT]; /* through which most of it comes, or NO_FUNCTION */

    double rise;   /* beyond the machine's speed, and less what moved here from its neighbours */
    double chance; /* that it really changed */
    bool is_edited;
} Charge;

typedef struct {
    Section *section;
    const TimedRun *runs[SIDE_COUNT]; /* the base is NULL in a summary */
    size_t run;
    CallTree *tree;
    uint32_t *charged; /* for each node: the node of its stack that its time is charged to */
    uint32_t *owners;  /* for each function: as in PairedFunctions */
    Charge *charges;   /* for each function */
    double samples[SIDE_COUNT]; /* of all repetitions */
    Edits edits;
    bool has_sampled_edits;
    TimeChange *change;
} TimeStudy;

/* Fills in the tree and the charges. Does nothing unless each of the runs has a profile. */
void study_stacks(TimeStudy *study);

/* Of one repetition, in the tree's unit, and without any waiting. */
double sampled_time(const CallTree *tree, const Profile *profile);

/* Fills in the change, and each charge's rise and chance. */
void study_noise(TimeStudy *study, const Timing *timing);

/* Fills in only what the change says of the machine's measured speed. */
void study_speed(const TimeStudy *study);
void study_release(TimeStudy *study);

/* What a node's own time rose by, beyond the machine's speed. In a summary, all of it. */
static inline double node_rise(const TimeStudy *study, const TreeNode *node)
{
    return node->self[HEAD] - study->change->speed * node->self[BASE];
}

static inline double whole_rise(const TimeStudy *study)
{
    return study->tree->total[HEAD] - study->change->speed * study->tree->total[BASE];
}

static inline uint32_t node_owner(const TimeStudy *study, uint32_t node)
{
    return study->owners[study->tree->nodes[node].function];
}

/* The nearest frame outside that node's function, or NO_NODE. The runtime's frames between two of
 * the program's are passed over. */
uint32_t caller_of(const TimeStudy *study, uint32_t node);

/* ---- Findings ---- */

/* How a finding's sentence ends while it has no reason. */
#define CODE_DID_NOT_CHANGE ", though its code did not change"

Finding finding_of_charge(const TimeStudy *study, const Charge *charge, Tone tone);

/* For a change that no function accounts for. */
Finding finding_of_total(const TimeStudy *study);

/* Where a finding's own code is as it was, the cause may be an edit that hardly runs, as of a
 * pattern or a table. Adds to its detail where the edits are, if they are few. */
void finding_add_edits(const TimeStudy *study, Finding *finding);

/* The findings by time are those from `first` on, and belong to these charges in turn. */
void join_symptoms(const TimeStudy *study, const Charge *const *charges, size_t charge_count,
                   Findings *findings, size_t first);

/* ---- For verdict.c ---- */

/* What a VM's estimate of work may be called, beside the time that was measured. */
Tone time_tone_of_work(const TimeChange *change, const Section *of_vm, size_t run);

/* Adds the sentences on time with which a run's verdict starts, and sets the tone of the change.
 * Returns false, and adds nothing, if time was not measured. */
bool time_add_verdict(const Report *report, size_t run, const Findings *findings, Buffer *into,
                      Tone *tone);

#endif
