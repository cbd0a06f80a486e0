/* The state of reading one log, and what each kind of element does to it. */
#ifndef VMSTATS_VM_HOTSPOT_LOG_H
#define VMSTATS_VM_HOTSPOT_LOG_H

#include "element.h"
#include "tally.h"

enum { HUGE_METHOD_LIMIT = 8000 }; /* the JVM's name for it: a larger method is never compiled */

/* A class or method that a task has numbered. Most are never used, so they are named late. */
typedef struct {
    uint64_t task;      /* the serial number of the task in which this holds */
    size_t start, size; /* of its escaped name in Task.spellings */
    bool is_method;
    uint64_t holder, bytes, calls;
    Name name; /* NULL until needed */
} Identifier;

typedef struct {
    Name method;
    uint64_t callers_bci;
} Frame;

typedef struct {
    Call call;
    bool has_verdict;
} PendingCall;

/* Something that C2 did in a method, and the counter's group for it. */
typedef struct {
    const char *group;
    Name method, what;
    uint64_t failures; /* of a check that throws */
} Remark;

/* One compilation. Nothing that it gathers counts until it has succeeded. */
typedef struct {
    uint64_t serial;
    bool is_open, is_osr, is_background;
    Buffer spellings;   /* starts with that of the task's own method */
    size_t method_size; /* of that */
    LIST(Identifier) by_id;
    LIST(uint64_t) huge_ids;
    Name failure;

    LIST(Frame) frames;
    uint64_t bci, observed_traps;
    LIST(PendingCall) calls;
    bool at_call; /* the last of `calls` is still the subject */
    Name eliminating;
    LIST(Remark) remarks;
    uint64_t intrinsics;
} Task;

typedef struct {
    Tally tally;
    bool in_c2_thread, thread_is_nameless;
    Task task;
    bool in_trap;
    Trap trap;
} Log;

/* Where an element counts. */
enum { IN_EVENTS = 1, IN_C1_TASK = 2, IN_C2_TASK = 4, IN_TASK = IN_C1_TASK | IN_C2_TASK };

typedef struct {
    Text tag;
    unsigned places;
    void (*handle)(Log *log, const Element *element);
    const char *needs; /* an attribute without which the line is damaged, or NULL */
} Handler;

/* Both end in a zeroed entry. Events come first in a log, and then each compiler thread's tasks. */
extern const Handler hotspot_event_handlers[];
extern const Handler hotspot_task_handlers[];

void hotspot_task_release(Task *task);

#endif
