/* What happened to compiled code while the program ran. */
#include "log.h"

enum { SIMPLE_C1_TIER = 1, C2_TIER = 4 };

static Name method_of(Log *log, const Element *element)
{
    return tally_name(&log->tally, element_text(element, "method"), hotspot_add_method);
}

static void on_compiled_code(Log *log, const Element *element)
{
    Text compiler = element_text(element, "compiler");
    if (compiler.size == 0) /* the wrapper of a native method */
        return;
    uint64_t start = element_number(element, "insts_offset");
    uint64_t end = element_number(element, "stub_offset");
    Compilation compilation = {.method = method_of(log, element),
                               .id = element_number(element, "compile_id"),
                               .tier = element_number(element, "level"),
                               .bytes = element_number(element, "bytes"),
                               .code_bytes = end > start ? end - start : 0,
                               .by_c2 = !text_is(compiler, "c1") && !text_is(compiler, "C1"),
                               .is_osr = text_is(element_text(element, "compile_kind"), "osr")};
    if (!element_has(element, "level")) /* without tiered compilation */
        compilation.tier = compilation.by_c2 ? C2_TIER : SIMPLE_C1_TIER;
    tally_compilation(&log->tally, &compilation);
}

static void on_discard(Log *log, const Element *element)
{
    if (!element_has(element, "zombie"))
        tally_discard(&log->tally, element_number(element, "compile_id"));
}

static void on_giving_up(Log *log, const Element *element)
{
    Name method = method_of(log, element);
    TALLY(&log->tally, 1, MERGE_SUM, "method", "gave_up", method);
    TALLY(&log->tally, element_number(element, "bytes"), MERGE_MAX, "method", "bytes", method);
}

static void on_trap(Log *log, const Element *element)
{
    /* C2 and Graal share some reasons: A_or_B means A for C2, and B for Graal. */
    Text reason = element_text(element, "reason");
    Text alternative;
    if (text_split(reason, "_or_", &reason, &alternative) &&
        text_is(element_text(element, "compiler"), "jvmci"))
        reason = alternative;
    log->in_trap = element_has(element, "thread");
    log->trap = (Trap){.reason = tally_name(&log->tally, reason, hotspot_add_text),
                       .compilation = element_number(element, "compile_id")};
}

static void on_trap_frame(Log *log, const Element *element)
{
    if (!log->in_trap)
        return;
    log->trap.outermost = method_of(log, element);
    if (!log->trap.innermost) {
        log->trap.innermost = log->trap.outermost;
        log->trap.bci = tally_name(&log->tally, element_text(element, "bci"), hotspot_add_text);
    }
}

static void on_trap_end(Log *log, const Element *element)
{
    (void)element;
    if (log->in_trap && log->trap.innermost)
        tally_trap(&log->tally, &log->trap);
    log->in_trap = false;
}

static void on_broken_dependency(Log *log, const Element *element)
{
    (void)element;
    tally_total(&log->tally, "dependency_failures", 1);
}

static void on_full_code_cache(Log *log, const Element *element)
{
    (void)element;
    tally_total(&log->tally, "code_cache_full", 1);
}

const Handler hotspot_event_handlers[] = {
    {TEXT("nmethod"), IN_EVENTS, on_compiled_code, "method"},
    {TEXT("make_not_entrant"), IN_EVENTS, on_discard, "compile_id"},
    {TEXT("make_not_compilable"), IN_EVENTS, on_giving_up, "method"},
    {TEXT("uncommon_trap"), IN_EVENTS, on_trap, "reason"},
    {TEXT("jvms"), IN_EVENTS, on_trap_frame, "method"},
    {TEXT("/uncommon_trap"), IN_EVENTS, on_trap_end, NULL},
    {TEXT("dependency_failed"), IN_EVENTS, on_broken_dependency, NULL},
    {TEXT("code_cache_full"), IN_EVENTS, on_full_code_cache, NULL},
    {.handle = NULL}};
