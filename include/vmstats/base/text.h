/* Borrowed slices of bytes, and the small parsers that every reader is made of.
 * A text_take_*() function removes what it matched, and changes nothing when it returns false. */
#ifndef VMSTATS_BASE_TEXT_H
#define VMSTATS_BASE_TEXT_H

#include "vmstats/base/memory.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const char *at;
    size_t size;
} Text;

/* The initializer of a Text that is a string literal. */
#define TEXT(literal)                                                                              \
    {                                                                                              \
        literal, sizeof(literal) - 1                                                               \
    }

/* The arguments for a "%.*s". */
#define TEXT_ARGS(text) (int)(text).size, (text).at

static inline Text text_of(const char *string)
{
    return (Text){string, strlen(string)};
}

static inline Text text_between(const char *start, const char *end)
{
    return (Text){start, (size_t)(end - start)};
}

static inline const char *text_end(Text text)
{
    return text.at + text.size;
}

static inline Text text_after(Text text, size_t skipped)
{
    return (Text){text.at + skipped, text.size - skipped};
}

static inline bool text_same(Text a, Text b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.at, b.at, a.size) == 0);
}

static inline bool text_is(Text text, const char *string)
{
    return text_same(text, text_of(string));
}

static inline bool text_starts(Text text, const char *prefix)
{
    size_t size = strlen(prefix);
    return text.size >= size && memcmp(text.at, prefix, size) == 0;
}

static inline bool text_ends(Text text, const char *suffix)
{
    size_t size = strlen(suffix);
    return text.size >= size && memcmp(text_end(text) - size, suffix, size) == 0;
}

static inline bool text_take(Text *text, const char *prefix)
{
    if (!text_starts(*text, prefix))
        return false;
    *text = text_after(*text, strlen(prefix));
    return true;
}

static inline bool text_take_suffix(Text *text, const char *suffix)
{
    if (!text_ends(*text, suffix))
        return false;
    text->size -= strlen(suffix);
    return true;
}

/* Takes the text before the next separator, or all of it, and drops the separator. */
static inline Text text_take_field(Text *text, char separator)
{
    const char *found = text->size ? memchr(text->at, separator, text->size) : NULL;
    Text field = found ? text_between(text->at, found) : *text;
    *text = text_after(*text, field.size + (found ? 1 : 0));
    return field;
}

/* These do not follow the locale, as those of <ctype.h> do. */
static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_letter(char c)
{
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static inline bool is_word_char(char c)
{
    static const bool word_chars[256] = {
        ['0' ... '9'] = 1, ['A' ... 'Z'] = 1, ['_'] = 1, ['a' ... 'z'] = 1};
    return word_chars[(unsigned char)c];
}

static inline bool is_blank(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline Text text_trim_start(Text text)
{
    while (text.size && is_blank(text.at[0]))
        text = text_after(text, 1);
    return text;
}

static inline Text text_trim_end(Text text)
{
    while (text.size && is_blank(text.at[text.size - 1]))
        text.size--;
    return text;
}

static inline Text text_trim(Text text)
{
    return text_trim_end(text_trim_start(text));
}

/* The first or last occurrence, or NULL. */
const char *text_find(Text text, const char *needle);
const char *text_find_last(Text text, const char *needle);

/* Splits around the first or last occurrence of the separator, if there is one. */
bool text_split(Text text, const char *separator, Text *before, Text *after);
bool text_split_last(Text text, const char *separator, Text *before, Text *after);

/* Takes letters, digits and underscores; the result may be empty. */
static inline Text text_take_word(Text *text)
{
    Text word = {text->at, 0};
    while (word.size < text->size && is_word_char(word.at[word.size]))
        word.size++;
    *text = text_after(*text, word.size);
    return word;
}

/* Take plain digits. They fail on a number of more than 64 bits. */
bool text_take_number(Text *text, uint64_t *number);
bool text_to_number(Text text, uint64_t *number);

/* Reads an integer whose digits may be grouped as in any locale: 4,38,001 or 438.001.
 * The last group must have three digits, so 1.25 is refused. */
bool text_to_grouped_number(Text text, uint64_t *number);

/* Shell patterns, in which * also matches a slash. A name always matches itself, brackets and all.
 * glob_matches_any() takes patterns separated by '|'. */
bool glob_matches(const char *pattern, const char *name);
bool glob_matches_any(const char *patterns, const char *name);

/* Whether any of the globs matches. An empty list selects every name. */
bool globs_select(const Strings *globs, const char *name);

/* The letters with which a name can start and end, as two sets of bits. Where many names meet many
 * lists of patterns, this rules most pairs out at once. */
typedef struct {
    uint64_t first, last;
} GlobEnds;

GlobEnds glob_ends_of_patterns(const char *patterns);
GlobEnds glob_ends_of_name(const char *name);

/* False only if glob_matches_any() is. */
static inline bool glob_ends_agree(GlobEnds patterns, GlobEnds name)
{
    return (patterns.first & name.first) && (patterns.last & name.last);
}

/* Returns a NUL-terminated copy. */
char *arena_copy(Arena *arena, Text text);

/* Both accept NULL, which is copied as NULL and is the same only as itself. */
char *arena_copy_string(Arena *arena, const char *string);
bool strings_are_same(const char *a, const char *b);

#endif
