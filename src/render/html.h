/* The parts of the HTML report. Where a function takes an arena, that is for scratch and results.
 */
#ifndef VMSTATS_RENDER_HTML_H
#define VMSTATS_RENDER_HTML_H

#include "page.h"
#include "vmstats/trend/trend.h"

/* ---- markup.c: whatever came from an input passes through one of these on its way in ---- */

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

/* ---- pictures.c ---- */

/* Adds the HTML of the picture that the table declares, if any. */
void picture_add(Buffer *into, const Report *report, const Table *table, Arena *arena);

/* ---- charts.c ---- */

void charts_add(Buffer *into, const Report *report, Arena *arena);
void charts_add_contents(Buffer *into, const Report *report, Arena *arena);

/* The anchor of the chart that a finding is about, or NULL. */
const char *charts_find_anchor(const Report *report, const Finding *finding, Arena *arena);

#endif
