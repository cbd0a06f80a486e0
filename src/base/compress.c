/* Compresses an output with gzip or zstd, as its name asks. */
#include "vmstats/base/compress.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

enum { CHUNK = 1 << 20, WRITE_GZIP_HEADER = 16, ZLIB_MEMORY_LEVEL = 8 };

/* With these parameters, both libraries can only fail for want of memory. */
static void require(bool succeeded)
{
    if (!succeeded)
        memory_exhausted();
}

static void add_gzip(Buffer *into, Text text)
{
    z_stream deflater = {0};
    require(deflateInit2(&deflater, Z_DEFAULT_COMPRESSION, Z_DEFLATED,
                         MAX_WBITS + WRITE_GZIP_HEADER, ZLIB_MEMORY_LEVEL,
                         Z_DEFAULT_STRATEGY) == Z_OK);
    for (int status = Z_OK; status != Z_STREAM_END;) {
        size_t offered = text.size < CHUNK ? text.size : CHUNK;
        deflater.next_in = (const Bytef *)text.at;
        deflater.avail_in = (uInt)offered;
        deflater.next_out = (Bytef *)buffer_reserve(into, CHUNK);
        deflater.avail_out = CHUNK;
        status = deflate(&deflater, offered == text.size ? Z_FINISH : Z_NO_FLUSH);
        text = text_after(text, offered - deflater.avail_in);
        into->size += CHUNK - deflater.avail_out;
    }
    deflateEnd(&deflater);
}

static void add_zstd(Buffer *into, Text text)
{
    ZSTD_CCtx *context = memory_require(ZSTD_createCCtx());
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
    size_t room = ZSTD_compressBound(text.size);
    size_t size = ZSTD_compress2(context, buffer_reserve(into, room), room, text.at, text.size);
    require(!ZSTD_isError(size));
    into->size += size;
    ZSTD_freeCCtx(context);
}

static const struct {
    const char *suffix;
    void (*add)(Buffer *into, Text text);
} compressions[] = {{".gz", add_gzip}, {".zst", add_zstd}};

Text path_without_compression(Text path)
{
    for (size_t i = 0; i < COUNT_OF(compressions); i++) {
        if (text_take_suffix(&path, compressions[i].suffix))
            break;
    }
    return path;
}

void compress_as_named(const char *path, Buffer *content)
{
    for (size_t i = 0; i < COUNT_OF(compressions); i++) {
        if (!text_ends(text_of(path), compressions[i].suffix))
            continue;
        Buffer packed = {0};
        compressions[i].add(&packed, buffer_text(content));
        packed.bytes[packed.size] = '\0';
        buffer_release(content);
        *content = packed;
    }
}
