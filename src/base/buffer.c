/* A string that grows as text is added. */
#include "vmstats/base/buffer.h"

#include <stdio.h>

enum { SMALLEST_CAPACITY = 64 };

char *buffer_reserve(Buffer *buffer, size_t size)
{
    size_t needed = buffer->size + size + 1;
    if (!buffer->bytes || needed > buffer->capacity) {
        size_t doubled = buffer->capacity ? 2 * buffer->capacity : SMALLEST_CAPACITY;
        buffer->capacity = needed > doubled ? needed : doubled;
        buffer->bytes = memory_resize(buffer->bytes, buffer->capacity, 1);
        buffer->bytes[buffer->size] = '\0';
    }
    return buffer->bytes + buffer->size;
}

void buffer_add(Buffer *buffer, Text text)
{
    char *end = buffer_reserve(buffer, text.size);
    if (text.size)
        memcpy(end, text.at, text.size);
    end[text.size] = '\0';
    buffer->size += text.size;
}

int buffer_add_callback(const char *bytes, size_t size, void *buffer)
{
    buffer_add(buffer, (Text){bytes, size});
    return 0;
}

void buffer_add_and_release(Buffer *buffer, Buffer *tail)
{
    buffer_reserve(tail, buffer->size);
    memmove(tail->bytes + buffer->size, tail->bytes, tail->size + 1);
    memcpy(tail->bytes, buffer_string(buffer), buffer->size);
    tail->size += buffer->size;
    buffer_release(buffer);
    *buffer = *tail;
    *tail = (Buffer){0};
}

void buffer_add_string(Buffer *buffer, const char *string)
{
    buffer_add(buffer, text_of(string));
}

void buffer_add_repeated(Buffer *buffer, const char *string, size_t times)
{
    for (size_t i = 0; i < times; i++)
        buffer_add_string(buffer, string);
}

void buffer_vformat(Buffer *buffer, const char *format, va_list arguments)
{
    char *end = buffer_reserve(buffer, 0);
    size_t room = buffer->capacity - buffer->size;
    va_list first_try;
    va_copy(first_try, arguments);
    size_t size = (size_t)vsnprintf(end, room, format, first_try);
    va_end(first_try);
    if (size >= room)
        vsnprintf(buffer_reserve(buffer, size), size + 1, format, arguments);
    buffer->size += size;
}

void buffer_format(Buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(buffer, format, arguments);
    va_end(arguments);
}

void buffer_add_replacing(Buffer *buffer, Text text, const char *from, const char *to)
{
    Text before;
    while (text_split(text, from, &before, &text)) {
        buffer_add(buffer, before);
        buffer_add_string(buffer, to);
    }
    buffer_add(buffer, text);
}

const char *buffer_string(const Buffer *buffer)
{
    return buffer->bytes ? buffer->bytes : "";
}

Text buffer_text(const Buffer *buffer)
{
    return (Text){buffer_string(buffer), buffer->size};
}

void buffer_truncate(Buffer *buffer, size_t size)
{
    buffer->size = size;
    if (buffer->bytes)
        buffer->bytes[size] = '\0';
}

void buffer_release(Buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (Buffer){0};
}

char *buffer_detach(Buffer *buffer)
{
    buffer_reserve(buffer, 0);
    char *string = buffer->bytes;
    *buffer = (Buffer){0};
    return string;
}

char *buffer_move_to(Buffer *buffer, Arena *arena)
{
    char *string = arena_copy(arena, buffer_text(buffer));
    buffer_release(buffer);
    return string;
}
