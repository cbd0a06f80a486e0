/* The reader of HotSpot's compilation log, and of the files of its compiler threads. */
#ifndef VMSTATS_VM_HOTSPOT_READ_H
#define VMSTATS_VM_HOTSPOT_READ_H

#include "log.h"
#include "vmstats/vm/framing.h"
#include "vmstats/vm/vm.h"

enum { HANDLER_SLOTS = 256 };

/* The parts of a log, in their order. A compiler thread's own file is a body alone. */
typedef enum {
    PART_NONE,
    PART_VERSION,
    PART_RELEASE,
    PART_INFO,
    PART_ARGUMENTS,
    PART_BODY,
    PART_FRAGMENT
} LogPart;

typedef struct {
    Reader reader;
    LogPart part;
    Framing framing;
    Name release;   /* NULL until it is known */
    uint64_t since; /* in milliseconds: what came earlier was not the program's doing */
    bool has_header, has_compilations;
    Log log;
    Buffer class_lines;                     /* of a C1 task; put aside until one is needed */
    const Handler *handlers[HANDLER_SLOTS]; /* a hash table, by tag */
    bool has_handlers;
} HotspotReader;

void hotspot_read(Reader *reader, Block *block);
void hotspot_end_file(Reader *reader);

#endif
