/* Ranks the side exits and fallbacks of YJIT and ZJIT as opportunities. Each could save what the
 * estimate of work charges for it. */
#include "jit_schema.h"
#include "vmstats/tables/template.h"

#include <math.h>

/* ---- Savings ---- */

/* The weight of the first term that holds for a row, which an excerpt of a dump may lack. Or 0. */
static double cost_of(const Section *section, const char *table, const char *key)
{
    const Cost *cost = section->schema->costs;
    while (cost->table && (strcmp(cost->table, table) != 0 || !glob_matches_any(cost->rows, key) ||
                           (cost->when && isnan(section_metric_value(section, cost->when)))))
        cost++;
    return cost->weight;
}

/* An exit's cost includes the rest of its method, unless the build counts interpreted instructions.
 * Then a typical rest is added, as far as so many were counted. */
static double saving_of_exit(const Section *section)
{
    const double typical_rest = 10; /* instructions */
    double interpreted = section_metric_value(section, "interpreted");
    double rest = fmin(typical_rest, interpreted / section_metric_value(section, "side_exits"));
    return cost_of(section, "overview", "side_exits") +
           (isnan(interpreted) ? 0 : rest * cost_of(section, "overview", "interpreted"));
}

static double saving_of(const SlowPath *path, const Row *row)
{
    const Section *section = row->table->section;
    if (!path->total)
        return saving_of_exit(section);
    return cost_of(section, "counters", path->total) +
           (strcmp(path->total, row->key) == 0 ? 0 : cost_of(section, path->table, row->key));
}

/* ---- Examples ---- */

/* The largest row of a table of places whose field has this value, or of all without a field. */
static const Row *largest(const Table *places, const char *field, Text value)
{
    const Row *best = NULL;
    for (size_t i = 0; places && i < places->rows.count; i++) {
        const Row *row = places->rows.items[i];
        const char *key = row->key;
        if (field && !text_same(row_field(row, field), value))
            continue;
        int order = best ? ORDER_OF(row_size(row), row_size(best)) : 1;
        if (order > 0 || (order == 0 && strcmp(key, best->key) < 0))
            best = row;
    }
    return best;
}

/* ZJIT does not say why it left at a place. But a place with more exits than all other reasons have
 * together must have this one. Its count is an estimate, which exits in a cycle can double. */
static const Row *exit_place_of(const Row *row, Text reason)
{
    const Section *section = row->table->section;
    const Table *places = section_find_table(section, "exit_places");
    const Row *place = largest(places, "op", reason);
    if (place)
        return place;
    place = largest(places, NULL, reason);
    double others = section_metric_value(section, "side_exits") - row_size(row);
    return place && row_size(place) > 2 * others ? place : NULL;
}

static const Row *example_of(const SlowPath *path, const Row *row, Text reason)
{
    Section *section = row->table->section;
    const char *counter = arena_format(&section->arena, "%s%.*s", path->prefix ? path->prefix : "",
                                       TEXT_ARGS(reason));
    const Row *traced = largest(section_find_table(section, "traced"), "counter", text_of(counter));
    return traced || path->total ? traced : exit_place_of(row, reason);
}

/* ---- The rows ---- */

static void add_opportunity(const SlowPath *path, const Row *row)
{
    Text reason = path->reason ? text_of(path->reason) : row_field(row, "row");
    Row *added = opportunity_add(row->table->section, text_of(path->name), reason,
                                 row->cells->magnitude, saving_of(path, row));
    if (row_number(added, "share") > 1) /* of an excerpt, whose work lacks this row's total */
        row_set(added, "share", (Cell){0});
    Buffer phrase = {0};
    template_add_phrase(&phrase, row, 0);
    added->phrase = buffer_move_to(&phrase, &row->table->section->arena);
    added->topic = path->shares_topic ? row->topic : NULL;
    added->note = row->note;
    added->advice = row->advice;
    const Row *example = example_of(path, row, reason);
    if (example)
        opportunity_set_example(added, &example->place);
}

void jit_tabulate_opportunities(Section *section, const SlowPath *paths)
{
    for (const SlowPath *path = paths; path->name; path++) {
        const Table *table = section_find_table(section, path->table);
        for (size_t i = 0; table && i < table->rows.count; i++) {
            const Row *row = table->rows.items[i];
            if (row_size(row) > 0 && glob_matches_any(path->rows, row->key) &&
                (row->role != ROLE_TOTAL || path->shares_topic))
                add_opportunity(path, row);
        }
        if (table && table->unlisted.bounds.values.count)
            table_add_unlisted(section_table(section, "opportunities"),
                               FIELDS({TEXT("path"), text_of(path->name)}), INFINITY);
    }
}

bool jit_is_no_example(const Row *row, size_t run)
{
    (void)run;
    const Table *table = section_find_table(row->table->section, "opportunities");
    for (size_t i = 0; table && table->section->run_count == 1 && i < table->rows.count; i++) {
        const Location *example = &table->rows.items[i]->place;
        if (example->file && row->place.file && example->line == row->place.line &&
            strcmp(example->file, row->place.file) == 0)
            return false;
    }
    return true;
}
