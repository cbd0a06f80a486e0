/* Pictures made of plain elements, which report.css draws. Each repeats figures of its table. */
#include "tree.h"

#include <math.h>
#include <stdio.h>

enum { HEAT_MAP_SIDE = 14, MOST_CHANGES = 60, SERIES_COLOURS = 8 };

Figure bar_attributes(double bar, Tone tone, bool diverges)
{
    /* Most rows of a long table are too small to show, and would only make the page heavy. */
    Figure attributes = {""};
    if (fabs(bar) >= 0.005)
        snprintf(attributes.text, sizeof attributes.text, " class=\"%s%s%s\" style=\"--v:%.2f\"",
                 diverges ? "swing" : "bar", tone ? " " : "", tone_word(tone), bar);
    else if (tone != TONE_NEUTRAL)
        snprintf(attributes.text, sizeof attributes.text, " class=\"%s\"", tone_word(tone));
    return attributes;
}

static void add_label(cmark_node *parent, const char *class, const char *text)
{
    tree_add_text(tree_add_inline(parent, "</span>", "<span class=\"%s\">", class), text_of(text));
}

static double share_of(const Row *row, size_t run)
{
    return fmax(0, cell_number(&row_cell(row, "share")[run]));
}

static void add_legend_entry(cmark_node *legend, size_t series, const char *name)
{
    tree_add_text(tree_add_inline(legend, "</span>", "<span><i class=\"s%zu\"></i>", series),
                  text_of(name));
}

static void add_stack(cmark_node *figure, const Report *report, const Table *table)
{
    size_t count = table->rows.count < SERIES_COLOURS ? table->rows.count : SERIES_COLOURS;
    for (size_t run = 0; run < report->runs.count; run++) {
        if (report->runs.count > 1)
            add_label(figure, "label", report->runs.items[run].label);
        cmark_node *stack = tree_add_inline(figure, "</div>", "<div class=\"stack\">");
        for (size_t i = 0; i < count; i++) {
            double share = share_of(table->rows.items[i], run);
            cmark_node *part = tree_add_inline(
                stack, "</span>", "<span class=\"s%zu\" style=\"--v:%.4f\">", i, share);
            if (share >= 0.08)
                tree_add_text(part, text_of(figure_of_fraction(share).text));
        }
    }
    cmark_node *legend = tree_add_inline(figure, "</div>", "<div class=\"legend\">");
    for (size_t i = 0; i < count; i++)
        add_legend_entry(legend, i, table->rows.items[i]->key);
}

static void add_histogram(cmark_node *figure, const Report *report, const Table *table)
{
    size_t runs = report->runs.count;
    double tallest = 0;
    for (size_t i = 0; i < table->rows.count * runs; i++)
        tallest = fmax(tallest, share_of(table->rows.items[i / runs], i % runs));
    cmark_node *histogram = tree_add_inline(figure, "</div>", "<div class=\"histogram\">");
    for (size_t i = 0; i < table->rows.count && tallest > 0; i++) {
        const Row *row = table->rows.items[i];
        cmark_node *bucket = tree_add_inline(histogram, "</div>", "<div>");
        cmark_node *columns = tree_add_inline(bucket, "</p>", "<p>");
        for (size_t run = 0; run < runs; run++)
            tree_add_inline(columns, "</i>", "<i class=\"s%zu\" style=\"--v:%.3f\">",
                            run % SERIES_COLOURS, share_of(row, run) / tallest);
        add_label(bucket, "label", row->key);
    }
    cmark_node *legend = tree_add_inline(figure, "</div>", "<div class=\"legend\">");
    for (size_t run = 0; run < runs && runs > 1; run++)
        add_legend_entry(legend, run % SERIES_COLOURS, report->runs.items[run].label);
}

/* A share or, in a comparison, its change in the last run. */
static double heat_of(const Row *row)
{
    size_t last = row->table->section->run_count - 1;
    return share_of(row, last) - (last ? share_of(row, 0) : 0);
}

