/* Suggests the names that a mistyped word may have meant. */
#include "vmstats/base/spelling.h"

#include "vmstats/base/names.h"

enum { LONGEST_NAME = 100, MOST_SLIPS = 3, LETTERS_PER_SLIP = 8, MOST_MATCHES = 5 };

typedef struct {
    const char *name;
    size_t distance;
} Match;

static int folded(char c)
{
    return c == ' ' ? '_' : is_letter(c) ? c | 0x20 : c;
}

static bool starts_with(const char *name, const char *word)
{
    for (; *word && folded(*name) == folded(*word); word++)
        name++;
    return *word == '\0';
}

bool spelling_is_same(const char *a, const char *b)
{
    return strlen(a) == strlen(b) && starts_with(a, b);
}

static bool holds(const char *name, const char *word)
{
    while (*name && !starts_with(name, word))
        name++;
    return *name != '\0';
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Edits, where swapping two neighbours is one: the optimal string alignment distance. */
static size_t edit_distance(Text a, Text b)
{
    size_t rows[3][LONGEST_NAME + 1] = {0};
    for (size_t j = 0; j <= b.size; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a.size; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i - 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b.size; j++) {
            size_t replaced = above[j - 1] + (folded(a.at[i - 1]) != folded(b.at[j - 1]));
            row[j] = least(replaced, least(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && folded(a.at[i - 1]) == folded(b.at[j - 2]) &&
                folded(a.at[i - 2]) == folded(b.at[j - 1]))
                row[j] = least(row[j], rows[(i - 2) % 3][j - 2] + 1);
        }
    }
    return rows[a.size % 3][b.size];
}

/* SIZE_MAX for a name that is not near. A name that only contains the word ranks after those that
 * differ from it by a typing error. */
static size_t distance_of(Text word, Text name)
{
    size_t allowed = least(MOST_SLIPS, 1 + word.size / LETTERS_PER_SLIP);
    if (word.size <= LONGEST_NAME && name.size <= LONGEST_NAME &&
        name.size <= word.size + allowed && word.size <= name.size + allowed) {
        size_t distance = edit_distance(word, name);
        if (distance <= allowed && distance < word.size)
            return distance;
    }
    return word.size > 2 && holds(name.at, word.at) ? MOST_SLIPS + name.size : SIZE_MAX;
}

static int by_distance(const void *left, const void *right)
{
    const Match *a = left;
    const Match *b = right;
    return a->distance != b->distance ? ORDER_OF(a->distance, b->distance)
                                      : strcmp(a->name, b->name);
}

bool buffer_add_near_matches(Buffer *buffer, const char *word, const Strings *candidates)
{
    LIST(Match) matches = {0};
    Names seen = {0};
    for (size_t i = 0; i < candidates->count; i++) {
        Text name = text_of(candidates->items[i]);
        size_t distance = distance_of(text_of(word), name);
        if (distance != SIZE_MAX && names_intern(&seen, name) == matches.count)
            *LIST_APPEND(matches) = (Match){name.at, distance};
    }
    LIST_SORT(matches, by_distance);
    size_t count = matches.count < MOST_MATCHES ? matches.count : MOST_MATCHES;
    for (size_t i = 0; i < count; i++) {
        const char *separator = i == 0 ? "" : i + 1 < count ? ", " : " or ";
        buffer_format(buffer, "%s`%s`", separator, matches.items[i].name);
    }
    names_release(&seen);
    free(matches.items);
    return count > 0;
}
