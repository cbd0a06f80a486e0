/* Counts the events of a log. The counters' names are those that vm.c lists. */
#include "read.h"

#include "events.h"

/* The VM doubles a start's penalty at each abort, and gives up when that passes PENALTY_MAX. */
enum { ABORTS_TO_BLACKLIST = 11 };

typedef struct {
    uint64_t side_traces, penalties;
    uint64_t latest_penalties,
        traces_before; /* those in a row, and the count of traces till then */
    bool has_root_trace;
} Start;

static const char *const kind_totals[] = {[TRACE_ROOT] = "root_traces",
                                          [TRACE_SIDE] = "side_traces",
                                          [TRACE_STITCHED] = "stitched_traces"};

static void count(LuajitReader *self, const char *group, Text name)
{
    COUNTERS_ADD(&self->reader.data->counters, 1, MERGE_SUM, text_of(group), name);
}

static void count_total(LuajitReader *self, const char *name)
{
    count(self, "total", text_of(name));
}

static void count_at(LuajitReader *self, const char *group, LuaPlace place, Text name)
{
    COUNTERS_ADD(&self->reader.data->counters, 1, MERGE_SUM, text_of(group), place.file, place.line,
                 name);
}

static Start *start_at(LuajitReader *self, LuaPlace place)
{
    Buffer key = {0};
    buffer_format(&key, "%.*s\t%.*s", TEXT_ARGS(place.file), TEXT_ARGS(place.line));
    Start *start = map_get(&self->starts, buffer_text(&key), sizeof *start);
    buffer_release(&key);
    return start;
}

static void penalize(const LuajitReader *self, Start *start)
{
    if (start->traces_before != self->traces)
        start->latest_penalties = 0;
    start->traces_before = self->traces;
    start->latest_penalties++;
    start->penalties++;
}

static void count_abort(LuajitReader *self, const Event *event)
{
    count_total(self, "aborts");
    if (text_starts(event->reason, "NYI"))
        count_total(self, "nyi_aborts");
    count_at(self, "abort", event->aborted_at, event->reason);
    count_at(self, "start", event->start, text_of("aborts"));
    if (event->kind != TRACE_ROOT)
        return;
    count_at(self, "start", event->start, text_of("root_aborts"));
    if (!text_is(event->reason, "retry recording"))
        penalize(self, start_at(self, event->start));
}

static void add_to_tree(LuajitReader *self, const Event *event)
{
    Start **of_parent = map_find(&self->roots, BYTES_OF(event->parent));
    Start *root =
        event->kind == TRACE_SIDE && of_parent ? *of_parent : start_at(self, event->start);
    *(Start **)map_get(&self->roots, BYTES_OF(event->number), sizeof(Start *)) = root;
    if (event->kind == TRACE_SIDE)
        root->side_traces++;
    if (event->kind == TRACE_ROOT)
        root->has_root_trace = true;
}

static void count_trace(LuajitReader *self, const Event *event)
{
    self->traces++;
    count_total(self, "traces");
    count_total(self, kind_totals[event->kind]);
    count_at(self, "start", event->start, text_of("traces"));
    count(self, "link", event->link);
    add_to_tree(self, event);
    if (text_is(event->link, "interpreter")) {
        count_total(self, "fallbacks");
        count_at(self, "start", event->start, text_of("fallbacks"));
    } else if (event->function.size) {
        count_total(self, "stitches");
        count_at(self, "stitch", event->start, event->function);
    }
}

/* A flush drops the traces and the penalties. */
static void count_starts(LuajitReader *self)
{
    Counters *counters = &self->reader.data->counters;
    for (size_t i = 0; i < self->starts.values.count; i++) {
        const Start *start = self->starts.values.items[i];
        Text place = map_key(&self->starts, i);
        if (start->side_traces)
            COUNTERS_ADD(counters, start->side_traces, MERGE_MAX, text_of("start"), place,
                         text_of("side_traces"));
        if (start->penalties >= ABORTS_TO_BLACKLIST && !start->has_root_trace)
            COUNTERS_ADD(counters, 1, MERGE_MAX, text_of("start"), place, text_of("blacklisted"));
    }
    map_release(&self->starts);
    map_release(&self->roots);
    self->knows_first_trace = false;
}

/* Logs that were joined have no sign between them, but that traces are numbered from 1 again. In
 * one log that happens after a flush, or if the code of trace 1 was generated and then collected.
 */
static void notice_next_log(LuajitReader *self, const Event *event)
{
    if (event->number != 1 || event->kind != TRACE_ROOT)
        return;
    if (self->knows_first_trace) {
        /* The aborts since the last trace may be either log's, so they are added to no others. */
        for (size_t i = 0; i < self->starts.values.count; i++) {
            Start *start = self->starts.values.items[i];
            if (start->traces_before == self->traces &&
                start->latest_penalties < ABORTS_TO_BLACKLIST)
                start->penalties -= start->latest_penalties;
        }
        count_starts(self);
        self->reader.data->dumps++;
    }
    self->knows_first_trace =
        !text_starts(event->start.file, "<") && !text_starts(event->start.file, "\"");
}

/* The file's last line may end inside the marker. */
static bool ends_in_marker(Text line)
{
    const char *open = text_find_last(line, "[");
    Text end = text_between(open ? open : line.at, text_end(line));
    return open && end.size < sizeof EVENT_MARKER && memcmp(end.at, EVENT_MARKER, end.size) == 0;
}

static bool take_line(Reader *reader, Text line)
{
    LuajitReader *self = (LuajitReader *)reader;
    Text before;
    Event event;
    if (text_starts(line, JDUMP_MARKER))
        reader_refuse(reader, "this is the output of luajit -jdump; run luajit -jv instead");
    if (!text_split(line, EVENT_MARKER, &before, &line) &&
        !(reader->unterminated && reader->found && ends_in_marker(line)))
        return false;
    bool is_event = luajit_parse_event(line, &event);
    bool is_cut = !is_event && reader->unterminated && reader->found;
    if (!is_event && !is_cut && !luajit_starts_event(line))
        return false;

    if (is_cut) {
        count_total(self, "truncated");
        gaps_add(&reader->data->gaps, GAP_CUT_DUMP, 1);
        reader_warn(reader, "the log ends inside a line, so later traces are missing");
    } else if (!is_event) {
        reader_warn_of_damage(reader);
    } else if (event.type == EVENT_FLUSH) {
        count_total(self, "flushes");
        count_starts(self);
    } else if (event.type == EVENT_ABORT) {
        count_abort(self, &event);
    } else {
        notice_next_log(self, &event);
        count_trace(self, &event);
    }
    reader->found |= is_event;
    return true;
}

void luajit_read(Reader *reader, Block *block)
{
    reader_take_lines(reader, block, take_line);
}

void luajit_end_file(Reader *reader)
{
    count_starts((LuajitReader *)reader);
    if (reader->found)
        reader->data->dumps++;
}
