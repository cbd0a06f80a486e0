/* Decides which VM's reader gets each line of a text. */
#ifndef VMSTATS_LOAD_SCANNER_H
#define VMSTATS_LOAD_SCANNER_H

#include "vmstats/vm/registry.h"

typedef struct Scanner Scanner;

/* A JSON report of vmstats that stands among other text, without the prefixes of its lines. */
typedef struct {
    uint64_t line;
    Buffer json;
} ReportInLog;
typedef LIST(ReportInLog) Reports;

/* The last two arguments go to each Reader. */
Scanner *scanner_new(const Registry *registry, const char *root, bool is_recorded);

/* Reads a text into the repetition and warnings, which must be the same ones until the next
 * scanner_flush(). Returns whether it held anything of any VM. The reports are the caller's. */
bool scanner_read(Scanner *scanner, Stream *text, size_t input, Repetition *repetition,
                  Warnings *warnings, Reports *reports);

/* Completes the repetition: until now, readers may have kept counts to themselves. */
void scanner_flush(Scanner *scanner);
void scanner_free(Scanner *scanner);

#endif
