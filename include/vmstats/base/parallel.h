/* Work on several threads. A thread count of 0 is 1. */
#ifndef VMSTATS_BASE_PARALLEL_H
#define VMSTATS_BASE_PARALLEL_H

#include <stdbool.h>
#include <stddef.h>

/* Calls `work` on up to `count` threads, this one among them, and waits for all. */
void run_on_threads(size_t count, void *(*work)(void *context), void *context);

/* Calls `work` once for each number below `count`, on any thread and in any order. */
void run_for_each(size_t count, size_t threads, void (*work)(void *context, size_t number),
                  void *context);

typedef struct {
    void *(*make)(const void *context, size_t number);     /* called on any thread, at any time */
    void (*use)(void *context, size_t number, void *made); /* called in order, one at a time */
    void *context;
} OrderedWork;

/* Makes and uses the numbers below `count`. Each thread holds one result at most. */
void run_in_order(size_t count, size_t threads, const OrderedWork *work);

/* The caller's slots, which a second thread fills in turn while the caller uses earlier ones. */
typedef struct Ring Ring;

/* `fill` returns false, with its slot unused, at the end. Slot 0 starts as the one in use. Returns
 * NULL if no thread could be started. */
Ring *ring_start(size_t slot_count, bool (*fill)(void *context, size_t slot), void *context);

/* Gives the slot in use back, and waits for the next. Returns false if there is none. */
bool ring_next(Ring *ring, size_t *slot);

/* Waits for the thread, and frees the ring. Accepts NULL. */
void ring_stop(Ring *ring);

#endif
