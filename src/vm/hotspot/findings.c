/* Totals, tiers, code sizes and single traps differ between equal runs, so none is a finding. */
#include "findings.h"

#include "element.h"
#include "vmstats/tables/figures.h"

enum { HOT_CALLS = 1000, TRAP_STORM = 100, MANY_DISCARDS = 5, C2_TIER = 4 };

/* ---- Looking into other tables ---- */

/* The column's largest figure among the rows whose topic starts and ends with these texts. */
static double largest(const Table *table, Text start, Text end, const char *column, size_t run)
{
    Buffer prefix = {0};
    Buffer suffix = {0};
    hotspot_add_stable_name(&prefix, start);
    hotspot_add_stable_name(&suffix, end);
    double most = 0;
    for (size_t i = 0; table && i < table->rows.count; i++) {
        const Row *row = table->rows.items[i];
        Text topic = text_of(row_topic(row));
        bool matches = text_take(&topic, buffer_string(&prefix)) &&
                       (end.size ? text_ends(topic, buffer_string(&suffix)) : topic.size == 0);
        if (matches && row_figure(row, column, run) > most)
            most = row_figure(row, column, run);
    }
    buffer_release(&prefix);
    buffer_release(&suffix);
    return most;
}

static const Table *beside(const Row *row, const char *table)
{
    return section_find_table(row->table->section, table);
}

static double tier_of(const Row *row, size_t run)
{
    return largest(beside(row, "methods"), row_field(row, "function"), text_of(""), "tier", run);
}

/* A figure of `inlined`, for the row's method and this callee or, if it starts with "::", any
 * callee of that name. */
