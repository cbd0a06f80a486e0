/* The tables of the HTML report. The tags of rows and cells stay open, which saves a third of a
 * large page. report.js reads these attributes:
 *   data-v   what a cell sorts by, unless its text is a whole number
 *   data-m   the number of the row's entry in the list of meanings
 *   data-at  the row's file and line, where its key lacks the line */
#include "html.h"

#include <inttypes.h>

/* The lines of a shut table, and an open one's further lines, stand in <noscript>. A browser with
 * scripts reads that as mere text, and so at once; report.js makes rows of it on demand. */
enum { FIRST_LINES = 40 };

/* A column with a longer text wraps, and goes below the figures where they need the room. */
enum { LONG_TEXT = 24 };

#define KEY_OF(pointer) BYTES_OF((const void *){pointer})

/* ---- From a cell to its line ---- */

static const GridLine *find_line(const Writer *writer, Citation citation)
{
    size_t number = names_find(&writer->rows, KEY_OF(citation.row));
    if (number == NAME_ABSENT)
        return NULL;
    const struct RowLines *lines = &writer->row_lines.items[number];
    for (size_t i = 0; i < lines->count; i++) {
        if (lines->first[i].column == citation.column)
            return &lines->first[i];
    }
    return lines->first;
}

void tables_index(Writer *writer)
{
    for (size_t i = 0; i < writer->page->grids.count; i++) {
        const Grid *grid = &writer->page->grids.items[i];
        for (size_t at = 0; at < grid->lines.count; at++) {
            size_t number = names_intern(&writer->rows, KEY_OF(grid->lines.items[at].row));
            if (number == writer->row_lines.count)
                *LIST_APPEND(writer->row_lines) = (struct RowLines){&grid->lines.items[at], 0};
            writer->row_lines.items[number].count++;
        }
    }
    for (size_t i = 0; i < writer->report->rules.count; i++) {
        const RuleResult *rule = &writer->report->rules.items[i];
        for (size_t at = 0; at < rule->offences.count; at++) {
            const Offence *offence = &rule->offences.items[at];
            const GridLine *line = find_line(writer, (Citation){offence->row, offence->column});
            names_intern(&writer->failed, KEY_OF(line));
        }
    }
}

static const char *line_anchor(Writer *writer, const GridLine *line)
{
    const Table *table = line->row->table;
    return markup_anchor(table->section->part, table->id, line->row->key,
                         line->column == NAME_ABSENT ? NULL : table->spec->columns[line->column].id,
                         &writer->arena);
}

const char *tables_cite(Writer *writer, Citation citation)
{
    const GridLine *line = find_line(writer, citation);
    if (!line)
        return NULL;
    names_intern(&writer->cited, KEY_OF(line));
    names_intern(&writer->cited, KEY_OF(line->row->table));
    return line_anchor(writer, line);
}

const char *tables_part_anchor(Writer *writer, const Section *part)
{
    for (size_t i = 0; part->part && i < writer->page->grids.count; i++) {
        if (writer->page->grids.items[i].table->section == part)
            return markup_anchor(part->part, part->schema->id, NULL, NULL, &writer->arena);
    }
    return NULL;
}

/* ---- Lines ---- */

/* What all lines of a grid share. */
typedef struct {
    const Grid *grid;
    bool *is_long; /* for each column */
    bool has_own_rows;
} GridTraits;

static GridTraits traits_of(const Grid *grid, Arena *arena)
{
    GridTraits traits = {grid, .is_long = arena_new(arena, grid->columns.count, sizeof(bool))};
    for (size_t i = 0; i < grid->lines.count; i++) {
        const GridLine *line = &grid->lines.items[i];
        traits.has_own_rows |= line->row->own;
        for (size_t at = grid->key_columns; at < grid->columns.count; at++)
            traits.is_long[at] |= grid->columns.items[at].style != STYLE_NUMBER &&
                                  strlen(line->cells[at].text) > LONG_TEXT;
    }
    return traits;
}

static bool is_foreign(const GridTraits *traits, const Row *row)
{
    return !row->own && strcmp(row->table->spec->id, PARTS_TABLE) != 0 &&
           (traits->has_own_rows || row->place.origin != ORIGIN_OWN);
}

static void put_meaning(Writer *writer, const Row *row)
{
    Buffer markup = {0};
    if (row->note)
        buffer_format(&markup, "<p>Meaning: %s.</p>", prose(writer, row->note));
    if (row->advice)
        buffer_format(&markup, "<p class=\"advice\">Advice: %s</p>", prose(writer, row->advice));
    if (markup.size)
        put(writer, " data-m=\"%zu\"", names_intern(&writer->meanings, buffer_text(&markup)));
    buffer_release(&markup);
}

static void put_place(Writer *writer, const Row *row)
{
    if (!row->place.file || !row->place.line)
        return;
    const char *line = arena_format(&writer->arena, ":%" PRIu64, row->place.line);
    if (!strstr(row->key, line))
        put(writer, " data-at=\"%s%s\"", text(writer, row->place.file), line);
}

static void open_line(Writer *writer, const GridTraits *traits, const GridLine *line)
{
    const Row *row = line->row;
    bool is_no_cost = row->metric && row_better(row, 0) == BETTER_NEITHER && row_changed(row);
    Buffer classes = {0};
    buffer_add_string(&classes, is_foreign(traits, row) ? " foreign" : "");
    buffer_add_string(&classes, names_has(&writer->failed, KEY_OF(line)) ? " failed" : "");
    buffer_add_string(&classes, is_no_cost ? " no-cost" : "");
    put(writer, "<tr");
    if (classes.size)
        put(writer, " class=\"%s\"", classes.bytes + 1);
    if (names_has(&writer->cited, KEY_OF(line)))
        put(writer, " id=\"%s\"", line_anchor(writer, line));
    put_meaning(writer, row);
    put_place(writer, row);
    put(writer, ">");
    buffer_release(&classes);
}

