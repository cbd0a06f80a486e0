/* Reads a saved run. Each function returns false if its part of the file is not as written. */
#include "format.h"
#include "vmstats/base/printable.h"
#include "vmstats/base/scan.h"

#include <stdio.h>

/* What all records of one VM have in common. */
typedef struct {
    const char *id, *version, *versions, *description;
    json_t *symbols;
    SharedNames *names;
    size_t rule_ends[MERGE_RULE_COUNT]; /* how many names have this rule or an earlier one */
    const Repetition *latest;           /* to have had a record */
} SavedVm;

typedef struct {
    InputPosition position;
    Text original; /* of a document that was skimmed */
    Run *run;
    LIST(SavedVm) vms;
    Places files, functions; /* of the profiles */
    size_t dumps_listed;
} Loader;

bool count_from_json(const json_t *json, uint64_t *count)
{
    if (json_is_string(json))
        return text_to_number(text_of(json_string_value(json)), count);
    *count = (uint64_t)json_integer_value(json);
    return json_is_integer(json) && json_integer_value(json) >= 0;
}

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

static bool read_counter_names(const json_t *json, SavedVm *vm)
{
    Buffer printable = {0};
    bool valid = true;
    size_t count = 0;
    for (MergeRule rule = 0; rule < MERGE_RULE_COUNT; rule++) {
        const json_t *names = json_object_get(json, rule_names[rule]);
        valid &= json_is_array(names);
        for (size_t i = 0; valid && i < json_array_size(names); i++) {
            const json_t *string = json_array_get(names, i);
            Text name = {json_string_value(string), json_string_length(string)};
            if (!text_is_printable(name)) {
                buffer_truncate(&printable, 0);
                buffer_add_printable(&printable, name, "\t");
                name = buffer_text(&printable);
            }
            valid = name.at && names_intern(&vm->names->names, name) == count++;
        }
        vm->rule_ends[rule] = count;
    }
    buffer_release(&printable);
    return valid;
}

static bool read_vm(Loader *loader, const char *id, const json_t *json)
{
    SavedVm *vm = LIST_APPEND(loader->vms);
    *vm = (SavedVm){.id = id,
                    .versions = json_string_value(json_object_get(json, "versions")),
                    .description = json_string_value(json_object_get(json, "description")),
                    .symbols = json_object_get(json, "symbols"),
                    .names = shared_names_new()};
    return is_printable(id) && is_printable(vm->versions) &&
           read_name(json_object_get(json, "version"), &vm->version) &&
           (loader->run->saved_version == 1 ||
            read_counter_names(json_object_get(json, "names"), vm));
}

/* The string, or the one that saved_run_skim() left the position of. */
static bool find_values(const json_t *json, Text original, Text *values)
{
    *values = (Text){json_string_value(json), json_string_length(json)};
    uint64_t start = (uint64_t)json_integer_value(json);
    if (json_is_integer(json) && start < original.size &&
        text_ends((Text){original.at, start}, SAVED_VALUES_START)) {
        original = text_after(original, start);
        *values = text_take_field(&original, '"');
    }
    return values->at != NULL;
}

/* In one loop over the bytes, since a suite has millions of values. */
static bool read_values(Text text, const SavedVm *vm, Counters *counters)
{
    enum { BASE = 10, ALWAYS_FITTING_DIGITS = 19 };
    if (counters->shared)
        return false;
    counters_share(counters, vm->names);
    size_t name_count = vm->names->names.keys.count;
    size_t most = text.size / 2 + 1 < name_count ? text.size / 2 + 1 : name_count;
    counters->values.items = memory_resize(counters->values.items, most, sizeof(Counter));
    MergeRule rule = 0;
    size_t name = 0;
    for (const char *at = text.at, *end = text_end(text); at < end; at += at < end && *at == ' ') {
        bool skips = *at == '+';
        const char *first = at += skips;
        uint64_t number = 0;
        while (at < end && is_digit(*at))
            number = BASE * number + (uint64_t)(*at++ - '0');
        if ((size_t)(at - first - 1) >= ALWAYS_FITTING_DIGITS &&
            !text_to_number(text_between(first, at), &number))
            return false;
        if ((skips ? number : 0) >= name_count - name)
            return false;
        while (name >= vm->rule_ends[rule])
            rule++;
        if (!skips)
            counters->values.items[counters->values.count++] =
                (Counter){number, rule, (uint32_t)name};
        name += skips ? number : 1;
    }
    counters_share(counters, vm->names); /* gives back the spare room */
    return true;
}

