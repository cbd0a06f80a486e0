/* A page as GitHub's Markdown, escaped by cmark. cmark has no tables, so those are custom nodes.
 * A custom node's markup goes out verbatim; what came from an input is a text or code node. */
#include "markup.h"
#include "page.h"

#include <cmark.h>

/* ---- Nodes. Each function adds a child to `parent`, which owns it. ---- */

static cmark_node *add(cmark_node *parent, cmark_node_type type)
{
    cmark_node *node = memory_require(cmark_node_new(type));
    cmark_node_append_child(parent, node);
    return node;
}

static cmark_node *add_custom(cmark_node *parent, cmark_node_type type, const char *enter,
                              const char *exit)
{
    cmark_node *node = add(parent, type);
    cmark_node_set_on_enter(node, enter);
    cmark_node_set_on_exit(node, exit);
    return node;
}

static cmark_node *add_inline(cmark_node *parent, const char *enter, const char *exit)
{
    return add_custom(parent, CMARK_NODE_CUSTOM_INLINE, enter, exit);
}

static void add_literal(cmark_node *parent, cmark_node_type type, Text text, const char *pipe)
{
    if (text.size == 0)
        return;
    Buffer literal = {0};
    buffer_add_replacing(&literal, text, "|", pipe);
    cmark_node_set_literal(add(parent, type), literal.bytes);
    buffer_release(&literal);
}

static void add_text(cmark_node *parent, const char *text)
{
    add_literal(parent, CMARK_NODE_TEXT, text_of(text), "|");
}

/* In a code span GitHub sees no mention, issue number, emoji, link or formula. */
static void add_name(cmark_node *parent, Text name, const char *pipe)
{
    /* A code span has no escapes, so a CI command such as ##[error] is split by a comment. */
    const char *start = name.at;
    for (Text before; text_split(name, "[", &before, &name);) {
        if (!text_ends(before, "##") && !text_ends(before, "##vso"))
            continue;
        add_literal(parent, CMARK_NODE_CODE, text_between(start, text_end(before)), pipe);
        add_inline(parent, "<!-- -->", "");
        start = text_end(before);
    }
    add_literal(parent, CMARK_NODE_CODE, text_between(start, text_end(name)), pipe);
}

static void add_prose(cmark_node *parent, const char *prose)
{
    for (Text rest = text_of(prose); rest.size;) {
        ProseKind kind;
        Text piece = prose_take(&rest, &kind);
        if (kind == PROSE_WORDS)
            add_literal(parent, CMARK_NODE_TEXT, piece, "|");
        else
            add_name(parent, piece, "|");
    }
}

static void add_heading(cmark_node *parent, int level, const char *text)
{
    cmark_node *heading = add(parent, CMARK_NODE_HEADING);
    cmark_node_set_heading_level(heading, level);
    add_text(heading, text);
}

static cmark_node *add_list(cmark_node *parent, cmark_list_type type)
{
    cmark_node *list = add(parent, CMARK_NODE_LIST);
    cmark_node_set_list_type(list, type);
    cmark_node_set_list_start(list, 1);
    cmark_node_set_list_tight(list, 1);
    return list;
}

/* ---- Paragraphs ---- */

static void add_paragraph(cmark_node *parent, const Paragraph *paragraph, bool strong)
{
    cmark_node *node = add(parent, CMARK_NODE_PARAGRAPH);
    if (paragraph->finding && paragraph->tone) {
        add_text(add(node, CMARK_NODE_STRONG), tone_word(paragraph->tone));
        add_text(node, ": ");
    }
    add_prose(strong ? add(node, CMARK_NODE_STRONG) : node, paragraph->text);
    cmark_node *notes = paragraph->notes.count ? add_list(parent, CMARK_BULLET_LIST) : NULL;
    for (size_t i = 0; i < paragraph->notes.count; i++)
        add_prose(add(add(notes, CMARK_NODE_ITEM), CMARK_NODE_PARAGRAPH),
                  paragraph->notes.items[i].text);
}

static void add_paragraphs(cmark_node *parent, const char *title, const Paragraphs *items,
                           cmark_list_type type)
{
    if (items->count == 0)
        return;
    if (title)
        add_heading(parent, 3, title);
    cmark_node *list = add_list(parent, type);
    for (size_t i = 0; i < items->count; i++)
        add_paragraph(add(list, CMARK_NODE_ITEM), &items->items[i], false);
}

static void add_remark(cmark_node *parent, const char *text)
{
    if (text)
        add_text(add(parent, CMARK_NODE_PARAGRAPH), text);
}

