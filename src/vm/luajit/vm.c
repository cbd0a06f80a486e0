/* LuaJIT's tables and findings. The reader counts:
 *   total   NAME
 *   start   FILE  LINE  COLUMN
 *   abort   FILE  LINE  REASON
 *   stitch  FILE  LINE  FUNCTION
 *   link    TYPE */
#include "read.h"

#include "events.h"
#include "tables.h"

#define PLACE "{file}[:{line}]"
#define FILE_COUNTERS "*\t{file}\t*\t*"

static const Column start_columns[] = {
    {"aborts", "Aborts", .better = BETTER_LOWER},
    {"root_aborts", "Root aborts", .better = BETTER_LOWER, .detail = true},
    {"blacklisted", "Blacklisted", .better = BETTER_LOWER},
    {"traces", "Traces", .better = BETTER_NEITHER},
    {"side_traces", "Side traces", .better = BETTER_LOWER},
    {"fallbacks", "Fallbacks", .better = BETTER_LOWER},
    {0}};

static const Column reason_columns[] = {{"count", "Count", .better = BETTER_LOWER},
                                        {"share", "Share", .unit = UNIT_SHARE},
                                        {"meaning", "Meaning", .unit = UNIT_TEXT},
                                        {0}};

static const Column link_columns[] = {{"count", "Count", .better = BETTER_NEITHER},
                                      {"share", "Share", .unit = UNIT_SHARE},
                                      {"meaning", "Meaning", .unit = UNIT_TEXT},
                                      {0}};

static const TableSpec tables[] = {
    {OVERVIEW_TABLE("Events of the trace compiler. They do not say how often code ran."),
     .sources = SOURCES({.counters = "total\t{row}"})},
    {.id = "aborts",
     .title = "Aborted traces",
     .help = "Where recording failed, and why. NYI means not yet implemented.",
     .key_title = "Place and reason",
     .columns = cost_columns,
     .key = PLACE ": {cause}",
     .sources = SOURCES({.counters = "abort\t{file}\t{line}\t{cause}"}),
     .meanings = luajit_abort_meanings,
     .meaning_of = "{cause}",
     .topic = "{file}: {cause}",
     .main = true},
    {.id = "abort_reasons",
     .title = "Aborts by reason",
     .help = "A routine abort matters only where it ends in blacklisting.",
     .key_title = "Reason",
     .columns = reason_columns,
     .sources = SOURCES({.counters = "abort\t*\t*\t{row}"}),
     .meanings = luajit_abort_meanings,
     .main = true,
     .picture = PICTURE_STACK},
    {.id = "stitches",
     .title = "Stitches",
     .help = "Traces that stop at a function that is not compiled, by where they start.",
     .key_title = "Start and function",
     .columns = cost_columns,
     .key = PLACE ": {builtin}",
     .sources = SOURCES({.counters = "stitch\t{file}\t{line}\t{builtin}"}),
     .meanings = luajit_stitch_meanings,
     .meaning_of = "{builtin}",
     .topic = "{file}: {builtin}",
     .main = true},
    {.id = "starts",
     .title = "Where traces start",
     .help = "Blacklisted is inferred from 11 root aborts. Side traces count at their root.",
     .key_title = "Start",
     .columns = start_columns,
     .key = PLACE,
     .sources = SOURCES({.counters = "start\t{file}\t{line}\t{column}"}),
     .topic = "{file} {blacklisted}", /* one abort often blacklists several starts */
     .main = true},
    {.id = "links",
     .title = "How traces end",
     .help = "What each compiled trace does at its end.",
     .key_title = "Link",
     .columns = link_columns,
     .sources = SOURCES({.counters = "link\t{row}"}),
     .meanings = luajit_link_meanings,
     .picture = PICTURE_STACK},
    {0}};

static const Metric metrics[] = {
    {"dumps", "Logs added up", .prominence = METRIC_NORMAL},
    {"traces", "Traces compiled", .prominence = METRIC_HEADLINE},
    {"root_traces", "Root traces", .prominence = METRIC_NORMAL},
    {"side_traces", "Side traces", .prominence = METRIC_NORMAL},
    {"stitched_traces", "Traces that resume after a stitch", .prominence = METRIC_DETAIL},
    {"aborts", "Aborts", .prominence = METRIC_HEADLINE},
    {"nyi_aborts", "Aborts at what is not implemented", .prominence = METRIC_NORMAL},
    {"blacklisted", "Starts probably blacklisted", .better = BETTER_LOWER,
     .prominence = METRIC_HEADLINE, .value = {.table = "starts", .column = "blacklisted"}},
    {"stitches", "Stitches", .prominence = METRIC_NORMAL},
    {"fallbacks", "Side exits left to the interpreter", .prominence = METRIC_NORMAL},
    {"flushes", "Flushes of all traces", .better = BETTER_LOWER},
    {"truncated", "Logs that were cut", .better = BETTER_LOWER, .prominence = METRIC_DETAIL},
    {0}};

/* A log made by hand has no folders, so libraries cannot be told from the user's files. */
static const Origins origins = {.library_weight = 1, .runtime_weight = 1};

static const Schema schema = {.id = "luajit",
                              .name = "LuaJIT",
                              .tables = tables,
                              .metrics = metrics,
                              .measure = MEASURE_EVENTS,
                              .symptoms = luajit_symptoms,
                              .reached = luajit_reached,
                              .comparison_note = luajit_comparison_note,
                              .origins = &origins};

/* `record` logs files with their folders. A key has those only where they tell two files apart. */
static void tabulate_luajit(Section *section, const VmData *data, const Symbols *symbols)
{
    (void)symbols;
    Map files = {0}; /* by base name: the only file that has it, or an empty text */
    for (size_t i = 0; i < counters_count(&data->counters); i++) {
        Fields fields;
        if (!pattern_matches(FILE_COUNTERS, counters_name(&data->counters, i), &fields))
            continue;
        Text file = fields.items[0].value;
        Text *only = map_get(&files, file_base_name(file), sizeof *only);
        *only = !only->at || text_same(*only, file) ? file : text_of("");
    }
    for (size_t i = 0; i < files.values.count; i++) {
        Text file = *(Text *)files.values.items[i];
        if (text_ends(file, ".lua"))
            *(const char **)map_get(&section->file_keys, file, sizeof(char *)) =
                arena_copy(&section->arena, file_base_name(file));
    }
    map_release(&files);
    tabulate_counters(section, &data->counters);
    tabulate_figures(section, data);
}

static const char *const markers[] = {EVENT_MARKER, JDUMP_MARKER, NULL};

extern const struct Recorder luajit_recorder;

const Vm luajit_vm = {
    .schema = &schema,
    .how_to_get = "run `luajit -jv` with LUAJIT_VERBOSEFILE=luajit.log",
    .markers = markers,
    .reader_size = sizeof(LuajitReader),
    .read = luajit_read,
    .end_file = luajit_end_file,
    .tabulate = tabulate_luajit,
    .file_counters = FILE_COUNTERS,
    .lacks_folders = true,
    .recorder = &luajit_recorder,
};