static bool read_symbols(json_t *json, VmData *data)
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
    symbols_merge(&data->symbols, &symbols);
    return symbols.rank != SYMBOLS_NONE;
}

static bool read_gaps(const json_t *record, Gaps *gaps)
{
    uint64_t dumps = 0;
    json_t *json = json_object_get(record, "gaps");
    for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at)) {
        Gap gap;
        if (!gap_parse(text_of(json_object_iter_key(at)), &gap) ||
            !count_from_json(json_object_iter_value(at), &dumps))
            return false;
        gaps_add(gaps, gap, dumps);
    }
    return true;
}

static SavedVm *find_vm(const Loader *loader, const char *id)
{
    for (size_t i = 0; i < loader->vms.count; i++) {
        if (strcmp(loader->vms.items[i].id, id) == 0)
            return &loader->vms.items[i];
    }
    return NULL;
}

static bool read_data(Loader *loader, const char *id, json_t *json, Repetition *repetition)
{
    SavedVm *vm = find_vm(loader, id);
    uint64_t dumps = 0;
    if (!vm || !count_from_json(json_object_get(json, "dumps"), &dumps) || dumps > UINT32_MAX)
        return false;
    VmData *data = repetition_data(repetition, id);
    data->dumps += dumps;
    if (!read_gaps(json, &data->gaps))
        return false;
    if (!data->description)
        data->description = memory_copy_string(vm->description);
    if (vm->version)
        vm_data_add_layout(data, vm->version, loader->position);
    if (vm->versions)
        vm_data_add_version(data, vm->versions);
    bool starts_part = !vm->latest || !strings_are_same(vm->latest->part, repetition->part);
    vm->latest = repetition;
    if (starts_part && !read_symbols(vm->symbols, data))
        return false;
    if (starts_part && strcmp(id, TIME_VM) == 0)
        free(places_merge(&data->profile.places, &loader->files));
    if (loader->run->saved_version == 1) {
        bool valid = saved_v1_read(json, loader->position, &loader->dumps_listed, &data->counters);
        counters_share(&data->counters, vm->names);
        return valid;
    }
    Text values;
    return (loader->run->saved_version > 2 || saved_v2_read_gaps(json, &data->gaps)) &&
           find_values(json_object_get(json, "values"), loader->original, &values) &&
           read_values(values, vm, &data->counters) &&
           saved_calls_read(json_object_get(json, "calls"), &loader->functions, &data->profile);
}

static bool read_repetition(Loader *loader, json_t *json)
{
    const char *part = NULL;
    json_t *number = json_object_get(json, "repetition");
    json_t *vms = json_object_get(json, "vms");
    if (!read_name(json_object_get(json, "part"), &part) || !json_is_object(vms) ||
        !(json_is_null(number) || json_is_integer(number)))
        return false;

    char name[sizeof "-9223372036854775808"];
    snprintf(name, sizeof name, "%09lld", (long long)json_integer_value(number));
    Repetition *repetition = run_repetition(loader->run, part, json_is_null(number) ? NULL : name);
    for (void *at = json_object_iter(vms); at; at = json_object_iter_next(vms, at)) {
        if (!read_data(loader, json_object_iter_key(at), json_object_iter_value(at), repetition))
            return false;
    }
    return true;
}

static bool read_warning(const Loader *loader, json_t *json)
{
    Warning warning = {.first.input = loader->position.input};
    warning.text = json_string_value(json_object_get(json, "text"));
    if (!warning.text || !read_name(json_object_get(json, "file"), &warning.first.file) ||
        !count_from_json(json_object_get(json, "line"), &warning.first.line) ||
        !count_from_json(json_object_get(json, "count"), &warning.count))
        return false;
    warnings_count(&loader->run->warnings, warning);
    return true;
}

