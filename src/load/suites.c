/* Tells from what was read whether the inputs are suites. */
#include "suites.h"

Text benchmark_key(Text name, Buffer *key)
{
    text_take(&name, "bm_");
    if (!text_take_suffix(&name, ".py"))
        text_take_suffix(&name, ".rb");
    buffer_truncate(key, 0);
    buffer_add_replacing(key, name, "-", "_");
    return buffer_text(key);
}

bool suites_all_have_parts(const Pending *pending, const Gathering *gathering)
{
    for (size_t i = 0; i < pending->repetitions.count; i++) {
        const Repetition *repetition = &pending->repetitions.items[i]->repetition;
        if (!repetition->part && repetition_has_dumps(repetition))
            return false;
    }
    return gathering->compares;
}

static bool has_child_among(const char *path, const Names *parts, Buffer *key)
{
    bool found = false;
    Arena arena = {0};
    Strings children = {0};
    folder_list(&arena, path, &children);
    for (size_t i = 0; i < children.count && !found; i++)
        found =
            names_has(parts, benchmark_key(without_extensions(text_of(children.items[i])), key));
    free(children.items);
    arena_release(&arena);
    return found;
}

bool suites_adopt_layout(const Pending *pending, const Input *inputs, size_t count,
                         Gathering *gathering)
{
    if (!gathering->compares || gathering->parts || gathering->children ||
        suites_all_have_parts(pending, gathering))
        return false;
    Names parts = {0};
    Buffer key = {0};
    bool is_repeated = false;
    for (size_t i = 0; i < pending->repetitions.count; i++) {
        const PendingRepetition *from = pending->repetitions.items[i];
        if (!from->repetition.part)
            continue;
        names_intern(&parts, benchmark_key(text_of(from->repetition.part), &key));
        is_repeated |= from->repetition.name && !from->is_timing;
    }
    bool matches = false;
    bool can_read_again = true;
    for (size_t i = 0; i < count && parts.keys.count; i++) {
        can_read_again &= input_can_be_read_again(&inputs[i]);
        matches = matches || has_child_among(inputs[i].path, &parts, &key);
    }
    names_release(&parts);
    buffer_release(&key);
    gathering->parts = matches && can_read_again;
    gathering->repeats |= gathering->parts && is_repeated;
    return gathering->parts;
}
