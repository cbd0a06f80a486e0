/* The entries of V8's log (src/logging/log.cc) and of its trace. Each parser is given an entry
 * without its type, and fails if that does not fit. The texts that it returns are still escaped. */
#ifndef VMSTATS_VM_V8_ENTRIES_H
#define VMSTATS_VM_V8_ENTRIES_H

#include "deopts.h"
#include "vmstats/base/names.h"

typedef enum {
    TIER_NONE,
    TIER_IGNITION,
    TIER_SPARKPLUG,
    TIER_MAGLEV,
    TIER_TURBOFAN,
    TIER_COUNT
} Tier;

/* What an inline cache has seen, from best to worst. */
typedef enum { CACHE_MONOMORPHIC, CACHE_POLYMORPHIC, CACHE_MEGAMORPHIC } CacheState;

/* Both count from 1, and are 0 where unknown. */
typedef struct {
    uint32_t line, column;
} Position;

static inline bool position_precedes(Position a, Position b)
{
    return a.line != b.line ? a.line < b.line : a.column < b.column;
}

/* "<FILE:LINE:COLUMN>" */
bool v8_parse_place(Text place, Text *script, Position *position);

/* ---- The log ---- */

typedef struct {
    enum { CODE_OTHER, CODE_FUNCTION, CODE_BUILTIN, CODE_REGEXP } type;
    uint64_t address, size;
    Text description;
} CodeCreation;

bool v8_parse_code_creation(Text fields, CodeCreation *creation);

typedef struct {
    Text name_and_script;
    Position position;
    uint64_t shared_info; /* the address of its SharedFunctionInfo */
    Tier tier;
} FunctionDescription;

/* Fails if the entry goes on in the next line, as it does when the name holds a newline. */
bool v8_parse_function(Text description, FunctionDescription *function);

/* Both may hold blanks, so the split is a guess, helped by the scripts that are known. */
void v8_split_name(Text name_and_script, const Names *scripts, Text *name, Text *script);

typedef struct {
    uint64_t address, start, end; /* start and end are offsets in the script */
    Text instructions, calls;     /* see positions.c */
    Text inlined;                 /* for v8_take_inlined() */
} SourceInfo;

bool v8_parse_source_info(Text fields, SourceInfo *info);
bool v8_take_inlined(Text *inlined, uint64_t *shared_info);

bool v8_parse_move(Text fields, uint64_t *from, uint64_t *to);

typedef struct {
    uint64_t address;
    int64_t offset; /* in the script */
    bool is_inlined;
    Text kind, place, reason; /* the place is the innermost */
} CodeDeopt;

bool v8_parse_code_deopt(Text fields, CodeDeopt *deopt);

/* An inline cache's change of state, or a miss in its last state. */
typedef struct {
    uint64_t pc;
    Text time;
    Text map; /* the address of the object's shape */
    Position position;
    CacheState from, to;
    bool has_feedback; /* code that has hardly run has no caches yet */
    bool is_symbol;
    Text key; /* of a symbol, its description */
} CacheEvent;

/* Only since V8 9 does the entry always have a time. */
bool v8_parse_cache_event(Text fields, bool has_time, CacheEvent *event);

/* What V8 was doing. Writing the log counts as idle, since a plain run does not do it. */
typedef enum { STATE_RUNNING, STATE_COLLECTOR, STATE_COMPILER, STATE_NATIVE, STATE_IDLE } VmState;

typedef struct {
    uint64_t pc;
    uint64_t time; /* in microseconds */
    VmState state;
    Text callers; /* for v8_take_caller(), which gives the innermost first */
} Tick;

bool v8_parse_tick(Text fields, Tick *tick);

/* Takes nothing if it fails. */
bool v8_take_caller(Text *callers, uint64_t *address);

/* ---- The trace ---- */

typedef struct {
    enum { TRACE_COMPILED, TRACE_DEOPT, TRACE_DISABLED } type;
    Text name, script; /* the script is empty without --trace-file-names */
    uint64_t shared_info;
    Tier tier;
    Text kind, reason;
    int64_t offset; /* in the bytecode */
} TraceEntry;

/* Finds an entry anywhere in the line. */
bool v8_parse_trace_entry(Text line, TraceEntry *entry);

/* Whether the line holds the start of an entry that counts, whole or not. */
bool v8_starts_trace_entry(Text line);

/* Whether the line is a deopt of V8 8 or older, whose trace is not read. */
bool v8_is_old_trace_entry(Text line);

/* The line that --trace-deopt-verbose adds to a bailout. Gives the outermost place. */
bool v8_parse_trace_place(Text line, Text *script, Position *position);

#define INLINED_AT " inlined at "

/* Takes a decimal number that may be negative. */
bool v8_take_offset(Text *text, int64_t *offset);

#endif
