/* One thread's reading of files onto the shelf. */
#ifndef VMSTATS_GATHER_WORKER_H
#define VMSTATS_GATHER_WORKER_H

#include "shelf.h"

#include <pthread.h>

#define STANDARD_INPUT "(standard input)"

typedef struct {
    size_t input;
    const char *path;
    const char *in_directory; /* the end of `path` that lies below the input, or "" */
} Job;

/* What became of an input's files, for the message if none held a dump. */
typedef struct {
    size_t files_found, files_without;
    char *why_not; /* about the file, if there was just one; owned */
} Outcome;

typedef struct {
    const Gathering *gathering;
    bool may_read_ahead;
    pthread_mutex_t lock; /* guards the rest */
    Shelf shelf;
    Outcome *outcomes; /* by input */
} Workshop;

typedef struct Worker Worker;

Worker *worker_new(Workshop *workshop);
bool worker_read(Worker *worker, const Job *job, Error *error);

/* Puts what it still holds on the shelf. */
void worker_free(Worker *worker);

#endif
