/* V8's tables, which the counters of derive.c feed. */
#include "read.h"
#include "tables.h"
#include "vmstats/tables/tabulate.h"

#define FUNCTION_KEY "{function} ({file}[:{line}])"
#define WHO "{file}\t{function}\t{line}"
#define IN_FILE "{file}\t*\t*"

/* Two rows of the overview that add up one column: that of all files, and of the user's. */
#define TOTAL_AND_OWN(column, key)                                                                 \
    {column IN_FILE "\t*", .row = key, .shared = true},                                            \
    {                                                                                              \
        column IN_FILE "\t*", .row = "own_" key, .own = true                                       \
    }

static const Column deopt_columns[] = {{"count", "Deopts", .better = BETTER_LOWER},
                                       {"repeats", "At one spot", .better = BETTER_LOWER},
                                       {"line", "Line", .unit = UNIT_NUMBER},
                                       {"column", "Column", UNIT_NUMBER, .detail = true},
                                       {0}};

static const Column reason_columns[] = {{"count", "Deopts", .better = BETTER_LOWER},
                                        {"share", "Share", .unit = UNIT_SHARE},
                                        {"own", "In own files", .better = BETTER_LOWER},
                                        {"meaning", "Meaning", .unit = UNIT_TEXT},
                                        {0}};

static const Column refusal_columns[] = {{"count", "Count", .better = BETTER_LOWER},
                                         {"bytecode", "Bytecode", .unit = UNIT_BYTES},
                                         {"line", "Line", .unit = UNIT_NUMBER},
                                         {0}};

static const Column site_columns[] = {{"misses", "Misses", .better = BETTER_LOWER},
                                      {"shapes", "Shapes", .better = BETTER_LOWER},
                                      {"megamorphic", "Megamorphic", .better = BETTER_LOWER},
                                      {"polymorphic", "Polymorphic", .detail = true},
                                      {"hot", "In optimized code", .detail = true},
                                      {"line", "Line", .unit = UNIT_NUMBER},
                                      {"column", "Column", UNIT_NUMBER, .detail = true},
                                      {0}};

static const Column function_columns[] = {{"deopts", "Deopts", .better = BETTER_LOWER},
                                          {"tier", "Tier", .unit = UNIT_NUMBER},
                                          {"sparkplug", "Sparkplug", .detail = true},
                                          {"maglev", "Maglev", .better = BETTER_NEITHER},
                                          {"turbofan", "TurboFan", .better = BETTER_NEITHER},
                                          {"inlined", "Inlined", .better = BETTER_NEITHER},
                                          {"bytecode", "Bytecode", .unit = UNIT_BYTES},
                                          {"line", "Line", .unit = UNIT_NUMBER},
                                          {0}};

static const Column file_columns[] = {{"misses", "Misses", .better = BETTER_LOWER},
                                      {"megamorphic", "Megamorphic", .better = BETTER_LOWER},
                                      {"polymorphic", "Polymorphic", .detail = true},
                                      {"deopts", "Deopts", .better = BETTER_LOWER},
                                      {"functions", "Functions", .better = BETTER_NEITHER},
                                      {"optimized", "Optimized", .better = BETTER_NEITHER},
                                      {0}};

