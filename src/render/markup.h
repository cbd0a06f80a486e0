/* Pieces of HTML. Whatever came from an input passes through one of these on its way into a page.
 * The results live in the arena, or are the argument itself. */
#ifndef VMSTATS_RENDER_MARKUP_H
#define VMSTATS_RENDER_MARKUP_H

#include "vmstats/tables/report.h"

/* For buffer_add_without_ci_commands(). */
#define MARKUP_BRACKET "&#91;"

/* Safe as an element's content, and as an attribute's value in double quotes. */
const char *markup_text(const char *text, Arena *arena);
const char *markup_prose(const char *prose, Arena *arena);

/* Safe as an id and in a link to it, as in "payroll:cpython.families/CALL/miss". It is made of
 * names, so that a link holds from one report to the next. All but `table` may be NULL. */
const char *markup_anchor(const char *part, const char *table, const char *row, const char *column,
                          Arena *arena);

/* The attributes that draw a bar behind a cell, with a space before them. */
Figure markup_bar(double bar, Tone tone, bool diverges);

#endif
