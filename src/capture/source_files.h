/* The source files of a run that was just recorded, while they are as the command saw them. */
#ifndef VMSTATS_CAPTURE_SOURCE_FILES_H
#define VMSTATS_CAPTURE_SOURCE_FILES_H

#include "vmstats/base/error.h"
#include "vmstats/model/places.h"

/* Gives the files their hashes, and the functions their last lines. `root` is where the command
 * ran. */
void sources_fingerprint(Places *places, const char *root);

/* Both leave beside kept dumps what their readers cannot learn once the source has changed. The
 * first adds to the time's dump at that path, and the second fills KEPT_LINE_ENDS in the folder. */
bool sources_keep_fingerprints(const Places *places, const char *dump, Error *error);
bool sources_keep_line_ends(const Places *places, const char *root, const char *folder,
                            Error *error);

#endif
