/* Adds up the events of one log, and makes counters of the sums. */
#include "tally.h"

typedef struct {
    Name name;
    uint64_t c1, c2, osr, traps, discarded;
    uint64_t tier, bytes, code_bytes;
} MethodSums;

typedef struct {
    MethodSums *method; /* NULL unless C2 compiled it */
    uint64_t discards;
} Code;

typedef struct {
    Trap trap;
    uint64_t count;
} TrapSums;

typedef struct {
    Call largest;
    uint64_t count;
} CallSums;

Name tally_intern(Tally *tally, Text text)
{
    size_t number = names_intern(&tally->names, text);
    return tally->names.keys.items[number].at;
}

Name tally_name(Tally *tally, Text value, void (*add)(Buffer *into, Text value))
{
    buffer_truncate(&tally->scratch, 0);
    add(&tally->scratch, value.at ? value : text_of("?"));
    return tally_intern(tally, buffer_text(&tally->scratch));
}

static Text joined(Tally *tally, const char *const *fields)
{
    buffer_truncate(&tally->scratch, 0);
    for (const char *const *field = fields; *field; field++) {
        size_t size = strlen(*field);
        char *end = buffer_reserve(&tally->scratch, size + 1);
        memcpy(end, *field, size + 1);
        end[size] = '\t';
        tally->scratch.size += size + 1;
    }
    buffer_truncate(&tally->scratch, tally->scratch.size - 1);
    return buffer_text(&tally->scratch);
}

void tally_counter(Tally *tally, uint64_t value, MergeRule rule, const char *const *fields)
{
    if (value)
        counters_add(tally->counters, joined(tally, fields), value, rule);
}

void tally_total(Tally *tally, const char *name, uint64_t count)
{
    TALLY(tally, count, MERGE_SUM, "total", name);
}

static MethodSums *method_sums(Tally *tally, Name method)
{
    MethodSums *sums = map_get(&tally->methods, BYTES_OF(method), sizeof *sums);
    sums->name = method;
    return sums;
}

static Code *code_of(Tally *tally, uint64_t compilation)
{
    return map_get(&tally->c2_code, BYTES_OF(compilation), sizeof(Code));
}

void tally_compilation(Tally *tally, const Compilation *compilation)
{
    MethodSums *sums = method_sums(tally, compilation->method);
    raise_to(&sums->tier, compilation->tier);
    raise_to(&sums->bytes, compilation->bytes);
    if (compilation->is_osr)
        sums->osr++;
    if (!compilation->by_c2) {
        sums->c1++;
        return;
    }
    sums->c2++;
    raise_to(&sums->code_bytes, compilation->code_bytes);
    code_of(tally, compilation->id)->method = sums;
    tally_total(tally, "c2_code", compilation->code_bytes);
}

void tally_discard(Tally *tally, uint64_t compilation)
{
    code_of(tally, compilation)->discards++;
}

bool tally_has_c2_code(const Tally *tally, uint64_t compilation)
{
    const Code *code = map_find(&tally->c2_code, BYTES_OF(compilation));
    return code && code->method;
}

void tally_trap(Tally *tally, const Trap *trap)
{
    TrapSums *sums = map_get(&tally->traps, BYTES_OF(*trap), sizeof *sums);
    sums->trap = *trap;
    sums->count++;
}

void tally_call(Tally *tally, const Call *call)
{
    const Name key[] = {call->caller, call->callee, call->refusal};
    CallSums *sums = map_get(&tally->calls, BYTES_OF(key), sizeof *sums);
    if (sums->count++ == 0)
        sums->largest = *call;
    raise_to(&sums->largest.calls, call->calls);
    raise_to(&sums->largest.bytes, call->bytes);
    raise_to(&sums->largest.bci, call->bci);
    for (size_t i = 0; call->refusal && i < RECEIVER_LIMIT; i++) {
        if (call->receivers[i].class_name)
            TALLY(tally, call->receivers[i].calls, MERGE_MAX, "receiver", call->caller,
                  call->callee, call->receivers[i].class_name);
    }
}

