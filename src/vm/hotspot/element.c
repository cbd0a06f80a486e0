/* Parses an element's attributes, and undoes the log's escapes in names. */
#include "element.h"

#include "vmstats/base/escapes.h"

#include <utf8proc.h>

/* Returns the next quote, or `end`. Most are a few bytes away, so a call to memchr() costs more
 * than a look at one word. */
static inline const char *next_quote(const char *at, const char *end)
{
    const uint64_t ones = UINT64_MAX / UINT8_MAX;
    for (uint64_t word = 0; end - at >= (ptrdiff_t)sizeof word; at += sizeof word) {
        memcpy(&word, at, sizeof word);
        word =
            (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(word) : word) ^ ones * '\'';
        uint64_t zero_bytes = (word - ones) & ~word & ones << 7;
        if (zero_bytes)
            return at + __builtin_ctzll(zero_bytes) / 8;
    }
    while (at < end && *at != '\'')
        at++;
    return at;
}

bool hotspot_parse_element(Text rest, Element *element)
{
    element->count = 0;
    if (!text_take_suffix(&rest, ">"))
        return false;
    text_take_suffix(&rest, "/");
    const char *end = text_end(rest);
    while ((rest = text_trim_start(rest)).size) {
        const char *quote = next_quote(rest.at, end);
        if (quote == end || quote == rest.at || quote[-1] != '=')
            return false;
        const char *closing = next_quote(quote + 1, end);
        if (closing == end)
            return false;
        if (element->count < ATTRIBUTE_LIMIT)
            element->attributes[element->count++] =
                (Field){text_between(rest.at, quote - 1), text_between(quote + 1, closing)};
        rest = text_between(closing + 1, end);
    }
    return true;
}

/* The JVM's "modified UTF-8" spells each half of a surrogate pair by itself, in three bytes. */
static int32_t take_modified_utf8(Text *text)
{
    const uint8_t *bytes = (const uint8_t *)text->at;
    int32_t unit = 0;
    utf8proc_ssize_t size = 3;
    if (text->size >= 3 && bytes[0] == 0xed && bytes[1] >> 6 == 2 && bytes[2] >> 6 == 2)
        unit = 0xd000 | (bytes[1] & 0x3f) << 6 | (bytes[2] & 0x3f);
    else
        size = utf8proc_iterate(bytes, (utf8proc_ssize_t)text->size, &unit);
    *text = text_after(*text, size > 0 ? (size_t)size : 1);
    return size > 0 ? unit : REPLACEMENT_CHARACTER;
}

static int32_t take_unit(Text *text)
{
    static const struct {
        const char *spelling;
        char meaning;
    } entities[] = {
        {"&lt;", '<'}, {"&gt;", '>'}, {"&apos;", '\''}, {"&quot;", '"'}, {"&amp;", '&'}};
    for (size_t i = 0; text->at[0] == '&' && i < COUNT_OF(entities); i++) {
        if (text_take(text, entities[i].spelling))
            return entities[i].meaning;
    }
    int32_t unit = 0;
    if (!text_take_escape(text, "\\u", 4, &unit))
        unit = take_modified_utf8(text);
    return unit < ' ' || unit == 0x7f ? '?' : unit;
}

static bool stands_for_itself(char c)
{
    return c >= ' ' && c <= '~' && c != '&' && c != '\\';
}

void hotspot_add_text(Buffer *into, Text value)
{
    size_t plain = 0;
    while (plain < value.size && stands_for_itself(value.at[plain]))
        plain++;
    if (plain)
        buffer_add(into, (Text){value.at, plain});
    if (plain < value.size)
        buffer_add_utf16(into, text_after(value, plain), take_unit);
}

static Text without_last_digits(Text text, bool are_hex)
{
    while (text.size &&
           (are_hex ? hex_value(text_end(text)[-1]) >= 0 : is_digit(text_end(text)[-1])))
        text.size--;
    return text;
}

/* A hidden class ends in its address, or in a hash before JDK 11. Up to 20, lambdas are numbered.
 */
static Text without_instance(Text name)
{
    Text before_address = without_last_digits(name, true);
    Text before_hash = without_last_digits(name, false);
    if (before_address.size < name.size && text_take_suffix(&before_address, "/0x"))
        name = before_address;
    else if (before_hash.size < name.size && text_take_suffix(&before_hash, "/"))
        name = before_hash;
    Text before_number = without_last_digits(name, false);
    if (before_number.size < name.size && text_ends(before_number, "$$Lambda$"))
        name.size = before_number.size - 1;
    return name;
}

void hotspot_add_class(Buffer *into, Text value)
{
    size_t start = into->size;
    hotspot_add_text(into, without_instance(value));
    for (size_t i = start; i < into->size; i++) {
        if (into->bytes[i] == '/')
            into->bytes[i] = '.';
    }
}

void hotspot_add_method(Buffer *into, Text value)
{
    Text descriptor;
    text_split_last(value, " (", &value, &descriptor);
    hotspot_add_class(into, text_take_field(&value, ' '));
    buffer_add_string(into, "::");
    hotspot_add_text(into, value);
}

void hotspot_add_stable_name(Buffer *into, Text name)
{
    Text before;
    while (text_split(name, "$", &before, &name)) {
        text_take(&name, "Proxy");
        buffer_add(into, text_between(before.at, name.at));
        while (name.size && is_digit(name.at[0]))
            name = text_after(name, 1);
    }
    buffer_add(into, name);
}
