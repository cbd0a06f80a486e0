/* `diff`: runs the command on two sides (diff/diff.h), and reports on them as `compare` does. */
#include "commands.h"
#include "pipeline.h"
#include "vmstats/diff/diff.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* ---- Progress ---- */

static void show(void *context, const char *news)
{
    FILE *terminal = ((const Invocation *)context)->console->err;
    struct winsize size;
    if (ioctl(fileno(terminal), TIOCGWINSZ, &size) != 0)
        return;
    Buffer plain = {0};
    Buffer line = {0};
    buffer_add_string(&plain, *news ? "vmstats: " : "");
    buffer_add_plain_prose(&plain, news);
    buffer_add_printable(&line, buffer_text(&plain), "");
    /* A line that wraps could not be erased, and a terminal may add ^C. */
    Text rest = buffer_text(&line);
    Text shown = rest.size && size.ws_col > 3 ? text_take_width(&rest, size.ws_col - 3U) : rest;
    fprintf(terminal, "\r\033[K%.*s", TEXT_ARGS(shown));
    fflush(terminal);
    buffer_release(&plain);
    buffer_release(&line);
}

static void say(void *context, const char *line)
{
    show(context, "");
    invocation_say(context, "%s", line);
}

/* ---- Reading the recordings ---- */

static bool read_side(Pipeline *pipeline, const Diff *diff, size_t side)
{
    Run *run = &pipeline->plan.runs[side];
    run->label = copy_printable(text_of(diff_label(diff, side)));
    Recording *recording = diff_recording(diff, side);
    Gathering gathering = pipeline_gathering(pipeline);
    gathering.repeats = true;
    if (gather(&(Input){recording_folder(recording), run}, 1, &gathering,
               &pipeline->invocation->error) != GATHERED ||
        !pipeline_resolve(pipeline, run))
        return false;
    recording_complete_run(recording, run);
    return true;
}

static bool read_and_check(Pipeline *pipeline, Diff *diff)
{
    pipeline->plan.runs = memory_new(SIDE_COUNT, sizeof(Run));
    pipeline->plan.run_count = SIDE_COUNT;
    return read_side(pipeline, diff, BASE) && read_side(pipeline, diff, HEAD) &&
           diff_check_files(diff, pipeline->plan.runs, &pipeline->invocation->error);
}

/* Finds a mistake before the long timing. It takes a process of its own, since the kernel counts
 * the memory that we hold when we start a command into that command's peak. */
static bool check_early(Pipeline *pipeline, Diff *diff)
{
    Error *error = &pipeline->invocation->error;
    Error *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        memory_exhausted();
    pid_t child = fork();
    if (child == 0) {
        read_and_check(pipeline, diff);
        *shared = *error;
        _exit(0);
    }
    if (child < 0 || waitpid(child, NULL, 0) != child)
        error_set(shared, "cannot start a process: %s", strerror(errno));
    *error = *shared;
    munmap(shared, sizeof *shared);
    return !error->failed;
}

static bool measure_and_report(Pipeline *pipeline, Diff *diff)
{
    Invocation *invocation = pipeline->invocation;
    Error *error = &invocation->error;
    if (!rules_check(&pipeline->rules, recording_vms(diff_recording(diff, HEAD)), SIDE_COUNT,
                     error) ||
        !diff_record(diff, error) || !check_early(pipeline, diff) || !diff_time(diff, error) ||
        !diff_record_more(diff, error) || !read_and_check(pipeline, diff))
        return false;
    Timing timing = diff_timing(diff);
    pipeline->timing = timing.runs ? &timing : NULL;
    bool is_built = pipeline_build(pipeline);
    pipeline->timing = NULL;
    if (!is_built)
        return false;
    diff_complete_report(diff, pipeline->plan.runs, &invocation->report);
    if (invocation->options.bisect &&
        !diff_bisect(diff, pipeline->plan.runs, &invocation->report, error))
        return false;
    invocation->recorded_command_failed = diff_was_interrupted();
    free(pipeline->root);
    pipeline->root = memory_copy_string(diff_folder(diff, HEAD));
    return pipeline_finish(pipeline);
}

bool command_diff(Invocation *invocation)
{
    const Options *options = &invocation->options;
    if (!options->diff_command.count || options->operands.count > SIDE_COUNT)
        return error_set(
            &invocation->error,
            "`diff` needs `--` and then a command, as in `vmstats diff main -- pytest`");
    DiffPlan plan = {.sides = &options->operands,
                     .command = &options->diff_command,
                     .registry = &invocation->registry,
                     .is_chosen = options->vms.count > 0,
                     .setup = options->setup,
                     .rounds = options->repeat,
                     .seconds = options->max_time,
                     .bisects = options->bisect,
                     .input = invocation->console->in,
                     .show = show,
                     .say = say,
                     .context = invocation};
    Pipeline pipeline = {.invocation = invocation};
    bool can_start =
        pipeline_start(&pipeline) &&
        rules_check(&pipeline.rules, &invocation->registry, SIDE_COUNT, &invocation->error);
    Diff *diff = can_start ? diff_new(&plan, &invocation->error) : NULL;
    bool done = diff && measure_and_report(&pipeline, diff);
    show(invocation, "");
    diff_free(diff);
    pipeline_release(&pipeline);
    return done;
}
