/* Reads the files of the JDK Flight Recorder. One is a series of chunks, each of which describes
 * its own types, so values are found by the names of their fields. Whatever is damaged or missing
 * reads as an absent value. The format is that of jdk.jfr.internal.consumer.ChunkParser. */
#ifndef VMSTATS_VM_HOTSPOT_JFR_H
#define VMSTATS_VM_HOTSPOT_JFR_H

#include "vmstats/base/map.h"

typedef struct JfrType JfrType;

/* Borrows the file's bytes. Empty when zeroed. */
typedef struct {
    Text events; /* those not yet taken */
    uint64_t start_nanoseconds, start_ticks, ticks_per_second;
    Map types, constants;
} JfrChunk;

typedef struct {
    const JfrType *type; /* NULL if it is absent */
    Text bytes;          /* from its start to the end of its event */
} JfrValue;

/* Releases the chunk, and fills it from the start of `file`. Returns false if no chunk is there. */
bool jfr_take_chunk(Text *file, JfrChunk *chunk);

bool jfr_take_event(JfrChunk *chunk, JfrValue *event);
bool jfr_is(JfrValue value, const char *type);

/* `path` has names of fields, with dots between them. Follows references to constants. */
JfrValue jfr_field(const JfrChunk *chunk, JfrValue value, const char *path);

uint64_t jfr_number(JfrValue value);
bool jfr_flag(JfrValue value);

/* The JVM's own strings, such as the names of classes. Empty for others. */
Text jfr_text(JfrValue value);

/* Of a field that is an array, jfr_number() takes the count, and this the items that follow it. */
size_t jfr_items(JfrValue array, JfrValue *items, size_t most);

/* Microseconds since 1970. */
uint64_t jfr_time(const JfrChunk *chunk, JfrValue event);

#endif
