/* Changes of counts: events, which are weighed against the work, and attempts, which are weighed
 * against their own table. */
#include "changes.h"
#include "tiers.h"
#include "vmstats/tables/tabulate.h"

#include <math.h>

/* With this share of the work, a change counts however large its row was. */
#define LARGE_SHARE 0.05

/* Reasons may count attempts, of which a site makes only a few. */
#define LEAST_EVENTS_OF_REASON 3

/* Both 0 if the change is unknown, or may be chance. */
static Counts counts_of(const Scale *scale, const Cell *cells)
{
    Counts counts = {cell_nearest(&cells[0], &cells[scale->run]),
                     cell_nearest(&cells[scale->run], &cells[0])};
    return cell_changed(&cells[0], &cells[scale->run]) && !isnan(counts.from + counts.to)
               ? counts
               : (Counts){0};
}

/* The part of a change that more or less of the same work does not account for. */
static double excess_of(const Scale *scale, Counts counts)
{
    return fmax(0, counts.to - counts.from * fmax(1, scale->growth)) -
           fmax(0, counts.from * fmin(1, scale->growth) - counts.to);
}

void find_reason(const Scale *scale, Change *change)
{
    const Section *section = scale->section;
    double most = 0;
    double specificity = 0;
    for (size_t i = 0; change->symptom->reason_noun && i < section->tables.count; i++) {
        const Table *table = section->tables.items[i];
        if (!glob_matches_any(change->symptom->reasons, table_short_id(table)))
            continue;
        for (size_t at = 0; at < table->rows.count; at++) {
            const Row *row = table->rows.items[at];
            if (row == change->row || row->role == ROLE_NONE || row->role == ROLE_TOTAL ||
                strcmp(row_topic(row), row_topic(change->row)) != 0)
                continue;
            Counts counts = counts_of(scale, row->cells);
            double excess = excess_of(scale, counts) * copysign(1, change_delta(change));
            double part = excess / fmax(counts.from, counts.to);
            if (excess >= LEAST_EVENTS_OF_REASON && excess * row->weight > most &&
                part >= floors_of(section->schema)->of_row) {
                most = excess * row->weight;
                specificity = part;
                change->reason = row;
            }
        }
    }
    change->specificity = fmax(change->specificity, specificity);
}

static double larger_total(const Table *table, size_t column, size_t run)
{
    Counts total = {0};
    for (size_t i = 0; i < table->rows.count; i++) {
        const Cell *cells = row_cells(table->rows.items[i], column);
        total.from += fmax(0, cell_number(&cells[0]));
        total.to += fmax(0, cell_number(&cells[run]));
    }
    return fmax(total.from, total.to);
}

/* Sets a change's figures and specificity, and returns the size of its excess over both tiers. */
static double measure(const Scale *scale, Change *change, Counts in_other_tier)
{
    const Cell *cells = row_cells(change->row, change->column);
    Counts own = counts_of(scale, cells);
    Counts both = {own.from + in_other_tier.from, own.to + in_other_tier.to};
    double direction = copysign(1, own.to - own.from);
    double excess =
        fmax(0, fmin(direction * excess_of(scale, own), direction * excess_of(scale, both)));
    const Cell *first = change->row->cells;
    change->from = own.from;
    change->to = own.to;
    change->is_at_least = cells[0].has_bound || cells[scale->run].has_bound;
    change->is_new_name = (both.from == 0 && cell_number(&first[0]) == 0) ||
                          (both.to == 0 && cell_number(&first[scale->run]) == 0);
    change->specificity = excess / fmax(both.from, both.to);
    return excess;
}

void find_amounts(const Scale *scale, const Symptom *symptom, const Table *table, Changes *changes)
{
    size_t column = symptom_column(symptom, table);
    const Floors *floors = floors_of(table->section->schema);
    bool counts_attempts = symptom->kind == SYMPTOM_ATTEMPTS;
    double whole = counts_attempts ? larger_total(table, column, scale->run) : scale->whole;
    ColumnCosts costs = counts_attempts ? (ColumnCosts){0} : costs_of_column(table, column);
    Counts *other_tier = column == 0 ? counts_in_other_tier(table, scale->run) : NULL;
    for (size_t i = 0; i < table->rows.count; i++) {
        const Row *row = table->rows.items[i];
        Change change = {symptom, row, .column = column};
        double excess = measure(scale, &change, other_tier ? other_tier[i] : (Counts){0});
        if (excess == 0 || excess < floors->events || !change_is_wanted(scale, &change))
            continue;
        const Cost *cost = cost_of_row(&costs, row);
        change.has_cost = cost && cost->weight > 0;
        double weight = change.has_cost ? cost->weight : symptom->cost * row->weight;
        change.share = excess * (counts_attempts ? 1 : weight) / whole;
        if (change.specificity < floors->of_row &&
            !(change.has_cost && change.share >= LARGE_SHARE))
            continue;
        find_reason(scale, &change);
        *LIST_APPEND(*changes) = change;
    }
    free(other_tier);
    free(costs.items);
}
