/* Looks a name up among a VM's tables, their columns and the figures of its overview. */
#include "search.h"
#include "vmstats/base/spelling.h"
#include "vmstats/tables/tabulate.h"

static const char *title_of(Search *search, const TableSpec *spec)
{
    Buffer title = {0};
    buffer_add_replacing(&title, text_of(spec->title), "{subject}", "*");
    if (strchr(spec->id, '*') && !strchr(buffer_string(&title), '*'))
        buffer_add_string(&title, " *");
    return buffer_move_to(&title, &search->glossary->arena);
}

void search_table(Search *search, const TableSpec *spec)
{
    Glossary *glossary = search->glossary;
    const char *id = search_table_id(search, spec, NULL);
    const char *title = title_of(search, spec);
    const char *short_id = arena_copy(&glossary->arena, (Text){spec->id, strcspn(spec->id, ".*")});
    bool matches = glob_matches(id, glossary->name) || glob_matches(spec->id, glossary->name) ||
                   glob_matches(title, glossary->name);
    matches |= glossary_passes(glossary, id);
    matches |= glossary_passes(glossary, short_id);
    if (matches || spelling_is_same(spec->title, glossary->name))
        glossary_add(
            glossary,
            (Definition){id, "a table", .vm = search->vm,
                         .text = arena_format(&glossary->arena, "%s. %s", title, spec->help)},
            NULL);
}

static const char *note_on(Better better)
{
    return better == BETTER_LOWER    ? "Lower is better."
           : better == BETTER_HIGHER ? "Higher is better."
                                     : NULL;
}

static void add_sum_of_columns(Buffer *into, const char *globs)
{
    bool is_sum = strchr(globs, '|');
    buffer_add_string(into, is_sum ? "(" : "");
    buffer_add_replacing(into, text_of(globs), "|", " + ");
    buffer_add_string(into, is_sum ? ")" : "");
}

void search_column(Search *search, const TableSpec *spec, const Column *column)
{
    Glossary *glossary = search->glossary;
    bool matches =
        glossary_passes(glossary, column->id) || spelling_is_same(column->title, glossary->name);
    if (!matches || common_word_find(glossary->name) || strcmp(column->id, "cumulative") == 0)
        return;
    Buffer text = {0};
    buffer_format(&text, "%s", column->title);
    if (column->top) {
        buffer_add_string(&text, " is ");
        add_sum_of_columns(&text, column->top);
    }
    if (column->top && column->bottom) {
        buffer_add_string(&text, " / ");
        add_sum_of_columns(&text, column->bottom);
    }
    /* A table's help is where its columns are defined. */
    buffer_format(&text, ", in the table \"%s\". %s", title_of(search, spec), spec->help);
    glossary_add(
        glossary,
        (Definition){column->id, "a column", text.bytes, note_on(column->better), .vm = search->vm},
        search_table_id(search, spec, NULL));
    buffer_release(&text);
}

void search_metric(Search *search, const Metric *metric)
{
    Glossary *glossary = search->glossary;
    const TableSpec *overview = search->vm->schema->tables;
    if (!glossary_passes(glossary, metric->key) && !spelling_is_same(metric->title, glossary->name))
        return;
    const Meaning *meaning = meaning_find(overview->meanings, metric->key);
    const char *text = meaning && meaning->text
                           ? arena_format(&glossary->arena, "%s: %s", metric->title, meaning->text)
                           : metric->title;
    glossary_add(glossary,
                 (Definition){metric->key, "a figure", text, note_on(metric->better),
                              meaning ? meaning->advice : NULL, .vm = search->vm},
                 search_table_id(search, overview, NULL));
}
