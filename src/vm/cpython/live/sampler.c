/* CPython's Sampler: reads the stack of each thread that is using a processor. Since it meets every
 * Python process of the command, it also reports those of which the probe has told nothing. */
#include "live.h"

#include <stdio.h>
#include <sys/stat.h>

/* Microseconds of CPU. By then a process has loaded its libraries, and is more than a launcher. */
enum { START_UP = 50000 };

typedef struct {
    bool is_found;
    Runtime runtime;
    Buffer obstacle;
    uint64_t first_cpu, last_cpu; /* of the process, while CPython is looked for */

    Map cpu_seen; /* each thread's CPU time at the last look, by its id */
    PythonThreads threads;
    Codes codes;
    Samples samples;
    uint64_t failures;
} Sampling;

/* Returns whether to go on with the process. */
static bool look_for_python(Sampling *sampling, const LiveProcess *process)
{
    uint64_t cpu = 1;
    for (size_t i = 0; i < process->thread_count; i++)
        cpu += process->threads[i].cpu;
    if (cpu == sampling->last_cpu)
        return true;
    sampling->first_cpu = sampling->first_cpu ? sampling->first_cpu : cpu;
    sampling->last_cpu = cpu;
    sampling->is_found =
        runtime_find(&sampling->runtime, process->pid, process->program, &sampling->obstacle);
    return sampling->is_found ||
           (sampling->obstacle.size == 0 && cpu < sampling->first_cpu + START_UP);
}

/* NULL for a thread that a C library has started. */
static const PythonThread *python_thread(const Sampling *sampling, pid_t id)
{
    const PythonThreads *threads = &sampling->threads;
    for (size_t i = 0; i < threads->count; i++)
        if (threads->items[i].id == id)
            return &threads->items[i];
    /* Early releases of 3.11 keep the parent's id after a fork. */
    return id == sampling->runtime.pid && threads->count ? LIST_END(*threads) - 1 : NULL;
}

static void take_sample(Sampling *sampling, const LiveThread *thread)
{
    Stack stack;
    bool is_read = stack_read(&stack, &sampling->codes, &sampling->runtime,
                              python_thread(sampling, thread->id));
    sampling->failures += !is_read;
    size_t depth = is_read && !stack.runs_probe ? stack.depth : 0;
    samples_add(&sampling->samples, thread, stack.frames + STACK_DEPTH_LIMIT - depth, depth);
}

static Sampling *sampling_new(const char *dumps)
{
    Sampling *sampling = memory_new(1, sizeof *sampling);
    sampling->codes.places = &sampling->samples.profile.places;
    sampling->codes.private_folder = text_between(dumps, strrchr(dumps, '/') + 1);
    return sampling;
}

static bool sample(LiveProcess *process)
{
    Sampling *sampling = process->state ? process->state : sampling_new(process->dumps);
    process->state = sampling;
    if (!sampling->is_found)
        return look_for_python(sampling, process);
    sampling->codes.round++;
    if (sampling->cpu_seen.values.count > process->thread_count + ENDED_THREAD_LIMIT)
        map_release(&sampling->cpu_seen);
    bool is_listed = false;
    for (size_t i = 0; i < process->thread_count; i++) {
        const LiveThread *thread = &process->threads[i];
        uint64_t *seen = map_get(&sampling->cpu_seen, BYTES_OF(thread->id), sizeof *seen);
        /* One that has woken but not yet had a processor still shows where it waited. */
        bool is_working = thread->is_running && thread->cpu != *seen;
        *seen = thread->cpu;
        if (!is_working)
            continue;
        thread_displace(thread);
        if (!is_listed)
            runtime_list_threads(&sampling->runtime, &sampling->threads);
        is_listed = true;
        take_sample(sampling, thread);
    }
    return true;
}

/* The probe's last act is to write sites-PID.txt. */
static void report_if_unprobed(const LiveProcess *process)
{
    Buffer path = {0};
    buffer_format(&path, "%s/sites-%d.txt", process->dumps, (int)process->pid);
    struct stat sites;
    if (stat(path.bytes, &sites) != 0 || sites.st_size == 0)
        dump_note_lost_process(process->dumps, "cpython",
                               "a Python process left no sites, as when it is killed, or runs "
                               "with -I or a PYTHONPATH of its own");
    buffer_release(&path);
}

static void end(LiveProcess *process)
{
    enum { TOLERATED_FAILURES = 20 };
    Sampling *sampling = process->state;
    Weight total = sampling->samples.profile.total;
    if (sampling->failures > total.samples + TOLERATED_FAILURES)
        buffer_add_string(&sampling->obstacle, "most of CPython's stacks could not be read");
    sampling->samples.unsampled = sampling->obstacle.bytes;
    samples_finish(&sampling->samples, process->dumps);
    if (total.microseconds > START_UP)
        report_if_unprobed(process);
    buffer_release(&sampling->obstacle);
    map_release(&sampling->cpu_seen);
    free(sampling->threads.items);
    codes_release(&sampling->codes);
    free(sampling);
}

const Sampler cpython_sampler = {sample, end};
