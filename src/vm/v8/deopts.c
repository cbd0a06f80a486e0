/* Classes deoptimizations by their reason. */
#include "deopts.h"

/* Programs without a deopt loop were seen to reach 6 repeats, and 25 on leaving a loop. */
enum { LOOP_REPEATS = 10, OSR_LOOP_REPEATS = 100 };

static bool is_about_osr(Text reason)
{
    return text_is(reason, "prepare for on stack replacement (OSR)") ||
           text_is(reason, "exit from OSR'd inner loop");
}

DeoptClass v8_deopt_class(Text kind, Text reason)
{
    if (text_is(kind, "deopt-lazy"))
        return DEOPT_LAZY;
    if (kind.size ? text_is(kind, DEPENDENCY_KIND) : text_find(reason, "dependen") != NULL)
        return DEOPT_DEPENDENCY;
    if (is_about_osr(reason))
        return DEOPT_OSR;
    return text_starts(reason, "Insufficient type feedback") ? DEOPT_WARMUP : DEOPT_CHECK;
}

uint64_t v8_loop_threshold(Text reason)
{
    return is_about_osr(reason) ? OSR_LOOP_REPEATS : LOOP_REPEATS;
}
