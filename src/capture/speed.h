/* Measures how fast a processor runs just now. On a shared machine that moves by half within
 * seconds, as other work comes to the same core, and a program's CPU time moves with it. A fixed
 * task, timed in between the program's own work and on its processor, tells the two apart. */
#ifndef VMSTATS_CAPTURE_SPEED_H
#define VMSTATS_CAPTURE_SPEED_H

#include "vmstats/model/usage.h"
#include "vmstats/vm/sampler.h"

/* Times the task once, in some 20 microseconds, on that thread's processor. */
void speed_read(Speed *speed, const LiveThread *thread);

/* Readings compare only where this is the same. It stands for the processor's model, the C library
 * and this build of vmstats. */
uint32_t speed_scale(void);

#endif
