/* `record`: runs the command, and then does as `summarize` with its dumps. */
#include "commands.h"
#include "pipeline.h"
#include "vmstats/capture/recording.h"

#include <string.h>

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

static Recording *start_recording(Invocation *invocation)
{
    const Options *options = &invocation->options;
    const Console *console = invocation->console;
    RecordingPlan plan = {
        .command = &options->operands,
        .registry = &invocation->registry,
        .is_chosen = options->vms.count > 0,
        .keep = options->keep,
        .repeats = options->repeat > 0,
        .streams = {console->in, fileno(output_of_command(invocation)), fileno(console->err)}};
    return recording_new(&plan, &invocation->error);
}

static void describe_ending(const Ending *ending, Buffer *into)
{
    if (ending->interrupted)
        buffer_add_string(into, "was interrupted");
    else if (ending->signal)
        buffer_format(into, "was ended by signal %d (%s)", ending->signal,
                      strsignal(ending->signal));
    else
        buffer_format(into, "failed with status %d", ending->exit_status);
}

static void warn_of_ending(Run *run, const Ending *ending, size_t number, size_t repeat)
{
    if (ending->left_processes)
        warnings_add(&run->warnings, (InputPosition){0},
                     "the command left processes running, whose counters are missing or cut short; "
                     "have it wait for them");
    if (ending_is_success(ending))
        return;
    Buffer how = {0};
    describe_ending(ending, &how);
    if (number > 1)
        warnings_add(&run->warnings, (InputPosition){0},
                     "the command %s in repetition %zu of %zu, so only the %zu before it count",
                     how.bytes, number, repeat, number - 1);
    else
        warnings_add(&run->warnings, (InputPosition){0},
                     "the command %s%s, so its counters may be those of a part of its work",
                     how.bytes, repeat > 1 ? " and was not repeated" : "");
    buffer_release(&how);
}

static bool run_repetitions(Invocation *invocation, Recording *recording, Run *run, Ending *ending)
{
    size_t repeat = invocation->options.repeat;
    size_t number = 0;
    do {
        if (++number <= repeat)
            invocation_say(invocation, "repetition %zu of %zu", number, repeat);
        fflush(invocation->console->err);
        if (!recording_run(recording, ending, &invocation->error))
            return false;
        warn_of_ending(run, ending, number, repeat);
    } while (number < repeat && ending_is_success(ending) && recording_has_dumps(recording));
    invocation->recorded_command_failed = !ending_is_success(ending);
    return true;
}

static bool explain_nothing(Invocation *invocation, const Recording *recording,
                            const Ending *ending)
{
    Buffer text = {0};
    if (!ending_is_success(ending)) {
        describe_ending(ending, &text);
        buffer_add_string(&text, ", and ");
    }
    buffer_add_string(&text, "gave no counters.");
    recording_explain_nothing(recording, &text);
    invocation->error = (Error){0};
    invocation->lacks_counters = false;
    error_set(&invocation->error, QUOTED("%s") " %s", invocation->options.operands.items[0],
                                         text.bytes);
    buffer_release(&text);
    return false;
}

static bool record_and_gather(Pipeline *pipeline, Recording *recording)
{
    Invocation *invocation = pipeline->invocation;
    const char *command = invocation->options.operands.items[0];
    const char *name = strrchr(command, '/') ? strrchr(command, '/') + 1 : command;
    plan_one_run(&pipeline->plan, name);
    Run *run = pipeline->plan.runs;
    invocation_say(invocation, "%s", recording_announcement(recording));
    Ending ending = {0};
    if (!run_repetitions(invocation, recording, run, &ending))
        return false;
    if (!recording_has_dumps(recording))
        return explain_nothing(invocation, recording, &ending);

    invocation->options.repeats = invocation->options.repeat > 0;
    *LIST_APPEND(pipeline->plan.inputs) = (Input){recording_folder(recording), run};
    if (!pipeline_gather(pipeline))
        return invocation->lacks_counters && explain_nothing(invocation, recording, &ending);

    /* The arguments may hold secrets, so only the name is kept. */
    run_add_tag(run, text_of("command"), text_of(name));
    recording_complete_run(recording, run);
    return true;
}

bool command_record(Invocation *invocation)
{
    Pipeline pipeline = {.invocation = invocation};
    Recording *recording = pipeline_start(&pipeline) ? start_recording(invocation) : NULL;
    bool gathered = recording && record_and_gather(&pipeline, recording);
    recording_free(recording);
    bool done = gathered && pipeline_build(&pipeline) && pipeline_finish(&pipeline);
    pipeline_release(&pipeline);
    return done;
}
