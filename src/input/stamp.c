/* Recognizes the timestamp at the start of a log's line. */
#include "decoration.h"

/* In a shape, 0 is any digit, _ a digit or a space, a any letter, and + either sign.
 * The first date with the first zone is STAMP_UTC. */
static const char *const dates[] = {"0000-00-00T", "0000-00-00 ", "0000/00/00 ",
                                    "aaa _0 ",     "00-00 ",      NULL};
static const char *const zones[] = {"Z", "+00:00", "+0000", " +0000", " UTC", NULL};

static bool fits(char shape, char c)
{
    switch (shape) {
    case '0':
        return is_digit(c);
    case '_':
        return is_digit(c) || c == ' ';
    case 'a':
        return is_letter(c);
    case '+':
        return c == '+' || c == '-';
    default:
        return c == shape;
    }
}

static bool take_shape(Text *text, const char *shape)
{
    size_t size = 0;
    while (shape[size] && size < text->size && fits(shape[size], text->at[size]))
        size++;
    if (shape[size])
        return false;
    *text = text_after(*text, size);
    return true;
}

/* Returns the entry that was taken, which is the closing NULL if none fits. */
static const char *const *take_any_shape(Text *text, const char *const *shapes)
{
    while (*shapes && !take_shape(text, *shapes))
        shapes++;
    return shapes;
}

Stamp stamp_take(Text *text)
{
    Text rest = *text;
    bool bracketed = text_take(&rest, "[");
    bool is_rfc_3339 = take_any_shape(&rest, dates) == dates;
    if (!take_shape(&rest, "00:00:00"))
        return STAMP_NONE;
    if (take_shape(&rest, ".0") || take_shape(&rest, ",0")) {
        while (take_shape(&rest, "0"))
            continue;
    }
    const char *const *zone = take_any_shape(&rest, zones);
    if (bracketed && !text_take(&rest, "]"))
        return STAMP_NONE;
    *text = rest;
    if (!is_rfc_3339 || !*zone)
        return STAMP_LOOSE;
    return zone == zones ? STAMP_UTC : STAMP_ZONED;
}
