/* Counts the types and callees that the VM logged at each site, which is a frame and a bytecode
 * offset. A site's values are pooled over all of the frame's type tuples. */
#include "log.h"
#include "vmstats/base/map.h"

#include <inttypes.h>

typedef enum { SEEN_TYPE, SEEN_TARGET, SEEN_RESULT, SEEN_KIND_COUNT } SeenKind;

typedef struct {
    SeenKind kind;
    Text row;
    uint64_t count, sites, caller_is_outer, multi;
} Value;

typedef struct {
    const Frame *frame;
    uint64_t offset;
    uint64_t samples[SEEN_KIND_COUNT];
    uint32_t distinct[SEEN_KIND_COUNT];
    uint32_t in_tuple[SEEN_KIND_COUNT], within_tuple;
    uint64_t tuple; /* the one that `in_tuple` counts */
} Site;

typedef struct {
    uint32_t site, value;
    uint64_t count, tuple;
} Sighting;

typedef struct Sites {
    Names value_names, site_names, sighting_names;
    LIST(Value) values;
    LIST(Site) sites;
    LIST(Sighting) sightings;
    uint64_t tuple; /* numbers every type tuple of every run */
} Sites;

/* Takes " (caller is outer: 80, multi 0)" off a line about a callee. */
static bool take_call_counts(Text *seen, uint64_t *caller_is_outer, uint64_t *multi)
{
    Text counts;
    return text_split_last(*seen, " (caller is outer: ", seen, &counts) &&
           text_take_number(&counts, caller_is_outer) &&
           (!text_take(&counts, ", multi ") || text_take_number(&counts, multi)) &&
           text_is(counts, ")");
}

static bool classify(Log *log, Text seen, Value *value)
{
    Text cuid;
    uint64_t index = 0;
    if (text_take(&seen, "type ")) {
        *value = (Value){.kind = SEEN_TYPE, .row = seen};
        return text_ends(seen, " (Conc)") || text_ends(seen, " (TypeObj)");
    }
    if (text_take(&seen, "static frame '") && text_split_last(seen, "' (", &seen, &cuid)) {
        *value = (Value){.kind = SEEN_TARGET, .row = seen.size ? seen : text_of("<anon>")};
        return true;
    }
    bool is_dispatch = text_take(&seen, "dispatch result index ");
    if (!(is_dispatch || text_take(&seen, "spesh plugin guard index ")) ||
        !text_to_number(seen, &index))
        return false;
    const char *row =
        arena_format(&log->arena, "%s %" PRIu64, is_dispatch ? "dispatch" : "plugin", index);
    *value = (Value){.kind = SEEN_RESULT, .row = text_of(row)};
    return true;
}

static size_t value_of(Log *log, Text seen)
{
    Sites *all = log->sites;
    size_t number = names_find(&all->value_names, seen);
    Value value;
    if (number != NAME_ABSENT || !classify(log, seen, &value))
        return number;
    value.row.at = arena_copy(&log->arena, value.row);
    *LIST_APPEND(all->values) = value;
    return names_intern(&all->value_names, seen);
}

static size_t site_of(Sites *all, const Frame *frame, uint64_t offset)
{
    uint64_t identity[] = {(uintptr_t)frame, offset};
    size_t number = names_intern(&all->site_names, BYTES_OF(identity));
    if (number == all->sites.count)
        *LIST_APPEND(all->sites) = (Site){.frame = frame, .offset = offset};
    return number;
}

static void add_sighting(Log *log, size_t site_number, size_t value_number, uint64_t count)
{
    Sites *all = log->sites;
    Site *site = &all->sites.items[site_number];
    Value *value = &all->values.items[value_number];
    uint32_t identity[] = {(uint32_t)site_number, (uint32_t)value_number};
    size_t number = names_intern(&all->sighting_names, BYTES_OF(identity));
    if (number == all->sightings.count) {
        *LIST_APPEND(all->sightings) = (Sighting){.site = identity[0], .value = identity[1]};
        site->distinct[value->kind]++;
        value->sites++;
        log->out->full |= number >= COUNTER_LIMIT;
    }
    Sighting *sighting = &all->sightings.items[number];
    if (site->tuple != all->tuple)
        memset(site->in_tuple, 0, sizeof site->in_tuple);
    if (sighting->tuple != all->tuple && ++site->in_tuple[value->kind] > site->within_tuple)
        site->within_tuple = site->in_tuple[value->kind];
    site->tuple = sighting->tuple = all->tuple;
    log_add(log, &sighting->count, count);
    log_add(log, &site->samples[value->kind], count);
    log_add(log, &value->count, count);
}

typedef struct {
    Frame *frame;
    uint64_t offset, callsites, type_tuples;
    size_t site; /* NAME_ABSENT until something is seen at the offset */
} Cursor;

static void add_seen(Log *log, Cursor *cursor, Text seen, uint64_t count)
{
    uint64_t caller_is_outer = 0;
    uint64_t multi = 0;
    if (text_starts(seen, "static frame '") && !take_call_counts(&seen, &caller_is_outer, &multi))
        return;
    size_t number = text_is(seen, "type tuple:") ? NAME_ABSENT : value_of(log, seen);
    if (number == NAME_ABSENT)
        return;
    if (cursor->site == NAME_ABSENT)
        cursor->site = site_of(log->sites, cursor->frame, cursor->offset);
    add_sighting(log, cursor->site, number, count);
    log_add(log, &log->sites->values.items[number].caller_is_outer, caller_is_outer);
    log_add(log, &log->sites->values.items[number].multi, multi);
}

