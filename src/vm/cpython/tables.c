/* The steps from CPython's counters to its tables, and what the schema cannot say of those that are
 * not about opcodes. */
#include "cpython.h"
#include "opcodes.h"
#include "sites.h"
#include "uops.h"
#include "vmstats/tables/tabulate.h"

#include <inttypes.h>

static void add_eval_call(Section *section, const Vocabulary *vocabulary, Key key, uint64_t count)
{
    uint64_t number = 0;
    text_to_number(key.first, &number);
    const Constant *constant = vocabulary_by_number(vocabulary, SORT_EVAL_CALL, number);
    Buffer name = {0};
    buffer_add_string(&name, "Calls via PyEval_EvalFrame (");
    if (constant)
        buffer_add_as_words(&name, constant->name);
    else
        buffer_format(&name, "kind %" PRIu64, number);
    buffer_add_string(&name, ")");
    row_add(table_row(section_table(section, "calls"), buffer_text(&name)), "count", count);
    buffer_release(&name);
}

static bool has_no_table(Section *section, Text name, Key key)
{
    if (key.kind != KEY_GC)
        return key.kind == KEY_OTHER && !text_find(name, "\t"); /* a tab is in no dump's key */
    const Source *source = section_table(section, "gc")->spec->sources;
    while (source->counters && !pattern_matches(source->counters, name, NULL))
        source++;
    return !source->counters;
}

/* Empty buckets between full ones belong to the shape; those at the ends do not. */
static void finish_histogram(Table *table, uint64_t whole)
{
    uint64_t lowest = UINT64_MAX;
    uint64_t highest = 0;
    for (size_t i = 0; i < table->rows.count; i++) {
        uint64_t bucket = 0;
        text_to_number(text_of(table->rows.items[i]->key), &bucket);
        lowest = bucket < lowest ? bucket : lowest;
        highest = bucket > highest ? bucket : highest;
    }
    Arena *arena = &table->section->arena;
    for (uint64_t bucket = 1; bucket && bucket < highest; bucket *= 2) {
        if (bucket > lowest)
            row_add(table_row(table, text_of(arena_format(arena, "%" PRIu64, bucket))), "count", 0);
    }
    uint64_t covered = table_total(table);
    if (covered && covered < whole)
        row_add(table_row(table, text_of("uncovered")), "count", whole - covered);
}

static void finish_histograms(Section *section, const Counters *counters)
{
    uint64_t created = counters_get(counters, "Optimization traces created");
    uint64_t executed = counters_get(counters, "Optimization traces executed");
    finish_histogram(section_table(section, "histogram.trace_length"), created);
    finish_histogram(section_table(section, "histogram.optimized_trace_length"), created);
    finish_histogram(section_table(section, "histogram.trace_run_length"), executed);
    finish_histogram(section_table(section, "histogram.trace_total_memory_size"), 0);
}

/* Objects cannot be collected without collections and visits, so a column of zeros beside them
 * was not counted: free-threaded builds count no visits, and betas of 3.13 no collections. */
static void drop_uncounted_gc(Section *section, const char *column)
{
    Cell own = sum_of(section, NULL, &(Sum){.table = "gc", .column = column});
    Cell collected = sum_of(section, NULL, &(Sum){.table = "gc", .column = "objects_collected"});
    Table *table = section_table(section, "gc");
    for (size_t i = 0; i < table->rows.count && !own.magnitude && collected.magnitude; i++)
        row_set(table->rows.items[i], column, (Cell){0});
}

static void check_names(Section *section, Version version, const Symbols *symbols)
{
    Text origin = text_of(symbols->origin ? symbols->origin : "");
    bool built_in = text_take(&origin, "built-in ");
    if (symbols->rank == SYMBOLS_BUILT_IN && !version.is_certain)
        warnings_add(&section->warnings, (InputPosition){0},
                     "the dump fits no CPython release exactly, so it is read with the names of "
                     "the nearest, %s; give --symbols its source tree or version",
                     version.name);
    if (built_in && version.is_certain && !text_starts(origin, version.name))
        warnings_add(&section->warnings, (InputPosition){0},
                     "the dump is of CPython %s, but --symbols names another version, so names may "
                     "be wrong; leave --symbols out",
                     version.name);
}

static void free_vocabulary(void *vocabulary)
{
    vocabulary_release(vocabulary);
    free(vocabulary);
}

static const Vocabulary *vocabulary_of(Memo *memo, const Symbols *symbols)
{
    if (!memo->of_vm) {
        memo->of_vm = memory_new(1, sizeof(Vocabulary));
        memo->free_of_vm = free_vocabulary;
        vocabulary_fill(memo->of_vm, symbols->text);
    }
    return memo->of_vm;
}

void cpython_tabulate(Section *section, const VmData *data, const Symbols *symbols)
{
    const Counters *counters = &data->counters;
    const Vocabulary *vocabulary = vocabulary_of(section->memo, symbols);
    tabulate_counters(section, counters);

    Opcodes opcodes = {.section = section, .vocabulary = vocabulary, .counters = counters};
    VersionClues clues = {0};
    bool has_dump = false; /* and not only sites, which any build can give */
    for (size_t i = 0; i < counters_count(counters); i++) {
        Text name = counters_name(counters, i);
        /* Most counters are pairs, which feed only the large tables. */
        if (section->detail != DETAIL_ALL_TABLES && key_looks_like_a_pair(name)) {
            has_dump = true;
            continue;
        }
        uint64_t count = counters_value(counters, i);
        Key key = key_parse(name);
        clues_note(&clues, name, key);
        has_dump |= key.kind != KEY_OTHER;
        if (key.kind == KEY_EVAL_CALL)
            add_eval_call(section, vocabulary, key, count);
        else if (has_no_table(section, name, key))
            row_add(table_row(section_table(section, "other"), name), "count", count);
        else
            opcodes_add_counter(&opcodes, name, key, count);
    }
    opcodes_link(&opcodes, symbols->origin && strstr(symbols->origin, "built-in "));
    if (has_dump) {
        cpython_tabulate_uops(&opcodes);
        cpython_tabulate_opcodes(&opcodes);
        check_names(section, clues_version(&clues), symbols);
    }
    finish_histograms(section, counters);
    drop_uncounted_gc(section, "collections");
    drop_uncounted_gc(section, "object_visits");
    cpython_weigh_sites(section, counters);
    tabulate_figures(section, data);
    if (has_dump && section->detail != DETAIL_OVERVIEW)
        cpython_tabulate_opportunities(&opcodes);

    /* Where traces ran, the interpreter's instructions may be any small part of the work. */
    if (section_metric_value(section, "uops") > 0)
        section_metric(section, "operations",
                       sum_of(section, NULL, &(Sum){.rows = "instructions|uops"}));
    opcodes_check(&opcodes);
    opcodes_release(&opcodes);
}
