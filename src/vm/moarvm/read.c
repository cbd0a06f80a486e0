/* Reads the entries of a spesh log: statistics, plans and specializations. Each counts only once it
 * is complete. */
#include "read.h"

#include "vmstats/base/scan.h"

#define HEADING_RULE "============="
#define ENTRY_END "=========="
#define GRAPHS_END "========"

/* With MVM_SPESH_LIMIT, a log is one specialization and nothing else. */
const char *const moarvm_markers[] = {"^Received Logs", "Inserting logging", "Specialization",
                                      NULL};

enum { LARGEST_SNAPSHOT = 64 << 20 };

static void end_log(SpeshReader *self)
{
    Reader *reader = &self->reader;
    const Announced *due = &self->due;
    Log *log = &self->log;
    if (self->framing.starts) {
        log->totals.truncated = self->cut_inside_line || self->state != BETWEEN_ENTRIES ||
                                due->plan_header || due->snapshots || due->plans ||
                                due->specializations;
        if (log->totals.truncated || self->lacks_rule)
            warnings_add(reader->warnings,
                         (InputPosition){reader->position.input, reader->position.file, 0},
                         "this spesh log is cut off, as is usual after a call of exit or a kill; "
                         "what is complete is reported");
        if (self->specialization.graphs.count)
            log->unfinished = self->specialization.graphs.items[0].frame;
        log_finish(log);
        reader->data->dumps++;
        gaps_add(&reader->data->gaps, GAP_CUT_DUMP, log->totals.truncated);
    }
    specialization_release(&self->specialization);
    buffer_release(&self->snapshot.lines);
    *self = (SpeshReader){.reader = *reader};
}

static void start_log(SpeshReader *self)
{
    self->log.out = &self->reader.data->counters;
    framing_start(&self->framing, &self->reader);
    self->reader.found = true;
}

static void warn_of_gap(SpeshReader *self)
{
    reader_warn(&self->reader,
                "a batch of this spesh log does not hold the entries that it announces, so "
                "figures may be wrong; give each log as the VM wrote it, in a file of its own");
}

/* Logs before 2017.08 have no batches, and announce nothing. */
static void count_entry(SpeshReader *self, uint64_t *due)
{
    if (*due == 0 && self->log.totals.batches)
        warn_of_gap(self);
    *due -= *due > 0;
}

/* The VM prints microseconds with %d, so a wait of over 35.8 minutes comes out negative. */
static bool take_microseconds(Text *line, uint64_t *microseconds)
{
    bool wrapped = text_take(line, "-");
    if (!text_take_number(line, microseconds) || !text_take(line, "us"))
        return false;
    *microseconds = wrapped ? (uint32_t) - *microseconds : *microseconds;
    return true;
}

static bool take_snapshot_line(SpeshReader *self, Text line)
{
    if (text_is(line, ENTRY_END)) {
        if (self->has_callsite && !text_find(buffer_text(&self->snapshot.lines), "    "))
            reader_warn(&self->reader, "this spesh log has lost its indentation, and with it its "
                                       "sites and graphs; give the log as the VM wrote it");
        log_add_snapshot(&self->log, self->frame, &self->snapshot);
        count_entry(self, &self->due.snapshots);
        self->state = BETWEEN_ENTRIES;
        return true;
    }
    if (text_take(&line, "Total hits: "))
        return text_to_number(line, &self->snapshot.hits);
    if (text_take(&line, "OSR hits: "))
        return text_to_number(line, &self->snapshot.osr_hits);
    bool is_callsite = text_starts(line, "Callsite 0x");
    self->has_callsite |= is_callsite;
    return is_callsite || text_starts(line, "Positional flags: ");
}

static bool take_plan_line(SpeshReader *self, Text line)
{
    uint64_t hits = 0;
    if (text_is(line, ENTRY_END)) {
        self->log.totals.plans++;
        self->log.plans[self->plan_kind]++;
        self->log.plans_for_osr[self->plan_kind] += self->plan_is_for_osr;
        self->frame->planned[self->plan_kind] = true;
        count_entry(self, &self->due.plans);
        self->state = BETWEEN_ENTRIES;
        return true;
    }
    if (!text_take(&line, "Which received ") &&
        !text_take(&line, "It was planned due to the callsite receiving "))
        return text_starts(line, "The ") || text_starts(line, "Callsite 0x");
    self->plan_is_for_osr |= text_take_number(&line, &hits) && text_starts(line, " OSR hits");
    return true;
}

