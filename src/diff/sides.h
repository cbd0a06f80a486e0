/* The state of a diff, and what the files of this folder call in one another. */
#ifndef VMSTATS_DIFF_SIDES_H
#define VMSTATS_DIFF_SIDES_H

#include "vmstats/capture/folders.h"
#include "vmstats/diff/diff.h"

enum { DEFAULT_SECONDS = 30 };

#define INTERRUPTED_EARLY "interrupted before the sides were timed"

/* One version of the project: BASE, HEAD, or a commit between them. Its strings are the diff's. */
typedef struct {
    const char *label;
    const char *commit;      /* NULL for a folder and for the working tree */
    bool is_folder;          /* and so is used where it is, without a checkout */
    const char *top;         /* absolute and without links, as is the next */
    const char *folder;      /* in which the command runs */
    const char *virtual_env; /* a copy of the user's, or NULL */
    const char **environment;
    Names programs; /* that ran in the warm-up */
    Recording *recording;
} Side;

typedef enum { COST_CPU, COST_WALL, COST_MEMORY, COST_KINDS } CostKind;

/* What the plain runs of two sides cost. Each array has a logarithm for each round. */
typedef struct {
    size_t count;
    double *logarithms[SIDE_COUNT][COST_KINDS];
    double *ratios[COST_KINDS]; /* of the head's cost to the base's */
} Rounds;

struct Diff {
    DiffPlan plan;
    Arena arena;
    const char *home;        /* our own current folder */
    const char *top;         /* of the user's working tree; NULL outside one */
    const char *virtual_env; /* Python's that is active, without links; or NULL */
    const char **arguments;  /* the command, ending in NULL */
    PrivateFolder private;
    const char *checkouts; /* a folder in that */
    Replay *input;
    int output; /* a file with the output of the last run */
    Side sides[SIDE_COUNT];
    Strings changed; /* the files that differ, relative to the sides' tops */
    Rounds rounds;
    uint64_t recording_took; /* microseconds, for both sides once */
};

static inline uint64_t diff_microseconds(const Diff *diff)
{
    size_t seconds = diff->plan.seconds ? diff->plan.seconds : DEFAULT_SECONDS;
    return seconds < UINT32_MAX ? (uint64_t)seconds * 1000000 : UINT64_MAX;
}

/* ---- revisions.c ---- */

/* Gives both sides their labels, and their commits or folders. */
bool sides_choose(Diff *diff, Error *error);

/* False for folders, of which git knows nothing. */
bool sides_are_identical(Diff *diff);

/* ---- layouts.c: what a checkout needs beside its commit's files ---- */

bool layout_add_untracked(Diff *diff, const Side *side, Error *error);
bool layout_add_dependencies(Diff *diff, Side *side, Error *error);
const char **layout_environment(Diff *diff, const Side *side);

/* Changes the paths in the text that lead into the working tree, or into the active virtual
 * environment, to the side's own. Returns a string in the diff's arena. */
const char *layout_move_paths(Diff *diff, const Side *side, const char *text);

/* ---- virtual_env.c ---- */

/* Makes `to` a copy of a virtual environment, whose scripts and editable installs are the side's.
 */
bool virtual_env_copy(Diff *diff, const Side *side, const char *from, const char *to, Error *error);

/* ---- sides.c ---- */

void diff_show(const Diff *diff, const char *format, ...) PRINTF_LIKE(2, 3);

/* Between runs of the command too, a Ctrl-C is only noted. */
void interrupts_catch(void);
void interrupts_restore(void);

/* Makes the side's files, under this name in the folder of checkouts. */
bool side_check_out(Diff *diff, Side *side, const char *name, Error *error);

/* Removes what side_check_out() and side_prepare() have made. */
void side_remove(Diff *diff, const Side *side);

/* Adds its dependencies, runs --setup, and runs the command once. */
bool side_prepare(Diff *diff, Side *side, Error *error);

/* Each fails if the command does, or is interrupted. Its output is then in a file, of which
 * side_say_output() gives the user the end. */
bool side_run(Diff *diff, const Side *side, Usage *usage, Error *error);
bool side_record(Diff *diff, Side *side, Error *error);
void side_say_output(Diff *diff);

/* ---- timing.c ---- */

/* Runs each side once. Which goes first changes with the round. */
bool sides_run_round(Diff *diff, const Side *const *sides, size_t count, size_t round,
                     Usage *usages, Error *error);

/* Fills empty rounds, in the diff's arena, until the question is decided or the time is up. */
bool sides_time(Diff *diff, const Side *base, const Side *head, uint64_t microseconds,
                Rounds *rounds, Error *error);

/* What a run cost. CPU time is as it would have been at the machine's speed during `like`. */
double usage_cost(const Usage *usage, CostKind kind, const Usage *like);

/* Each needs at least one round. The verdict is the timing of the CPU or of the wall clock. */
Timing rounds_timing(const Rounds *rounds, CostKind kind);
Timing rounds_verdict(const Rounds *rounds);
void rounds_fill_overview(const Rounds *rounds, Timing *whole);

/* ---- changed_lines.c ---- */

/* Sets Finding.diff wherever a finding's function changed. */
void findings_add_changed_lines(Diff *diff, const Run *runs, Report *report);

/* Empty if the run has no profile. */
const Places *places_of_run(const Run *run);

/* The lines of the run's function that has the place's name and is nearest to it; or its one line.
 */
typedef struct {
    uint64_t first, last;
} LineRange;
LineRange function_lines(const Run *run, const Location *place);

/* Where a file of that side's run is, or NULL. The first follows all links. */
const char *side_path(Diff *diff, size_t side, const SourceFile *file);
const char *side_file(Diff *diff, size_t side, const Run *run, const char *name);

#endif
