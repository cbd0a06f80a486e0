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
