/* A stream that unpacks gzip. It uses zlib, because libarchive does not verify the checksum. */
#include "layers.h"

#include <zlib.h>

enum { EXPECT_GZIP_HEADER = 16 };

typedef struct {
    Stream stream;
    Stream *source;
    z_stream inflater;
    bool between_members;
    char packed[LAYER_BUFFER];
} GzipLayer;

static size_t fill(Stream *stream, char *into, size_t size)
{
    GzipLayer *layer = (GzipLayer *)stream;
    z_stream *inflater = &layer->inflater;
    inflater->next_out = (Bytef *)into;
    inflater->avail_out = (uInt)size;
    while (inflater->avail_out == size) {
        if (inflater->avail_in == 0) {
            inflater->next_in = (Bytef *)layer->packed;
            inflater->avail_in = (uInt)stream_read(layer->source, layer->packed, LAYER_BUFFER);
        }
        if (layer->between_members && inflater->avail_in == 0)
            return 0;
        if (layer->between_members && *inflater->next_in == 0) {
            /* tar pads its output to whole blocks, also after compressing it. */
            inflater->next_in++;
            inflater->avail_in--;
            continue;
        }
        int status = inflate(inflater, Z_NO_FLUSH);
        if (status != Z_OK && status != Z_STREAM_END)
            return stream_fail_damaged(stream, "gzip", inflater->msg);
        layer->between_members = status == Z_STREAM_END;
        if (layer->between_members)
            inflateReset(inflater);
    }
    return size - inflater->avail_out;
}

static void release(Stream *stream)
{
    inflateEnd(&((GzipLayer *)stream)->inflater);
}

Stream *gzip_layer_new(Stream *source, const char *format)
{
    GzipLayer *layer = memory_new(1, sizeof *layer);
    stream_init(&layer->stream, fill, source->name, source->error);
    layer->stream.release = release;
    layer->source = source;
    if (inflateInit2(&layer->inflater, MAX_WBITS + EXPECT_GZIP_HEADER) != Z_OK)
        error_set(source->error, "%s: zlib cannot start to read %s; unpack the file first",
                  source->name, format);
    return &layer->stream;
}
