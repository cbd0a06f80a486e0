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
        if (glob_matches_any(cost->table, id) &&
            (cost->column ? strcmp(cost->column, table->spec->columns[column].id) == 0
                          : column == 0) &&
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

/* Matching globs would be a fifth of tabulating a repetition, so each row is matched once. */
typedef struct {
    bool is_filled;
    ColumnCosts costs;
    Map by_row; /* of const Cost *, which may be NULL */
} KnownColumn;

void memo_release(Memo *memo)
{
    for (size_t i = 0; i < memo->costs.values.count; i++) {
        KnownColumn *known = memo->costs.values.items[i];
        free(known->costs.items);
        map_release(&known->by_row);
    }
    map_release(&memo->costs);
    if (memo->of_vm)
        memo->free_of_vm(memo->of_vm);
    *memo = (Memo){0};
}

static void add_terms(WorkTerms *terms, const Table *table, size_t column, KnownColumn *known)
{
    if (!known->is_filled)
        *known = (KnownColumn){true, .costs = costs_of_column(table, column)};
    for (size_t i = 0; known->costs.count && i < table->rows.count; i++) {
        const Row *row = table->rows.items[i];
        size_t known_rows = known->by_row.values.count;
        const Cost **cost = map_get(&known->by_row, text_of(row->key), sizeof(const Cost *));
        if (known->by_row.values.count > known_rows)
            *cost = cost_of_row(&known->costs, row);
        if (*cost && (*cost)->weight > 0)
            *LIST_APPEND(*terms) = (WorkTerm){row, row_cells(row, column), *cost};
    }
}

WorkTerms work_terms_of(const Section *section)
{
    WorkTerms terms = {0};
    Memo own = {0};
    Memo *memo = section->memo ? section->memo : &own;
    Buffer key = {0}; /* which of the conditional costs hold, and the table */
    for (const Cost *cost = section->schema->costs; cost && cost->table; cost++) {
        if (cost->when)
            buffer_add_string(&key, all_runs_have(section, cost->when) ? "y" : "n");
    }
    size_t conditions = key.size;
    for (size_t i = 0; section->schema->costs && i < section->tables_by_id.count; i++) {
        const Table *table = section->tables_by_id.items[i];
        if (table->spec->large || table->rows.count == 0)
            continue;
        for (size_t column = 0; column < table->column_count; column++) {
            buffer_truncate(&key, conditions);
            buffer_add(&key, BYTES_OF(column));
            buffer_add_string(&key, table->id);
            add_terms(&terms, table, column,
                      map_get(&memo->costs, buffer_text(&key), sizeof(KnownColumn)));
        }
    }
    buffer_release(&key);
    memo_release(&own);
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
