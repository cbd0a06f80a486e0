/* Writes all reports or none: each file is written under another name in its folder, and renamed at
 * the end. */
#ifndef VMSTATS_CLI_OUTPUTS_H
#define VMSTATS_CLI_OUTPUTS_H

#include "vmstats/render/render.h"

#include <stdio.h>
#include <sys/stat.h>

typedef struct {
    const char *path;
    enum { TO_STANDARD_OUTPUT, TO_DEVICE, TO_FILE } destination;
    Format format;
    bool is_native_json; /* for --json-output */
    Buffer content;
    char *real_path; /* of a file, with links followed so that they stay links */
    char *staged_path;
    mode_t mode;
} Output;

/* Empty when zeroed. */
typedef struct {
    LIST(Output) list;
    LIST(struct stat) existing; /* the files that will be replaced */
} Outputs;

/* Adds a path, or "-", and fails now if writing it is sure to. The result is valid until the next
 * call, and NULL on failure. */
Output *outputs_add(Outputs *outputs, const char *path, Format fallback, FILE *out, Error *error);

/* Fails if one of these files, which the command reads, is an output too. */
bool outputs_spare(const Outputs *outputs, const Strings *paths, Error *error);

/* The path of a JSON output that a later reading of the directory would meet, or NULL. */
const char *outputs_find_json_in(const Outputs *outputs, const char *directory);

/* On failure, or on a signal, no file is changed and none is left behind. A reader that has
 * closed its pipe is no failure. */
bool outputs_write(Outputs *outputs, FILE *out, Error *error);
void outputs_release(Outputs *outputs);

#endif
