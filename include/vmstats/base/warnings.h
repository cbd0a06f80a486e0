/* Warnings, and the position in the inputs that each is about. Both are empty when zeroed. */
#ifndef VMSTATS_BASE_WARNINGS_H
#define VMSTATS_BASE_WARNINGS_H

#include "vmstats/base/buffer.h"
#include "vmstats/base/names.h"

/* A position in the inputs. Positions order what threads found, whichever finished first. */
typedef struct {
    size_t input;     /* the position on the command line */
    const char *file; /* NULL for what concerns no one file */
    uint64_t line;    /* 0 for what concerns the whole file */
} InputPosition;

int position_compare(const InputPosition *a, const InputPosition *b);

typedef struct {
    const char *text; /* prose */
    InputPosition first;
    uint64_t count;
    bool is_remark; /* on a limit of the VM that no input could avoid, so --strict allows it */
} Warning;

/* Warnings with the same text are counted, so a text should not quote the line it is about. */
typedef struct {
    LIST(Warning) list;
    Names texts;
} Warnings;

void warnings_add(Warnings *warnings, InputPosition position, const char *format, ...)
    PRINTF_LIKE(3, 4);
void warnings_count(Warnings *warnings, Warning warning);
void warnings_merge(Warnings *into, const Warnings *from);

/* Returns shallow copies in the order of the inputs; the caller frees the array. */
Warning *warnings_sorted(const Warnings *warnings);

/* Adds prose: "FILE:LINE: text (and 2 more like it)". */
void warning_describe(const Warning *warning, Buffer *into);
void warnings_release(Warnings *warnings);

#endif
