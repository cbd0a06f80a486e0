#include "fuzz_targets.h"

#include "vm/hotspot/flight.h"
#include "vmstats/base/printable.h"
#include "vmstats/cli/cli.h"
#include "vmstats/model/fingerprint.h"

#define ALL_RENDERERS " -o r.txt -o r.md -o r.html -o r.json"
#define SMALL_DUMPS "testdata/fuzz/cpython/"
#define TOY "testdata/examples/toy"
#define DESCRIBED "--vm counters --vm " TOY ".json --symbols " TOY ".h"

/* Targets that share a command differ in their corpus, which decides the reader that it reaches. */
static const struct Target {
    const char *names, *command;
    const char *then; /* for a summary: what to run if it succeeded */
} targets[] = {
    {"saved-run*", "summarize -j1 --parts --repeats data",
     "compare -j1 --parts --repeats once=data twice=data twice=saved.json"},
    {"defines", "summarize -j1 --symbols data " SMALL_DUMPS "3.12", "symbols --symbols data"},
    {"rules", "compare -j1 --rules data " SMALL_DUMPS "3.12 " SMALL_DUMPS "3.13", NULL},
    {"counters", "summarize -j1 " DESCRIBED " data",
     "compare -j1 once=saved.json twice=saved.json"},
    {"description", "summarize -j1 --vm data --symbols " TOY ".h " TOY ".log",
     "compare -j1 a=saved.json b=saved.json"},
    {"*", "summarize -j1 data", "compare -j1 once=data twice=data twice=saved.json"},
};

/* ---- Readers that only `record` uses, and so are called directly ---- */

static const char *read_flight(Text data)
{
    Flight flight = {.sources = &(SourceTree){0}};
    flight_read(&flight, data);
    bool is_sound = flight.samples.profile.total.samples <= data.size;
    source_tree_release(flight.sources);
    profile_release(&flight.samples.profile);
    flight_release(&flight);
    return is_sound ? NULL : "there are more samples than bytes";
}

static const char *read_source(Text data)
{
    Arena arena = {0};
    Outline outline = {0};
    outline_read(&outline, data, &arena);
    outline_release(&outline);
    arena_release(&arena);
    free(fingerprint_block_ends(data).items);

    Places places = {0};
    fingerprint_file(&places, places_file(&places, text_of("a"), text_of("")), data);
    const SourceFile *file = places.files.items;
    LineDiff diff = file->line_count ? line_diff(file, file) : (LineDiff){0};
    bool is_sound = !file->line_count || !line_diff_count_changes(&diff, 0, 1, file->line_count);
    line_diff_release(&diff);
    places_release(&places);
    return is_sound ? NULL : "a file differs from itself";
}

typedef const char *DirectReader(Text data);

static DirectReader *direct_reader_of(const char *name)
{
    return !strcmp(name, "jfr") ? read_flight : !strcmp(name, "source") ? read_source : NULL;
}

/* ---- Commands ---- */

static bool is_inert(Text text)
{
    while (text.size) {
        Text line = text_take_field(&text, '\n');
        if (!text_is_printable(line) || text_starts(text_trim(line), "::") ||
            text_find(line, "##["))
            return false;
    }
    return true;
}

static const char *check(Result result)
{
    static const char *const reports[] = {"r.txt", "r.md", "r.html", "r.json"};
    if (result.status > STATUS_TROUBLE || result.out.size)
        return "an undefined status, or stray output";
    if (!is_inert(result.err) || (result.status != STATUS_DONE && result.err.size == 0))
        return "a message is missing, or holds a control character or a CI command";
    const char *fault = NULL;
    for (size_t i = 0; i < COUNT_OF(reports) && result.status != STATUS_TROUBLE; i++) {
        Buffer report = read_file(reports[i]);
        if (report.size == 0 || !is_inert(buffer_text(&report)))
            fault = "a report is empty, or holds a control character or a CI command";
        buffer_release(&report);
    }
    return fault;
}

static const char *check_saved_run(const char *options)
{
    json_t *first = json_load_file("saved.json", JSON_REJECT_DUPLICATES, NULL);
    json_t *again = run_for_json("summarize -j1 %s saved.json", options);
    bool same =
        again && json_equal(json_object_get(first, "tables"), json_object_get(again, "tables"));
    json_decref(first);
    json_decref(again);
    return same ? NULL : "the saved run does not give the tables that it was saved with";
}

static const struct Target *target_of(const char *name)
{
    const struct Target *target = targets;
    while (!glob_matches_any(target->names, name))
        target++;
    return target;
}

const char *fuzz_target_run_briefly(const char *name, Text data, Format format)
{
    if (direct_reader_of(name))
        return direct_reader_of(name)(data);
    write_file("data", data);
    Result result = run("%s -f %s", target_of(name)->command, format_specs[format].name);
    /* Annotations are CI commands, and a report may have none. */
    if (format == FORMAT_GITHUB)
        return is_inert(result.err) ? NULL : "a message is not inert";
    bool sound = (result.out.size == 0) == (result.status == STATUS_TROUBLE) &&
                 is_inert(result.out) && is_inert(result.err);
    return sound ? NULL : "the output does not fit the status, or is not inert";
}

const char *fuzz_target_run(const char *name, Text data)
{
    if (direct_reader_of(name))
        return direct_reader_of(name)(data);
    const struct Target *target = target_of(name);
    write_file("data", data);
    Result result = run("%s" ALL_RENDERERS, target->command);
    const char *fault = check(result);
    if (fault || result.status == STATUS_TROUBLE || !target->then)
        return fault;
    rename("r.json", "saved.json");
    fault = check_saved_run(strstr(target->command, "--parts") ? "--parts --repeats" : "");
    return fault ? fault : check(run("%s" ALL_RENDERERS, target->then));
}
