/* Reads the lines of extras.h into counters, and from those gives the log's methods their places.
 */
#include "extras.h"

#include "vmstats/base/map.h"
#include "vmstats/base/pattern.h"
#include "vmstats/model/file_names.h"

bool hotspot_take_extra(Reader *reader, Text line)
{
    if (!text_take(&line, EXTRAS_MARKER))
        return false;
    Counters *counters = &reader->data->counters;
    Text kind = text_take_field(&line, ' ');
    uint64_t number = 0;
    Text method;
    Text rest;
    bool is_whole = !reader->unterminated && text_to_number(text_take_field(&line, ' '), &number);
    if (is_whole && text_is(kind, EXCEPTIONS)) {
        counters_add(counters, kind, number, MERGE_SUM);
    } else if (!is_whole || !text_split(line, " | ", &method, &rest)) {
        reader_warn_of_damage(reader);
    } else if (text_is(kind, "bytecode")) {
        COUNTERS_ADD(counters, number, MERGE_MAX, TEXT("line"), method, rest);
    } else {
        Buffer file = {0};
        file_name_add(&file, rest, reader->root);
        COUNTERS_ADD(counters, number, MERGE_MAX, TEXT("source"), method, buffer_text(&file));
        buffer_release(&file);
    }
    reader->found = true;
    return true;
}

/* The line of the row's bytecode index, or 0. */
static uint64_t line_of_index(const Row *row, const Counters *counters, Buffer *name)
{
    Text offset = row_field(row, "offset");
    buffer_truncate(name, 0);
    buffer_format(name, "line\t%s\t", row->place.function);
    if (offset.size)
        buffer_add(name, offset);
    else if (table_column(row->table, "bci") != NAME_ABSENT)
        buffer_format(name, "%.0f", row_number(row, "bci"));
    return counters_get(counters, name->bytes);
}

void hotspot_add_places(Section *section, const Counters *counters)
{
    Map places = {0};
    for (size_t i = 0; i < counters_count(counters); i++) {
        Text name = counters_name(counters, i);
        if (!text_take(&name, "source\t"))
            continue;
        Location *place = map_get(&places, text_take_field(&name, '\t'), sizeof *place);
        if (!place->file || strcmp(name.at, place->file) < 0)
            *place = (Location){.file = arena_copy(&section->arena, name),
                                .line = counters_value(counters, i)};
    }
    Buffer name = {0};
    for (size_t i = 0; places.values.count && i < section->tables_by_id.count; i++) {
        const Table *table = section->tables_by_id.items[i];
        for (size_t at = 0; at < table->rows.count; at++) {
            Location *place = &table->rows.items[at]->place;
            const Location *method =
                place->function ? map_find(&places, text_of(place->function)) : NULL;
            if (!method)
                continue;
            uint64_t line = line_of_index(table->rows.items[at], counters, &name);
            place->file = method->file;
            place->line = line ? line : method->line;
        }
    }
    buffer_release(&name);
    map_release(&places);
}
