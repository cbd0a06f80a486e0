/* A stream that reads its source on a second thread, so that unpacking and parsing overlap. */
#include "layers.h"
#include "vmstats/base/parallel.h"

enum { SLOT_COUNT = 4, SLOT_SIZE = 256 << 10 };

typedef struct {
    Stream stream;
    Stream *source;
    Ring *ring;  /* NULL without a thread */
    Text unread; /* of the slot in use */
    size_t sizes[SLOT_COUNT];
    char slots[SLOT_COUNT][SLOT_SIZE];
} ReadAheadLayer;

static bool fill_slot(void *context, size_t slot)
{
    ReadAheadLayer *layer = context;
    size_t size = 0;
    for (size_t got = 1; got && size < SLOT_SIZE; size += got)
        got = stream_read(layer->source, layer->slots[slot] + size, SLOT_SIZE - size);
    layer->sizes[slot] = size;
    return size > 0;
}

static size_t fill(Stream *stream, char *into, size_t size)
{
    ReadAheadLayer *layer = (ReadAheadLayer *)stream;
    size_t slot = 0;
    if (layer->unread.size == 0) {
        if (!(layer->ring ? ring_next(layer->ring, &slot) : fill_slot(layer, slot))) {
            if (layer->source->error->failed)
                error_set(stream->error, "%s", layer->source->error->text);
            return 0;
        }
        layer->unread = (Text){layer->slots[slot], layer->sizes[slot]};
    }
    return text_take_into(&layer->unread, into, size);
}

static void release(Stream *stream)
{
    ring_stop(((ReadAheadLayer *)stream)->ring);
}

Stream *read_ahead_layer_new(Stream *source, Error *error)
{
    ReadAheadLayer *layer = memory_new(1, sizeof *layer);
    stream_init(&layer->stream, fill, source->name, error);
    layer->stream.release = release;
    layer->source = source;
    layer->ring = ring_start(SLOT_COUNT, fill_slot, layer);
    return &layer->stream;
}
