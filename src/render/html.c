/* A page as one HTML file, with links from each sentence to its cell. */
#include "html.h"
#include "page.h"

#include <math.h>

/* The Makefile makes these of report.css and report.js. */
extern const char report_css[], report_js[];

/* The lines of a shut table, and an open one's further lines, stand in <noscript>. A browser with
 * scripts reads that as mere text, and so at once; report.js makes rows of it when they are wanted.
 */
enum { FIRST_LINES = 40 };

/* A longer text may wrap. */
enum { LONG_TEXT = 20 };

typedef struct {
    const Page *page;
    Buffer out;
    Arena arena;
    LIST(const GridLine *) cited;
} Writer;

#define put(writer, ...) buffer_format(&(writer)->out, __VA_ARGS__)

static const char *text(Writer *writer, const char *plain)
{
    return markup_text(plain, &writer->arena);
}

static const char *prose(Writer *writer, const char *marked)
{
    return markup_prose(marked, &writer->arena);
}

/* ---- Anchors ---- */

static const char *table_anchor(Writer *writer, const Section *section, const char *id)
{
    return markup_anchor(section->part, id, NULL, NULL, &writer->arena);
}

static const char *part_anchor(Writer *writer, const Section *section)
{
    return table_anchor(writer, section, section->schema->id);
}

static const char *line_anchor(Writer *writer, const GridLine *line)
{
    const Table *table = line->row->table;
    return markup_anchor(table->section->part, table->id, line->row->key,
                         line->column == NAME_ABSENT ? NULL : table->spec->columns[line->column].id,
                         &writer->arena);
}

/* The line of that very cell, or else the row's first. NULL if the page lacks the row. */
static const GridLine *find_line(const Page *page, Citation citation)
{
    const GridLine *found = NULL;
    for (size_t number = 0; citation.row && number < page->grids.count; number++) {
        const Grid *grid = &page->grids.items[number];
        for (size_t i = 0; grid->table == citation.row->table && i < grid->lines.count; i++) {
            const GridLine *line = &grid->lines.items[i];
            if (line->row == citation.row && (!found || line->column == citation.column))
                found = line;
        }
    }
    return found;
}

static bool line_is_cited(const Writer *writer, const GridLine *line)
{
    for (size_t i = 0; i < writer->cited.count; i++) {
        if (writer->cited.items[i] == line)
            return true;
    }
    return false;
}

static bool table_is_cited(const Writer *writer, const Table *table)
{
    for (size_t i = 0; i < writer->cited.count; i++) {
        if (writer->cited.items[i]->row->table == table)
            return true;
    }
    return false;
}

static bool has_grids_of(const Page *page, const Section *section)
{
    for (size_t i = 0; i < page->grids.count; i++) {
        if (page->grids.items[i].table->section == section)
            return true;
    }
    return false;
}

/* ---- Paragraphs ---- */

static void put_link(Writer *writer, Citation citation, const char *class, const char *label)
{
    const GridLine *line = find_line(writer->page, citation);
    if (!line)
        return;
    *LIST_APPEND(writer->cited) = line;
    put(writer, " <a class=\"%s\" href=\"#%s\">%s</a>", class, line_anchor(writer, line), label);
}

static void put_links_of_finding(Writer *writer, const Paragraph *paragraph, bool links_to_part)
{
    const Row *cited = paragraph->citation.row;
    const Row *reason = paragraph->finding->reason;
    const Report *report = writer->page->report;
    const char *chart = writer->page->has_histories
                            ? charts_find_anchor(report, paragraph->finding, &writer->arena)
                            : NULL;
    if (chart)
        put(writer, " <a class=\"to-chart\" href=\"#%s\">See the chart</a>", chart);
    if (reason != cited)
        put_link(writer, (Citation){reason, 0}, "reason", "See the reason");
    const Section *section = cited ? cited->table->section : NULL;
    if (links_to_part && section && section->part && has_grids_of(writer->page, section))
        put(writer, " <a class=\"part\" href=\"#%s\">See the part</a>",
            part_anchor(writer, section));
}

static void put_notes(Writer *writer, const Paragraph *paragraph)
{
    static const char *const classes[] = {[NOTE_SOURCE] = "source",
                                          [NOTE_EFFECTS] = "effects",
                                          [NOTE_ADVICE] = "advice",
                                          [NOTE_CELL] = "cell"};
    const char *command =
        paragraph->finding ? explain_command(paragraph->finding, &writer->arena) : NULL;
    for (size_t i = 0; i < paragraph->notes.count; i++) {
        const Note *note = &paragraph->notes.items[i];
        put(writer, "<p class=\"note %s\"><span>%s</span>", classes[note->kind],
            prose(writer, note->text));
        put_link(writer, note->citation, "row", "See the row");
        put(writer, "</p>\n");
    }
    if (command)
        put(writer, "<p class=\"note\">More: <code>%s</code></p>\n", text(writer, command));
}

