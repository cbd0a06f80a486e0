/* JSON objects written a member at a time, so that a large report is never a tree in memory. */
#ifndef VMSTATS_RENDER_JSON_STREAM_H
#define VMSTATS_RENDER_JSON_STREAM_H

#include "vmstats/render/render.h"

/* Zeroed but for the first. */
typedef struct {
    Buffer *out;
    size_t depth;
    bool has_members; /* the innermost open object */
} JsonStream;

/* Opens an object: a member, or with a NULL key the document. */
void json_stream_open(JsonStream *stream, const char *key);
void json_stream_close(JsonStream *stream);

/* Adds a member and releases the value. NULL adds nothing. */
void json_stream_add(JsonStream *stream, const char *key, json_t *value);

/* Adds a member's key. The caller adds the text of its value to `out`. */
void json_stream_add_key(JsonStream *stream, const char *key);

#endif
