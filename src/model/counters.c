/* Sets of counters: adding by name, sharing a table of names, and merging. */
#include "vmstats/model/counters.h"

#include "vmstats/base/printable.h"

#include <limits.h>

SharedNames *shared_names_new(void)
{
    SharedNames *shared = memory_new(1, sizeof *shared);
    shared->users = 1;
    return shared;
}

void shared_names_release(SharedNames *shared)
{
    while (shared && --shared->users == 0) {
        SharedNames *successor = shared->successor;
        names_release(&shared->names);
        free(shared->numbers_there.items);
        free(shared);
        shared = successor;
    }
}

static int compare_name_numbers(const void *a, const void *b)
{
    return ORDER_OF(((const Counter *)a)->name, ((const Counter *)b)->name);
}

/* A radix sort, since every repetition of a suite is sorted, and qsort() would take a fifth of the
 * time of reading it. */
static void sort_by_name_number(Counters *counters, size_t name_count)
{
    size_t count = counters_count(counters);
    Counter *from = counters->values.items;
    Counter *to = memory_resize(NULL, count, sizeof *to);
    for (unsigned shift = 0; (uint64_t)name_count >> shift; shift += CHAR_BIT) {
        size_t starts[UINT8_MAX + 2] = {0};
        for (size_t i = 0; i < count; i++)
            starts[(uint8_t)(from[i].name >> shift) + 1]++;
        for (size_t digit = 1; digit <= UINT8_MAX; digit++)
            starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < count; i++)
            to[starts[(uint8_t)(from[i].name >> shift)]++] = from[i];
        Counter *spare = from;
        from = to;
        to = spare;
    }
    counters->values.items = from;
    free(to);
}

/* Returns where to remember the numbers that the names of `from` have in `to`. */
static uint32_t *numbers_between(SharedNames *from, SharedNames *to)
{
    if (from->successor != to) {
        to->users++;
        shared_names_release(from->successor);
        from->successor = to;
        from->numbers_there.count = 0;
    }
    while (from->numbers_there.count < from->names.keys.count)
        (void)LIST_APPEND(from->numbers_there);
    return from->numbers_there.items;
}

/* Gives each counter its number in `names`. `known` may be NULL. Returns whether the numbers rise.
 */
static bool move_names(Counters *counters, Names *names, uint32_t *known)
{
    bool rising = true;
    for (size_t i = 0; i < counters_count(counters); i++) {
        Counter *counter = &counters->values.items[i];
        uint32_t unknown = 0;
        uint32_t *number = known ? &known[counter->name] : &unknown;
        if (*number == 0)
            *number = 1 + (uint32_t)names_intern(names, counters_name(counters, i));
        counter->name = *number - 1;
        rising &= i == 0 || counter[-1].name < counter->name;
    }
    if (counters->overflowed_name) {
        size_t number = names_intern(names, text_of(counters->overflowed_name));
        counters->overflowed_name = names->keys.items[number].at;
    }
    names_release(&counters->names);
    shared_names_release(counters->shared);
    counters->shared = NULL;
    return rising;
}

void counters_share(Counters *counters, SharedNames *shared)
{
    if (counters->shared != shared) {
        bool has_shared = counters->shared && counters_count(counters);
        if (!move_names(counters, &shared->names,
                        has_shared ? numbers_between(counters->shared, shared) : NULL))
            sort_by_name_number(counters, shared->names.keys.count);
        counters->shared = shared;
        shared->users++;
    }
    counters->values.capacity = counters_count(counters);
    counters->values.items =
        memory_resize(counters->values.items, counters_count(counters), sizeof(Counter));
}

static void stop_sharing(Counters *counters)
{
    Names own = {0};
    move_names(counters, &own, NULL);
    counters->names = own;
}

size_t counters_find(const Counters *counters, Text name)
{
    if (!counters->shared)
        return names_find(&counters->names, name);
    const Counter *all = counters->values.items;
    Counter wanted = {.name = (uint32_t)names_find(&counters->shared->names, name)};
    const Counter *found =
        all ? bsearch(&wanted, all, counters_count(counters), sizeof *all, compare_name_numbers)
            : NULL;
    return found ? (size_t)(found - all) : NAME_ABSENT;
}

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
    if (counters->shared)
        stop_sharing(counters);
    if (counters_count(counters) >= COUNTER_LIMIT && !names_has(&counters->names, name)) {
        counters->full = true;
        return NAME_ABSENT;
    }
    size_t number = names_intern(&counters->names, name);
    if (number == counters_count(counters))
        *LIST_APPEND(counters->values) = (Counter){value, rule, (uint32_t)number};
    else
        counters_add_at(counters, number, value);
    return number;
}

static bool has_printable_fields(Text name)
{
    bool is_printable = true;
    while (name.size && is_printable)
        is_printable = text_is_printable(text_take_field(&name, '\t'));
    return is_printable;
}

