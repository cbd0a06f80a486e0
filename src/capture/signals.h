/* While a command runs, the signals that ask us to stop are meant for it. */
#ifndef VMSTATS_CAPTURE_SIGNALS_H
#define VMSTATS_CAPTURE_SIGNALS_H

#include "vmstats/base/error.h"

#include <sys/types.h>

/* Starts to catch them, and the ends of children. Returns a descriptor that becomes readable when
 * either comes, or -1. There is one such watch at a time. */
int signals_watch(Error *error);

/* Sends on to the command those that have come, unless it got them too, as it does a Ctrl-C.
 * With a pid of 0, only takes them. Returns whether there was any. */
bool signals_forward(pid_t command);
void signals_restore(void);

#endif
