/* Follows the entries of one log: which code lies where, and what happens in it. */
#ifndef VMSTATS_VM_V8_LOG_H
#define VMSTATS_VM_V8_LOG_H

#include "extents.h"
#include "misses.h"
#include "ticks.h"

/* Zeroed, it is ready for v8_log_start(). */
typedef struct {
    V8Dump dump;
    CodeMap code;
    Map by_shared_info, by_name; /* the latest JsFunction * of each */
    Names scripts;               /* as the log spells them */
    Map files;                   /* the Script of each such spelling */
    Extents extents;
    uint64_t source_infos;
    Ticks ticks;
    Misses misses;
    bool may_lack_times; /* of inline caches' events */
} Log;

typedef enum {
    ENTRY_READ,
    ENTRY_UNKNOWN,
    ENTRY_DAMAGED,
    ENTRY_UNFINISHED, /* it may go on in the next line, as a function's name may hold a newline */
} EntryResult;

/* `version` is V8's major one, or 0 if not known. */
void v8_log_start(Log *log, Reader *reader, uint64_t version);
EntryResult v8_log_entry(Log *log, Text type, Text fields);

/* Whether v8_log_entry() has a use for this type. */
bool v8_is_entry_type(Text type);

/* Adds the log's counters to the reader's, and leaves the log empty. */
void v8_log_finish(Log *log, const Reader *reader);

/* ---- omissions.c ----
 * A log does not say with which flags it was made. What it leaves out must be told from the rest.
 */

/* Gives the reader's data a gap, and a warning at `start`, for what the log could not see. One
 * that is not whole gets no warning, since no flag need be at fault. */
void v8_report_omissions(const Log *log, Reader *reader, InputPosition start, bool is_whole);

#endif