static const TableSpec tables[] = {
    {OVERVIEW_TABLE("Events of V8's compilers and caches. They do not say how often code ran."),
     .sources = SOURCES(
         {.counters = "total\t{row}"}, {"tier\t*\t*\t*\t*", .row = "functions", .shared = true},
         {"tier\t*\t" IN_FILE, .row = "own_functions", .own = true, .shared = true},
         {.counters = "tier\t{row}\t*\t*\t*"},
         {"refusal\tcount\t*\t*\t*\t*", .row = "not_optimized"},
         TOTAL_AND_OWN("deopt\tcount\t", "deopts"), TOTAL_AND_OWN("deopt\tloop\t", "deopt_loops"),
         TOTAL_AND_OWN("site\tpolymorphic\t", "polymorphic"),
         TOTAL_AND_OWN("site\tmegamorphic\t", "megamorphic"))},
    {.id = "deopts",
     .title = "Deoptimizations",
     .help = "Where optimized code was thrown away. Ten times at one spot is a deopt loop.",
     .key_title = "Function and reason",
     .columns = deopt_columns,
     .key = FUNCTION_KEY ": {detail}",
     .sources = SOURCES({.counters = "deopt\t{column}\t" WHO "\t{detail}"}),
     .meanings = v8_deopt_meanings,
     .meaning_of = "{detail}",
     .topic = FUNCTION_KEY,
     .main = true},
    {.id = "reasons",
     .title = "Deoptimizations by reason",
     .help = "Which of the compiler's assumptions failed.",
     .key_title = "Reason",
     .columns = reason_columns,
     .sources = SOURCES({"deopt\tcount\t*\t*\t*\t{row}", "count", .shared = true},
                        {"deopt\tcount\t" IN_FILE "\t{row}", "own", .own = true}),
     .meanings = v8_deopt_meanings,
     .main = true,
     .picture = PICTURE_STACK},
    {.id = "not_optimized",
     .title = "Functions that TurboFan will not compile",
     .help = "V8 gave up on these, or they are too big. Maglev may still optimize a big one.",
     .key_title = "Function and reason",
     .columns = refusal_columns,
     .key = FUNCTION_KEY ": {detail}",
     .sources = SOURCES({.counters = "refusal\t{column}\t" WHO "\t{detail}"}),
     .meanings = v8_refusal_meanings,
     .meaning_of = "{detail}",
     .topic = FUNCTION_KEY,
     .main = true},
    {.id = "sites",
     .title = "Property accesses with several shapes",
     .help = "Beyond four shapes an access is megamorphic. A miss is a call into the runtime.",
     .key_title = "Function and access",
     .columns = site_columns,
     .key = FUNCTION_KEY ": {detail}",
     .sources = SOURCES({.counters = "site\t{column}\t" WHO "\t{detail}"}),
     .topic = FUNCTION_KEY,
     .main = true},
    {.id = "functions",
     .title = "Functions",
     .help = "Your own, and others that were optimized. Tiers: 1 Ignition, 2 Sparkplug, 3 Maglev, "
             "4 TurboFan.",
     .key_title = "Function",
     .columns = function_columns,
     .key = FUNCTION_KEY,
     .sources = SOURCES({.counters = "function\t{column}\t" WHO})},
    {.id = "files",
     .title = "Files",
     .help = "The other tables, added up by file.",
     .key_title = "File",
     .columns = file_columns,
     .key = "{file}",
     .sources =
         SOURCES({"tier\t*\t" IN_FILE, "functions", .shared = true},
                 {"tier\tmaglev\t" IN_FILE "|tier\tturbofan\t" IN_FILE, .column = "optimized"},
                 {"deopt\tcount\t" IN_FILE "\t*", .column = "deopts"},
                 {.counters = "site\t{column}\t" IN_FILE "\t*"})},
    {0}};

