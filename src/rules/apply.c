/* Tests rules on a report's cells, and says when a rule could test nothing. */
#include "check.h"
#include "vmstats/findings/work_change.h"

#include <math.h>

/* Fractions come from divisions, so "exactly two points" may be off in the last bits. */
#define ROUNDING 1e-12

/* With four repetitions a side, a single overlap makes any change not significant. So a median
 * that is this many times what the rule allows breaks it whatever the test says. */
#define WIDE_MARGIN 1.25

/* What applying one rule met, for the notes that keep it from passing by accident. */
typedef struct {
    const Rule *rule;
    RuleResult *result;
    size_t tables, rows;
    size_t cells, unknown_cells; /* the latter neither fire, nor are known not to */
    bool names_parts;
    bool absence_is_known; /* it names a table in which a row that is absent counts as 0 */
    const RunGap *gap;     /* one that touches what it names */

    /* Its runs differ in their number of dumps, and sums of it were tested. */
    const Section *uneven;
} Trial;

/* The least or the most that a cell may be. */
static Cell extreme_of(const Cell *cell, bool most)
{
    return cell->has_bound ? cell_of_real(most ? cell->at_most : 0) : *cell;
}

/* The least or the most that the figure under test may be; NaN if it is unknown. */
static double tested_figure(const Limit *limit, const Cell *cells, size_t run, bool most)
{
    Cell head = extreme_of(&cells[run], most);
    if (!limit->on_change)
        return cell_number(&head);
    Cell base = extreme_of(cells, !most);
    Cell difference = cell_difference(&base, &head);
    double delta = cell_number(&difference);
    if (!limit->is_percentage || delta == 0 || isnan(delta))
        return delta;
    return cell_number(&base) == 0 ? copysign(INFINITY, delta) : cell_change(&base, &head);
}

static bool is_met(const Limit *limit, double figure)
{
    double beyond = limit->above ? figure - limit->value : limit->value - figure;
    double tolerance = ROUNDING * fmin(1, fabs(limit->value));
    return limit->or_equal ? beyond >= -tolerance : beyond > tolerance;
}

/* In the order in which they decide a rule with several limits. */
typedef enum { ANSWER_NO, ANSWER_UNKNOWN, ANSWER_YES } Answer;

static bool breaks_widely(const Limit *limit, const Cell *cells, size_t run)
{
    double base = cell_number(cells);
    double head = cell_number(&cells[run]);
    double allowed = base + limit->value * (limit->is_percentage ? fabs(base) : 1);
    return limit->above ? head > WIDE_MARGIN * allowed : WIDE_MARGIN * head < allowed;
}

/* Whether the counts that a run lacks could carry an amount over the limit. */
static bool may_hide_a_breach(const Limit *limit, const Cell *cell)
{
    return limit->above ? cell->fall_is_unsure : limit->on_change && cell->rise_is_unsure;
}

static Answer answer_of(const Limit *limit, Offence at)
{
    const Cell *cells = row_cells(at.row, at.column);
    const Cell *head = &cells[at.run];
    double nearest = tested_figure(limit, cells, at.run, !limit->above);
    double furthest = tested_figure(limit, cells, at.run, limit->above);
    bool may_be_chance = limit->on_change && head->has_p && head->p >= SIGNIFICANCE &&
                         !breaks_widely(limit, cells, at.run);
    if (!may_be_chance && is_met(limit, nearest))
        return ANSWER_YES;
    if (unit_is_amount(row_unit(at.row, at.column)) && may_hide_a_breach(limit, head))
        return ANSWER_UNKNOWN;
    return !may_be_chance && (isnan(furthest) || is_met(limit, furthest)) ? ANSWER_UNKNOWN
                                                                          : ANSWER_NO;
}

static void test_cell(Trial *trial, Offence cell)
{
    Answer answer = ANSWER_YES;
    for (size_t i = 0; i < trial->rule->limit_count; i++) {
        Answer own = answer_of(&trial->rule->limits[i], cell);
        answer = own < answer ? own : answer;
    }
    trial->cells++;
    trial->unknown_cells += answer == ANSWER_UNKNOWN;
    if (answer == ANSWER_YES)
        *LIST_APPEND(trial->result->offences) = cell;
}

static void test_row(Trial *trial, const Row *row, bool is_uneven)
{
    const Section *section = row->table->section;
    for (size_t column = 0; column < row->table->column_count; column++) {
        const char *id = row->table->spec->columns[column].id;
        Unit unit = row_unit(row, column);
        if (!glob_matches(trial->rule->column, id) ||
            !rule_suits_unit(trial->rule, unit, section->run_count > 1))
            continue;
        if (is_uneven && unit_is_amount(unit) && strcmp(row->metric ? row->key : id, "dumps") != 0)
            trial->uneven = section;
        for (size_t run = section->run_count > 1; run < section->run_count; run++)
            test_cell(trial, (Offence){row, column, run});
    }
}

