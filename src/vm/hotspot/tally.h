/* What one log holds, added up under short keys. It becomes counters at the log's end, because
 * some figures are a log's own maximum, and because counters' names are long. */
#ifndef VMSTATS_VM_HOTSPOT_TALLY_H
#define VMSTATS_VM_HOTSPOT_TALLY_H

#include "vmstats/base/map.h"
#include "vmstats/model/run.h"

/* A string of the tally's own: equal names are equal pointers. */
typedef const char *Name;

/* `compilation` is the id of the code that trapped. */
typedef struct {
    Name innermost, outermost, bci, reason;
    uint64_t compilation;
} Trap;

typedef struct {
    Name method;
    uint64_t id, tier, bytes, code_bytes;
    bool by_c2, is_osr;
} Compilation;

enum { RECEIVER_LIMIT = 2 };

typedef struct {
    Name caller, callee;
    Name refusal; /* NULL if it was inlined */
    uint64_t calls, bytes, bci;
    struct {
        Name class_name; /* NULL for none */
        uint64_t calls;
    } receivers[RECEIVER_LIMIT];
} Call;

/* Empty when zeroed, but for `counters`, which it borrows. */
typedef struct {
    Counters *counters;
    Names names;
    Buffer scratch;
    Map methods, c2_code, traps, calls;
} Tally;

/* The name that `add` makes of an attribute's value. */
Name tally_name(Tally *tally, Text value, void (*add)(Buffer *into, Text value));
Name tally_intern(Tally *tally, Text text);

void tally_total(Tally *tally, const char *name, uint64_t count);
void tally_compilation(Tally *tally, const Compilation *compilation);
void tally_discard(Tally *tally, uint64_t compilation);
bool tally_has_c2_code(const Tally *tally, uint64_t compilation);
void tally_trap(Tally *tally, const Trap *trap);
void tally_call(Tally *tally, const Call *call);

/* Merges a value into the counter that these strings name. A 0 makes no counter. */
#define TALLY(tally, value, rule, ...)                                                             \
    tally_counter(tally, value, rule, (const char *[]){__VA_ARGS__, NULL})
void tally_counter(Tally *tally, uint64_t value, MergeRule rule, const char *const *fields);

/* Turns the sums into counters, and leaves the tally empty. Its names become invalid. */
void tally_finish(Tally *tally);

#endif
