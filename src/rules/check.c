/* Tries a rule on what the VMs declare, and says how it misses if it fits nothing. */
#include "check.h"

/* How far a rule got among what the VMs declare, on the way to a cell it could fire on. */
typedef enum { NO_TABLE, NO_ROW, NO_COLUMN, NO_NUMBER, NO_FRACTION, BEYOND_ONE, CAN_FIRE } Reach;

static const char *const faults[] = {
    [NO_TABLE] = "no VM of this report has such a table; `vmstats tables` lists the ids",
    [NO_ROW] = "the overview has no such row; its rows are",
    [NO_COLUMN] = "the table has no such column; its columns, as `vmstats tables` lists them, are",
    [NO_NUMBER] = "the column holds nothing to set against a limit; pick another",
    [NO_FRACTION] = "the column is no fraction; write +N% for a change, or a plain number",
    [BEYOND_ONE] = "fractions run from 0 to 1; write 0.95 for 95%, and -0.02 for two points less"};

/* Whether no figure from `least` to `most` passes the limit. */
static bool is_out_of_range(const Limit *limit, double least, double most)
{
    double beyond = limit->above ? limit->value - most : least - limit->value;
    return beyond > 0 || (beyond == 0 && !limit->or_equal);
}

static Reach reach_of_limit(const Limit *limit, Unit unit)
{
    if (!unit_is_fraction(unit))
        return limit->is_percentage && !limit->on_change ? NO_FRACTION : CAN_FIRE;
    bool is_relative = limit->is_percentage && limit->on_change;
    return !is_relative && is_out_of_range(limit, limit->on_change ? -1 : 0, 1) ? BEYOND_ONE
                                                                                : CAN_FIRE;
}

static Reach reach_of_unit(const Rule *rule, Unit unit, bool compares)
{
    if (unit == UNIT_TEXT || (unit == UNIT_CUMULATIVE && compares))
        return NO_NUMBER;
    Reach reach = CAN_FIRE;
    for (size_t i = 0; i < rule->limit_count && reach == CAN_FIRE; i++)
        reach = reach_of_limit(&rule->limits[i], unit);
    return reach;
}

bool rule_suits_unit(const Rule *rule, Unit unit, bool compares)
{
    return reach_of_unit(rule, unit, compares) == CAN_FIRE;
}

typedef struct {
    Reach reach;
    const Schema *schema; /* both NULL with NO_TABLE */
    const TableSpec *spec;
} Attempt;

static void try_unit(Attempt *best, Attempt attempt, const Rule *rule, Unit unit, bool compares)
{
    attempt.reach = attempt.reach == CAN_FIRE ? reach_of_unit(rule, unit, compares) : attempt.reach;
    *best = attempt.reach > best->reach ? attempt : *best;
}

static void try_table(Attempt *best, const Rule *rule, const Schema *schema, const TableSpec *spec,
                      bool compares)
{
    if (spec->never_compared && compares)
        return;
    for (const Column *column = spec->columns; column->id; column++) {
        Attempt attempt = {glob_matches(rule->column, column->id) ? CAN_FIRE : NO_COLUMN, schema,
                           spec};
        if (column->unit != UNIT_BY_ROW) {
            try_unit(best, attempt, rule, column->unit, compares);
            continue;
        }
        for (const Metric *metric = schema->metrics; metric->key; metric++) {
            Attempt of_row = attempt;
            of_row.reach = glob_matches(rule->row, metric->key) ? attempt.reach : NO_ROW;
            try_unit(best, of_row, rule, metric->unit, compares);
        }
    }
}

static Attempt best_attempt(const Rule *rule, const Report *report)
{
    Attempt best = {.reach = NO_TABLE};
    for (size_t i = 0; i < report->sections.count; i++) {
        const Section *section = report->sections.items[i];
        for (const TableSpec *spec = section->schema->tables; spec->id; spec++) {
            if (spec_may_match(section->schema, spec, rule->table))
                try_table(&best, rule, section->schema, spec, section->run_count > 1);
        }
        for (size_t at = 0; at < section->tables.count; at++) {
            const Table *table = section->tables.items[at];
            if (glob_matches(rule->table, table->id))
                try_table(&best, rule, section->schema, table->spec, section->run_count > 1);
        }
    }
    return best;
}

/* Before any input is read, neither the parts nor the subjects of tables are known. */
static Attempt best_attempt_in_advance(const Rule *rule, const Registry *registry, bool compares)
{
    Attempt best = {.reach = NO_TABLE};
    for (size_t i = 0; i < registry->count; i++) {
        const Schema *schema = registry->items[i]->schema;
        if (spec_may_match(schema, &(TableSpec){.id = PARTS_TABLE}, rule->table))
            return (Attempt){.reach = CAN_FIRE};
        for (const TableSpec *spec = schema->tables; spec->id; spec++) {
            if (spec_overlaps(schema, spec, rule->table))
                try_table(&best, rule, schema, spec, compares);
        }
    }
    return best;
}

