/* Looks a name up among a VM's rows: those that its symbols list, and those that a Meaning
 * matches. */
#include "search.h"
#include "vmstats/base/spelling.h"
#include "vmstats/tables/tabulate.h"
#include "vmstats/tables/template.h"

/* A glob with fewer letters and underscores than this is a catch-all, so its meaning is not shown
 * for one name. */
enum { LEAST_LETTERS = 3 };

/* Matches only a meaning that holds for any name. */
#define NO_NAME "?"

/* Returns NULL if no meaning matches, or the one that does has no words. */
static const Meaning *meaning_of(const TableSpec *spec, const char *subject, const char *key)
{
    Buffer matched = {0};
    template_add_key(
        &matched, subject && spec->meaning_of ? spec->meaning_of : "{key}",
        FIELDS({TEXT("subject"), text_of(subject ? subject : "")}, {TEXT("key"), text_of(key)}));
    const Meaning *meaning = meaning_find(spec->meanings, buffer_string(&matched));
    buffer_release(&matched);
    return meaning && (meaning->text || meaning->advice) ? meaning : NULL;
}

static void search_known_row(Search *search, const TableSpec *spec, const KnownRow *row)
{
    Glossary *glossary = search->glossary;
    bool matches = glossary_passes(glossary, row->key);
    matches |= glossary_passes(glossary, row->constant);
    if (!matches)
        return;
    const Meaning *meaning = meaning_of(spec, row->subject, row->key);
    const char *subject = row->subject;
    if (row->is_doubtful) {
        /* Only a meaning for this very subject and key shows that the subject's table has it. */
        const Meaning *of_any_subject = meaning_of(spec, NO_NAME, row->key);
        if (meaning == of_any_subject || meaning == meaning_of(spec, subject, NO_NAME)) {
            meaning = of_any_subject;
            subject = NULL;
        }
    }
    Definition definition = {row->key,
                             row->sort,
                             meaning ? meaning->text : NULL,
                             row->note,
                             meaning ? meaning->advice : NULL,
                             .vm = search->vm};
    strings_add_once(
        &glossary_add(glossary, definition, search_table_id(search, spec, subject))->constants,
        arena_copy_string(&glossary->arena, row->constant));
}

static size_t count_letters(const char *glob)
{
    size_t letters = 0;
    for (; *glob; glob++)
        letters += is_word_char(*glob);
    return letters;
}

/* The name as the meanings spell it, if one of them does. */
static const char *search_spellings(Glossary *glossary, const Meaning *meanings)
{
    const char *found = NULL;
    for (const Meaning *meaning = meanings; meaning && meaning->names; meaning++) {
        for (Text rest = text_of(meaning->names); rest.size;) {
            Text glob = text_take_field(&rest, '|');
            bool is_start = text_take_suffix(&glob, "*");
            const char *name = arena_copy(&glossary->arena, glob);
            if (!strpbrk(name, "*?\\") && *name && !(is_start && text_ends(glob, "_")) &&
                glossary_passes(glossary, name))
                found = name;
        }
    }
    return found;
}

/* The glob of the meaning that matches, unless it is too wide to tell anything. */
static const char *telling_glob(Glossary *glossary, const Meaning *meaning, const char *name)
{
    for (Text rest = text_of(meaning->names); rest.size;) {
        const char *glob = arena_copy(&glossary->arena, text_take_field(&rest, '|'));
        if (glob_matches(glob, name) && count_letters(glob) >= LEAST_LETTERS)
            return glob;
    }
    return NULL;
}

/* Where several tables have one list of meanings, a match does not show which of them has the
 * row. */
static bool shares_meanings(const Schema *schema, const TableSpec *spec)
{
    for (const TableSpec *other = schema->tables; other->id; other++) {
        if (other != spec && other->meanings == spec->meanings)
            return true;
    }
    return false;
}

