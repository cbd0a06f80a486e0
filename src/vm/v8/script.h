/* A script that V8 loaded. The log places code by offsets in its script, and only the script's
 * text can turn those into lines. That text is in the log with --log-source-code; otherwise it is
 * read from the file, provided that this is still what V8 compiled. */
#ifndef VMSTATS_VM_V8_SCRIPT_H
#define VMSTATS_VM_V8_SCRIPT_H

#include "entries.h"
#include "vmstats/vm/reader.h"

/* Where `record` puts its probe. Below node_modules, it is not taken for the user's own code. */
#define V8_PRELOAD "node_modules/vmstats/preload.cjs"

/* Offsets and lengths are in UTF-16 units, as V8's are. */
typedef struct {
    const char *file; /* its name in the counters */
    char *path;       /* its name as V8 gave it, unescaped */
    uint64_t length;  /* 0 if the log did not say */
    LIST(uint32_t) line_starts;
    bool is_probe; /* it is ours, and no part of the program */
    bool is_declared;
    bool is_rewritten; /* its file holds another text; known once it is declared */
    FileId id;         /* in the profile, once it is declared */
} Script;

/* Learns the lines from the text of a script-source entry. */
void script_set_text(Script *script, Text escaped);

/* Adds the script to the profile's files, once. If `needs_lines`, its lines are learnt too. */
FileId script_declare(Script *script, Reader *reader, bool needs_lines);

/* Zeroed if the script's text is not known. */
Position script_position(const Script *script, uint64_t offset);

void script_release(Script *script);

#endif
