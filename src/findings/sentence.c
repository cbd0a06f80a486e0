/* Words a finding: what changed, what it took the place of, why, and what came with it. */
#include "ranking.h"
#include "vmstats/tables/template.h"

/* The run in which the row is larger, and so has the cells that describe it. */
static size_t higher_run(const Scale *scale, const Change *change)
{
    return change_rose(change) ? scale->run : 0;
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
    return !change_rose(change) && symptom->ceased ? symptom->ceased : symptom->became;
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
                                 {TEXT("more"), text_of(change_rose(change) ? "more" : "fewer")},
                                 {TEXT("rose"), text_of(change_rose(change) ? "rose" : "fell")}));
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

/* Rows that a sentence names beside its own. */
typedef struct {
    const Change *items[MOST_NAMED];
    size_t count; /* may exceed what `items` holds */
    double size;
} Named;

/* Whether a row counts the same sort of thing as the cause: operations, say, or one family's kinds.
 */
static bool is_alike(const Change *other, const Change *cause)
{
    const Table *table = other->row->table;
    if (other->symptom == cause->symptom)
        return table == cause->row->table;
    return other->is_term && table_has_operations(table) && other->column == 0 &&
           (cause->reason || (cause->column == 0 && table_has_operations(cause->row->table)));
}

static int largest_first(const void *left, const void *right)
{
    const Change *a = *(const Change *const *)left;
    const Change *b = *(const Change *const *)right;
    int order = ORDER_OF(fabs(change_delta(b)), fabs(change_delta(a)));
    return order ? order : ORDER_OF(a, b);
}

/* The others of a group that are like its cause, and rose or else fell. One that is no news by
 * itself is named only to say where the cause's events went, or came from. */
static Named named_of(const Group *group, bool rose)
{
    const Change *cause = group->cause;
    double whole = fabs(change_delta(cause));
    LIST(const Change *) alike = {0};
    for (size_t i = 0; i < group->others.count && !change_is(cause, SYMPTOM_STATE); i++) {
        const Change *other = group->others.items[i];
        if (is_alike(other, cause) && change_rose(other) == rose &&
            fabs(change_delta(other)) >= LEAST_OF_CAUSE * whole && !change_is_part_of(other, cause))
            *LIST_APPEND(alike) = other;
    }
    LIST_SORT(alike, largest_first);
    Named named = {0};
    for (size_t i = 0; i < alike.count; i++) {
        if (!alike.items[i]->is_news &&
            (rose == change_rose(cause) || named.size >= NEARLY_ALL * whole))
            continue;
        if (named.count < MOST_NAMED)
            named.items[named.count] = alike.items[i];
        named.count++;
        named.size += fabs(change_delta(alike.items[i]));
    }
    free(alike.items);
    return named;
}

/* None, unless they account for most of the change. That a fast form ran less is no news to the
 * author of a program, unless it is gone. */
static Named replaced_by(const Scale *scale, const Group *group)
{
    Named named = named_of(group, !change_rose(group->cause));
    bool is_news = named.count && (scale->vm_changed || named.items[0]->is_new_name ||
                                   named.items[0]->symptom == group->cause->symptom);
    return is_news && named.size >= MOSTLY * fabs(change_delta(group->cause)) ? named : (Named){0};
}

static bool is_named(const Named *named, const Change *change)
{
    bool found = false;
    for (size_t i = 0; i < named->count && i < MOST_NAMED; i++)
        found |= named->items[i] == change || change_is_part_of(named->items[i], change);
    return found;
}

static void add_named(const Scale *scale, const char *lead_in, const Named *named, Buffer *into)
{
    for (size_t i = 0; i < named->count && i < MOST_NAMED; i++) {
        buffer_add_string(into, i == 0 ? lead_in : i + 1 == named->count ? " and " : ", ");
        template_add_phrase(into, named->items[i]->row, higher_run(scale, named->items[i]));
        add_figures(scale, named->items[i], into);
    }
    if (named->count > MOST_NAMED)
        buffer_format(into, " and %zu more", named->count - MOST_NAMED);
}

