/* The signs of a missing flag. */
#include "log.h"
#include "tables.h"

/* Without a deopt, one tier compiles a function for a running loop, for one closure and for all. */
enum { MOST_COMPILATIONS_WITHOUT_DEOPT = 3 };

static bool names_no_function(const Log *log)
{
    return log->by_name.values.count == 0;
}

/* While V8's other profiler runs, nothing is logged. Node starts it just before the program. */
static bool stops_before_the_program(const Log *log)
{
    if (names_no_function(log))
        return log->code.tree != NULL; /* the built-ins, so --log-code was given */
    bool is_node = false;
    for (size_t i = 0; i < log->files.values.count; i++) {
        Text path = text_of(((const Script *)log->files.values.items[i])->path);
        if (!text_starts(path, "node:") && !text_is(path, "<eval>"))
            return false;
        is_node |= text_starts(path, "node:");
    }
    return is_node;
}

/* Optimized code but no deopt is usual, unless there is another sign that the flag was missing. */
static bool hides_deopts(const Log *log)
{
    const V8Dump *dump = &log->dump;
    for (size_t i = 0; i < DEOPT_CLASS_COUNT; i++) {
        if (dump->deopts_by_class[i])
            return false;
    }
    uint64_t usual = dump->cache_events ? MOST_COMPILATIONS_WITHOUT_DEOPT : 0;
    for (size_t i = 0; i < dump->functions.values.count; i++) {
        const JsFunction *function = dump->functions.values.items[i];
        if (function->compilations[TIER_MAGLEV] > usual ||
            function->compilations[TIER_TURBOFAN] > usual)
            return true;
    }
    return false;
}

static const struct {
    bool (*holds)(const Log *log);
    const char *aspect, *why, *remedy;
} omissions[] = {
    {stops_before_the_program, ASPECT_ALL, "a V8 log stops before the program starts",
     "give the whole log or, if this is all, leave out --cpu-prof, which silences it"},
    {names_no_function, "code", "a V8 log names no function", "add --log-code to the flags"},
    {hides_deopts, "deopts", "a V8 log seems to be made without --log-deopt",
     "add --log-deopt --log-ic to the flags"},
};

void v8_report_omissions(const Log *log, Reader *reader, InputPosition start, bool is_whole)
{
    if (log->dump.cache_events == 0 && !names_no_function(log))
        gaps_add(&reader->data->gaps, (Gap){TEXT("accesses"), GAP_UNSEEN, TEXT(NO_LOG_IC)}, 1);
    for (size_t i = 0; i < COUNT_OF(omissions); i++) {
        if (!omissions[i].holds(log))
            continue;
        Gap gap = {text_of(omissions[i].aspect), GAP_UNSEEN, text_of(omissions[i].why)};
        gaps_add(&reader->data->gaps, gap, 1);
        if (is_whole)
            warnings_add(reader->warnings, start, "%s; %s", omissions[i].why, omissions[i].remedy);
        return;
    }
}
