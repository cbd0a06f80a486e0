/* Undoes the escapes in the names that V8's log prints. */
#include "dump.h"

#include "vmstats/base/escapes.h"

static int32_t take_unit(Text *text)
{
    int32_t unit = 0;
    if (text_take_escape(text, "\\x", 2, &unit) || text_take_escape(text, "\\u", 4, &unit))
        return unit;
    if (text_take(text, "\\n"))
        return '\n';
    if (text->size > 1)
        text_take(text, "\\");
    unit = (unsigned char)text->at[0];
    *text = text_after(*text, 1);
    return unit;
}

void v8_add_unescaped(Buffer *into, Text escaped)
{
    buffer_add_utf16(into, escaped, take_unit);
}

void v8_add_unescaped_bytes(Buffer *into, Text escaped)
{
    while (escaped.size) {
        int32_t unit = take_unit(&escaped);
        char byte = (char)(unit <= UINT8_MAX ? unit : '?');
        buffer_add(into, (Text){&byte, 1});
    }
}
