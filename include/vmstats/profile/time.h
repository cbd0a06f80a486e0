/* Time: what a run took, and where. It is declared as a VM, so that rules, parts, trends and every
 * format work for its tables. Its data has the counters below, and a Profile. */
#ifndef VMSTATS_PROFILE_TIME_H
#define VMSTATS_PROFILE_TIME_H

#include "vmstats/vm/vm.h"

extern const Vm time_vm;

/* The first three are also the keys of the overview. */
#define TIME_CPU "cpu"           /* microseconds of all processes */
#define TIME_WALL "wall"         /* microseconds */
#define TIME_MEMORY "memory"     /* peak bytes */
#define TIME_OVERHEAD "overhead" /* microseconds that the overview takes off the CPU time */
#define TIME_COUNTED "counted"   /* above 0 if the VM's counters were on, and distort the time */

/* The machine's speed: a sum of readings, their number, and what must be equal for two to compare.
 */
#define TIME_SPEED "speed"
#define TIME_SPEED_READINGS "speed_readings"
#define TIME_SPEED_SCALE "speed_scale"
#define TIME_LEAST_SPEED_SCALE "least_speed_scale" /* differs from that in a sum of several */

#define TIME_SAMPLES "samples" /* the overview's last key, which is no counter */

/* The value of a counter, or 0. The data may be packed. */
uint64_t time_counter(const VmData *data, const char *name);

/* Returns, for each of a run's functions, its row in the section's table of functions, or NULL.
 * The caller frees the array. */
const Row **time_function_rows(const Section *section, const Places *places, bool is_first_run);

/* Adds what was learnt from the source files, their hashes and where their functions end, to a dump
 * that names no file yet. */
void time_dump_add_sources(Buffer *dump, const Places *places);

#endif
