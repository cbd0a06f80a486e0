/* Escapes text, prose and anchors for HTML. */
#include "markup.h"

#include <math.h>
#include <stdio.h>

static void add_escaped(Buffer *into, Text text)
{
    static const char *const entities[256] = {
        ['<'] = "&lt;", ['>'] = "&gt;", ['&'] = "&amp;", ['"'] = "&quot;"};
    for (const char *at = text.at; at < text_end(text); at++) {
        const char *entity = entities[(unsigned char)*at];
        buffer_add(into, entity ? text_of(entity) : (Text){at, 1});
    }
}

const char *markup_text(const char *text, Arena *arena)
{
    if (!strpbrk(text, "<>&\""))
        return text;
    Buffer escaped = {0};
    add_escaped(&escaped, text_of(text));
    return buffer_move_to(&escaped, arena);
}

static void add_code(Buffer *into, Text name)
{
    buffer_add_string(into, "<code>");
    add_escaped(into, name);
    buffer_add_string(into, "</code>");
}

/* Our own words set a name or a command between backticks. */
static void add_words(Buffer *into, Text rest)
{
    for (Text before, name, after;
         text_split(rest, "`", &before, &after) && text_split(after, "`", &name, &rest);) {
        add_escaped(into, before);
        add_code(into, name);
    }
    add_escaped(into, rest);
}

const char *markup_prose(const char *prose, Arena *arena)
{
    Buffer markup = {0};
    for (Text rest = text_of(prose); rest.size;) {
        ProseKind kind;
        Text piece = prose_take(&rest, &kind);
        (kind == PROSE_WORDS ? add_words : add_code)(&markup, piece);
    }
    return buffer_move_to(&markup, arena);
}

static void add_to_anchor(Buffer *anchor, const char *before, const char *name, const char *after)
{
    if (!name)
        return;
    buffer_add_string(anchor, before);
    for (; *name; name++) {
        if (is_word_char(*name) || strchr(".-*", *name))
            buffer_add(anchor, (Text){name, 1});
        else
            buffer_format(anchor, "~%02x", (unsigned char)*name);
    }
    buffer_add_string(anchor, after);
}

const char *markup_anchor(const char *part, const char *table, const char *row, const char *column,
                          Arena *arena)
{
    Buffer anchor = {0};
    add_to_anchor(&anchor, "", part, ":");
    add_to_anchor(&anchor, "", table, "");
    add_to_anchor(&anchor, "/", row, "");
    add_to_anchor(&anchor, "/", column, "");
    return buffer_move_to(&anchor, arena);
}

Figure markup_bar(double bar, Tone tone, bool diverges)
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
