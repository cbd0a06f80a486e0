#include "sentence.h"

#include "vmstats/tables/template.h"

#include <math.h>

enum { MOST_REPLACED = 3, MOST_EFFECTS = 3 };

/* A replaced row's size, or a side effect's score, beside that of the cause. */
#define LEAST_OF_CAUSE 0.1
#define SAME_SIZE 0.05

static bool rose(const Change *change)
{
    return change_delta(change) > 0;
}

/* The run in which the row is larger, and so has the cells that describe it. */
static size_t higher_run(const Scale *scale, const Change *change)
{
    return rose(change) ? scale->run : 0;
}

static void add_value(Buffer *into, const Cell *cell, Unit unit)
{
    if (cell->has_bound)
        buffer_format(into, "at most %s", figure_rounded(cell->at_most).text);
    else if (unit_is_amount(unit) && cell->kind != CELL_NULL)
        buffer_add_string(into, figure_rounded(cell_number(cell)).text);
    else
        buffer_add_string(into, figure_of(cell, unit).text);
}

static void add_from_to(Buffer *into, const Row *row, size_t column, size_t run)
{
    add_value(into, &row_cells(row, column)[0], row_unit(row, column));
    buffer_add_string(into, " to ");
    add_value(into, &row_cells(row, column)[run], row_unit(row, column));
}

static const char *template_of(const Change *change)
{
    const Symptom *symptom = change->symptom;
    return !rose(change) && symptom->ceased ? symptom->ceased : symptom->became;
}

static void add_statement(const Scale *scale, const Change *change, Buffer *into)
{
    double size = fabs(change_delta(change));
    Buffer n = {0};
    buffer_format(&n, change->is_at_least ? "at least %s" : "%s",
                  (change->is_at_least ? figure_of_count(size) : figure_rounded(size)).text);
    Unit unit = row_unit(change->row, change->column);
    Figure from = figure_of(&(Cell){CELL_REAL, .real = change->from}, unit);
    Figure to = figure_of(&(Cell){CELL_REAL, .real = change->to}, unit);
    template_add_sentence(into, template_of(change), change->row, higher_run(scale, change),
                          FIELDS({TEXT("n"), buffer_text(&n)}, {TEXT("from"), text_of(from.text)},
                                 {TEXT("to"), text_of(to.text)},
                                 {TEXT("more"), text_of(rose(change) ? "more" : "fewer")},
                                 {TEXT("rose"), text_of(rose(change) ? "rose" : "fell")}));
    buffer_release(&n);
    if (text_ends(buffer_text(into), "."))
        buffer_truncate(into, into->size - 1);
}

/* Returns NAME_ABSENT unless the symptom has such a column, with a figure in both runs. */
static size_t column_beside(const Scale *scale, const Change *change)
{
    const char *id = change->symptom->beside;
    const Cell *cells = id ? row_cell(change->row, id) : NULL;
    return cells && !isnan(cell_number(&cells[0]) + cell_number(&cells[scale->run]))
               ? table_column(change->row->table, id)
               : NAME_ABSENT;
}

static void add_figures(const Scale *scale, const Change *change, Buffer *into)
{
    buffer_add_string(into, " (");
    add_from_to(into, change->row, change->column, scale->run);
    size_t beside = column_beside(scale, change);
    if (beside != NAME_ABSENT) {
        buffer_add_string(into, "; ");
        buffer_add_replacing(into, text_of(change->symptom->beside), "_", " ");
        buffer_add_string(into, " ");
        add_from_to(into, change->row, beside, scale->run);
    }
    buffer_add_string(into, ")");
}

/* ---- What it replaced, and why ---- */

static bool is_replaced_by(const Change *other, const Change *cause)
{
    return cause->symptom->kind != SYMPTOM_STATE && other->symptom == cause->symptom &&
           rose(other) != rose(cause) &&
           fabs(change_delta(other)) >= LEAST_OF_CAUSE * fabs(change_delta(cause));
}

