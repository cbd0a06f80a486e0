/* Searches a block of text for the bytes that matter to readers. Vectors only skip ahead, so every
 * answer comes from the portable loop. */
#include "vmstats/base/scan.h"

#include "vmstats/base/vector.h"

enum { COLON_GAP = sizeof ":00" - 1 }; /* in a time of day */

#ifdef VMSTATS_AVX2
#define IF_VECTORS(with, without) (has_avx2() ? (with) : (without))

enum { STRIDE = 2 * VECTOR_SIZE };

WITH_AVX2 static inline __m256i suspects(const char *at)
{
    __m256i bytes = vector_at(at);
    /* The comparison is signed, so bytes outside ASCII count as below the space. */
    __m256i below_space = _mm256_cmpgt_epi8(_mm256_set1_epi8(' '), bytes);
    __m256i clocks = vector_equals(bytes, ':') & vector_equals(vector_at(at + COLON_GAP), ':');
    return (below_space ^ vector_equals(bytes, '\n')) | clocks;
}

WITH_AVX2 static inline __m256i unindented_starts(const char *at)
{
    __m256i bytes = vector_at(at);
    __m256i indents = vector_equals(bytes, ' ') | vector_equals(bytes, '\n');
    return ~indents & vector_equals(vector_at(at - 1), '\n');
}

/* Skips to the first byte that `test` marks, or to the last incomplete stride. */
WITH_AVX2 static ALWAYS_INLINE size_t skip_unmarked(Text text, size_t at,
                                                    __m256i (*test)(const char *))
{
    for (; at + STRIDE <= text.size; at += STRIDE) {
        __m256i first = test(text.at + at);
        __m256i second = test(text.at + at + VECTOR_SIZE);
        if (vector_bits(first | second))
            return at + _tzcnt_u64(vector_bits(first) | vector_bits(second) << VECTOR_SIZE);
    }
    return at;
}

WITH_AVX2 static size_t skip_plain(Text text, size_t at)
{
    text.size = text.size > COLON_GAP ? text.size - COLON_GAP : 0;
    return skip_unmarked(text, at, suspects);
}

WITH_AVX2 static size_t skip_indented(Text text, size_t at)
{
    return skip_unmarked(text, at, unindented_starts);
}

/* Counts the newlines of whole strides, and takes those strides. */
WITH_AVX2 static size_t count_in_strides(Text *text)
{
    size_t count = 0;
    size_t at = 0;
    for (; at + STRIDE <= text->size; at += STRIDE) {
        uint64_t first = vector_bits(vector_equals(vector_at(text->at + at), '\n'));
        uint64_t second = vector_bits(vector_equals(vector_at(text->at + at + VECTOR_SIZE), '\n'));
        count += (size_t)__builtin_popcountll(first | second << VECTOR_SIZE);
    }
    *text = text_after(*text, at);
    return count;
}
#else
#define IF_VECTORS(with, without) (without)
#endif

size_t scan_count_lines(Text text)
{
    size_t count = IF_VECTORS(count_in_strides(&text), 0);
    for (size_t at = 0; at < text.size; at++)
        count += text.at[at] == '\n';
    return count;
}

static bool is_clock(Text text)
{
    return text.size > COLON_GAP && text.at[0] == ':' && is_digit(text.at[1]) &&
           is_digit(text.at[2]) && text.at[COLON_GAP] == ':';
}

size_t scan_decoration(Text text)
{
    for (size_t at = 0; (at = IF_VECTORS(skip_plain(text, at), at)) < text.size; at++) {
        unsigned char byte = (unsigned char)text.at[at];
        if ((byte < ' ' && byte != '\n') || byte >= 0x80 || is_clock(text_after(text, at)))
            return at;
    }
    return text.size;
}

size_t scan_unindented(Text lines)
{
    for (size_t at = 0; at < lines.size; at = IF_VECTORS(skip_indented(lines, at + 1), at + 1)) {
        if ((at == 0 || lines.at[at - 1] == '\n') && lines.at[at] != ' ' && lines.at[at] != '\n')
            return at;
    }
    return lines.size;
}
