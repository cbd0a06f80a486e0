/* The VM picks what to trace partly by chance, and no flag changes that. So counts are no findings,
 * and neither is a lone abort. man/luajit.md has the measurements behind the limits. */
#include "findings.h"

#include "vmstats/tables/figures.h"

#include <math.h>

enum {
    MANY_ABORTS = 5,
    MANY_SIDE_TRACES = 30,
    MANY_FLUSHES = 2,

    /* Equal runs of a program with this many traces do not even trace the same code. */
    LARGE_RUN_TRACES = 200,
    LARGE_RUN_STITCHES = 5,
    LARGE_RUN_SIDE_TRACE_FACTOR = 10,
};

#define NOT_IMPLEMENTED "*: NYI*"
#define FLUSH_ADVICE "Unless the program calls jit.flush(), raise -Omaxtrace and -Omaxmcode."
#define BLACKLIST_ADVICE "The VM gives up on a start after 11 aborts. Fix the cause of the aborts."
#define SIDE_TRACE_ADVICE                                                                          \
    "Each branch or callee that varies needs a trace of its own. Group the data by kind."

const Highlight luajit_highlights[] = {
    {"overview", "flushes", .least = MANY_FLUSHES,
     .sentence = "All traces were dropped {value} times", .advice = FLUSH_ADVICE},
    {"aborts", NOT_IMPLEMENTED, .least = MANY_ABORTS, .most = 3,
     .sentence = "{row} aborted {count} traces: {meaning} ({cause})"},
    {"starts", .column = "blacklisted",
     .sentence = "{row} is probably blacklisted, and stays interpreted, after {root_aborts} aborts",
     .most = 2, .advice = BLACKLIST_ADVICE},
    {"starts", .column = "side_traces", .least = MANY_SIDE_TRACES, .most = 2,
     .sentence = "The trace at {row} grew {side_traces} side traces", .advice = SIDE_TRACE_ADVICE},
    {"stitches", .most = 2, .sentence = "`{builtin}` interrupts the trace that starts at {row}"},
    {0}};

static bool is_large(const Section *section, size_t run)
{
    return metric_figure(section, "traces", run) >= LARGE_RUN_TRACES;
}

/* The column's largest figure among the rows that have the same field as this one. */
static double most_with_same(const Row *row, const char *field, const char *column, size_t run)
{
    double most = 0;
    for (size_t i = 0; i < row->table->rows.count; i++) {
        const Row *other = row->table->rows.items[i];
        if (text_same(row_field(other, field), row_field(row, field)))
            most = fmax(most, row_figure(other, column, run));
    }
    return most;
}

/* A start that falls just short of blacklisting in one run may reach it in the next. */
static bool is_new_blacklisting(const Row *row, size_t higher, size_t lower)
{
    (void)higher;
    return !is_large(row->table->section, lower) &&
           most_with_same(row, "file", "root_aborts", lower) < MANY_ABORTS;
}

static bool is_new_tree(const Row *row, size_t higher, size_t lower)
{
    return !is_large(row->table->section, lower) ||
           row_figure(row, "side_traces", higher) >=
               LARGE_RUN_SIDE_TRACE_FACTOR * most_with_same(row, "file", "side_traces", lower);
}

static bool is_new_stitch(const Row *row, size_t higher, size_t lower)
{
    return !is_large(row->table->section, lower) ||
           (row_figure(row, "count", higher) >= LARGE_RUN_STITCHES &&
            most_with_same(row, "builtin", "count", lower) == 0);
}

const Signal luajit_signals[] = {
    {"overview", "value", "flushes", SIGNAL_STATE, .weight = 5, .least = MANY_FLUSHES, .factor = 2,
     .margin = MANY_FLUSHES, .sentence = "Flushes of all traces {rose} from {from} to {to}",
     .advice = FLUSH_ADVICE},
    {"aborts", "count", NOT_IMPLEMENTED, SIGNAL_STATE, .weight = 4, .least = MANY_ABORTS,
     .sentence = "{row} now aborts traces: {meaning} ({cause})",
     .if_fell = "{row} no longer aborts traces ({cause})"},
    {"starts", "blacklisted", .kind = SIGNAL_STATE, .weight = 3, .least = 1, .peers = "{file}",
     .applies = is_new_blacklisting,
     .sentence = "{row} is now probably blacklisted, and stays interpreted",
     .if_fell = "{row} is no longer blacklisted", .advice = BLACKLIST_ADVICE},
    {"starts", "side_traces", .kind = SIGNAL_STATE, .weight = 2, .least = MANY_SIDE_TRACES,
     .factor = 3, .peers = "{file}", .applies = is_new_tree,
     .sentence = "The trace at {row} now grows {side_traces} side traces",
     .if_fell = "The trace at {row} no longer grows {side_traces} side traces",
     .advice = SIDE_TRACE_ADVICE},
    {"stitches", "count", .kind = SIGNAL_STATE, .weight = 1, .least = 1, .applies = is_new_stitch,
     .sentence = "`{builtin}` now interrupts the trace that starts at {row}",
     .if_fell = "`{builtin}` no longer interrupts the trace that starts at {row}"},
    {0}};

const char *luajit_comparison_note(const Section *joined)
{
#define NOT_JUDGED " were not judged, since they vary between equal runs of 200 traces or more"
    bool is_any_head_large = false;
    for (size_t run = 1; run < joined->run_count; run++)
        is_any_head_large |= is_large(joined, run);
    if (is_large(joined, 0))
        return is_any_head_large ? "blacklistings and lone stitches" NOT_JUDGED
                                 : "new blacklistings and lone stitches" NOT_JUDGED;
    return is_any_head_large ? "blacklistings and lone stitches that went away" NOT_JUDGED : NULL;
}
