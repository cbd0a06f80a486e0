/* Notes what a report says of each run, and refuses runs that have nothing in common. */
#include "vmstats/compare/run_notes.h"

/* A part's timings and its counters are repeated apart, so each VM's are counted by themselves. */
static void count_repetitions(const Run *run, RunNote *note)
{
    size_t *in_part = memory_new(note->vm_count, sizeof *in_part);
    for (size_t i = 0; i < run->repetitions.count; i++) {
        const Repetition *repetition = run->repetitions.items[i];
        bool ends_part = i + 1 == run->repetitions.count || run_starts_part(run, i + 1);
        note->parts += run_starts_part(run, i);
        for (size_t vm = 0; vm < note->vm_count; vm++) {
            in_part[vm] +=
                repetition->name && repetition_find(repetition, note->vms[vm].schema->id);
            if (!ends_part || in_part[vm] == 0)
                continue;
            note->repetitions_vary |= note->repetitions && in_part[vm] != note->repetitions;
            note->repetitions = in_part[vm] > note->repetitions ? in_part[vm] : note->repetitions;
            in_part[vm] = 0;
        }
    }
    free(in_part);
}

static RunNote note_of(const Registry *registry, const Run *run, Arena *arena)
{
    RunNote note = {.label = arena_copy_printable(arena, text_of(run->label))};
    note.heading = note.label;
    note.has_summed_parts = run->has_summed_parts;
    Field *tags = arena_new(arena, run->tags.count, sizeof *tags);
    for (size_t i = 0; i < run->tags.count; i++)
        tags[i] = (Field){text_of(arena_copy(arena, run->tags.items[i].name)),
                          text_of(arena_copy(arena, run->tags.items[i].value))};
    note.tags = tags;
    note.tag_count = run->tags.count;
    note.vms = arena_new(arena, registry->count, sizeof *note.vms);
    for (size_t i = 0; i < registry->count; i++) {
        const Schema *schema = registry->items[i]->schema;
        const VmData *data = repetition_find(run->total, schema->id);
        if (!data)
            continue;
        const char *version = vm_data_version(data);
        const char *origin = data->symbols.origin;
        note.vms[note.vm_count++] = (VmNote){schema, arena_copy_string(arena, version),
                                             arena_copy_string(arena, origin), data->dumps};
    }
    count_repetitions(run, &note);
    return note;
}

static bool is_separator(char c)
{
    return strchr("/-_. ", c);
}

/* How much all labels share at their start or their end, up to a separator. */
static size_t shared_size(const Report *report, bool at_end)
{
    size_t shared = 0;
    for (size_t size = 1;; size++) {
        char first = 0;
        for (size_t run = 0; run < report->runs.count; run++) {
            Text label = text_of(report->runs.items[run].heading);
            if (size >= label.size)
                return shared;
            char own = label.at[at_end ? label.size - size : size - 1];
            if (run > 0 && own != first)
                return shared;
            first = own;
        }
        /* A dot is no separator inside a version. */
        shared = is_separator(first) && (at_end || first != '.') ? size : shared;
    }
}

/* Columns headed stats-base/input and stats-head/input would be wider than their figures. */
static void shorten_headings(Report *report)
{
    const size_t usual_figure = strlen("100,000,000");
    size_t widest = 0;
    for (size_t run = 0; run < report->runs.count; run++) {
        size_t width = text_width(text_of(report->runs.items[run].label));
        widest = width > widest ? width : widest;
    }
    for (int at_end = 0; at_end < 2 && report->runs.count > 1 && widest > usual_figure; at_end++) {
        size_t shared = shared_size(report, at_end);
        for (size_t run = 0; run < report->runs.count; run++) {
            const char **heading = &report->runs.items[run].heading;
            *heading = arena_copy(&report->arena, (Text){*heading + (at_end ? 0 : shared),
                                                         strlen(*heading) - shared});
        }
    }
}

void run_notes_add(Report *report, const Registry *registry, const Run *runs, size_t run_count)
{
    for (size_t run = 0; run < run_count; run++)
        *LIST_APPEND(report->runs) = note_of(registry, &runs[run], &report->arena);
    shorten_headings(report);
}

void run_notes_refuse_unrelated(const Report *report, Error *error)
{
    Buffer holdings = {0};
    for (size_t run = 0; run < report->runs.count; run++) {
        const RunNote *note = &report->runs.items[run];
        buffer_format(&holdings, "%s%s holds", run ? ", " : "", note->label);
        for (size_t i = 0; i < note->vm_count; i++)
            buffer_format(&holdings, "%s %s (%s)", i ? " and" : "", note->vms[i].schema->name,
                          note->vms[i].schema->id);
    }
    error_set(error, "the runs have no VM in common: %s; compare dumps of the same VM",
              buffer_string(&holdings));
    buffer_release(&holdings);
}