static bool exclude_each_other(const Limit *low, const Limit *high)
{
    bool test_one_figure = low->on_change == high->on_change &&
                           (!low->on_change || low->is_percentage == high->is_percentage);
    return test_one_figure && low->above && !high->above &&
           (low->value > high->value ||
            (low->value == high->value && !(low->or_equal && high->or_equal)));
}

/* Returns NULL, or why the limits cannot be met in any table. */
static const char *fault_of_limits(const Rule *rule, bool compares)
{
    for (const Limit *limit = rule->limits; limit < rule->limits + rule->limit_count; limit++) {
        if (limit->on_change && !compares)
            return "a limit with a sign tests a change; use it with `compare`, or drop the sign";
        if (limit->on_change && limit->is_percentage && !limit->above &&
            is_out_of_range(limit, -1, 0))
            return "nothing falls by more than 100%; write < -50% for a half";
        for (size_t other = 0; other < rule->limit_count; other++) {
            if (exclude_each_other(limit, &rule->limits[other]))
                return "no figure meets both limits; write two rules to test for either";
        }
    }
    return NULL;
}

static bool check(const Rule *rule, Attempt best, bool compares, Error *error)
{
    const char *fault = fault_of_limits(rule, compares);
    best = fault ? (Attempt){.reach = NO_TABLE} : best;
    if (best.reach == CAN_FIRE)
        return true;
    Buffer names = {0};
    if (best.reach == NO_ROW) {
        for (const Metric *metric = best.schema->metrics; metric->key; metric++)
            buffer_format(&names, "%s %s", names.size ? "," : "", metric->key);
    } else if (best.reach == NO_COLUMN) {
        for (const Column *column = best.spec->columns; column->id; column++)
            buffer_format(&names, "%s %s", names.size ? "," : "", column->id);
    }
    error_set(error, "%s: `%s` can never fire: %s%s", rule->where, rule->text,
              fault ? fault : faults[best.reach], buffer_string(&names));
    buffer_release(&names);
    return false;
}

bool rule_check(const Rule *rule, const Report *report, Error *error)
{
    return check(rule, best_attempt(rule, report), report->runs.count > 1, error);
}

bool rules_check(const Rules *rules, const Registry *registry, size_t run_count, Error *error)
{
    for (const Rule *rule = rules->list.items; rule < LIST_END(rules->list); rule++) {
        if (!check(rule, best_attempt_in_advance(rule, registry, run_count > 1), run_count > 1,
                   error))
            return false;
    }
    return true;
}

/* ---- Misspelt rows ---- */

static bool symbols_have(const Resolver *resolver, const char *symbols, const char *key)
{
    KnownRows rows = {0};
    resolver->list_rows(resolver, symbols, &rows);
    bool found = false;
    for (size_t i = 0; i < rows.list.count; i++)
        found |= strcmp(rows.list.items[i].key, key) == 0;
    free(rows.list.items);
    arena_release(&rows.arena);
    return found;
}

/* One file of rules may serve several versions, so the names of every release count. */
static bool vm_has_name(const Vm *vm, const char *key, const Run *runs, size_t run_count)
{
    bool found = false;
    for (const BuiltInSymbols *names = vm->resolver->built_in; names->version && !found; names++)
        found = symbols_have(vm->resolver, names->text, key);
    for (size_t run = 0; run < run_count && !found; run++) {
        const VmData *data = repetition_find(runs[run].total, vm->schema->id);
        found = data && data->symbols.text && symbols_have(vm->resolver, data->symbols.text, key);
    }
    return found;
}

/* A patched VM's dumps may have names that its symbols lack. */
static bool section_has_key(const Section *section, const char *key)
{
    bool found = false;
    for (size_t i = 0; i < section->tables.count; i++)
        found |= table_find_row(section->tables.items[i], key) != NULL;
    return found;
}

static bool row_is_misspelt(const Rule *rule, const Report *report, const Registry *registry,
                            const Run *runs, size_t run_count)
{
    /* Neither a glob nor a key with a number, such as "kind 40", is a name. */
    if (strpbrk(rule->row, "*?[\\0123456789"))
        return false;
    bool is_misspelt = false;
    for (size_t i = 0; i < report->sections.count; i++) {
        const Section *section = report->sections.items[i];
        const Schema *schema = section->schema;
        for (const TableSpec *spec = schema->tables; spec->id; spec++) {
            if (!spec_may_match(schema, spec, rule->table))
                continue;
            if (!spec->keys_are_symbols || section_has_key(section, rule->row) ||
                vm_has_name(registry_find(registry, schema->id), rule->row, runs, run_count))
                return false;
            is_misspelt = true;
        }
    }
    return is_misspelt;
}

bool rules_check_rows(const Rules *rules, const Report *report, const Registry *registry,
                      const Run *runs, size_t run_count, Error *error)
{
    for (const Rule *rule = rules->list.items; rule < LIST_END(rules->list); rule++) {
        if (row_is_misspelt(rule, report, registry, runs, run_count))
            return error_set(
                error,
                "%s: `%s` can never fire: the VM has no name `%s`; check its spelling, "
                "or give --symbols if it is new",
                rule->where, rule->text, rule->row);
    }
    return true;
}
