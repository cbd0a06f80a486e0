/* The estimate of a run's work: each counted event times its cost. */
#include "vmstats/tables/tabulate.h"

#include <math.h>

static bool all_runs_have(const Section *section, const char *metric)
{
    const Row *row = section_find_row(section, "overview", metric);
    for (size_t run = 0; row && run < section->run_count; run++) {
        if (row->cells[run].kind == CELL_NULL)
            return false;
    }
    return row != NULL;
}

ColumnCosts costs_of_column(const Table *table, size_t column)
{
    ColumnCosts costs = {0};
    const Section *section = table->section;
    const char *id = table_short_id(table);
    for (const Cost *cost = section->schema->costs; cost && cost->table; cost++) {
        if ((cost->column ? strcmp(cost->column, table->spec->columns[column].id) == 0
                          : column == 0) &&
            glob_matches_any(cost->table, id) &&
            (!cost->when || all_runs_have(section, cost->when)))
            *LIST_APPEND(costs) =
                (ColumnCost){cost, glob_ends_of_patterns(cost->rows ? cost->rows : "*")};
    }
    return costs;
}

const Cost *cost_of_row(const ColumnCosts *costs, const Row *row)
{
    GlobEnds ends = glob_ends_of_name(row->key);
    for (size_t i = 0; i < costs->count; i++) {
        const Cost *cost = costs->items[i].cost;
        if (glob_ends_agree(costs->items[i].row_ends, ends) &&
            (!cost->rows || glob_matches_any(cost->rows, row->key)))
            return cost;
    }
    return NULL;
}

static bool has_costs(const Table *table)
{
    const char *id = table_short_id(table);
    const Cost *cost = table->section->schema->costs;
    while (cost->table && !glob_matches_any(cost->table, id))
        cost++;
    return cost->table != NULL;
}

WorkTerms work_terms_of(const Section *section)
{
    WorkTerms terms = {0};
    for (size_t i = 0; section->schema->costs && i < section->tables_by_id.count; i++) {
        const Table *table = section->tables_by_id.items[i];
        if (table->spec->large || table->rows.count == 0 || !has_costs(table))
            continue;
        for (size_t column = 0; column < table->column_count; column++) {
            ColumnCosts costs = costs_of_column(table, column);
            for (size_t at = 0; costs.count && at < table->rows.count; at++) {
                const Row *row = table->rows.items[at];
                const Cost *cost = cost_of_row(&costs, row);
                if (cost && cost->weight > 0)
                    *LIST_APPEND(terms) = (WorkTerm){row, row_cells(row, column), cost};
            }
            free(costs.items);
        }
    }
    return terms;
}

Cell work_of(const Section *section)
{
    WorkTerms terms = work_terms_of(section);
    double work = 0;
    for (size_t i = 0; i < terms.count; i++)
        work += fmax(0, cell_number(terms.items[i].cells)) * terms.items[i].cost->weight;
    free(terms.items);
    return work >= 1 && work < 0x1p63 ? cell_of_count((uint64_t)llround(work))
                                      : cell_of_real(work >= 1 ? work : NAN);
}