static bool take_specialization_line(SpeshReader *self, Text line)
{
    Log *log = &self->log;
    if (specialization_take_heading(&self->specialization, log, line))
        return true;
    /* Before 2017.08 there is no line of times, and only the rule ends the entry. */
    uint64_t microseconds = 0;
    bool timed =
        text_take(&line, "Specialization took ") && take_microseconds(&line, &microseconds);
    if (!timed && !text_is(line, GRAPHS_END))
        return false;
    if (self->is_logging_pass && !timed)
        log->totals.logging_passes++;
    else
        log->last_finished = specialization_commit(&self->specialization, log, microseconds);
    specialization_release(&self->specialization);
    count_entry(self, &self->due.specializations);
    self->lacks_rule = timed;
    self->state = BETWEEN_ENTRIES;
    return true;
}

static bool open_snapshot_or_plan(SpeshReader *self, Text line)
{
    static const char *const plan_starts[PLAN_KIND_COUNT] = {"Certain ", "Observed ", "Derived "};
    if (text_take(&line, "Latest statistics for ")) {
        self->frame = log_frame(&self->log, line);
        buffer_truncate(&self->snapshot.lines, 0);
        self->snapshot =
            (Snapshot){.batch = self->log.totals.batches, .lines = self->snapshot.lines};
        self->has_callsite = false;
        self->state = self->frame ? IN_SNAPSHOT : BETWEEN_ENTRIES;
        if (!self->frame)
            reader_warn_of_damage(&self->reader);
        return true;
    }
    for (PlanKind kind = 0; kind < PLAN_KIND_COUNT; kind++) {
        if (!text_take(&line, plan_starts[kind]))
            continue;
        text_take(&line, "type ");
        self->frame = text_take(&line, "specialization of ") ? log_frame(&self->log, line) : NULL;
        self->plan_kind = kind;
        self->plan_is_for_osr = false;
        self->state = self->frame ? IN_PLAN : BETWEEN_ENTRIES;
        return self->frame != NULL;
    }
    return false;
}

static bool open_specialization(SpeshReader *self, Text line)
{
    self->is_logging_pass = text_starts(line, "Inserting logging for specialization of '");
    if (!(self->is_logging_pass || text_starts(line, "Specialization of '") ||
          text_starts(line, "Finished specialization of '")) ||
        !text_find(line, "' (cuid: "))
        return false;
    self->state = IN_SPECIALIZATION;
    return true;
}

/* "135 frames had their statistics updated in 981us." and the like. */
static bool take_announcement(SpeshReader *self, Text line)
{
    Log *log = &self->log;
    uint64_t count = 0;
    uint64_t microseconds = 0;
    if (!text_take_number(&line, &count))
        return false;
    if (text_take(&line, " frames had their statistics updated in ") &&
        take_microseconds(&line, &microseconds)) {
        if (self->due.snapshots || (self->due.specializations && !self->is_limited))
            warn_of_gap(self);
        log->totals.batches++;
        log_add(log, &log->totals.stats_us, microseconds);
        self->due = (Announced){.snapshots = count, .plan_header = true};
        self->waiting = false;
        return true;
    }
    if (text_take(&line, " specialization(s) will be produced (planned in ") &&
        take_microseconds(&line, &microseconds)) {
        log_add(log, &log->totals.plan_us, microseconds);
        self->due = (Announced){self->due.snapshots, count, count, false};
        return true;
    }
    return false;
}

static bool take_times(SpeshReader *self, Text line)
{
    Log *log = &self->log;
    uint64_t figure = 0;
    if (text_take(&line, "Was waiting ") && take_microseconds(&line, &figure)) {
        log_add(log, &log->totals.wait_us, figure);
        self->waiting = true;
        return true;
    }
    if (text_take(&line, "    Bytecode size: ") && text_take_number(&line, &figure)) {
        log_add(log, &log->totals.jit_bytes, figure);
        return true;
    }
    bool failed = text_take(&line, "JIT was not ");
    if (!(failed || text_take(&line, "JIT was ")) || !log->last_finished ||
        !text_take(&line, "successful and compilation took ") || !take_microseconds(&line, &figure))
        return false;
    log->totals.jit_ok += !failed;
    log->totals.jit_failed += failed;
    log->last_finished->jit_failed += failed;
    log_add(log, &log->totals.jit_us, figure);
    log_add(log, &log->last_finished->jit_us, figure);
    return true;
}

