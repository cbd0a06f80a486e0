/* Collects the stacks that a Sampler sees, and writes them as a dump. */
#include "vmstats/vm/samples.h"

#include "vmstats/model/gaps.h"

#include <inttypes.h>
#include <stdio.h>

/* ---- Weights ---- */

enum { INTERVAL = 1000 /* microseconds */, PENDING_LIMIT = 16 };

/* The samples that wait for their thread's CPU time to rise, oldest first. */
typedef struct {
    uint64_t cpu;
    uint32_t nodes[PENDING_LIMIT];
    size_t count;
} Unweighed;

/* A thread counts as running while it waits for a processor. The kernel adds up its time when it
 * loses one, so any waiting came before the running, and only the last samples are real. */
static void share_out(Profile *profile, Unweighed *pending, uint64_t microseconds)
{
    size_t real = (size_t)((microseconds + INTERVAL - 1) / INTERVAL);
    real = real < pending->count ? real : pending->count;
    for (size_t i = pending->count - real; i < pending->count; i++)
        profile_add_at(profile, pending->nodes[i], (Weight){1, microseconds / real});
    pending->count = 0;
}

static void forget_threads(Samples *samples)
{
    for (size_t i = 0; i < samples->threads.values.count; i++)
        share_out(&samples->profile, samples->threads.values.items[i], INTERVAL);
    map_release(&samples->threads);
}

void samples_add(Samples *samples, const LiveThread *thread, const Place *frames, size_t depth)
{
    if (samples->threads.values.count > ENDED_THREAD_LIMIT)
        forget_threads(samples);

    Unweighed *pending = map_get(&samples->threads, BYTES_OF(thread->id), sizeof *pending);
    if (pending->count && thread->cpu > pending->cpu)
        share_out(&samples->profile, pending, thread->cpu - pending->cpu);
    pending->cpu = thread->cpu;
    if (pending->count == PENDING_LIMIT)
        memmove(pending->nodes, pending->nodes + 1, --pending->count * sizeof *pending->nodes);
    pending->nodes[pending->count++] = profile_node_of_stack(&samples->profile, frames, depth);
}

/* ---- The dump ---- */

FILE *dump_create(const char *dumps, const char *kind)
{
    Buffer path = {0};
    buffer_format(&path, "%s/%s-XXXXXX", dumps, kind);
    int descriptor = mkstemp(path.bytes);
    buffer_release(&path);
    return descriptor < 0 ? NULL : fdopen(descriptor, "w");
}

void dump_note_lost_process(const char *dumps, const char *vm, const char *why)
{
    Buffer path = {0};
    buffer_format(&path, "%s/unprobed.txt", dumps);
    FILE *file = fopen(path.bytes, "ae");
    if (file) {
        fprintf(file, GAP_LINE_START "%s " ASPECT_ALL " short %s\n", vm, why);
        fclose(file);
    }
    buffer_release(&path);
}

/* NOLINTNEXTLINE(misc-no-recursion): no stack is deeper than STACK_DEPTH_LIMIT */
static void write_frames(FILE *file, const Profile *profile, uint32_t number)
{
    const CallNode *node = &profile->nodes.items[number];
    if (node->parent != NO_NODE)
        write_frames(file, profile, node->parent);
    fprintf(file, " %" PRIu32 ":%" PRIu32, node->place.function + 1, node->place.line);
}

static void write_dump(FILE *file, const Samples *samples)
{
    const Profile *profile = &samples->profile;
    const Places *places = &profile->places;
    fputs(TIME_DUMP_START "\n", file);
    if (samples->unsampled)
        fprintf(file, "unsampled %s\n", samples->unsampled);
    if (samples->overhead)
        fprintf(file, "overhead %" PRIu64 "\n", samples->overhead);
    for (size_t i = 0; i < places->files.count; i++)
        fprintf(file, "file %zu %s\n", i + 1, places->files.items[i].name);
    for (size_t i = 0; i < places->functions.count; i++) {
        const Function *function = &places->functions.items[i];
        fprintf(file, "function %zu %" PRIu32 " %" PRIu32 " %" PRIu32 " %s\n", i + 1,
                function->file == NO_FILE ? 0 : function->file + 1, function->first_line,
                function->last_line, function->name);
    }
    for (uint32_t i = 0; i < profile->nodes.count; i++) {
        Weight weight = profile->nodes.items[i].self;
        if (weight.samples == 0)
            continue;
        fprintf(file, "stack %" PRIu64 " %" PRIu64, weight.samples, weight.microseconds);
        write_frames(file, profile, i);
        fputc('\n', file);
    }
    fputs(TIME_DUMP_END "\n", file); /* without it, the reader reports a file that was cut */
}

void samples_finish(Samples *samples, const char *dumps)
{
    forget_threads(samples);
    if (samples->unsampled || samples->profile.places.files.count ||
        samples->profile.total.samples) {
        FILE *file = dump_create(dumps, "samples");
        if (file) {
            write_dump(file, samples);
            fclose(file);
        }
    }
    profile_release(&samples->profile);
    *samples = (Samples){0};
}
