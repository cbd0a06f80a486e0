/* The output of `explain` and `tables`. */
#include "vmstats/render/reference.h"

#include "terminal.h"

#include <inttypes.h>

enum { INDENT = 2, TEXT_COLUMN = 10, ID_COLUMN = 30, MOST_TABLES_NAMED = 4 };

/* Writes the buffer's prose after a label, and empties it. */
static void write_item(Terminal *terminal, const char *label, Buffer *prose)
{
    terminal_move_to(terminal, INDENT);
    terminal_write(terminal, text_of(label), INK_FAINT);
    terminal_move_to(terminal, TEXT_COLUMN + 1);
    terminal_wrap(terminal, buffer_string(prose), INK_PLAIN, INK_CYAN, TEXT_COLUMN + 1);
    buffer_truncate(prose, 0);
}

/* Meanings are written to follow a colon, and help as sentences. */
static void add_as_sentence(Buffer *into, const char *words)
{
    if (!words)
        return;
    bool starts_with_a_name = strcspn(words, "_.(") < strcspn(words, " ");
    bool is_lower = *words >= 'a' && *words <= 'z' && !starts_with_a_name;
    buffer_format(into, "%s%c%s%s", into->size ? " " : "", is_lower ? *words - 'a' + 'A' : *words,
                  words + 1, text_ends(text_of(words), ".") ? "" : ".");
}

static void write_heading(Terminal *terminal, const Definition *definition, Buffer *prose)
{
    buffer_format(prose, "%s" NAME("%s") ": %s", definition->is_guess ? "Like " : "",
                                   definition->name, definition->sort);
    const Strings *tables = &definition->tables;
    for (size_t i = 0; i < tables->count && i < MOST_TABLES_NAMED; i++)
        buffer_format(prose, "%s%s",
                      i == 0                  ? " in "
                      : i + 1 < tables->count ? ", "
                                              : " and ",
                      tables->items[i]);
    if (tables->count == 0 && definition->vm)
        buffer_format(prose, " of %s", definition->vm->schema->name);
    if (tables->count > MOST_TABLES_NAMED)
        buffer_format(prose, " and %zu more", tables->count - MOST_TABLES_NAMED);
    terminal_wrap(terminal, buffer_string(prose), INK_PLAIN, INK_BOLD, INDENT);
    buffer_truncate(prose, 0);
}

static void write_definition(Terminal *terminal, const Definition *definition)
{
    Buffer prose = {0};
    write_heading(terminal, definition, &prose);
    add_as_sentence(&prose, definition->text);
    add_as_sentence(&prose, definition->note);
    if (prose.size)
        write_item(terminal, "Meaning", &prose);
    add_as_sentence(&prose, definition->advice);
    if (prose.size)
        write_item(terminal, "Advice", &prose);
    for (size_t i = 0; i < definition->constants.count; i++)
        buffer_format(&prose, "%s" NAME("%s"), i ? ", " : "", definition->constants.items[i]);
    if (prose.size)
        write_item(terminal, "Define", &prose);
    buffer_release(&prose);
}

/* These lines do not wrap, so that an editor or a terminal can follow them. */
static void write_use(Terminal *terminal, const ConstantUse *use)
{
    Buffer place = {0};
    buffer_format(&place, "%s:%" PRIu64 ": in %s", use->file, use->line, use->function);
    terminal_write(terminal, buffer_text(&place), INK_CYAN);
    terminal_end_line(terminal);
    terminal_move_to(terminal, INDENT);
    terminal_write(terminal, text_of(use->code), INK_PLAIN);
    terminal_end_line(terminal);
    buffer_release(&place);
}

void render_definitions(const Glossary *glossary, const Rendering *rendering, Buffer *into)
{
    Terminal terminal = {.out = into, .rendering = rendering};
    bool is_sure = glossary_is_sure(glossary);
    for (size_t i = 0; i < glossary->definitions.count; i++) {
        if (is_sure && glossary->definitions.items[i].is_guess)
            continue;
        if (into->size)
            terminal_end_line(&terminal);
        write_definition(&terminal, &glossary->definitions.items[i]);
    }
    if (glossary->uses.count)
        terminal_end_line(&terminal);
    for (size_t i = 0; i < glossary->uses.count; i++)
        write_use(&terminal, &glossary->uses.items[i]);
    if (glossary->hint) {
        terminal_end_line(&terminal);
        terminal_wrap(&terminal, glossary->hint, INK_FAINT, INK_FAINT, 0);
    }
}

static void add_columns(Buffer *into, const Column *columns)
{
    for (const Column *column = columns; column->id; column++)
        buffer_format(into, "%s%s", column == columns ? "" : " ", column->id);
}

static void write_table(Terminal *terminal, const Schema *schema, const TableSpec *spec,
                        bool in_full)
{
    Buffer prose = {0};
    buffer_format(&prose, "%s.%s", schema->id, spec->id);
    terminal_write(terminal, buffer_text(&prose), INK_BOLD);
    buffer_truncate(&prose, 0);
    if (!in_full) {
        terminal_move_to(terminal, terminal->column < ID_COLUMN ? ID_COLUMN : terminal->column + 2);
        add_columns(&prose, spec->columns);
        terminal_wrap(terminal, buffer_string(&prose), INK_PLAIN, INK_PLAIN, ID_COLUMN);
        buffer_release(&prose);
        return;
    }
    terminal_end_line(terminal);
    add_as_sentence(&prose, spec->help);
    write_item(terminal, "Holds", &prose);
    for (const Metric *metric = schema->metrics; spec == schema->tables && metric->key; metric++)
        buffer_format(&prose, "%s%s", prose.size ? " " : "", metric->key);
    if (prose.size)
        write_item(terminal, "Rows", &prose);
    add_columns(&prose, spec->columns);
    write_item(terminal, "Columns", &prose);
    buffer_release(&prose);
}

void render_table_list(const Schema *schema, bool in_full, const Rendering *rendering, Buffer *into)
{
    static const Column no_columns[] = {{.id = "(the overview's rows; with --parts)"}, {0}};
    static const TableSpec parts = {
        .id = PARTS_TABLE, .help = "The overview of each part.", .columns = no_columns};
    Terminal terminal = {.out = into, .rendering = rendering};
    if (into->size)
        terminal_end_line(&terminal);
    for (const TableSpec *spec = schema->tables; spec->id; spec++)
        write_table(&terminal, schema, spec, in_full);
    write_table(&terminal, schema, &parts, in_full);
}
