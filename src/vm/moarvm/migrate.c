/* Migrates MoarVM's counters from saved runs of version 1. Those name a frame by its key, "name
 * (file)" or "<anon> (file:line)", and have a counter "place KEY FILE" for each. */
#include "tables.h"

void moarvm_migrate(VmData *data)
{
    Counters *counters = &data->counters;
    Names keys = {0};
    Arena arena = {0};
    Strings frames = {0}; /* for each key, its fields */
    for (size_t i = 0; i < counters_count(counters); i++) {
        Text file = counters_name(counters, i);
        if (!text_take(&file, "place\t"))
            continue;
        Text key = text_take_field(&file, '\t');
        Text function = key;
        Text line = text_of("");
        text_split_last(key, arena_format(&arena, " (%.*s", TEXT_ARGS(file)), &function, &line);
        text_take(&line, ":");
        text_take_suffix(&line, ")");
        if (names_intern(&keys, key) == frames.count)
            *LIST_APPEND(frames) = arena_format(&arena, "%.*s\t%.*s\t%.*s", TEXT_ARGS(function),
                                                TEXT_ARGS(file), TEXT_ARGS(line));
    }
    Counters migrated = {0};
    Buffer name = {0};
    for (size_t i = 0; i < counters_count(counters); i++) {
        Text rest = counters_name(counters, i);
        Text table = text_take_field(&rest, '\t');
        Text key = text_take_field(&rest, '\t');
        size_t frame = text_is(table, "files") ? NAME_ABSENT : names_find(&keys, key);
        buffer_truncate(&name, 0);
        if (frame >= frames.count)
            buffer_add(&name, counters_name(counters, i));
        else if (text_is(table, "place"))
            buffer_format(&name, "place\t%s", frames.items[frame]);
        else
            buffer_format(&name, "%.*s\t%s\t%.*s", TEXT_ARGS(table), frames.items[frame],
                          TEXT_ARGS(rest));
        Counter counter = counters->values.items[i];
        counters_add(&migrated, buffer_text(&name), counter.value, counter.rule);
    }
    counters_release(counters);
    *counters = migrated;
    buffer_release(&name);
    free(frames.items);
    arena_release(&arena);
    names_release(&keys);
}