/* The depth of a line tells what it is. Type names may hold anything, so the rest is skipped. */
static void add_line(Log *log, Cursor *cursor, Text line)
{
    uint64_t number = 0;
    if (text_take(&line, "                ")) {
        if (text_take_number(&line, &number) && text_take(&line, " x "))
            add_seen(log, cursor, text_trim_end(line), number);
    } else if (text_take(&line, "            ")) {
        if (text_take_number(&line, &number) && text_is(text_trim_end(line), ":")) {
            cursor->offset = number;
            cursor->site = NAME_ABSENT;
        }
    } else if (text_starts(line, "    Type tuple ")) {
        cursor->type_tuples++;
        log->sites->tuple++;
    } else if (text_starts(line, "    Callsite hits: ")) {
        cursor->callsites++;
    } else if (text_take(&line, "    Maximum stack depth: ") && text_take_number(&line, &number)) {
        raise_to(&cursor->frame->max_depth, number);
    }
}

void statistics_add_run(Log *log, Frame *frame, const Snapshot *snapshot)
{
    if (!log->sites)
        log->sites = memory_new(1, sizeof *log->sites);
    log->sites->tuple++;
    Cursor cursor = {.frame = frame, .site = NAME_ABSENT};
    for (Text rest = buffer_text(&snapshot->lines); rest.size && !log->out->full;)
        add_line(log, &cursor, text_take_field(&rest, '\n'));
    frame->runs++;
    log_add(log, &frame->hits, snapshot->hits);
    log_add(log, &frame->osr_hits, snapshot->osr_hits);
    raise_to(&frame->callsites, cursor.callsites);
    raise_to(&frame->type_tuples, cursor.type_tuples);
}

static void write_value(Log *log, const Value *value)
{
    static const char *const tables[SEEN_KIND_COUNT] = {"types", "invoked", "results"};
    Text table = text_of(tables[value->kind]);
    if (value->kind == SEEN_TARGET) {
        COUNTERS_ADD(log->out, value->count, MERGE_SUM, table, value->row, text_of("calls"));
        COUNTERS_ADD(log->out, value->caller_is_outer, MERGE_SUM, table, value->row,
                     text_of("caller_is_outer"));
        COUNTERS_ADD(log->out, value->multi, MERGE_SUM, table, value->row, text_of("multi"));
        log_add(log, &log->totals.invocations, value->count);
        return;
    }
    COUNTERS_ADD(log->out, value->count, MERGE_SUM, table, value->row, text_of("count"));
    COUNTERS_ADD(log->out, value->sites, MERGE_SUM, table, value->row, text_of("sites"));
    log_add(log, &log->totals.type_samples, value->kind == SEEN_TYPE ? value->count : 0);
}

static void put_at_site(Log *log, const char *table, const Site *site, Text last, uint64_t value,
                        MergeRule rule)
{
    Figure offset = figure_of(&(Cell){CELL_INTEGER, .magnitude = site->offset}, UNIT_NUMBER);
    COUNTERS_ADD(log->out, value, rule, text_of(table), FRAME_FIELDS(site->frame),
                 text_of(offset.text), last);
}

static void write_site(Log *log, const Site *site)
{
    static const char *const columns[SEEN_KIND_COUNT] = {"types", "targets", "results"};
    uint64_t widest = 0;
    uint64_t samples = 0;
    for (SeenKind kind = 0; kind < SEEN_KIND_COUNT; kind++) {
        raise_to(&widest, site->distinct[kind]);
        raise_to(&samples, site->samples[kind]);
    }
    if (widest < 2)
        return;
    log->totals.polymorphic_sites++;
    put_at_site(log, "sites", site, text_of("samples"), samples, MERGE_SUM);
    put_at_site(log, "sites", site, text_of("within_tuple"), site->within_tuple, MERGE_MAX);
    for (SeenKind kind = 0; kind < SEEN_KIND_COUNT; kind++)
        put_at_site(log, "sites", site, text_of(columns[kind]), site->distinct[kind], MERGE_MAX);
}

/* Of a polymorphic site: its types if they vary, else its callees, else its dispatch results. */
static void write_sighting(Log *log, const Sighting *sighting)
{
    const Site *site = &log->sites->sites.items[sighting->site];
    const Value *value = &log->sites->values.items[sighting->value];
    SeenKind telling = 0;
    while (telling < SEEN_KIND_COUNT && site->distinct[telling] < 2)
        telling++;
    if (value->kind == telling)
        put_at_site(log, "seen", site, value->row, sighting->count, MERGE_SUM);
}

void statistics_finish(Log *log)
{
    Sites *all = log->sites;
    if (!all)
        return;
    log->totals.sites = all->sites.count;
    for (size_t i = 0; i < all->values.count; i++)
        write_value(log, &all->values.items[i]);
    for (size_t i = 0; i < all->sites.count; i++)
        write_site(log, &all->sites.items[i]);
    for (size_t i = 0; i < all->sightings.count; i++)
        write_sighting(log, &all->sightings.items[i]);
    names_release(&all->value_names);
    names_release(&all->site_names);
    names_release(&all->sighting_names);
    free(all->values.items);
    free(all->sites.items);
    free(all->sightings.items);
    free(all);
    log->sites = NULL;
}
