/* Building the cmark tree from which both Markdown and HTML are rendered. cmark has no tables, so
 * those are custom nodes. A custom node's markup goes out verbatim: it holds only our constants
 * and numbers, and whatever came from an input is a text or code node inside it.
 * Every function adds a child to `parent`, which owns it. */
#ifndef VMSTATS_RENDER_TREE_H
#define VMSTATS_RENDER_TREE_H

#include "page.h"

#include <cmark.h>

cmark_node *tree_add(cmark_node *parent, cmark_node_type type);

/* `enter` is a format for the opening markup. */
cmark_node *tree_add_block(cmark_node *parent, const char *exit, const char *enter, ...)
    PRINTF_LIKE(3, 4);
cmark_node *tree_add_inline(cmark_node *parent, const char *exit, const char *enter, ...)
    PRINTF_LIKE(3, 4);

void tree_add_text(cmark_node *parent, Text text);

/* In a code span, where GitHub sees no mention, issue number, emoji, link or formula. */
void tree_add_name(cmark_node *parent, Text name, Format format, bool in_table);
void tree_add_prose(cmark_node *parent, const char *prose, Format format);

/* ---- pictures.c ---- */

/* Adds the picture that the table declares, if any. For HTML only. */
void tree_add_picture(cmark_node *parent, const Report *report, const Table *table);

/* The attributes that draw a bar behind a cell, with a space before them. */
Figure bar_attributes(double bar, Tone tone, bool diverges);

#endif
