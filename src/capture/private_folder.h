/* A temporary folder that only its user can enter, and the files in it. */
#ifndef VMSTATS_CAPTURE_PRIVATE_FOLDER_H
#define VMSTATS_CAPTURE_PRIVATE_FOLDER_H

#include "vmstats/base/error.h"

#include <sys/types.h>

/* Empty when zeroed. */
typedef struct {
    char *path;  /* absolute, and free of anything that a VM's options would need quoted */
    int cleaner; /* a pipe to a process that removes the folder, should we die first */
} PrivateFolder;

bool private_folder_make(PrivateFolder *folder, Error *error);
void private_folder_remove(PrivateFolder *folder);

/* Makes a folder and those above it. Only the last is private. */
bool folder_make(const char *path, Error *error);
void folder_remove(const char *path);

/* Writes a new file, and makes the folders above it. */
bool file_write_new(const char *path, const char *text, mode_t mode, Error *error);

/* Moves a file, to another file system too. */
bool file_move(const char *from, const char *to, Error *error);

/* Returns false, with errno set, unless all was written. */
bool descriptor_write(int descriptor, const char *bytes, size_t size);

/* Neither end is inherited by a program that is started. */
bool pipe_open(int ends[2], Error *error);

#endif
