/* What one log or one trace holds. It becomes counters at its end, since functions are known by
 * addresses until then, and some figures are one dump's maximum. */
#ifndef VMSTATS_VM_V8_DUMP_H
#define VMSTATS_VM_V8_DUMP_H

#include "script.h"
#include "vmstats/base/buffer.h"
#include "vmstats/base/escapes.h"
#include "vmstats/base/map.h"
#include "vmstats/model/run.h"

/* A printable string of the dump's own: equal names are equal pointers. */
typedef const char *Name;

/* What tells functions apart: a position in a log, an address in a trace. */
typedef struct {
    Name name, file;
    Position position;
    uint64_t shared_info;
} JsFunctionId;

typedef struct {
    JsFunctionId id;
    bool is_listed; /* and not just a stand-in for an unknown function */
    uint64_t compilations[TIER_COUNT];
    uint64_t bytecode, inlined, deopts;
    uint64_t last_inliner; /* so that one compilation counts once */

    /* For its frames in the profile. */
    Script *script;
    uint64_t start, end; /* offsets in the script */
    uint32_t in_profile; /* its FunctionId plus 1, or 0 */
    bool has_lines;
} JsFunction;

/* A function without a name is <top> or <anon>. */
const char *js_function_name(const JsFunction *function);

typedef struct {
    JsFunction *compiled; /* whose code was thrown away */
    JsFunction *inner;    /* where the check stands; another function if it was inlined */
    Text kind, reason;
    int64_t offset;
} Deopt;

enum { MOST_SHAPES = 100 };

/* Distinct maps, which is V8's word for shapes, up to MOST_SHAPES. */
typedef LIST(uint64_t) Shapes;
void shapes_add(Shapes *shapes, uint64_t map);

/* All of a function's accesses to one property. */
typedef struct {
    JsFunction *function;
    Name access; /* such as "load .price" */
    CacheState state;
    Position position; /* the lowest in that state */
    uint64_t misses;
    Shapes shapes;
} Site;

/* `map` starts with the address of the object's shape. */
static inline void site_add_event(Site *site, bool is_miss, Text map)
{
    uint64_t address = 0;
    site->misses += is_miss;
    if (site->shapes.count < MOST_SHAPES && text_take_hex(&map, &address))
        shapes_add(&site->shapes, address);
}

/* Empty when zeroed. */
typedef struct {
    Names names;
    Buffer scratch;
    Map functions, deopts, refusals;
    Names rewritten; /* the files that hold another text than V8 compiled */
    Map sites;       /* of Site, under keys of the log reader's choice */
    uint64_t cache_events, unplaced_events, misses;
    uint64_t deopts_by_class[DEOPT_CLASS_COUNT];
} V8Dump;

Name dump_name(V8Dump *dump, Text text);

/* The path that an unescaped script's name stands for or, if that is no file, its name. */
Name dump_file(V8Dump *dump, Text script);

/* Finds or adds a function, which never moves. */
JsFunction *dump_function(V8Dump *dump, JsFunctionId id);

/* Returns where the caller may put the deopt's position, or NULL if it does not count. */
Position *dump_add_deopt(V8Dump *dump, const Deopt *deopt);

/* Notes that V8 will not optimize the function. */
void dump_add_refusal(V8Dump *dump, JsFunction *function, Text reason);

/* Adds the counters that counter_names.h lists, and leaves the dump empty. `kind` starts them. */
void dump_finish(V8Dump *dump, const char *kind, const Reader *reader);

/* ---- names.c ----
 * From the spellings of V8's output to the names in a report. */

#define UNKNOWN_FILE "?"

/* A log's escapes stand for UTF-16 units, except in a deopt's place, where they are bytes. */
void v8_add_unescaped(Buffer *into, Text escaped);
void v8_add_unescaped_bytes(Buffer *into, Text escaped);

#endif
