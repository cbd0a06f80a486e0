/* Cuts a stream into chunks of whole lines, with a second thread for a long one. */
#include "chunks.h"

#include "vmstats/base/scan.h"

#include <pthread.h>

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

    bool has_thread;
    pthread_t thread;
    pthread_mutex_t lock; /* guards the next three */
    size_t produced, consumed;
    bool ended;
    pthread_cond_t changed;
};

Chunks *chunks_new(void)
{
    Chunks *chunks = memory_new(1, sizeof *chunks);
    pthread_mutex_init(&chunks->lock, NULL);
    pthread_cond_init(&chunks->changed, NULL);
    return chunks;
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

static void *produce(void *context)
{
    Chunks *chunks = context;
    pthread_mutex_lock(&chunks->lock);
    while (!chunks->ended) {
        if (chunks->produced - chunks->consumed == SLOT_COUNT) {
            pthread_cond_wait(&chunks->changed, &chunks->lock);
            continue;
        }
        Slot *slot = &chunks->slots[chunks->produced % SLOT_COUNT];
        pthread_mutex_unlock(&chunks->lock);
        bool filled = fill(chunks, slot);
        if (filled)
            slot->chunk.plain = scan_decoration(slot->chunk.lines);
        pthread_mutex_lock(&chunks->lock);
        chunks->produced += filled;
        chunks->ended |= !filled;
        pthread_cond_signal(&chunks->changed);
    }
    pthread_mutex_unlock(&chunks->lock);
    return NULL;
}

/* The first slot counts as being parsed, since it holds the partial line. */
static void start_thread(Chunks *chunks)
{
    chunks->produced = 1;
    chunks->consumed = 0;
    chunks->ended = false;
    chunks->has_thread = pthread_create(&chunks->thread, NULL, produce, chunks) == 0;
}

static bool take_from_thread(Chunks *chunks, Chunk *chunk)
{
    pthread_mutex_lock(&chunks->lock);
    chunks->consumed++;
    /* Waking the thread is slow, so it gets several slots at a time. */
    if (chunks->produced - chunks->consumed <= SLOT_COUNT / 2)
        pthread_cond_signal(&chunks->changed);
    while (chunks->produced == chunks->consumed && !chunks->ended)
        pthread_cond_wait(&chunks->changed, &chunks->lock);
    bool has_more = chunks->produced > chunks->consumed;
    pthread_mutex_unlock(&chunks->lock);
    if (has_more)
        *chunk = chunks->slots[chunks->consumed % SLOT_COUNT].chunk;
    else
        chunks_stop(chunks);
    return has_more;
}

bool chunks_next(Chunks *chunks, Chunk *chunk)
{
    if (!chunks->stream)
        return false;
    if (chunks->given++ == CHUNKS_BEFORE_THREAD && chunks->stream->may_read_ahead)
        start_thread(chunks);
    if (chunks->has_thread)
        return take_from_thread(chunks, chunk);
    if (!fill(chunks, &chunks->slots[0]))
        return false;
    *chunk = chunks->slots[0].chunk;
    return true;
}

void chunks_stop(Chunks *chunks)
{
    if (chunks->has_thread) {
        pthread_mutex_lock(&chunks->lock);
        chunks->ended = true;
        pthread_cond_signal(&chunks->changed);
        pthread_mutex_unlock(&chunks->lock);
        pthread_join(chunks->thread, NULL);
    }
    chunks->has_thread = false;
    chunks->stream = NULL;
}

void chunks_free(Chunks *chunks)
{
    chunks_stop(chunks);
    for (size_t i = 0; i < SLOT_COUNT; i++)
        free(chunks->slots[i].memory);
    pthread_cond_destroy(&chunks->changed);
    pthread_mutex_destroy(&chunks->lock);
    free(chunks);
}
