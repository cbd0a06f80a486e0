/* Keeps the frames of one spesh log, and writes their counters at its end. */
#include "log.h"

/* The VM frees a frame's statistics once this many batches in a row have not touched it. */
enum { BATCHES_KEPT = 6 };

/* Names are not escaped, so the last marker wins; and a file may hold colons. */
static bool split_where(Text where, Text *name, Text *file, uint64_t *line)
{
    Text cuid;
    Text digits;
    if (!text_take(&where, "'") || !text_take_suffix(&where, ")") ||
        !text_split_last(where, "' (cuid: ", name, &where) ||
        !text_split(where, ", file: ", &cuid, &where) ||
        !text_split_last(where, ":", file, &digits))
        return false;
    bool unknown = text_take(&digits, "-");
    bool is_number = text_to_number(digits, line);
    *line = unknown ? 0 : *line;
    return is_number;
}

Frame *log_frame(Log *log, Text where)
{
    size_t number = names_find(&log->frame_names, where);
    if (number != NAME_ABSENT)
        return log->frames.items[number];
    Text name;
    Text file;
    uint64_t line = 0;
    log->out->full |= log->frames.count >= COUNTER_LIMIT;
    if (log->out->full || !split_where(where, &name, &file, &line))
        return NULL;

    names_intern(&log->frame_names, where);
    Frame *frame = arena_new(&log->arena, 1, sizeof *frame);
    *LIST_APPEND(log->frames) = frame;
    Text printed_line = text_between(text_end(file) + 1, text_end(where) - 1);
    frame->function = text_of(name.size ? arena_copy(&log->arena, name) : "<anon>");
    frame->file = (Text){arena_copy(&log->arena, file), file.size};
    frame->key_line = text_of(name.size ? "" : arena_copy(&log->arena, printed_line));
    frame->line = line;
    return frame;
}

void log_add_snapshot(Log *log, Frame *frame, Snapshot *snapshot)
{
    /* Snapshots are cumulative until the VM forgets the frame and starts to count again. */
    Snapshot *latest = &frame->latest;
    bool continues = snapshot->batch > latest->batch &&
                     snapshot->batch - latest->batch <= BATCHES_KEPT &&
                     snapshot->hits >= latest->hits;
    if (frame->has_snapshot && !continues)
        statistics_add_run(log, frame, latest);
    frame->has_snapshot = true;
    log->totals.snapshots++;

    Buffer lines = latest->lines;
    buffer_truncate(&lines, 0);
    buffer_add(&lines, buffer_text(&snapshot->lines));
    *latest = *snapshot;
    latest->lines = lines;
}

static void put(Log *log, const char *table, const char *row, const char *column, uint64_t value,
                MergeRule rule)
{
    COUNTERS_ADD(log->out, value, rule, text_of(table), text_of(row), text_of(column));
}

static void put_frame(Log *log, const char *table, const Frame *frame, const char *column,
                      uint64_t value, MergeRule rule)
{
    COUNTERS_ADD(log->out, value, rule, text_of(table), FRAME_FIELDS(frame), text_of(column));
}

static void write_statistics(Log *log, const Frame *frame)
{
    put_frame(log, "frames", frame, "frames", 1, MERGE_SUM);
    put_frame(log, "frames", frame, "hits", frame->hits, MERGE_SUM);
    put_frame(log, "frames", frame, "osr_hits", frame->osr_hits, MERGE_SUM);
    put_frame(log, "frames", frame, "callsites", frame->callsites, MERGE_SUM);
    put_frame(log, "frames", frame, "type_tuples", frame->type_tuples, MERGE_SUM);
    put_frame(log, "frames", frame, "max_depth", frame->max_depth, MERGE_MAX);
    put_frame(log, "frames", frame, "restarts", frame->runs - 1, MERGE_SUM);
    log->totals.frames++;
    log->totals.restarts += frame->runs - 1;
    log_add(log, &log->totals.hits, frame->hits);
    log_add(log, &log->totals.osr_hits, frame->osr_hits);
}

