#include "tree.h"

cmark_node *tree_add(cmark_node *parent, cmark_node_type type)
{
    cmark_node *node = memory_require(cmark_node_new(type));
    cmark_node_append_child(parent, node);
    return node;
}

static cmark_node *set_markup(cmark_node *node, const char *exit, const char *enter,
                              va_list arguments) PRINTF_LIKE(3, 0);

static cmark_node *set_markup(cmark_node *node, const char *exit, const char *enter,
                              va_list arguments)
{
    Buffer markup = {0};
    buffer_vformat(&markup, enter, arguments);
    cmark_node_set_on_enter(node, buffer_string(&markup));
    cmark_node_set_on_exit(node, exit);
    buffer_release(&markup);
    return node;
}

cmark_node *tree_add_block(cmark_node *parent, const char *exit, const char *enter, ...)
{
    va_list arguments;
    va_start(arguments, enter);
    cmark_node *node =
        set_markup(tree_add(parent, CMARK_NODE_CUSTOM_BLOCK), exit, enter, arguments);
    va_end(arguments);
    return node;
}

cmark_node *tree_add_inline(cmark_node *parent, const char *exit, const char *enter, ...)
{
    va_list arguments;
    va_start(arguments, enter);
    cmark_node *node =
        set_markup(tree_add(parent, CMARK_NODE_CUSTOM_INLINE), exit, enter, arguments);
    va_end(arguments);
    return node;
}

/* `from` and `to` name a replacement to make on the way. */
static void add_literal(cmark_node *parent, cmark_node_type type, Text text, const char *from,
                        const char *to)
{
    if (text.size == 0)
        return;
    Buffer literal = {0};
    if (from)
        buffer_add_replacing(&literal, text, from, to);
    else
        buffer_add(&literal, text);
    cmark_node_set_literal(tree_add(parent, type), literal.bytes);
    buffer_release(&literal);
}

void tree_add_text(cmark_node *parent, Text text)
{
    add_literal(parent, CMARK_NODE_TEXT, text, NULL, NULL);
}

void tree_add_name(cmark_node *parent, Text name, Format format, bool in_table)
{
    /* A pipe ends a GitHub table's cell even inside a code span. */
    const char *pipe = format == FORMAT_MARKDOWN && in_table ? "|" : NULL;

    /* A code span has no escapes, so a CI command such as ##[error] is split by a comment. */
    const char *start = name.at;
    for (Text before; format == FORMAT_MARKDOWN && text_split(name, "[", &before, &name);) {
        if (!text_ends(before, "##") && !text_ends(before, "##vso"))
            continue;
        add_literal(parent, CMARK_NODE_CODE, text_between(start, text_end(before)), pipe, "\\|");
        tree_add_inline(parent, "", "<!-- -->");
        start = text_end(before);
    }
    add_literal(parent, CMARK_NODE_CODE, text_between(start, text_end(name)), pipe, "\\|");
}

void tree_add_prose(cmark_node *parent, const char *prose, Format format)
{
    for (Text rest = text_of(prose); rest.size;) {
        ProseKind kind;
        Text piece = prose_take(&rest, &kind);
        if (kind == PROSE_WORDS)
            tree_add_text(parent, piece);
        else
            tree_add_name(parent, piece, format, false);
    }
}
