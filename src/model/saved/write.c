/* Writes a saved run, in the layout that format.h gives. */
#include "format.h"
#include "vmstats/base/printable.h"

#include <inttypes.h>

json_t *count_to_json(uint64_t count)
{
    return count <= INT64_MAX ? json_integer((json_int_t)count) : json_sprintf("%" PRIu64, count);
}

static int append(const char *bytes, size_t size, void *buffer)
{
    buffer_add(buffer, (Text){bytes, size});
    return 0;
}

/* Takes the reference. A # only occurs in strings, where an escape is harmless. */
static void add_dumped(Buffer *into, const char *before, json_t *value, size_t flags)
{
    Buffer text = {0};
    json_dump_callback(memory_require(value), append, &text, JSON_COMPACT | flags);
    buffer_add_string(into, before);
    buffer_add_without_ci_commands(into, buffer_text(&text), "\\u005b");
    buffer_release(&text);
    json_decref(value);
}

static void add_json(Buffer *into, const char *before, json_t *value)
{
    add_dumped(into, before, value, JSON_ENCODE_ANY);
}

/* Adds an object without its braces. */
static void add_members(Buffer *into, const char *before, json_t *object)
{
    add_dumped(into, before, object, JSON_EMBED);
}

enum { LONGEST_NUMBER = sizeof "18446744073709551615" };

/* Writes before `start`, and returns the new start. A suite has millions of values, and printf() or
 * jansson would take most of the time. */
static char *prepend_number(char *start, uint64_t number)
{
    enum { BASE = 10 };
    do
        *--start = (char)('0' + number % BASE);
    while (number /= BASE);
    return start;
}

/* Also numbers the names in `order`, as they are written. */
static json_t *names_of(const Counters *total, SharedNames *order)
{
    json_t *json = json_object();
    size_t *sorted = counters_sorted(total);
    for (MergeRule rule = 0; rule < MERGE_RULE_COUNT; rule++) {
        json_t *names = json_array();
        for (size_t i = 0; i < counters_count(total); i++) {
            if (total->values.items[sorted[i]].rule != rule)
                continue;
            Text name = counters_name(total, sorted[i]);
            names_intern(&order->names, name);
            json_array_append_new(names, json_stringn(name.at, name.size));
        }
        json_object_set_new(json, rule_names[rule], names);
    }
    free(sorted);
    return json;
}

static void add_values(Buffer *into, const Counters *counters, SharedNames *order)
{
    Counters copy = counters->packed ? counters_unpacked(counters) : (Counters){0};
    if (!counters->packed)
        counters_merge(&copy, counters);
    counters_share(&copy, order);
    enum { MOST_PER_COUNTER = 2 * LONGEST_NUMBER + 1 };
    char *text = memory_resize(NULL, counters_count(&copy), MOST_PER_COUNTER);
    char *end = text + counters_count(&copy) * MOST_PER_COUNTER;
    char *start = end;
    for (size_t i = counters_count(&copy); i-- > 0;) {
        const Counter *counter = &copy.values.items[i];
        uint32_t skipped = counter->name - (i ? counter[-1].name + 1 : 0);
        start = prepend_number(start, counter->value);
        if (skipped) {
            *--start = ' ';
            start = prepend_number(start, skipped);
            *--start = '+';
        }
        if (i)
            *--start = ' ';
    }
    buffer_add_string(into, SAVED_VALUES_START);
    buffer_add(into, text_between(start, end));
    buffer_add_string(into, "\"");
    free(text);
    counters_release(&copy);
}

/* NULL if there are none. */
static json_t *gaps_of(const Gaps *gaps)
{
    json_t *json = counters_count(gaps) ? json_object() : NULL;
    size_t *sorted = counters_sorted(gaps);
    for (size_t i = 0; i < counters_count(gaps); i++)
        json_object_set_new(json, counters_name(gaps, sorted[i]).at,
                            count_to_json(counters_value(gaps, sorted[i])));
    free(sorted);
    return json;
}

