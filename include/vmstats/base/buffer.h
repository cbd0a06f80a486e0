/* A growing string. Empty when zeroed. */
#ifndef VMSTATS_BASE_BUFFER_H
#define VMSTATS_BASE_BUFFER_H

#include "vmstats/base/text.h"

#include <stdarg.h>

typedef struct {
    char *bytes;
    size_t size, capacity;
} Buffer;

void buffer_add(Buffer *buffer, Text text);

/* For a large tail, whose memory then serves for the whole. */
void buffer_add_and_release(Buffer *buffer, Buffer *tail);

void buffer_add_string(Buffer *buffer, const char *string);
void buffer_add_repeated(Buffer *buffer, const char *string, size_t times);
void buffer_format(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_vformat(Buffer *buffer, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* Adds the text with every occurrence of `from` changed to `to`. */
void buffer_add_replacing(Buffer *buffer, Text text, const char *from, const char *to);

/* buffer_add(), in the form that json_dump_callback() takes. */
int buffer_add_callback(const char *bytes, size_t size, void *buffer);

/* Makes room for `size` more bytes and a NUL, and returns where they would go. */
char *buffer_reserve(Buffer *buffer, size_t size);

/* Both are valid until the buffer next changes. */
const char *buffer_string(const Buffer *buffer);
Text buffer_text(const Buffer *buffer);

void buffer_truncate(Buffer *buffer, size_t size);
void buffer_release(Buffer *buffer);

/* Both leave the buffer empty and without memory. The caller frees what buffer_detach() gives. */
char *buffer_detach(Buffer *buffer);
char *buffer_move_to(Buffer *buffer, Arena *arena);

#endif
