/* Temporary folders that are not left behind, and the files in them. */
#ifndef VMSTATS_CAPTURE_FOLDERS_H
#define VMSTATS_CAPTURE_FOLDERS_H

#include "vmstats/base/error.h"

#include <sys/types.h>

/* Makes a folder in TMPDIR that only its user can enter, and returns its path for the caller to
 * free, or NULL. The path is absolute, and has nothing that a VM's options would need quoted. */
char *folder_make_temporary(const char *prefix, Error *error);

/* Such a folder, which is removed however we end. It lasts until it is released and every
 * process that process_run() has started meanwhile has ended. Empty when zeroed. */
typedef struct {
    char *path;
    int in_use[2]; /* a pipe, which is open for writing while the folder is needed */
    int removed;   /* a pipe that closes once the folder is gone */
} PrivateFolder;

/* Call it before any thread is started. */
bool private_folder_make(PrivateFolder *folder, Error *error);
void private_folder_release(PrivateFolder *folder);

/* Makes a folder and those above it. Only the last is private. */
bool folder_make(const char *path, Error *error);

/* Follows no link. */
void folder_remove(const char *path);

/* Writes a new file, and makes the folders above it. */
bool file_write_new(const char *path, const char *text, mode_t mode, Error *error);

/* The same for a private file that may exist, and then stays whole if this fails. */
bool file_replace(const char *path, const char *text, Error *error);

/* Copies a file to a new one, which gets its time too. */
bool file_copy(const char *from, const char *to, mode_t mode, Error *error);

/* Moves a file, to another file system too. */
bool file_move(const char *from, const char *to, Error *error);

/* The part after the last slash. */
const char *base_name(const char *path);

#endif