static void search_meanings(Search *search, const TableSpec *spec, const char *known_name)
{
    Glossary *glossary = search->glossary;
    const char *spelt = search_spellings(glossary, spec->meanings);
    const char *name = spelt ? spelt : known_name ? known_name : glossary->name;
    const Meaning *meaning = meaning_of(spec, NULL, name);
    const char *glob = meaning ? telling_glob(glossary, meaning, name) : NULL;
    if (!glob && !(spelt && meaning))
        return;
    bool is_guess = !spelt && !known_name && strpbrk(glob, "*?");
    glossary_add(glossary,
                 (Definition){is_guess ? glob : name, "a name", meaning->text,
                              .advice = meaning->advice, .vm = search->vm, .is_guess = is_guess},
                 shares_meanings(search->vm->schema, spec) ? NULL
                                                           : search_table_id(search, spec, NULL));
}

/* A row's key may lack the start of its counter's name, or have a group before it. */
static void search_short_key(Search *search, const TableSpec *spec)
{
    Glossary *glossary = search->glossary;
    if (!spec->meaning_of || !strstr(spec->meaning_of, "{row}"))
        return;
    Text group;
    Text row = text_of(glossary->name);
    if (spec->key && strchr(spec->key, '/'))
        text_split_last(row, "/", &group, &row);
    Buffer name = {0};
    template_add_key(&name, spec->meaning_of, FIELDS({TEXT("row"), row}));
    const Meaning *meaning = meaning_of(spec, NULL, buffer_string(&name));
    const char *glob = meaning ? telling_glob(glossary, meaning, name.bytes) : NULL;
    bool was_whole = strcmp(buffer_string(&name), glossary->name) == 0;
    if (glob && !was_whole && (strcmp(glob, name.bytes) == 0 || row.at != glossary->name))
        glossary_add(glossary,
                     (Definition){glossary->name, "a row", meaning->text, .advice = meaning->advice,
                                  .vm = search->vm},
                     search_table_id(search, spec, NULL));
    buffer_release(&name);
}

/* A finding names a row of a list by the end of its key, "LIST/NAME". The same end may mean
 * something else in each list. */
static void search_lists(Search *search, const TableSpec *spec)
{
    Glossary *glossary = search->glossary;
    if (spec->meaning_of || !spec->key || !strstr(spec->key, "}/"))
        return;
    bool fits_every_list = false;
    for (const Meaning *meaning = spec->meanings; meaning && meaning->names; meaning++) {
        for (Text rest = text_of(meaning->names), list, end; rest.size && meaning->text;) {
            if (!text_split_last(text_take_field(&rest, '|'), "/", &list, &end))
                continue;
            const char *glob = arena_copy(&glossary->arena, end);
            bool matches = strchr(glob, '*') ? glob_matches(glob, glossary->name)
                                             : glossary_passes(glossary, glob);
            if (!matches || fits_every_list || count_letters(glob) < LEAST_LETTERS)
                continue;
            const char *key =
                arena_format(&glossary->arena, "%.*s/%s", TEXT_ARGS(list), glossary->name);
            glossary_add(glossary,
                         (Definition){key, "a row", meaning->text, .advice = meaning->advice,
                                      .vm = search->vm},
                         search_table_id(search, spec, NULL));
            fits_every_list = text_is(list, "*");
        }
    }
}

/* Rows that the schema names, but gives no meaning of their own. */
static void search_sources(Search *search, const TableSpec *spec)
{
    for (const Source *source = spec->sources; source && source->counters && !spec->key; source++) {
        if (glossary_passes(search->glossary, source->row) && !meaning_of(spec, NULL, source->row))
            glossary_add(search->glossary,
                         (Definition){source->row, "a row", spec->help, .vm = search->vm},
                         search_table_id(search, spec, NULL));
    }
}

/* Where the symbols list a table's rows, a name that they lack is no row of it. */
void search_rows(Search *search, const TableSpec *spec)
{
    bool is_listed = false;
    const char *known_name = NULL;
    for (size_t i = 0; i < search->rows.list.count; i++) {
        const KnownRow *row = &search->rows.list.items[i];
        known_name = spelling_is_same(row->key, search->glossary->name) ? row->key : known_name;
        if (row->table && strcmp(row->table, spec->id) == 0) {
            is_listed = true;
            search_known_row(search, spec, row);
        }
    }
    if (!is_listed)
        search_meanings(search, spec, known_name);
    search_short_key(search, spec);
    search_lists(search, spec);
    search_sources(search, spec);
}
