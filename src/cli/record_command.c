/* `record`: runs the command, and then does as `summarize` with its dumps. */
#include "commands.h"
#include "pipeline.h"
#include "vmstats/capture/folders.h"
#include "vmstats/capture/recording.h"

#include <signal.h>
#include <unistd.h>

enum { LARGEST_EARLIER_REPORT = 1 << 28 };

/* ---- Dumps that have not been reported are kept, and the user is told where ---- */

static const int ending_signals[] = {SIGHUP, SIGINT, SIGTERM};
static struct {
    char *folder;
    Buffer notice;
    int descriptor;
} unreported;

static void tell_where_dumps_are(void)
{
    ssize_t written = write(unreported.descriptor, unreported.notice.bytes, unreported.notice.size);
    (void)written;
}

static void end_by_signal(int number)
{
    tell_where_dumps_are();
    signal(number, SIG_DFL);
    raise(number);
}

static void handle_ending_signals(void (*handler)(int))
{
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++) {
        if (signal(ending_signals[i], handler) == SIG_IGN)
            signal(ending_signals[i], SIG_IGN);
    }
}

static void guard_dumps(const Invocation *invocation, const char *folder)
{
    if (!folder || invocation->options.keep || unreported.folder)
        return;
    unreported.folder = memory_copy_string(folder);
    unreported.descriptor = fileno(invocation->console->err);
    buffer_format(&unreported.notice,
                  "vmstats: the dumps are kept; read them with: vmstats summarize %s%s\n",
                  invocation->options.repeat ? "--repeats " : "", folder);
    handle_ending_signals(end_by_signal);
}

void record_settle_dumps(bool are_reported)
{
    if (!unreported.folder)
        return;
    handle_ending_signals(SIG_DFL);
    if (are_reported)
        folder_remove(unreported.folder);
    else
        tell_where_dumps_are();
    free(unreported.folder);
    unreported.folder = NULL;
    buffer_release(&unreported.notice);
}

/* ---- A command that failed ---- */

/* A first run that fails is reported, with a gap that says so. A later one is left out. */
static void warn_of_failed_repetition(Run *run, const Ending *ending, size_t number, size_t repeat)
{
    Buffer how = {0};
    ending_describe(ending, &how);
    warnings_add(&run->warnings, (InputPosition){0},
                 "the command %s in repetition %zu of %zu, so only the %zu before it count",
                 how.bytes, number, repeat, number - 1);
    buffer_release(&how);
}

/* Every format shows the warning about a failed command, in the words of ending_describe(). */
static bool holds_good_report(const Output *output)
{
    if (output->destination != TO_FILE || access(output->real_path, F_OK) != 0)
        return false;
    Buffer text = {0};
    bool is_good = !file_read_text(output->real_path, LARGEST_EARLIER_REPORT, &text, &(Error){0}) ||
                   (text.size && !text_find(buffer_text(&text), "the command failed with") &&
                    !text_find(buffer_text(&text), "the command was ended by") &&
                    !text_find(buffer_text(&text), "the command was interrupted"));
    buffer_release(&text);
    return is_good;
}

/* The report of a failed command goes to run.failed.json, if run.json is that of a good one. */
static void spare_good_reports(Invocation *invocation)
{
    for (size_t i = 0; i < invocation->outputs.list.count; i++) {
        Output *output = &invocation->outputs.list.items[i];
        if (!holds_good_report(output))
            continue;
        const char *name = base_name(output->real_path);
        const char *extensions = text_end(without_extensions(text_of(name)));
        Buffer path = {0};
        buffer_format(&path, "%.*s.failed%s",
                      TEXT_ARGS(text_between(output->real_path, extensions)), extensions);
        invocation_say(invocation, "%s is left as it was, and this report goes to %s", output->path,
                       base_name(path.bytes));
        free(output->real_path);
        output->real_path = buffer_detach(&path);
    }
}

/* ---- Recording ---- */

