/* Fits a grid to the width without losing a figure: a long key or text gets lines of its own,
 * and columns that do not fit beside the keys continue in a second band below. */
#include "terminal.h"

#include <math.h>

enum {
    INDENT = 2,
    GAP = 2,
    NARROWEST_KEY = 16,
    NARROWEST_TEXT = 24,
    LONGEST_TITLE = 24,
    NARROWEST_BAR = 6,
    WIDEST_BAR = 20,
};

typedef struct {
    Terminal *terminal;
    const Grid *grid;
    bool brief;
    size_t *widths;
    size_t first, end; /* the band's columns, after the keys */
    size_t bar_column, bar_width;
} Band;

static bool is_free_text(const Grid *grid, size_t column)
{
    return column >= grid->key_columns && grid->columns.items[column].style != STYLE_NUMBER &&
           *grid->columns.items[column].title;
}

static size_t *measure(const Grid *grid, size_t page_width)
{
    size_t *widths = memory_new(grid->columns.count, sizeof *widths);
    size_t others = INDENT;
    for (size_t column = 0; column < grid->columns.count; column++) {
        size_t title = terminal_width_of(grid->columns.items[column].title);
        widths[column] = title < LONGEST_TITLE ? title : LONGEST_TITLE;
        for (size_t line = 0; line < grid->lines.count; line++) {
            size_t width = terminal_width_of(grid->lines.items[line].cells[column].text);
            widths[column] = width > widths[column] ? width : widths[column];
        }
        if (column > 0 && !is_free_text(grid, column))
            others += GAP + widths[column];
    }
    size_t room = others + NARROWEST_KEY < page_width ? page_width - others : page_width / 3;
    widths[0] = widths[0] < room ? widths[0] : room;
    return widths;
}

static size_t keys_end(const Band *band)
{
    return INDENT + band->widths[0] + (band->grid->key_columns > 1 ? GAP + band->widths[1] : 0);
}

/* "better" or "worse" has no title, and must stay beside its change. */
static size_t width_of_remark(const Band *band, size_t column)
{
    const Grid *grid = band->grid;
    bool is_remark = column < grid->columns.count && !*grid->columns.items[column].title;
    return is_remark ? GAP + band->widths[column] : 0;
}

/* Takes the next columns that fit. Texts always come along, as they can move below their line. */
static void choose_columns(Band *band)
{
    const Grid *grid = band->grid;
    size_t page_width = band->terminal->rendering->width;
    size_t used = keys_end(band);
    band->bar_column = SIZE_MAX;
    for (band->first = band->end; band->end < grid->columns.count; band->end++) {
        size_t needed = GAP + band->widths[band->end];
        if (used + needed + width_of_remark(band, band->end + 1) > page_width &&
            band->end > band->first && !is_free_text(grid, band->end))
            break;
        used += needed;
        for (size_t line = 0; line < grid->lines.count && band->bar_column == SIZE_MAX; line++)
            band->bar_column =
                grid->lines.items[line].cells[band->end].bar != 0 ? band->end : SIZE_MAX;
    }
    size_t room = used + GAP < page_width ? page_width - used - GAP : 0;
    bool has_bars =
        band->terminal->rendering->bars && band->bar_column != SIZE_MAX && room >= NARROWEST_BAR;
    band->bar_width = !has_bars ? 0 : room < WIDEST_BAR ? room : WIDEST_BAR;
}

static void write_bar(const Band *band, const GridCell *cell)
{
    static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    Terminal *terminal = band->terminal;
    Buffer bar = {0};
    size_t half = band->bar_width / 2;
    if (!band->grid->columns.items[band->bar_column].diverges) {
        size_t length = (size_t)lround(fabs(cell->bar) * (double)band->bar_width * 8);
        buffer_add_repeated(&bar, "█", length / 8);
        buffer_add_string(&bar, eighths[length % 8]);
    } else {
        size_t length = (size_t)lround(fabs(cell->bar) * (double)half);
        terminal_move_to(terminal, terminal->column + half - (cell->bar < 0 ? length : 0));
        buffer_add_repeated(&bar, "█", length);
    }
    terminal_write(terminal, buffer_text(&bar), cell->tone ? ink_of(cell->tone) : INK_CYAN);
    buffer_release(&bar);
}

