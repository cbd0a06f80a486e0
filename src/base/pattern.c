/* Matches a counter's name against a pattern, and captures its fields. */
#include "vmstats/base/pattern.h"

const Text *fields_find(const Field *fields, size_t count, Text name)
{
    for (size_t i = 0; i < count; i++) {
        if (text_same(fields[i].name, name))
            return &fields[i].value;
    }
    return NULL;
}

static bool ends_pattern(char c)
{
    return c == '\0' || c == '|';
}

static bool ends_literal(char c)
{
    return ends_pattern(c) || c == '{' || c == '*';
}

/* Takes the literal text at the start of the pattern from both. Changes neither on failure. */
static bool take_literal(const char **pattern, Text *name)
{
    const char *at = *pattern;
    size_t size = 0;
    for (; !ends_literal(*at); at++, size++) {
        at += *at == '\\' && at[1];
        if (size == name->size || name->at[size] != *at)
            return false;
    }
    *pattern = at;
    *name = text_after(*name, size);
    return true;
}

/* Takes a * or a {field}, and returns the field's name. */
static Text take_wildcard(const char **pattern)
{
    const char *start = (*pattern)++;
    if (*start == '*')
        return (Text){start, 0};
    Text field = {*pattern, strcspn(*pattern, "}")};
    *pattern = text_end(field) + (*text_end(field) == '}');
    return field;
}

static bool is_last_number(const char *pattern)
{
    return (strncmp(pattern, "{line}", 6) == 0 && ends_pattern(pattern[6])) ||
           (strncmp(pattern, "{offset}", 8) == 0 && ends_pattern(pattern[8]));
}

static bool is_digits(Text text)
{
    size_t size = 0;
    while (size < text.size && is_digit(text.at[size]))
        size++;
    return size == text.size;
}

/* The first size from `size` up at which a value could end: before a tab, the end of the name or
 * the pattern's next byte. */
static size_t next_possible_end(const char *pattern, Text name, size_t size)
{
    if (ends_pattern(*pattern) || *pattern == '\t') {
        Text rest = text_after(name, size);
        return size + text_take_field(&rest, '\t').size;
    }
    bool is_plain = !ends_literal(*pattern) && *pattern != '\\';
    while (is_plain && size < name.size && name.at[size] != *pattern && name.at[size] != '\t')
        size++;
    return size;
}

/* Takes a wildcard's value, and the literal text after it. It never backtracks, so that the time
 * is in step with the name. */
static bool take_value(const char **pattern, Text *name, size_t least, Text *value)
{
    for (size_t size = 0; size <= name->size; size++) {
        size = next_possible_end(*pattern, *name, size);
        const char *after = *pattern;
        Text rest = text_after(*name, size);
        bool at_tab = rest.size && rest.at[0] == '\t';
        if ((size >= least || at_tab) && take_literal(&after, &rest) &&
            (ends_pattern(*after) ? rest.size == 0 : !is_last_number(after) || is_digits(rest))) {
            *value = (Text){name->at, size};
            *pattern = after;
            *name = rest;
            return true;
        }
        if (at_tab)
            break;
    }
    return false;
}

static bool matches(const char *pattern, Text name, Fields *fields)
{
    const char *start = name.at;
    if (!take_literal(&pattern, &name))
        return false;
    while (!ends_pattern(*pattern)) {
        Field field = {.name = take_wildcard(&pattern)};
        bool after_tab = name.at > start && name.at[-1] == '\t';
        if (!take_value(&pattern, &name, field.name.size && !after_tab, &field.value))
            return false;
        if (fields && field.name.size && fields->count < FIELD_LIMIT)
            fields->items[fields->count++] = field;
    }
    return name.size == 0;
}

Pattern pattern_take(const char **patterns)
{
    const char *start = *patterns;
    const char *end = start;
    const char *suffix = start;
    while (!ends_pattern(*end)) {
        bool is_special = *end == '\\' || *end == '*' || *end == '}';
        end += *end == '\\' && end[1] ? 2 : 1;
        suffix = is_special ? end : suffix;
    }
    *patterns = *end ? end + 1 : NULL;
    Text prefix = {start, strcspn(start, "{*|\\")};
    return (Pattern){start, prefix, text_between(suffix, end), text_end(prefix) == end};
}

bool pattern_try(const Pattern *pattern, Text name, Fields *fields)
{
    Text prefix = pattern->prefix;
    Text suffix = pattern->suffix;
    if (fields)
        fields->count = 0;
    return name.size >= prefix.size && name.size >= suffix.size &&
           text_same(suffix, text_after(name, name.size - suffix.size)) &&
           text_same(prefix, (Text){name.at, prefix.size}) && matches(pattern->text, name, fields);
}

/* Returns NULL after the last. */
static const char *next_alternative(const char *pattern)
{
    while (*(pattern += strcspn(pattern, "|\\")) == '\\')
        pattern += pattern[1] ? 2 : 1;
    return *pattern ? pattern + 1 : NULL;
}

bool pattern_matches(const char *patterns, Text name, Fields *fields)
{
    for (; patterns; patterns = next_alternative(patterns)) {
        if (fields)
            fields->count = 0;
        if (matches(patterns, name, fields))
            return true;
    }
    return false;
}
