/* A stream that converts another encoding, such as UTF-16, to UTF-8. */
#include "layers.h"

#include <errno.h>
#include <iconv.h>

typedef struct {
    Stream stream;
    Stream *source;
    const char *encoding;
    iconv_t converter;
    bool opened;
    Text converted;
    size_t waiting; /* bytes of `raw` that are not converted yet */
    char raw[LAYER_BUFFER];
    char utf8[2 * LAYER_BUFFER];
} RecodingLayer;

static bool convert_more(RecodingLayer *layer)
{
    size_t got =
        stream_read(layer->source, layer->raw + layer->waiting, LAYER_BUFFER - layer->waiting);
    if (got == 0 && layer->waiting == 0)
        return false;
    layer->waiting += got;
    char *in = layer->raw;
    char *out = layer->utf8;
    size_t room = sizeof layer->utf8;
    size_t result = iconv(layer->converter, &in, &layer->waiting, &out, &room);
    if (result == (size_t)-1 && (errno != EINVAL || got == 0)) {
        stream_fail_damaged(&layer->stream, layer->encoding, got ? "an invalid character" : NULL);
        return false;
    }
    memmove(layer->raw, in, layer->waiting);
    layer->converted = text_between(layer->utf8, out);
    return true;
}

static size_t fill(Stream *stream, char *into, size_t size)
{
    RecodingLayer *layer = (RecodingLayer *)stream;
    while (layer->converted.size == 0) {
        if (!convert_more(layer))
            return 0;
    }
    return text_take_into(&layer->converted, into, size);
}

static void release(Stream *stream)
{
    RecodingLayer *layer = (RecodingLayer *)stream;
    if (layer->opened)
        iconv_close(layer->converter);
}

Stream *recoding_layer_new(Stream *source, const char *encoding)
{
    RecodingLayer *layer = memory_new(1, sizeof *layer);
    stream_init(&layer->stream, fill, source->name, source->error);
    layer->stream.release = release;
    layer->source = source;
    layer->encoding = encoding;
    layer->converter = iconv_open("UTF-8", encoding);
    layer->opened = (intptr_t)layer->converter != -1;
    if (!layer->opened)
        error_set(source->error, "%s: this system cannot read %s; save the file as UTF-8",
                  source->name, encoding);
    return &layer->stream;
}
