/* A stream that reads its source on a second thread, so that unpacking and parsing overlap. */
#include "layers.h"

#include <pthread.h>

enum { CHUNK_COUNT = 4, CHUNK_SIZE = 256 << 10 };

typedef struct {
    size_t size; /* short only at the end of the stream */
    char bytes[CHUNK_SIZE];
} Chunk;

typedef struct {
    Stream stream;
    Stream *source;
    pthread_t thread;
    bool threaded;
    size_t offset; /* in the chunk being consumed */

    pthread_mutex_t lock; /* guards the next three */
    size_t produced, consumed;
    bool stopping;
    pthread_cond_t changed;

    Chunk chunks[CHUNK_COUNT];
} ReadAheadLayer;

static void *produce(void *context)
{
    ReadAheadLayer *layer = context;
    for (bool more = true; more;) {
        pthread_mutex_lock(&layer->lock);
        while (layer->produced - layer->consumed == CHUNK_COUNT && !layer->stopping)
            pthread_cond_wait(&layer->changed, &layer->lock);
        Chunk *chunk = layer->stopping ? NULL : &layer->chunks[layer->produced % CHUNK_COUNT];
        pthread_mutex_unlock(&layer->lock);
        if (!chunk)
            break;

        for (chunk->size = 0; more && chunk->size < CHUNK_SIZE;) {
            size_t got =
                stream_read(layer->source, chunk->bytes + chunk->size, CHUNK_SIZE - chunk->size);
            chunk->size += got;
            more = got > 0;
        }
        pthread_mutex_lock(&layer->lock);
        layer->produced++;
        pthread_cond_signal(&layer->changed);
        pthread_mutex_unlock(&layer->lock);
    }
    return NULL;
}

static size_t take_from_chunks(ReadAheadLayer *layer, char *into, size_t size)
{
    pthread_mutex_lock(&layer->lock);
    if (layer->offset == CHUNK_SIZE) {
        layer->offset = 0;
        layer->consumed++;
        pthread_cond_signal(&layer->changed);
    }
    while (layer->produced == layer->consumed)
        pthread_cond_wait(&layer->changed, &layer->lock);
    const Chunk *chunk = &layer->chunks[layer->consumed % CHUNK_COUNT];
    pthread_mutex_unlock(&layer->lock);

    size_t left = chunk->size - layer->offset;
    size = size < left ? size : left;
    memcpy(into, chunk->bytes + layer->offset, size);
    layer->offset += size;
    return size;
}

static size_t fill(Stream *stream, char *into, size_t size)
{
    ReadAheadLayer *layer = (ReadAheadLayer *)stream;
    size_t got = layer->threaded ? take_from_chunks(layer, into, size)
                                 : stream_read(layer->source, into, size);
    if (got == 0 && layer->source->error->failed)
        error_set(stream->error, "%s", layer->source->error->text);
    return got;
}

static void release(Stream *stream)
{
    ReadAheadLayer *layer = (ReadAheadLayer *)stream;
    pthread_mutex_lock(&layer->lock);
    layer->stopping = true;
    pthread_cond_signal(&layer->changed);
    pthread_mutex_unlock(&layer->lock);
    if (layer->threaded)
        pthread_join(layer->thread, NULL);
    pthread_cond_destroy(&layer->changed);
    pthread_mutex_destroy(&layer->lock);
}

Stream *read_ahead_layer_new(Stream *source, Error *error)
{
    ReadAheadLayer *layer = memory_new(1, sizeof *layer);
    stream_init(&layer->stream, fill, source->name, error);
    layer->stream.release = release;
    layer->source = source;
    pthread_mutex_init(&layer->lock, NULL);
    pthread_cond_init(&layer->changed, NULL);
    layer->threaded = pthread_create(&layer->thread, NULL, produce, layer) == 0;
    return &layer->stream;
}
