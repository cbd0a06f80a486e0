/* Notes each rise in the CPU time of a JVM's threads while it runs, and answers from those later.
 */
#include "cpu_log.h"

#include <stdio.h>
#include <time.h>

static FILE *open_log(const char *dumps, uint64_t pid, const char *mode)
{
    Buffer path = {0};
    buffer_format(&path, "%s/.cpu-%llu", dumps, (unsigned long long)pid);
    FILE *file = fopen(path.bytes, mode);
    buffer_release(&path);
    return file;
}

/* ---- While it runs ---- */

typedef struct {
    FILE *file;
    Map last_cpu; /* by thread */
} State;

static bool sample(LiveProcess *process)
{
    /* Tools like javac are the JVM too, so only its threads tell: it starts a dozen at once. */
    enum { FEWEST_THREADS = 8 };
    if (!process->state && process->thread_count < FEWEST_THREADS)
        return true;
    State *state = process->state = process->state ? process->state : memory_new(1, sizeof *state);
    state->file =
        state->file ? state->file : open_log(process->dumps, (uint64_t)process->pid, "wbe");
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    for (size_t i = 0; i < process->thread_count && state->file; i++) {
        const LiveThread *thread = &process->threads[i];
        uint64_t *last = map_get(&state->last_cpu, BYTES_OF(thread->id), sizeof *last);
        CpuReading reading = {(uint64_t)thread->id,
                              (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000,
                              thread->cpu};
        if (thread->cpu > *last)
            fwrite(&reading, sizeof reading, 1, state->file);
        *last = thread->cpu;
    }
    return state->file != NULL;
}

static void end(LiveProcess *process)
{
    State *state = process->state;
    if (state->file)
        fclose(state->file);
    map_release(&state->last_cpu);
    free(state);
}

const Sampler hotspot_sampler = {sample, end};

/* ---- Afterwards ---- */

typedef LIST(CpuReading) Readings;

void cpu_log_add(CpuLog *log, CpuReading reading)
{
    Readings *readings = map_get(&log->threads, BYTES_OF(reading.thread), sizeof *readings);
    *LIST_APPEND(*readings) = reading;
}

void cpu_log_load(CpuLog *log, const char *dumps, uint64_t pid)
{
    FILE *file = open_log(dumps, pid, "rbe");
    if (!file)
        return;
    for (CpuReading reading; fread(&reading, sizeof reading, 1, file) == 1;)
        cpu_log_add(log, reading);
    fclose(file);
}

/* A rise is taken to have come just before it was seen, as the thread may have slept until then. */
static uint64_t cpu_at(const Readings *readings, uint64_t moment)
{
    size_t low = 0;
    for (size_t high = readings->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (readings->items[middle].moment <= moment)
            low = middle + 1;
        else
            high = middle;
    }
    CpuReading before = low ? readings->items[low - 1] : (CpuReading){0};
    if (low == readings->count || readings->items[low].cpu < before.cpu)
        return before.cpu;
    const CpuReading *after = &readings->items[low];
    double rise = (double)(after->cpu - before.cpu);
    double span = (double)(after->moment - before.moment);
    double to_come = (double)(after->moment - moment) * (rise > span ? rise / span : 1);
    return to_come < rise ? after->cpu - (uint64_t)to_come : before.cpu;
}

bool cpu_log_has(const CpuLog *log, uint64_t thread)
{
    return map_find(&log->threads, BYTES_OF(thread)) != NULL;
}

uint64_t cpu_log_of_thread(const CpuLog *log, uint64_t thread, uint64_t moment)
{
    const Readings *readings = map_find(&log->threads, BYTES_OF(thread));
    return readings ? cpu_at(readings, moment) : 0;
}

uint64_t cpu_log_of_all(const CpuLog *log, uint64_t moment)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < log->threads.values.count; i++)
        sum += cpu_at(log->threads.values.items[i], moment);
    return sum;
}

void cpu_log_release(CpuLog *log)
{
    for (size_t i = 0; i < log->threads.values.count; i++)
        free(((Readings *)log->threads.values.items[i])->items);
    map_release(&log->threads);
}
