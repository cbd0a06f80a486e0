/* Reads the results of three harnesses. All give seconds.
 *
 *   pyperf      {"version", "metadata", "benchmarks": [{"metadata": {"name", "unit"},
 *                "runs": [{"values": [0.081, ...]}]}]}                      pyperf/_bench.py
 *   hyperfine   {"results": [{"command", "times": [0.081, ...], "exit_codes"}]}
 *                                                             src/benchmark/benchmark_result.rs
 *   ruby-bench  {"raw_data": {RUBY: {BENCHMARK: {"warmup", "bench": [0.081, ...]}}}}, or what is
 *               innermost by itself                          harness/harness-common.rb */
#include "vmstats/profile/timings.h"

#include "readers.h"

#include "vmstats/profile/time.h"

#include <math.h>

/* A loop of pyperf's may take 30 ns, so microseconds are too coarse for a counter. */
#define TIMED "timed picoseconds"
#define PICOSECONDS_IN_A_SECOND 1e12
#define PICOSECONDS_IN_A_MICROSECOND 1e6
#define LONGEST_SECONDS 1e6

typedef struct {
    Reader *reader;
    const char *part; /* may be NULL */
    size_t values;    /* in the whole file, so far */
    Arena arena;
} Timings;

static void add_value(Timings *timings, const json_t *value)
{
    Reader *reader = timings->reader;
    double seconds = json_number_value(value);
    if (!json_is_number(value) || seconds < 0 || seconds > LONGEST_SECONDS) {
        reader_fail(reader, "a timing is no number of seconds from 0 to a million; make the file "
                            "again with its harness");
        return;
    }
    reader_enter_repetition(reader, timings->part,
                            arena_format(&timings->arena, "%09zu", ++timings->values));
    reader->data->dumps++;
    counters_add(&reader->data->counters, text_of(TIMED),
                 (uint64_t)llround(seconds * PICOSECONDS_IN_A_SECOND), MERGE_SUM);
}

static void add_values(Timings *timings, const json_t *values)
{
    if (values && !json_is_array(values))
        add_value(timings, NULL);
    for (size_t i = 0; i < json_array_size(values); i++)
        add_value(timings, json_array_get(values, i));
}

/* ---- pyperf ---- */

static bool is_pyperf(const json_t *document)
{
    const json_t *first = json_array_get(json_object_get(document, "benchmarks"), 0);
    return json_object_get(document, "version") && json_is_array(json_object_get(first, "runs"));
}

/* What all runs, or all benchmarks, have in common stands one level up. */
static const char *metadata_of(const json_t *const levels[3], const char *key)
{
    const char *value = NULL;
    for (size_t i = 0; i < 3 && !value; i++)
        value = json_string_value(json_object_get(json_object_get(levels[i], "metadata"), key));
    return value;
}

static void read_pyperf(Timings *timings, const json_t *document)
{
    const json_t *benchmarks = json_object_get(document, "benchmarks");
    for (size_t i = 0; i < json_array_size(benchmarks); i++) {
        const json_t *benchmark = json_array_get(benchmarks, i);
        const json_t *runs = json_object_get(benchmark, "runs");
        const json_t *const levels[] = {json_array_get(runs, 0), benchmark, document};
        const char *unit = metadata_of(levels, "unit");
        timings->part = metadata_of(levels, "name");
        if (!timings->part) {
            reader_fail(timings->reader,
                        "a benchmark has no name; make the file again with pyperf 1.0 or later");
        } else if (unit && strcmp(unit, "second") != 0) {
            reader_warn(timings->reader, "a benchmark whose values are no times, as with "
                                         "--track-memory, was left out");
        } else {
            /* A run that only calibrates has no values, and warm-ups stand apart. */
            for (size_t run = 0; run < json_array_size(runs); run++)
                add_values(timings, json_object_get(json_array_get(runs, run), "values"));
        }
    }
}

/* ---- hyperfine ---- */

static bool is_hyperfine(const json_t *document)
{
    const json_t *first = json_array_get(json_object_get(document, "results"), 0);
    return json_object_get(first, "command") && json_object_get(first, "times");
}

