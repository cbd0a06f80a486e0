#include "vmstats/base/scan.h"

#ifdef VMSTATS_SSE2
#include <emmintrin.h>

enum { LANE = 16, STRIDE = 4 * LANE };

static __m128i load(const char *at)
{
    return _mm_loadu_si128((const __m128i *)at);
}

static __m128i equals(__m128i bytes, char wanted)
{
    return _mm_cmpeq_epi8(bytes, _mm_set1_epi8(wanted));
}

static __m128i suspects(const char *at)
{
    __m128i bytes = load(at);
    /* The comparison is signed, so bytes outside ASCII count as below the space. */
    __m128i below_space = _mm_cmplt_epi8(bytes, _mm_set1_epi8(' '));
    return _mm_or_si128(_mm_andnot_si128(equals(bytes, '\n'), below_space), equals(bytes, 'Z'));
}

static __m128i unindented_starts(const char *at)
{
    __m128i bytes = load(at);
    __m128i indents = _mm_or_si128(equals(bytes, ' '), equals(bytes, '\n'));
    return _mm_andnot_si128(indents, equals(load(at - 1), '\n'));
}

/* Skips to the first byte that `test` marks, or to the last incomplete stride. */
static inline size_t skip_unmarked(Text text, size_t at, __m128i (*test)(const char *))
{
    for (; at + STRIDE <= text.size; at += STRIDE) {
        const char *start = text.at + at;
        __m128i first_half = _mm_or_si128(test(start), test(start + LANE));
        __m128i second_half = _mm_or_si128(test(start + STRIDE / 2), test(start + STRIDE - LANE));
        if (_mm_movemask_epi8(_mm_or_si128(first_half, second_half)) == 0)
            continue;
        for (;; at += LANE) {
            unsigned marks = (unsigned)_mm_movemask_epi8(test(text.at + at));
            if (marks)
                return at + (size_t)__builtin_ctz(marks);
        }
    }
    return at;
}

/* Counts the newlines of whole strides, and takes those strides. */
static size_t count_in_strides(Text *text)
{
    const size_t strides_per_tally = UINT8_MAX / (STRIDE / LANE);
    size_t count = 0;
    while (text->size >= STRIDE) {
        __m128i tally = _mm_setzero_si128();
        for (size_t i = 0; i < strides_per_tally && text->size >= STRIDE; i++) {
            const char *at = text->at;
            __m128i first = _mm_add_epi8(equals(load(at), '\n'), equals(load(at + LANE), '\n'));
            __m128i second = _mm_add_epi8(equals(load(at + STRIDE / 2), '\n'),
                                          equals(load(at + STRIDE - LANE), '\n'));
            tally = _mm_sub_epi8(tally, _mm_add_epi8(first, second));
            *text = text_after(*text, STRIDE);
        }
        __m128i sums = _mm_sad_epu8(tally, _mm_setzero_si128());
        count += (size_t)(_mm_extract_epi16(sums, 0) + _mm_extract_epi16(sums, 4));
    }
    return count;
}
#else
#define skip_unmarked(text, at, test) (at)
#define count_in_strides(text) 0
#endif

size_t scan_count_lines(Text text)
{
    size_t count = count_in_strides(&text);
    for (size_t at = 0; at < text.size; at++)
        count += text.at[at] == '\n';
    return count;
}

size_t scan_decoration(Text text)
{
    for (size_t at = 0; (at = skip_unmarked(text, at, suspects)) < text.size; at++) {
        unsigned char byte = (unsigned char)text.at[at];
        if ((byte < ' ' && byte != '\n') || byte >= 0x80 ||
            (byte == 'Z' && at > 0 && is_digit(text.at[at - 1])))
            return at;
    }
    return text.size;
}

size_t scan_unindented(Text lines)
{
    for (size_t at = 0; at < lines.size; at = skip_unmarked(lines, at + 1, unindented_starts)) {
        if ((at == 0 || lines.at[at - 1] == '\n') && lines.at[at] != ' ' && lines.at[at] != '\n')
            return at;
    }
    return lines.size;
}
