/* Which of HotSpot's figures are symptoms. Totals, tiers, code sizes and single traps differ
 * between equal runs, so none is a finding. */
#include "tables.h"

#include "vmstats/tables/figures.h"
#include "vmstats/tables/peers.h"

#include <math.h>

enum { MANY_FAILURES = 10, HOT_CALLS = 1000, TRAP_STORM = 100, MANY_DISCARDS = 5, C2_TIER = 4 };
enum { MANY_EXCEPTIONS = 10000 }; /* some 10 ms */

static double tier_of(const Row *row, size_t run)
{
    return peers_of(row, run, &(PeerQuery){"methods", "function", .column = "tier"}).most;
}

/* The largest figure of the inlined calls that agree with the row in the fields `same`. */
static double inlined(const Row *row, const char *same, const char *column, size_t run)
{
    return peers_of(row, run, &(PeerQuery){"inlined", same, .column = column}).most;
}

/* Whether `callee` was inlined: into the row's method if `same` has "function", else anywhere. */
static bool has_inlined(const Row *row, const char *same, Text callee, size_t run)
{
    PeerQuery calls = {"inlined", same, "count", .instead = FIELDS({TEXT("callee"), callee})};
    return peers_of(row, run, &calls).most > 0;
}

/* Without -Xbatch, what is inlined follows from the order in which the compilers happen to end. */
static bool is_repeatable(const Section *section, size_t run)
{
    return metric_figure(section, "c2_tasks", run) > 0 &&
           metric_figure(section, "background_tasks", run) == 0;
}

static bool both_are_repeatable(const Row *row, size_t higher, size_t lower)
{
    return is_repeatable(row->table->section, higher) && is_repeatable(row->table->section, lower);
}

static bool is_never_compiled(const Row *row, size_t run)
{
    return tier_of(row, run) == 0;
}

static bool has_no_c2_tasks(const Row *row, size_t run)
{
    return metric_figure(row->table->section, "c2_tasks", run) == 0;
}

static bool lacks_c2(const Section *section, size_t run)
{
    return metric_figure(section, "c2_tasks", run) +
               metric_figure(section, "c2_compilations", run) ==
           0;
}

static bool c2_never_ran(const Row *row, size_t run)
{
    return lacks_c2(row->table->section, run) &&
           metric_figure(row->table->section, "truncated", run) == 0;
}

static bool has_tasks(const Row *row, size_t higher, size_t lower)
{
    (void)higher;
    return !has_no_c2_tasks(row, lower);
}

static bool became_too_huge(const Row *row, size_t higher, size_t lower)
{
    return has_tasks(row, higher, lower) && row_figure(row, "bytes", lower) == 0;
}

/* Only C2 logs a hot throw, so the other run tells nothing unless C2 saw the method there too. */
static bool was_optimized(const Row *row, size_t higher, size_t lower)
{
    return has_tasks(row, higher, lower) &&
           (has_inlined(row, "callee", row_field(row, "function"), lower) ||
            tier_of(row, lower) == C2_TIER);
}

static bool is_new_refusal(const Row *row, size_t higher, size_t lower)
{
    return both_are_repeatable(row, higher, lower) && row_figure(row, "count", lower) == 0;
}

/* What was inlined is an implementation, so it has the same name in another class. */
static bool became_megamorphic(const Row *row, size_t higher, size_t lower)
{
    return is_new_refusal(row, higher, lower) &&
           inlined(row, "function callee.name", "count", lower) > 0;
}

static bool outgrew_inlining(const Row *row, size_t higher, size_t lower)
{
    return is_new_refusal(row, higher, lower) &&
           inlined(row, "function callee", "calls", lower) >= HOT_CALLS &&
           inlined(row, "function callee", "bytes", lower) < row_figure(row, "bytes", higher);
}

/* The log omits allocations that remain, but one whose constructor is still inlined is there. */
static bool still_allocates(const Row *row, size_t higher, size_t lower)
{
    Text class_name = row_field(row, "what");
    if (!both_are_repeatable(row, higher, lower) || !text_take(&class_name, "new "))
        return false;
    Buffer constructor = {0};
    buffer_format(&constructor, "%.*s::<init>", TEXT_ARGS(class_name));
    bool constructs = has_inlined(row, "function callee", buffer_text(&constructor), lower);
    buffer_release(&constructor);
    return constructs && tier_of(row, higher) == C2_TIER && tier_of(row, lower) == C2_TIER;
}