static void add_record(Buffer *into, const VmData *data, SharedNames *order, Places *functions)
{
    add_members(into, "{",
                json_pack("{s:o, s:o*, s:o*}", "dumps", count_to_json(data->dumps), "gaps",
                          gaps_of(&data->gaps), "calls",
                          saved_calls_of(&data->profile, functions)));
    add_values(into, &data->counters, order);
    buffer_add_string(into, "}");
}

/* `orders` goes with the records of the total. */
static void add_repetition(Buffer *into, const Repetition *repetition, size_t position,
                           const Repetition *total, SharedNames *const *orders, Places *functions)
{
    add_members(into, "{",
                json_pack("{s:s?, s:o?}", "part", repetition->part, "repetition",
                          repetition->name ? count_to_json(position) : NULL));
    buffer_add_string(into, ",\"vms\":{");
    for (size_t i = 0, added = 0; i < total->vms.count; i++) {
        const VmData *data = repetition_find(repetition, total->vms.items[i]->vm);
        if (!data)
            continue;
        add_json(into, added++ ? "," : "", json_string(data->vm));
        buffer_add_string(into, ":");
        add_record(into, data, orders[i], functions);
    }
    buffer_add_string(into, "}}");
}

static json_t *vm_of(const VmData *total, SharedNames *order)
{
    const Symbols *symbols = &total->symbols;
    json_t *json = NULL;
    if (symbols->rank != SYMBOLS_NONE)
        json = json_pack("{s:s, s:s, s:b, s:s}", "rank", rank_names[symbols->rank], "origin",
                         symbols->origin, "disputed", symbols->disputed, "text", symbols->text);
    return json_pack("{s:s?, s:s*, s:o?, s:s*, s:o}", "version",
                     total->layouts.count ? vm_data_version(total) : NULL, "versions",
                     total->versions, "symbols", json, "description", total->description, "names",
                     names_of(&total->counters, order));
}

static json_t *tags_of(const Run *run)
{
    json_t *json = json_object();
    for (size_t i = 0; i < run->tags.count; i++)
        json_object_set_new(json, run->tags.items[i].name.at,
                            json_string(run->tags.items[i].value.at));
    return json;
}

static json_t *warnings_of(const Warnings *warnings)
{
    json_t *json = json_array();
    Warning *sorted = warnings_sorted(warnings);
    for (const Warning *warning = sorted; warning < sorted + warnings->list.count; warning++)
        json_array_append_new(json, json_pack("{s:s, s:s?, s:I, s:I}", "text", warning->text,
                                              "file", warning->first.file, "line",
                                              (json_int_t)warning->first.line, "count",
                                              (json_int_t)warning->count));
    free(sorted);
    return json;
}

void saved_run_add_json(const Run *run, Buffer *into)
{
    const Repetition *total = run->total;
    SharedNames **orders = memory_new(total->vms.count, sizeof *orders);
    Places functions = {0};
    json_t *vms = json_object();
    for (size_t i = 0; i < total->vms.count; i++) {
        const VmData *data = total->vms.items[i];
        orders[i] = shared_names_new();
        if (data->dumps)
            json_object_set_new(vms, data->vm, vm_of(data, orders[i]));
    }
    buffer_format(into, "{\n  \"version\": %d", SAVED_RUN_VERSION);
    add_json(into, ",\n  \"tags\": ", tags_of(run));
    add_json(into, ",\n  \"warnings\": ", warnings_of(&run->warnings));
    add_json(into, ",\n  \"vms\": ", vms);
    const VmData *time = repetition_find(total, TIME_VM);
    if (time) {
        add_json(into, ",\n  \"files\": ", saved_files_of(&time->profile.places));
        add_json(into,
                 ",\n  \"functions\": ", saved_functions_of(&time->profile.places, &functions));
    }
    buffer_add_string(into, "," SAVED_SAMPLES_START);
    for (size_t i = 0, position = 0; i < run->repetitions.count; i++) {
        position = run_starts_part(run, i) ? 1 : position + 1;
        buffer_add_string(into, i ? ",\n   " : "\n   ");
        add_repetition(into, run->repetitions.items[i], position, total, orders, &functions);
    }
    buffer_add_string(into, "\n  ]\n }");
    for (size_t i = 0; i < total->vms.count; i++)
        shared_names_release(orders[i]);
    free(orders);
    places_release(&functions);
}
