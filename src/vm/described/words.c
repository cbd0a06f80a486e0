/* Finds the {word}s in a description's strings, and turns those into patterns and templates. */
#include "words.h"

static Text after(Text text, Text part)
{
    return text_between(text_end(part), text_end(text));
}

Text word_next(Text text)
{
    for (const char *open; (open = text_find(text, "{"));) {
        text = text_between(open + 1, text_end(text));
        if (text_take_word(&text).size && text_take(&text, "}"))
            return text_between(open, text.at);
    }
    return text_after(text, text.size);
}

Text words_span(Text text)
{
    Text span = word_next(text);
    for (Text word = span; word.size; word = word_next(after(text, word)))
        span = text_between(span.at, text_end(word));
    return span;
}

bool words_have(Text text, Text word)
{
    Text found = word_next(text);
    while (found.size && !text_same(found, word))
        found = word_next(after(text, found));
    return found.size > 0;
}

void add_as_pattern(Buffer *into, Text text)
{
    for (size_t i = 0; i < text.size; i++) {
        if (strchr("\\|{}[]", text.at[i]))
            buffer_add_string(into, "\\");
        buffer_add(into, (Text){text.at + i, 1});
    }
}

void add_with_fields(Buffer *into, Text text)
{
    while (text.size) {
        Text word = word_next(text);
        add_as_pattern(into, text_between(text.at, word.at));
        if (word.size)
            buffer_format(into, "{" FIELD_MARK "%.*s", TEXT_ARGS(text_after(word, 1)));
        text = after(text, word);
    }
}

void add_whole_id(Buffer *into, Text id, Text counter)
{
    buffer_add(into, id);
    for (Text word = word_next(counter); word.size; word = word_next(after(counter, word))) {
        if (!text_is(word, "{row}") && !words_have(id, word))
            buffer_format(into, ".%.*s", TEXT_ARGS(word));
    }
}
