/* A table's picture, made of plain elements that report.css draws. It repeats figures of the table.
 */

#include "html.h"

#include <math.h>

enum { HEAT_MAP_SIDE = 14, MOST_CHANGES = 60, SERIES_COLOURS = 8 };

typedef struct {
    Buffer *out;
    const Report *report;
    const Table *table;
    Arena *arena;
} Canvas;

#define draw(canvas, ...) buffer_format((canvas)->out, __VA_ARGS__)

static void put_label(const Canvas *canvas, const char *class, const char *text)
{
    draw(canvas, "<span class=\"%s\">%s</span>", class, markup_text(text, canvas->arena));
}

static void put_legend_entry(const Canvas *canvas, size_t series, const char *name)
{
    draw(canvas, "<span><i class=\"s%zu\"></i>%s</span>", series % SERIES_COLOURS,
         markup_text(name, canvas->arena));
}

static void put_change_caption(const Canvas *canvas, size_t run, const char *what)
{
    const RunNote *runs = canvas->report->runs.items;
    put_label(canvas, "caption",
              arena_format(canvas->arena, "%s against %s: %s.", runs[run].heading, runs[0].heading,
                           what));
}

static double share_of(const Row *row, size_t run)
{
    return fmax(0, cell_number(&row_cell(row, "share")[run]));
}

static void put_stack(const Canvas *canvas)
{
    const Report *report = canvas->report;
    const Table *table = canvas->table;
    size_t count = table->rows.count < SERIES_COLOURS ? table->rows.count : SERIES_COLOURS;
    for (size_t run = 0; run < report->runs.count; run++) {
        if (report->runs.count > 1)
            put_label(canvas, "label", report->runs.items[run].label);
        draw(canvas, "<div class=\"stack\">");
        for (size_t i = 0; i < count; i++) {
            double share = share_of(table->rows.items[i], run);
            draw(canvas, "<span class=\"s%zu\" style=\"--v:%.4f\">%s</span>", i, share,
                 share >= 0.08 ? markup_text(figure_of_fraction(share).text, canvas->arena) : "");
        }
        draw(canvas, "</div>");
    }
    draw(canvas, "<div class=\"legend\">");
    for (size_t i = 0; i < count; i++)
        put_legend_entry(canvas, i, table->rows.items[i]->key);
    draw(canvas, "</div>");
}

static void put_histogram(const Canvas *canvas)
{
    const Table *table = canvas->table;
    size_t runs = canvas->report->runs.count;
    double tallest = 0;
    for (size_t i = 0; i < table->rows.count * runs; i++)
        tallest = fmax(tallest, share_of(table->rows.items[i / runs], i % runs));
    draw(canvas, "<div class=\"histogram\">");
    for (size_t i = 0; i < table->rows.count && tallest > 0; i++) {
        const Row *row = table->rows.items[i];
        draw(canvas, "<div><p>");
        for (size_t run = 0; run < runs; run++)
            draw(canvas, "<i class=\"s%zu\" style=\"--v:%.3f\"></i>", run % SERIES_COLOURS,
                 share_of(row, run) / tallest);
        draw(canvas, "</p>");
        put_label(canvas, "label", row->key);
        draw(canvas, "</div>");
    }
    draw(canvas, "</div><div class=\"legend\">");
    for (size_t run = 0; run < runs && runs > 1; run++)
        put_legend_entry(canvas, run, canvas->report->runs.items[run].label);
    draw(canvas, "</div>");
}

/* ---- Heat maps ---- */

/* A share or, for a later run, its change. */
static double heat_of(const Row *row, size_t run)
{
    return row ? share_of(row, run) - (run ? share_of(row, 0) : 0) : 0;
}

/* The names along each side of the map, from the largest rows. Both sides keep one order, so that
 * the pairs of a name with itself form the diagonal. */
static void choose_sides(const Canvas *canvas, Strings sides[2])
{
    const Table *table = canvas->table;
    Names all = {0};
    Names chosen[2] = {0};
    for (size_t i = 0; i < table->rows.count; i++) {
        Text halves[2];
        if (!text_split(text_of(table->rows.items[i]->key), table->spec->separator, &halves[0],
                        &halves[1]))
            continue;
        for (size_t side = 0; side < 2; side++) {
            names_intern(&all, halves[side]);
            if (chosen[side].keys.count < HEAT_MAP_SIDE)
                names_intern(&chosen[side], halves[side]);
        }
    }
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; i < all.keys.count; i++) {
            if (names_has(&chosen[side], all.keys.items[i]))
                *LIST_APPEND(sides[side]) = arena_copy(canvas->arena, all.keys.items[i]);
        }
        names_release(&chosen[side]);
    }
    names_release(&all);
}

