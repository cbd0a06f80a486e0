/* Decides from paired runs whether one side is slower, and when enough runs have been made.
 *
 * A round runs both sides, one straight after the other, so that a machine whose speed drifts
 * affects both alike. Its figure is the logarithm of head's cost over base's. The estimate is the
 * trimmed mean of those, which a few disturbed runs do not move. Most of what noise is left is the
 * machine's speed from one run to the next, which is measured and taken out.
 *
 * Looking after every round would raise the rate of false alarms. So, as in the Haybittle-Peto
 * rule of clinical trials, it takes far stronger evidence to stop early than at the last look.
 * estimate_test.c shows the resulting rates by simulation. */
#ifndef VMSTATS_DIFF_ESTIMATE_H
#define VMSTATS_DIFF_ESTIMATE_H

#include <stdbool.h>
#include <stddef.h>

/* The chances that an interval misses the truth. */
#define LAST_LOOK_RISK 0.01
#define EARLY_LOOK_RISK 0.0005

/* Two checkouts of one commit can differ in time by up to this, as their memory is laid out apart.
 */
#define SMALLEST_CHANGE 0.02

enum { FEWEST_ROUNDS = 4, MOST_ROUNDS = 1000 };

typedef struct {
    double middle, low, high; /* the bounds are infinite for a single value */
    double p;                 /* the chance of a middle so far from 0, if that is the truth */
} Interval;

/* The trimmed mean of at least one value, with the interval of Tukey and McLaughlin. */
Interval interval_of(const double *values, size_t count, double risk);

/* The same for logarithms of ratios of two sides' times. It is wider by what two checkouts can
 * differ, which no number of rounds averages out. */
Interval interval_of_times(const double *logarithms, size_t count, double risk);

/* Whether that interval shows a change. */
bool ratios_show_change(const double *logarithms, size_t count, double risk);

/* Whether more rounds could hardly change the answer. */
bool rounds_suffice(const double *cpu, const double *wall, size_t count);

/* Whether a slow command has had the rounds that it gets even when the time is up. */
bool rounds_reach_minimum(const double *cpu, size_t count);

#endif
