/* Samples each Ruby process that probe/record.rb has announced among the dumps:
 *
 *   .ruby-PID         the VM, its version, the pid that loaded the probe, and the main thread
 *   .ruby-first-PID   the symbols when the probe was loaded, as addresses and names between NULs
 *   .ruby-last-PID    the same at exit */
#include "stacks.h"

#include "vmstats/input/input.h"

#include <errno.h>
#include <unistd.h>

enum { LARGEST_NOTE = 1 << 30 };

#define WITHOUT_PROBE "a Ruby process ran without the RUBYOPT that vmstats had set"

typedef struct {
    Samples samples;
    RubyStacks *stacks; /* NULL until the process is announced */
    uint64_t cpu;       /* of its main thread */
    bool is_announced;
    const char *jit; /* the id of its VM, or NULL */
    Buffer symbols;
} State;

/* Replaces the text if the file is there. */
static bool read_note(const LiveProcess *process, const char *kind, uint64_t pid, Buffer *text)
{
    Buffer path = {0};
    buffer_format(&path, "%s/.ruby-%s%llu", process->dumps, kind, (unsigned long long)pid);
    bool found = access(path.bytes, R_OK) == 0;
    if (found) {
        buffer_truncate(text, 0);
        file_read_text(path.bytes, LARGEST_NOTE, text, &(Error){0});
    }
    buffer_release(&path);
    return found;
}

/* Of a text like #<Thread:0x00007f5e3c1fa6c8>, which a NUL ends. */
static uint64_t address_in(Text object)
{
    const char *digits = text_find_last(object, ":0x");
    return digits ? strtoull(digits + 1, NULL, 16) : 0;
}

/* After an exec the old announcement is still there, but its thread is not. */
static void attach(const LiveProcess *process, State *state)
{
    Buffer note = {0};
    Buffer probes = {0};
    uint64_t first_pid = 0;
    state->is_announced = read_note(process, "", (uint64_t)process->pid, &note);
    Text rest = buffer_text(&note);
    Text vm = text_take_field(&rest, ' ');
    state->jit = text_is(vm, "yjit") ? "yjit" : text_is(vm, "zjit") ? "zjit" : NULL;
    Text version = text_take_field(&rest, ' ');
    if (text_take_number(&rest, &first_pid) && text_ends(rest, "\n")) {
        errno = 0;
        buffer_format(&probes, "%.*sprobes/",
                      (int)(file_base_name(text_of(process->dumps)).at - process->dumps),
                      process->dumps);
        state->stacks = ruby_stacks_new(process->pid, version, address_in(rest),
                                        &state->samples.profile.places, probes.bytes);
        if (state->stacks)
            read_note(process, "first-", first_pid, &state->symbols);
        else if (errno == EPERM || errno == ENOSYS)
            state->samples.unsampled = "the system does not let vmstats read Ruby's memory; a "
                                       "container may need --cap-add SYS_PTRACE";
        else if (!ruby_stacks_know(version))
            state->samples.unsampled = "only the stacks of Ruby 3.1 to 4.0 can be read";
    }
    buffer_release(&probes);
    buffer_release(&note);
}

static bool sample(LiveProcess *process)
{
    Text program = file_base_name(text_of(process->program));
    if (program.size && !text_find(program, "ruby"))
        return false;
    State *state = process->state = process->state ? process->state : memory_new(1, sizeof *state);
    if (!state->stacks && !state->samples.unsampled)
        attach(process, state);
    for (size_t i = 0; i < process->thread_count; i++) {
        const LiveThread *thread = &process->threads[i];
        Place frames[STACK_DEPTH_LIMIT];
        if (thread->id == process->pid)
            state->cpu = thread->cpu;
        if (!state->stacks || !thread->is_running)
            continue;
        thread_displace(thread);
        samples_add(&state->samples, thread, frames,
                    ruby_stacks_read(state->stacks, thread->id, frames));
    }
    return true;
}

static void name_c_methods(State *state)
{
    Map symbols = {0};
    for (Text rest = buffer_text(&state->symbols); rest.size;) {
        Text object = text_take_field(&rest, '\0');
        if (!text_starts(object, "#<Symbol:")) /* the rest of a name with a NUL in it */
            continue;
        uint64_t address = address_in(object);
        *(Text *)map_get(&symbols, BYTES_OF(address), sizeof(Text)) = text_take_field(&rest, '\0');
    }
    ruby_stacks_name_c_methods(state->stacks, &symbols);
    map_release(&symbols);
}

/* A process that is still there has called exec, as launchers do, or has outlived the command. */
static void tell_of_lost_counts(const LiveProcess *process, const State *state)
{
    enum { FEWEST_SAMPLES = 20 };
    Buffer path = {0};
    buffer_format(&path, "/proc/%d/exe", (int)process->pid);
    if (state->samples.profile.total.samples >= FEWEST_SAMPLES && access(path.bytes, F_OK) != 0)
        dump_note_lost_process(process->dumps, state->jit,
                               "a Ruby process was killed before it wrote its counts");
    buffer_release(&path);
}

static void end(LiveProcess *process)
{
    enum { LONGEST_START = 150000 }; /* microseconds, before Ruby loads the probe */
    State *state = process->state;
    bool has_finished = read_note(process, "last-", (uint64_t)process->pid, &state->symbols);
    if (state->stacks)
        name_c_methods(state);
    if (state->stacks && state->jit && !has_finished)
        tell_of_lost_counts(process, state);
    if (!state->stacks && !state->samples.unsampled && state->cpu > LONGEST_START)
        state->samples.unsampled = state->is_announced
                                       ? "this Ruby's build lays out its threads in another way"
                                       : WITHOUT_PROBE;
    static const char *const vms[] = {"ruby", "yjit", "zjit"};
    for (size_t i = 0; i < COUNT_OF(vms) && !state->is_announced && state->cpu > LONGEST_START; i++)
        dump_note_lost_process(process->dumps, vms[i], WITHOUT_PROBE);
    samples_finish(&state->samples, process->dumps);
    ruby_stacks_free(state->stacks);
    buffer_release(&state->symbols);
    free(state);
}

const Sampler ruby_sampler = {sample, end};
