/* Searching, splitting and parsing slices of text, and matching globs. */
#include "vmstats/base/text.h"

#include <fnmatch.h>

const char *text_find(Text text, const char *needle)
{
    return text.size ? memmem(text.at, text.size, needle, strlen(needle)) : NULL;
}

const char *text_find_last(Text text, const char *needle)
{
    size_t size = strlen(needle);
    for (size_t end = text.size; end >= size && end > 0; end--) {
        const char *start = text.at + end - size;
        if (*start == *needle && memcmp(start, needle, size) == 0)
            return start;
    }
    return NULL;
}

static bool split_at(Text text, const char *found, size_t size, Text *before, Text *after)
{
    if (!found)
        return false;
    *before = text_between(text.at, found);
    *after = text_between(found + size, text_end(text));
    return true;
}

bool text_split(Text text, const char *separator, Text *before, Text *after)
{
    return split_at(text, text_find(text, separator), strlen(separator), before, after);
}

bool text_split_last(Text text, const char *separator, Text *before, Text *after)
{
    return split_at(text, text_find_last(text, separator), strlen(separator), before, after);
}

/* Appends the leading digits to *number. Returns how many there were, or 0 on overflow. */
static size_t append_digits(Text text, uint64_t *number)
{
    size_t digits = 0;
    for (; digits < text.size && is_digit(text.at[digits]); digits++) {
        if (__builtin_mul_overflow(*number, 10U, number) ||
            __builtin_add_overflow(*number, (unsigned)(text.at[digits] - '0'), number))
            return 0;
    }
    return digits;
}

bool text_take_number(Text *text, uint64_t *number)
{
    uint64_t value = 0;
    size_t digits = append_digits(*text, &value);
    if (digits == 0)
        return false;
    *text = text_after(*text, digits);
    *number = value;
    return true;
}

bool text_to_number(Text text, uint64_t *number)
{
    return text_take_number(&text, number) && text.size == 0;
}

static bool take_group_separator(Text *text)
{
    static const char *const separators[] = {",",      ".",      "'",      " ",
                                             "\u00a0", "\u2009", "\u2019", "\u202f"};
    for (size_t i = 0; i < COUNT_OF(separators); i++) {
        if (text_take(text, separators[i]))
            return true;
    }
    return false;
}

bool text_to_grouped_number(Text text, uint64_t *number)
{
    uint64_t value = 0;
    size_t digits = append_digits(text, &value);
    if (digits == 0 || (digits < text.size && (digits > 3 || value == 0)))
        return false;
    for (text = text_after(text, digits); text.size; text = text_after(text, digits)) {
        if (!take_group_separator(&text))
            return false;
        digits = append_digits(text, &value);
        bool indian_group = digits == 2 && text.size > digits;
        if (digits != 3 && !indian_group)
            return false;
    }
    *number = value;
    return true;
}

static bool matches_by_fnmatch(Text pattern, const char *name)
{
    char *copy = memory_new(pattern.size + 1, 1);
    memcpy(copy, pattern.at, pattern.size);
    bool matches = strcmp(copy, name) == 0 || fnmatch(copy, name, 0) == 0;
    free(copy);
    return matches;
}

static const char *after_character(const char *text)
{
    for (text++; (*text & 0xc0) == 0x80;) /* the rest of its UTF-8 */
        text++;
    return text;
}

static bool is_literal(char c)
{
    static const bool special[256] = {
        ['\0'] = 1, ['|'] = 1, ['*'] = 1, ['?'] = 1, ['['] = 1, [']'] = 1, ['\\'] = 1};
    return !special[(unsigned char)c];
}

/* Where in the name the text after a * can start, or NULL. */
static const char *seek_after_star(const char *after_star, const char *rest)
{
    return is_literal(*after_star) ? strchr(rest, *after_star) : rest;
}

/* fnmatch() converts both strings to wide characters, which is too slow where each row meets
 * hundreds of globs. So it is used only for a glob with a bracket or a backslash. The pattern ends
 * at `separator`. */
static bool matches(const char *pattern, char separator, const char *name)
{
    const char *at = pattern;
    const char *rest = name;
    const char *after_star = NULL; /* the last *, and where in the name it ends so far */
    const char *star_end = NULL;
    while (rest) {
        char wanted = (char)(*at == separator ? 0 : *at);
        at += wanted != '\0';
        if (wanted == '[' || wanted == '\\')
            return matches_by_fnmatch((Text){pattern, strcspn(pattern, (char[]){separator, 0})},
                                      name);
        if (wanted == '*' && (*at == '\0' || *at == separator))
            return true;
        if (wanted == '*') {
            after_star = at;
            rest = star_end = seek_after_star(at, rest);
        } else if (*rest == '\0') {
            return wanted == '\0';
        } else if (wanted == '?') {
            rest = after_character(rest);
        } else if (wanted == *rest) {
            rest++;
        } else {
            at = after_star;
            rest = star_end = at ? seek_after_star(at, after_character(star_end)) : NULL;
        }
    }
    return false;
}

bool glob_matches(const char *pattern, const char *name)
{
    return matches(pattern, '\0', name);
}

bool glob_matches_any(const char *patterns, const char *name)
{
    for (const char *at = patterns; *at; at++) {
        if ((*at == *name || !is_literal(*at)) && matches(at, '|', name))
            return true;
        if (!(at = strchr(at, '|')))
            break;
    }
    return false;
}

bool globs_select(const Strings *globs, const char *name)
{
    bool selects = globs->count == 0;
    for (size_t i = 0; i < globs->count && !selects; i++)
        selects = glob_matches(globs->items[i], name);
    return selects;
}

static uint64_t bits_of(char c)
{
    return is_literal(c) ? (uint64_t)1 << (unsigned char)c % 64 : UINT64_MAX;
}

GlobEnds glob_ends_of_name(const char *name)
{
    return (GlobEnds){bits_of(name[0]), bits_of(name[*name ? strlen(name) - 1 : 0])};
}

GlobEnds glob_ends_of_patterns(const char *patterns)
{
    GlobEnds ends = {0};
    for (Text rest = text_of(patterns); rest.size;) {
        Text pattern = text_take_field(&rest, '|');
        ends.first |= bits_of(pattern.at[0]);
        ends.last |= bits_of(pattern.at[pattern.size ? pattern.size - 1 : 0]);
    }
    return ends;
}

char *arena_copy(Arena *arena, Text text)
{
    char *copy = arena_new(arena, text.size + 1, 1);
    return text.size ? memcpy(copy, text.at, text.size) : copy;
}

char *arena_copy_string(Arena *arena, const char *string)
{
    return string ? arena_copy(arena, text_of(string)) : NULL;
}

bool strings_are_same(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}
