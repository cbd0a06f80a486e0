/* HotSpot's tables. A method is "Class::name", so overloads share a row. */
#include "extras.h"
#include "read.h"
#include "tables.h"
#include "vmstats/tables/tabulate.h"

static const Column method_columns[] = {
    {"discarded", "Discarded", .better = BETTER_LOWER},
    {"traps", "Traps", .better = BETTER_LOWER},
    {"tier", "Tier", .unit = UNIT_NUMBER},
    {"c1", "By C1", .better = BETTER_NEITHER},
    {"c2", "By C2", .better = BETTER_NEITHER},
    {"osr", "OSR", .detail = true},
    {"bytes", "Bytecode", .unit = UNIT_BYTES},
    {"code", "C2 code", .unit = UNIT_BYTES, .detail = true},
    {"gave_up", "Gave up", .better = BETTER_LOWER, .detail = true},
    {0}};

static const Column deopt_columns[] = {{"count", "Traps", .better = BETTER_LOWER},
                                       {"compilations", "Compilations", .better = BETTER_LOWER},
                                       {"burst", "Most in one", .better = BETTER_LOWER},
                                       {0}};

static const Column reason_columns[] = {{"count", "Count", .better = BETTER_LOWER},
                                        {"share", "Share", .unit = UNIT_SHARE},
                                        {"meaning", "Meaning", .unit = UNIT_TEXT},
                                        {0}};

static const Column refusal_columns[] = {{"calls", "Calls", .better = BETTER_LOWER},
                                         {"count", "Refusals", .better = BETTER_LOWER},
                                         {"bytes", "Bytecode", .unit = UNIT_BYTES},
                                         {"bci", "Bytecode index", UNIT_NUMBER, .detail = true},
                                         {0}};

static const Column inlined_columns[] = {{"calls", "Calls", .better = BETTER_NEITHER},
                                         {"count", "Inlined", .better = BETTER_NEITHER},
                                         {"bytes", "Bytecode", .unit = UNIT_BYTES},
                                         {0}};

static const Column failure_columns[] = {{"count", "Count", .better = BETTER_LOWER},
                                         {"c2", "By C2", .better = BETTER_LOWER},
                                         {"osr", "OSR", .better = BETTER_LOWER},
                                         {0}};

static const Column huge_columns[] = {
    {"calls", "Calls", .better = BETTER_LOWER}, {"bytes", "Bytecode", .unit = UNIT_BYTES}, {0}};

static const Column throw_columns[] = {{"count", "Count", .better = BETTER_LOWER},
                                       {"share", "Share", .unit = UNIT_SHARE},
                                       {"failures", "Failures", .better = BETTER_LOWER},
                                       {0}};

static const Column receiver_columns[] = {{"calls", "Calls", .better = BETTER_NEITHER}, {0}};
static const Column eliminated_columns[] = {{"count", "Count", .better = BETTER_HIGHER}, {0}};

#define CALL "{function} -> {callee}"

