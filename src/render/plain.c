/* The report as plain text, for a terminal or a log. */
#include "page.h"
#include "terminal.h"

#include <stdio.h>

enum { INDENT = 2 };

static void start_block(Terminal *terminal, const char *title)
{
    if (terminal->out->size)
        terminal_end_line(terminal);
    if (title)
        terminal_wrap(terminal, title, INK_BOLD, INK_FAINT, INDENT);
}

static void write_notes(Terminal *terminal, const Paragraph *paragraph, size_t indent)
{
    for (size_t i = 0; i < paragraph->notes.count; i++) {
        const Note *note = &paragraph->notes.items[i];
        Ink ink = note->kind == NOTE_EFFECTS ? INK_FAINT : INK_PLAIN;
        terminal_move_to(terminal, indent);
        terminal_wrap(terminal, note->text, ink, note->kind == NOTE_EFFECTS ? ink : INK_CYAN,
                      indent + INDENT);
    }
}

static void write_findings(Terminal *terminal, const Paragraphs *findings)
{
    start_block(terminal, "Findings");
    for (size_t i = 0; i < findings->count; i++) {
        const Paragraph *finding = &findings->items[i];
        char number[sizeof "18446744073709551615."];
        snprintf(number, sizeof number, "%zu.", i + 1);
        terminal_move_to(terminal, INDENT + strlen("1.") - strlen(number));
        terminal_write(terminal, text_of(number), INK_PLAIN);
        terminal_move_to(terminal, terminal->column + 1);
        size_t indent = terminal->column;
        if (finding->tone) {
            terminal_write(terminal, text_of(tone_word(finding->tone)), ink_of(finding->tone));
            terminal_write(terminal, text_of(":"), INK_PLAIN);
            terminal_move_to(terminal, terminal->column + 1);
        }
        terminal_wrap(terminal, finding->text, INK_PLAIN, INK_CYAN, indent);
        write_notes(terminal, finding, indent + INDENT);
    }
}

static void write_warnings(Terminal *terminal, const Paragraphs *warnings)
{
    start_block(terminal, "Warnings");
    for (size_t i = 0; i < warnings->count; i++) {
        terminal_move_to(terminal, INDENT);
        terminal_write(terminal, text_of("! "), INK_YELLOW);
        terminal_wrap(terminal, warnings->items[i].text, INK_PLAIN, INK_YELLOW, terminal->column);
    }
}

static void write_aside(Terminal *terminal, const char *text)
{
    terminal_move_to(terminal, INDENT);
    terminal_wrap(terminal, text, INK_FAINT, INK_CYAN, INDENT);
}

static void write_table(Terminal *terminal, const Grid *grid, View view)
{
    bool has_room = view == VIEW_WHOLE || view == VIEW_OVERVIEW;
    Buffer title = {0};
    buffer_format(&title, "%s " NAME("[%s]"), grid->table->title, grid->table->id);
    if (view == VIEW_ABOUT && grid->cut)
        buffer_format(&title, NAME(" %s more row%s not shown"),
                                   figure_of_count((double)grid->cut).text,
                                   plural((double)grid->cut));
    start_block(terminal, buffer_string(&title));
    buffer_release(&title);
    if (has_room)
        write_aside(terminal, grid->table->spec->help);
    terminal_write_grid(terminal, grid, view == VIEW_OVERVIEW);
    if (has_room && grid->left_out)
        write_aside(terminal, grid->left_out);
}

static void write_history(Terminal *terminal, const Grid *grid)
{
    start_block(terminal, grid->title);
    terminal_write_grid(terminal, grid, false);
    if (grid->left_out)
        write_aside(terminal, grid->left_out);
}

static void write_remark(Terminal *terminal, const char *text)
{
    if (!text)
        return;
    start_block(terminal, NULL);
    terminal_wrap(terminal, text, INK_FAINT, INK_FAINT, 0);
}

void write_plain(const Page *page, Buffer *into)
{
    Terminal terminal = {.out = into, .rendering = page->rendering};
    for (size_t i = 0; i < page->runs.count; i++)
        terminal_wrap(&terminal, page->runs.items[i].text, INK_PLAIN, INK_BOLD, INDENT);
    if (page->verdicts.count)
        start_block(&terminal, NULL);
    for (size_t i = 0; i < page->verdicts.count; i++) {
        const Paragraph *verdict = &page->verdicts.items[i];
        Ink ink = verdict->tone ? ink_of(verdict->tone) : INK_BOLD;
        terminal_wrap(&terminal, verdict->text, ink, ink, INDENT);
        write_notes(&terminal, verdict, INDENT);
    }
    if (page->findings.count)
        write_findings(&terminal, &page->findings);
    for (size_t i = 0; i < page->next_steps.count; i++)
        write_aside(&terminal, page->next_steps.items[i].text);
    if (page->warnings.count)
        write_warnings(&terminal, &page->warnings);
    for (size_t i = 0; i < page->histories.count; i++)
        write_history(&terminal, &page->histories.items[i]);
    for (size_t i = 0; i < page->grids.count; i++)
        write_table(&terminal, &page->grids.items[i], page->view);
    write_remark(&terminal, page->legend);
    write_remark(&terminal, page->closing);
}
