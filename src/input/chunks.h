/* Cuts a stream into chunks of whole lines. If the stream allows it, a long one is read and
 * searched for decoration on a second thread, while the first parses. */
#ifndef VMSTATS_INPUT_CHUNKS_H
#define VMSTATS_INPUT_CHUNKS_H

#include "vmstats/input/lines.h"

/* BLOCK_MARGIN bytes on either side of `lines` may be read. */
typedef struct {
    Text lines;        /* ends in a newline or a CR */
    size_t plain;      /* so many bytes at its start are known to hold no decoration */
    bool shortened;    /* its first line was over LINE_LIMIT, and is cut to that */
    bool unterminated; /* it is the stream's last line, and its newline was supplied */
} Chunk;

typedef struct Chunks Chunks;

Chunks *chunks_new(void);

/* Nothing else may touch the stream or its error until chunks_next() returns false, or
 * chunks_stop() is called. */
void chunks_start(Chunks *chunks, Stream *stream);

/* The chunk is valid until the next call. False at the end, or if the stream failed. */
bool chunks_next(Chunks *chunks, Chunk *chunk);
void chunks_stop(Chunks *chunks);
void chunks_free(Chunks *chunks);

#endif
