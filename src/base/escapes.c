/* Decodes escapes such as \x41 and \u00e9 into UTF-8. */
#include "vmstats/base/escapes.h"

#include <utf8proc.h>

enum { HIGH_SURROGATE = 0xd800, LOW_SURROGATE = 0xdc00, SURROGATE_BITS = 10, LONGEST_UTF8 = 4 };

bool text_take_escape(Text *text, const char *prefix, size_t digits, int32_t *unit)
{
    Text rest = *text;
    if (!text_take(&rest, prefix) || rest.size < digits)
        return false;
    int32_t value = 0;
    for (size_t i = 0; i < digits; i++) {
        if (hex_value(rest.at[i]) < 0)
            return false;
        value = value << 4 | hex_value(rest.at[i]);
    }
    *text = text_after(rest, digits);
    *unit = value;
    return true;
}

static bool is_surrogate(int32_t unit, int32_t kind)
{
    return unit >> SURROGATE_BITS == kind >> SURROGATE_BITS;
}

static int32_t take_code_point(Text *text, TakeUnit *take_unit)
{
    int32_t unit = take_unit(text);
    if (is_surrogate(unit, LOW_SURROGATE))
        return REPLACEMENT_CHARACTER;
    if (!is_surrogate(unit, HIGH_SURROGATE))
        return unit;
    Text rest = *text;
    int32_t low = rest.size ? take_unit(&rest) : 0;
    if (!is_surrogate(low, LOW_SURROGATE))
        return REPLACEMENT_CHARACTER;
    *text = rest;
    return 0x10000 + ((unit - HIGH_SURROGATE) << SURROGATE_BITS) + (low - LOW_SURROGATE);
}

void buffer_add_utf16(Buffer *buffer, Text text, TakeUnit *take_unit)
{
    while (text.size) {
        uint8_t bytes[LONGEST_UTF8];
        utf8proc_ssize_t size = utf8proc_encode_char(take_code_point(&text, take_unit), bytes);
        buffer_add(buffer, (Text){(const char *)bytes, (size_t)size});
    }
}