static void add_reason(const Scale *scale, const Change *change, Buffer *into)
{
    const Row *reason = change->reason;
    bool is_new = cell_number(&reason->cells[0]) == 0;
    buffer_format(into, "; %s %s ", is_new ? "new" : "the", change->symptom->reason_noun);
    template_add_phrase(into, reason, higher_run(scale, change));
    if (cell_number(&reason->cells[scale->run]) == 0) {
        buffer_add_string(into, " is gone");
    } else if (!is_new) {
        buffer_add_string(into, " went from ");
        add_from_to(into, reason, 0, scale->run);
    }
    if (reason->note && !scale->vm_changed)
        buffer_format(into, ": %s", reason->note);
}

/* ---- Side effects ---- */

static bool is_as_large(const Change *a, const Change *b)
{
    return fabs(change_delta(a) / change_delta(b) - 1) < LEAST_OF_CAUSE / 2;
}

/* Several tables may count the same events. */
static bool is_restated(const Change *change, const Change *const *told, size_t count)
{
    for (size_t i = 0; i < count && !change_is(change, SYMPTOM_STATE); i++) {
        if (same_topic(change->row, told[i]->row) && is_as_large(change, told[i]))
            return true;
    }
    return false;
}

/* Where the VM changed, only news is told: a state is a place in the program, and the rest noise.
 */
