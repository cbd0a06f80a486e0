/* Looks a name up among all that a VM declares, and among the words of every report. */
#include "search.h"

#include "vmstats/explain/terms.h"

static void list_rows(Search *search, const Symbols *given)
{
    const Resolver *resolver = search->vm->resolver;
    if (!resolver)
        return;
    if (given->text)
        resolver->list_rows(resolver, given->text, &search->rows);
    const BuiltInSymbols *version = resolver->built_in;
    while (version->version)
        version++;
    while (version > resolver->built_in)
        resolver->list_rows(resolver, (--version)->text, &search->rows);
    for (size_t i = 0; i < search->rows.list.count; i++) {
        const KnownRow *row = &search->rows.list.items[i];
        if (!row->table && glossary_passes(search->glossary, row->key))
            search->listed_name = row->key;
    }
}

static void search_borrowed(Search *search)
{
    const Resolver *resolver = search->vm->resolver;
    const char *name = search->glossary->name;
    const Meaning *meaning =
        resolver && resolver->borrowed_meaning ? resolver->borrowed_meaning(name) : NULL;
    if (meaning)
        glossary_add(search->glossary,
                     (Definition){name, "a name", meaning->text, resolver->borrowing_note,
                                  meaning->advice, .vm = search->vm},
                     NULL);
}

/* Those of one VM or, for NULL, those of every report. */
static void search_terms(Glossary *glossary, const Vm *vm)
{
    for (const Term *term = terms; term->name; term++) {
        bool is_common = strcmp(term->vms, "*") == 0;
        if (vm ? is_common || !glob_matches_any(term->vms, vm->schema->id) : !is_common)
            continue;
        if (glossary_passes(glossary, term->name))
            glossary_add(glossary,
                         (Definition){term->name, vm ? "a term" : "a word of any report",
                                      term->text, .vm = vm},
                         NULL);
    }
}

static bool has_words(const Definition *definition)
{
    return definition->text || definition->note || definition->advice;
}

/* Drops a definition that only names a constant, if another one names that constant too. */
static void drop_definitions_without_words(Glossary *glossary, size_t first)
{
    Definition *definitions = glossary->definitions.items;
    Names explained = {0};
    for (size_t i = first; i < glossary->definitions.count; i++) {
        for (size_t at = 0; has_words(&definitions[i]) && at < definitions[i].constants.count; at++)
            names_intern(&explained, text_of(definitions[i].constants.items[at]));
    }
    size_t kept = first;
    for (size_t i = first; i < glossary->definitions.count; i++) {
        if (!has_words(&definitions[i]) && definitions[i].constants.count == 1 &&
            names_has(&explained, text_of(definitions[i].constants.items[0])))
            definition_release(&definitions[i]);
        else
            definitions[kept++] = definitions[i];
    }
    glossary->definitions.count = kept;
    names_release(&explained);
}

void glossary_search(Glossary *glossary, const Vm *vm, const Symbols *given)
{
    Search search = {.glossary = glossary, .vm = vm};
    const Schema *schema = vm->schema;
    size_t first = glossary->definitions.count;
    search_terms(glossary, vm);
    list_rows(&search, given);
    for (const Metric *metric = schema->metrics; metric->key; metric++)
        search_metric(&search, metric);
    for (const TableSpec *spec = schema->tables + 1; spec->id; spec++)
        search_rows(&search, spec);
    for (const TableSpec *spec = schema->tables; spec->id; spec++) {
        search_table(&search, spec);
        for (const Column *column = spec->columns; column->id; column++)
            search_column(&search, spec, column);
    }
    if (glossary->definitions.count == first)
        search_borrowed(&search);
    if (glossary->definitions.count == first && search.listed_name)
        glossary_add(glossary,
                     (Definition){search.listed_name, "a name",
                                  "It is among this VM's symbols, but vmstats has no words on it.",
                                  .vm = vm},
                     NULL);
    drop_definitions_without_words(glossary, first);
    free(search.rows.list.items);
    arena_release(&search.rows.arena);
}

void glossary_search_common_words(Glossary *glossary)
{
    search_terms(glossary, NULL);
    for (const CommonWord *word = common_words; word->name; word++) {
        bool is_variant = word->also && glob_matches_any(word->also, glossary->name);
        if (glossary_passes(glossary, word->name) || is_variant)
            glossary_add(glossary,
                         (Definition){is_variant ? glossary->name : word->name,
                                      "a word of any report", .text = word->text},
                         NULL);
    }
}

bool glossary_is_sure(const Glossary *glossary)
{
    for (size_t i = 0; i < glossary->definitions.count; i++) {
        if (!glossary->definitions.items[i].is_guess)
            return true;
    }
    return false;
}

void glossary_release(Glossary *glossary)
{
    for (size_t i = 0; i < glossary->definitions.count; i++)
        definition_release(&glossary->definitions.items[i]);
    free(glossary->definitions.items);
    free(glossary->uses.items);
    free(glossary->known.items);
    arena_release(&glossary->arena);
}
