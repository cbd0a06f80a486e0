/* What CI services, terminals and editors add to a line. */
#ifndef VMSTATS_INPUT_DECORATION_H
#define VMSTATS_INPUT_DECORATION_H

#include "stamp.h"
#include "vmstats/base/buffer.h"

typedef struct {
    Stamp stamp;
    Text job_and_step; /* what `gh run view --log` puts before the timestamp */
    Text channel;      /* GitLab's stream, such as "01E"; empty for other services */
    bool continues;    /* GitLab: the text belongs at the end of that stream's last line */
} Prefix;

/* Takes a CI service's prefix from a line without its newline. */
Prefix decoration_take_prefix(Text *line);

/* Adds the line without escape sequences, byte-order marks and NULs, and with tabs and no-break
 * spaces as plain spaces. */
void decoration_strip(Text line, Buffer *into);

#endif
