/* Fills a template from a row: template.h has the syntax. */
#include "vmstats/tables/template.h"

#include <inttypes.h>

typedef struct {
    Buffer *into;
    const Row *row; /* NULL for a key */
    size_t run;
    const Fields *more; /* these come before the row's own names */
    bool is_prose;
    bool is_phrase; /* so {row} is the field, and not the phrase again */
    bool in_quotes;
    double last_figure;
} Filler;

static bool add_name(Filler *filler, Text name)
{
    bool marked = filler->is_prose && !filler->in_quotes && name.size;
    if (marked)
        buffer_format(filler->into, NAME("%.*s"), TEXT_ARGS(name));
    else
        buffer_add(filler->into, name);
    return name.size > 0;
}

static bool add_prose(Filler *filler, Text prose)
{
    bool known = prose.size > 0;
    if (filler->is_prose && !filler->in_quotes)
        buffer_add(filler->into, prose);
    else
        for (ProseKind kind = PROSE_WORDS; prose.size;)
            buffer_add(filler->into, prose_take(&prose, &kind));
    return known;
}

static bool add_cell(Filler *filler, size_t column, bool rounded)
{
    const Cell *cell = &row_cells(filler->row, column)[filler->run];
    Unit unit = row_unit(filler->row, column);
    if (cell->kind == CELL_TEXT)
        return add_name(filler, text_of(cell->text));
    filler->last_figure = cell_number(cell);
    buffer_add_string(filler->into, rounded && unit_is_amount(unit)
                                        ? figure_rounded(filler->last_figure).text
                                        : figure_of(cell, unit).text);
    return cell->kind != CELL_NULL;
}

void template_add_place(Buffer *into, const Location *place)
{
    if (place->function)
        buffer_format(into, QUOTED("%s") "%s", place->function, place->file ? " in " : "");
    if (place->file && place->line)
        buffer_format(into, NAME("%s:%" PRIu64), place->file, place->line);
    else if (place->file)
        buffer_format(into, NAME("%s"), place->file);
}

/* {row} or {place}. A phrase is filled once, and has no {row}.
 * NOLINTNEXTLINE(misc-no-recursion) */
static bool add_row(Filler *filler, bool only_place)
{
    Buffer prose = {0};
    if (only_place)
        template_add_place(&prose, &filler->row->place);
    else
        template_add_phrase(&prose, filler->row, filler->run);
    bool known = add_prose(filler, buffer_text(&prose));
    buffer_release(&prose);
    return known;
}

static size_t column_named(const Table *table, Text name)
{
    for (size_t i = 0; i < table->column_count; i++) {
        if (text_is(name, table->spec->columns[i].id))
            return i;
    }
    return NAME_ABSENT;
}

/* Returns false if the value is empty or unknown. NOLINTNEXTLINE(misc-no-recursion) */
static bool add_value(Filler *filler, Text name)
{
    const Row *row = filler->row;
    const Fields *more = filler->more;
    bool is_name = text_take(&name, "@");
    bool is_words = text_take(&name, "=");
    const Text *value = more ? fields_find(more->items, more->count, name) : NULL;
    if (value)
        return (is_name ? add_name : add_prose)(filler, *value);
    if (!row)
        return false;
    if (text_is(name, "row"))
        return filler->is_prose && !filler->is_phrase ? add_row(filler, false)
                                                      : add_name(filler, row_field(row, "row"));
    if ((value = fields_find(row->fields, row->field_count, name)))
        return (is_words ? add_prose : add_name)(filler, *value);
    if (text_is(name, "meaning"))
        return row->note && add_prose(filler, text_of(row->note));
    bool rounded = text_take(&name, "~");
    size_t column = column_named(row->table, name);
    if (column != NAME_ABSENT)
        return add_cell(filler, column, rounded);
    if (text_is(name, "place"))
        return add_row(filler, true);
    if (text_is(name, "key"))
        return add_name(filler, text_of(row->key));
    if (text_is(name, "subject"))
        return row->table->subject && add_name(filler, text_of(row->table->subject));
    if (text_is(name, "s"))
        buffer_add_string(filler->into, plural(filler->last_figure));
    return text_is(name, "s");
}

/* Takes the template up to its end or, if it is nested, up to a "]".
 * NOLINTNEXTLINE(misc-no-recursion): once for each "[". */
static bool fill(Filler *filler, Text *template, bool is_nested)
{
    bool known = true;
    while (template->size && !(is_nested && text_take(template, "]"))) {
        size_t start = filler->into->size;
        if (text_take(template, "{")) {
            known &= add_value(filler, text_take_field(template, '}'));
        } else if (text_take(template, "[")) {
            if (!fill(filler, template, true))
                buffer_truncate(filler->into, start);
        } else if (filler->is_prose && text_take(template, "`")) {
            filler->in_quotes = !filler->in_quotes;
            buffer_add(filler->into, (Text){&QUOTED("")[filler->in_quotes ? 0 : 1], 1});
        } else {
            *template = text_after(*template, template->size > 1 && template->at[0] == '\\');
            buffer_add(filler->into, (Text){template->at, 1});
            *template = text_after(*template, 1);
        }
    }
    return known;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static bool fill_all(Filler filler, const char *template)
{
    Text rest = text_of(template);
    return fill(&filler, &rest, false);
}

void template_add_key(Buffer *into, const char *template, const Fields *fields)
{
    fill_all((Filler){.into = into, .more = fields}, template);
}

void template_add_text(Buffer *into, const char *template, const Row *row)
{
    fill_all((Filler){.into = into, .row = row}, template);
}

void template_add_topic(Buffer *into, const char *template, const Row *row)
{
    const Schema *schema = row->table->section->schema;
    Text file = row_field(row, "file");
    Text folder;
    text_split_last(file, "/", &folder, &file);
    Buffer text = {0};
    fill_all((Filler){.into = &text, .row = row, .more = FIELDS({TEXT("file"), file})}, template);
    (schema->add_stable_name ? schema->add_stable_name : buffer_add)(into, buffer_text(&text));
    buffer_release(&text);
}

bool template_add_sentence(Buffer *into, const char *template, const Row *row, size_t run,
                           const Fields *more)
{
    return fill_all((Filler){into, row, run, more, .is_prose = true}, template);
}

void prose_add(Buffer *into, const char *template, const char *const *pairs)
{
    Fields values = {0};
    for (; *pairs && values.count < FIELD_LIMIT; pairs += 2)
        values.items[values.count++] =
            (Field){text_of(pairs[0]), text_of(pairs[1] ? pairs[1] : "")};
    template_add_sentence(into, template, NULL, 0, &values);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
void template_add_phrase(Buffer *into, const Row *row, size_t run)
{
    const char *template = row->table->spec->phrase;
    bool looks_like_words = strchr(row->key, ' ') || (row->key[0] >= 'a' && !strchr(row->key, '_'));
    if (row->phrase)
        buffer_add_string(into, row->phrase);
    else if (template)
        fill_all((Filler){into, row, run, .is_prose = true, .is_phrase = true}, template);
    else if (row->place.function || row->place.file)
        template_add_place(into, &row->place);
    else if (looks_like_words)
        buffer_format(into, QUOTED("%s"), row->key);
    else
        buffer_format(into, NAME("%s"), row->key);
}
