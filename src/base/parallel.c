/* Runs work on several threads, and can hand on its results in order. */
#include "vmstats/base/parallel.h"

#include "vmstats/base/memory.h"

#include <pthread.h>
#include <stdatomic.h>

void run_on_threads(size_t count, void *(*work)(void *context), void *context)
{
    /* Nested archives keep their buffers on the stack, and macOS gives a thread only 512 KiB. */
    enum { STACK_SIZE = 2 << 20 };
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    pthread_t *threads = memory_new(count, sizeof *threads);
    size_t started = 0;
    while (started + 1 < count &&
           pthread_create(&threads[started], &attributes, work, context) == 0)
        started++;
    work(context);
    for (size_t i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    free(threads);
    pthread_attr_destroy(&attributes);
}

typedef struct {
    void (*work)(void *context, size_t number);
    void *context;
    size_t count;
    atomic_size_t next;
} Numbers;

static void *take_numbers(void *context)
{
    Numbers *numbers = context;
    for (size_t number; (number = numbers->next++) < numbers->count;)
        numbers->work(numbers->context, number);
    return NULL;
}

void run_for_each(size_t count, size_t threads, void (*work)(void *context, size_t number),
                  void *context)
{
    Numbers numbers = {work, context, .count = count};
    run_on_threads(threads < count ? threads : count, take_numbers, &numbers);
}

typedef struct {
    const OrderedWork *work;
    size_t count;
    atomic_size_t next_to_make;
    pthread_mutex_t lock; /* guards the next, and all use */
    size_t next_to_use;
    pthread_cond_t used;
} Turns;

static void *take_turns(void *context)
{
    Turns *turns = context;
    const OrderedWork *work = turns->work;
    for (size_t number; (number = turns->next_to_make++) < turns->count;) {
        void *made = work->make(work->context, number);
        pthread_mutex_lock(&turns->lock);
        while (turns->next_to_use != number)
            pthread_cond_wait(&turns->used, &turns->lock);
        work->use(work->context, number, made);
        turns->next_to_use++;
        pthread_cond_broadcast(&turns->used);
        pthread_mutex_unlock(&turns->lock);
    }
    return NULL;
}

void run_in_order(size_t count, size_t threads, const OrderedWork *work)
{
    Turns turns = {.work = work, .count = count};
    pthread_mutex_init(&turns.lock, NULL);
    pthread_cond_init(&turns.used, NULL);
    run_on_threads(threads < count ? threads : count, take_turns, &turns);
    pthread_cond_destroy(&turns.used);
    pthread_mutex_destroy(&turns.lock);
}

struct Ring {
    size_t slot_count;
    bool (*fill)(void *context, size_t slot);
    void *context;
    pthread_t thread;
    pthread_mutex_t lock; /* guards the next three */
    size_t filled, used;
    bool ended;
    pthread_cond_t changed;
};

static void *fill_slots(void *context)
{
    Ring *ring = context;
    pthread_mutex_lock(&ring->lock);
    while (!ring->ended) {
        if (ring->filled - ring->used == ring->slot_count) {
            pthread_cond_wait(&ring->changed, &ring->lock);
            continue;
        }
        size_t slot = ring->filled % ring->slot_count;
        pthread_mutex_unlock(&ring->lock);
        bool is_filled = ring->fill(ring->context, slot);
        pthread_mutex_lock(&ring->lock);
        ring->filled += is_filled;
        ring->ended |= !is_filled;
        pthread_cond_signal(&ring->changed);
    }
    pthread_mutex_unlock(&ring->lock);
    return NULL;
}

static void ring_free(Ring *ring)
{
    pthread_cond_destroy(&ring->changed);
    pthread_mutex_destroy(&ring->lock);
    free(ring);
}

Ring *ring_start(size_t slot_count, bool (*fill)(void *context, size_t slot), void *context)
{
    Ring *ring = memory_new(1, sizeof *ring);
    *ring = (Ring){slot_count, fill, context, .filled = 1};
    pthread_mutex_init(&ring->lock, NULL);
    pthread_cond_init(&ring->changed, NULL);
    if (pthread_create(&ring->thread, NULL, fill_slots, ring) == 0)
        return ring;
    ring_free(ring);
    return NULL;
}

bool ring_next(Ring *ring, size_t *slot)
{
    pthread_mutex_lock(&ring->lock);
    ring->used += ring->used < ring->filled;
    /* Waking the thread is slow, so it gets several slots at a time. */
    if (ring->filled - ring->used <= ring->slot_count / 2)
        pthread_cond_signal(&ring->changed);
    while (ring->filled == ring->used && !ring->ended)
        pthread_cond_wait(&ring->changed, &ring->lock);
    bool has_next = ring->filled > ring->used;
    pthread_mutex_unlock(&ring->lock);
    *slot = ring->used % ring->slot_count;
    return has_next;
}

void ring_stop(Ring *ring)
{
    if (!ring)
        return;
    pthread_mutex_lock(&ring->lock);
    ring->ended = true;
    pthread_cond_signal(&ring->changed);
    pthread_mutex_unlock(&ring->lock);
    pthread_join(ring->thread, NULL);
    ring_free(ring);
}
