/* Finds the source of a class among the files below a folder, and its methods in that source.
 * Neither the log nor the Flight Recorder names a file, and a project may be laid out in any way.
 */
#ifndef VMSTATS_VM_HOTSPOT_SOURCE_TREE_H
#define VMSTATS_VM_HOTSPOT_SOURCE_TREE_H

#include "vmstats/base/buffer.h"
#include "vmstats/base/map.h"

typedef struct {
    const char *name;
    uint32_t first_line, last_line;
} Declaration;

/* What a look at the braces of Java, Kotlin, Scala or Groovy tells. Empty when zeroed. */
typedef struct {
    const char *path;
    const char *package; /* NULL until the file was read */
    Strings types;
    LIST(Declaration) methods; /* an inner one before the one around it */
} Outline;

/* Names are copied to the arena. */
void outline_read(Outline *outline, Text source, Arena *arena);
void outline_release(Outline *outline);

/* The innermost declaration of that name around the line; for line 0, the first. May be NULL. */
const Declaration *outline_find(const Outline *outline, Text name, uint32_t line);

typedef struct {
    const char *root;
    LIST(Outline) files;
    Map by_name; /* the files, by their name without its extension and by their folder's */
    Map by_class;
    Strings class_path;
    Arena arena;
} SourceTree;

void source_tree_init(SourceTree *sources, const char *root);

/* Of two sources of one class, the one that lies nearer to an entry of this list is taken. */
void source_tree_set_class_path(SourceTree *sources, Text class_path);

/* For a name like "shop.Cart$Line". Returns NULL if its source is not below the root. */
const Outline *source_tree_find(SourceTree *sources, Text class_name);

void source_tree_release(SourceTree *sources);

#endif
