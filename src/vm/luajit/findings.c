/* The VM picks what to trace partly by chance, and no flag changes that. So counts are no findings,
 * and neither is a lone abort. Two runs of luacheck, with 1,000 to 12,000 traces, differ in about
 * ten stitches, and often in what is blacklisted. */

#include "tables.h"
#include "vmstats/tables/figures.h"
#include "vmstats/tables/peers.h"

enum {
    MANY_ABORTS = 5,
    MANY_SIDE_TRACES = 30,
    MANY_FLUSHES = 2,

    /* Equal runs of a program with this many traces do not even trace the same code. */
    LARGE_RUN_TRACES = 200,
    LARGE_RUN_STITCHES = 5,
    LARGE_RUN_SIDE_TRACE_FACTOR = 10,
};

static bool is_large(const Section *section, size_t run)
{
    return metric_figure(section, "traces", run) >= LARGE_RUN_TRACES;
}

/* The column's largest figure among the rows that have the same field as this one. */
static double most_with_same(const Row *row, const char *field, const char *column, size_t run)
{
    return peers_of(row, run, &(PeerQuery){.same = field, .column = column}).most;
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

/* The VM flushes whenever it finds no room for machine code, which is a finding of its own. */
static bool has_other_flushes(const Row *row, size_t run)
{
    const Section *section = row->table->section;
    const Table *reasons = section_find_table(section, "abort_reasons");
    const Row *no_room = reasons ? table_find_row(reasons, NO_MACHINE_CODE) : NULL;
    return !no_room || metric_figure(section, "flushes", run) - row_figure(no_room, "count", run) >=
                           MANY_FLUSHES;
}

const Symptom luajit_symptoms[] = {
    {"abort_reasons", "count", NO_MACHINE_CODE, SYMPTOM_STATE, .at_least = MANY_FLUSHES,
     .factor = 2, .margin = MANY_FLUSHES,
     .is =
         "There was no room for machine code {count} times, and each time all traces were dropped",
     .became = "Failures to find room for machine code {rose} from {from} to {to}"},
    {"overview", "value", "flushes", SYMPTOM_STATE, .at_least = MANY_FLUSHES, .factor = 2,
     .margin = MANY_FLUSHES, .applies = has_other_flushes,
     .is = "All traces were dropped {value} times",
     .became = "Flushes of all traces {rose} from {from} to {to}",
     .advice = "Unless the program calls jit.flush(), it has more traces than -Omaxtrace allows."},
    {"aborts", "count", "*: NYI*", SYMPTOM_STATE, .at_least = MANY_ABORTS, .most = 3,
     .is = "{row} aborted {count} traces: {meaning} ({cause})",
     .became = "{row} now aborts traces: {meaning} ({cause})",
     .ceased = "{row} no longer aborts traces ({cause})"},
    {"starts", "blacklisted", .kind = SYMPTOM_STATE, .most = 2, .peers = "file",
     .is_news = is_new_blacklisting,
     .is = "{row} is probably blacklisted, and stays interpreted, after {root_aborts} aborts",
     .became = "{row} is now probably blacklisted, and stays interpreted",
     .ceased = "{row} is no longer blacklisted",
     .advice =
         "The VM gives up on a start after 11 aborts. The table luajit.aborts has their reasons."},
    {"starts", "side_traces", .kind = SYMPTOM_STATE, .at_least = MANY_SIDE_TRACES, .most = 2,
     .peers = "file", .factor = 3, .is_news = is_new_tree,
     .is = "The trace at {row} grew {side_traces} side traces",
     .became = "The trace at {row} now grows {side_traces} side traces",
     .ceased = "The trace at {row} no longer grows {side_traces} side traces",
     .advice = "Each branch, type or callee that varies in hot code needs a trace of its own."},
    {"stitches", .kind = SYMPTOM_STATE, .most = 2, .is_news = is_new_stitch,
     .is = "`{builtin}` interrupts the trace that starts at {row}",
     .became = "`{builtin}` now interrupts the trace that starts at {row}",
     .ceased = "`{builtin}` no longer interrupts the trace that starts at {row}"},
    {0}};

static bool rose(const Row *row, const char *column, size_t run)
{
    return row_figure(row, column, run) > row_figure(row, column, 0);
}

/* A log that is merely shorter lacks some of the first run's traced starts, and has more traces at
 * none. Of a stitch it is enough that its start was traced. */
bool luajit_reached(const Row *row, size_t run)
{
    const Table *starts = section_find_table(row->table->section, "starts");
    bool is_stitch = strcmp(row->table->spec->id, "stitches") == 0;
    bool has_any = false;
    bool lacks_any = false;
    for (size_t i = 0; starts && i < starts->rows.count; i++) {
        const Row *start = starts->rows.items[i];
        bool is_traced = row_figure(start, "traces", run) > 0;
        if (text_same(row_field(start, "file"), row_field(row, "file")) &&
            (rose(start, "traces", run) || rose(start, "side_traces", run) ||
             (is_stitch && is_traced && start->place.line == row->place.line)))
            return true;
        has_any |= is_traced;
        lacks_any |= !is_traced && row_figure(start, "traces", 0) > 0;
    }
    return has_any && !lacks_any;
}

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
