/* Saved runs. Released files must open in every later release: see man/json.md before a change. */
#include "vmstats/counters.h"

#include "vmstats/base/printable.h"

#include <inttypes.h>
#include <stdio.h>

static const char *const rule_names[MERGE_RULE_COUNT] = {
    [MERGE_SUM] = "sum", [MERGE_MAX] = "max", [MERGE_MIN] = "min", [MERGE_WRAP] = "wrap"};

static const char *const rank_names[] = {[SYMBOLS_NONE] = "none",
                                         [SYMBOLS_BUILT_IN] = "built-in",
                                         [SYMBOLS_FROM_INPUT] = "input",
                                         [SYMBOLS_GIVEN] = "given"};

json_t *count_to_json(uint64_t count)
{
    return count <= INT64_MAX ? json_integer((json_int_t)count) : json_sprintf("%" PRIu64, count);
}

bool count_from_json(const json_t *json, uint64_t *count)
{
    if (json_is_string(json))
        return text_to_number(text_of(json_string_value(json)), count);
    *count = (uint64_t)json_integer_value(json);
    return json_is_integer(json) && json_integer_value(json) >= 0;
}

/* ---- Writing ---- */

static json_t *write_record(const Record *record)
{
    json_t *json = json_pack("{s:o}", "dumps", count_to_json(record->dumps));
    const Counters *counters = &record->counters;
    size_t *order = counters_sorted(counters);
    for (MergeRule rule = 0; rule < MERGE_RULE_COUNT; rule++) {
        json_t *values = json_object();
        for (size_t i = 0; i < counters_count(counters); i++) {
            if (counters->values.items[order[i]].rule == rule)
                json_object_set_new(values, counters_name(counters, order[i]).at,
                                    count_to_json(counters_value(counters, order[i])));
        }
        json_object_set_new(json, rule_names[rule], values);
    }
    free(order);

    json_t *list = json_array();
    for (size_t i = 0; i < record->notes.count; i++) {
        const DumpNote *note = &record->notes.items[i];
        json_array_append_new(list, json_pack("{s:I, s:s, s:b}", "pid", (json_int_t)note->pid,
                                              "reason", note->reason, "used", note->used));
    }
    json_object_set_new(json, "list", list);
    return json;
}

static json_t *write_sample(const Sample *sample, size_t repetition)
{
    json_t *records = json_object();
    for (size_t i = 0; i < sample->records.count; i++) {
        const Record *record = sample->records.items[i];
        if (record->dumps)
            json_object_set_new(records, record->vm, write_record(record));
    }
    return json_pack("{s:s?, s:o?, s:o}", "part", sample->part, "repetition",
                     sample->repetition ? count_to_json(repetition) : NULL, "vms", records);
}

static json_t *write_vm(const Record *total)
{
    const Symbols *symbols = &total->symbols;
    json_t *names = NULL;
    if (symbols->rank != SYMBOLS_NONE)
        names = json_pack("{s:s, s:s, s:b, s:s}", "rank", rank_names[symbols->rank], "origin",
                          symbols->origin, "disputed", symbols->disputed, "text", symbols->text);
    return json_pack("{s:s?, s:o?}", "version", record_version(total), "symbols", names);
}

static json_t *write_warnings(const Warnings *warnings)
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

json_t *saved_run_write(const Run *run)
{
    json_t *vms = json_object();
    for (size_t i = 0; i < run->total->records.count; i++) {
        const Record *record = run->total->records.items[i];
        if (record->dumps)
            json_object_set_new(vms, record->vm, write_vm(record));
    }
    json_t *samples = json_array();
    size_t repetition = 0;
    for (size_t i = 0; i < run->samples.count; i++) {
        repetition = run_starts_part(run, i) ? 1 : repetition + 1;
        json_array_append_new(samples, write_sample(run->samples.items[i], repetition));
    }
    return json_pack("{s:o, s:o, s:o}", "vms", vms, "samples", samples, "warnings",
                     write_warnings(&run->warnings));
}

/* ---- Reading. Each function returns false if its part is not as it was written. ---- */

typedef struct {
    Place place;
    const char *(*find_vm)(const char *id);
    json_t *vms;
    size_t notes_read;
    Error *error;
} Loader;

static bool is_printable(const char *string)
{
    return !string || text_is_printable(text_of(string));
}

/* A member that holds a printable string, or null. */
static bool read_name(const json_t *json, const char **name)
{
    *name = json_string_value(json);
    return (*name || json_is_null(json)) && is_printable(*name);
}

static bool read_counters(json_t *json, Counters *counters)
{
    for (MergeRule rule = 0; rule < MERGE_RULE_COUNT; rule++) {
        json_t *values = json_object_get(json, rule_names[rule]);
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

static bool read_notes(Loader *loader, json_t *list, Record *record)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_int_t pid = 0;
        char *reason = NULL;
        int used = 0;
        if (json_unpack(json_array_get(list, i), "{s:I, s:s, s:b}", "pid", &pid, "reason", &reason,
                        "used", &used) != 0 ||
            !is_printable(reason))
            return false;
        record_add_note(record, (DumpNote){loader->place, loader->notes_read++, pid, reason, used});
    }
    return json_is_array(list);
}

