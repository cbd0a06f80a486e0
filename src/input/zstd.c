/* A stream that unpacks zstd. It uses libzstd, because libarchive refuses the output of `zstd
 * --long`. */
#include "layers.h"

#include <zstd.h>
#include <zstd_errors.h>

typedef struct {
    Stream stream;
    Stream *source;
    ZSTD_DCtx *context;
    ZSTD_inBuffer input;
    bool between_frames;
    char packed[LAYER_BUFFER];
} ZstdLayer;

static size_t fill(Stream *stream, char *into, size_t size)
{
    ZstdLayer *layer = (ZstdLayer *)stream;
    ZSTD_inBuffer *input = &layer->input;
    ZSTD_outBuffer output = {.size = size};
    output.dst = into;
    while (output.pos == 0) {
        if (input->pos == input->size)
            *input = (ZSTD_inBuffer){layer->packed,
                                     stream_read(layer->source, layer->packed, LAYER_BUFFER), 0};
        if (layer->between_frames && input->size == 0)
            return 0;
        if (layer->between_frames && layer->packed[input->pos] == 0) {
            input->pos++; /* tar pads its output to whole blocks, also after compressing it */
            continue;
        }
        size_t status = ZSTD_decompressStream(layer->context, &output, input);
        if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation)
            memory_exhausted();
        if (ZSTD_isError(status))
            return stream_fail_damaged(stream, "zstd", ZSTD_getErrorName(status));
        layer->between_frames = status == 0;
        if (input->size == 0 && output.pos == 0 && !layer->between_frames)
            return stream_fail_damaged(stream, "zstd", NULL);
    }
    return output.pos;
}

static void release(Stream *stream)
{
    ZSTD_freeDCtx(((ZstdLayer *)stream)->context);
}

Stream *zstd_layer_new(Stream *source, const char *format)
{
    (void)format;
    ZstdLayer *layer = memory_new(1, sizeof *layer);
    stream_init(&layer->stream, fill, source->name, source->error);
    layer->stream.release = release;
    layer->source = source;
    layer->context = memory_require(ZSTD_createDCtx());
    ZSTD_DCtx_setParameter(layer->context, ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
    return &layer->stream;
}
