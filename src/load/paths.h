/* What the path below an input says: its first levels name a run of a history, a part and a
 * repetition, as far as those are asked for. A path leads through archives as through folders. */
#ifndef VMSTATS_LOAD_PATHS_H
#define VMSTATS_LOAD_PATHS_H

#include "vmstats/base/text.h"

enum { MOST_LEVELS = 3 };

typedef struct {
    Text items[MOST_LEVELS];
    size_t count;
} Levels;

/* The folders that enclose an archive's dumps, as `tar cf suite.tar base` leaves, are no levels.
 * If `path` is an archive, this sets how many there are. `found` levels came before it. */
typedef void CountWrappers(const void *context, Text path, size_t found, size_t *wrappers);

Levels path_levels(Text path, size_t wanted, CountWrappers *count_wrappers, const void *context);

size_t path_depth(Text path);
Text path_take_last(Text *path);

#endif
