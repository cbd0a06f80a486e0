/* Version 1 of saved runs. It has no "version", "tags", "description", "names", gaps or profile,
 * and a VM's entry in a sample is
 *
 *   {"dumps", RULE: {NAME: VALUE}, "list": [{"pid", "reason", "used"}]}
 *
 * Where a VM has renamed its counters since, its own `migrate` follows: see vm.h. */
#include "format.h"
#include "vmstats/base/printable.h"

static bool read_values(json_t *entry, Counters *counters)
{
    for (MergeRule rule = 0; rule < MERGE_RULE_COUNT; rule++) {
        json_t *values = json_object_get(entry, rule_names[rule]);
        if (!json_is_object(values))
            return false;
        for (void *at = json_object_iter(values); at; at = json_object_iter_next(values, at)) {
            uint64_t count = 0;
            if (!count_from_json(json_object_iter_value(at), &count))
                return false;
            counters_add(counters, text_of(json_object_iter_key(at)), count, rule);
        }
    }
    return true;
}

/* Each of Ruby's dumps is now a counter, named as in framing.h. */
static bool read_listed_dump(json_t *dump, InputPosition position, size_t number,
                             Counters *counters)
{
    json_int_t pid = 0;
    char *reason = NULL;
    int used = 0;
    if (json_unpack(dump, "{s:I, s:s, s:b}", "pid", &pid, "reason", &reason, "used", &used) != 0 ||
        !text_is_printable(text_of(reason)))
        return false;
    Buffer name = {0};
    buffer_format(&name, "dump\t%06zu %s %06zu\t", position.input, position.file, number);
    if (pid >= 0)
        buffer_format(&name, "%lld", (long long)pid);
    buffer_format(&name, "\t%s\t%d", reason, used);
    counters_add(counters, buffer_text(&name), 1, MERGE_SUM);
    buffer_release(&name);
    return true;
}

bool saved_v1_read(json_t *entry, InputPosition position, size_t *listed, Counters *counters)
{
    json_t *list = json_object_get(entry, "list");
    bool valid = json_is_array(list) && read_values(entry, counters);
    for (size_t i = 0; valid && i < json_array_size(list); i++)
        valid = read_listed_dump(json_array_get(list, i), position, (*listed)++, counters);
    return valid;
}