static bool read_run(Loader *loader, const json_t *counters)
{
    json_t *vms = json_object_get(counters, "vms");
    for (void *at = json_object_iter(vms); at; at = json_object_iter_next(vms, at)) {
        if (!read_vm(loader, json_object_iter_key(at), json_object_iter_value(at)))
            return false;
    }
    if (!saved_files_read(json_object_get(counters, "files"), &loader->files) ||
        !saved_functions_read(json_object_get(counters, "functions"), &loader->functions))
        return false;
    json_t *tags = json_object_get(counters, "tags");
    for (void *at = json_object_iter(tags); at; at = json_object_iter_next(tags, at)) {
        const char *value = json_string_value(json_object_iter_value(at));
        if (!value)
            return false;
        run_add_tag(loader->run, text_of(json_object_iter_key(at)), text_of(value));
    }
    json_t *repetitions = json_object_get(counters, "samples");
    for (size_t i = 0; i < json_array_size(repetitions); i++) {
        if (!read_repetition(loader, json_array_get(repetitions, i)))
            return false;
    }
    json_t *warnings = json_object_get(counters, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        if (!read_warning(loader, json_array_get(warnings, i)))
            return false;
    }
    return json_array_size(repetitions) > 0 && json_is_array(warnings);
}

static const char *find_after(Text whole, const char *start, const char *wanted)
{
    return start ? text_find(text_between(start, text_end(whole)), wanted) : NULL;
}

/* No string holds a newline, and only the report's own members are indented by one space. */
bool saved_run_skim(Text text, Buffer *into)
{
    const char *first = text_starts(text, "{\n \"format\": \"" REPORT_FORMAT) ? text.at : NULL;
    const char *tables = find_after(text, first, "\n \"tables\": {");
    const char *copied = find_after(text, tables, "\n \"counters\": ");
    if (!copied)
        return false;
    buffer_add(into, text_between(first, tables));
    buffer_add_repeated(into, "\n", scan_count_lines(text_between(tables + 1, copied + 1)));
    for (const char *at = find_after(text, copied, SAVED_SAMPLES_START);
         (at = find_after(text, at, SAVED_VALUES_START));) {
        const char *values = at + strlen(SAVED_VALUES_START);
        at = memchr(values, '"', (size_t)(text_end(text) - values));
        if (!at)
            break;
        buffer_add(into, text_between(copied, values - 1));
        buffer_format(into, "%td", values - text.at);
        copied = ++at;
    }
    buffer_add(into, text_between(copied, text_end(text)));
    return true;
}

bool saved_run_claims(const json_t *document)
{
    const char *format = json_string_value(json_object_get(document, "format"));
    return format && strcmp(format, REPORT_FORMAT) == 0;
}

bool saved_run_load(const json_t *document, Text original, InputPosition position, Run *run,
                    Error *error)
{
    const json_t *counters = json_object_get(document, "counters");
    const json_t *own_version = json_object_get(counters, "version");
    long long of_report = json_integer_value(json_object_get(document, "version"));
    long long version = own_version ? json_integer_value(own_version) : 1;
    if (of_report > REPORT_VERSION || version > SAVED_RUN_VERSION)
        return error_set(error,
                         "%s: this run was saved in a format that is newer than this release "
                         "reads; upgrade vmstats",
                         position.file);
    if (!counters)
        return error_set(error,
                         "%s: this report holds no counters, so it is no saved run; only "
                         "`summarize` and `record` save a run, `compare` and `trend` do not",
                         position.file);
    Loader loader = {.position = position, .original = original, .run = run};
    run->saved_version = (int)version;
    if (of_report < 1 || version < 1 || !read_run(&loader, counters))
        error_set(error,
                  "%s: this saved run is damaged, or was edited; make it again with "
                  "`vmstats summarize -o FILE.json`",
                  position.file);
    for (size_t i = 0; i < loader.vms.count; i++)
        shared_names_release(loader.vms.items[i].names);
    free(loader.vms.items);
    places_release(&loader.files);
    places_release(&loader.functions);
    return !error->failed;
}