static const TableSpec tables[] = {
    {OVERVIEW_TABLE("Events of the compilers C1 and C2. They do not say how often code ran."),
     .sources = SOURCES({.counters = "total\t{row}"}, {"failure\tcount\t*\t*", .row = "failures"},
                        {"eliminated\t*\tlock", .row = "eliminated_locks"},
                        {"eliminated\t*\t*", .row = "eliminated_allocations"})},
    {.id = "huge",
     .title = "Huge methods",
     .help = "Methods of over 8,000 bytes that compiled code calls. They stay interpreted.",
     .key_title = "Method",
     .columns = huge_columns,
     .key = "{function}",
     .sources = SOURCES({.counters = "huge\t{column}\t{function}"}),
     .topic = "{function}",
     .main = true},
    {.id = "failures",
     .title = "Failed compilations",
     .help = "Compilations that ended without code, by their last reason.",
     .key_title = "Method and reason",
     .columns = failure_columns,
     .key = "{function}: {cause}",
     .sources = SOURCES({.counters = "failure\t{column}\t{function}\t{cause}"}),
     .meanings = hotspot_failure_meanings,
     .meaning_of = "{cause}",
     .topic = "{function}",
     .main = true},
    {.id = "methods",
     .title = "Methods",
     .help = "Compilations of each method, and how often C2's code for it was thrown away.",
     .key_title = "Method",
     .columns = method_columns,
     .key = "{function}",
     .sources = SOURCES({.counters = "method\t{column}\t{function}"}),
     .topic = "{function}",
     .main = true},
    {.id = "deopts",
     .title = "Traps",
     .help = "Where compiled code fell back to the interpreter. @ gives the bytecode index.",
     .key_title = "Place and reason",
     .columns = deopt_columns,
     .key = "{function} @{offset}: {cause}",
     .sources = SOURCES({.counters = "deopt\t{column}\t{function}\t{offset}\t{cause}"}),
     .meanings = hotspot_trap_meanings,
     .meaning_of = "{cause}",
     .topic = "{function}",
     .phrase = "`{function}` @{offset}",
     .main = true},
    {.id = "trapped",
     .title = "Traps by compiled method",
     .help = "Whose code trapped, and in which of the methods that it had inlined.",
     .key_title = "Method, inlined method and reason",
     .columns = cost_columns,
     .key = "{function} <- {callee}: {cause}",
     .sources = SOURCES({.counters = "trapped\t{function}\t{callee}\t{cause}"}),
     .meanings = hotspot_trap_meanings,
     .meaning_of = "{cause}",
     .topic = "{function}",
     .phrase = "{cause} in `{callee}`"},
    {.id = "trap_reasons",
     .title = "Traps by reason",
     .help = "Which of the compiler's assumptions failed.",
     .key_title = "Reason",
     .columns = reason_columns,
     .sources = SOURCES({.counters = "trapped\t*\t*\t{row}"}),
     .meanings = hotspot_trap_meanings,
     .main = true,
     .picture = PICTURE_STACK},
    {.id = "hot_throws",
     .title = "Compiled throws",
     .help = "Checks that had failed before C2 compiled them, and how often. For class_check and "
             "array_check, a wrong guess at a class counts too.",
     .key_title = "Method and check",
     .columns = throw_columns,
     .key = "{function}: {cause}",
     .sources = SOURCES({.counters = "hot_throw\t{function}\t{cause}"},
                        {.counters = "failed_check\t{function}\t{cause}", .column = "failures"}),
     .topic = "{function}",
     .main = true},
    {.id = "not_inlined",
     .title = "Calls that C2 did not inline",
     .help = "Calls are those counted until the compilation, not a total.",
     .key_title = "Call and reason",
     .columns = refusal_columns,
     .key = CALL ": {cause}",
     .sources = SOURCES({.counters = "not_inlined\t{column}\t{function}\t{callee}\t{cause}"}),
     .meanings = hotspot_refusal_meanings,
     .meaning_of = "{cause}",
     .topic = CALL,
     .main = true},
    {.id = "inline_reasons",
     .title = "Why C2 did not inline",
     .help = "Most refusals are of cold calls, and cost nothing.",
     .key_title = "Reason",
     .columns = reason_columns,
     .sources = SOURCES({.counters = "not_inlined\tcount\t*\t*\t{row}"}),
     .meanings = hotspot_refusal_meanings,
     .picture = PICTURE_STACK},
    {.id = "receivers",
     .title = "Classes at calls that were not inlined",
     .help = "The log names the two commonest classes of a call at most.",
     .key_title = "Call and class",
     .columns = receiver_columns,
     .key = CALL ": {class}",
     .sources = SOURCES({.counters = "receiver\t{function}\t{callee}\t{class}"}),
     .topic = CALL,
     .phrase = "`{class}`"},
    {.id = "inlined",
     .title = "Calls that C2 inlined",
     .help = "Calls are those counted until the compilation, not a total.",
     .key_title = "Call",
     .columns = inlined_columns,
     .key = CALL,
     .sources = SOURCES({.counters = "inlined\t{column}\t{function}\t{callee}"}),
     .topic = CALL},
    {.id = "eliminated",
     .title = "Removed allocations and locks",
     .help = "What escape analysis made unnecessary. What remains is not logged.",
     .key_title = "Method and operation",
     .columns = eliminated_columns,
     .key = "{function}: {what}",
     .sources = SOURCES({.counters = "eliminated\t{function}\t{what}"}),
     .topic = "{key}"},
    {0}};

