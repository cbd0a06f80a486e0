/* Collects the definitions that a search finds, and merges those that say the same. */
#include "search.h"
#include "vmstats/base/spelling.h"

bool glossary_passes(Glossary *glossary, const char *name)
{
    if (name)
        *LIST_APPEND(glossary->known) = arena_copy_string(&glossary->arena, name);
    return name && spelling_is_same(name, glossary->name);
}

void definition_release(Definition *definition)
{
    free(definition->tables.items);
    free(definition->constants.items);
}

void strings_add_once(Strings *strings, const char *string)
{
    for (size_t i = 0; string && i < strings->count; i++) {
        if (strcmp(strings->items[i], string) == 0)
            return;
    }
    if (string)
        *LIST_APPEND(*strings) = string;
}

Definition *glossary_add(Glossary *glossary, Definition definition, const char *table)
{
    Definition *same = NULL;
    for (size_t i = 0; i < glossary->definitions.count && !same; i++) {
        Definition *other = &glossary->definitions.items[i];
        if (other->vm == definition.vm && strings_are_same(other->text, definition.text) &&
            strings_are_same(other->advice, definition.advice) &&
            (definition.text || strings_are_same(other->sort, definition.sort)))
            same = other;
    }
    if (!same) {
        definition.name = arena_copy_string(&glossary->arena, definition.name);
        definition.text = arena_copy_string(&glossary->arena, definition.text);
        definition.note = arena_copy_string(&glossary->arena, definition.note);
        same = LIST_APPEND(glossary->definitions);
        *same = definition;
    }
    strings_add_once(&same->tables, table);
    return same;
}

const char *search_table_id(Search *search, const TableSpec *spec, const char *subject)
{
    Buffer id = {0};
    buffer_format(&id, "%s.", search->vm->schema->id);
    buffer_add_replacing(&id, text_of(spec->id), "*", subject ? subject : "*");
    return buffer_move_to(&id, &search->glossary->arena);
}
