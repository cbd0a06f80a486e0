/* Prepares one side, and runs the command on it. The command's output goes to a file, whose end is
 * shown only if it fails. */
#include "sides.h"

#include "git.h"
#include "trees.h"
#include "vmstats/input/input.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

extern char **environ; /* NOLINT(readability-redundant-declaration): no header of macOS has it */

enum { SHOWN_BYTES = 1 << 13, SHOWN_LINES = 15 };

void diff_show(const Diff *diff, const char *format, ...)
{
    Buffer news = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&news, format, arguments);
    va_end(arguments);
    diff->plan.show(diff->plan.context, buffer_string(&news));
    buffer_release(&news);
}

/* ---- Ctrl-C ---- */

static volatile sig_atomic_t interrupted;
static struct sigaction before_catching;

static void note_interrupt(int number)
{
    (void)number;
    interrupted = true;
}

void interrupts_catch(void)
{
    interrupted = false;
    sigaction(SIGINT, NULL, &before_catching);
    /* A second one, while we only read and write, ends us at once. */
    if (before_catching.sa_handler != SIG_IGN)
        sigaction(SIGINT,
                  &(struct sigaction){.sa_handler = note_interrupt,
                                      .sa_flags = (int)(SA_RESTART | SA_RESETHAND)},
                  NULL);
}

void interrupts_restore(void)
{
    sigaction(SIGINT, &before_catching, NULL);
}

bool diff_was_interrupted(void)
{
    return interrupted;
}

/* ---- Running ---- */

void side_say_output(Diff *diff)
{
    char bytes[SHOWN_BYTES];
    off_t size = lseek(diff->output, 0, SEEK_END);
    ssize_t got =
        pread(diff->output, bytes, sizeof bytes, size > SHOWN_BYTES ? size - SHOWN_BYTES : 0);
    Text rest = text_trim((Text){bytes, got > 0 && !interrupted ? (size_t)got : 0});
    size_t lines = 1;
    for (size_t i = 0; i < rest.size; i++)
        lines += rest.at[i] == '\n';
    for (; rest.size; lines--) {
        Buffer line = {0};
        decoration_strip(text_trim_end(text_take_field(&rest, '\n')), &line);
        if (lines <= SHOWN_LINES)
            diff->plan.say(diff->plan.context,
                           arena_format(&diff->arena, "| %s",
                                        arena_copy_printable(&diff->arena, buffer_text(&line))));
        buffer_release(&line);
    }
}

/* Takes on the side's folder and environment, until leave() is given the result. */
static char **enter(const Diff *diff, const Side *side, Error *error)
{
    char **own = environ;
    environ = (char **)side->environment;
    if (interrupted)
        error_set(error, "interrupted");
    else if (chdir(side->folder) != 0 || ftruncate(diff->output, 0) != 0)
        error_set(error, "%s: %s", side->folder, strerror(errno));
    return own;
}

/* Also makes an error of a failure, and has any error name the side. */
static bool leave(const Diff *diff, const Side *side, char **own, const char *what,
                  const Ending *ending, Error *error)
{
    environ = own;
    if (chdir(diff->home) != 0)
        error_set(error, "%s: %s", diff->home, strerror(errno));
    interrupted |= ending->interrupted;
    if (!error->failed && ending_is_success(ending))
        return true;
    Buffer cause = {0};
    if (error->failed) {
        buffer_add_string(&cause, error->text);
    } else {
        buffer_format(&cause, "%s ", what);
        ending_describe(ending, &cause);
    }
    *error = (Error){0};
    const char *role = side == &diff->sides[BASE]   ? "the base"
                       : side == &diff->sides[HEAD] ? "the head"
                                                    : "a commit";
    if (interrupted)
        error_set(error, INTERRUPTED_EARLY);
    else
        error_set(error, "on %s, " QUOTED("%s") ": %s", role, side->label, cause.bytes);
    buffer_release(&cause);
    return false;
}

