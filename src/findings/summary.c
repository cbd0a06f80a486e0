/* The findings of a summary: the largest rows of the tables that the schema names. */
#include "changes.h"
#include "vmstats/findings/rank.h"
#include "vmstats/tables/tabulate.h"
#include "vmstats/tables/template.h"

#include <math.h>

typedef struct {
    const Row *row;
    size_t column;
    double value;
    size_t position; /* keeps the table's order among equals */
} Candidate;

typedef LIST(Candidate) Candidates;

static bool is_wanted(const Symptom *symptom, const Row *row)
{
    return (!symptom->rows || glob_matches_any(symptom->rows, row->key)) && row->weight > 0 &&
           row->role != ROLE_NONE &&
           (symptom->summary_of == CODE_ANY || row->own == (symptom->summary_of == CODE_OWN)) &&
           (!symptom->applies || symptom->applies(row, 0));
}

static int compare_candidates(const void *left, const void *right)
{
    const Candidate *a = left;
    const Candidate *b = right;
    int order = ORDER_OF(a->row->role == ROLE_TOTAL, b->row->role == ROLE_TOTAL);
    order = order ? order : ORDER_OF(b->row->own, a->row->own);
    order = order ? order : ORDER_OF(b->value * b->row->weight, a->value * a->row->weight);
    return order ? order : ORDER_OF(a->position, b->position);
}

/* The best first. The caller frees `items`. */
static Candidates candidates_of(const Section *section, const Symptom *symptom)
{
    Candidates candidates = {0};
    for (size_t i = 0; i < section->tables.count; i++) {
        const Table *table = section->tables.items[i];
        if (strcmp(symptom->table, table->spec->id) != 0)
            continue;
        size_t column = symptom_column(symptom, table);
        for (size_t at = 0; at < table->rows.count; at++) {
            Candidate candidate = {table->rows.items[at], column, .position = candidates.count};
            candidate.value = cell_number(row_cells(candidate.row, column));
            if (candidate.value > 0 && candidate.value >= symptom->at_least &&
                is_wanted(symptom, candidate.row))
                *LIST_APPEND(candidates) = candidate;
        }
    }
    LIST_SORT(candidates, compare_candidates);
    return candidates;
}

static const Row *reason_for(const Symptom *symptom, const Row *row)
{
    const Section *section = row->table->section;
    const Row *reason = NULL;
    for (size_t i = 0; symptom->reasons && i < section->tables.count; i++) {
        const Table *table = section->tables.items[i];
        if (!glob_matches_any(symptom->reasons, table_short_id(table)))
            continue;
        for (size_t at = 0; at < table->rows.count; at++) {
            const Row *other = table->rows.items[at];
            bool belongs = strcmp(row_topic(other), row_topic(row)) == 0;
            if (belongs && other != row && other->weight > 0 && other->role != ROLE_NONE &&
                other->role != ROLE_TOTAL &&
                cell_number(other->cells) > (reason ? cell_number(reason->cells) : 0))
                reason = other;
        }
    }
    return reason;
}

/* Adds a name for the sentence, unless the template has no value for this row. */
static void add_name(Fields *names, const char *name, const char *template, const Row *row,
                     Arena *arena)
{
    Buffer value = {0};
    if (template_add_sentence(&value, template, row, 0, NULL))
        names->items[names->count++] =
            (Field){text_of(name), text_of(arena_copy(arena, buffer_text(&value)))};
    buffer_release(&value);
}

/* Its text is NULL if the sentence needs a figure that is unknown. */
static Finding finding_of(const Symptom *symptom, const Candidate *candidate)
{
    const Row *row = candidate->row;
    Section *section = row->table->section;
    Finding finding = finding_about(row, row->table->spec->columns[candidate->column].id);
    Fields names = {0};
    const Row *reason = finding.reason = reason_for(symptom, row);
    if (reason) {
        const char *count = arena_format(&section->arena, "{%s}", reason->table->spec->columns->id);
        add_name(&names, "reason", "{row}", reason, &section->arena);
        add_name(&names, "reason_count", count, reason, &section->arena);
        add_name(&names, "reason_share", "{share}", reason, &section->arena);
        add_name(&names, "reason_meaning", "{meaning}", reason, &section->arena);
        finding.advice = reason->advice ? reason->advice : finding.advice;
    }
    finding.advice = finding.advice ? finding.advice : symptom->advice;

    Buffer text = {0};
    bool is_whole = template_add_sentence(&text, symptom->is, row, 0, &names);
    finding.text = buffer_move_to(&text, &section->arena);
    finding.text = is_whole ? finding.text : NULL;
    return finding;
}

static double work_in(const Symptom *symptom, const Candidate *candidate)
{
    const Row *row = candidate->row;
    ColumnCosts costs = costs_of_column(row->table, candidate->column);
    const Cost *cost = cost_of_row(&costs, row);
    free(costs.items);
    return candidate->value *
           (cost && cost->weight > 0 ? cost->weight : symptom->cost * row->weight);
}

static void add_findings(const Scale *scale, const Symptom *symptom, Findings *findings)
{
    Candidates candidates = candidates_of(scale->section, symptom);
    Names topics = {0};
    for (const Candidate *candidate = candidates.items; candidate < LIST_END(candidates);
         candidate++) {
        const Row *row = candidate->row;
        bool is_amount = symptom->kind == SYMPTOM_AMOUNT;
        double share = is_amount ? work_in(symptom, candidate) / scale->whole : 0;
        bool is_minor = topics.keys.count >= (symptom->most ? symptom->most : 1) ||
                        names_has(&topics, text_of(row_topic(row))) ||
                        (is_amount && share < 0.0005) ||
                        (row->role == ROLE_TOTAL && topics.keys.count);
        if (is_minor && !row->place.function && !row->place.file)
            continue;
        Finding finding = finding_of(symptom, candidate);
        if (!finding.text)
            continue;
        finding.is_minor = is_minor;
        finding.rank_class = !is_amount                ? RANK_UNWEIGHED
                             : row->role == ROLE_TOTAL ? RANK_TOTAL
                                                       : RANK_CAUSE;
        finding.score = share;
        *LIST_APPEND(*findings) = finding;
        if (!is_minor)
            names_intern(&topics, text_of(row_topic(row)));
    }
    names_release(&topics);
    free(candidates.items);
}

void rank_summary(const Scale *scale, Findings *findings)
{
    for (const Symptom *symptom = scale->section->schema->symptoms; symptom && symptom->table;
         symptom++) {
        if (symptom->is)
            add_findings(scale, symptom, findings);
    }
}