static double inlined_into(const Row *row, Text callee, const char *column, size_t run)
{
    bool is_any_class = text_starts(callee, "::");
    Buffer start = {0};
    buffer_format(&start, "%.*s -> ", TEXT_ARGS(row_field(row, "function")));
    if (!is_any_class)
        buffer_add(&start, callee);
    double figure = largest(beside(row, "inlined"), buffer_text(&start),
                            is_any_class ? callee : text_of(""), column, run);
    buffer_release(&start);
    return figure;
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

/* ---- Summaries ---- */

#define CODE_CACHE_ADVICE                                                                          \
    "Raise -XX:ReservedCodeCacheSize; until there is room, nothing is compiled."
#define HUGE_ADVICE "Split the method, or run with -XX:-DontCompileHugeMethods."
#define FAILURE_ADVICE "The method stays in a slower tier. Split it into smaller methods."
#define DISCARD_ADVICE "Warm up every path before it matters, or move rare cases out of the method."
#define THROW_ADVICE "If the exception is caught, test for its condition instead."

static bool is_never_compiled(const Row *row)
{
    const Row *method = section_find_row(row->table->section, "methods", row->key);
    return row_figure(method, "tier", 0) == 0;
}

static bool has_no_c2_tasks(const Row *row)
{
    return metric_figure(row->table->section, "c2_tasks", 0) == 0;
}

static bool c2_never_ran(const Row *row)
{
    return has_no_c2_tasks(row) && metric_figure(row->table->section, "truncated", 0) == 0;
}

const Highlight hotspot_highlights[] = {
    {"overview", "truncated", .applies = has_no_c2_tasks,
     .sentence = "Inlining and escape analysis are missing, as the log ends before C2's part",
     .advice = "A killed JVM leaves that part in /tmp/hs_c*_pid*.log: give those files too. Stop a "
               "JVM with SIGTERM."},
    {"overview", "c1_compilations", .applies = c2_never_ran,
     .sentence = "C2 compiled nothing, so there is no inlining or escape analysis to report",
     .advice = "Run the program for longer, and without -XX:TieredStopAtLevel."},
    {"overview", "code_cache_full", .sentence = "The code cache filled up",
     .advice = CODE_CACHE_ADVICE},
    {"huge", .column = "calls", .least = HOT_CALLS, .most = 2, .applies = is_never_compiled,
     .sentence = "{row} is never compiled: its {bytes} bytes of bytecode exceed 8,000",
     .advice = HUGE_ADVICE},
    {"failures", .most = 2, .sentence = "A compiler gave up on {row}: {cause}",
     .advice = FAILURE_ADVICE},
    {"deopts", .column = "burst", .least = TRAP_STORM, .most = 2,
     .sentence = "{row} trapped {burst} times without being recompiled: {cause}"},
    {"methods", .column = "discarded", .least = MANY_DISCARDS, .most = 2, .reasons = "trapped",
     .sentence = "C2's code for {row} was discarded {discarded} times[; its commonest trap is "
                 "{reason}]",
     .advice = DISCARD_ADVICE},
    {"hot_throws", "*: range_check|*: null_check|*: div0_check|*: array_check", .most = 2,
     .sentence = "{row} fails a {cause} so often that C2 expects an exception there",
     .advice = THROW_ADVICE},
    {"not_inlined", "*: virtual call", "calls", .least = HOT_CALLS, .most = 2,
     .reasons = "receivers",
     .sentence = "{row} cannot inline `{callee}`, as it sees many classes[, most often {reason}]"},
    {"not_inlined", "*: hot method too big", "calls", .least = HOT_CALLS, .most = 2,
     .sentence = "{row} does not inline the hot `{callee}`, whose {bytes} bytes are too many"},
    {"not_inlined",
     "*: inlining too deep|*: size > DesiredMethodLimit|*: NodeCountInliningCutoff|"
     "*: already compiled into a big method",
     "calls", .least = HOT_CALLS, .sentence = "{row} does not inline the hot `{callee}`: {cause}"},
    {0}};

/* ---- Comparisons ---- */

static bool has_tasks(const Row *row, size_t higher, size_t lower)
{
    (void)higher;
    return metric_figure(row->table->section, "c2_tasks", lower) > 0;
}

static bool became_too_huge(const Row *row, size_t higher, size_t lower)
{
    return has_tasks(row, higher, lower) && tier_of(row, higher) == 0 &&
           row_figure(row, "bytes", lower) == 0;
}

/* Only C2 logs a hot throw, so the other run tells nothing unless C2 saw the method there too. */
static bool was_optimized(const Row *row, size_t higher, size_t lower)
{
    Buffer callee = {0};
    buffer_format(&callee, " -> %.*s", TEXT_ARGS(row_field(row, "function")));
    double inlined =
        largest(beside(row, "inlined"), text_of(""), buffer_text(&callee), "count", lower);
    buffer_release(&callee);
    return has_tasks(row, higher, lower) && (inlined > 0 || tier_of(row, lower) == C2_TIER);
}

static bool is_new_refusal(const Row *row, size_t higher, size_t lower)
{
    return both_are_repeatable(row, higher, lower) && row_figure(row, "count", lower) == 0;
}

/* What was inlined is an implementation, so it has the same name in another class. */
static bool became_megamorphic(const Row *row, size_t higher, size_t lower)
{
    Text callee = row_field(row, "callee");
    const char *name = text_find_last(callee, "::");
    return is_new_refusal(row, higher, lower) && name &&
           inlined_into(row, text_between(name, text_end(callee)), "count", lower) > 0;
}

static bool outgrew_inlining(const Row *row, size_t higher, size_t lower)
{
    Text callee = row_field(row, "callee");
    return is_new_refusal(row, higher, lower) &&
           inlined_into(row, callee, "calls", lower) >= HOT_CALLS &&
           inlined_into(row, callee, "bytes", lower) < row_figure(row, "bytes", higher);
}

/* The log omits allocations that remain, but one whose constructor is still inlined is there. */
static bool still_allocates(const Row *row, size_t higher, size_t lower)
{
    Text class_name = row_field(row, "what");
    if (!both_are_repeatable(row, higher, lower) || !text_take(&class_name, "new "))
        return false;
    Buffer constructor = {0};
    buffer_format(&constructor, "%.*s::<init>", TEXT_ARGS(class_name));
    bool constructs = inlined_into(row, buffer_text(&constructor), "count", lower) > 0;
    buffer_release(&constructor);
    return constructs && tier_of(row, higher) == C2_TIER && tier_of(row, lower) == C2_TIER;
}

#define WITH_CAUSE "{function}: {cause}"
#define CALL_WITH_CAUSE "{function} -> {callee}: {cause}"

const Signal hotspot_signals[] = {
    {"overview", "value", "code_cache_full", SIGNAL_STATE, .weight = 9, .least = 1,
     .sentence = "The code cache now fills up", .if_fell = "The code cache no longer fills up",
     .advice = CODE_CACHE_ADVICE},
    {"huge", "calls", .kind = SIGNAL_STATE, .weight = 8, .least = HOT_CALLS,
     .applies = became_too_huge,
     .sentence = "{row} is no longer compiled: its {bytes} bytes of bytecode exceed 8,000",
     .if_fell = "{row} is no longer too large to be compiled", .advice = HUGE_ADVICE},
    {"failures", "count", .kind = SIGNAL_STATE, .weight = 7, .least = 1, .peers = WITH_CAUSE,
     .applies = has_tasks, .sentence = "A compiler now gives up on {row}: {cause}",
     .if_fell = "No compiler gives up on {row} any more ({cause})", .advice = FAILURE_ADVICE},
    {"deopts", "burst", .kind = SIGNAL_STATE, .weight = 6, .least = TRAP_STORM, .factor = 10,
     .peers = WITH_CAUSE,
     .sentence = "{row} now traps {burst} times without being recompiled: {cause}",
     .if_fell = "{row} no longer traps {burst} times without being recompiled ({cause})"},
    {"methods", "discarded", .kind = SIGNAL_STATE, .weight = 5, .least = MANY_DISCARDS, .factor = 2,
     .margin = MANY_DISCARDS, .reasons = "trapped", .reason_noun = "trap",
     .sentence = "Discards of C2's code for {row} {rose} from {from} to {to}",
     .advice = DISCARD_ADVICE},
    {"hot_throws", "count", .kind = SIGNAL_STATE, .weight = 4, .least = 1, .peers = WITH_CAUSE,
     .applies = was_optimized,
     .sentence = "{row} now fails a {cause} so often that C2 expects an exception there",
     .if_fell = "{row} no longer fails a {cause} often", .advice = THROW_ADVICE},
    {"not_inlined", "calls", "*: virtual call", SIGNAL_STATE, .weight = 3, .least = HOT_CALLS,
     .peers = CALL_WITH_CAUSE, .applies = became_megamorphic,
     .sentence = "{row} no longer inlines `{callee}`, as it sees many classes",
     .if_fell = "{row} now inlines `{callee}`"},
    {"not_inlined", "calls", "*: hot method too big", SIGNAL_STATE, .weight = 2, .least = HOT_CALLS,
     .peers = CALL_WITH_CAUSE, .applies = outgrew_inlining,
     .sentence = "{row} no longer inlines `{callee}`, which grew to {bytes} bytes",
     .if_fell = "{row} now inlines `{callee}`, which shrank"},
    {"eliminated", "count", .kind = SIGNAL_STATE, .weight = 1, .least = 1,
     .applies = still_allocates, .sentence = "{row} no longer allocates at `{what}`",
     .if_fell = "{row} now allocates at `{what}`, which escape analysis had removed",
     .advice = "An object escapes when it is stored in a field, or passed to a call that is not "
               "inlined."},
    {0}};

bool hotspot_hides_work(const Section *joined, size_t run)
{
    return metric_figure(joined, "c2_compilations", run) == 0 &&
           metric_figure(joined, "c2_compilations", 0) > 0;
}

const char *hotspot_comparison_note(const Section *joined)
{
    for (size_t run = 0; run < joined->run_count; run++) {
        if (metric_figure(joined, "c2_tasks", run) == 0)
            return "a run has no C2 task, as after a kill or with -XX:TieredStopAtLevel=1, so "
                   "inlining and escape analysis were not judged";
        if (!is_repeatable(joined, run))
            return "inlining and escape analysis were not judged, since they vary between equal "
                   "runs unless java has -Xbatch";
    }
    return NULL;
}
