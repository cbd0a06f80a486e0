/* A run's repetitions and tags, and the total that is made of them. */
#include "vmstats/model/run.h"

#include "vmstats/base/printable.h"

Repetition *run_repetition(Run *run, const char *part, const char *name)
{
    Buffer key = {0};
    buffer_format(&key, "%s\n%s", part ? part : "", name ? name : "");
    size_t number = names_intern(&run->repetition_keys, buffer_text(&key));
    buffer_release(&key);
    if (number == run->repetitions.count) {
        Repetition *repetition = memory_new(1, sizeof *repetition);
        repetition->part = part ? copy_printable(text_of(part)) : NULL;
        repetition->name = name ? copy_printable(text_of(name)) : NULL;
        *LIST_APPEND(run->repetitions) = repetition;
    }
    return run->repetitions.items[number];
}

static int compare_tags(const void *a, const void *b)
{
    return strcmp(((const Field *)a)->name.at, ((const Field *)b)->name.at);
}

void run_add_tag(Run *run, Text name, Text value)
{
    const char *printable = arena_copy_printable(&run->arena, name);
    if (run_tag(run, printable))
        return;
    *LIST_APPEND(run->tags) =
        (Field){text_of(printable), text_of(arena_copy_printable(&run->arena, value))};
    LIST_SORT(run->tags, compare_tags);
}

const char *run_tag(const Run *run, const char *name)
{
    const Text *value = fields_find(run->tags.items, run->tags.count, text_of(name));
    return value ? value->at : NULL;
}

static int compare_optional(const char *a, const char *b)
{
    return strcmp(a ? a : "", b ? b : "");
}

static int compare_repetitions(const void *left, const void *right)
{
    const Repetition *a = *(Repetition *const *)left;
    const Repetition *b = *(Repetition *const *)right;
    int by_part = compare_optional(a->part, b->part);
    return by_part ? by_part : compare_optional(a->name, b->name);
}

static void drop_empty_repetitions(Run *run)
{
    size_t kept = 0;
    for (size_t i = 0; i < run->repetitions.count; i++) {
        Repetition *repetition = run->repetitions.items[i];
        if (repetition_has_dumps(repetition)) {
            run->repetitions.items[kept++] = repetition;
        } else {
            repetition_release(repetition);
            free(repetition);
        }
    }
    run->repetitions.count = kept;
}

bool run_finish(Run *run, Error *error)
{
    names_release(&run->repetition_keys);
    drop_empty_repetitions(run);
    LIST_SORT(run->repetitions, compare_repetitions);
    run->total =
        run->repetitions.count == 1 ? run->repetitions.items[0] : memory_new(1, sizeof(Repetition));
    for (size_t i = 0; i < run->repetitions.count && run->repetitions.count > 1; i++) {
        if (!repetition_finish(run->repetitions.items[i], run->label, error))
            return false;
        repetition_merge(run->total, run->repetitions.items[i]);
    }
    for (size_t i = 0; i < run->total->vms.count; i++)
        counters_unpack(&run->total->vms.items[i]->counters);
    return repetition_finish(run->total, run->label, error);
}

void run_release(Run *run)
{
    if (run->total && run->repetitions.count != 1) {
        repetition_release(run->total);
        free(run->total);
    }
    for (size_t i = 0; i < run->repetitions.count; i++) {
        repetition_release(run->repetitions.items[i]);
        free(run->repetitions.items[i]);
    }
    free(run->repetitions.items);
    free(run->label);
    names_release(&run->repetition_keys);
    warnings_release(&run->warnings);
    free(run->tags.items);
    arena_release(&run->arena);
    *run = (Run){0};
}

bool run_starts_part(const Run *run, size_t repetition)
{
    const char *part = run->repetitions.items[repetition]->part;
    const char *previous = repetition > 0 ? run->repetitions.items[repetition - 1]->part : NULL;
    return part && (!previous || strcmp(part, previous) != 0);
}
