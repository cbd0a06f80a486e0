/* Compares the machine's speed during two runs. */
#include "vmstats/model/usage.h"

#include <math.h>
#include <stdbool.h>

/* A reading is due every 5 ms. The mean of a few is noisy, and far too few for the time mean that
 * they are of only a part of it. */
enum { LEAST_READINGS = 20, MOST_MICROSECONDS_A_READING = 25000 };

/* The threads of a JIT or a collector vary the number of busy processors by less than this. */
#define MOST_PARALLELISM_FACTOR 1.3

static bool has_speed(const Usage *usage)
{
    uint64_t busy = usage->wall && usage->wall < usage->cpu ? usage->wall : usage->cpu;
    return usage->speed.sum > 0 && usage->speed.readings >= LEAST_READINGS &&
           usage->speed.readings >= busy / MOST_MICROSECONDS_A_READING;
}

static double mean_speed(const Usage *usage)
{
    return (double)usage->speed.sum / (double)usage->speed.readings;
}

static double parallelism(const Usage *usage)
{
    return usage->wall ? fmax(1, (double)usage->cpu / (double)usage->wall) : 1;
}

double usage_speed_ratio(const Usage *one, const Usage *other)
{
    if (!has_speed(one) || !has_speed(other) ||
        fabs(log(parallelism(one) / parallelism(other))) > log(MOST_PARALLELISM_FACTOR))
        return NAN;
    return log(mean_speed(one) / mean_speed(other));
}
