/* A trend's charts, as HTML with SVG. report.js adds the values on hover and by keyboard. */
#ifndef VMSTATS_RENDER_CHARTS_H
#define VMSTATS_RENDER_CHARTS_H

#include "vmstats/trend/trend.h"

/* The arena is for scratch, and for the results. */
void charts_add(Buffer *into, const Report *report, Arena *arena);
void charts_add_contents(Buffer *into, const Report *report, Arena *arena);

/* The anchor of the chart that a finding is about, or NULL. */
const char *charts_find_anchor(const Report *report, const Finding *finding, Arena *arena);

#endif
