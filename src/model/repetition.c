/* One repetition's data for each VM: how two merge, and what makes that an error. */
#include "vmstats/model/run.h"

void symbols_merge(Symbols *into, const Symbols *from)
{
    if (from->rank == SYMBOLS_NONE || from->rank < into->rank)
        return;
    bool disputed = from->disputed;
    if (from->rank == into->rank) {
        /* Any fixed order will do, so that the order of the inputs does not matter. */
        int by_text = strcmp(from->text, into->text);
        disputed = into->disputed = disputed || into->disputed || by_text != 0;
        if (by_text > 0 || (by_text == 0 && strcmp(from->origin, into->origin) >= 0))
            return;
    }
    symbols_release(into);
    *into = (Symbols){from->rank, memory_copy_string(from->origin), memory_copy_string(from->text),
                      disputed};
}

void symbols_release(Symbols *symbols)
{
    free(symbols->origin);
    free(symbols->text);
    *symbols = (Symbols){0};
}

static InputPosition copy_position(InputPosition position)
{
    position.file = memory_copy_string(position.file);
    return position;
}

static void release_position(InputPosition *position)
{
    free((char *)position->file);
}

void vm_data_add_layout(VmData *data, const char *version, InputPosition position)
{
    for (size_t i = 0; i < data->layouts.count; i++) {
        Layout *layout = &data->layouts.items[i];
        if (strcmp(layout->version, version) != 0)
            continue;
        if (position_compare(&position, &layout->first) < 0) {
            release_position(&layout->first);
            layout->first = copy_position(position);
        }
        return;
    }
    *LIST_APPEND(data->layouts) = (Layout){memory_copy_string(version), copy_position(position)};
}

void vm_data_add_version(VmData *data, const char *version)
{
    Arena arena = {0};
    Text all =
        text_of(arena_format(&arena, "%s,%s", data->versions ? data->versions : "", version));
    Strings versions = {0};
    while (all.size)
        *LIST_APPEND(versions) = arena_copy(&arena, text_trim(text_take_field(&all, ',')));
    strings_sort(&versions);
    Buffer joined = {0};
    for (size_t i = 0; i < versions.count; i++) {
        if (strcmp(versions.items[i], i ? versions.items[i - 1] : "") != 0)
            buffer_format(&joined, "%s%s", joined.size ? ", " : "", versions.items[i]);
    }
    free(data->versions);
    data->versions = buffer_detach(&joined);
    free(versions.items);
    arena_release(&arena);
}

const char *vm_data_version(const VmData *data)
{
    return data->layouts.count ? data->layouts.items[0].version : data->versions;
}

static void vm_data_merge(VmData *into, const VmData *from)
{
    into->dumps += from->dumps;
    counters_merge(&into->gaps, &from->gaps);
    if (from->description &&
        (!into->description || strcmp(from->description, into->description) < 0)) {
        free(into->description);
        into->description = memory_copy_string(from->description);
    }
    counters_merge(&into->counters, &from->counters);
    profile_merge(&into->profile, &from->profile);
    symbols_merge(&into->symbols, &from->symbols);
    if (from->versions)
        vm_data_add_version(into, from->versions);
    for (size_t i = 0; i < from->layouts.count; i++)
        vm_data_add_layout(into, from->layouts.items[i].version, from->layouts.items[i].first);
}

static void vm_data_free(VmData *data)
{
    counters_release(&data->counters);
    counters_release(&data->gaps);
    profile_release(&data->profile);
    symbols_release(&data->symbols);
    for (size_t i = 0; i < data->layouts.count; i++) {
        free(data->layouts.items[i].version);
        release_position(&data->layouts.items[i].first);
    }
    free(data->layouts.items);
    free(data->versions);
    free(data->vm);
    free(data->description);
    free(data);
}

static VmData *find_data(const Repetition *repetition, const char *vm)
{
    for (size_t i = 0; i < repetition->vms.count; i++) {
        if (strcmp(repetition->vms.items[i]->vm, vm) == 0)
            return repetition->vms.items[i];
    }
    return NULL;
}

VmData *repetition_data(Repetition *repetition, const char *vm)
{
    VmData *data = find_data(repetition, vm);
    if (!data) {
        data = memory_new(1, sizeof *data);
        data->vm = memory_copy_string(vm);
        *LIST_APPEND(repetition->vms) = data;
    }
    return data;
}

const VmData *repetition_find(const Repetition *repetition, const char *vm)
{
    const VmData *data = find_data(repetition, vm);
    return data && data->dumps ? data : NULL;
}

bool repetition_has_dumps(const Repetition *repetition)
{
    for (size_t i = 0; i < repetition->vms.count; i++) {
        if (repetition->vms.items[i]->dumps)
            return true;
    }
    return false;
}

void repetition_merge(Repetition *into, const Repetition *from)
{
    for (size_t i = 0; i < from->vms.count; i++)
        vm_data_merge(repetition_data(into, from->vms.items[i]->vm), from->vms.items[i]);
}

void repetition_absorb(Repetition *into, Repetition *from)
{
    for (size_t i = 0; i < from->vms.count; i++) {
        VmData *data = from->vms.items[i];
        VmData *known = find_data(into, data->vm);
        if (known) {
            vm_data_merge(known, data);
            vm_data_free(data);
        } else {
            *LIST_APPEND(into->vms) = data;
        }
    }
    from->vms.count = 0;
}

void repetition_remove(Repetition *repetition, const char *vm)
{
    size_t kept = 0;
    for (size_t i = 0; i < repetition->vms.count; i++) {
        if (strcmp(repetition->vms.items[i]->vm, vm) == 0)
            vm_data_free(repetition->vms.items[i]);
        else
            repetition->vms.items[kept++] = repetition->vms.items[i];
    }
    repetition->vms.count = kept;
}

static int compare_vms(const void *a, const void *b)
{
    return strcmp((*(VmData *const *)a)->vm, (*(VmData *const *)b)->vm);
}

static int compare_layouts(const void *left, const void *right)
{
    const Layout *a = left;
    const Layout *b = right;
    int by_position = position_compare(&a->first, &b->first);
    return by_position ? by_position : strcmp(a->version, b->version);
}

bool repetition_finish(Repetition *repetition, const char *where, Error *error)
{
    LIST_SORT(repetition->vms, compare_vms);
    for (size_t i = 0; i < repetition->vms.count; i++) {
        VmData *data = repetition->vms.items[i];
        LIST_SORT(data->layouts, compare_layouts);
        if (data->layouts.count > 1) {
            const Layout *layouts = data->layouts.items;
            return error_set(error,
                             "%s: a dump of %s %s cannot be added to one of %s in %s; summarize "
                             "each version by itself, or set them side by side with `compare`",
                             layouts[1].first.file, data->vm, layouts[1].version,
                             layouts[0].version, layouts[0].first.file);
        }
        if (!counters_check(&data->counters, where, error) ||
            !profile_check(&data->profile, where, error))
            return false;
    }
    return true;
}

void repetition_release(Repetition *repetition)
{
    for (size_t i = 0; i < repetition->vms.count; i++)
        vm_data_free(repetition->vms.items[i]);
    free(repetition->vms.items);
    free(repetition->part);
    free(repetition->name);
    *repetition = (Repetition){0};
}
