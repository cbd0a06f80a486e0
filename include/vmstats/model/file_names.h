/* The names by which runs know source files. A name tells nothing of the machine on which a
 * program ran, so it can be saved and published. For a command that ran in /home/ann/shop:
 *
 *   what the VM gave                                name                       origin
 *   file:///home/ann/shop/src/cart.js               src/cart.js                own
 *   /home/ann/tools/run.py                          ../tools/run.py            own
 *   /home/bob/bin/run.py                            <outside>/bin/run.py       own
 *   data:text/javascript,export const key = 1       <data>                     own
 *   /home/ann/shop/node_modules/lookup/index.js     node_modules/lookup/...    library
 *   /var/lib/gems/3.4.0/gems/rack-3.1.8/lib/rack.rb <gems>/rack/lib/rack.rb    library
 *   /usr/lib/python3.13/json/decoder.py             <stdlib>/json/decoder.py   runtime
 *
 * `root` is the folder in which the command ran, without a slash at its end, or NULL. */
#ifndef VMSTATS_MODEL_FILE_NAMES_H
#define VMSTATS_MODEL_FILE_NAMES_H

#include "vmstats/base/buffer.h"

/* Whose code a file is: the user's, a dependency's, or that of the VM and its standard library. */
typedef enum { ORIGIN_OWN, ORIGIN_LIBRARY, ORIGIN_RUNTIME } Origin;

/* Adds the name of the file that a VM gave as `path`. A name is its own name. */
void file_name_add(Buffer *into, Text path, const char *root);

/* Adds where that file is: a file: URL is decoded, and a relative path starts from the root.
 * Returns false, and adds nothing, for what is no file, such as node:fs or generated code. */
bool file_path_add(Buffer *into, Text path, const char *root);

/* Adds a name as it is wherever a dependency was installed, and whatever its version:
 * .venv/lib/python3.13/site-packages/attr/_make.py gives <site-packages>/attr/_make.py. */
void file_portable_name_add(Buffer *into, Text name);

/* Takes a name or a path. */
Origin file_origin(Text name);

/* Whether a path starts from the top of a file system, of POSIX or of Windows. */
bool path_is_absolute(Text path);

/* Takes the folder and a slash from a path that lies below it. The folder may be NULL. */
bool path_take_folder(Text *path, const char *folder);

/* The same for a string: returns the rest, or NULL. */
const char *path_below(const char *folder, const char *path);

/* A file's name without its folders. */
Text file_base_name(Text path);

#endif