/* ---- Tables ---- */

/* A text that reads as a sentence is set as one; nothing in it could act as markup. */
static bool is_mere_words(const char *text)
{
    return strchr(text, ' ') &&
           text[strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ ,;'")] == '\0';
}

/* A pipe ends a GitHub table's cell even inside a code span. */
static void add_cell(cmark_node *row, const char *text, bool is_name)
{
    cmark_node *cell = add_inline(row, " ", " |");
    if (is_name)
        add_name(cell, text_of(text), "\\|");
    else
        add_text(cell, text);
}

static void add_table(cmark_node *parent, const Grid *grid)
{
    const GridColumn *columns = grid->columns.items;
    cmark_node *table = add_custom(parent, CMARK_NODE_CUSTOM_BLOCK, "", "");
    cmark_node *head = add_inline(table, "|", "\n");
    cmark_node *rule = add_inline(table, "|", "\n");
    for (size_t i = 0; i < grid->columns.count; i++) {
        add_cell(head, columns[i].title, columns[i].title_is_name);
        add_inline(rule, columns[i].style == STYLE_NUMBER ? " --:" : " :--", " |");
    }
    for (size_t line = 0; line < grid->lines.count; line++) {
        cmark_node *row = add_inline(table, "|", "\n");
        for (size_t i = 0; i < grid->columns.count; i++) {
            const char *text = grid->lines.items[line].cells[i].text;
            add_cell(row, text, columns[i].style == STYLE_NAME && (i == 0 || !is_mere_words(text)));
        }
    }
}

/* Markdown is not read inside <summary>, and a table only after a blank line. */
static cmark_node *add_fold(cmark_node *parent, bool open, GroupHeading heading, Arena *arena)
{
    Buffer enter = {0};
    const char *markup = arena_format(arena, "<details%s><summary>%s <code>%s</code></summary>\n\n",
                                      open ? " open" : "", markup_text(heading.title, arena),
                                      markup_text(heading.id, arena));
    buffer_add_without_ci_commands(&enter, text_of(markup), MARKUP_BRACKET);
    return add_custom(parent, CMARK_NODE_CUSTOM_BLOCK, buffer_move_to(&enter, arena), "</details>");
}

static void add_grid(cmark_node *parent, const Page *page, const Grid *grid, Arena *arena)
{
    const Table *table = grid->table;
    if (page->view == VIEW_BRIEF) {
        add_table(parent, grid);
        return;
    }
    bool open = table->spec == table->section->schema->tables || page->rendering->selection->about;
    cmark_node *fold = add_fold(parent, open, (GroupHeading){table->title, table->id}, arena);
    add_prose(add(fold, CMARK_NODE_PARAGRAPH), prose_of_words(table->spec->help, arena));
    add_table(fold, grid);
    add_remark(fold, grid->left_out);
}

static void add_grids(cmark_node *parent, const Page *page, Arena *arena)
{
    for (size_t first = 0, end = 0; first < page->grids.count; first = end) {
        end = page_group_end(page, first);
        cmark_node *group =
            end - first == 1
                ? parent
                : add_fold(parent, false, page_group_heading(page, first, arena), arena);
        for (size_t i = first; i < end; i++)
            add_grid(group, page, &page->grids.items[i], arena);
    }
}

void write_markdown(const Page *page, Buffer *into)
{
    Arena arena = {0};
    cmark_node *document = memory_require(cmark_node_new(CMARK_NODE_DOCUMENT));
    add_heading(document, 2, page->title);
    add_paragraphs(document, NULL, &page->runs, CMARK_BULLET_LIST);
    for (size_t i = 0; i < page->verdicts.count; i++)
        add_paragraph(document, &page->verdicts.items[i],
                      i == 0 || page->verdicts.items[i].text == page->report->verdict);
    add_paragraphs(document, "Findings", &page->findings, CMARK_ORDERED_LIST);
    add_paragraphs(document, "Warnings", &page->warnings, CMARK_BULLET_LIST);
    for (size_t i = 0; i < page->histories.count; i++) {
        add_heading(document, 3, page->histories.items[i].title);
        add_table(document, &page->histories.items[i]);
        add_remark(document, page->histories.items[i].left_out);
    }
    add_grids(document, page, &arena);
    add_remark(document, page->legend);
    add_remark(document, page->closing);

    /* A width other than 0 would wrap the rows of tables. */
    char *text = memory_require(cmark_render_commonmark(document, CMARK_OPT_DEFAULT, 0));
    buffer_add_string(into, text);
    free(text);
    cmark_node_free(document);
    arena_release(&arena);
}
