/* The findings of a summary: the largest rows of the tables that the schema names. */
#include "sums.h"
#include "vmstats/tables/template.h"

#include <math.h>

typedef struct {
    const Row *row;
    size_t column;
    double value;
    size_t position; /* keeps the table's order among equals */
} Candidate;

typedef LIST(Candidate) Candidates;

static bool is_wanted(const Highlight *highlight, const Row *row)
{
    return (!highlight->rows || glob_matches_any(highlight->rows, row->key)) && row->weight > 0 &&
           row->role != ROLE_NONE &&
           (highlight->code == CODE_ANY || row->own == (highlight->code == CODE_OWN)) &&
           (!highlight->applies || highlight->applies(row));
}

static int compare_candidates(const void *left, const void *right)
{
    const Candidate *a = left;
    const Candidate *b = right;
    int order = a->row->own != b->row->own
                    ? ORDER_OF(b->row->own, a->row->own)
                    : ORDER_OF(b->value * b->row->weight, a->value * a->row->weight);
    return order ? order : ORDER_OF(a->position, b->position);
}

/* The best first. The caller frees `items`. */
static Candidates candidates_of(const Section *section, const Highlight *highlight)
{
    Candidates candidates = {0};
    for (size_t i = 0; i < section->tables.count; i++) {
        const Table *table = section->tables.items[i];
        size_t column = highlight->column ? table_column(table, highlight->column) : 0;
        if (column == NAME_ABSENT || !glob_matches_any(highlight->table, table_short_id(table)))
            continue;
        for (size_t at = 0; at < table->rows.count; at++) {
            Candidate candidate = {table->rows.items[at], column, .position = candidates.count};
            candidate.value = cell_number(row_cells(candidate.row, column));
            if (candidate.value > 0 && candidate.value >= highlight->least &&
                is_wanted(highlight, candidate.row))
                *LIST_APPEND(candidates) = candidate;
        }
    }
    LIST_SORT(candidates, compare_candidates);
    return candidates;
}

static const Row *reason_for(const Highlight *highlight, const Row *row)
{
    const Section *section = row->table->section;
    const Row *reason = NULL;
    for (size_t i = 0; highlight->reasons && i < section->tables.count; i++) {
        const Table *table = section->tables.items[i];
        if (!glob_matches_any(highlight->reasons, table_short_id(table)))
            continue;
        for (size_t at = 0; at < table->rows.count; at++) {
            const Row *other = table->rows.items[at];
            bool belongs = highlight->reason_rows
                               ? glob_matches_any(highlight->reason_rows, other->key)
                               : strcmp(row_topic(other), row_topic(row)) == 0;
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

/* Returns false if the sentence needs a figure that is unknown. */
static bool add_finding(const Highlight *highlight, const Candidate *candidate, double part)
{
    const Row *row = candidate->row;
    Section *section = row->table->section;
    Finding finding = finding_about(row, row->table->spec->columns[candidate->column].id);
    Figure part_figure = figure_of_fraction(part);
    Fields names = *FIELDS({TEXT("part"), text_of(isnan(part) ? "" : part_figure.text)});
    const Row *reason = finding.reason = reason_for(highlight, row);
    if (reason) {
        const char *count = arena_format(&section->arena, "{%s}", reason->table->spec->columns->id);
        add_name(&names, "reason", "{row}", reason, &section->arena);
        add_name(&names, "reason_count", count, reason, &section->arena);
        add_name(&names, "reason_share", "{share}", reason, &section->arena);
        add_name(&names, "reason_meaning", "{meaning}", reason, &section->arena);
        finding.advice = reason->advice ? reason->advice : finding.advice;
    }
    finding.advice = finding.advice ? finding.advice : highlight->advice;

    Buffer text = {0};
    bool is_whole = template_add_sentence(&text, highlight->sentence, row, 0, &names);
    finding.text = buffer_move_to(&text, &section->arena);
    if (is_whole)
        *LIST_APPEND(section->findings) = finding;
    return is_whole;
}

static void add_findings(Section *section, const Highlight *highlight)
{
    Candidates candidates = candidates_of(section, highlight);
    Names topics = {0};
    Cell whole = {0};
    size_t most = highlight->most ? highlight->most : 1;
    for (size_t i = 0; i < candidates.count && topics.keys.count < most; i++) {
        const Candidate *candidate = &candidates.items[i];
        Table *table = candidate->row->table;
        if (sum_is_given(&highlight->whole) && (i == 0 || table != candidate[-1].row->table))
            whole = sum_in_table(table, NULL, &highlight->whole);
        double part = cell_number(&whole) > 0 ? candidate->value / cell_number(&whole) : NAN;
        Text topic = text_of(row_topic(candidate->row));
        if ((highlight->least_part == 0 || part >= highlight->least_part) &&
            !names_has(&topics, topic) && add_finding(highlight, candidate, part))
            names_intern(&topics, topic);
    }
    names_release(&topics);
    free(candidates.items);
}

void tabulate_highlights(Section *section, const Highlight *highlights)
{
    for (const Highlight *highlight = highlights; highlight && highlight->table; highlight++)
        add_findings(section, highlight);
}
