/* Decides which rows, tables and findings --about keeps. */
#include "selection.h"

#include "vmstats/base/spelling.h"

static bool is_named(const char *text, const char *name)
{
    return text && (spelling_is_same(text, name) || glob_matches(name, text));
}

static bool slice_is_named(Text text, const char *name)
{
    Buffer copy = {0};
    buffer_add(&copy, text);
    bool named = is_named(buffer_string(&copy), name);
    buffer_release(&copy);
    return named;
}

/* A file goes by any end of its path, and a method by its name without the class. */
static bool ends_in_name(const char *text, const char *separators, const char *name)
{
    while (text && !is_named(text, name)) {
        text = strpbrk(text, separators);
        text = text ? text + 1 : NULL;
    }
    return text != NULL;
}

static bool place_is_about(const Location *place, const char *name)
{
    return ends_in_name(place->function, ".#:", name) || ends_in_name(place->file, "/", name);
}

bool row_is_about(const Row *row, const char *name)
{
    const Table *table = row->table;
    if (is_named(table->subject, name) || is_named(row->key, name) || is_named(row->topic, name) ||
        place_is_about(&row->place, name))
        return true;
    for (size_t i = 0; i < row->field_count; i++) {
        if (slice_is_named(row->fields[i].value, name))
            return true;
    }
    for (size_t i = 0; i < table->column_count * table->section->run_count; i++) {
        if (row->cells[i].kind == CELL_TEXT && is_named(row->cells[i].text, name))
            return true;
    }
    return false;
}

static bool has_sibling_about(const Table *table, const char *name)
{
    const Section *section = table->section;
    for (size_t i = 0; i < section->tables.count; i++) {
        const Table *other = section->tables.items[i];
        if (other->spec == table->spec && is_named(other->subject, name))
            return true;
    }
    return false;
}

bool table_is_about(const Table *table, const char *name)
{
    if (is_named(table->subject, name))
        return true;
    /* An opcode is among the successors of many others, but its own table says the same. */
    if (table->subject && (table->spec->large || has_sibling_about(table, name)))
        return false;
    for (size_t i = 0; i < table->rows.count; i++) {
        if (row_is_about(table->rows.items[i], name))
            return true;
    }
    return false;
}

bool finding_is_about(const Finding *finding, const char *name)
{
    if (is_named(finding->row, name) || is_named(finding->part, name) ||
        place_is_about(&finding->place, name) ||
        (finding->cited && row_is_about(finding->cited, name)) ||
        (finding->reason && row_is_about(finding->reason, name)))
        return true;
    for (Text rest = text_of(finding->text); rest.size;) {
        ProseKind kind;
        Text piece = prose_take(&rest, &kind);
        if (kind != PROSE_WORDS && slice_is_named(piece, name))
            return true;
    }
    return false;
}