/* Keeps the end of a title, which is what tells one label from another, or the start of a text. */
static void write_shortened(Terminal *terminal, const char *whole, size_t width, Ink ink,
                            bool keep_end)
{
    const char *dots = "...";
    Text text = text_of(whole);
    if (terminal_width_of(whole) <= width) {
        terminal_write(terminal, text, ink);
    } else if (keep_end) {
        text_take_width(&text, text_width(text) + strlen(dots) - width);
        terminal_write(terminal, text_of(dots), ink);
        terminal_write(terminal, text, ink);
    } else {
        terminal_write(terminal, text_take_width(&text, width - strlen(dots)), ink);
        terminal_write(terminal, text_of(dots), ink);
    }
}

/* Returns false if the column is a text with too little room left at `at`. */
static bool write_cell(const Band *band, size_t column, const GridCell *cell, size_t at,
                       bool is_title)
{
    Terminal *terminal = band->terminal;
    const Grid *grid = band->grid;
    size_t width = band->widths[column];
    size_t room = at < terminal->rendering->width ? terminal->rendering->width - at : 0;
    size_t own_width = terminal_width_of(cell->text);
    if (is_free_text(grid, column) && width > room) {
        if (room < NARROWEST_TEXT || (!band->brief && !is_title && own_width > room))
            return false;
        width = room;
    }
    if (grid->columns.items[column].style == STYLE_NUMBER && own_width < width)
        at += width - own_width;
    terminal_move_to(terminal, at);
    write_shortened(terminal, cell->text, width, is_title ? INK_BOLD : ink_of(cell->tone),
                    is_title);
    return true;
}

static void write_key(const Band *band, const GridCell *key, bool is_title)
{
    Terminal *terminal = band->terminal;
    terminal_move_to(terminal, INDENT);
    if (is_title || terminal_width_of(key->text) <= band->widths[0])
        write_shortened(terminal, key->text, band->widths[0], is_title ? INK_BOLD : INK_PLAIN,
                        false);
    else
        terminal_wrap(terminal, key->text, INK_PLAIN, INK_PLAIN, INDENT + GAP);
}

static void write_line(const Band *band, const GridCell *cells, bool is_title, bool repeats_key)
{
    Terminal *terminal = band->terminal;
    if (!repeats_key)
        write_key(band, &cells[0], is_title);
    if (band->grid->key_columns > 1)
        write_cell(band, 1, &cells[1], INDENT + band->widths[0] + GAP, is_title);
    size_t at = keys_end(band) + GAP;
    bool *displaced = memory_new(band->end, sizeof *displaced);
    for (size_t column = band->first; column < band->end; at += band->widths[column++] + GAP)
        displaced[column] = !write_cell(band, column, &cells[column], at, is_title);
    if (band->bar_width && !is_title) {
        terminal_move_to(terminal, at);
        write_bar(band, &cells[band->bar_column]);
    }
    terminal_end_line(terminal);

    for (size_t column = band->first; column < band->end && !is_title; column++) {
        if (!displaced[column] || !*cells[column].text)
            continue;
        terminal_move_to(terminal, INDENT + 2 * GAP);
        if (band->brief) {
            write_shortened(terminal, cells[column].text,
                            terminal->rendering->width - terminal->column, INK_FAINT, false);
            terminal_end_line(terminal);
        } else {
            terminal_wrap(terminal, cells[column].text, INK_FAINT, INK_FAINT, terminal->column);
        }
    }
    free(displaced);
}

void terminal_write_grid(Terminal *terminal, const Grid *grid, bool brief)
{
    Band band = {terminal, grid, brief, measure(grid, terminal->rendering->width),
                 .end = grid->key_columns};
    GridCell *titles = memory_new(grid->columns.count, sizeof *titles);
    for (size_t column = 0; column < grid->columns.count; column++)
        titles[column].text = grid->columns.items[column].title;
    do {
        if (band.end > grid->key_columns)
            terminal_end_line(terminal);
        choose_columns(&band);
        write_line(&band, titles, true, false);
        const GridLine *lines = grid->lines.items;
        for (size_t i = 0; i < grid->lines.count; i++)
            write_line(&band, lines[i].cells, false, i > 0 && lines[i].row == lines[i - 1].row);
    } while (band.end < grid->columns.count);
    free(titles);
    free(band.widths);
}
