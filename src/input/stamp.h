/* The timestamps that CI services, container runtimes and loggers put before a line. */
#ifndef VMSTATS_INPUT_STAMP_H
#define VMSTATS_INPUT_STAMP_H

#include "vmstats/base/text.h"

typedef enum {
    STAMP_NONE,
    STAMP_LOOSE, /* a time of day, perhaps with a date: too common to be looked for within a line */
    STAMP_ZONED, /* RFC 3339, with an offset */
    STAMP_UTC,   /* RFC 3339 with a Z, as GitHub, GitLab and Azure write it */
} Stamp;

/* Takes a timestamp, with any brackets around it, from the start of the text. */
Stamp stamp_take(Text *text);

#endif
