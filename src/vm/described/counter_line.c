/* Finds a counter's name and value in a line of any program's output. */
#include "description.h"

static Text take_token(Text *text)
{
    Text token = text_trim_start(*text);
    size_t size = 0;
    while (size < token.size && !is_blank(token.at[size]))
        size++;
    *text = text_after(token, size);
    return (Text){token.at, size};
}

/* Takes digits, and any of the separators between two of them. */
static Text take_digits(Text *text, const char *separators)
{
    size_t size = 0;
    while (size < text->size && is_digit(text->at[size])) {
        size++;
        if (size + 1 < text->size && text->at[size] && strchr(separators, text->at[size]) &&
            is_digit(text->at[size + 1]))
            size++;
    }
    Text digits = {text->at, size};
    *text = text_after(*text, size);
    return digits;
}

/* A comma that cannot group thousands, as in 1,5 or 0,125, is a decimal one. */
static bool is_fraction(Text number)
{
    const char *comma = text_find_last(number, ",");
    return text_find(number, ".") ||
           (comma && (text_end(number) - comma != 4 || *number.at == '0'));
}

/* It stops where the number does, so a line of many separators takes no more than its length. */
static CounterLine parse_value(Text name, Text rest)
{
    CounterLine line = {.name = text_trim(name)};
    rest = text_trim_start(rest);
    bool negative = text_take(&rest, "-");
    Text number = take_digits(&rest, ",.'");
    if (line.name.size == 0 || number.size == 0)
        return line;
    bool ends = rest.size == 0 || is_blank(*rest.at);
    if (negative || is_fraction(number))
        line.sort = VALUE_NOT_WHOLE;
    else if (ends)
        line.sort = text_to_grouped_number(number, &line.value) ? VALUE_WHOLE : VALUE_TOO_LARGE;
    line.may_go_on = line.sort == VALUE_WHOLE && line.value > 0 && number.size <= 3 &&
                     text_take(&rest, " ") && take_digits(&rest, ",.").size == 3;
    return line;
}

static bool is_separator(Text line, size_t at)
{
    bool is_in_time =
        at > 0 && at + 1 < line.size && is_digit(line.at[at - 1]) && is_digit(line.at[at + 1]);
    return line.at[at] == '=' || (line.at[at] == ':' && !is_in_time);
}

CounterLine counter_line_parse(Text line)
{
    line = text_trim(line);
    CounterLine first_refused = {0};
    for (size_t at = 0; at < line.size; at++) {
        if (!is_separator(line, at))
            continue;
        CounterLine found = parse_value((Text){line.at, at}, text_after(line, at + 1));
        if (found.sort == VALUE_WHOLE || found.sort == VALUE_TOO_LARGE)
            return found;
        if (first_refused.sort == VALUE_NONE)
            first_refused = found;
    }
    Text word = take_token(&line);
    Text number = take_token(&line);
    bool is_pair = line.size == 0 && !text_is(word, ":") && !text_is(word, "=");
    return first_refused.sort != VALUE_NONE || !is_pair ? first_refused : parse_value(word, number);
}
