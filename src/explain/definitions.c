/* Collects the definitions that a search finds, and merges those that say the same. */
#include "search.h"
#include "vmstats/base/spelling.h"

static bool is_same(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

const char *glossary_keep(Glossary *glossary, const char *string)
{
    return string ? arena_copy(&glossary->arena, text_of(string)) : NULL;
}

bool glossary_passes(Glossary *glossary, const char *name)
{
    if (name)
        *LIST_APPEND(glossary->known) = glossary_keep(glossary, name);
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
        if (other->vm == definition.vm && is_same(other->text, definition.text) &&
            is_same(other->advice, definition.advice) &&
            (definition.text || is_same(other->sort, definition.sort)))
            same = other;
    }
    if (!same) {
        definition.name = glossary_keep(glossary, definition.name);
        definition.text = glossary_keep(glossary, definition.text);
        definition.note = glossary_keep(glossary, definition.note);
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
