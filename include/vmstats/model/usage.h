/* What a run of a command took, and how fast the machine was meanwhile (see capture/speed.h). */
#ifndef VMSTATS_MODEL_USAGE_H
#define VMSTATS_MODEL_USAGE_H

#include <stdint.h>

/* Each reading is how often a second the processor could do a fixed task. */
typedef struct {
    uint64_t sum, readings;
} Speed;

/* Of a command and all the processes that it started, and of nothing that vmstats did meanwhile. */
typedef struct {
    uint64_t cpu, wall; /* microseconds */
    uint64_t memory;    /* the most bytes that they held at one time */
    Speed speed;
} Usage;

/* The logarithm of how much faster the machine was for one run than for the other. It is NaN if
 * either has too few readings, or if one kept far more processors busy: threads that share a core
 * slow the task too, and that is the program's doing. */
double usage_speed_ratio(const Usage *one, const Usage *other);

#endif