static bool is_worth_telling(const Scale *scale, const Change *effect, const Change *cause)
{
    if (change_is(effect, SYMPTOM_STATE) || (scale->vm_changed && !effect->is_news))
        return !scale->vm_changed;
    if ((effect->row->role == ROLE_TOTAL &&
         (effect->row->weight < 1 || is_as_large(effect, cause))) ||
        change_is_part_of(effect, cause))
        return false;
    return change_is(effect, cause->symptom->kind)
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

/* `named` are the two lists of rows that the finding's sentence has already. */
static void add_effects(const Scale *scale, const Group *group, const Named *named,
                        Finding *finding)
{
    Arena *arena = &scale->section->arena;
    const Change *cause = group->cause;
    const Change *told[1 + MOST_NAMED] = {cause};
    const char **effects = arena_new(arena, MOST_NAMED, sizeof *effects);
    size_t count = 0;
    /* A state has a place, which says more than another count does, so states come first. */
    for (int states = 1; states >= 0; states--) {
        for (size_t i = 0; i < group->others.count && count < MOST_NAMED; i++) {
            const Change *other = group->others.items[i];
            if (change_is(other, SYMPTOM_STATE) != states || other->row == finding->reason ||
                !is_worth_telling(scale, other, cause) || is_named(&named[0], other) ||
                is_named(&named[1], other) || is_restated(other, told, 1 + count))
                continue;
            Buffer text = {0};
            add_statement(scale, other, &text);
            make_clause(&text);
            effects[count++] = buffer_move_to(&text, arena);
            told[count] = other;
            if (states && !finding->place.file && change_rose(other) == change_rose(cause))
                finding->place = other->row->place;
        }
    }
    finding->effects = effects;
    finding->effect_count = count;
}

/* ---- Findings ---- */

static Tone tone_of_change(const Change *change)
{
    return tone_of(row_better(change->row, change->column), change_delta(change));
}

static bool rate_disputes(const Scale *scale, const Change *change, Tone tone)
{
    size_t beside = column_beside(scale, change);
    if (beside == NAME_ABSENT)
        return false;
    const Cell *cells = row_cells(change->row, beside);
    Tone of_rate = tone_of(row_better(change->row, beside),
                           cell_number(&cells[scale->run]) - cell_number(&cells[0]));
    return of_rate != TONE_NEUTRAL && of_rate != tone;
}

static Tone tone_of_group(const Scale *scale, const Group *group, const Named *replaced)
{
    const Change *cause = group->cause;
    bool is_exchange = replaced->count && replaced->items[0]->symptom == cause->symptom;
    Tone tone = is_exchange ? TONE_NEUTRAL : tone_of_change(cause);
    if (scale->vm_changed && tone_of(BETTER_LOWER, group->work) == scale->work_tone &&
        fabs(group->work) >= LEAST_SHARE * scale->whole)
        tone = scale->work_tone;
    /* A count that falls while the work rises, or changes tier, has more likely moved to where it
     * is not counted than gone. */
    bool may_have_moved = scale->work.doubt == WORK_IS_HIDDEN ||
                          (change_is(cause, SYMPTOM_AMOUNT) &&
                           (scale->work.doubt != WORK_COMPARES || scale->work_tone == TONE_WORSE));
    bool is_no_work = change_is(cause, SYMPTOM_ATTEMPTS);
    return is_no_work || (tone == TONE_BETTER && may_have_moved) ||
                   rate_disputes(scale, cause, tone)
               ? TONE_NEUTRAL
               : tone;
}

/* All but the text and the tone. */
static Finding finding_of_change(const Scale *scale, const Change *change, const Row *reason)
{
    const Row *row = change->row;
    Finding finding = finding_about(row, row->table->spec->columns[change->column].id);
    finding.reason = reason;
    finding.advice = reason && reason->advice ? reason->advice
                     : row->advice            ? row->advice
                                              : change->symptom->advice;
    finding.run = scale->run;
    finding.part = scale->section->part;
    finding.rank_class = change->rank_class;
    finding.score = change->score;
    return finding;
}

/* A share is of the whole's change or, in a summary, of the whole. */
static void set_cost(const Scale *scale, double work, Finding *finding)
{
    double whole = scale->run ? scale->work.head - scale->work.base : scale->work.head;
    if (!scale->section->schema->costs || scale->work.head == 0)
        return;
    finding->work = fabs(work);
    if ((scale->run == 0 || scale->work_tone != TONE_NEUTRAL) && work / whole > 0)
        finding->share = fmin(1, work / whole);
}

/* Adds a name for the sentence, unless the template has no value for this row. */
static void add_name(Fields *names, const char *name, const char *template, const Row *row)
{
    Buffer value = {0};
    if (template_add_sentence(&value, template, row, 0, NULL))
        names->items[names->count++] = (Field){
            text_of(name), text_of(arena_copy(&row->table->section->arena, buffer_text(&value)))};
    buffer_release(&value);
}

Finding finding_of_summary(const Scale *scale, const Change *change)
{
    Arena *arena = &scale->section->arena;
    const Row *reason = change->reason;
    Finding finding = finding_of_change(scale, change, reason);
    Fields names = {0};
    if (reason) {
        add_name(&names, "reason", "{row}", reason);
        add_name(&names, "reason_count",
                 arena_format(arena, "{%s}", reason->table->spec->columns->id), reason);
        add_name(&names, "reason_share", "{share}", reason);
        add_name(&names, "reason_meaning", "{meaning}", reason);
    }
    Buffer text = {0};
    if (template_add_sentence(&text, change->symptom->is, change->row, 0, &names))
        finding.text = buffer_move_to(&text, arena);
    buffer_release(&text);
    set_cost(scale, change->work, &finding);
    return finding;
}

/* The change whose reason is told. Where the VM changed, that may be the one that the cause gave
 * way to, as a family's slow path has the reason why its fast form is gone. */
static const Change *explained_of(const Scale *scale, const Group *group, const Named *replaced)
{
    for (size_t i = 0; scale->vm_changed && !group->cause->reason && i < group->others.count; i++) {
        if (group->others.items[i]->reason && is_named(replaced, group->others.items[i]))
            return group->others.items[i];
    }
    return group->cause;
}

Finding finding_of_group(const Scale *scale, const Group *group)
{
    const Change *cause = group->cause;
    bool rose = change_rose(cause);
    Named named[2] = {0};
    named[0] = replaced_by(scale, group);
    if (scale->vm_changed)
        named[1] = named_of(group, rose);
    const Named *replaced = &named[0];
    const Change *explained = explained_of(scale, group, replaced);
    Finding finding = finding_of_change(scale, cause, explained->reason);
    bool is_state = change_is(cause, SYMPTOM_STATE);
    Buffer text = {0};
    add_statement(scale, cause, &text);
    if (!is_state)
        add_figures(scale, cause, &text);
    add_named(scale, ", along with ", &named[1], &text);
    add_named(scale, rose ? ", in place of " : ", giving way to ", replaced, &text);
    if (explained->reason)
        add_reason(scale, explained, &text);
    else if (cause->row->note && !is_state && !replaced->count && !scale->vm_changed &&
             !strstr(template_of(cause), "{meaning}"))
        buffer_format(&text, ": %s", cause->row->note);
    finding.text = buffer_move_to(&text, &scale->section->arena);
    finding.tone = tone_of_group(scale, group, replaced);
    finding.score = group->score;
    set_cost(scale, cause->is_term || group->work != 0 ? group->work : cause->work, &finding);
    add_effects(scale, group, named, &finding);

    /* Advice is for a program that got worse. A new name that only replaces another, with the work
     * the same, is the VM's own. */
    bool is_renamed = cause->is_new_name && replaced->count && scale->work_tone == TONE_NEUTRAL;
    if (scale->vm_changed || is_renamed || (!rose && tone_of_change(cause) != TONE_WORSE))
        finding.advice = NULL;
    return finding;
}

/* The headline count, such as that of functions, which accounts for most of a change of size. */
static const Row *count_behind(const Scale *scale, double change)
{
    for (const Metric *metric = scale->section->schema->metrics; metric->key; metric++) {
        const Row *row = section_find_row(scale->section, "overview", metric->key);
        if (row && metric->unit == UNIT_COUNT && metric->prominence == METRIC_HEADLINE &&
            cell_change(row->cells, &row->cells[scale->run]) / change > MOSTLY)
            return row;
    }
    return NULL;
}

Finding finding_of_workload(const Scale *scale, const Row *row, bool is_alone)
{
    double change = cell_change(&row->cells[0], &row->cells[scale->run]);
    bool is_size = scale->section->schema->measure == MEASURE_SIZE;
    Buffer text = {0};
    buffer_format(&text, "%s %s by %s (", row->metric->title, change > 0 ? "rose" : "fell",
                  figure_of_fraction(fabs(change)).text);
    add_from_to(&text, row, 0, scale->run);
    const Row *count = is_size ? count_behind(scale, change) : NULL;
    if (count) {
        double delta = cell_number(&count->cells[scale->run]) - cell_number(count->cells);
        buffer_format(&text, "), mostly with %s %s %s (", figure_of_count(fabs(delta)).text,
                      change > 0 ? "more" : "fewer", count->key);
        add_from_to(&text, count, 0, scale->run);
    }
    PROSE_ADD(&text,
              count            ? ")"
              : !is_alone      ? "), and most counters with them; the other findings go beyond that"
              : scale->in_step ? "), and most counters with them: this is {more} of the same {what}"
                               : "), and no one counter stands out",
              "more", change > 0 ? "more" : "less", "what", is_size ? "code" : "work");
    Finding finding = finding_about(row, "value");
    finding.text = buffer_move_to(&text, &scale->section->arena);
    finding.run = scale->run;
    finding.part = scale->section->part;
    finding.rank_class = RANK_TOTAL;
    if (!is_size && !scale->vm_changed)
        finding.advice = "Check that both runs had the same input.";
    return finding;
}
