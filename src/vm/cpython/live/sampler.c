/* CPython's Sampler: reads the stack of each thread that is using a processor, and leaves the sums
 * in a vmstats-time file. */
#include "live.h"
#include "vmstats/vm/sampler.h"

#ifdef __linux__

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <unistd.h>

/* A process that has used this many microseconds has loaded its libraries. */
enum { PATIENCE = 50000 };

typedef struct {
    uint64_t seen;    /* its CPU time at the last look */
    uint64_t charged; /* and at its last sample */
} ThreadClock;

typedef struct {
    bool is_found;
    Runtime runtime;
    Buffer obstacle;
    uint64_t first_cpu, last_cpu; /* of the process, while CPython is looked for */

    Map clocks; /* ThreadClock, by the thread's id */
    PythonThreads threads;
    Codes codes;
    Map stacks; /* Weight, by the bytes of the frames */
    uint64_t samples, failures;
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
    if (!sampling->is_found)
        return sampling->obstacle.size == 0 && cpu < sampling->first_cpu + PATIENCE;

    /* The time so far may be another program's, from before an exec. */
    for (size_t i = 0; i < process->thread_count; i++) {
        const LiveThread *thread = &process->threads[i];
        ThreadClock *clock = map_get(&sampling->clocks, BYTES_OF(thread->id), sizeof *clock);
        clock->seen = clock->charged = thread->cpu;
    }
    return true;
}

/* Frames come and go far faster than they can be read. While we run on a thread's own processor it
 * stands still, without a signal or a debugger's stop that the program could notice. */
static void displace(const LiveThread *thread)
{
    if (thread->processor == sched_getcpu())
        return;
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET((size_t)thread->processor, &only);
    sched_setaffinity(0, sizeof only, &only);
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

static bool take_sample(Sampling *sampling, const LiveThread *thread, uint64_t microseconds)
{
    Stack stack;
    if (!stack_read(&stack, &sampling->codes, &sampling->runtime,
                    python_thread(sampling, thread->id))) {
        sampling->failures++;
        return false;
    }
    Text key = {(const char *)stack.frames, stack.depth * sizeof *stack.frames};
    Weight *weight = map_get(&sampling->stacks, key, sizeof *weight);
    weight->samples++;
    weight->microseconds += microseconds;
    sampling->samples++;
    return true;
}

/* A sample stands for the CPU time that its thread has used since its last one. A thread that has
 * blocked since keeps that time for its next sample: where it waits is not where it worked. */
static bool sample(LiveProcess *process)
{
    if (!process->state)
        process->state = memory_new(1, sizeof(Sampling));
    Sampling *sampling = process->state;
    if (!sampling->is_found)
        return look_for_python(sampling, process);
    bool is_listed = false;
    for (size_t i = 0; i < process->thread_count; i++) {
        const LiveThread *thread = &process->threads[i];
        ThreadClock *clock = map_get(&sampling->clocks, BYTES_OF(thread->id), sizeof *clock);
        if (thread->cpu < clock->seen) /* a new thread has an old one's id */
            clock->charged = 0;
        bool has_worked = thread->cpu != clock->seen;
        clock->seen = thread->cpu;
        if (!has_worked || !thread->is_running)
            continue;
        displace(thread);
        if (!is_listed)
            runtime_list_threads(&sampling->runtime, &sampling->threads);
        is_listed = true;
        if (take_sample(sampling, thread, thread->cpu - clock->charged))
            clock->charged = thread->cpu;
    }
    return true;
}

/* ---- The file ---- */

/* The probes are in a folder beside the dumps. */
static bool runs_probe(const Places *places, const Place *frames, size_t depth, Text folder)
{
    for (size_t i = 0; i < depth; i++) {
        const SourceFile *file = places_file_of(places, frames[i].function);
        if (file && strncmp(file->path, folder.at, folder.size) == 0)
            return true;
    }
    return false;
}

static void write_stacks(const Sampling *sampling, const char *dumps, FILE *out)
{
    const Places *places = &sampling->codes.places;
    for (size_t i = 0; i < places->files.count; i++)
        fprintf(out, "file %zu %s\n", i + 1, places->files.items[i].path);
    for (size_t i = 0; i < places->functions.count; i++) {
        const Function *function = &places->functions.items[i];
        fprintf(out, "function %zu %" PRIu32 " %" PRIu32 " %" PRIu32 " %s\n", i + 1,
                function->file == NO_FILE ? 0 : function->file + 1, function->first_line,
                function->last_line, function->name);
    }
    Text folder = text_between(dumps, strrchr(dumps, '/') + 1);
    for (size_t i = 0; i < sampling->stacks.values.count; i++) {
        Text key = map_key(&sampling->stacks, i);
        Stack stack = {.depth = key.size / sizeof(Place)};
        memcpy(stack.frames, key.at, key.size);
        if (runs_probe(places, stack.frames, stack.depth, folder))
            continue;
        const Weight *weight = sampling->stacks.values.items[i];
        fprintf(out, "stack %" PRIu64 " %" PRIu64, weight->samples, weight->microseconds);
        for (const Place *frame = stack.frames + stack.depth; frame-- > stack.frames;)
            fprintf(out, " %" PRIu32 ":%" PRIu32, frame->function + 1, frame->line);
        fputc('\n', out);
    }
}

static void write_file(const Sampling *sampling, const LiveProcess *process)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/time-%d-XXXXXX", process->dumps, (int)process->pid);
    FILE *out = fdopen(mkostemp(path, O_CLOEXEC), "w");
    if (!out)
        return;
    fputs("vmstats-time 1\n", out);
    if (sampling->obstacle.size)
        fprintf(out, "unsampled %s\n", buffer_string(&sampling->obstacle));
    else
        write_stacks(sampling, process->dumps, out);
    fputs("vmstats-time-end\n", out);
    fclose(out);
}

static void end(LiveProcess *process)
{
    enum { TOLERATED_FAILURES = 20 };
    Sampling *sampling = process->state;
    if (sampling->failures > sampling->samples + TOLERATED_FAILURES)
        buffer_add_string(&sampling->obstacle, "most of CPython's stacks could not be read");
    if (sampling->samples || sampling->obstacle.size)
        write_file(sampling, process);
    buffer_release(&sampling->obstacle);
    map_release(&sampling->clocks);
    free(sampling->threads.items);
    codes_release(&sampling->codes);
    map_release(&sampling->stacks);
    free(sampling);
}

const Sampler cpython_sampler = {sample, end};

#else

const Sampler cpython_sampler = {0};

#endif
