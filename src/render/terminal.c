/* Writes lines of text that fit the terminal, in colour if that is wanted. */
#include "terminal.h"

#define SHIELDED_BRACKET "\\["

Ink ink_of(Tone tone)
{
    return tone == TONE_BETTER ? INK_GREEN : tone == TONE_WORSE ? INK_RED : INK_PLAIN;
}

static size_t shielded_width(Text text)
{
    if (!memchr(text.at, '[', text.size))
        return text_width(text);
    Buffer shielded = {0};
    buffer_add_without_ci_commands(&shielded, text, SHIELDED_BRACKET);
    size_t width = text_width(buffer_text(&shielded));
    buffer_release(&shielded);
    return width;
}

size_t terminal_width_of(const char *text)
{
    return shielded_width(text_of(text));
}

static void set_ink(Terminal *terminal, Ink ink)
{
    static const char *const codes[] = {[INK_BOLD] = "1", [INK_FAINT] = "2",   [INK_GREEN] = "32",
                                        [INK_RED] = "31", [INK_YELLOW] = "33", [INK_CYAN] = "36"};
    if (!terminal->rendering->color || ink == terminal->ink)
        return;
    if (terminal->ink != INK_PLAIN)
        buffer_add_string(terminal->out, "\033[0m");
    if (ink != INK_PLAIN)
        buffer_format(terminal->out, "\033[%sm", codes[ink]);
    terminal->ink = ink;
}

void terminal_write(Terminal *terminal, Text text, Ink ink)
{
    if (text.size == 0)
        return;
    /* GitHub runs a line that starts with :: after any blanks, so a bar goes before one. */
    if (terminal->column == terminal->blanks && text_starts(text_trim_start(text), "::")) {
        buffer_add_string(terminal->out, "|");
        terminal->column += terminal->blanks == 0;
        terminal->blanks -= terminal->blanks > 0;
    }
    buffer_add_repeated(terminal->out, " ", terminal->blanks);
    terminal->blanks = 0;
    set_ink(terminal, ink);
    buffer_add_without_ci_commands(terminal->out, text, SHIELDED_BRACKET);
    terminal->column += shielded_width(text);
}

void terminal_move_to(Terminal *terminal, size_t column)
{
    if (column <= terminal->column)
        return;
    terminal->blanks += column - terminal->column;
    terminal->column = column;
}

void terminal_end_line(Terminal *terminal)
{
    set_ink(terminal, INK_PLAIN);
    buffer_add_string(terminal->out, "\n");
    terminal->column = terminal->blanks = 0;
}

static void break_line(Terminal *terminal, size_t indent)
{
    terminal_end_line(terminal);
    terminal_move_to(terminal, indent);
}

/* Writes a word that is longer than a line in pieces. */
static void write_word(Terminal *terminal, Text word, Ink ink, size_t indent)
{
    size_t width = terminal->rendering->width;
    while (word.size) {
        if (terminal->column >= width)
            break_line(terminal, indent);
        terminal_write(terminal, text_take_width(&word, width - terminal->column), ink);
    }
}

/* The width of the first word of plain text. */
static size_t word_width(Text plain)
{
    return shielded_width(text_take_field(&plain, ' '));
}

void terminal_wrap(Terminal *terminal, const char *prose, Ink ink, Ink name_ink, size_t indent)
{
    /* Lines break by the plain text, since a word may span pieces: "(" NAME ")". */
    Buffer plain = {0};
    buffer_add_plain_prose(&plain, prose);
    Text ahead = buffer_text(&plain);
    bool starts_word = true;
    for (Text rest = text_of(prose); rest.size;) {
        ProseKind kind;
        Text piece = {ahead.at, prose_take(&rest, &kind).size};
        piece.size += kind == PROSE_QUOTED ? strlen("``") : 0;
        while (piece.size) {
            if (starts_word && terminal->column > indent &&
                terminal->column + word_width(ahead) > terminal->rendering->width)
                break_line(terminal, indent);
            Text word = text_take_field(&piece, ' ');
            write_word(terminal, word, kind == PROSE_WORDS ? ink : name_ink, indent);
            starts_word = piece.at > text_end(word);
            terminal_move_to(terminal, terminal->column + starts_word);
            ahead = text_between(piece.at, text_end(ahead));
        }
    }
    buffer_release(&plain);
    terminal_end_line(terminal);
}
