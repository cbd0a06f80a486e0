/* One thread's reading of files into pending repetitions. */
#ifndef VMSTATS_LOAD_WORKER_H
#define VMSTATS_LOAD_WORKER_H

#include "pending.h"

#include <pthread.h>

#define STANDARD_INPUT "(standard input)"

typedef struct {
    size_t input;
    const char *path;
    const char *in_directory; /* the end of `path` that lies below the input, or "" */
} Job;

/* What became of an input's files, for the message if none held a dump. */
typedef struct {
    size_t files_found, files_without, files_hidden;
    char *why_not; /* about the file, if there was just one; owned */
} Outcome;

/* What all workers have in common. */
typedef struct {
    const Gathering *gathering;
    const Input *inputs;
    size_t *first_of_run; /* by input: the first that goes into the same run */
    bool may_read_ahead;
    pthread_mutex_t lock; /* guards the rest */
    Pending pending;
    Outcome *outcomes; /* by input */
    Names hard_links;  /* the files read that have several names */
} WorkerPool;

typedef struct Worker Worker;

Worker *worker_new(WorkerPool *pool);
bool worker_read(Worker *worker, const Job *job, Error *error);

/* Adds what it still holds to the pending repetitions. */
void worker_free(Worker *worker);

#endif
