/* Adds up what the threads read by address, and remembers the shape of each archive. */
#include "pending.h"

void address_add_key(const Address *address, Buffer *into)
{
    const char *const fields[] = {address->path, address->job_log,
                                  address->of_loose_files ? "loose"
                                  : !*address->sums_file  ? ""
                                  : address->is_saved_run ? "saved"
                                                          : "sums"};
    buffer_add(into, (Text){(const char *)&address->input, sizeof address->input});
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        buffer_add(into, (Text){fields[i], strlen(fields[i]) + 1});
}

static PendingRepetition *new_repetition(Arena *arena, const Address *address,
                                         const Repetition *names)
{
    PendingRepetition *repetition = arena_new(arena, 1, sizeof *repetition);
    repetition->address = *address;
    repetition->address.path = arena_copy(arena, text_of(address->path));
    repetition->address.job_log = arena_copy(arena, text_of(address->job_log));
    repetition->address.sums_file = arena_copy(arena, text_of(address->sums_file));
    repetition->repetition.part = memory_copy_string(names->part);
    repetition->repetition.name = memory_copy_string(names->name);
    return repetition;
}

PendingRepetition *pending_add(Pending *pending, const Address *address, Repetition *repetition)
{
    Buffer key = {0};
    address_add_key(address, &key);
    buffer_format(&key, "%s\n%s", repetition->part ? repetition->part : "",
                  repetition->name ? repetition->name : "");
    size_t number = names_intern(&pending->keys, buffer_text(&key));
    buffer_release(&key);
    if (number == pending->repetitions.count)
        *LIST_APPEND(pending->repetitions) = new_repetition(&pending->arena, address, repetition);
    Address *known = &pending->repetitions.items[number]->address;
    if (strcmp(address->sums_file, known->sums_file) < 0)
        known->sums_file = arena_copy(&pending->arena, text_of(address->sums_file));
    /* A table that came with the counters may be one that its thread still adds to. */
    for (size_t i = 0; i < repetition->vms.count; i++) {
        Counters *counters = &repetition->vms.items[i]->counters;
        if (pending->shares || counters->shared)
            counters_share(counters, pending->names);
    }
    Repetition *into = &pending->repetitions.items[number]->repetition;
    repetition_absorb(into, repetition);
    for (size_t i = 0; i < into->vms.count && pending->packs; i++)
        counters_pack(&into->vms.items[i]->counters);
    return pending->repetitions.items[number];
}

void pending_add_tags(Pending *pending, PendingRepetition *repetition, const Run *from)
{
    for (size_t i = 0; i < from->tags.count; i++)
        *LIST_APPEND(repetition->tags) =
            (Field){text_of(arena_copy(&pending->arena, from->tags.items[i].name)),
                    text_of(arena_copy(&pending->arena, from->tags.items[i].value))};
}

static Buffer archive_key(size_t input, Text path)
{
    Buffer key = {0};
    buffer_format(&key, "%zu/%.*s", input, TEXT_ARGS(path));
    return key;
}

void pending_add_archive(Pending *pending, size_t input, Text path, ArchiveShape shape)
{
    Buffer key = archive_key(input, path);
    size_t number = names_intern(&pending->archives, buffer_text(&key));
    if (number == pending->shapes.count)
        *LIST_APPEND(pending->shapes) = shape;
    else if (pending->shapes.items[number].deepest == 0)
        pending->shapes.items[number] = shape;
    buffer_release(&key);
}

size_t levels_wanted(const Gathering *gathering)
{
    return (size_t)(gathering->children != NULL) + gathering->parts + gathering->repeats;
}

typedef struct {
    const Pending *pending;
    size_t input, wanted;
    bool is_history;
} Lookup;

/* In doubt, folders are not taken for wrappers if that would leave too few levels. A run of a
 * history may be a saved one, which needs no levels below it. */
static void count_wrappers(const void *context, Text path, size_t found, size_t *wrappers)
{
    const Lookup *lookup = context;
    if (lookup->pending->shapes.count == 0)
        return;
    Buffer key = archive_key(lookup->input, path);
    size_t number = names_find(&lookup->pending->archives, buffer_text(&key));
    buffer_release(&key);
    if (number == NAME_ABSENT)
        return;
    const ArchiveShape *shape = &lookup->pending->shapes.items[number];
    size_t needed = lookup->is_history && found == 0 ? 1 : lookup->wanted - found;
    size_t spare = shape->deepest > needed ? shape->deepest - needed : 0;
    *wrappers = shape->is_certain || shape->wrappers < spare ? shape->wrappers : spare;
}

Levels pending_levels(const Pending *pending, const Address *address, const Gathering *gathering)
{
    Lookup lookup = {pending, address->input, levels_wanted(gathering),
                     gathering->children != NULL};
    return path_levels(text_of(address->path), lookup.wanted, count_wrappers, &lookup);
}

void pending_release(Pending *pending)
{
    for (size_t i = 0; i < pending->repetitions.count; i++) {
        repetition_release(&pending->repetitions.items[i]->repetition);
        warnings_release(&pending->repetitions.items[i]->warnings);
        free(pending->repetitions.items[i]->tags.items);
    }
    free(pending->repetitions.items);
    free(pending->shapes.items);
    names_release(&pending->keys);
    names_release(&pending->archives);
    shared_names_release(pending->names);
    arena_release(&pending->arena);
    *pending = (Pending){0};
}