/* Only where they account for most of the change. */
static size_t count_replaced(const Group *group)
{
    size_t count = 0;
    double size = 0;
    for (size_t i = 0; i < group->others.count; i++) {
        const Change *other = group->others.items[i];
        count += is_replaced_by(other, group->cause);
        size += is_replaced_by(other, group->cause) ? fabs(change_delta(other)) : 0;
    }
    return size >= fabs(change_delta(group->cause)) / 2 ? count : 0;
}

static void add_replaced(const Scale *scale, const Group *group, Buffer *into)
{
    size_t count = count_replaced(group);
    for (size_t i = 0, told = 0; i < group->others.count && told < count && told < MOST_REPLACED;
         i++) {
        const Change *other = group->others.items[i];
        if (!is_replaced_by(other, group->cause))
            continue;
        const char *first = rose(group->cause) ? ", in place of " : ", giving way to ";
        buffer_add_string(into, told == 0 ? first : told + 1 == count ? " and " : ", ");
        template_add_phrase(into, other->row, higher_run(scale, other));
        told++;
    }
    if (count > MOST_REPLACED)
        buffer_format(into, " and %zu more", count - MOST_REPLACED);
}

static void add_reason(const Scale *scale, const Change *change, const Row *reason, Buffer *into)
{
    bool is_new = cell_number(&reason->cells[0]) == 0;
    buffer_format(into, "; %s %s ", is_new ? "new" : "the", change->symptom->reason_noun);
    template_add_phrase(into, reason, higher_run(scale, change));
    if (cell_number(&reason->cells[scale->run]) == 0) {
        buffer_add_string(into, " is gone");
    } else if (!is_new) {
        buffer_add_string(into, " went from ");
        add_from_to(into, reason, 0, scale->run);
    }
    if (reason->note)
        buffer_format(into, ": %s", reason->note);
}

/* ---- Side effects ---- */

/* Several tables may count the same events. */
static bool is_restated(const Change *change, const Change *const *told, size_t count)
{
    for (size_t i = 0; i < count && change->symptom->kind != SYMPTOM_STATE; i++) {
        if (strcmp(row_topic(change->row), row_topic(told[i]->row)) == 0 &&
            fabs(change_delta(change) / change_delta(told[i]) - 1) < SAME_SIZE)
            return true;
    }
    return false;
}

static bool is_worth_telling(const Change *effect, const Change *cause)
{
    bool is_filler = effect->row->weight < 1;
    bool is_as_large = fabs(change_delta(effect) / change_delta(cause) - 1) < SAME_SIZE;
    if ((effect->row->role == ROLE_TOTAL && (is_filler || is_as_large)) ||
        change_is_part_of(effect, cause))
        return false;
    return effect->symptom->kind == cause->symptom->kind
               ? effect->share * effect->specificity >=
                     LEAST_OF_CAUSE * cause->share * cause->specificity
               : effect->is_new_name && fabs(change_delta(effect)) >= LEAST_ATTEMPTS;
}

/* Lowers the capital of a first word that has no other, as a name such as MoarVM has. */
static void make_clause(Buffer *sentence)
{
    const char *text = buffer_string(sentence);
    if (is_letter(text[0]) && text[1 + strspn(text + 1, "abcdefghijklmnopqrstuvwxyz")] == ' ')
        sentence->bytes[0] |= 'a' - 'A';
}

static void add_effects(const Scale *scale, const Group *group, Finding *finding, Arena *arena)
{
    const Change *cause = group->cause;
    const Change *told[1 + MOST_EFFECTS] = {cause};
    const char **effects = arena_new(arena, MOST_EFFECTS, sizeof *effects);
    size_t count = 0;
    bool has_replaced = count_replaced(group) > 0;
    /* A state has a place, which says more than another count does, so states come first. */
    for (int states = 1; states >= 0; states--) {
        for (size_t i = 0; i < group->others.count && count < MOST_EFFECTS; i++) {
            const Change *other = group->others.items[i];
            if ((other->symptom->kind == SYMPTOM_STATE) != states ||
                other->row == finding->reason || (!states && !is_worth_telling(other, cause)) ||
                (has_replaced && is_replaced_by(other, cause)) ||
                is_restated(other, told, 1 + count))
                continue;
            Buffer text = {0};
            add_statement(scale, other, &text);
            make_clause(&text);
            effects[count++] = buffer_move_to(&text, arena);
            told[count] = other;
            if (states && !finding->place.file && rose(other) == rose(cause))
                finding->place = other->row->place;
        }
    }
    finding->effects = effects;
    finding->effect_count = count;
}

