/* A marker of eight bytes holds five overlapping runs of four, so looking up every fifth run of
 * the text in a table of the markers' runs cannot miss one. */
#include "vmstats/input.h"

#include <assert.h>

enum { RUN = 4, STRIDE = SHORTEST_MARKER - RUN + 1, HASH_BITS = 15 };

typedef struct {
    Text word;
    size_t offset; /* of the run within the word */
    unsigned owner;
    uint8_t next; /* another run with the same hash, plus one */
} Candidate;

struct Markers {
    uint8_t first[1 << HASH_BITS]; /* a candidate's number plus one */
    Candidate candidates[UINT8_MAX];
    uint8_t count;
};

static uint32_t hash_run(const char *at)
{
    uint32_t run = 0;
    memcpy(&run, at, RUN);
    return (run * 0x9e3779b1U) >> (32 - HASH_BITS);
}

Markers *markers_new(void)
{
    return memory_new(1, sizeof(Markers));
}

void markers_add(Markers *markers, const char *word, unsigned owner)
{
    assert(strlen(word) >= SHORTEST_MARKER && markers->count <= UINT8_MAX - STRIDE);
    for (size_t offset = 0; offset < STRIDE; offset++) {
        uint8_t *first = &markers->first[hash_run(word + offset)];
        markers->candidates[markers->count++] = (Candidate){text_of(word), offset, owner, *first};
        *first = markers->count;
    }
}

static uint32_t owners_at(const Markers *markers, Text text, size_t at)
{
    uint32_t owners = 0;
    for (uint8_t number = markers->first[hash_run(text.at + at)]; number;) {
        const Candidate *candidate = &markers->candidates[number - 1];
        size_t start = at - candidate->offset;
        if (at >= candidate->offset && candidate->word.size <= text.size - start &&
            memcmp(text.at + start, candidate->word.at, candidate->word.size) == 0)
            owners |= 1U << candidate->owner;
        number = candidate->next;
    }
    return owners;
}

const char *markers_find(const Markers *markers, Text text)
{
    for (size_t at = 0; at + RUN <= text.size; at += STRIDE) {
        if (markers->first[hash_run(text.at + at)] && owners_at(markers, text, at))
            return text.at + at;
    }
    return NULL;
}

uint32_t markers_owners(const Markers *markers, Text text)
{
    uint32_t owners = 0;
    for (size_t at = 0; at + RUN <= text.size; at += STRIDE)
        owners |= owners_at(markers, text, at);
    return owners;
}

void markers_free(Markers *markers)
{
    free(markers);
}
