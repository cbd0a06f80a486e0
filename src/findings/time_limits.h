/* The limits by which a change of time is told from noise, each with its reason. */
#ifndef VMSTATS_FINDINGS_TIME_LIMITS_H
#define VMSTATS_FINDINGS_TIME_LIMITS_H

/* ---- Time. Noise is a standard deviation, relative to the time. ---- */

/* The noise of one run's CPU time, until repetitions show theirs; it counts as two of them. */
#define RUN_NOISE 0.07
#define RUN_NOISE_WEIGHT 2

/* A machine's speed drifts between two recordings, and no number of repetitions shows that. */
#define MACHINE_DRIFT 0.03

/* Now and then a shared machine is far slower or faster, but hardly by more than this factor. */
#define ODD_SPEED_CHANCE 0.05
#define ODD_SPEED_NOISE 0.25
#define MOST_SPEED_FACTOR 1.6

/* Where all code is slower by more than that, up to this factor, no one function is to blame. */
#define ALL_CODE_CHANCE 0.002
#define MOST_ALL_CODE_FACTOR 8

/* A busy machine keeps a sampler from running, which changes its total by up to this factor. */
#define MOST_SAMPLER_FACTOR 1.4

/* Caches and a JIT's decisions move one function's time more than sampling does. */
#define FUNCTION_NOISE 0.1

/* The code that did not change is often of one kind, such as start-up, and then varies together. */
#define YARDSTICK_NOISE 0.14

/* The threads that are not sampled compile and collect, which varies from run to run. */
#define UNSAMPLED_NOISE 0.15

/* A JVM's start is taken off its CPU time, but what goes on after it varies by this part of it. */
#define OVERHEAD_NOISE 0.1

/* How likely a function's time is to have changed, before its samples are seen. */
#define CHANCE_IF_EDITED 0.4
#define CHANCE_IF_UNKNOWN 0.1
#define CHANCE_IF_UNEDITED 0.03

/* A real change of a function's time is mostly within this factor, as a logarithm. */
#define USUAL_CHANGE 0.5

/* A verdict needs this certainty that the time moved by at least this much. */
#define CERTAINTY 0.95
#define LEAST_TIME_CHANGE 0.05

/* Where no edit is known, some function must have changed too, with the greater certainty. With an
 * edit the lesser will do for the total, if the measured change is large or a function certain. */
#define LARGE_CHANGE_FACTOR 1.4
#define LESSER_CERTAINTY 0.75
#define GREATER_CERTAINTY 0.99

/* Once the total has changed, a function needs less certainty to be named for it. */
#define CERTAINTY_OF_FUNCTION 0.5

/* With fewer samples than this a side, a symptom's cost cannot be told from nothing. */
#define ENOUGH_SAMPLES 100

/* Starting a process varies by about this many microseconds. */
#define LEAST_MICROSECONDS 5000

/* A function with less of the change, or of a summary's time, is clutter. */
#define LEAST_SHARE_OF_RISE 0.1
#define LEAST_SHARE_OF_TIME 0.05
#define LEAST_SAMPLES_OF_FUNCTION 10

/* A function takes the blame for its callees if its time with them moved by this factor more than
 * the rest. Its chi-squared must be far beyond chance among thousands, and twice any one
 * function's.
 */
#define LEAST_FACTOR_OF_CALLS 1.15
#define LEAST_CONTRAST 25
#define CALLER_CONTRAST_FACTOR 2

/* A symptom is a finding's reason if this much of that finding's time passes through its place. */
#define LEAST_SHARE_OF_REASON 0.25

/* An edited function or line is named before another that rose up to this many times as much. */
#define EDITED_FACTOR 4

/* The wall time or the memory is told beside the CPU time if it moved by this factor more. */
#define NOTABLE_FACTOR 1.5

#endif
