/* Turns the ticks of --prof, which are stacks of addresses, into the stacks of a profile. */
#ifndef VMSTATS_VM_V8_TICKS_H
#define VMSTATS_VM_V8_TICKS_H

#include "skipped.h"

/* What a thread may do that is no code of the log's. */
typedef enum {
    ACTIVITY_NATIVE,
    ACTIVITY_RUNTIME,
    ACTIVITY_COMPILER,
    ACTIVITY_COLLECTOR,
    ACTIVITY_COUNT
} Activity;

typedef struct {
    uint64_t pc, node;
} NativeTick;

/* Zeroed but for `reader`, it is ready for a log. */
typedef struct {
    Reader *reader;
    Profile *profile;  /* the reader's, from the first tick on */
    uint64_t interval; /* in microseconds; 0 while the log has shown no sign of --prof */
    uint64_t last_time;
    uint32_t last_caller; /* the node of the last tick's innermost JavaScript frame, plus 1 */
    uint32_t activities[ACTIVITY_COUNT]; /* the FunctionId of each plus 1, or 0 */
    Map callers;
    size_t cached_bytes;
    Frames frames;
    Skipped skipped;

    /* Equal ticks in a row in native code: work, or a wait if there are many. */
    struct {
        NativeTick at;
        Weight weight;
    } held;
    Map native; /* for each NativeTick that was seen, the Weight of its long rows */
} Ticks;

enum { USUAL_TICK_INTERVAL = 1000 };

/* Takes the fields of a tick entry. Returns false if they are damaged. */
bool ticks_add(Ticks *ticks, CodeMap *code, Text fields);

/* Adds what had to wait for the end of the log, and leaves the ticks zeroed. */
void ticks_finish(Ticks *ticks);

#endif
