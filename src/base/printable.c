/* Makes text from a dump safe to show, and marks the names in a sentence. */
#include "vmstats/base/printable.h"

#include <utf8proc.h>

/* Takes one character. An invalid byte is taken alone, and gives -1. */
static int32_t take_character(Text *text)
{
    int32_t character = (unsigned char)text->at[0];
    utf8proc_ssize_t size = 1;
    if (character >= 0x80)
        size =
            utf8proc_iterate((const uint8_t *)text->at, (utf8proc_ssize_t)text->size, &character);
    *text = text_after(*text, size > 0 ? (size_t)size : 1);
    return size > 0 ? character : -1;
}

static bool is_printable(int32_t character)
{
    bool control = character < 0x20 || (character >= 0x7f && character <= 0x9f);
    bool breaks_or_reorders = (character >= 0x2028 && character <= 0x202e) ||
                              (character >= 0x2066 && character <= 0x2069);
    /* cmark writes these two noncharacters as invalid UTF-8. */
    return !control && !breaks_or_reorders && character != 0xfffe && character != 0xffff;
}

static Text after_printable_ascii(Text text)
{
    /* Checks eight bytes at once: a byte is printable ASCII if its top bit stays clear both when 1
     * is added and when 32 is taken away. */
    const uint64_t ones = UINT64_MAX / UINT8_MAX;
    for (uint64_t word = 0; text.size >= sizeof word; text = text_after(text, sizeof word)) {
        memcpy(&word, text.at, sizeof word);
        if ((word | (word + ones) | (word - ' ' * ones)) & 0x80 * ones)
            break;
    }
    while (text.size && text.at[0] >= ' ' && text.at[0] <= '~')
        text = text_after(text, 1);
    return text;
}

bool text_is_printable(Text text)
{
    while ((text = after_printable_ascii(text)).size) {
        if (!is_printable(take_character(&text)))
            return false;
    }
    return true;
}

void buffer_add_printable(Buffer *buffer, Text text, const char *kept)
{
    const char *unwritten = text.at;
    while ((text = after_printable_ascii(text)).size) {
        const char *start = text.at;
        int32_t character = take_character(&text);
        if (is_printable(character) ||
            (character > 0 && character < 0x80 && strchr(kept, character)))
            continue;
        buffer_add(buffer, text_between(unwritten, start));
        for (; start < text.at; start++)
            buffer_format(buffer, "\\x%02x", (unsigned char)*start);
        unwritten = text.at;
    }
    buffer_add(buffer, text_between(unwritten, text.at));
}

char *arena_copy_printable(Arena *arena, Text text)
{
    if (text_is_printable(text))
        return arena_copy(arena, text);
    Buffer printable = {0};
    buffer_add_printable(&printable, text, "");
    return buffer_move_to(&printable, arena);
}

char *copy_printable(Text text)
{
    Buffer printable = {0};
    buffer_add_printable(&printable, text, "");
    return buffer_detach(&printable);
}

static size_t take_character_width(Text *text)
{
    int32_t character = take_character(text);
    return character < 0x80 ? 1 : (size_t)utf8proc_charwidth(character);
}

size_t text_width(Text text)
{
    size_t width = 0;
    while (text.size)
        width += take_character_width(&text);
    return width;
}

Text text_take_width(Text *text, size_t width)
{
    const char *start = text->at;
    for (size_t used = 0; text->size;) {
        Text rest = *text;
        used += take_character_width(&rest);
        if (used > width && text->at > start)
            break;
        *text = rest;
    }
    return text_between(start, text->at);
}

Text prose_take(Text *prose, ProseKind *kind)
{
    *kind = text_take(prose, "\001")   ? PROSE_NAME
            : text_take(prose, "\002") ? PROSE_QUOTED
                                       : PROSE_WORDS;
    Text piece = {prose->at, 0};
    while (piece.size < prose->size && (unsigned char)prose->at[piece.size] > '\003')
        piece.size++;
    *prose = text_after(*prose, piece.size);
    text_take(prose, "\003");
    return piece;
}

void buffer_add_plain_prose(Buffer *buffer, const char *prose)
{
    for (Text rest = text_of(prose); rest.size;) {
        ProseKind kind;
        Text piece = prose_take(&rest, &kind);
        buffer_format(buffer, kind == PROSE_QUOTED ? "`%.*s`" : "%.*s", TEXT_ARGS(piece));
    }
}

void buffer_add_without_ci_commands(Buffer *buffer, Text text, const char *bracket)
{
    Text before;
    while (text_split(text, "[", &before, &text)) {
        bool command = text_ends(before, "##") || text_ends(before, "##vso");
        buffer_add(buffer, before);
        buffer_add_string(buffer, command ? bracket : "[");
    }
    buffer_add(buffer, text);
}