/* A verdict says its tone itself, and a finding's becomes a badge. */
static void put_paragraph(Writer *writer, const Paragraph *paragraph, bool links_to_part)
{
    put(writer, "<p><span class=\"%s\">%s</span>",
        paragraph->tone ? tone_word(paragraph->tone) : "neutral", prose(writer, paragraph->text));
    put_link(writer, paragraph->citation, "row", "See the row");
    if (paragraph->finding)
        put_links_of_finding(writer, paragraph, links_to_part);
    put(writer, "</p>\n");
    put_notes(writer, paragraph);
}

static void put_list(Writer *writer, const char *title, const char *tag, const Paragraphs *items)
{
    if (items->count == 0)
        return;
    put(writer, "<section class=\"%s\"><h2>%s</h2><%s>\n", title, title, tag);
    for (size_t i = 0; i < items->count; i++) {
        put(writer, "<li>");
        put_paragraph(writer, &items->items[i], true);
    }
    put(writer, "</%s></section>\n", tag);
}

static void put_header(Writer *writer)
{
    const Page *page = writer->page;
    put(writer, "<header>\n<h1>%s</h1>\n", page->title);
    put_list(writer, "Runs", "ul", &page->runs);
    put_list(writer, "Verdict", "ul", &page->verdicts);
    put_list(writer, "Findings", "ol", &page->findings);
    put_list(writer, "Warnings", "ul", &page->warnings);
    put(writer, "</header>\n");
}

/* ---- Tables. The tags of rows and cells stay open, which saves a third of a large page. ---- */

/* report.js sorts by a cell's text if that is a whole number, and otherwise by data-v. */
static void put_sort_value(Writer *writer, const GridCell *cell)
{
    if (isnan(cell->value) || cell->text[strspn(cell->text, "+-,0123456789")] == '\0')
        return;
    if (isinf(cell->value))
        put(writer, " data-v=\"%sInfinity\"", cell->value < 0 ? "-" : "");
    else
        put(writer, " data-v=\"%.*g\"", cell->value == floor(cell->value) ? 17 : 7, cell->value);
}

static void put_line(Writer *writer, const Grid *grid, const GridLine *line)
{
    put(writer, "<tr%s", line->starts_foreign_code ? " class=\"foreign\"" : "");
    if (line_is_cited(writer, line))
        put(writer, " id=\"%s\" tabindex=\"-1\"", line_anchor(writer, line));
    put(writer, ">");
    for (size_t i = 0; i < grid->columns.count; i++) {
        const GridColumn *column = &grid->columns.items[i];
        const GridCell *cell = &line->cells[i];
        bool is_text = i > 0 && column->style != STYLE_NUMBER && *cell->text && !cell->tone;
        if (is_text)
            put(writer, "<td class=\"t%s\"", strlen(cell->text) > LONG_TEXT ? " long" : "");
        else
            put(writer, "<td%s", markup_bar(cell->bar, cell->tone, column->diverges).text);
        if (column->style == STYLE_NUMBER)
            put_sort_value(writer, cell);
        put(writer, ">%s", text(writer, cell->text));
    }
    put(writer, "\n");
}

/* On a narrow screen, report.css moves the column numbered in data-change up beside the name. */
static void put_lines(Writer *writer, const Grid *grid, size_t first, size_t end)
{
    size_t change = 0;
    while (change < grid->columns.count && !grid->columns.items[change].diverges)
        change++;
    put(writer, "<table style=\"--n:%zu\"", grid->columns.count);
    if (change < grid->columns.count)
        put(writer, " data-change=\"%zu\"", change + 1);
    put(writer, "><thead><tr>");
    for (size_t i = 0; i < grid->columns.count; i++) {
        const GridColumn *column = &grid->columns.items[i];
        put(writer, "<th%s>", column->style == STYLE_NUMBER ? "" : " class=\"t\"");
        if (*column->title)
            put(writer, "<button>%s</button>", text(writer, column->title));
    }
    put(writer, "</thead><tbody>\n");
    for (size_t i = first; i < end; i++)
        put_line(writer, grid, &grid->lines.items[i]);
    put(writer, "</table>");
}

static void put_table(Writer *writer, const Grid *grid, bool is_open)
{
    size_t count = grid->lines.count;
    size_t at_once = !is_open ? 0 : count < FIRST_LINES ? count : FIRST_LINES;
    put(writer, "<div class=\"scroll\" tabindex=\"0\">");
    if (at_once)
        put_lines(writer, grid, 0, at_once);
    if (at_once < count) {
        put(writer, "<noscript%s>", at_once ? " class=\"rest\"" : "");
        put_lines(writer, grid, at_once, count);
        put(writer, "</noscript>");
    }
    put(writer, "</div>\n");
}

static void open_fold(Writer *writer, const char *class, const char *anchor, GroupHeading heading,
                      bool open)
{
    put(writer,
        "<details class=\"%s\" id=\"%s\"%s><summary>%s <a href=\"#%s\" tabindex=\"-1\">"
        "<code>%s</code></a></summary>\n",
        class, anchor, open ? " open" : "", text(writer, heading.title), anchor,
        text(writer, heading.id));
}

