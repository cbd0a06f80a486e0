/* A page as one document tree. Markdown and HTML differ in the markup of its custom nodes, and
 * HTML also gets links, pictures and a table of contents. */
#include "tree.h"

/* The Makefile makes these of report.css and report.js. */
extern const char report_css[], report_js[];

typedef struct {
    const Page *page;
    Format format;
    bool is_html;
    LIST(const Row *) cited; /* a row's anchor is its place in this list */
} Writer;

static size_t anchor_of(const Writer *writer, const Row *row)
{
    for (size_t i = 0; i < writer->cited.count; i++) {
        if (writer->cited.items[i] == row)
            return i + 1;
    }
    return 0;
}

static bool is_cited(const Writer *writer, const Table *table)
{
    for (size_t i = 0; i < writer->cited.count; i++) {
        if (writer->cited.items[i]->table == table)
            return true;
    }
    return false;
}

static bool is_on_page(const Page *page, const Row *row)
{
    for (size_t number = 0; number < page->grids.count; number++) {
        const Grid *grid = &page->grids.items[number];
        for (size_t i = 0; grid->table == row->table && i < grid->lines.count; i++) {
            if (grid->lines.items[i].row == row)
                return true;
        }
    }
    return false;
}

static void add_heading(cmark_node *parent, int level, const char *text)
{
    cmark_node *heading = tree_add(parent, CMARK_NODE_HEADING);
    cmark_node_set_heading_level(heading, level);
    tree_add_text(heading, text_of(text));
}

/* A verdict says its tone itself. A finding's is a badge in HTML, and a word in Markdown. */
static void add_paragraph(Writer *writer, cmark_node *parent, const Paragraph *paragraph,
                          bool strong)
{
    const char *tone = tone_word(paragraph->tone);
    cmark_node *node = tree_add(parent, CMARK_NODE_PARAGRAPH);
    if (writer->is_html) {
        node = tree_add_inline(node, "</span>", "<span class=\"%s\">", *tone ? tone : "neutral");
    } else if (*tone && cmark_node_get_type(parent) == CMARK_NODE_ITEM) {
        tree_add_text(tree_add(node, CMARK_NODE_STRONG), text_of(tone));
        tree_add_text(node, text_of(": "));
    }
    tree_add_prose(strong ? tree_add(node, CMARK_NODE_STRONG) : node, paragraph->text,
                   writer->format);
    if (!writer->is_html || !paragraph->row || !is_on_page(writer->page, paragraph->row))
        return;
    if (!anchor_of(writer, paragraph->row))
        *LIST_APPEND(writer->cited) = paragraph->row;
    tree_add_text(
        tree_add_inline(node, "</a>", " <a href=\"#row-%zu\">", anchor_of(writer, paragraph->row)),
        text_of("See\u00a0the\u00a0row"));
}

static void add_list(Writer *writer, cmark_node *parent, const char *title, const Paragraphs *items,
                     cmark_list_type type)
{
    if (items->count == 0)
        return;
    if (writer->is_html)
        parent =
            tree_add_block(parent, "</section>", "<section class=\"%s\">", title ? title : "Runs");
    if (title)
        add_heading(parent, writer->is_html ? 2 : 3, title);
    cmark_node *list = tree_add(parent, CMARK_NODE_LIST);
    cmark_node_set_list_type(list, type);
    cmark_node_set_list_start(list, 1);
    cmark_node_set_list_tight(list, 1);
    for (size_t i = 0; i < items->count; i++)
        add_paragraph(writer, tree_add(list, CMARK_NODE_ITEM), &items->items[i], false);
}

