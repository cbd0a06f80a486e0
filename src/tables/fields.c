/* Rows whose keys are made of fields, and the places in a program that those fields name. */
#include "sums.h"
#include "vmstats/tables/template.h"

#include <math.h>

static Field copy_of(Field field, Arena *arena)
{
    return (Field){text_of(arena_copy(arena, field.name)),
                   text_of(arena_copy_printable(arena, field.value))};
}

Location location_copy(const Location *place, Arena *arena)
{
    return (Location){arena_copy_string(arena, place->function),
                      arena_copy_string(arena, place->file), place->line, place->origin};
}

Origin origin_of(const Schema *schema, const char *file, const char *function)
{
    const OriginRule *rule = schema->origins ? schema->origins->rules : NULL;
    for (; rule && (rule->files || rule->functions); rule++) {
        if ((!rule->files || glob_matches_any(rule->files, file)) &&
            (!rule->functions || glob_matches_any(rule->functions, function)))
            return rule->origin;
    }
    return file_origin(text_of(file));
}

static void copy_fields(Row *row, const Field *fields, size_t count)
{
    Arena *arena = &row->table->section->arena;
    Field *copies = arena_new(arena, count, sizeof *copies);
    for (size_t i = 0; i < count; i++)
        copies[i] = copy_of(fields[i], arena);
    row->fields = copies;
    row->field_count = count;
}

static Location place_of(const Row *row)
{
    Text function = row_field(row, "function");
    Text file = row_field(row, "file");
    text_take(&file, "./");
    Location place = {function.size ? function.at : NULL, file.size ? file.at : NULL, 0,
                      ORIGIN_OWN};
    if (file.size || function.size)
        place.origin = origin_of(row->table->section->schema, file.at, function.at);
    if (!text_to_number(row_field(row, "line"), &place.line))
        place.line = 0;
    return place;
}

void row_copy_fields(Row *row, const Row *from)
{
    if (from->field_count)
        copy_fields(row, from->fields, from->field_count);
    row->place = location_copy(&from->place, &row->table->section->arena);
}

/* Only a dump that the user made has absolute paths, and keys spell those as the dump does. */
void table_add_key(Buffer *into, const Table *table, const Fields *fields)
{
    Fields spelt = *fields;
    Buffer portable = {0};
    for (Field *field = spelt.items; field < spelt.items + spelt.count; field++) {
        if (!text_is(field->name, "file"))
            continue;
        const char **key = map_find(&table->section->file_keys, field->value);
        if (!key && path_is_absolute(field->value))
            continue;
        if (!key)
            file_portable_name_add(&portable, field->value);
        field->value = key ? text_of(*key) : buffer_text(&portable);
    }
    template_add_key(into, table->spec->key ? table->spec->key : "{row}", &spelt);
    buffer_release(&portable);
}

Row *table_row_of_fields(Table *table, const Fields *fields)
{
    if (!table->spec->key && fields->count == 1)
        return table_row(table, fields->items[0].value);
    Buffer key = {0};
    table_add_key(&key, table, fields);
    Row *row = table_row(table, buffer_text(&key));
    buffer_release(&key);
    if (!row->fields) {
        copy_fields(row, fields->items, fields->count);
        row->place = place_of(row);
    }
    return row;
}

/* The row may be of another checkout, so a file's folder does not count. */
static void add_unlisted_key(Buffer *key, Text name, Text value)
{
    buffer_add(key, text_is(name, "file") ? file_base_name(value) : value);
    buffer_add_string(key, "\t");
}

void table_add_unlisted(Table *table, const Fields *fields, double at_most)
{
    Unlisted *unlisted = &table->unlisted;
    Buffer key = {0};
    for (size_t i = 0; fields && i < fields->count; i++) {
        Field field = unlisted->by.items[i] = copy_of(fields->items[i], &table->section->arena);
        unlisted->by.count = i + 1;
        add_unlisted_key(&key, field.name, field.value);
    }
    if (!map_find(&unlisted->bounds, buffer_text(&key)))
        *(double *)map_get(&unlisted->bounds, buffer_text(&key), sizeof at_most) = at_most;
    unlisted->most = at_most > unlisted->most ? at_most : unlisted->most;
    unlisted->is_cut |= isfinite(at_most);
    buffer_release(&key);
}

const double *table_find_unlisted(const Table *table, const Row *row)
{
    const Unlisted *unlisted = &table->unlisted;
    Buffer key = {0};
    for (const Field *by = unlisted->by.items; by < unlisted->by.items + unlisted->by.count; by++)
        add_unlisted_key(&key, by->name, row_field(row, by->name.at));
    const double *bound = map_find(&unlisted->bounds, buffer_text(&key));
    buffer_release(&key);
    return bound ? bound : map_find(&unlisted->bounds, text_of(""));
}
