/* Reads a JSON file of sums, and fits what it holds to the command in hand. */
#include "sums_file.h"

#include "vmstats/profile/timings.h"

enum { JSON_LIMIT = 256 << 20 };

bool sums_file_read(Stream *stream, uint64_t size, Buffer *text)
{
    size_t limit =
        text_find(stream_peek(stream), "\"" REPORT_FORMAT "\"") ? SIZE_MAX / 2 : JSON_LIMIT;
    if (size > limit || !stream_read_all(stream, limit, text))
        error_set(
            stream->error,
            "%s: more than 256 MiB of JSON, which is the limit; check that it is the right file",
            stream->name);
    return !stream->error->failed;
}

static bool has_repetitions_that_add_up(const Run *run)
{
    for (size_t i = 1; i < run->repetitions.count; i++) {
        const Repetition *repetition = run->repetitions.items[i];
        if (!run_starts_part(run, i) && repetition->name && !repetition_is_timing(repetition) &&
            !repetition_is_timing(run->repetitions.items[i - 1]))
            return true;
    }
    return false;
}

static void adapt_data(VmData *data, int version, InputPosition position,
                       const Gathering *gathering, Error *error)
{
    const Vm *vm = registry_find(gathering->registry, data->vm);
    if (vm && vm->migrate && (version == 1 || (version > 1 && version <= vm->last_migrated))) {
        Counters own = {0};
        for (size_t i = 0; i < counters_count(&data->counters); i++)
            counters_add(&own, counters_name(&data->counters, i),
                         counters_value(&data->counters, i), data->counters.values.items[i].rule);
        counters_release(&data->counters);
        data->counters = own;
        vm->migrate(data);
    } else if (!vm && gathering->only_registered) {
        data->dumps = 0;
        counters_release(&data->counters);
    } else if (!vm && !data->description) {
        error_set(error,
                  "%s: this saved run holds counters of `%s`, a VM that this release does not "
                  "know; upgrade vmstats",
                  position.file, data->vm);
    }
}

/* Each part has a copy, in case it alone is asked for. Otherwise one is enough. */
static void drop_repeated_symbols(const Run *loaded)
{
    Names vms = {0};
    for (size_t i = 0; i < loaded->repetitions.count; i++) {
        const Repetition *repetition = loaded->repetitions.items[i];
        for (size_t at = 0; at < repetition->vms.count; at++) {
            VmData *data = repetition->vms.items[at];
            if (names_has(&vms, text_of(data->vm)))
                symbols_release(&data->symbols);
            else if (data->symbols.rank != SYMBOLS_NONE)
                names_intern(&vms, text_of(data->vm));
        }
    }
    names_release(&vms);
}

/* So that the first repetitions of two files in one folder do not add up. */
static void name_repetitions_by_file(const Run *loaded, const char *file, bool compares)
{
    for (size_t i = 0; i < loaded->repetitions.count; i++) {
        Repetition *repetition = loaded->repetitions.items[i];
        if (!repetition->name || !(compares || repetition_is_timing(repetition)))
            continue;
        Buffer name = {0};
        buffer_format(&name, "%s/%s", file, repetition->name);
        free(repetition->name);
        repetition->name = buffer_detach(&name);
    }
}

bool sums_file_adapt(Run *loaded, InputPosition position, const Gathering *gathering, Error *error)
{
    name_repetitions_by_file(loaded, position.file, gathering->compares);
    if (!gathering->compares && !gathering->repeats && has_repetitions_that_add_up(loaded))
        warnings_add(&loaded->warnings, position,
                     "the repetitions of this saved run are added up; give --repeats for medians");
    for (size_t i = 0; i < loaded->repetitions.count; i++) {
        const Repetition *repetition = loaded->repetitions.items[i];
        for (size_t at = 0; at < repetition->vms.count; at++)
            adapt_data(repetition->vms.items[at], loaded->saved_version, position, gathering,
                       error);
    }
    if (loaded->saved_version && gathering->part_globs.count == 0)
        drop_repeated_symbols(loaded);
    return !error->failed;
}
