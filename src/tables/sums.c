/* Adds up counters or cells exactly, as a Sum of a schema asks. */
#include "sums.h"

/* A sum, which one unknown term makes unknown. */
typedef struct {
    Cell cell;
    bool is_unknown;
} Total;

void cell_add(Section *section, Cell *sum, Cell term)
{
    if (sum->kind == CELL_NULL) {
        *sum = term;
        return;
    }
    bool was_exact = sum->kind == CELL_INTEGER && term.kind == CELL_INTEGER;
    if (term.kind == CELL_REAL)
        term.real = -term.real;
    else
        term.negative = !term.negative && term.magnitude > 0;
    *sum = cell_difference(&term, sum);
    section->overflowed |= was_exact && sum->kind != CELL_INTEGER;
}

void cell_merge_counter(Section *section, Cell *cell, const Counter *counter, bool subtracts)
{
    bool has_wrapped = counter->rule == MERGE_WRAP && counter->value > INT64_MAX;
    Cell value = cell_of_count(has_wrapped ? -counter->value : counter->value);
    value.negative = has_wrapped != subtracts && value.magnitude > 0;
    if (cell->kind == CELL_NULL || (counter->rule != MERGE_MAX && counter->rule != MERGE_MIN))
        cell_add(section, cell, value);
    else if ((counter->rule == MERGE_MAX) == (value.magnitude > cell->magnitude))
        *cell = value;
}

bool sum_is_given(const Sum *sum)
{
    return sum->counters || sum->table || sum->rows || sum->column;
}

static Cell sum_of_counters(Section *section, const Counters *counters, const char *patterns)
{
    Cell sum = {0};
    for (const char *rest = patterns; rest;) {
        Pattern pattern = pattern_take(&rest);
        size_t first = pattern.is_literal ? counters_find(counters, pattern.prefix) : 0;
        size_t end =
            pattern.is_literal && first != NAME_ABSENT ? first + 1 : counters_count(counters);
        for (size_t i = first; i < end; i++) {
            Text name = counters_name(counters, i);
            if (!pattern_try(&pattern, name, NULL))
                continue;
            /* A counter that several of the patterns match counts with the first. */
            const char *earlier = patterns;
            Pattern match = pattern_take(&earlier);
            while (!pattern_try(&match, name, NULL))
                match = pattern_take(&earlier);
            if (match.text == pattern.text)
                cell_merge_counter(section, &sum, &counters->values.items[i], false);
        }
    }
    return sum;
}

static void add_row(Total *total, const Row *row, const char *columns)
{
    const Table *table = row->table;
    for (size_t i = 0; i < (columns ? table->column_count : 1); i++) {
        if (columns && !glob_matches_any(columns, table->spec->columns[i].id))
            continue;
        Cell cell = *row_cells(row, i);
        if (cell.kind == CELL_INTEGER || cell.kind == CELL_REAL)
            cell_add(table->section, &total->cell, cell);
        else
            total->is_unknown = true;
    }
}

static void add_table(Total *total, const Table *table, const Sum *sum)
{
    if (sum->rows && !strpbrk(sum->rows, "*?[|\\")) {
        const Row *row = table_find_row(table, sum->rows);
        if (row)
            add_row(total, row, sum->column);
        return;
    }
    for (size_t i = 0; i < table->rows.count; i++) {
        if (!sum->rows || glob_matches_any(sum->rows, table->rows.items[i]->key))
            add_row(total, table->rows.items[i], sum->column);
    }
}

static Cell result_of(const Total *total)
{
    return total->is_unknown ? (Cell){0} : total->cell;
}

Cell sum_of_columns(const Row *row, const char *columns)
{
    Total total = {0};
    add_row(&total, row, columns);
    return result_of(&total);
}

Cell sum_of(Section *section, const Counters *counters, const Sum *sum)
{
    if (sum->counters)
        return counters ? sum_of_counters(section, counters, sum->counters) : (Cell){0};
    Total total = {0};
    for (size_t i = 0; i < section->tables_by_id.count; i++) {
        const Table *table = section->tables_by_id.items[i];
        if (glob_matches_any(sum->table ? sum->table : "overview", table_short_id(table)))
            add_table(&total, table, sum);
    }
    return result_of(&total);
}

Cell sum_in_table(Table *table, const Counters *counters, const Sum *sum)
{
    if (sum->counters || sum->table)
        return sum_of(table->section, counters, sum);
    Total total = {0};
    add_table(&total, table, sum);
    return result_of(&total);
}
