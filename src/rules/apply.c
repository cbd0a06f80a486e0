#include "check.h"

#include <math.h>

/* Fractions come from divisions, so "exactly two points" may be off in the last bits. */
#define ROUNDING 1e-12

/* What applying one rule met, for the notes that keep it from passing by accident. */
typedef struct {
    const Rule *rule;
    RuleResult *result;
    size_t tables, rows, cells;
    size_t known_cells; /* in the last run */
    bool names_parts;
    bool has_open_table;  /* one in which a row may well be absent; not the overview or the parts */
    size_t unknown_cells; /* they neither fire, nor are known not to */
    const Section
        *uneven; /* its runs differ in their number of dumps, and sums of it were tested */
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

static Answer answer_of(const Limit *limit, const Cell *cells, size_t run)
{
    if (limit->on_change && cells[run].has_p && cells[run].p >= SIGNIFICANCE)
        return ANSWER_NO;
    double nearest = tested_figure(limit, cells, run, !limit->above);
    double furthest = tested_figure(limit, cells, run, limit->above);
    return is_met(limit, nearest)                       ? ANSWER_YES
           : isnan(furthest) || is_met(limit, furthest) ? ANSWER_UNKNOWN
                                                        : ANSWER_NO;
}

static void test_cell(Trial *trial, Offence cell)
{
    Answer answer = ANSWER_YES;
    for (size_t i = 0; i < trial->rule->limit_count; i++) {
        Answer own = answer_of(&trial->rule->limits[i], row_cells(cell.row, cell.column), cell.run);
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
        const Cell *last = &row_cells(row, column)[section->run_count - 1];
        trial->known_cells += last->kind != CELL_NULL;
        if (is_uneven && unit_is_amount(unit) && strcmp(row->metric ? row->key : id, "dumps") != 0)
            trial->uneven = section;
        for (size_t run = section->run_count > 1; run < section->run_count; run++)
            test_cell(trial, (Offence){row, column, run});
    }
}

static void test_section(Trial *trial, const Section *section)
{
    const Rule *rule = trial->rule;
    bool is_uneven = false;
    for (size_t run = 1; run < section->run_count; run++)
        is_uneven |= dumps_differ(section, run, NULL);
    for (size_t i = 0; i < section->tables.count; i++) {
        const Table *table = section->tables.items[i];
        if (!glob_matches(rule->table, table->id))
            continue;
        trial->tables++;
        trial->names_parts |= strcmp(table->spec->id, PARTS_TABLE) == 0;
        trial->has_open_table |=
            table->spec != section->schema->tables && strcmp(table->spec->id, PARTS_TABLE) != 0;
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

static const char *note_of(const Trial *trial, Report *report)
{
    Arena *arena = &report->arena;
    const Rule *rule = trial->rule;
    if (trial->tables == 0)
        return arena_format(arena, strpbrk(rule->table, "*?")
                            ? "every table like " NAME("%s") " is empty"
                            : "the table " NAME("%s") " is empty or misspelt", rule->table);
    /* vmstats-ci looks for "tested nothing". */
    if (!trial->has_open_table && trial->known_cells == 0)
        return arena_format(arena, "it tested nothing, since " NAME("%s") " has no such %s",
                                       report->runs.items[report->runs.count - 1].label,
                                       trial->names_parts ? "part or figure" : "figure");
    if (trial->rows == 0)
        return arena_format(arena, "%s " QUOTED("%s") "; check its spelling",
                                                strpbrk(rule->row, "*?") ? "no row matches"
                                                                         : "there is no row",
                                                rule->row);
    if (trial->unknown_cells == trial->cells && trial->result->offences.count == 0)
        return "a run does not give the figure, so it could not be tested";
    return NULL;
}

static void apply(const Rule *rule, Report *report)
{
    Trial trial = {.rule = rule, .result = LIST_APPEND(report->rules)};
    trial.result->text = arena_copy(&report->arena, text_of(rule->text));
    for (size_t i = 0; i < report->sections.count; i++)
        test_section(&trial, report->sections.items[i]);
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