const Symptom hotspot_symptoms[] = {
    {"overview", "value", "truncated", SYMPTOM_STATE, .applies = has_no_c2_tasks,
     .is = "Inlining and escape analysis are missing, as the log ends before C2's part",
     .advice = "A killed JVM leaves that part in /tmp/hs_c*_pid*.log: give those files too. Stop a "
               "JVM with SIGTERM."},
    {"overview", "value", "c1_compilations", SYMPTOM_STATE, .applies = c2_never_ran,
     .is = "C2 compiled nothing, so there is no inlining or escape analysis to report",
     .advice = "Run the program for longer, and without -XX:TieredStopAtLevel."},
    {"overview", "value", "code_cache_full", SYMPTOM_STATE, .is = "The code cache filled up",
     .became = "The code cache now fills up", .ceased = "The code cache no longer fills up",
     .advice = "Raise -XX:ReservedCodeCacheSize; until there is room, nothing is compiled."},
    {"huge", "calls", .kind = SYMPTOM_STATE, .at_least = HOT_CALLS, .most = 2,
     .applies = is_never_compiled, .is_news = became_too_huge,
     .is = "{row} is never compiled: its {bytes} bytes of bytecode exceed 8,000",
     .became = "{row} is no longer compiled: its {bytes} bytes of bytecode exceed 8,000",
     .ceased = "{row} is no longer too large to be compiled",
     .advice = "Split the method, or run with -XX:-DontCompileHugeMethods."},
    {"failures", .kind = SYMPTOM_STATE, .most = 2, .peers = "function cause", .is_news = has_tasks,
     .is = "A compiler gave up on {row}: {cause}",
     .became = "A compiler now gives up on {row}: {cause}",
     .ceased = "No compiler gives up on {row} any more ({cause})"},
    {"deopts", "burst", .kind = SYMPTOM_STATE, .at_least = TRAP_STORM, .most = 2,
     .peers = "function cause", .factor = 10,
     .is = "{row} trapped {burst} times without being recompiled: {cause}",
     .became = "{row} now traps {burst} times without being recompiled: {cause}",
     .ceased = "{row} no longer traps {burst} times without being recompiled ({cause})"},
    {"methods", "discarded", .kind = SYMPTOM_STATE, .at_least = MANY_DISCARDS, .most = 2,
     .factor = 2, .margin = MANY_DISCARDS, .reasons = "trapped", .reason_noun = "trap",
     .is = "C2's code for {row} was discarded {discarded} times[; its commonest trap is {reason}]",
     .became = "Discards of C2's code for {row} {rose} from {from} to {to}"},
    /* C2 compiles a throw after a single failure, so only their number tells. */
    {"hot_throws", "failures", "*: range_check|*: null_check|*: div0_check", SYMPTOM_STATE,
     .at_least = MANY_FAILURES, .factor = 5, .most = 2, .peers = "function cause",
     .is_news = was_optimized,
     .is = "{row} throws exceptions: a {cause} had failed {failures} times when C2 compiled it",
     .became =
         "{row} now throws exceptions: a {cause} had failed {failures} times when C2 compiled it",
     .ceased = "{row} no longer fails a {cause} often",
     .advice = "If the exception is caught, test for its condition instead."},
    {"overview", "value", "exceptions", SYMPTOM_STATE, .at_least = MANY_EXCEPTIONS, .factor = 2,
     .is = "{~value} exceptions were made",
     .became = "The number of exceptions made {rose} from {from} to {to}"},
    {"not_inlined", "calls", "*: virtual call", SYMPTOM_STATE, .at_least = HOT_CALLS, .most = 2,
     .peers = "function callee cause", .is_news = became_megamorphic, .reasons = "receivers",
     .is = "{row} cannot inline `{callee}`, as it sees many classes[, most often {reason}]",
     .became = "{row} no longer inlines `{callee}`, as it sees many classes",
     .ceased = "{row} now inlines `{callee}`"},
    {"not_inlined", "calls", "*: hot method too big", SYMPTOM_STATE, .at_least = HOT_CALLS,
     .most = 2, .peers = "function callee cause", .is_news = outgrew_inlining,
     .is = "{row} does not inline the hot `{callee}`, whose {bytes} bytes are too many",
     .became = "{row} no longer inlines `{callee}`, which grew to {bytes} bytes",
     .ceased = "{row} now inlines `{callee}`, which shrank"},
    {"not_inlined", "calls",
     "*: inlining too deep|*: size > DesiredMethodLimit|*: NodeCountInliningCutoff", SYMPTOM_STATE,
     .at_least = HOT_CALLS, .is = "{row} does not inline the hot `{callee}`: {cause}"},
    {"eliminated", .kind = SYMPTOM_STATE, .is_news = still_allocates,
     .became = "{row} no longer allocates at `{what}`",
     .ceased = "{row} now allocates at `{what}`, which escape analysis had removed",
     .advice = "An object stays on the heap if it is stored, returned, passed to a call that is "
               "not inlined, or chosen by a branch."},
    {0}};

/* A figure of the whole run, such as its exceptions, has no method that could show it. */
bool hotspot_reached(const Row *row, size_t run)
{
    Text method = row_field(row, "function");
    return method.size && (tier_of(row, run) >= fmax(1, tier_of(row, 0)) ||
                           has_inlined(row, "callee", method, run));
}

bool hotspot_hides_work(const Section *joined, size_t run)
{
    return metric_figure(joined, "c2_compilations", run) == 0 &&
           metric_figure(joined, "c2_compilations", 0) > 0;
}

const char *hotspot_comparison_note(const Section *joined)
{
    for (size_t run = 0; run < joined->run_count; run++) {
        if (lacks_c2(joined, run))
            return "C2 compiled nothing in a run, so inlining and escape analysis were not judged";
        if (metric_figure(joined, "background_tasks", run) > 0)
            return "inlining and escape analysis were not judged, since they vary between equal "
                   "runs unless java has -Xbatch";
    }
    return NULL;
}
