/* Where one series of numbers steps, drifts or spikes. Knows nothing of VMs. */
#ifndef VMSTATS_TREND_CHANGE_POINTS_H
#define VMSTATS_TREND_CHANGE_POINTS_H

#include "vmstats/trend/trend.h"

/* All positions are those of the series, gaps included. */
typedef struct {
    Shape shape;
    size_t run, last_run; /* as in a TrendChange */
    size_t level_start;   /* the level before it starts here */
    size_t level_end;     /* and the one after it ends before this */
    double before, after;
} ChangePoint;

typedef LIST(ChangePoint) ChangePoints;

/* A NaN is a gap. `noise` is the standard error of a value, or NaN if only the series can tell it.
 * `least` is the smallest step or drift that matters. The result is in the order of the runs, and
 * the caller frees its `items`. */
ChangePoints change_points_of(const double *values, size_t count, double noise, double least);

#endif