static const RunGap *gap_in(const Section *section, const TableSpec *spec, const char *figure)
{
    for (const RunGap *gap = section->gaps.items; gap < LIST_END(section->gaps); gap++) {
        for (size_t run = section->run_count > 1; run < section->run_count; run++) {
            if (gap_matters(section, gap, run) && gap_covers(gap, spec, figure))
                return gap;
        }
    }
    return NULL;
}

static bool absent_rows_are_zero(const Section *section, const TableSpec *spec)
{
    size_t number = names_find(&section->table_ids, text_of(spec->id));
    return !spec->absent_is_unknown &&
           (number == NAME_ABSENT || !table_may_lack_any_row(section->tables_by_id.items[number]));
}

/* Goes by what the VM declares, since a table that was not seen has no rows to test. */
static void find_gaps(Trial *trial, const Section *section)
{
    const Rule *rule = trial->rule;
    const Schema *schema = section->schema;
    for (const Metric *metric = schema->metrics; metric->key && !trial->gap; metric++) {
        if (spec_may_match(schema, schema->tables, rule->table) &&
            glob_matches(rule->row, metric->key))
            trial->gap = gap_in(section, schema->tables, metric->key);
    }
    for (const TableSpec *spec = schema->tables + 1; spec->id; spec++) {
        if (!spec_may_match(schema, spec, rule->table))
            continue;
        for (const Column *column = spec->columns; column->id; column++) {
            if (!glob_matches(rule->column, column->id))
                continue;
            const RunGap *gap = gap_in(section, spec, column->id);
            trial->gap = trial->gap ? trial->gap : gap;
            trial->absence_is_known |= !gap && absent_rows_are_zero(section, spec);
        }
    }
}

static void test_section(Trial *trial, const Section *section)
{
    const Rule *rule = trial->rule;
    bool is_uneven = false;
    for (size_t run = 1; run < section->run_count; run++)
        is_uneven |= dumps_differ(section, run, NULL);
    find_gaps(trial, section);
    for (size_t i = 0; i < section->tables.count; i++) {
        const Table *table = section->tables.items[i];
        if (!glob_matches(rule->table, table->id))
            continue;
        trial->tables++;
        trial->names_parts |= strcmp(table->spec->id, PARTS_TABLE) == 0;
        for (size_t at = 0; at < table->rows.count; at++) {
            const Row *row = table->rows.items[at];
            if (glob_matches(rule->row, row->key) ||
                (row->former_key && glob_matches(rule->row, row->former_key))) {
                trial->rows++;
                test_row(trial, row, is_uneven);
            }
        }
    }
}

/* vmstats-ci looks for "tested nothing". */
static const char *note_of(const Trial *trial, Report *report)
{
    Arena *arena = &report->arena;
    const Rule *rule = trial->rule;
    const RunGap *gap = trial->gap;
    bool tested_nothing = trial->result->tested_nothing;
    if (gap && (tested_nothing || trial->unknown_cells || gap->kind == GAP_UNSEEN))
        return arena_format(arena, "it tested %s, since in " NAME("%s") " %s",
                                       tested_nothing ? "nothing" : "only some of its figures",
                                       report->runs.items[gap->run].label, gap->why);
    if (tested_nothing)
        return arena_format(arena, "it tested nothing, since a run has no such %s",
                            trial->names_parts ? "part or figure" : "figure");
    if (trial->tables == 0)
        return arena_format(arena, strpbrk(rule->table, "*?")
                            ? "every table like " NAME("%s") " is empty"
                            : "the table " NAME("%s") " is empty or misspelt", rule->table);
    if (trial->rows == 0)
        return arena_format(arena, "%s " QUOTED("%s") "; check its spelling",
                                                strpbrk(rule->row, "*?") ? "no row matches"
                                                                         : "there is no row",
                                                rule->row);
    return NULL;
}

static void apply(const Rule *rule, Report *report)
{
    Trial trial = {.rule = rule, .result = LIST_APPEND(report->rules)};
    trial.result->text = arena_copy(&report->arena, text_of(rule->text));
    for (size_t i = 0; i < report->sections.count; i++)
        test_section(&trial, report->sections.items[i]);
    trial.result->tested_nothing =
        trial.cells ? trial.unknown_cells == trial.cells : !trial.absence_is_known;
    trial.result->note = note_of(&trial, report);
    if (trial.uneven)
        warnings_add(
            &report->warnings, (InputPosition){0},
            "the rule " QUOTED("%s") " tests sums, but the runs differ in their number of %s "
                                     "dumps; look for a lost or a stale dump",
                               rule->text, trial.uneven->schema->name);
}

bool rules_apply(const Rules *rules, Report *report, Error *error)
{
    for (size_t i = 0; i < rules->list.count; i++) {
        if (!rule_check(&rules->list.items[i], report, error))
            return false;
        apply(&rules->list.items[i], report);
    }
    return true;
}
