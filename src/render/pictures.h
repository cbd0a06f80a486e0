/* Pictures made of plain elements, which report.css draws. Each repeats figures of its table. */
#ifndef VMSTATS_RENDER_PICTURES_H
#define VMSTATS_RENDER_PICTURES_H

#include "vmstats/tables/report.h"

/* Adds the HTML of the picture that the table declares, if any. The arena is for scratch. */
void picture_add(Buffer *into, const Report *report, const Table *table, Arena *arena);

#endif
