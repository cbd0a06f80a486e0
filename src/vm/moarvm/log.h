/* What is known of one spesh log while it is read (MoarVM: src/spesh/dump.c and worker.c).
 * Snapshots and distinct counts need the whole log, so counters are written when it ends:
 *     overview METRIC value        TABLE ROW COLUMN           place FRAME (its line)
 *     sites FRAME OFFSET COLUMN    seen FRAME OFFSET VALUE
 *     not_jitted FRAME OP          not_inlined FRAME CALLEE REASON
 * with tabs between the fields. FRAME, which may be a ROW, is three: function, file and key line.
 */
#ifndef VMSTATS_VM_MOARVM_LOG_H
#define VMSTATS_VM_MOARVM_LOG_H

#include "vmstats/vm/vm.h"

typedef enum { PLAN_CERTAIN, PLAN_OBSERVED, PLAN_DERIVED, PLAN_KIND_COUNT } PlanKind;

/* The overview's figures that are sums over a log. */
/* clang-format off */
#define LOG_TOTALS(X) \
    X(batches) X(snapshots) X(frames) X(restarts) X(hits) X(osr_hits) X(type_samples) \
    X(invocations) X(sites) X(polymorphic_sites) X(plans) X(specializations) \
    X(specialized_frames) X(respecialized_frames) X(logging_passes) X(inlines) X(inline_failures) \
    X(jit_ok) X(jit_failed) X(expr_bails) X(guards) X(frame_bytes) X(inlined_bytes) X(jit_bytes) \
    X(spesh_slots) X(log_slots) X(wait_us) X(stats_us) X(plan_us) X(spesh_us) X(jit_us) X(truncated)
/* clang-format on */

typedef struct {
#define DECLARE(name) uint64_t name;
    LOG_TOTALS(DECLARE)
#undef DECLARE
} Totals;

typedef struct {
    uint64_t batch, hits, osr_hits;
    Buffer lines; /* the indented ones, parsed only if no later snapshot replaces this one */
} Snapshot;

typedef struct {
    Text function, file;
    Text key_line; /* empty but for an anonymous frame, which has nothing else to tell it by */
    uint64_t line;

    bool has_snapshot;
    Snapshot latest;
    uint64_t runs, hits, osr_hits, callsites, type_tuples, max_depth;

    bool planned[PLAN_KIND_COUNT];
    uint64_t specializations, spesh_us, jit_us, jit_failed, guards, inlines, inline_failures;
    uint64_t size_before, size, inlined_size;
    uint64_t times_inlined, size_inlined;
} Frame;

/* For COUNTERS_ADD(). */
#define FRAME_FIELDS(frame) (frame)->function, (frame)->file, (frame)->key_line

/* Empty when zeroed, but for `out`. */
typedef struct {
    Counters *out;
    Totals totals;
    Names frame_names;
    LIST(Frame *) frames;
    Arena arena;
    struct Sites *sites;
    uint64_t plans[PLAN_KIND_COUNT], plans_for_osr[PLAN_KIND_COUNT];
    Frame *last_finished, *unfinished;
} Log;

/* Finds or adds the frame of "'name' (cuid: 6, file: orders.raku:4)"; NULL if that is not it. */
Frame *log_frame(Log *log, Text where);

/* Takes a complete snapshot, leaving `snapshot` with a buffer that may be used again. */
void log_add_snapshot(Log *log, Frame *frame, Snapshot *snapshot);

/* Writes the counters, and empties the log. */
void log_finish(Log *log);

static inline void log_add(Log *log, uint64_t *sum, uint64_t value)
{
    counters_accumulate(log->out, sum, value);
}

/* ---- statistics.c ---- */

/* Counts the last snapshot of one run of a frame's statistics. */
void statistics_add_run(Log *log, Frame *frame, const Snapshot *snapshot);

/* Writes the tables of sites, types, callees and results, and frees log->sites. */
void statistics_finish(Log *log);

#endif