static bool take_line_between_entries(SpeshReader *self, Text line)
{
    self->lacks_rule &= !text_starts(line, GRAPHS_END);
    if (line.size == 0 || line.at[0] == '=' || text_starts(line, "skip:"))
        return true;
    if (text_starts(line, "Latest guard tree for '")) {
        self->state = IN_GUARD_TREE;
        return true;
    }
    return open_snapshot_or_plan(self, line) || open_specialization(self, line) ||
           take_announcement(self, line) || take_times(self, line);
}

/* Logs that were joined into one stream are counted each by itself. A log ends in a wait that no
 * batch follows, or is cut off inside an entry. */
static void take_batch_start(SpeshReader *self)
{
    const Announced *due = &self->due;
    if (self->waiting || self->state != BETWEEN_ENTRIES || due->plan_header || due->plans)
        end_log(self);
    start_log(self);
}

/* A log of before 2017.08, or one under MVM_SPESH_LIMIT, starts with a specialization. */
static bool take_line_before_start(SpeshReader *self, Text line)
{
    if (text_is(line, "Specialization Plan") ||
        (text_starts(line, "Specialization took ") && text_find(line, "us")))
        framing_check(&(Framing){.start = self->reader.position, .lacks_start = true},
                      &self->reader);
    bool opens = open_specialization(self, line);
    self->is_limited = opens;
    if (opens)
        start_log(self);
    return opens;
}

static bool take_line(Reader *reader, Text line)
{
    SpeshReader *self = (SpeshReader *)reader;
    /* After a cut, the next log's heading is glued to a line of an entry, and may be skipped. */
    bool underlines =
        (self->after_heading || self->state != BETWEEN_ENTRIES) && text_is(line, HEADING_RULE);
    if (self->after_heading && !underlines && text_ends(line, HEADING_RULE) && line.at[0] != '=')
        reader_warn(&self->reader, "a spesh log with a prefix on its lines was left out; take "
                                   "the prefix off");
    self->after_heading = text_ends(line, "Received Logs");
    if (self->after_heading)
        return true;
    if (underlines) {
        take_batch_start(self);
        return true;
    }
    if (!self->framing.starts)
        return take_line_before_start(self, line);
    if (self->state == IN_SNAPSHOT)
        return take_snapshot_line(self, line);
    if (self->state == IN_PLAN)
        return take_plan_line(self, line);
    if (self->state == IN_SPECIALIZATION)
        return take_specialization_line(self, line);
    if (self->state == BETWEEN_ENTRIES)
        return take_line_between_entries(self, line);
    if (!text_is(line, GRAPHS_END))
        return line.size && is_digit(line.at[0]);
    self->state = BETWEEN_ENTRIES;
    return true;
}

/* Passes over the indented bulk of an entry with block searches. */
static void take_body(SpeshReader *self, Block *block)
{
    if (self->state == IN_SPECIALIZATION) {
        specialization_take_body(&self->specialization, block);
        return;
    }
    size_t indented = scan_unindented(block->rest);
    if (self->state == IN_SNAPSHOT && self->snapshot.lines.size > LARGEST_SNAPSHOT) {
        reader_warn(&self->reader, "a snapshot over 64 MiB was skipped; check the log for damage");
        self->state = BETWEEN_ENTRIES;
    } else if (self->state == IN_SNAPSHOT) {
        buffer_add(&self->snapshot.lines, (Text){block->rest.at, indented});
    }
    block_skip(block, indented);
}

/* A line without its newline is dropped, unless it shows by itself that it is whole. */
static bool is_whole_without_newline(const SpeshReader *self, Text line)
{
    if (self->state == IN_GUARD_TREE || self->state == IN_SPECIALIZATION)
        return text_is(line, GRAPHS_END) && self->specialization.part != IN_CODE;
    return self->state == BETWEEN_ENTRIES &&
           (text_is(line, GRAPHS_END)
                ? self->lacks_rule
                : text_ends(line, "on the log queue.") || text_ends(line, "us)."));
}

void moarvm_read(Reader *reader, Block *block)
{
    SpeshReader *self = (SpeshReader *)reader;
    if (block->unterminated && self->framing.starts && block->rest.size &&
        !is_whole_without_newline(self, text_trim_end(block->rest))) {
        self->cut_inside_line = true;
        return;
    }
    while (block->rest.size && !reader->data->counters.full) {
        if (self->state != BETWEEN_ENTRIES)
            take_body(self, block);
        if (block->rest.size == 0 || !reader_take_line(reader, block, take_line))
            break;
    }
    reader->in_dump = self->framing.starts || self->after_heading;
}

void moarvm_end_file(Reader *reader)
{
    end_log((SpeshReader *)reader);
}