static const Metric metrics[] = {
    {"dumps", "Dumps added up", .prominence = METRIC_DETAIL},
    {"logs", "Logs added up, one a thread", .prominence = METRIC_NORMAL},
    {"traces", "Traces added up", .prominence = METRIC_NORMAL},
    {"functions", "Functions", .prominence = METRIC_NORMAL},
    {"own_functions", "Functions in own files", .prominence = METRIC_NORMAL},
    {"sparkplug", "Functions whose top tier is Sparkplug", .prominence = METRIC_DETAIL},
    {"maglev", "Functions whose top tier is Maglev", .prominence = METRIC_NORMAL},
    {"turbofan", "Functions whose top tier is TurboFan", .prominence = METRIC_NORMAL},
    {"not_optimized", "Functions that TurboFan will not compile", .better = BETTER_LOWER},
    {"deopts", "Deoptimizations", .prominence = METRIC_HEADLINE},
    {"own_deopts", "Deoptimizations in own files", .prominence = METRIC_NORMAL},
    {"check_deopts", "Deopts at a failed check", .prominence = METRIC_DETAIL},
    {"warmup_deopts", "Deopts at a path's first run", .prominence = METRIC_DETAIL},
    {"dependency_deopts", "Deopts after a change elsewhere", .prominence = METRIC_DETAIL},
    {"osr_deopts", "Deopts on entering or leaving a loop", .prominence = METRIC_DETAIL},
    {"lazy_deopts", "Returns into discarded code", .prominence = METRIC_DETAIL},
    {"deopt_loops", "Deopt loops", .better = BETTER_LOWER, .prominence = METRIC_HEADLINE},
    {"own_deopt_loops", "Deopt loops in own files", .better = BETTER_LOWER,
     .prominence = METRIC_DETAIL},
    {"polymorphic", "Polymorphic accesses", .prominence = METRIC_DETAIL},
    {"own_polymorphic", "Polymorphic accesses in own files", .prominence = METRIC_DETAIL},
    {"megamorphic", "Megamorphic accesses", .better = BETTER_LOWER},
    {"own_megamorphic", "Megamorphic accesses in own files", .better = BETTER_LOWER,
     .prominence = METRIC_HEADLINE},
    {"misses", "Misses of megamorphic caches", .prominence = METRIC_NORMAL},
    {"ic_events", "Events of inline caches", .prominence = METRIC_DETAIL},
    {"ic_unplaced", "Of those, in no known function", .prominence = METRIC_DETAIL},
    {"truncated", "Logs that were cut", .better = BETTER_LOWER, .prominence = METRIC_DETAIL},
    {0}};

static const Origins origins = {.library_weight = 1, .runtime_weight = 1, .lists_all_code = true};

static const Aspect aspects[] = {
    {"accesses", "property accesses",
     "sites/?*|files/misses|files/*morphic|overview/*morphic|overview/misses",
     .evidence = "ic_events", .why = NO_LOG_IC},
    {"deopts", "deoptimizations",
     .figures = "deopts/?*|reasons/?*|functions/deopts|files/deopts|overview/*deopts|overview/"
                "*deopt_loops"},
    {"code", "compiled code",
     .figures = "sites/?*|not_optimized/?*|overview/*morphic|"
                "overview/sparkplug|overview/maglev|overview/turbofan|overview/not_optimized"},
    {0}};

static const Schema schema = {.id = "v8",
                              .name = "V8",
                              .tables = tables,
                              .metrics = metrics,
                              .measure = MEASURE_EVENTS,
                              .symptoms = v8_symptoms,
                              .origins = &origins,
                              .reached = v8_reached,
                              .hides_work = v8_hides_work,
                              .comparison_note = v8_comparison_note};

/* In a rewritten script, the line in a nameless function's key only tells it from the others. */
static void drop_lines_of_keys(const Table *table)
{
    for (size_t i = 0; table_column(table, "line") != NAME_ABSENT && i < table->rows.count; i++) {
        if (!(row_number(table->rows.items[i], "line") > 0))
            table->rows.items[i]->place.line = 0;
    }
}

static void tabulate_v8(Section *section, const VmData *data, const Symbols *symbols)
{
    (void)symbols;
    Counters derived = v8_derive(&data->counters, section);
    section->overflowed |= derived.overflowed;
    tabulate_counters(section, &derived);
    for (size_t i = 0; i < section->tables_by_id.count; i++)
        drop_lines_of_keys(section->tables_by_id.items[i]);
    tabulate_figures(section, data);
    counters_release(&derived);
}

static const char *const markers[] = {"^v8-version,",        "code-creation,",
                                      "code-deopt,",         "<JSFunction",
                                      "<SharedFunctionInfo", "deoptimize",
                                      "[bailout (kind",      "[completed compiling",
                                      "[marking dependent",  NULL};

extern const struct Recorder v8_recorder;

const Vm v8_vm = {
    .schema = &schema,
    .how_to_get = "run node with --log-deopt --log-ic --log-code --no-log-source-code",
    .aspects = aspects,
    .markers = markers,
    .reader_size = sizeof(V8Reader),
    .read = v8_read,
    .end_file = v8_end_file,
    .file_counters =
        "*\t*\t*\t{file}\t*\t*|*\t*\t*\t{file}\t*\t*\t*|*\t*\t*\t{file}\t*\t*\t*\t*\t*",
    .recorder = &v8_recorder,
    .tabulate = tabulate_v8,
};
