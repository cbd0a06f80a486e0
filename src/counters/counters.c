#include "vmstats/counters.h"

#include "vmstats/base/printable.h"

static void mark_overflow(Counters *counters, const char *name)
{
    counters->overflowed = true;
    if (!counters->overflowed_name || strcmp(name, counters->overflowed_name) < 0)
        counters->overflowed_name = name;
}

void counters_add_at(Counters *counters, size_t number, uint64_t value)
{
    Counter *counter = &counters->values.items[number];
    if (counter->rule == MERGE_MAX)
        counter->value = value > counter->value ? value : counter->value;
    else if (counter->rule == MERGE_MIN)
        counter->value = value < counter->value ? value : counter->value;
    else if (__builtin_add_overflow(counter->value, value, &counter->value) &&
             counter->rule == MERGE_SUM)
        mark_overflow(counters, counters_name(counters, number).at);
}

static size_t add_printable(Counters *counters, Text name, uint64_t value, MergeRule rule)
{
    if (counters_count(counters) >= COUNTER_LIMIT && !names_has(&counters->names, name)) {
        counters->full = true;
        return NAME_ABSENT;
    }
    size_t number = names_intern(&counters->names, name);
    if (number == counters_count(counters))
        *LIST_APPEND(counters->values) = (Counter){value, rule};
    else
        counters_add_at(counters, number, value);
    return number;
}

size_t counters_add(Counters *counters, Text name, uint64_t value, MergeRule rule)
{
    size_t number = names_find(&counters->names, name);
    if (number != NAME_ABSENT) {
        counters_add_at(counters, number, value);
        return number;
    }
    if (text_is_printable(name))
        return add_printable(counters, name, value, rule);
    Buffer printable = {0};
    buffer_add_printable(&printable, name, "\t");
    number = add_printable(counters, buffer_text(&printable), value, rule);
    buffer_release(&printable);
    return number;
}

void counters_add_fields(Counters *counters, const Text *fields, size_t count, uint64_t value,
                         MergeRule rule)
{
    Buffer name = {0};
    for (size_t i = 0; i < count; i++) {
        buffer_add_string(&name, i ? "\t" : "");
        buffer_add(&name, fields[i]);
    }
    counters_add(counters, buffer_text(&name), value, rule);
    buffer_release(&name);
}

uint64_t counters_get(const Counters *counters, const char *name)
{
    size_t number = names_find(&counters->names, text_of(name));
    return number == NAME_ABSENT ? 0 : counters_value(counters, number);
}

bool counters_has(const Counters *counters, const char *name)
{
    return names_has(&counters->names, text_of(name));
}

static int compare_names(const void *a, const void *b)
{
    return strcmp((*(const Text *const *)a)->at, (*(const Text *const *)b)->at);
}

size_t *counters_sorted(const Counters *counters)
{
    size_t count = counters_count(counters);
    const Text **names = memory_new(count, sizeof *names);
    for (size_t i = 0; i < count; i++)
        names[i] = &counters->names.keys.items[i];
    list_sort(names, count, sizeof *names, compare_names);

    size_t *numbers = memory_new(count, sizeof *numbers);
    for (size_t i = 0; i < count; i++)
        numbers[i] = (size_t)(names[i] - counters->names.keys.items);
    free(names);
    return numbers;
}

void counters_merge(Counters *into, const Counters *from)
{
    into->full |= from->full;
    into->overflowed |= from->overflowed;
    for (size_t i = 0; i < counters_count(from); i++) {
        const Counter *counter = &from->values.items[i];
        Text name = counters_name(from, i);
        size_t number = add_printable(into, name, counter->value, counter->rule);
        if (name.at == from->overflowed_name && number != NAME_ABSENT)
            mark_overflow(into, counters_name(into, number).at);
    }
}

bool counters_check(const Counters *counters, const char *where, Error *error)
{
    if (counters->full)
        return error_set(error,
                         "%s: more than 4 million distinct counters, which is the limit; "
                         "check that this is a VM's own output",
                         where);
    if (counters->overflowed)
        return error_set(error,
                         "%s: the sum of %s overflows 64 bits; look for a damaged value, "
                         "or add up fewer dumps",
                         where, counters->overflowed_name ? counters->overflowed_name : "a figure");
    return true;
}

void counters_release(Counters *counters)
{
    names_release(&counters->names);
    free(counters->values.items);
    *counters = (Counters){0};
}
