/* The costs of every built-in VM refer to cells that its schema has. */
#include "testing/testing.h"
#include "vmstats/vm/registry.h"

static bool has_column(const Schema *schema, const char *table, const char *column)
{
    for (const TableSpec *spec = schema->tables; spec->id; spec++) {
        for (size_t i = 0; strcmp(spec->id, table) == 0 && spec->columns[i].id; i++) {
            if (strcmp(spec->columns[i].id, column) == 0)
                return true;
        }
    }
    return false;
}

static bool has_metric(const Schema *schema, const char *key)
{
    const Metric *metric = schema->metrics;
    while (metric->key && strcmp(metric->key, key) != 0)
        metric++;
    return metric->key != NULL;
}

/* The costs are written by a script, and a term that names nothing would silently count as 0. */
TEST(every_cost_is_positive_and_names_cells_that_exist)
{
    size_t checked = 0;
    for (const Vm *const *vm = built_in_vms; *vm; vm++) {
        const Schema *schema = (*vm)->schema;
        for (const Cost *cost = schema->costs; cost && cost->table; cost++, checked++) {
            bool is_metric = strcmp(cost->table, "overview") == 0;
            ck_assert_msg(has_column(schema, cost->table, cost->column) && cost->weight > 0 &&
                              (!is_metric || has_metric(schema, cost->rows)) &&
                              (!cost->when || has_metric(schema, cost->when)),
                          "%s.%s/%s/%s", schema->id, cost->table, cost->rows, cost->column);
        }
    }
    ck_assert_uint_gt(checked, 0);
}