static void put_heat_grid(const Canvas *canvas, const Strings sides[2], size_t run, double hottest)
{
    const Table *table = canvas->table;
    draw(canvas, "<div class=\"heat\" style=\"--n:%zu\"><b></b>", sides[1].count);
    for (size_t second = 0; second < sides[1].count; second++)
        put_label(canvas, "top", sides[1].items[second]);
    for (size_t first = 0; first < sides[0].count; first++) {
        put_label(canvas, "label", sides[0].items[first]);
        for (size_t second = 0; second < sides[1].count; second++) {
            const char *key = arena_format(canvas->arena, "%s%s%s", sides[0].items[first],
                                           table->spec->separator, sides[1].items[second]);
            double heat = heat_of(table_find_row(table, key), run);
            draw(canvas, "<span class=\"%s\" style=\"--v:%.2f\">", heat < 0 ? "cold" : "hot",
                 sqrt(fabs(heat) / hottest));
            if (fabs(heat) >= 0.0005)
                draw(canvas, run ? "%+.1f" : "%.1f", 100 * heat);
            draw(canvas, "</span>");
        }
    }
    draw(canvas, "</div>");
}

static double hottest_in(const Table *table, size_t run)
{
    double hottest = 0;
    for (size_t i = 0; i < table->rows.count; i++)
        hottest = fmax(hottest, fabs(heat_of(table->rows.items[i], run)));
    return hottest;
}

static void put_heat_maps(const Canvas *canvas)
{
    size_t runs = canvas->report->runs.count;
    size_t first = runs > 1;
    Strings sides[2] = {0};
    choose_sides(canvas, sides);
    double hottest = 0;
    for (size_t run = first; run < runs; run++)
        hottest = fmax(hottest, hottest_in(canvas->table, run));
    for (size_t run = first; run < runs; run++) {
        bool is_blank = hottest_in(canvas->table, run) == 0;
        if (run == 0)
            put_label(canvas, "caption", "From the row to the column, in percent of all.");
        else
            put_change_caption(canvas, run,
                               is_blank ? "no share changed"
                                        : "from the row to the column, the change in share, in "
                                          "points");
        if (!is_blank)
            put_heat_grid(canvas, sides, run, hottest);
    }
    free(sides[0].items);
    free(sides[1].items);
}

/* ---- Changes ---- */

static void put_changes_in(const Canvas *canvas, size_t run)
{
    const Table *table = canvas->table;
    size_t count = table->rows.count < MOST_CHANGES ? table->rows.count : MOST_CHANGES;
    double widest = 0.05;
    for (size_t i = 0; i < count; i++) {
        const Cell *cells = table->rows.items[i]->cells;
        widest = fmax(widest, fabs(grid_change_bar(&cells[0], &cells[run], UNIT_COUNT)));
    }
    put_change_caption(
        canvas, run,
        arena_format(canvas->arena, "the change in %s", table->spec->columns[0].title));
    draw(canvas, "<div class=\"changes\">");
    for (size_t i = 0; i < count; i++) {
        const Row *row = table->rows.items[i];
        double bar = grid_change_bar(&row->cells[0], &row->cells[run], UNIT_COUNT);
        put_label(canvas, "label", row->key);
        draw(canvas, "<span%s></span>", markup_bar(bar / widest, row_tone(row, 0, run), true).text);
        put_label(canvas, "label", figure_of_change(&row->cells[0], &row->cells[run]).text);
    }
    draw(canvas, "</div>");
}

static void put_changes(const Canvas *canvas)
{
    for (size_t run = 1; run < canvas->report->runs.count; run++)
        put_changes_in(canvas, run);
}

void picture_add(Buffer *into, const Report *report, const Table *table, Arena *arena)
{
    static void (*const painters[])(const Canvas *) = {[PICTURE_STACK] = put_stack,
                                                       [PICTURE_HISTOGRAM] = put_histogram,
                                                       [PICTURE_HEAT_MAP] = put_heat_maps,
                                                       [PICTURE_CHANGES] = put_changes};
    Picture picture = table->spec->picture;
    if (picture == PICTURE_NONE || (picture == PICTURE_CHANGES && report->runs.count == 1))
        return;
    /* The table below holds the same figures for a screen reader. */
    buffer_add_string(into, "<figure aria-hidden=\"true\">");
    painters[picture](&(Canvas){into, report, table, arena});
    buffer_add_string(into, "</figure>\n");
}
