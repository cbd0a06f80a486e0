/* One line for each value, quoted as in RFC 4180. */
#include "page.h"

#include <inttypes.h>

/* A spreadsheet runs a cell that starts as a formula does, unless an apostrophe comes first. */
static void add_text(Buffer *line, const char *text)
{
    Text start = text_trim_start(text_of(text));
    bool is_formula = start.size && strchr("=+-@", start.at[0]);
    /* Where the comma is the decimal mark, spreadsheets split at semicolons. */
    const char *quote = is_formula || strpbrk(text, ",;\"") ? "\"" : "";
    buffer_format(line, "%s%s", quote, is_formula ? "'" : "");
    buffer_add_replacing(line, text_of(text), "\"", "\"\"");
    buffer_add_string(line, quote);
}

static void add_value(Buffer *line, const Cell *cell)
{
    if (cell->kind == CELL_TEXT)
        add_text(line, cell->text);
    else if (cell->kind == CELL_INTEGER)
        buffer_format(line, "%s%" PRIu64, cell->negative ? "-" : "", cell->magnitude);
    else if (cell->kind == CELL_REAL)
        buffer_format(line, "%.15g", cell->real);
    else if (cell_is_bounded(cell))
        buffer_format(line, "at most %.15g", cell->at_most);
}

static void add_row(Buffer *into, const Report *report, const Row *row)
{
    Buffer line = {0};
    for (size_t column = 0; column < row->table->column_count; column++) {
        for (size_t run = 0; run < report->runs.count; run++) {
            const char *names[] = {row->table->id, row->key, row->table->spec->columns[column].id,
                                   report->runs.items[run].label};
            buffer_truncate(&line, 0);
            for (size_t i = 0; i < COUNT_OF(names); i++) {
                add_text(&line, names[i]);
                buffer_add_string(&line, ",");
            }
            add_value(&line, &row_cells(row, column)[run]);
            buffer_add_string(&line, "\n");
            buffer_add_without_ci_commands(into, buffer_text(&line), "\\[");
        }
    }
    buffer_release(&line);
}

void write_csv(const Report *report, const Rendering *rendering, Buffer *into)
{
    buffer_add_string(into, "table,row,column,run,value\n");
    for (size_t i = 0; i < report->sections.count; i++) {
        const Section *section = report->sections.items[i];
        for (size_t at = 0; at < section->tables.count; at++) {
            ShownRows shown = selection_data_rows(rendering->selection, section->tables.items[at]);
            for (size_t row = 0; row < shown.rows.count; row++)
                add_row(into, report, shown.rows.items[row]);
            free(shown.rows.items);
        }
    }
}