/* Only a table can share standard output with the command: any other report is for a program. */
static FILE *output_of_command(const Invocation *invocation)
{
    for (size_t i = 0; i < invocation->outputs.list.count; i++) {
        const Output *output = &invocation->outputs.list.items[i];
        if (output->destination == TO_STANDARD_OUTPUT && output->format != FORMAT_TABLE)
            return invocation->console->err;
    }
    return invocation->console->out;
}

static Recording *start_recording(Invocation *invocation, Replay *input)
{
    const Options *options = &invocation->options;
    const Console *console = invocation->console;
    RecordingPlan plan = {
        .command = &options->operands,
        .registry = &invocation->registry,
        .is_chosen = options->vms.count > 0,
        .keep = options->keep,
        .repeats = options->repeat > 0,
        .input = input,
        .streams = {console->in, fileno(output_of_command(invocation)), fileno(console->err)}};
    return invocation->error.failed ? NULL : recording_new(&plan, &invocation->error);
}

static bool run_repetitions(Invocation *invocation, Recording *recording, Run *run)
{
    size_t repeat = invocation->options.repeat;
    size_t number = 0;
    Ending ending = {0};
    do {
        if (++number <= repeat)
            invocation_say(invocation, "repetition %zu of %zu", number, repeat);
        fflush(invocation->console->err);
        recording_run(recording, &ending, &invocation->error);
        guard_dumps(invocation, recording_folder(recording));
        if (invocation->error.failed)
            return false;
        if (number > 1 && !ending_is_success(&ending))
            warn_of_failed_repetition(run, &ending, number, repeat);
    } while (number < repeat && ending_is_success(&ending));
    invocation->recorded_command_failed = !ending_is_success(&ending);
    return true;
}

static bool check_stacks_are_sampled(Invocation *invocation, const Registry *vms)
{
    for (size_t i = 0; i < vms->count; i++) {
        const Recorder *recorder = vms->items[i]->recorder;
        if (recorder && (recorder->sampler || recorder->dumps_stacks))
            return true;
    }
    for (size_t i = 0; i < invocation->outputs.list.count; i++) {
        if (invocation->outputs.list.items[i].format == FORMAT_FOLDED)
            return error_set(&invocation->error, "there would be no stacks to fold, since vmstats "
                                                 "cannot sample this VM; ask for another format");
    }
    return true;
}

static bool record_and_gather(Pipeline *pipeline, Recording *recording)
{
    Invocation *invocation = pipeline->invocation;
    plan_one_run(&pipeline->plan, base_name(invocation->options.operands.items[0]));
    Run *run = pipeline->plan.runs;
    if (!rules_check(&pipeline->rules, recording_vms(recording), 1, &invocation->error) ||
        !check_stacks_are_sampled(invocation, recording_vms(recording)))
        return false;
    invocation_say(invocation, "%s", recording_announcement(recording));
    if (!run_repetitions(invocation, recording, run))
        return false;
    if (invocation->recorded_command_failed)
        spare_good_reports(invocation);

    invocation->options.repeats = invocation->options.repeat > 0;
    *LIST_APPEND(pipeline->plan.inputs) = (Input){recording_folder(recording), run};
    if (!pipeline_gather(pipeline))
        return false;
    recording_complete_run(recording, run);
    return true;
}

bool command_record(Invocation *invocation)
{
    Pipeline pipeline = {.invocation = invocation};
    Replay *input = invocation->options.repeat > 1
                        ? replay_new(invocation->console->in, &invocation->error)
                        : NULL;
    Recording *recording = pipeline_start(&pipeline) ? start_recording(invocation, input) : NULL;
    bool gathered = recording && record_and_gather(&pipeline, recording);
    recording_free(recording);
    replay_free(input);
    bool done = gathered && pipeline_build(&pipeline) && pipeline_finish(&pipeline);
    pipeline_release(&pipeline);
    return done;
}