static void finish_calls(Tally *tally)
{
    uint64_t inlined = 0;
    uint64_t not_inlined = 0;
    for (size_t i = 0; i < tally->calls.values.count; i++) {
        const CallSums *sums = tally->calls.values.items[i];
        const Call *call = &sums->largest;
        const char *group = call->refusal ? "not_inlined" : "inlined";
        *(call->refusal ? &not_inlined : &inlined) += sums->count;
        TALLY(tally, sums->count, MERGE_SUM, group, "count", call->caller, call->callee,
              call->refusal);
        TALLY(tally, call->calls, MERGE_MAX, group, "calls", call->caller, call->callee,
              call->refusal);
        TALLY(tally, call->bytes, MERGE_MAX, group, "bytes", call->caller, call->callee,
              call->refusal);
        if (call->refusal)
            TALLY(tally, call->bci, MERGE_MAX, group, "bci", call->caller, call->callee,
                  call->refusal);
    }
    tally_total(tally, "inlined", inlined);
    tally_total(tally, "not_inlined", not_inlined);
}

static void finish_traps(Tally *tally)
{
    Map compilations = {0}; /* how many have trapped so far, by site */
    for (size_t i = 0; i < tally->traps.values.count; i++) {
        const TrapSums *sums = tally->traps.values.items[i];
        const Trap *trap = &sums->trap;
        const Name site[] = {trap->innermost, trap->bci, trap->reason};
        uint64_t *so_far = map_get(&compilations, BYTES_OF(site), sizeof *so_far);
        ++*so_far;
        TALLY(tally, sums->count, MERGE_SUM, "deopt", "count", site[0], site[1], site[2]);
        TALLY(tally, sums->count, MERGE_MAX, "deopt", "burst", site[0], site[1], site[2]);
        TALLY(tally, *so_far, MERGE_MAX, "deopt", "compilations", site[0], site[1], site[2]);
        TALLY(tally, sums->count, MERGE_SUM, "trapped", trap->outermost, trap->innermost,
              trap->reason);
        method_sums(tally, trap->outermost)->traps += sums->count;
    }
    map_release(&compilations);
}

static void finish_methods(Tally *tally)
{
    for (size_t i = 0; i < tally->c2_code.values.count; i++) {
        const Code *code = tally->c2_code.values.items[i];
        if (code->method)
            code->method->discarded += code->discards;
    }
    MethodSums all = {0};
    for (size_t i = 0; i < tally->methods.values.count; i++) {
        const MethodSums *sums = tally->methods.values.items[i];
        Name method = sums->name;
        TALLY(tally, sums->c1, MERGE_SUM, "method", "c1", method);
        TALLY(tally, sums->c2, MERGE_SUM, "method", "c2", method);
        TALLY(tally, sums->osr, MERGE_SUM, "method", "osr", method);
        TALLY(tally, sums->traps, MERGE_SUM, "method", "traps", method);
        TALLY(tally, sums->discarded, MERGE_MAX, "method", "discarded", method);
        TALLY(tally, sums->tier, MERGE_MAX, "method", "tier", method);
        TALLY(tally, sums->bytes, MERGE_MAX, "method", "bytes", method);
        TALLY(tally, sums->code_bytes, MERGE_MAX, "method", "code", method);
        all.c1 += sums->c1;
        all.c2 += sums->c2;
        all.osr += sums->osr;
        all.traps += sums->traps;
        all.discarded += sums->discarded;
    }
    tally_total(tally, "c1_compilations", all.c1);
    tally_total(tally, "c2_compilations", all.c2);
    tally_total(tally, "osr_compilations", all.osr);
    tally_total(tally, "traps", all.traps);
    tally_total(tally, "discarded", all.discarded);
}

void tally_finish(Tally *tally)
{
    finish_calls(tally);
    finish_traps(tally);
    finish_methods(tally);
    map_release(&tally->methods);
    map_release(&tally->c2_code);
    map_release(&tally->traps);
    map_release(&tally->calls);
    names_release(&tally->names);
    buffer_release(&tally->scratch);
}
