/* Rows whose keys are made of fields. */
#include "vmstats/tables/template.h"

static Field copy_of(Field field, Arena *arena)
{
    return (Field){text_of(arena_copy(arena, field.name)),
                   text_of(arena_copy_printable(arena, field.value))};
}

static const char *value_or_null(const Row *row, const char *name)
{
    Text value = row_field(row, name);
    return value.size ? value.at : NULL;
}

Location location_copy(const Location *place, Arena *arena)
{
    return (Location){place->function ? arena_copy(arena, text_of(place->function)) : NULL,
                      place->file ? arena_copy(arena, text_of(place->file)) : NULL, place->line};
}

void row_set_fields(Row *row, const Fields *fields)
{
    Arena *arena = &row->table->section->arena;
    Field *copies = arena_new(arena, fields->count, sizeof *copies);
    for (size_t i = 0; i < fields->count; i++)
        copies[i] = copy_of(fields->items[i], arena);
    row->fields = copies;
    row->field_count = fields->count;
    row->place =
        (Location){.function = value_or_null(row, "function"), .file = value_or_null(row, "file")};
    if (!text_to_number(row_field(row, "line"), &row->place.line))
        row->place.line = 0;
}

void row_copy_fields(Row *row, const Row *from)
{
    Fields fields = {.count = from->field_count};
    for (size_t i = 0; i < fields.count; i++)
        fields.items[i] = from->fields[i];
    if (fields.count)
        row_set_fields(row, &fields);
    row->place.line = from->place.line;
}

Row *table_row_of_fields(Table *table, const Fields *fields)
{
    const char *template = table->spec->key;
    if (!template && fields->count == 1)
        return table_row(table, fields->items[0].value);
    Buffer key = {0};
    template_add_key(&key, template ? template : "{row}", fields);
    Row *row = table_row(table, buffer_text(&key));
    buffer_release(&key);
    if (!row->fields)
        row_set_fields(row, fields);
    return row;
}

void table_add_unlisted(Table *table, const Fields *fields, double at_most)
{
    Unlisted *unlisted = LIST_APPEND(table->unlisted);
    unlisted->at_most = at_most;
    for (size_t i = 0; fields && i < fields->count; i++)
        unlisted->fields.items[unlisted->fields.count++] =
            copy_of(fields->items[i], &table->section->arena);
}
