/* The steps of a diff that concern both sides, from their checkouts to their recordings. */
#include "sides.h"
#include "trees.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* A profile's share of each function varies from run to run, and three tell by how much. */
enum { RECORDINGS = 3 };

/* Timed runs that could miss more than this say less than the recorded runs do. */
#define MOST_UNSEEN_CHANGE 0.5

#define IDENTICAL_SIDES "both sides have the same files; to measure a change, name another base"

static bool open_files(Diff *diff, Error *error)
{
    if (!private_folder_make(&diff->private, error))
        return false;
    diff->checkouts =
        arena_format(&diff->arena, "%s/sides", path_resolved(&diff->arena, diff->private.path));
    const char *path = arena_format(&diff->arena, "%s/output", diff->private.path);
    diff->output = open(path, O_RDWR | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, 0600);
    if (diff->output < 0)
        return error_set(error, "%s: %s", path, strerror(errno));
    /* Nobody could type the same into every run, nor see a prompt. */
    diff->input = isatty(diff->plan.input) ? NULL : replay_new(diff->plan.input, error);
    return !error->failed;
}

static bool prepare(Diff *diff, Error *error)
{
    diff->home = path_resolved(&diff->arena, ".");
    if (!diff->home)
        return error_set(error, "the current folder: %s", strerror(errno));
    const char *active = getenv("VIRTUAL_ENV");
    if (active && access(arena_format(&diff->arena, "%s/pyvenv.cfg", active), F_OK) == 0)
        diff->virtual_env = path_resolved(&diff->arena, active);
    const Strings *command = diff->plan.command;
    diff->arguments = arena_new(&diff->arena, command->count + 1, sizeof *diff->arguments);
    for (size_t i = 0; i < command->count; i++)
        diff->arguments[i] = command->items[i];

    /* Names of one length, since the length of a path can move a program's memory, and its time. */
    Side *sides = diff->sides;
    if (!sides_choose(diff, error) || !open_files(diff, error) ||
        !side_check_out(diff, &sides[BASE], "base", error) ||
        !side_check_out(diff, &sides[HEAD], "head", error))
        return false;
    trees_compare(&diff->arena, sides[BASE].top, sides[HEAD].top, &diff->changed);
    if (sides_are_identical(diff))
        diff->plan.say(diff->plan.context, IDENTICAL_SIDES);
    if (side_prepare(diff, &sides[BASE], error) && side_prepare(diff, &sides[HEAD], error))
        return true;
    side_say_output(diff);
    return false;
}

Diff *diff_new(const DiffPlan *plan, Error *error)
{
    Diff *diff = memory_new(1, sizeof *diff);
    *diff = (Diff){*plan, .output = -1};
    interrupts_catch();
    if (prepare(diff, error))
        return diff;
    /* A Ctrl-C also ends git, whose failure is then no news. */
    if (diff_was_interrupted()) {
        *error = (Error){0};
        error_set(error, INTERRUPTED_EARLY);
    }
    diff_free(diff);
    return NULL;
}

const char *diff_label(const Diff *diff, size_t side)
{
    return diff->sides[side].label;
}

const char *diff_folder(const Diff *diff, size_t side)
{
    return diff->sides[side].folder;
}

Recording *diff_recording(const Diff *diff, size_t side)
{
    return diff->sides[side].recording;
}

Timing diff_timing(const Diff *diff)
{
    if (!diff->rounds.count)
        return (Timing){0};
    Timing timing = rounds_verdict(&diff->rounds);
    if (!timing.tone && timing.least_visible > MOST_UNSEEN_CHANGE)
        return (Timing){0};
    rounds_fill_overview(&diff->rounds, &timing);
    return timing;
}

bool diff_record(Diff *diff, Error *error)
{
    uint64_t start = clock_now();
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        diff_show(diff, "recording " NAME("%s"), diff->sides[side].label);
        if (!side_record(diff, &diff->sides[side], error)) {
            side_say_output(diff);
            return false;
        }
    }
    diff->recording_took = clock_now() - start;
    return true;
}

bool diff_time(Diff *diff, Error *error)
{
    if (sides_time(diff, &diff->sides[BASE], &diff->sides[HEAD], diff_microseconds(diff),
                   &diff->rounds, error))
        return true;
    side_say_output(diff);
    if (diff_was_interrupted())
        *error = (Error){0};
    return !error->failed;
}

bool diff_record_more(Diff *diff, Error *error)
{
    size_t wanted = diff->plan.rounds;
    Timing timing = diff_timing(diff);
    if (!wanted && (timing.tone || !timing.runs)) {
        uint64_t affordable = 1 + diff_microseconds(diff) / 2 / (diff->recording_took + 1);
        wanted = affordable < RECORDINGS ? affordable : RECORDINGS;
    }
    for (size_t done = 1; done < wanted && !error->failed; done++)
        diff_record(diff, error);
    if (diff_was_interrupted())
        *error = (Error){0};
    return !error->failed;
}

void diff_complete_report(Diff *diff, const Run *runs, Report *report)
{
    findings_add_changed_lines(diff, runs, report);
    if (sides_are_identical(diff))
        warnings_add(&report->warnings, (InputPosition){0}, IDENTICAL_SIDES);
    if (diff_was_interrupted())
        warnings_add(&report->warnings, (InputPosition){0},
                     "the runs were interrupted, so this is what was known by then");
}

void diff_free(Diff *diff)
{
    if (!diff)
        return;
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        recording_free(diff->sides[side].recording);
        names_release(&diff->sides[side].programs);
    }
    /* A build's daemon would otherwise hold these for hours. */
    if (diff->checkouts)
        folder_remove(diff->checkouts);
    if (diff->output >= 0)
        close(diff->output);
    replay_free(diff->input);
    private_folder_release(&diff->private);
    interrupts_restore();
    free(diff->changed.items);
    arena_release(&diff->arena);
    free(diff);
}