/* A text that reads as a sentence is set as one; nothing in it could act as markup. */
static bool is_mere_words(const char *text)
{
    return strchr(text, ' ') &&
           text[strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ ,;'")] == '\0';
}

static void add_content(const Writer *writer, cmark_node *cell, const char *text, bool is_name)
{
    if (is_name && !writer->is_html)
        tree_add_name(cell, text_of(text), writer->format, true);
    else
        tree_add_text(cell, text_of(text));
}

/* HTML lets the tags of rows and cells stay open, which saves a third of a large page. */
static void add_line(const Writer *writer, cmark_node *table, const Grid *grid, size_t number)
{
    const GridLine *line = &grid->lines.items[number];
    size_t anchor = number == 0 || line[-1].row != line->row ? anchor_of(writer, line->row) : 0;
    cmark_node *row =
        !writer->is_html ? tree_add_inline(table, "\n", "|")
        : anchor ? tree_add_inline(table, "\n", "<tr id=\"row-%zu\" tabindex=\"-1\">", anchor)
                 : tree_add_inline(table, "\n", "<tr>");
    for (size_t i = 0; i < grid->columns.count; i++) {
        const GridColumn *column = &grid->columns.items[i];
        const GridCell *cell = &line->cells[i];
        Figure attributes = bar_attributes(cell->bar, cell->tone, column->diverges);
        bool needs_class =
            i > 0 && column->style != STYLE_NUMBER && *cell->text && cell->tone == TONE_NEUTRAL;
        cmark_node *node =
            writer->is_html
                ? tree_add_inline(row, "", "<td%s>", needs_class ? " class=\"t\"" : attributes.text)
                : tree_add_inline(row, " |", " ");
        add_content(writer, node, cell->text,
                    column->style == STYLE_NAME && (i == 0 || !is_mere_words(cell->text)));
    }
}

static void add_table(const Writer *writer, cmark_node *parent, const Grid *grid)
{
    bool html = writer->is_html;
    cmark_node *table = html ? tree_add_block(parent, "</tbody></table></div>",
                                              "<div class=\"scroll\" tabindex=\"0\"><table>")
                             : tree_add_block(parent, "", "%s", "");
    cmark_node *head = html ? tree_add_inline(table, "</thead><tbody>\n", "<thead><tr>")
                            : tree_add_inline(table, "\n", "|");
    for (size_t i = 0; i < grid->columns.count; i++) {
        const GridColumn *column = &grid->columns.items[i];
        cmark_node *cell =
            html ? tree_add_inline(head, "", "<th%s>",
                                   column->style == STYLE_NUMBER ? "" : " class=\"t\"")
                 : tree_add_inline(head, " |", " ");
        add_content(writer, cell, column->title, column->title_is_name);
    }
    cmark_node *rule = html ? NULL : tree_add_inline(table, "\n", "|");
    for (size_t i = 0; rule && i < grid->columns.count; i++)
        tree_add_inline(rule, " |", grid->columns.items[i].style == STYLE_NUMBER ? " --:" : " :--");
    for (size_t i = 0; i < grid->lines.count; i++)
        add_line(writer, table, grid, i);
}

/* Markdown is not read inside <summary>, so this is the one place that escapes HTML by hand. */
static const char *escaped(const char *text, Buffer *into)
{
    for (buffer_truncate(into, 0); *text; text++) {
        if (strchr("<>&\"", *text))
            buffer_format(into, "&#%d;", *text);
        else
            buffer_add(into, (Text){text, 1});
    }
    return buffer_string(into);
}

/* In Markdown, the table is only read as one after a blank line. */
static cmark_node *add_fold(const Writer *writer, cmark_node *parent, size_t number, bool open,
                            const char *title, const char *id)
{
    Buffer escapes[2] = {0};
    Buffer anchor = {0};
    if (writer->is_html && number)
        buffer_format(&anchor, " id=\"table-%zu\"", number);
    cmark_node *fold =
        tree_add_block(parent, "</details>", "<details%s%s><summary>%s <code>%s</code></summary>%s",
                       buffer_string(&anchor), open ? " open" : "", escaped(title, &escapes[0]),
                       escaped(id, &escapes[1]), writer->is_html ? "" : "\n\n");
    buffer_release(&escapes[0]);
    buffer_release(&escapes[1]);
    buffer_release(&anchor);
    return fold;
}

static void add_grid(const Writer *writer, cmark_node *parent, size_t number)
{
    const Grid *grid = &writer->page->grids.items[number];
    const Table *table = grid->table;
    bool open = writer->is_html ? table->spec->main || is_cited(writer, table)
                                : table->spec == table->section->schema->tables;
    cmark_node *fold = add_fold(writer, parent, number + 1, open, table->title, table->id);
    tree_add_text(tree_add(fold, CMARK_NODE_PARAGRAPH), text_of(table->spec->help));
    if (writer->is_html)
        tree_add_picture(fold, writer->page->report, table);
    add_table(writer, fold, grid);
    if (grid->left_out)
        tree_add_text(tree_add(fold, CMARK_NODE_PARAGRAPH), text_of(grid->left_out));
}

/* The end of the grids that are made from one spec, as those for each opcode are. */
static size_t group_end(const Page *page, size_t first)
{
    size_t end = first + 1;
    while (end < page->grids.count &&
           page->grids.items[end].table->spec == page->grids.items[first].table->spec)
        end++;
    return end;
}

static const char *group_title(const Page *page, size_t first, Buffer *into)
{
    const Table *table = page->grids.items[first].table;
    size_t count = group_end(page, first) - first;
    buffer_truncate(into, 0);
    if (count > 1)
        buffer_format(into, "%s\u2026 (%zu tables)", table->spec->title, count);
    return count > 1 ? buffer_string(into) : table->title;
}

static void add_grids(const Writer *writer, cmark_node *parent)
{
    const Page *page = writer->page;
    Buffer title = {0};
    Buffer id = {0};
    for (size_t first = 0, end = 0; first < page->grids.count; first = end) {
        const Table *table = page->grids.items[first].table;
        end = group_end(page, first);
        buffer_truncate(&id, 0);
        buffer_format(&id, "%s.%s", table->section->schema->id, table->spec->id);
        cmark_node *group = end - first == 1 ? parent
                                             : add_fold(writer, parent, 0, false,
                                                        group_title(page, first, &title), id.bytes);
        for (size_t i = first; i < end; i++)
            add_grid(writer, group, i);
    }
    buffer_release(&title);
    buffer_release(&id);
}

static void add_contents(const Page *page, cmark_node *parent)
{
    cmark_node *nav = tree_add_block(parent, "</nav>", "<nav aria-label=\"Contents\">");
    add_heading(nav, 2, "Contents");
    cmark_node *list = tree_add_block(nav, "</ul>", "<ul>");
    Buffer title = {0};
    for (size_t first = 0; first < page->grids.count; first = group_end(page, first)) {
        cmark_node *link =
            tree_add_inline(list, "</a></li>\n", "<li><a href=\"#table-%zu\">", first + 1);
        if (page->report->sections.count > 1) {
            tree_add_text(link, text_of(page->grids.items[first].table->section->schema->name));
            tree_add_text(link, text_of(": "));
        }
        tree_add_text(link, text_of(group_title(page, first, &title)));
    }
    buffer_release(&title);
}

static cmark_node *build(Writer *writer)
{
    const Page *page = writer->page;
    cmark_node *document = memory_require(cmark_node_new(CMARK_NODE_DOCUMENT));
    cmark_node *top =
        writer->is_html ? tree_add_block(document, "</header>", "<header>") : document;
    add_heading(top, writer->is_html ? 1 : 2, page->title);
    add_list(writer, top, NULL, &page->runs, CMARK_BULLET_LIST);
    cmark_node *verdicts = writer->is_html && page->verdicts.count
                               ? tree_add_block(top, "</section>", "<section class=\"Verdict\">")
                               : top;
    for (size_t i = 0; i < page->verdicts.count; i++)
        add_paragraph(writer, verdicts, &page->verdicts.items[i],
                      i == 0 || page->verdicts.items[i].text == page->report->verdict);
    add_list(writer, top, "Findings", &page->findings, CMARK_ORDERED_LIST);
    add_list(writer, top, "Warnings", &page->warnings, CMARK_BULLET_LIST);

    cmark_node *main = writer->is_html ? tree_add_block(document, "</main>", "<main>") : document;
    add_grids(writer, main);
    if (page->closing)
        tree_add_text(tree_add(main, CMARK_NODE_PARAGRAPH), text_of(page->closing));
    if (writer->is_html)
        add_contents(page, document);
    return document;
}

static void write_html(const Page *page, const char *body, Buffer *into)
{
    Buffer label = {0};
    Buffer whole = {0};
    buffer_format(&whole,
                  "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                  "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                  "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                  "style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:\">\n"
                  "<link rel=\"icon\" href=\"data:,\">\n<title>%s: %s</title>\n"
                  "<style>\n%s</style>\n</head>\n<body>\n",
                  page->title,
                  escaped(page->report->runs.items[page->report->runs.count - 1].label, &label),
                  report_css);
    buffer_add_string(&whole, body);
    buffer_format(&whole, "<script>\n%s</script>\n</body>\n</html>\n", report_js);
    buffer_add_without_ci_commands(into, buffer_text(&whole), "&#91;");
    buffer_release(&label);
    buffer_release(&whole);
}

void render_document(const Page *page, Format format, Buffer *into)
{
    Writer writer = {.page = page, .format = format, .is_html = format == FORMAT_HTML};
    cmark_node *document = build(&writer);
    /* A width other than 0 would wrap the rows of tables. */
    char *text =
        memory_require(writer.is_html ? cmark_render_html(document, CMARK_OPT_DEFAULT)
                                      : cmark_render_commonmark(document, CMARK_OPT_DEFAULT, 0));
    if (writer.is_html)
        write_html(page, text, into);
    else
        buffer_add_string(into, text);
    free(text);
    cmark_node_free(document);
    free(writer.cited.items);
}