/* ---- Findings ---- */

static Tone tone_of_group(const Scale *scale, const Group *group)
{
    const Change *cause = group->cause;
    Tone tone = tone_of(row_better(cause->row, cause->column), change_delta(cause));
    size_t beside = column_beside(scale, cause);
    Tone of_rate = TONE_NEUTRAL;
    if (beside != NAME_ABSENT) {
        const Cell *cells = row_cells(cause->row, beside);
        of_rate = tone_of(row_better(cause->row, beside),
                          cell_number(&cells[scale->run]) - cell_number(&cells[0]));
    }
    /* Attempts are no work. A count that falls while the work rises, or changes tier, has more
     * likely moved to where it is not counted than gone. */
    bool may_have_moved = cause->symptom->kind == SYMPTOM_AMOUNT && tone == TONE_BETTER &&
                          (scale->work.doubt != WORK_COMPARES ||
                           work_change_tone(&scale->work, scale->section->schema) == TONE_WORSE);
    bool is_hidden = tone == TONE_BETTER && scale->work.doubt == WORK_IS_HIDDEN;
    bool is_disputed = of_rate != TONE_NEUTRAL && of_rate != tone;
    return cause->symptom->kind == SYMPTOM_ATTEMPTS || may_have_moved || is_hidden || is_disputed ||
                   count_replaced(group) > 0
               ? TONE_NEUTRAL
               : tone;
}

Finding finding_of_group(const Scale *scale, const Group *group, Arena *arena)
{
    const Change *cause = group->cause;
    const Row *row = cause->row;
    Finding finding = finding_about(row, row->table->spec->columns[cause->column].id);
    const Row *reason = finding.reason = cause->reason;
    Buffer text = {0};
    add_statement(scale, cause, &text);
    if (cause->symptom->kind != SYMPTOM_STATE)
        add_figures(scale, cause, &text);
    add_replaced(scale, group, &text);
    if (reason)
        add_reason(scale, cause, reason, &text);
    else if (row->note && cause->symptom->kind != SYMPTOM_STATE &&
             !strstr(template_of(cause), "{meaning}") && count_replaced(group) == 0)
        buffer_format(&text, ": %s", row->note);
    finding.text = buffer_move_to(&text, arena);

    finding.advice = reason && reason->advice ? reason->advice : row->advice;
    finding.advice = finding.advice ? finding.advice : cause->symptom->advice;
    finding.tone = tone_of_group(scale, group);
    /* Advice is for a program that got worse. A new name that only replaces another, with the work
     * the same, is the VM's own. */
    bool is_of_the_vm = cause->is_new_name && count_replaced(group) > 0 &&
                        work_change_tone(&scale->work, scale->section->schema) == TONE_NEUTRAL;
    if (is_of_the_vm ||
        (tone_of(row_better(row, cause->column), change_delta(cause)) != TONE_WORSE &&
         !rose(cause)))
        finding.advice = NULL;
    add_effects(scale, group, &finding, arena);
    finding.score = group->score;
    return finding;
}

Finding finding_of_workload(const Scale *scale, const Row *row, bool is_alone, Arena *arena)
{
    double change = cell_change(&row->cells[0], &row->cells[scale->run]);
    Buffer text = {0};
    buffer_format(&text, "%s %s by %s (", row->metric->title, change > 0 ? "rose" : "fell",
                  figure_of_fraction(fabs(change)).text);
    add_from_to(&text, row, 0, scale->run);
    if (!is_alone)
        buffer_add_string(&text,
                          "), and most counters with them; the other findings go beyond that");
    else if (scale->in_step)
        buffer_format(&text, "), and most counters with them: this is %s of the same work",
                      change > 0 ? "more" : "less");
    else
        buffer_add_string(&text, "), and no one counter stands out");
    Finding finding = finding_about(row, "value");
    finding.text = buffer_move_to(&text, arena);
    finding.advice = "Check that both runs had the same input, and look for code that runs more "
                     "or less often.";
    return finding;
}
