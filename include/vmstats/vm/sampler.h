/* A Sampler is a VM's code that runs inside vmstats while a recorded command does, and looks at the
 * command's processes from outside. Finding those processes and timing their threads is done for it
 * (src/capture/descendants.c). That needs /proc: without it, no Sampler is ever called. */
#ifndef VMSTATS_VM_SAMPLER_H
#define VMSTATS_VM_SAMPLER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

typedef struct {
    pid_t id;        /* the kernel's, as from gettid() */
    bool is_running; /* on a processor or waiting for one, and so not blocked */
    int processor;   /* the one on which it runs, or last ran */

    /* The microseconds of CPU that it has used since it began. The kernel brings this up to date
     * only every few milliseconds, so it rises in steps. */
    uint64_t cpu;
} LiveThread;

/* One program in one process: a fork or an exec begins another LiveProcess. Either is noticed
 * within some milliseconds, so until then the process may be gone or run another program. */
typedef struct {
    pid_t pid;
    const char *program; /* the path of its executable; empty if we may not know */
    const char *dumps;   /* the folder for the Sampler's files */
    const LiveThread *threads;
    size_t thread_count;
    void *state; /* the Sampler's own, and NULL at first */
} LiveProcess;

typedef struct {
    /* It may bind the calling thread to a processor: that is undone when the command ends.
     * Called about each millisecond, less often if that would take much of a processor. The first
     * call may come before the program's libraries are loaded. Returns false if the process is of
     * no interest, and is then not called for it again. */
    bool (*sample)(LiveProcess *process);

    /* Called last, if there is a `state`: writes what was found, and frees the state. By then the
     * process is usually gone. */
    void (*end)(LiveProcess *process);
} Sampler;

#endif
