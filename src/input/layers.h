/* Streams that read through another stream, which they borrow. Each is freed by layer_free(). */
#ifndef VMSTATS_INPUT_LAYERS_H
#define VMSTATS_INPUT_LAYERS_H

#include "vmstats/input/input.h"

enum { LAYER_BUFFER = 64 << 10 };

void stream_init(Stream *stream, size_t (*fill)(Stream *, char *, size_t), const char *name,
                 Error *error);

/* For a `fill`: moves up to `size` bytes of the text, and returns how many. */
size_t text_take_into(Text *text, char *into, size_t size);

/* Reads to the end, where checksums are verified. */
void stream_drain(Stream *stream);

/* Sets the stream's error, and returns the 0 that ends it. */
size_t stream_fail_damaged(Stream *stream, const char *format, const char *cause);

void layer_free(Stream *layer);

Stream *gzip_layer_new(Stream *source, const char *format);
Stream *zstd_layer_new(Stream *source, const char *format);

/* `encoding` is a name that iconv knows. */
Stream *recoding_layer_new(Stream *source, const char *encoding);

/* Reads the source on a thread of its own. Until the layer is freed, nothing else may touch the
 * source or its error; a failure is passed on to `error`. */
Stream *read_ahead_layer_new(Stream *source, Error *error);

/* What libarchive reads: "xz" and "bzip2", which are streams at once, and "tar" and "zip",
 * which are a stream of one member after each archive_layer_next(). */
Stream *archive_layer_new(Stream *source, const char *format);

typedef struct {
    const char *path; /* valid until the next member */
    bool is_file, is_link, is_folder;
    int64_t size, time; /* 0 if the archive does not tell beforehand */
} Member;

/* Returns false after the last member, having checked that the archive is whole, or on failure. */
bool archive_layer_next(Stream *layer, Member *member);

#endif
