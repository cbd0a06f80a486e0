/* The names by which runs know source files. A name is the same on every machine and in every
 * checkout, so it can be saved, and runs can be paired by it. */
#ifndef VMSTATS_MODEL_FILE_NAMES_H
#define VMSTATS_MODEL_FILE_NAMES_H

#include "vmstats/base/buffer.h"

/* Whose code a file is: the user's, a dependency's, or that of the VM and its standard library. */
typedef enum { ORIGIN_OWN, ORIGIN_LIBRARY, ORIGIN_RUNTIME } Origin;

/* Adds the name of the file that a VM gave as `path`. `root` is the folder in which the command
 * ran, without a slash at its end. A file inside it is named relative to it. */
void file_name_add(Buffer *into, Text path, const char *root);

Origin file_origin(Text name);

#endif