static bool run(Diff *diff, const Side *side, const char *what, const Process *process,
                Usage *usage, Error *error)
{
    Ending ending = {0};
    char **own = enter(diff, side, error);
    if (!error->failed && program_require(&diff->arena, process->arguments[0], error))
        process_run(process, &ending, error);
    *usage = ending.usage;
    return leave(diff, side, own, what, &ending, error);
}

bool side_run(Diff *diff, const Side *side, Usage *usage, Error *error)
{
    Process process = {diff->arguments, .streams = {-1, diff->output, diff->output},
                       .input = diff->input};
    return run(diff, side, "the command", &process, usage, error);
}

/* Makes the recording only now, since its VM may be one that --setup has built. */
static bool start_recording(Diff *diff, Side *side, Error *error)
{
    char **own = enter(diff, side, error);
    RecordingPlan plan = {.command = diff->plan.command,
                          .registry = diff->plan.registry,
                          .is_chosen = diff->plan.is_chosen,
                          .scratch = arena_format(&diff->arena, "%s/dumps-%td", diff->private.path,
                                                  side - diff->sides),
                          .repeats = true,
                          .programs = &side->programs,
                          .input = diff->input,
                          .streams = {-1, diff->output, diff->output}};
    side->recording = error->failed ? NULL : recording_new(&plan, error);
    return leave(diff, side, own, "", &(Ending){0}, error);
}

bool side_record(Diff *diff, Side *side, Error *error)
{
    Ending ending = {0};
    char **own = enter(diff, side, error);
    if (!error->failed)
        recording_run(side->recording, &ending, error);
    return leave(diff, side, own, "the recorded command", &ending, error);
}

/* ---- Preparing ---- */

bool side_check_out(Diff *diff, Side *side, const char *name, Error *error)
{
    if (side->is_folder)
        return true;
    diff_show(diff, "checking out " NAME("%s"), side->label);
    Arena *arena = &diff->arena;
    const char *inside = path_below(diff->top, diff->home);
    side->top = arena_format(arena, "%s/%s/%s", diff->checkouts, name, base_name(diff->top));
    side->folder = inside ? arena_format(arena, "%s/%s", side->top, inside) : side->top;
    return git_check_out(diff->top, side->commit, side->top, error) &&
           layout_add_untracked(diff, side, error) && folder_make(side->folder, error);
}

void side_remove(Diff *diff, const Side *side)
{
    if (side->top)
        folder_remove(arena_copy(&diff->arena, text_between(side->top, base_name(side->top))));
}

static bool set_up(Diff *diff, Side *side, Error *error)
{
    diff_show(diff, "setting up " NAME("%s"), side->label);
    side->environment = layout_environment(diff, side);
    Process process = {(const char *const[]){"sh", "-c", diff->plan.setup, NULL},
                       .streams = {-1, diff->output, diff->output}};
    return run(diff, side, "--setup", &process, &(Usage){0}, error);
}

static bool warm_up(Diff *diff, Side *side, Names *programs, Error *error)
{
    diff_show(diff, "warming up " NAME("%s"), side->label);
    side->environment = layout_environment(diff, side);
    Process process = {diff->arguments, .streams = {-1, diff->output, diff->output},
                       .input = diff->input, .programs = programs};
    Usage usage;
    if (run(diff, side, "the command", &process, &usage, error) || side->is_folder ||
        diff->plan.setup || (!usage.wall && !strchr(diff->arguments[0], '/')))
        return !error->failed;
    Error cause = *error;
    *error = (Error){0};
    return error_set(error,
                     "%s. A checkout lacks the files that git ignores: give --setup if it needs a "
                     "build, and name such data by an absolute path",
                     cause.text);
}

bool side_prepare(Diff *diff, Side *side, Error *error)
{
    bool is_recorded = side == &diff->sides[BASE] || side == &diff->sides[HEAD];
    return (side->is_folder || layout_add_dependencies(diff, side, error)) &&
           (!diff->plan.setup || set_up(diff, side, error)) &&
           warm_up(diff, side, is_recorded ? &side->programs : NULL, error) &&
           (!is_recorded || start_recording(diff, side, error));
}
