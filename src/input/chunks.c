/* Cuts a stream into chunks of whole lines, with a second thread for a long one. */
#include "chunks.h"

#include "vmstats/base/parallel.h"
#include "vmstats/base/scan.h"

enum {
    READ_SIZE = 128 << 10, /* small enough to be parsed while still in the cache */
    MEMORY_SIZE = BLOCK_MARGIN + LINE_LIMIT + READ_SIZE + 1 + BLOCK_MARGIN,
    SLOT_COUNT = 8,
    CHUNKS_BEFORE_THREAD = 16, /* a shorter stream is not worth a thread */
};

typedef struct {
    char *memory;
    Chunk chunk;
} Slot;

struct Chunks {
    Stream *stream;
    Text partial; /* what followed the last whole line */
    size_t given;
    Slot slots[SLOT_COUNT]; /* without a thread, only the first is used */
    Ring *ring;             /* NULL without a thread */
};

Chunks *chunks_new(void)
{
    return memory_new(1, sizeof(Chunks));
}

void chunks_start(Chunks *chunks, Stream *stream)
{
    chunks->stream = stream;
    chunks->partial = text_of("");
    chunks->given = 0;
}

/* The size of the complete lines. A CR alone ends one too, but the last byte may precede an LF. */
static size_t size_of_whole_lines(Text text)
{
    const char *newline = memchr(text.at, '\n', text.size) ? text_find_last(text, "\n") : NULL;
    if (!newline && memchr(text.at, '\r', text.size))
        newline = text_find_last((Text){text.at, text.size - 1}, "\r");
    return newline ? (size_t)(newline - text.at) + 1 : 0;
}

/* Reads until the slot holds a line. Returns false at the end of the stream. */
static bool fill(Chunks *chunks, Slot *slot)
{
    if (!slot->memory)
        slot->memory = memory_new(MEMORY_SIZE, 1);
    Chunk *chunk = &slot->chunk;
    char *start = memmove(slot->memory + BLOCK_MARGIN, chunks->partial.at, chunks->partial.size);
    size_t size = chunks->partial.size;
    chunks->partial.size = 0;
    *chunk = (Chunk){0};
    for (;;) {
        Text fresh = {start + size, stream_read(chunks->stream, start + size, READ_SIZE)};
        size += fresh.size;
        if (fresh.size == 0) {
            if (size == 0 || chunks->stream->error->failed)
                return false;
            chunk->unterminated = start[size - 1] != '\r';
            start[size] = '\n';
            chunk->lines = (Text){start, size + 1};
            return true;
        }
        size_t complete = size_of_whole_lines(fresh);
        const char *first_end = complete ? memchr(fresh.at, '\n', fresh.size) : NULL;
        if (complete && !first_end)
            first_end = memchr(fresh.at, '\r', fresh.size);
        size_t first_size = first_end ? (size_t)(first_end - start) : size;
        chunk->shortened |= first_size > LINE_LIMIT;
        if (first_end) {
            /* Move the start that is kept of an overlong line next to its newline. */
            if (chunk->shortened)
                start = memmove(start + first_size - LINE_LIMIT, start, LINE_LIMIT);
            chunk->lines = text_between(start, fresh.at + complete);
            chunks->partial = text_after(fresh, complete);
            return true;
        }
        size = chunk->shortened ? LINE_LIMIT : size;
    }
}

static bool fill_and_scan(void *context, size_t number)
{
    Chunks *chunks = context;
    Slot *slot = &chunks->slots[number];
    if (!fill(chunks, slot))
        return false;
    slot->chunk.plain = scan_decoration(slot->chunk.lines);
    return true;
}

bool chunks_next(Chunks *chunks, Chunk *chunk)
{
    if (!chunks->stream)
        return false;
    if (chunks->given++ == CHUNKS_BEFORE_THREAD && chunks->stream->may_read_ahead)
        chunks->ring = ring_start(SLOT_COUNT, fill_and_scan, chunks);
    size_t slot = 0;
    bool has_next = chunks->ring ? ring_next(chunks->ring, &slot) : fill(chunks, chunks->slots);
    if (has_next)
        *chunk = chunks->slots[slot].chunk;
    else
        chunks_stop(chunks);
    return has_next;
}

void chunks_stop(Chunks *chunks)
{
    ring_stop(chunks->ring);
    chunks->ring = NULL;
    chunks->stream = NULL;
}

void chunks_free(Chunks *chunks)
{
    chunks_stop(chunks);
    for (size_t i = 0; i < SLOT_COUNT; i++)
        free(chunks->slots[i].memory);
    free(chunks);
}
