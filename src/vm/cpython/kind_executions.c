/* The estimate of each failure kind's executions. man/vm-engineers.md has its measured error. */
#include "kind_executions.h"

#include "uops.h"

#include <math.h>

size_t weigher_number(KindWeigher *weigher, Text name, Key key)
{
    bool is_uop = key.kind == KEY_OF_TIER_2 && text_ends(name, ".execution_count");
    if (!is_uop && key.kind != KEY_EXECUTIONS && key.kind != KEY_SUCCESS &&
        key.kind != KEY_DEFERRED && key.kind != KEY_FAILURE_KIND)
        return NAME_ABSENT;
    size_t number = names_find(&weigher->names, name);
    if (number != NAME_ABSENT || weigher->keys.count == WEIGHED_KEY_LIMIT)
        return number;
    Buffer opcode = {0};
    if (is_uop)
        uop_add_opcode_name(&opcode, key.first);
    else
        buffer_add(&opcode, key.first);
    *LIST_APPEND(weigher->keys) = (struct WeighedKey){
        key.kind, names_intern(&weigher->opcodes, buffer_text(&opcode)), NAME_ABSENT};
    buffer_release(&opcode);
    return names_intern(&weigher->names, name);
}

typedef struct {
    double executions, tier_2, successes, deferred, attempts;
    uint64_t weight; /* a whole number, so that its sum does not depend on the keys' order */
} Family;

/* A place's first dozen attempts stand for 4,096 executions, and each later one for as many again.
 * So a kind with more attempts also has more executions for each. Of the powers from 1 to 2, this
 * one came closest to a build that classifies every execution. */
static uint64_t weight_of(uint64_t attempts)
{
    double capped = fmin((double)attempts, 0x1p32);
    return (uint64_t)(16 * capped * sqrt(capped));
}

/* The executions in which the VM waited for its next attempt. An attempt is counted as two
 * executions, since the instruction is then dispatched again. */
static double waiting_executions(const Family *family, bool is_adaptive)
{
    double tier_1 = is_adaptive ? family->deferred
                                : family->executions - 2 * (family->successes + family->attempts);
    return fmax(tier_1, 0) + family->tier_2;
}

static void add_value(Family *family, KeyKind kind, uint64_t value)
{
    family->executions += kind == KEY_EXECUTIONS ? (double)value : 0;
    family->tier_2 += kind == KEY_OF_TIER_2 ? (double)value : 0;
    family->successes += kind == KEY_SUCCESS ? (double)value : 0;
    family->deferred += kind == KEY_DEFERRED && value <= INT64_MAX ? (double)value : 0;
    if (kind == KEY_FAILURE_KIND) {
        family->attempts += (double)value;
        family->weight += weight_of(value);
    }
}

static void add_estimate(KindWeigher *weigher, size_t number, uint64_t value, Counters *counters)
{
    size_t *counter = &weigher->keys.items[number].counter;
    if (*counter != NAME_ABSENT) {
        counters_add_at(counters, *counter, value);
        return;
    }
    Buffer name = {0};
    buffer_format(&name, EXECUTIONS_OF "%s", weigher->names.keys.items[number].at);
    *counter = counters_add(counters, buffer_text(&name), value, MERGE_SUM);
    buffer_release(&name);
}

void weigher_add_dump(KindWeigher *weigher, const uint64_t *values, bool is_adaptive,
                      Counters *counters)
{
    Family *families = memory_new(weigher->opcodes.keys.count, sizeof *families);
    const struct WeighedKey *keys = weigher->keys.items;
    for (size_t i = 0; i < weigher->keys.count; i++)
        add_value(&families[keys[i].opcode], keys[i].kind, values[i]);
    uint64_t attempts = 0;
    for (size_t i = 0; i < weigher->keys.count; i++) {
        if (keys[i].kind != KEY_FAILURE_KIND || values[i] == 0)
            continue;
        const Family *family = &families[keys[i].opcode];
        double share = (double)weight_of(values[i]) / (double)family->weight;
        double estimate = (double)values[i] + share * waiting_executions(family, is_adaptive);
        add_estimate(weigher, i, (uint64_t)fmin(estimate + 0.5, 0x1p63), counters);
        attempts += values[i];
    }
    if (attempts)
        counters_add(counters, text_of(WEIGHED_ATTEMPTS), attempts, MERGE_SUM);
    free(families);
}

void weigher_release(KindWeigher *weigher)
{
    names_release(&weigher->names);
    names_release(&weigher->opcodes);
    free(weigher->keys.items);
    *weigher = (KindWeigher){0};
}

void cpython_weigh_single_dump(VmData *data)
{
    Counters *counters = &data->counters;
    if (data->dumps != 1 || counters_has(counters, WEIGHED_ATTEMPTS))
        return;
    KindWeigher weigher = {0};
    uint64_t *values = memory_new(WEIGHED_KEY_LIMIT, sizeof *values);
    for (size_t i = 0; i < counters_count(counters); i++) {
        Text name = counters_name(counters, i);
        size_t number = weigher_number(&weigher, name, key_parse(name));
        if (number != NAME_ABSENT)
            values[number] = counters_value(counters, i);
    }
    const char *version = vm_data_version(data);
    weigher_add_dump(&weigher, values, version && strcmp(version, "3.11") == 0, counters);
    weigher_release(&weigher);
    free(values);
}