static const Metric metrics[] = {
    {"dumps", "Dumps added up", .prominence = METRIC_DETAIL},
    {"logs", "Logs added up", .prominence = METRIC_NORMAL},
    {"c1_compilations", "Compilations by C1", .prominence = METRIC_NORMAL},
    {"c2_compilations", "Compilations by C2", .prominence = METRIC_HEADLINE},
    {"osr_compilations", "Compilations of a running loop (OSR)", .prominence = METRIC_DETAIL},
    {"c2_code", "Bytes of C2's code", UNIT_BYTES, .prominence = METRIC_DETAIL},
    {"traps", "Traps", .prominence = METRIC_HEADLINE},
    {"discarded", "C2 compilations discarded", .prominence = METRIC_HEADLINE},
    {EXCEPTIONS, "Exceptions made", .better = BETTER_LOWER, .prominence = METRIC_HEADLINE,
     .value = {.counters = EXCEPTIONS}, .is_optional = true},
    {"dependency_failures", "Assumptions broken by loading a class", .prominence = METRIC_DETAIL},
    {"failures", "Failed compilations", .prominence = METRIC_NORMAL},
    {"code_cache_full", "Times that the code cache was full", .better = BETTER_LOWER},
    {"c2_tasks", "C2 compilations logged in detail", .prominence = METRIC_DETAIL},
    {"background_tasks", "Of those, without -Xbatch", .prominence = METRIC_DETAIL},
    {"inlined", "Calls inlined by C2", .prominence = METRIC_NORMAL},
    {"not_inlined", "Calls not inlined by C2", .prominence = METRIC_NORMAL},
    {"intrinsics", "Calls replaced by intrinsics", .prominence = METRIC_DETAIL},
    {"eliminated_allocations", "Allocations removed", .prominence = METRIC_NORMAL},
    {"eliminated_locks", "Locks removed", .prominence = METRIC_DETAIL},
    {"truncated", "Logs that were cut", .better = BETTER_LOWER, .prominence = METRIC_DETAIL},
    {0}};

static const OriginRule origin_rules[] = {
    {.functions = "com.sun.tools.*", .origin = ORIGIN_LIBRARY}, /* javac and its like */
    {.functions = "java.*|javax.*|jdk.*|sun.*|com.sun.*", .origin = ORIGIN_RUNTIME},
    {0}};

static const Origins origins = {.rules = origin_rules, .lists_all_code = true};

static const Schema schema = {.id = "hotspot",
                              .name = "HotSpot",
                              .tables = tables,
                              .metrics = metrics,
                              .measure = MEASURE_EVENTS,
                              .symptoms = hotspot_symptoms,
                              .origins = &origins,
                              .add_stable_name = hotspot_add_stable_name,
                              .reached = hotspot_reached,
                              .hides_work = hotspot_hides_work,
                              .comparison_note = hotspot_comparison_note};

static void tabulate_hotspot(Section *section, const VmData *data, const Symbols *symbols)
{
    (void)symbols;
    tabulate_counters(section, &data->counters);
    hotspot_add_places(section, &data->counters);
    tabulate_figures(section, data);
}

/* The last is for the text of -XX:+PrintCompilation. */
static const char *const markers[] = {"^<hotspot_log", "^<start_compile_thread", EXTRAS_MARKER,
                                      " bytes)", NULL};

static const Aspect aspects[] = {
    {"inlining", "inlining and escape analysis",
     "not_inlined/?*|inline_reasons/?*|receivers/?*|inlined/?*|eliminated/?*|hot_throws/"
     "?*|overview/*inlined|overview/intrinsics|overview/eliminated_*",
     .evidence = "c2_tasks", .despite = "c2_compilations",
     .why = "the log lacks C2's tasks, as when the JVM was killed or Graal took C2's place"},
    {0}};

extern const struct Recorder hotspot_recorder;

const Vm hotspot_vm = {
    .schema = &schema,
    .how_to_get = "run java with -XX:+UnlockDiagnosticVMOptions -XX:+LogCompilation "
                  "-XX:LogFile=hotspot.log -Xbatch",
    .markers = markers,
    .reader_size = sizeof(HotspotReader),
    .read = hotspot_read,
    .end_file = hotspot_end_file,
    .aspects = aspects,
    .recorder = &hotspot_recorder,
    .tabulate = tabulate_hotspot,
};
