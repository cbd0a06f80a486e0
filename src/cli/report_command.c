/* `summarize` and `compare`, which differ only in how many runs they have. */
#include "commands.h"
#include "pipeline.h"

enum { LEAST_TO_SUGGEST = 5 };

static bool can_be_read_again(const Plan *plan)
{
    for (size_t i = 0; i < plan->inputs.count; i++) {
        if (!input_can_be_read_again(&plan->inputs.items[i]))
            return false;
    }
    return true;
}

/* How many counters --vm counters would find. */
static size_t count_plain_counters(const Pipeline *pipeline)
{
    Error error = {0};
    const Vm *vm = described_vm_new(text_of(PLAIN_VM_DESCRIPTION), PLAIN_VM_ID, &error);
    Gathering gathering = pipeline_gathering(pipeline);
    gathering.registry = &(Registry){.items = &vm, .count = 1};
    Run run = {.label = memory_copy_string(PLAIN_VM_ID)};
    size_t count = pipeline->plan.inputs.count;
    Input *inputs = memory_new(count, sizeof *inputs);
    for (size_t i = 0; i < count; i++)
        inputs[i] = (Input){pipeline->plan.inputs.items[i].path, &run};
    const VmData *data = gather(inputs, count, &gathering, &error) == GATHERED
                             ? repetition_find(run.total, PLAIN_VM_ID)
                             : NULL;
    size_t found = data ? counters_count(&data->counters) : 0;
    free(inputs);
    run_release(&run);
    described_vm_free((Vm *)vm);
    return found;
}

/* Any log has a line or two like a counter's, so that VM is suggested but never detected. */
static const char *hint_for_no_counters(const Pipeline *pipeline)
{
    if (!can_be_read_again(&pipeline->plan))
        return "Any other VM: for lines such as `hits: 1200`, or JSON, give --vm " PLAIN_VM_ID;
    if (count_plain_counters(pipeline) >= LEAST_TO_SUGGEST)
        return "Any other VM: the input has names with numbers; to read those, give "
               "--vm " PLAIN_VM_ID;
    return NULL;
}

bool command_report(Invocation *invocation)
{
    Pipeline pipeline = {.invocation = invocation};
    bool started = plan_make(&pipeline.plan, &invocation->options, &invocation->registry,
                             invocation->console->in, &invocation->error) &&
                   pipeline_start(&pipeline);
    if (started && pipeline.plan.default_folder)
        invocation_say(invocation, "no input was given, so reading %s",
                       pipeline.plan.default_folder);
    bool done = started && pipeline_gather(&pipeline) && pipeline_build(&pipeline) &&
                pipeline_finish(&pipeline);
    if (invocation->lacks_counters && invocation->options.vms.count == 0)
        invocation->last_hint = hint_for_no_counters(&pipeline);
    pipeline_release(&pipeline);
    return done;
}
