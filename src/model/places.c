/* Keeps each file and function of a program once. */
#include "vmstats/model/places.h"

#include "vmstats/base/printable.h"

#include <assert.h>

FileId places_file(Places *places, Text name, Text path)
{
    if (name.size == 0)
        return NO_FILE;
    if (!text_is_printable(name))
        name = text_of(arena_copy_printable(&places->arena, name));
    size_t number = names_intern(&places->file_names, name);
    if (number == places->files.count)
        LIST_APPEND(places->files)->name = places->file_names.keys.items[number].at;

    /* Of several paths with one name, keep the first in the alphabet, so that the order of the
     * inputs does not matter. */
    SourceFile *file = &places->files.items[number];
    if (path.size && (!file->path || strncmp(path.at, file->path, path.size) < 0))
        file->path = arena_copy(&places->arena, path);
    return (FileId)number;
}

FunctionId places_function(Places *places, Text name, FileId file, uint32_t first_line)
{
    const uint32_t where[] = {file, first_line};
    Buffer *key = &places->key;
    buffer_truncate(key, 0);
    buffer_add(key, (Text){(const char *)where, sizeof where});
    buffer_add_printable(key, name.size ? name : text_of(NAMELESS_FUNCTION), "");
    size_t number = names_intern(&places->function_keys, buffer_text(key));
    if (number == places->functions.count)
        *LIST_APPEND(places->functions) = (Function){
            places->function_keys.keys.items[number].at + sizeof where, file, first_line, 0};
    return (FunctionId)number;
}

void places_set_hashes(Places *places, FileId file, const uint16_t *hashes, uint32_t count)
{
    SourceFile *source = &places->files.items[file];
    if (source->line_count && count)
        source->has_versions |= source->line_count != count ||
                                memcmp(source->line_hashes, hashes, count * sizeof *hashes) != 0;
    if (source->has_versions)
        source->line_count = 0;
    if (source->has_versions || source->line_count || count == 0)
        return;
    source->line_hashes =
        memcpy(arena_new(&places->arena, count, sizeof *hashes), hashes, count * sizeof *hashes);
    source->line_count = count;
}

static const char hex_digits[] = "0123456789abcdef";
enum { DIGITS_OF_HASH = 4 };

#define SEVERAL_VERSIONS "several" /* in place of the hashes */

void source_file_add_hashes(const SourceFile *file, Buffer *into)
{
    if (file->has_versions)
        buffer_add_string(into, SEVERAL_VERSIONS);
    for (size_t line = 0; line < file->line_count; line++) {
        char digits[DIGITS_OF_HASH];
        for (size_t i = 0; i < DIGITS_OF_HASH; i++)
            digits[i] = hex_digits[file->line_hashes[line] >> 4 * (DIGITS_OF_HASH - 1 - i) & 0xf];
        buffer_add(into, (Text){digits, sizeof digits});
    }
}

bool places_parse_hashes(Places *places, FileId file, Text text)
{
    if (text_take(&text, SEVERAL_VERSIONS))
        places->files.items[file].has_versions = true;
    size_t count = text.size / DIGITS_OF_HASH;
    bool valid = text.size % DIGITS_OF_HASH == 0 && count <= UINT32_MAX;
    uint16_t *hashes = memory_new(count, sizeof *hashes);
    for (size_t i = 0; i < text.size && valid; i++) {
        const char *digit = memchr(hex_digits, text.at[i], sizeof hex_digits - 1);
        uint16_t *hash = &hashes[i / DIGITS_OF_HASH];
        valid = digit != NULL;
        *hash = (uint16_t)(*hash << 4 | (valid ? digit - hex_digits : 0));
    }
    if (valid)
        places_set_hashes(places, file, hashes, (uint32_t)count);
    free(hashes);
    return valid;
}

FunctionId places_copy_function(Places *into, const Places *from, FunctionId function)
{
    const Function *model = &from->functions.items[function];
    const SourceFile *file = places_file_of(from, function);
    FunctionId copy = places_function(
        into, text_of(model->name), places_file(into, text_of(file ? file->name : ""), text_of("")),
        model->first_line);
    places_extend(into, copy, model->last_line);
    return copy;
}

FunctionId *places_find_all(const Places *whole, const Places *part)
{
    FunctionId *functions = memory_new(part->functions.count, sizeof *functions);
    Buffer key = {0};
    for (FunctionId i = 0; i < part->functions.count; i++) {
        const Function *function = &part->functions.items[i];
        const SourceFile *file = places_file_of(part, i);
        const uint32_t where[] = {file ? (FileId)names_find(&whole->file_names, text_of(file->name))
                                       : NO_FILE,
                                  function->first_line};
        buffer_truncate(&key, 0);
        buffer_add(&key, (Text){(const char *)where, sizeof where});
        buffer_add_string(&key, function->name);
        functions[i] = (FunctionId)names_find(&whole->function_keys, buffer_text(&key));
        assert(functions[i] < whole->functions.count);
    }
    buffer_release(&key);
    return functions;
}

FunctionId *places_merge(Places *into, const Places *from)
{
    for (const SourceFile *file = from->files.items; file < LIST_END(from->files); file++) {
        FileId own = places_file(into, text_of(file->name), text_of(file->path ? file->path : ""));
        into->files.items[own].has_versions |= file->has_versions;
        places_set_hashes(into, own, file->line_hashes, file->line_count);
    }
    FunctionId *functions = memory_new(from->functions.count, sizeof *functions);
    for (FunctionId i = 0; i < from->functions.count; i++)
        functions[i] = places_copy_function(into, from, i);
    return functions;
}

void places_release(Places *places)
{
    free(places->files.items);
    free(places->functions.items);
    names_release(&places->file_names);
    names_release(&places->function_keys);
    buffer_release(&places->key);
    arena_release(&places->arena);
    *places = (Places){0};
}
