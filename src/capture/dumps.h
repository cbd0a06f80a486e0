/* The folder {dumps}, into which a command's processes write: making it, and emptying it. */
#ifndef VMSTATS_CAPTURE_DUMPS_H
#define VMSTATS_CAPTURE_DUMPS_H

#include "vmstats/capture/recording.h"

#include <time.h>

/* Makes a folder for {dumps} and {probes} inside the private one, and {dumps} in it. Returns the
 * path of the first, or NULL. */
const char *dumps_make_folders(Arena *arena, const char *private_folder, Error *error);

/* Moves into {dumps} the files that killed processes of these VMs have left elsewhere. */
void dumps_fetch_leftovers(const char *dumps, const Registry *vms, time_t since);

/* Sets a little room aside, so that even on a full disk we can note what happened. */
bool dumps_reserve_room(const char *dumps, Error *error);
void dumps_free_reserve(const char *dumps);

/* Whether a dump may have been lost or cut short by a full disk, a quota or `ulimit -f`. */
bool dumps_lacked_room(const char *dumps);

/* Moves the dumps to the folder, which it makes. Empty and hidden files are removed. */
bool dumps_move(const char *dumps, const char *folder, Error *error);

#endif