static void put_remark(Writer *writer, const char *words)
{
    if (words)
        put(writer, "<p>%s</p>\n", prose(writer, prose_of_words(words, &writer->arena)));
}

static void put_grid(Writer *writer, const Grid *grid, bool in_group)
{
    const Table *table = grid->table;
    bool open = (table->spec->main && !in_group) || table_is_cited(writer, table) ||
                writer->page->rendering->selection->about;
    open_fold(writer, "table", table_anchor(writer, table->section, table->id),
              (GroupHeading){table->title, table->id}, open);
    put_remark(writer, table->spec->help);
    picture_add(&writer->out, writer->page->report, table, &writer->arena);
    put_table(writer, grid, open);
    put_remark(writer, grid->left_out);
    put(writer, "</details>\n");
}

/* Returns the end of the group. */
static size_t put_group(Writer *writer, size_t first)
{
    const Grid *grids = writer->page->grids.items;
    size_t end = page_group_end(writer->page, first);
    bool is_group = end - first > 1;
    GroupHeading heading = page_group_heading(writer->page, first, &writer->arena);
    if (is_group)
        open_fold(writer, "group", table_anchor(writer, grids[first].table->section, heading.id),
                  heading, false);
    for (size_t i = first; i < end; i++)
        put_grid(writer, &grids[i], is_group);
    if (is_group)
        put(writer, "</details>\n");
    return end;
}

/* Returns the end of the part's grids. */
static size_t put_part(Writer *writer, size_t first)
{
    const Page *page = writer->page;
    const Section *section = page->grids.items[first].table->section;
    open_fold(writer, "part", part_anchor(writer, section), (GroupHeading){"Part", section->part},
              false);
    put(writer, "<section class=\"Findings\"><ol>\n");
    for (size_t i = 0; i < page->findings.count; i++) {
        const Paragraph *finding = &page->findings.items[i];
        if (finding->citation.row && finding->citation.row->table->section == section) {
            put(writer, "<li value=\"%zu\">", i + 1);
            put_paragraph(writer, finding, false);
        }
    }
    put(writer, "</ol></section>\n");
    while (first < page->grids.count && page->grids.items[first].table->section == section)
        first = put_group(writer, first);
    put(writer, "</details>\n");
    return first;
}

static void put_contents(Writer *writer)
{
    const Page *page = writer->page;
    put(writer, "<nav id=\"contents\" tabindex=\"-1\" aria-label=\"Contents\"><h2>Contents</h2>"
                "<ul>\n");
    if (page->has_histories)
        charts_add_contents(&writer->out, page->report, &writer->arena);
    for (size_t i = 0; i < page->report->part_sections.count; i++) {
        const Section *section = page->report->part_sections.items[i];
        if (has_grids_of(page, section))
            put(writer, "<li><a href=\"#%s\">Part <code>%s</code></a>\n",
                part_anchor(writer, section), text(writer, section->part));
    }
    for (size_t first = 0; first < page->grids.count; first = page_group_end(page, first)) {
        const Section *section = page->grids.items[first].table->section;
        if (section->part)
            break;
        GroupHeading heading = page_group_heading(page, first, &writer->arena);
        put(writer, "<li><a href=\"#%s\">", table_anchor(writer, section, heading.id));
        if (page->report->sections.count > 1)
            put(writer, "%s: ", text(writer, section->schema->name));
        put(writer, "%s</a>\n", text(writer, heading.title));
    }
    put(writer, "</ul></nav>\n");
}

static void put_main(Writer *writer)
{
    const Page *page = writer->page;
    put(writer, "<main>\n");
    if (page->has_histories)
        charts_add(&writer->out, page->report, &writer->arena);
    put_remark(writer, page->legend);
    for (size_t first = 0; first < page->grids.count;)
        first = page->grids.items[first].table->section->part ? put_part(writer, first)
                                                              : put_group(writer, first);
    put_remark(writer, page->closing);
    put(writer, "</main>\n");
}

void write_html(const Page *page, Buffer *into)
{
    Writer writer = {.page = page};
    const Report *report = page->report;
    put(&writer,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
        "style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:\">\n"
        "<link rel=\"icon\" href=\"data:,\">\n<title>%s: %s</title>\n"
        "<style>\n%s</style>\n</head>\n<body>\n"
        "<a class=\"skip\" href=\"#contents\">Skip to the contents</a>\n",
        page->title, text(&writer, report->runs.items[report->runs.count - 1].label), report_css);
    put_header(&writer);
    put_contents(&writer);
    put_main(&writer);
    put(&writer, "<script>\n%s</script>\n</body>\n</html>\n", report_js);
    buffer_add_without_ci_commands(into, buffer_text(&writer.out), MARKUP_BRACKET);
    buffer_release(&writer.out);
    arena_release(&writer.arena);
    free(writer.cited.items);
}