size_t counters_add(Counters *counters, Text name, uint64_t value, MergeRule rule)
{
    size_t number = counters_find(counters, name);
    if (number != NAME_ABSENT) {
        counters_add_at(counters, number, value);
        return number;
    }
    if (has_printable_fields(name))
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
    size_t size = count;
    for (size_t i = 0; i < count; i++)
        size += fields[i].size;
    char short_name[256];
    char *name = size <= sizeof short_name ? short_name : memory_new(size, 1);
    char *end = name;
    for (size_t i = 0; i < count; i++) {
        if (fields[i].size)
            memcpy(end, fields[i].at, fields[i].size);
        end += fields[i].size;
        *end++ = '\t';
    }
    counters_add(counters, (Text){name, size - 1}, value, rule);
    if (name != short_name)
        free(name);
}

uint64_t counters_get(const Counters *counters, const char *name)
{
    size_t number = counters_find(counters, text_of(name));
    return number == NAME_ABSENT ? 0 : counters_value(counters, number);
}

bool counters_has(const Counters *counters, const char *name)
{
    return counters_find(counters, text_of(name)) != NAME_ABSENT;
}

typedef struct {
    const char *name;
    size_t number;
} NumberedName;

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const NumberedName *)a)->name, ((const NumberedName *)b)->name);
}

size_t *counters_sorted(const Counters *counters)
{
    size_t count = counters_count(counters);
    NumberedName *names = memory_new(count, sizeof *names);
    for (size_t i = 0; i < count; i++)
        names[i] = (NumberedName){counters_name(counters, i).at, i};
    list_sort(names, count, sizeof *names, compare_names);

    size_t *numbers = memory_new(count, sizeof *numbers);
    for (size_t i = 0; i < count; i++)
        numbers[i] = names[i].number;
    free(names);
    return numbers;
}

/* The position of the first counter from `start` on whose name's number is not below `name`. It is
 * mostly a few steps away, so the steps start small and double. */
static size_t seek(const Counters *counters, size_t start, uint32_t name)
{
    const Counter *all = counters->values.items;
    size_t count = counters_count(counters);
    /* A sum of many sets has nearly every name, which tells where each is. */
    size_t guess =
        start < count && all[start].name <= name ? start + (name - all[start].name) : count;
    if (guess < count && all[guess].name == name)
        return guess;
    for (size_t step = 1; start < count && all[start].name < name;) {
        if (start + step < count && all[start + step].name <= name) {
            start += step;
            step *= 2;
        } else if (step > 1) {
            step = 1;
        } else {
            start++;
        }
    }
    return start;
}

/* Both sets are in the order of one table. New counters are put in from the back, so that only
 * those behind them move. */
static void merge_shared(Counters *into, const Counters *from)
{
    LIST(Counter) added = {0};
    for (size_t i = 0, at = 0; i < counters_count(from); i++) {
        const Counter *counter = &from->values.items[i];
        at = seek(into, at, counter->name);
        if (at < counters_count(into) && into->values.items[at].name == counter->name)
            counters_add_at(into, at++, counter->value);
        else
            *LIST_APPEND(added) = *counter;
    }
    size_t old = counters_count(into);
    for (size_t i = 0; i < added.count; i++)
        (void)LIST_APPEND(into->values);
    for (Counter *all = into->values.items; added.count;) {
        size_t last = old + added.count - 1;
        bool old_is_last = old > 0 && all[old - 1].name > added.items[added.count - 1].name;
        all[last] = old_is_last ? all[--old] : added.items[--added.count];
    }
    free(added.items);
    into->full |= counters_count(into) > COUNTER_LIMIT;
    if (from->overflowed_name)
        mark_overflow(into, from->overflowed_name);
}

static void merge_unpacked(Counters *into, const Counters *from)
{
    into->full |= from->full;
    into->overflowed |= from->overflowed;
    if (from->shared && counters_count(into) == 0)
        counters_share(into, from->shared);
    if (from->shared && from->shared == into->shared) {
        merge_shared(into, from);
        return;
    }
    for (size_t i = 0; i < counters_count(from); i++) {
        Text name = counters_name(from, i);
        size_t number =
            add_printable(into, name, counters_value(from, i), from->values.items[i].rule);
        if (name.at == from->overflowed_name && number != NAME_ABSENT)
            mark_overflow(into, counters_name(into, number).at);
    }
}

void counters_merge(Counters *into, const Counters *from)
{
    Counters unpacked = from->packed ? counters_unpacked(from) : (Counters){0};
    counters_unpack(into);
    merge_unpacked(into, from->packed ? &unpacked : from);
    counters_release(&unpacked);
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
    shared_names_release(counters->shared);
    free(counters->values.items);
    free(counters->packed);
    *counters = (Counters){0};
}
