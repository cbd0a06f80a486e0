/* What CI services, terminals and editors add to a line. */
#ifndef VMSTATS_INPUT_DECORATION_H
#define VMSTATS_INPUT_DECORATION_H

#include "vmstats/input/input.h"

/* ---- stamp.c ----
 * The timestamps that CI services, container runtimes and loggers put before a line. */

typedef enum {
    STAMP_NONE,
    STAMP_LOOSE, /* a time of day, perhaps with a date: too common to be looked for within a line */
    STAMP_ZONED, /* RFC 3339, with an offset */
    STAMP_UTC,   /* RFC 3339 with a Z, as GitHub, GitLab and Azure write it */
} Stamp;

/* Takes a timestamp, with any brackets around it, from the start of the text. */
Stamp stamp_take(Text *text);

/* ---- decoration.c ---- */

typedef struct {
    Stamp stamp;
    Text job_and_step; /* what `gh run view --log` puts before the timestamp */
    Text channel;      /* GitLab's stream, such as "01E"; empty for other services */
    bool continues;    /* GitLab: the text belongs at the end of that stream's last line */
} Prefix;

/* Takes a CI service's prefix from a line without its newline. */
Prefix decoration_take_prefix(Text *line);

#endif
