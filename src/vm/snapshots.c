/* Decides which of a process's dumps count. A dump may include the one before it, or follow a reset
 * of the counters, and nothing says which. So an earlier dump is dropped only if no count has
 * fallen since. */
#include "vmstats/vm/framing.h"

#include "vmstats/base/printable.h"
#include "vmstats/vm/vm.h"

#include <inttypes.h>

enum { MOST_PROCESSES = 1024 };

/* Whether `later` can be the same counts read again: each sum that both have is as large in it. */
static bool goes_on_from(const Counters *earlier, const Counters *later)
{
    size_t shared = 0;
    for (size_t i = 0; i < counters_count(earlier); i++) {
        size_t other = counters_find(later, counters_name(earlier, i));
        if (other == NAME_ABSENT || earlier->values.items[i].rule != MERGE_SUM)
            continue;
        if (counters_value(later, other) < counters_value(earlier, i))
            return false;
        shared++;
    }
    return shared > 0;
}

static bool may_be_one_process(const Dump *earlier, const Dump *later)
{
    return earlier->pid == later->pid || later->pid == PID_UNKNOWN ||
           (earlier->pid == PID_UNKNOWN && !later->is_final);
}

static void list_dump(VmData *data, const Dump *dump, bool is_used)
{
    Buffer name = {0};
    Buffer file = {0};
    file_name_add(&file, text_of(dump->position.file), NULL);
    buffer_format(&name, DUMP_FIELD "\t%06zu ", dump->position.input);
    buffer_add_printable(&name, buffer_text(&file), "");
    buffer_release(&file);
    buffer_format(&name, " %012" PRIu64 " %06zu\t", dump->position.line, dump->sequence);
    if (dump->pid != PID_UNKNOWN)
        buffer_format(&name, "%" PRId64, dump->pid);
    buffer_format(&name, "\t%s\t%d", dump->reason, is_used);
    counters_add(&data->counters, buffer_text(&name), 1, MERGE_SUM);
    buffer_release(&name);
}

bool listed_dump_parse(Text counter, ListedDump *dump)
{
    if (!text_take(&counter, DUMP_FIELD "\t"))
        return false;
    text_take_field(&counter, '\t');
    uint64_t pid = 0;
    bool has_pid = text_to_number(text_take_field(&counter, '\t'), &pid) && pid <= INT64_MAX;
    dump->pid = has_pid ? (int64_t)pid : PID_UNKNOWN;
    dump->reason = text_take_field(&counter, '\t');
    dump->is_used = text_is(counter, "1");
    return true;
}

static void retire(Reader *reader, Dump *dump, bool is_used)
{
    if (is_used) {
        counters_merge(&reader->data->counters, &dump->counters);
        reader->data->dumps++;
    }
    if (dump->reason)
        list_dump(reader->data, dump, is_used);
    free(dump->reason);
    counters_release(&dump->counters);
}

static Dump take_out(Snapshots *snapshots, size_t at)
{
    Dump *dumps = snapshots->latest.items;
    Dump dump = dumps[at];
    memmove(dumps + at, dumps + at + 1, (--snapshots->latest.count - at) * sizeof dump);
    return dump;
}

static void hand_down(const Counters *earlier, Counters *later)
{
    for (size_t i = 0; i < counters_count(earlier); i++) {
        Counter counter = earlier->values.items[i];
        if (counters_find(later, counters_name(earlier, i)) == NAME_ABSENT)
            counters_add(later, counters_name(earlier, i), counter.value, counter.rule);
    }
}

/* The newest snapshot that the dump includes; else the newest that may be of its process. */
static size_t find_earlier(const Snapshots *snapshots, const Dump *dump, bool *is_included)
{
    size_t found = NAME_ABSENT;
    for (size_t at = snapshots->latest.count; at-- > 0 && !*is_included;) {
        const Dump *earlier = &snapshots->latest.items[at];
        if (!may_be_one_process(earlier, dump))
            continue;
        *is_included = goes_on_from(&earlier->counters, &dump->counters);
        if (*is_included || found == NAME_ABSENT)
            found = at;
    }
    return found;
}

static void check_pid(Snapshots *snapshots, Reader *reader, const Dump *dump)
{
    if (dump->pid == PID_UNKNOWN || reader->is_recorded) /* there, a fork resets its counts */
        return;
    if (!snapshots->has_pid)
        snapshots->first_pid = dump->pid;
    snapshots->has_pid = true;
    if (dump->pid != snapshots->first_pid)
        warnings_add(
            reader->warnings, dump->position,
            "dumps of several processes are added up; outside `record`, a forked child repeats its "
            "parent's counts, so the sum may overstate");
}

void snapshots_add(Snapshots *snapshots, Reader *reader, Dump dump)
{
    dump.sequence = snapshots->count++;
    check_pid(snapshots, reader, &dump);
    bool is_included = false;
    size_t at = find_earlier(snapshots, &dump, &is_included);
    if (at != NAME_ABSENT && !is_included)
        warnings_add(reader->warnings, dump.position,
                     "counts fell after a %s snapshot, so a reset or another process is "
                     "assumed and both are added; the sum overstates otherwise",
                     reader->vm->schema->name);
    if (at == NAME_ABSENT && snapshots->latest.count == MOST_PROCESSES)
        at = 0;
    if (at != NAME_ABSENT) {
        Dump earlier = take_out(snapshots, at);
        if (is_included && earlier.hands_down)
            hand_down(&earlier.counters, &dump.counters);
        retire(reader, &earlier, !is_included);
    }
    if (dump.is_final)
        retire(reader, &dump, true);
    else
        *LIST_APPEND(snapshots->latest) = dump;
}

void snapshots_finish(Snapshots *snapshots, Reader *reader)
{
    for (size_t i = 0; i < snapshots->latest.count; i++)
        retire(reader, &snapshots->latest.items[i], true);
    free(snapshots->latest.items);
    *snapshots = (Snapshots){0};
}