static void write_specializations(Log *log, const Frame *frame)
{
    const char *table = "specializations";
    put_frame(log, table, frame, "count", frame->specializations, MERGE_SUM);
    put_frame(log, table, frame, "frames", 1, MERGE_SUM);
    put_frame(log, table, frame, "spesh_us", frame->spesh_us, MERGE_SUM);
    put_frame(log, table, frame, "jit_us", frame->jit_us, MERGE_SUM);
    put_frame(log, table, frame, "jit_failed", frame->jit_failed, MERGE_SUM);
    put_frame(log, table, frame, "size_before", frame->size_before, MERGE_MAX);
    put_frame(log, table, frame, "size", frame->size, MERGE_MAX);
    put_frame(log, table, frame, "inlined_size", frame->inlined_size, MERGE_MAX);
    put_frame(log, table, frame, "inlines", frame->inlines, MERGE_SUM);
    put_frame(log, table, frame, "inline_failures", frame->inline_failures, MERGE_SUM);
    put_frame(log, table, frame, "guards", frame->guards, MERGE_SUM);
    log->totals.specialized_frames++;
    log->totals.respecialized_frames += frame->specializations > 1;
}

static const char *const plan_names[PLAN_KIND_COUNT] = {"certain", "observed", "derived"};

static void write_frame(Log *log, Frame *frame)
{
    COUNTERS_ADD(log->out, frame->line, MERGE_MIN, text_of("place"), FRAME_FIELDS(frame));
    if (frame->has_snapshot) {
        statistics_add_run(log, frame, &frame->latest);
        write_statistics(log, frame);
    }
    if (frame->specializations)
        write_specializations(log, frame);
    if (frame->has_snapshot || frame->specializations) {
        put(log, "files", frame->file.at, "frames", 1, MERGE_SUM);
        put(log, "files", frame->file.at, "hits", frame->hits, MERGE_SUM);
        put(log, "files", frame->file.at, "osr_hits", frame->osr_hits, MERGE_SUM);
        put(log, "files", frame->file.at, "specializations", frame->specializations, MERGE_SUM);
        put(log, "files", frame->file.at, "spesh_us", frame->spesh_us, MERGE_SUM);
    }
    if (frame->times_inlined) {
        put_frame(log, "inlined", frame, "count", frame->times_inlined, MERGE_SUM);
        put_frame(log, "inlined", frame, "size", frame->size_inlined, MERGE_MAX);
    }
    for (PlanKind kind = 0; kind < PLAN_KIND_COUNT; kind++) {
        if (frame->planned[kind])
            put(log, "plans", plan_names[kind], "frames", 1, MERGE_SUM);
    }
    buffer_release(&frame->latest.lines);
}

void log_finish(Log *log)
{
    for (size_t i = 0; i < log->frames.count; i++)
        write_frame(log, log->frames.items[i]);
    statistics_finish(log);
    for (PlanKind kind = 0; kind < PLAN_KIND_COUNT; kind++) {
        if (log->plans[kind] == 0)
            continue;
        put(log, "plans", plan_names[kind], "count", log->plans[kind], MERGE_SUM);
        put(log, "plans", plan_names[kind], "for_osr", log->plans_for_osr[kind], MERGE_SUM);
    }
    uint64_t produced = log->totals.specializations;
    if (log->last_finished)
        put_frame(log, "last", log->last_finished, "finished", produced, MERGE_MAX);
    if (log->unfinished)
        put_frame(log, "last", log->unfinished, "unfinished", produced + 1, MERGE_MAX);
#define WRITE(name) put(log, "overview", #name, "value", log->totals.name, MERGE_SUM);
    LOG_TOTALS(WRITE)
#undef WRITE

    names_release(&log->frame_names);
    free(log->frames.items);
    arena_release(&log->arena);
    *log = (Log){.out = log->out};
}
