/* Cuts C into comments, literals and words. */
#include "tokens.h"

bool c_take_comment(Text *text, Text *comment)
{
    if (text_take(text, "//")) {
        Text rest = *text;
        *comment = text_take_field(&rest, '\n');
        *text = text_after(*text, comment->size);
    } else if (!text_take(text, "/*")) {
        return false;
    } else if (!text_split(*text, "*/", comment, text)) {
        *comment = *text;
        *text = text_after(*text, text->size);
    }
    return true;
}

/* A literal left open ends with its line. */
static size_t literal_size(Text text)
{
    size_t size = 1;
    while (size < text.size && text.at[size] != text.at[0] && text.at[size] != '\n')
        size += text.at[size] == '\\' && size + 1 < text.size ? 2 : 1;
    return size + (size < text.size && text.at[size] != '\n');
}

Text c_take_token(Text *text)
{
    if (is_word_char(text->at[0]))
        return text_take_word(text);
    bool is_literal = text->at[0] == '"' || text->at[0] == '\'';
    Text token = {text->at, is_literal ? literal_size(*text) : 1};
    *text = text_after(*text, token.size);
    return token;
}
