/* Fills the table of opportunities, for any VM. */
#include "vmstats/tables/opportunities.h"

#include <inttypes.h>
#include <math.h>

const Column opportunity_columns[] = {
    {"work", "Work to save", UNIT_COUNT, BETTER_NEITHER, .detail = false},
    {"share", "Of all work", UNIT_SHARE, BETTER_NEITHER, .detail = false},
    {"executions", "Executions", UNIT_COUNT, BETTER_NEITHER, .detail = false},
    {"parts", "Mostly from", UNIT_TEXT, BETTER_NEITHER, .detail = false},
    {"example", "Example", UNIT_TEXT, BETTER_NEITHER, .detail = false},
    {0}};

Row *opportunity_add(Section *section, Text path, Text reason, uint64_t executions, double saving)
{
    Row *row = table_row_of_fields(section_table(section, "opportunities"),
                                   FIELDS({TEXT("path"), path}, {TEXT("reason"), reason}));
    row_add(row, "executions", executions);
    row_add(row, "work", (uint64_t)fmin((double)executions * fmax(saving, 0), 0x1p63));
    row_set_ratio(row, "share", row_number(row, "work"), section_metric_value(section, WORK_KEY));
    return row;
}

void opportunity_set_example(Row *row, const Location *place)
{
    Arena *arena = &row->table->section->arena;
    row->place = location_copy(place, arena);
    const char *name = place->file ? place->file : place->function;
    row_set_text(
        row, "example",
        text_of(place->line ? arena_format(arena, "%s:%" PRIu64, name, place->line) : name));
}

enum { MOST_PARTS = 3 };

/* A part is named if it has this much of a row. */
#define LEAST_SHARE 0.1

typedef struct {
    struct {
        const char *name;
        double executions;
    } largest[MOST_PARTS + 1]; /* in order; the last is room to insert */
    double total;
    Location example;
    double example_executions;
} Contributions;

void opportunity_parts_add(OpportunityParts *parts, const Section *part)
{
    const Table *table = section_find_table(part, "opportunities");
    const char *name = table ? arena_copy(&parts->arena, text_of(part->part)) : NULL;
    for (size_t i = 0; table && i < table->rows.count; i++) {
        const Row *row = table->rows.items[i];
        double executions = row_number(row, "executions");
        Contributions *of = map_get(&parts->rows, text_of(row->key), sizeof *of);
        of->total += executions;
        size_t at = MOST_PARTS;
        for (; at > 0 && of->largest[at - 1].executions < executions; at--)
            of->largest[at] = of->largest[at - 1];
        of->largest[at].name = name;
        of->largest[at].executions = executions;
        if ((row->place.file || row->place.function) && executions > of->example_executions) {
            of->example = location_copy(&row->place, &parts->arena);
            of->example_executions = executions;
        }
    }
}

void opportunity_parts_finish(const OpportunityParts *parts, Section *whole)
{
    const Table *table = section_find_table(whole, "opportunities");
    Buffer names = {0};
    for (size_t i = 0; table && i < table->rows.count; i++) {
        Row *row = table->rows.items[i];
        const Contributions *of = map_find(&parts->rows, text_of(row->key));
        if (!of)
            continue;
        buffer_truncate(&names, 0);
        for (size_t at = 0; at < MOST_PARTS && of->largest[at].name; at++) {
            double share = of->largest[at].executions / of->total;
            if (at == 0 || share >= LEAST_SHARE)
                buffer_format(&names, "%s%s (%.0f%%)", at ? ", " : "", of->largest[at].name,
                              100 * share);
        }
        row_set_text(row, "parts", buffer_text(&names));
        if (of->example_executions > 0)
            opportunity_set_example(row, &of->example);
    }
    buffer_release(&names);
}

void opportunity_parts_release(OpportunityParts *parts)
{
    map_release(&parts->rows);
    arena_release(&parts->arena);
    *parts = (OpportunityParts){0};
}