static void add_heat_cell(cmark_node *map, const Row *row, double hottest)
{
    double heat = row ? heat_of(row) : 0;
    cmark_node *cell = tree_add_inline(map, "</span>", "<span class=\"%s\" style=\"--v:%.2f\">",
                                       heat < 0 ? "cold" : "hot", sqrt(fabs(heat) / hottest));
    if (row && fabs(heat) >= 0.0005) {
        char text[sizeof "-100.0"];
        snprintf(text, sizeof text, row->table->section->run_count > 1 ? "%+.1f" : "%.1f",
                 100 * heat);
        tree_add_text(cell, text_of(text));
    }
}

static void add_heat_map(cmark_node *figure, const Report *report, const Table *table)
{
    Names sides[2] = {0};
    double hottest = 1e-9;
    for (size_t i = 0; i < table->rows.count; i++) {
        Text halves[2];
        if (!text_split(text_of(table->rows.items[i]->key), table->spec->separator, &halves[0],
                        &halves[1]))
            continue;
        hottest = fmax(hottest, fabs(heat_of(table->rows.items[i])));
        for (size_t side = 0; side < 2; side++) {
            if (sides[side].keys.count < HEAT_MAP_SIDE)
                names_intern(&sides[side], halves[side]);
        }
    }
    cmark_node *map = tree_add_inline(
        figure, "</div>", "<div class=\"heat\" style=\"--n:%zu\"><b></b>", sides[1].keys.count);
    for (size_t second = 0; second < sides[1].keys.count; second++)
        add_label(map, "top", sides[1].keys.items[second].at);
    Buffer key = {0};
    for (size_t first = 0; first < sides[0].keys.count; first++) {
        add_label(map, "label", sides[0].keys.items[first].at);
        for (size_t second = 0; second < sides[1].keys.count; second++) {
            buffer_truncate(&key, 0);
            buffer_format(&key, "%s%s%s", sides[0].keys.items[first].at, table->spec->separator,
                          sides[1].keys.items[second].at);
            add_heat_cell(map, table_find_row(table, key.bytes), hottest);
        }
    }
    add_label(figure, "legend",
              report->runs.count > 1 ? "From the row to the column: the change in share, in points."
                                     : "From the row to the column, in percent of all.");
    buffer_release(&key);
    names_release(&sides[0]);
    names_release(&sides[1]);
}

static void add_changes(cmark_node *figure, const Report *report, const Table *table)
{
    size_t last = report->runs.count - 1;
    size_t count = table->rows.count < MOST_CHANGES ? table->rows.count : MOST_CHANGES;
    double widest = 1e-9;
    for (size_t i = 0; i < count; i++) {
        const Cell *cells = table->rows.items[i]->cells;
        widest = fmax(widest, fabs(grid_change_bar(&cells[0], &cells[last], UNIT_COUNT)));
    }
    cmark_node *list = tree_add_inline(figure, "</div>", "<div class=\"changes\">");
    for (size_t i = 0; i < count; i++) {
        const Row *row = table->rows.items[i];
        double bar = grid_change_bar(&row->cells[0], &row->cells[last], UNIT_COUNT);
        add_label(list, "label", row->key);
        tree_add_inline(
            list, "</span>", "<span%s>",
            bar_attributes(bar / fmax(widest, 0.05), tone_of(row_better(row, 0), bar), true).text);
        add_label(list, "label", figure_of_change(&row->cells[0], &row->cells[last]).text);
    }
    Buffer caption = {0};
    buffer_format(&caption, "The change in %s.", table->spec->columns[0].title);
    add_label(figure, "legend", caption.bytes);
    buffer_release(&caption);
}

void tree_add_picture(cmark_node *parent, const Report *report, const Table *table)
{
    static void (*const painters[])(cmark_node *, const Report *,
                                    const Table *) = {[PICTURE_STACK] = add_stack,
                                                      [PICTURE_HISTOGRAM] = add_histogram,
                                                      [PICTURE_HEAT_MAP] = add_heat_map,
                                                      [PICTURE_CHANGES] = add_changes};
    Picture picture = table->spec->picture;
    if (picture == PICTURE_NONE || (picture == PICTURE_CHANGES && report->runs.count == 1))
        return;
    /* The table below holds the same figures for a screen reader. */
    painters[picture](tree_add_block(parent, "</figure>", "<figure aria-hidden=\"true\">"), report,
                      table);
}