static bool read_symbols(json_t *json, Record *record)
{
    if (json_is_null(json))
        return true;
    Symbols symbols = {0};
    const char *rank = NULL;
    int disputed = 0;
    if (json_unpack(json, "{s:s, s:s, s:b, s:s}", "rank", &rank, "origin", &symbols.origin,
                    "disputed", &disputed, "text", &symbols.text) != 0 ||
        !is_printable(symbols.origin))
        return false;
    symbols.disputed = disputed;
    for (size_t i = 0; i < COUNT_OF(rank_names); i++) {
        if (strcmp(rank, rank_names[i]) == 0)
            symbols.rank = (SymbolsRank)i;
    }
    symbols_merge(&record->symbols, &symbols);
    return symbols.rank != SYMBOLS_NONE;
}

static bool read_record(Loader *loader, const char *id, json_t *json, Sample *sample)
{
    const char *vm = loader->find_vm(id);
    if (!vm)
        return error_set(loader->error,
                         "%s: this saved run holds counters of `%s`, a VM that this release does "
                         "not know; upgrade vmstats",
                         loader->place.file, id);
    Record *record = sample_record(sample, vm);
    json_t *shared = json_object_get(loader->vms, id);
    const char *version = NULL;
    uint64_t dumps = 0;
    if (!count_from_json(json_object_get(json, "dumps"), &dumps) || dumps > UINT32_MAX ||
        !read_name(json_object_get(shared, "version"), &version))
        return false;
    record->dumps += dumps;
    if (version)
        record_add_layout(record, version, loader->place);
    return read_counters(json, &record->counters) &&
           read_notes(loader, json_object_get(json, "list"), record) &&
           read_symbols(json_object_get(shared, "symbols"), record);
}

static bool read_sample(Loader *loader, json_t *json, Run *run)
{
    const char *part = NULL;
    json_t *number = json_object_get(json, "repetition");
    json_t *records = json_object_get(json, "vms");
    if (!read_name(json_object_get(json, "part"), &part) || !json_is_object(records) ||
        !(json_is_null(number) || json_is_integer(number)))
        return false;

    char repetition[sizeof "-9223372036854775808"];
    snprintf(repetition, sizeof repetition, "%09lld", (long long)json_integer_value(number));
    Sample *sample = run_sample(run, part, json_is_null(number) ? NULL : repetition);
    for (void *at = json_object_iter(records); at; at = json_object_iter_next(records, at)) {
        if (!read_record(loader, json_object_iter_key(at), json_object_iter_value(at), sample))
            return false;
    }
    return true;
}

static bool read_warning(const Loader *loader, json_t *json, Run *run)
{
    Warning warning = {.first.input = loader->place.input};
    warning.text = json_string_value(json_object_get(json, "text"));
    if (!warning.text || !read_name(json_object_get(json, "file"), &warning.first.file) ||
        !count_from_json(json_object_get(json, "line"), &warning.first.line) ||
        !count_from_json(json_object_get(json, "count"), &warning.count))
        return false;
    warnings_count(&run->warnings, warning);
    return true;
}

static bool read_run(Loader *loader, json_t *counters, Run *run)
{
    json_t *samples = json_object_get(counters, "samples");
    json_t *warnings = json_object_get(counters, "warnings");
    loader->vms = json_object_get(counters, "vms");
    for (size_t i = 0; i < json_array_size(samples); i++) {
        if (!read_sample(loader, json_array_get(samples, i), run))
            return false;
    }
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        if (!read_warning(loader, json_array_get(warnings, i), run))
            return false;
    }
    return json_array_size(samples) > 0 && json_is_array(warnings);
}

bool saved_run_claims(const json_t *document)
{
    const char *format = json_string_value(json_object_get(document, "format"));
    return format && strcmp(format, REPORT_FORMAT) == 0;
}

bool saved_run_read(const json_t *document, Place place, const char *(*find_vm)(const char *id),
                    Run *run, Error *error)
{
    long long version = json_integer_value(json_object_get(document, "version"));
    if (version > REPORT_VERSION)
        return error_set(error,
                         "%s: this run was saved in format version %lld, which is newer than the "
                         "%d that this release reads; upgrade vmstats",
                         place.file, version, REPORT_VERSION);
    json_t *counters = json_object_get(document, "counters");
    if (!counters)
        return error_set(error,
                         "%s: this report holds no counters, so it is no saved run; only "
                         "`summarize` saves a run, `compare` does not",
                         place.file);
    Loader loader = {.place = place, .find_vm = find_vm, .error = error};
    if (version < 1 || !read_run(&loader, counters, run))
        return error_set(error,
                         "%s: this saved run is damaged, or was edited; make it again with "
                         "`vmstats summarize -o FILE.json`",
                         place.file);
    return true;
}
