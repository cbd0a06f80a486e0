/* A trend's figures laid out for people: as tables of sparklines, and in the words of a chart. */
#ifndef VMSTATS_RENDER_HISTORY_H
#define VMSTATS_RENDER_HISTORY_H

#include "grid.h"
#include "vmstats/trend/trend.h"

/* The range of a chart or sparkline. It has a least height, so that noise looks flat. */
typedef struct {
    double lowest, highest; /* of the values; NaN if there are none */
    double bottom, height;
} Scale;

Scale scale_of_series(const TrendSeries *series, size_t run_count);

/* From 0 to 1. */
double scale_position(const Scale *scale, double value);

/* In the series' unit, and rounded if it is large. */
Figure series_figure(const TrendSeries *series, double value);

/* The end of the series that are of the same VM and part as the first. */
size_t series_group_end(const Trend *trend, size_t first);
bool series_group_changed(const Trend *trend, size_t first);

/* A line for each figure of the whole or, with `of_parts`, for each part's first figure and those
 * that changed. The grid has no table, and may have no lines. */
Grid grid_of_history(const Report *report, const Schema *schema, bool of_parts, size_t most_rows,
                     Arena *arena);

#endif
