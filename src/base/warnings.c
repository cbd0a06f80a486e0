/* Counts warnings by their text, and remembers where each first arose. */
#include "vmstats/base/warnings.h"

#include "vmstats/base/printable.h"

#include <inttypes.h>

int position_compare(const InputPosition *a, const InputPosition *b)
{
    if (!a->file || !b->file)
        return ORDER_OF(a->file == NULL, b->file == NULL);
    if (a->input != b->input)
        return ORDER_OF(a->input, b->input);
    int by_name = strcmp(a->file, b->file);
    return by_name ? by_name : ORDER_OF(a->line, b->line);
}

void warnings_count(Warnings *warnings, Warning warning)
{
    Buffer text = {0};
    buffer_add_printable(&text, text_of(warning.text), PROSE_MARKS);
    size_t number = names_intern(&warnings->texts, buffer_text(&text));
    buffer_release(&text);
    if (number == warnings->list.count)
        LIST_APPEND(warnings->list)->text = warnings->texts.keys.items[number].at;

    Warning *known = &warnings->list.items[number];
    if (known->count == 0 || position_compare(&warning.first, &known->first) < 0) {
        known->first = warning.first;
        if (warning.first.file)
            known->first.file =
                arena_copy_printable(&warnings->texts.arena, text_of(warning.first.file));
    }
    known->count += warning.count;
    known->is_remark = warning.is_remark;
}

void warnings_add(Warnings *warnings, InputPosition position, const char *format, ...)
{
    Buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&text, format, arguments);
    va_end(arguments);
    warnings_count(warnings, (Warning){buffer_string(&text), position, .count = 1});
    buffer_release(&text);
}

void warnings_merge(Warnings *into, const Warnings *from)
{
    for (size_t i = 0; i < from->list.count; i++)
        warnings_count(into, from->list.items[i]);
}

static int compare_warnings(const void *left, const void *right)
{
    const Warning *a = left;
    const Warning *b = right;
    int by_position = position_compare(&a->first, &b->first);
    return by_position ? by_position : strcmp(a->text, b->text);
}

Warning *warnings_sorted(const Warnings *warnings)
{
    Warning *sorted = memory_new(warnings->list.count, sizeof *sorted);
    for (size_t i = 0; i < warnings->list.count; i++)
        sorted[i] = warnings->list.items[i];
    list_sort(sorted, warnings->list.count, sizeof *sorted, compare_warnings);
    return sorted;
}

void warning_describe(const Warning *warning, Buffer *into)
{
    const InputPosition *position = &warning->first;
    if (position->file && position->line)
        buffer_format(into, NAME("%s:%" PRIu64) ": ", position->file, position->line);
    else if (position->file)
        buffer_format(into, NAME("%s") ": ", position->file);
    buffer_add_string(into, warning->text);
    if (warning->count > 1)
        buffer_format(into, " (and %" PRIu64 " more like it)", warning->count - 1);
}

void warnings_release(Warnings *warnings)
{
    free(warnings->list.items);
    names_release(&warnings->texts);
    *warnings = (Warnings){0};
}