static void put_sort_value(Writer *writer, const GridCell *cell)
{
    if (isnan(cell->value) || cell->text[strspn(cell->text, "+-,0123456789")] == '\0')
        return;
    if (isinf(cell->value))
        put(writer, " data-v=\"%sInfinity\"", cell->value < 0 ? "-" : "");
    else
        put(writer, " data-v=\"%.*g\"", cell->value == floor(cell->value) ? 17 : 7, cell->value);
}

static void put_line(Writer *writer, const GridTraits *traits, const GridLine *line)
{
    open_line(writer, traits, line);
    for (size_t i = 0; i < traits->grid->columns.count; i++) {
        const GridColumn *column = &traits->grid->columns.items[i];
        const GridCell *cell = &line->cells[i];
        if (traits->is_long[i])
            put(writer, "<td class=\"t long\"");
        else if (i > 0 && column->style != STYLE_NUMBER && *cell->text && !cell->tone)
            put(writer, "<td class=\"t\"");
        else
            put(writer, "<td%s", markup_bar(cell->bar, cell->tone, column->diverges).text);
        if (column->style == STYLE_NUMBER)
            put_sort_value(writer, cell);
        put(writer, ">%s", text(writer, cell->text));
    }
    put(writer, "\n");
}

/* --n counts the columns that stay side by side when the table is too wide for its place. */
static void put_lines(Writer *writer, const GridTraits *traits, size_t first, size_t end)
{
    const Grid *grid = traits->grid;
    size_t short_columns = 0;
    for (size_t i = 1; i < grid->columns.count; i++)
        short_columns += !traits->is_long[i];
    put(writer, "<table style=\"--n:%zu\"><thead><tr>", short_columns ? short_columns : 1);
    for (size_t i = 0; i < grid->columns.count; i++) {
        const GridColumn *column = &grid->columns.items[i];
        put(writer, "<th%s>",
            traits->is_long[i]              ? " class=\"t long\""
            : column->style != STYLE_NUMBER ? " class=\"t\""
            : column->diverges              ? " class=\"change\""
                                            : "");
        if (*column->title)
            put(writer, "<button%s>%s</button>", column->title_is_name ? " class=\"name\"" : "",
                text(writer, column->title));
    }
    put(writer, "</thead><tbody>\n");
    for (size_t i = first; i < end; i++)
        put_line(writer, traits, &grid->lines.items[i]);
    put(writer, "</table>");
}

/* ---- Tables ---- */

static void put_table(Writer *writer, const Grid *grid, bool is_open)
{
    GridTraits traits = traits_of(grid, &writer->arena);
    size_t count = grid->lines.count;
    size_t at_once = !is_open ? 0 : count < FIRST_LINES ? count : FIRST_LINES;
    put(writer, "<div class=\"scroll\" tabindex=\"0\">");
    if (at_once)
        put_lines(writer, &traits, 0, at_once);
    if (at_once < count) {
        put(writer, "<noscript%s>", at_once ? " class=\"rest\"" : "");
        put_lines(writer, &traits, at_once, count);
        put(writer, "</noscript>");
    }
    put(writer, "</div>\n");
}

void put_fold(Writer *writer, const char *class, const char *anchor, GroupHeading heading,
              bool is_open)
{
    put(writer,
        "<details class=\"%s\" id=\"%s\"%s><summary>%s <a href=\"#%s\" tabindex=\"-1\">"
        "<code>%s</code></a></summary>\n",
        class, anchor, is_open ? " open" : "", text(writer, heading.title), anchor,
        text(writer, heading.id));
}

void put_remark(Writer *writer, const char *remark)
{
    if (remark)
        put(writer, "<p>%s</p>\n", prose(writer, remark));
}

/* A link may lead deep into a part, far from the part's own heading. */
static void put_fold_in(Writer *writer, const Section *section, const char *class,
                        GroupHeading heading, bool is_open)
{
    if (section->part)
        heading.title = arena_format(&writer->arena, "%s: %s", section->part, heading.title);
    put_fold(writer, class, markup_anchor(section->part, heading.id, NULL, NULL, &writer->arena),
             heading, is_open);
}

static void put_grid(Writer *writer, const Grid *grid, bool in_group)
{
    const Table *table = grid->table;
    bool is_open = (table->spec->main && !in_group) || names_has(&writer->cited, KEY_OF(table)) ||
                   writer->page->rendering->selection->about;
    put_fold_in(writer, table->section, "table", (GroupHeading){table->title, table->id}, is_open);
    put_remark(writer, table->spec->help);
    picture_add(&writer->out, writer->report, table, &writer->arena);
    put_table(writer, grid, is_open && !table->section->part);
    put_remark(writer, grid->left_out);
    put(writer, "</details>\n");
}

size_t tables_put_group(Writer *writer, size_t first)
{
    const Grid *grids = writer->page->grids.items;
    size_t end = page_group_end(writer->page, first);
    bool is_group = end - first > 1;
    if (is_group)
        put_fold_in(writer, grids[first].table->section, "group",
                    page_group_heading(writer->page, first, &writer->arena), false);
    for (size_t i = first; i < end; i++)
        put_grid(writer, &grids[i], is_group);
    if (is_group)
        put(writer, "</details>\n");
    return end;
}
