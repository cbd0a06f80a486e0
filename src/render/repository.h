/* Finds a place's file in the repository, as GitHub wants it named: from the repository's top. */
#ifndef VMSTATS_RENDER_REPOSITORY_H
#define VMSTATS_RENDER_REPOSITORY_H

#include "vmstats/tables/report.h"

typedef struct {
    const char *folder, *top;
    Strings files; /* from the top; listed only if a file must be looked for */
    bool is_listed;
    Arena arena;
} Repository;

/* `folder` is the current one. Both are absolute, and may be NULL. */
Repository repository_at(const char *folder, const char *workspace);

/* Returns NULL for a file that cannot be the repository's, such as one of the runtime. */
const char *repository_file(Repository *repository, const Location *place);
void repository_release(Repository *repository);

#endif
