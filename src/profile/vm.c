/* Declares the `time` VM: its tables, and which reader gets an input. */
#include "readers.h"

#define PLACE "{function}[ ({file}[:{line}])]"

static const Column sample_columns[] = {
    {"samples", "Samples", UNIT_COUNT, .better = BETTER_NEITHER},
    {"share", "Share", .unit = UNIT_SHARE},
    {"self", "Own time", UNIT_MICROSECONDS, .better = BETTER_NEITHER},
    {"total_samples", "With callees", UNIT_COUNT, .better = BETTER_NEITHER},
    {"total", "Time with callees", UNIT_MICROSECONDS, .better = BETTER_NEITHER},
    {0}};

static const Column call_columns[] = {
    {"total_samples", "Samples", UNIT_COUNT, .better = BETTER_NEITHER},
    {"total", "Time", UNIT_MICROSECONDS, .better = BETTER_NEITHER},
    {0}};

static const TableSpec tables[] = {
    {OVERVIEW_TABLE("What the command took, in all its processes."),
     .sources = SOURCES({TIME_CPU, .row = TIME_CPU},
                        {TIME_OVERHEAD, .row = TIME_CPU, .subtracts = true, .shared = true},
                        {TIME_OVERHEAD, .row = TIME_OVERHEAD}, {TIME_WALL, .row = TIME_WALL},
                        {TIME_MEMORY, .row = TIME_MEMORY})},
    {.id = "functions",
     .title = "Time by function",
     .help = "A sample is one look at the stack. It counts for the innermost function, and under "
             "With callees once for each function in the stack.",
     .key_title = "Function",
     .columns = sample_columns,
     .key = PLACE,
     .main = true},
    {.id = "lines",
     .title = "Time by line",
     .help = "The samples in which this line ran, and those in which it was in the stack.",
     .key_title = "Line",
     .columns = sample_columns,
     .key = PLACE,
     .large = true},
    {.id = "calls",
     .title = "Time by call",
     .help = "The samples in which the first function was calling the second.",
     .key_title = "Caller and callee",
     .columns = call_columns,
     .key = PLACE " -> {callee}",
     .large = true},
    {0}};

/* Whether a time is better or worse is for the verdict to say, which knows the noise. */
static const Metric metrics[] = {
    {TIME_CPU, "CPU time", UNIT_MICROSECONDS, BETTER_LOWER, .prominence = METRIC_HEADLINE},
    {TIME_WALL, "Wall time", UNIT_MICROSECONDS, BETTER_LOWER, .prominence = METRIC_HEADLINE},
    {TIME_MEMORY, "Peak memory", UNIT_MEMORY, BETTER_LOWER, .prominence = METRIC_HEADLINE},
    {TIME_OVERHEAD, "CPU time left out: the start of a JVM and its sampler", UNIT_MICROSECONDS,
     .prominence = METRIC_DETAIL},
    {"samples", "Samples of the stack", .unit = UNIT_COUNT},
    {"dumps", "Profiles of other tools added up", .prominence = METRIC_DETAIL, .is_optional = true},
    {0}};

static const Schema schema = {.id = TIME_VM,
                              .name = "Time",
                              .tables = tables,
                              .metrics = metrics,
                              .yardsticks = {TIME_CPU, TIME_WALL, "samples"}};

static void read_lines(Reader *reader, Block *block)
{
    reader_take_lines(reader, block, reader->owns_file ? folded_take_line : time_dump_take_line);
}

static void end_file(Reader *reader)
{
    TimeReader *self = (TimeReader *)reader;
    if (reader->owns_file && reader->found)
        folded_end_file(reader);
    if (self->framing.starts)
        framing_check(&self->framing, reader);
    self->framing = (Framing){0};
}

static void close_reader(Reader *reader)
{
    TimeReader *self = (TimeReader *)reader;
    free(self->stack.items);
    free(self->files.items);
    free(self->functions.items);
    free(self->places.items);
    names_release(&self->frames);
}

static bool claims_json(const json_t *document)
{
    return cpuprofile_claims(document) || timings_claims(document);
}

static void read_json(Reader *reader, json_t *document)
{
    (cpuprofile_claims(document) ? cpuprofile_read : timings_read)(reader, document);
}

static const NativeJson native_json = {
    .markers =
        (const char *const[]){"\"callFrame\"", "\"warmups\"", "\"warmup\"", "\"stddev\"", NULL},
    .claims = claims_json,
    .read = read_json,
};

const Vm time_vm = {
    .schema = &schema,
    .how_to_get = "run `vmstats record`, or give a .cpuprofile, folded stacks or a harness's JSON",
    .markers = (const char *const[]){"^" TIME_DUMP_START, NULL},
    .claims_file = folded_claims,
    .reader_size = sizeof(TimeReader),
    .read = read_lines,
    .end_file = end_file,
    .close = close_reader,
    .tabulate = time_tabulate,
    .native_json = &native_json,
};
