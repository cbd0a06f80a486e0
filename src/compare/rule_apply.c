#include "vmstats/compare.h"

#include <math.h>

/* Fractions come from divisions, so "exactly two points" may be off in the last bits. */
#define ROUNDING 1e-12

/* How far a rule got among what the VMs declare, on the way to a column it could fire on. */
typedef enum { NO_TABLE, NO_COLUMN, NO_NUMBER, NO_FRACTION, BEYOND_ONE, CAN_FIRE } Reach;

static Reach reach_of_unit(const Rule *rule, Unit unit, bool compares)
{
    if (unit == UNIT_TEXT || (unit == UNIT_CUMULATIVE && compares))
        return NO_NUMBER;
    if (unit_is_fraction(unit) && !rule->is_percentage &&
        (rule->above ? rule->limit : -rule->limit) > 1)
        return BEYOND_ONE;
    bool wants_fraction = rule->is_percentage && !rule->on_change;
    return wants_fraction && !unit_is_fraction(unit) && unit != UNIT_BY_ROW ? NO_FRACTION
                                                                            : CAN_FIRE;
}

static Reach reach_in(const Rule *rule, const Section *section, const TableSpec *spec)
{
    bool compares = section->run_count > 1;
    if (spec->never_compared && compares)
        return NO_TABLE;
    Reach reach = NO_COLUMN;
    for (const Column *column = spec->columns; column->id; column++) {
        Unit unit = column->unit;
        for (const Metric *metric = section->schema->metrics; unit == UNIT_BY_ROW && metric->key;
             metric++)
            unit = strcmp(metric->key, rule->row) == 0 ? metric->unit : unit;
        if (glob_matches(rule->column, column->id) && reach_of_unit(rule, unit, compares) > reach)
            reach = reach_of_unit(rule, unit, compares);
    }
    return reach;
}

typedef struct {
    Reach reach;
    const TableSpec *spec; /* NULL with NO_TABLE */
} Attempt;

static void try_table(Attempt *best, const Rule *rule, const Section *section,
                      const TableSpec *spec)
{
    Reach reach = reach_in(rule, section, spec);
    if (reach > best->reach)
        *best = (Attempt){reach, spec};
}

static Attempt best_attempt(const Rule *rule, const Report *report)
{
    Attempt best = {NO_TABLE, NULL};
    for (size_t i = 0; i < report->sections.count; i++) {
        const Section *section = report->sections.items[i];
        for (const TableSpec *spec = section->schema->tables; spec->id; spec++) {
            if (spec_may_match(section->schema, spec, rule->table))
                try_table(&best, rule, section, spec);
        }
        for (size_t at = 0; at < section->tables.count; at++) {
            const Table *table = section->tables.items[at];
            if (glob_matches(rule->table, table->id))
                try_table(&best, rule, section, table->spec);
        }
    }
    return best;
}

static bool check_can_fire(const Rule *rule, const Report *report, Error *error)
{
    static const char *const faults[] = {
        [NO_TABLE] =
            "no VM of this report has such a table; `--all` shows the tables and their ids",
        [NO_COLUMN] = "the table has no such column; its columns are",
        [NO_NUMBER] = "the column holds nothing to set against a limit; pick another",
        [NO_FRACTION] = "the column is no fraction; write +N% for a change, or a plain number",
        [BEYOND_ONE] =
            "fractions run from 0 to 1; write 0.95 for 95%, and -0.02 for two points less"};
    if (rule->on_change && report->runs.count == 1)
        return error_set(error,
                         "%s: `%s` can never fire: a limit with a sign tests a change; use it "
                         "with `compare`, or drop the sign",
                         rule->where, rule->text);
    Attempt best = best_attempt(rule, report);
    if (best.reach == CAN_FIRE)
        return true;
    Buffer columns = {0};
    if (best.reach == NO_COLUMN) {
        for (const Column *column = best.spec->columns; column->id; column++)
            buffer_format(&columns, "%s %s", columns.size ? "," : "", column->id);
    }
    error_set(error, "%s: `%s` can never fire: %s%s", rule->where, rule->text, faults[best.reach],
              buffer_string(&columns));
    buffer_release(&columns);
    return false;
}

/* NaN where there is nothing to test. */
static double tested_figure(const Rule *rule, const Cell *base, const Cell *head)
{
    if (!rule->on_change)
        return cell_number(head);
    Cell difference = cell_difference(base, head);
    double delta = cell_number(&difference);
    if (head->has_p && head->p >= SIGNIFICANCE)
        return NAN;
    if (!rule->is_percentage || delta == 0 || isnan(delta))
        return delta;
    return cell_number(base) == 0 ? copysign(INFINITY, delta) : cell_change(base, head);
}

static bool fires(const Rule *rule, double figure)
{
    double beyond = rule->above ? figure - rule->limit : rule->limit - figure;
    double tolerance = ROUNDING * fmin(1, fabs(rule->limit));
    return rule->or_equal ? beyond >= -tolerance : beyond > tolerance;
}

static void test_row(const Rule *rule, const Row *row, RuleResult *result)
{
    size_t run_count = row->table->section->run_count;
    for (size_t column = 0; column < row->table->column_count; column++) {
        if (!glob_matches(rule->column, row->table->spec->columns[column].id) ||
            reach_of_unit(rule, row_unit(row, column), run_count > 1) != CAN_FIRE)
            continue;
        const Cell *cells = row_cells(row, column);
        for (size_t run = run_count > 1; run < run_count; run++) {
            if (fires(rule, tested_figure(rule, &cells[0], &cells[run])))
                *LIST_APPEND(result->offences) = (Offence){row, column, run};
        }
    }
}

static void apply(const Rule *rule, Report *report)
{
    RuleResult *result = LIST_APPEND(report->rules);
    result->text = arena_copy(&report->arena, text_of(rule->text));
    bool matched = false;
    for (size_t i = 0; i < report->sections.count; i++) {
        const Section *section = report->sections.items[i];
        for (size_t at = 0; at < section->tables.count; at++) {
            const Table *table = section->tables.items[at];
            for (size_t row = 0; row < table->rows.count && glob_matches(rule->table, table->id);
                 row++) {
                if (!glob_matches(rule->row, table->rows.items[row]->key))
                    continue;
                matched = true;
                test_row(rule, table->rows.items[row], result);
            }
        }
    }
    if (!strpbrk(rule->table, "*?") && !report_find_table(report, rule->table))
        result->note = arena_format(&report->arena, "the table " NAME("%s") " is empty or misspelt",
                                                                      rule->table);
    else if (!matched && !strpbrk(rule->row, "*?"))
        result->note = arena_format(
            &report->arena, "there is no row " QUOTED("%s") "; check its spelling", rule->row);
}

bool rules_apply(const Rules *rules, Report *report, Error *error)
{
    for (size_t i = 0; i < rules->list.count; i++) {
        if (!check_can_fire(&rules->list.items[i], report, error))
            return false;
        apply(&rules->list.items[i], report);
    }
    return true;
}
