/* Searches text for many words at once. A word of eight bytes holds five overlapping runs of four
 * bytes. So it is enough to look up every fifth run of the text in a hash table of the words' runs.
 * The time does not grow with the number of words, but one short word shortens the stride for
 * all. */
#include "vmstats/base/vector.h"
#include "vmstats/input/lines.h"

enum { LONGEST_RUN = 4, LONGEST_STRETCH = 8, HASH_BITS = 15 };

typedef struct {
    Text word;
    size_t number; /* of the word */
    size_t offset; /* of the run within the word */
    uint32_t next; /* another candidate with the same hash, plus one */
} Candidate;

struct Markers {
    size_t run, stride;
    bool is_used[1 << HASH_BITS];   /* as `first`, but small enough for the nearest cache */
    uint32_t first[1 << HASH_BITS]; /* a candidate's number plus one */
    LIST(Candidate) candidates;
};

static ALWAYS_INLINE uint32_t hash_run(const char *at, size_t size)
{
    uint32_t run = 0;
    memcpy(&run, at, size);
    return (run * 0x9e3779b1U) >> (32 - HASH_BITS);
}

/* The offset of the stretch with the fewest small letters and blanks, which fill any log. */
static size_t rarest_stretch(Text word, size_t size)
{
    size_t best = 0;
    size_t fewest = SIZE_MAX;
    for (size_t start = 0; start + size <= word.size; start++) {
        size_t common = 0;
        for (const char *at = word.at + start; at < word.at + start + size; at++)
            common += *at == ' ' ? 2 : *at >= 'a' && *at <= 'z';
        if (common < fewest) {
            fewest = common;
            best = start;
        }
    }
    return best;
}

Markers *markers_new(const char *const *words, size_t count)
{
    Markers *markers = memory_new(1, sizeof *markers);
    size_t stretch = LONGEST_STRETCH;
    for (size_t i = 0; i < count; i++)
        stretch = strlen(words[i]) < stretch ? strlen(words[i]) : stretch;
    markers->run = stretch < LONGEST_RUN ? stretch : LONGEST_RUN;
    markers->stride = stretch - markers->run + 1;

    for (size_t i = 0; i < count; i++) {
        Text word = text_of(words[i]);
        size_t start = rarest_stretch(word, stretch);
        for (size_t offset = start; offset < start + markers->stride; offset++) {
            uint32_t hash = hash_run(word.at + offset, markers->run);
            *LIST_APPEND(markers->candidates) = (Candidate){word, i, offset, markers->first[hash]};
            markers->first[hash] = (uint32_t)markers->candidates.count;
            markers->is_used[hash] = true;
        }
    }
    return markers;
}

static void add_if_new(MarkerHits *hits, MarkerHit hit)
{
    for (size_t i = 0; i < hits->count; i++) {
        if (hits->items[i].word == hit.word)
            return;
    }
    *LIST_APPEND(*hits) = hit;
}

/* Whether the run at this offset is part of a word. `hits` may be NULL. */
static bool match_at(const Markers *markers, Text text, size_t at, MarkerHits *hits)
{
    bool found = false;
    uint32_t hash = markers->run == LONGEST_RUN ? hash_run(text.at + at, LONGEST_RUN)
                                                : hash_run(text.at + at, markers->run);
    for (uint32_t next = markers->first[hash]; next;) {
        const Candidate *candidate = &markers->candidates.items[next - 1];
        size_t start = at - candidate->offset;
        next = candidate->next;
        if (at < candidate->offset || candidate->word.size > text.size - start ||
            memcmp(text.at + start, candidate->word.at, candidate->word.size) != 0)
            continue;
        found = true;
        if (hits)
            add_if_new(hits, (MarkerHit){candidate->number, text.at + start});
    }
    return found;
}

/* Passes over runs that are part of no word, several at a time to spare branches. */
static size_t skip_unused_runs(const Markers *markers, Text text, size_t at)
{
    enum { BATCH = 4 };
    size_t stride = markers->stride;
    if (markers->run != LONGEST_RUN)
        return at;
    for (; at + BATCH * stride + LONGEST_RUN <= text.size; at += BATCH * stride) {
        bool is_used = false;
#pragma GCC unroll 4
        for (size_t i = 0; i < BATCH; i++)
            is_used |= markers->is_used[hash_run(text.at + at + i * stride, LONGEST_RUN)];
        if (is_used)
            break;
    }
    return at;
}

/* The offset of the next run that is part of a word, or one beyond the text. */
static size_t next_match(const Markers *markers, Text text, size_t at, MarkerHits *hits)
{
    for (; (at = skip_unused_runs(markers, text, at)) + markers->run <= text.size;
         at += markers->stride) {
        if (match_at(markers, text, at, hits))
            return at;
    }
    return text.size;
}

const char *markers_find(const Markers *markers, Text text)
{
    size_t at = next_match(markers, text, 0, NULL);
    return at < text.size ? text.at + at : NULL;
}

void markers_list(const Markers *markers, Text text, MarkerHits *hits)
{
    hits->count = 0;
    for (size_t at = 0; at < text.size; at += markers->stride)
        at = next_match(markers, text, at, hits);
}

void markers_free(Markers *markers)
{
    free(markers->candidates.items);
    free(markers);
}
