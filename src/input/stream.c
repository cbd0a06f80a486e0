/* Reading and peeking, for any stream; and the streams of a file and of memory. */
#include "layers.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

void stream_init(Stream *stream, size_t (*fill)(Stream *, char *, size_t), const char *name,
                 Error *error)
{
    memset(stream, 0, offsetof(Stream, head));
    stream->fill = fill;
    stream->name = name;
    stream->error = error;
}

static size_t fill(Stream *stream, char *into, size_t size)
{
    size_t got = stream->ended || stream->error->failed ? 0 : stream->fill(stream, into, size);
    stream->ended = got == 0;
    return got;
}

size_t stream_read(Stream *stream, char *into, size_t size)
{
    size_t peeked = stream->head_end - stream->head_start;
    if (peeked == 0)
        return fill(stream, into, size);
    size = size < peeked ? size : peeked;
    memcpy(into, stream->head + stream->head_start, size);
    stream->head_start += size;
    return size;
}

Text stream_peek(Stream *stream)
{
    while (stream->head_end < STREAM_HEAD && !stream->ended)
        stream->head_end +=
            fill(stream, stream->head + stream->head_end, STREAM_HEAD - stream->head_end);
    return text_between(stream->head + stream->head_start, stream->head + stream->head_end);
}

bool stream_read_all(Stream *stream, size_t limit, Buffer *into)
{
    size_t got = 0;
    do {
        got = stream_read(stream, buffer_reserve(into, LAYER_BUFFER), LAYER_BUFFER);
        buffer_truncate(into, into->size + got);
    } while (got && into->size <= limit);
    return into->size <= limit;
}

void stream_drain(Stream *stream)
{
    char discarded[STREAM_HEAD];
    while (stream_read(stream, discarded, sizeof discarded))
        continue;
}

size_t stream_fail_damaged(Stream *stream, const char *format, const char *cause)
{
    error_set(stream->error, "%s: the %s data is damaged or cut off (%s); fetch the file again",
              stream->name, format, cause ? cause : "it ends early");
    return 0;
}

void layer_free(Stream *layer)
{
    layer->release(layer);
    free(layer);
}

size_t text_take_into(Text *text, char *into, size_t size)
{
    size = size < text->size ? size : text->size;
    memcpy(into, text->at, size);
    *text = text_after(*text, size);
    return size;
}

static size_t fill_from_text(Stream *stream, char *into, size_t size)
{
    return text_take_into(&((TextStream *)stream)->rest, into, size);
}

void text_stream_init(TextStream *stream, Text text, const char *name, Error *error)
{
    stream_init(&stream->stream, fill_from_text, name, error);
    stream->rest = text;
}

static bool has_shrunk(const FileStream *file)
{
    /* To have read less than the file's size proves no loss, as standard input may start in the
     * middle. */
    struct stat now;
    return S_ISREG(file->status.st_mode) && file->bytes_read < (uint64_t)file->status.st_size &&
           fstat(file->descriptor, &now) == 0 && now.st_size != file->status.st_size;
}

static size_t fill_from_file(Stream *stream, char *into, size_t size)
{
    FileStream *file = (FileStream *)stream;
    ssize_t got = 0;
    do {
        got = read(file->descriptor, into, size);
    } while (got < 0 && errno == EINTR);
    if (got < 0) {
        error_set(stream->error, "%s: cannot be read (%s); check the file and its disk",
                  stream->name, strerror(errno));
        return 0;
    }
    if (got == 0 && has_shrunk(file))
        error_set(stream->error, "%s: shrank while it was read; wait for its writer to finish",
                  stream->name);
    file->bytes_read += (uint64_t)got;
    if (file->meter)
        atomic_fetch_add_explicit(file->meter, (uint64_t)got, memory_order_relaxed);
    return (size_t)got;
}

bool file_stream_init(FileStream *file, int descriptor, const char *name, Error *error)
{
    stream_init(&file->stream, fill_from_file, name, error);
    file->descriptor = descriptor;
    file->bytes_read = 0;
    file->meter = NULL;
    if (fstat(descriptor, &file->status) != 0)
        return error_set(error, "%s: cannot be read (%s); name a file", name, strerror(errno));
    return true;
}

int file_open(const char *path, Error *error)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        error_set(error, "%s: %s; check the %s", path, strerror(errno),
                  errno == EACCES ? "permissions" : "path");
    return descriptor;
}
