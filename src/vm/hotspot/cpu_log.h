/* How much CPU time each thread of a JVM had used at each moment. The Flight Recorder samples by
 * the clock, also while a thread waits for a processor or for input, so its samples need these
 * weights. */
#ifndef VMSTATS_VM_HOTSPOT_CPU_LOG_H
#define VMSTATS_VM_HOTSPOT_CPU_LOG_H

#include "vmstats/vm/samples.h"

/* All times are in microseconds, and moments count from 1970. */
typedef struct {
    uint64_t thread, moment, cpu;
} CpuReading;

/* Empty when zeroed. */
typedef struct {
    Map threads;
} CpuLog;

/* Leaves the readings of each JVM among the dumps. */
extern const Sampler hotspot_sampler;

/* Adds the readings that the sampler left of a process, if any. */
void cpu_log_load(CpuLog *log, const char *dumps, uint64_t pid);

/* The readings of a thread come in the order of their moments. */
void cpu_log_add(CpuLog *log, CpuReading reading);

bool cpu_log_has(const CpuLog *log, uint64_t thread);
uint64_t cpu_log_of_thread(const CpuLog *log, uint64_t thread, uint64_t moment);
uint64_t cpu_log_of_all(const CpuLog *log, uint64_t moment);
void cpu_log_release(CpuLog *log);

#endif
