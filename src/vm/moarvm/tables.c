/* What the schema cannot say: frames' lines, what a site saw, and what a log cannot know. */
#include "tables.h"

#include "log.h"
#include "vmstats/tables/tabulate.h"

#include <inttypes.h>
#include <math.h>

enum { VALUES_SHOWN = 8, WARM_HITS = 25 };

/* A few samples come and go with the timing of the VM's worker thread. So does a rare value, such
 * as the type object that a variable holds before its first assignment. */
#define LEAST_SAMPLES 100
#define LEAST_PART_OF_OTHER_VALUES 0.1

#define FOREIGN_CALLEE_WEIGHT 0.1

static void add_lines(Table *table, const Counters *counters)
{
    Buffer name = {0};
    for (size_t i = 0; i < table->rows.count; i++) {
        Row *row = table->rows.items[i];
        buffer_truncate(&name, 0);
        buffer_format(&name, "place\t%s\t%s\t%s", row_field(row, "function").at,
                      row_field(row, "file").at, row_field(row, "line").at);
        row_set(row, "line", cell_of_count(counters_get(counters, name.bytes)));
    }
    buffer_release(&name);
}

typedef struct {
    Row *site;
    Text value;
    uint64_t count;
} Seen;

static int compare_seen(const void *left, const void *right)
{
    const Seen *a = left;
    const Seen *b = right;
    int order = a->site != b->site ? ORDER_OF((uintptr_t)a->site, (uintptr_t)b->site)
                                   : ORDER_OF(b->count, a->count);
    return order ? order : strcmp(a->value.at, b->value.at);
}

static void describe_site(Row *row, const Seen *seen, size_t count)
{
    Buffer text = {0};
    double all = 0;
    for (size_t i = 0; i < count; i++) {
        Text value = seen[i].value;
        text_take_suffix(&value, " (Conc)");
        all += (double)seen[i].count;
        if (i < VALUES_SHOWN)
            buffer_format(&text, "%s%.*s x%" PRIu64, i ? ", " : "", TEXT_ARGS(value),
                          seen[i].count);
    }
    if (count > VALUES_SHOWN)
        buffer_format(&text, " and %zu more", count - VALUES_SHOWN);
    if (count == 1) /* the candidates of a multi share their name */
        buffer_format(&text, " in %" PRIu64 " candidates", row_cell(row, "targets")->magnitude);
    row_set_text(row, "seen", buffer_text(&text));
    uint64_t ways = row_cell(row, "types")->magnitude;
    raise_to(&ways, row_cell(row, "targets")->magnitude);
    raise_to(&ways, row_cell(row, "results")->magnitude);
    row_set(row, "ways", cell_of_count(ways));
    buffer_release(&text);
    row->weight = row_number(row, "samples") >= LEAST_SAMPLES &&
                  (count == 1 || 1 - (double)seen->count / all >= LEAST_PART_OF_OTHER_VALUES);
}

static void describe_sites(Table *sites, const Counters *counters)
{
    LIST(Seen) seen = {0};
    for (size_t i = 0; i < counters_count(counters); i++) {
        Fields fields;
        if (!pattern_matches("seen\t" FRAME "\t{offset}\t{value}", counters_name(counters, i),
                             &fields))
            continue;
        Text value = fields.items[--fields.count].value;
        *LIST_APPEND(seen) =
            (Seen){table_row_of_fields(sites, &fields), value, counters_value(counters, i)};
    }
    LIST_SORT(seen, compare_seen);
    for (size_t first = 0, end = 0; first < seen.count; first = end) {
        while (end < seen.count && seen.items[end].site == seen.items[first].site)
            end++;
        describe_site(seen.items[first].site, seen.items + first, end - first);
    }
    free(seen.items);
}

Peers moarvm_callees(const Row *refusal, size_t run)
{
    const Fields *callee = FIELDS({TEXT("function"), row_field(refusal, "callee")});
    return peers_of(refusal, run, &(PeerQuery){"frames", "function", .instead = callee});
}

/* Whether a frame near the threshold gets specialized is a matter of timing, and a log says
 * nothing on how the JIT or the inliner would have treated one that was not. */
static void mark_unspecialized_frames(Section *section)
{
    const Table *frames = section_table(section, "frames");
    const Table *specialized = section_table(section, "specializations");
    for (size_t i = 0; i < frames->rows.count; i++) {
        const Row *frame = frames->rows.items[i];
        if (table_find_row(specialized, frame->key) || !(row_number(frame, "hits") >= WARM_HITS))
            continue;
        const Fields *fields = FIELDS({TEXT("function"), row_field(frame, "function")},
                                      {TEXT("file"), row_field(frame, "file")});
        table_add_unlisted(section_table(section, "not_jitted"), fields, INFINITY);
        if (frame->own)
            table_add_unlisted(section_table(section, "not_inlined"), fields, INFINITY);
    }
}

/* A module's file is printed as "lib/Cart.rakumod (Cart)". */
static void drop_module_names(const Table *table)
{
    for (size_t i = 0; i < table->rows.count; i++) {
        Location *place = &table->rows.items[i]->place;
        Text file;
        Text module;
        if (place->file && place->origin == ORIGIN_OWN && text_ends(text_of(place->file), ")") &&
            text_split_last(text_of(place->file), " (", &file, &module))
            place->file = arena_copy(&table->section->arena, file);
    }
}

void moarvm_tabulate(Section *section, const VmData *data, const Symbols *symbols)
{
    (void)symbols;
    section_metric(section, "own_frames", cell_of_count(0));
    tabulate_counters(section, &data->counters);
    describe_sites(section_table(section, "sites"), &data->counters);
    for (size_t i = 0; i < section->tables_by_id.count; i++) {
        drop_module_names(section->tables_by_id.items[i]);
        if (table_column(section->tables_by_id.items[i], "line") != NAME_ABSENT)
            add_lines(section->tables_by_id.items[i], &data->counters);
    }
    tabulate_figures(section, data);

    const Table *refusals = section_table(section, "not_inlined");
    for (size_t i = 0; i < refusals->rows.count; i++) {
        Row *row = refusals->rows.items[i];
        row->weight *= !row->own ? 0 : moarvm_callees(row, 0).has_own ? 1 : FOREIGN_CALLEE_WEIGHT;
    }
    mark_unspecialized_frames(section);
}