static void read_hyperfine(Timings *timings, const json_t *document)
{
    const json_t *results = json_object_get(document, "results");
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *result = json_array_get(results, i);
        const json_t *times = json_object_get(result, "times");
        timings->part = json_string_value(json_object_get(result, "command"));
        for (size_t at = 0; at < json_array_size(times); at++) {
            add_value(timings, json_array_get(times, at));
            /* The code is null after a signal. */
            const json_t *code = json_array_get(json_object_get(result, "exit_codes"), at);
            if (!code || (json_is_integer(code) && json_integer_value(code) == 0))
                continue;
            gaps_add(&timings->reader->data->gaps,
                     (Gap){TEXT(ASPECT_ALL), GAP_SHORT, TEXT("the command failed")}, 1);
            reader_warn(timings->reader, "a command failed, so its time may be that of a part of "
                                         "its work");
        }
    }
}

/* A command that was chosen is the whole run, so it names no part. */
static void choose_command(json_t *results, const char *label)
{
    json_t *chosen = json_array();
    for (size_t i = 0; i < json_array_size(results); i++) {
        json_t *result = json_array_get(results, i);
        const char *command = json_string_value(json_object_get(result, "command"));
        if (command && strcmp(command, label) == 0) {
            json_object_set_new(result, "command", json_null());
            json_array_append(chosen, result);
        }
    }
    if (json_array_size(chosen)) {
        json_array_clear(results);
        json_array_extend(results, chosen);
    }
    json_decref(chosen);
}

/* ---- ruby-bench ---- */

static bool is_ruby_result(const json_t *result)
{
    return json_is_array(json_object_get(result, "bench")) && json_object_get(result, "warmup");
}

static json_t *first_member(const json_t *object)
{
    return json_object_iter_value(json_object_iter((json_t *)object));
}

static bool is_ruby_bench(const json_t *document)
{
    return is_ruby_result(document) ||
           is_ruby_result(first_member(first_member(json_object_get(document, "raw_data"))));
}

/* Parts are named as hash_json.c names those of the counters in the same file. */
static void read_ruby_bench(Timings *timings, const json_t *document)
{
    json_t *rubies = json_object_get(document, "raw_data");
    bool are_several = json_object_size(rubies) > 1;
    if (are_several)
        reader_warn(timings->reader,
                    "these timings are of several Rubies, each with parts of its own; to compare "
                    "two, label the file with their names, as in `compare A=FILE B=FILE`");
    add_values(timings, json_object_get(document, "bench"));
    for (void *ruby = json_object_iter(rubies); ruby; ruby = json_object_iter_next(rubies, ruby)) {
        json_t *results = json_object_iter_value(ruby);
        for (void *at = json_object_iter(results); at; at = json_object_iter_next(results, at)) {
            timings->part = are_several
                                ? arena_format(&timings->arena, "%s:%s", json_object_iter_key(ruby),
                                               json_object_iter_key(at))
                                : json_object_iter_key(at);
            add_values(timings, json_object_get(json_object_iter_value(at), "bench"));
        }
    }
}

/* ---- All three ---- */

bool timings_claims(const json_t *document)
{
    return is_pyperf(document) || is_hyperfine(document) || is_ruby_bench(document);
}

void timings_choose(json_t *document, const char *label)
{
    if (is_hyperfine(document))
        choose_command(json_object_get(document, "results"), label);
    json_t *results = json_object_get(json_object_get(document, "raw_data"), label);
    if (results)
        json_object_set_new(document, "raw_data", json_pack("{s:O}", label, results));
}

void timings_read(Reader *reader, json_t *document)
{
    Timings timings = {.reader = reader};
    if (is_pyperf(document))
        read_pyperf(&timings, document);
    else if (is_hyperfine(document))
        read_hyperfine(&timings, document);
    else
        read_ruby_bench(&timings, document);
    if (timings.values == 0 && !is_ruby_bench(document))
        reader_fail(reader, "these results hold no timing; run the benchmarks to their end");
    arena_release(&timings.arena);
}

bool repetition_is_timing(const Repetition *repetition)
{
    const VmData *data = repetition_find(repetition, TIME_VM);
    return data && counters_has(&data->counters, TIMED);
}

void timings_tabulate(Section *section, const VmData *data)
{
    if (counters_has(&data->counters, TIMED))
        section_metric(section, TIME_WALL,
                       cell_of_real((double)counters_get(&data->counters, TIMED) /
                                    PICOSECONDS_IN_A_MICROSECOND));
}
