/* LuaJIT's tables and findings. The reader counts:
 *   total   NAME
 *   start   FILE  LINE  COLUMN
 *   abort   FILE  LINE  REASON
 *   stitch  FILE  LINE  FUNCTION
 *   link    TYPE */
#include "read.h"

#include "events.h"
#include "findings.h"

#define PLACE "{file}[:{line}]"

#define HOIST_CLOSURES                                                                             \
    "Define the inner function once, outside the hot code, and pass it what it captured."
#define SPLIT_THE_LOOP "Split the loop, or move its rare work into a function with jit.off()."

/* The reasons are those of lj_traceerr.h. */
static const Meaning abort_reasons[] = {
    {"NYI: bytecode FNEW", .text = "a closure is created", .advice = HOIST_CLOSURES},
    {"NYI: bytecode UCLO", .text = "a closure's variables go out of scope",
     .advice = HOIST_CLOSURES},
    {"NYI: bytecode VARG", .text = "varargs are used in the function where the trace starts",
     .advice = "Name the parameters, or copy the varargs into locals before the loop."},
    {"NYI: bytecode TSETM", .text = "a table is built from varargs or from all of a call's results",
     .advice = "Put the call in parentheses if one result will do, or assign the fields singly."},
    {"NYI: bytecode ITERN|NYI: bytecode ISNEXT|NYI: bytecode ITERC",
     .text = "an iterator is used in a way that is not compiled",
     .advice = "Loop over an array with ipairs or a numeric for, or use a newer LuaJIT."},
    {"NYI: return to lower frame", .role = ROLE_NONE,
     .text = "the trace returned to a caller that it cannot follow; routine"},
    {"NYI: unsupported variant of FastFunc*|NYI: FastFunc*|NYI: C function*",
     .text = "a library function is called in a way that is not compiled",
     .advice = "Move the call out of the loop, or give it plainer arguments."},
    {"NYI: unsupported C type conversion", .text = "an FFI conversion is not compiled",
     .advice = "Set a struct's fields singly; initializers from tables are not compiled."},
    {"NYI: unsupported C function type", .text = "an FFI call is not compiled",
     .advice = "Pass and return structs by pointer."},
    {"NYI: mixed sparse/dense table", .text = "a table has numeric keys in both of its parts",
     .advice = "Fill arrays from 1 up, or size them first with table.new."},
    {"NYI: register coalescing too complex|NYI: PHI shuffling too complex|too many spill slots|"
     "too many PHIs",
     .text = "too many values are live at once",
     .advice = "Narrow the scope of locals with do ... end, or split the loop."},
    {"NYI*", .text = "the compiler does not implement this", .advice = SPLIT_THE_LOOP},
    {"leaving loop in root trace", .text = "the loop ended while it was recorded; routine",
     .advice = "The loop mostly runs once or not at all. Handle that case before the loop."},
    {"inner loop in root trace", .text = "an inner loop was not compiled yet; routine",
     .advice = "An inner loop runs too few rounds to be compiled. Unroll it by hand."},
    {"loop unroll limit reached", .text = "an inner loop runs few rounds; routine",
     .advice = "Unroll the inner loop by hand, or raise -Oloopunroll."},
    {"call unroll limit reached", .text = "recursion went too deep to be inlined",
     .advice = "Turn the recursion into a loop, or raise -Ocallunroll."},
    {"down-recursion, restarting|retry recording|hit mcode limit (retrying)",
     .text = "the compiler starts again; routine"},
    {"blacklisted", .text = "the trace reached code that the VM had given up on",
     .advice = "Fix the abort that got that code blacklisted."},
    {"trace too short", .text = "too little lies between two calls that are not compiled"},
    {"trace too long|trace too deep|too many snapshots|machine code too long",
     .text = "the trace outgrew a limit", .advice = SPLIT_THE_LOOP},
    {"persistent type instability", .text = "a variable changes type in each round",
     .advice = "Give each variable of the loop one type, from its first value on."},
    {"error thrown or hook called during recording", .text = "an error was raised, or a hook ran",
     .advice = "Test for the condition instead of catching it, and remove debug hooks."},
    {"bad argument type|store with nil or NaN key|missing metamethod|looping index lookup",
     .text = "the recorder met operands that it rejects, mostly just before an error",
     .advice = "Test for the condition instead of catching it."},
    {"symbol not in cache", .text = "an FFI library's symbol was used for the first time; routine"},
    {"guard would always fail", .text = "the optimizer found that the trace could not go on"},
    {"inconsistent register allocation", .text = "a fault of the compiler's back end"},
    {"JIT compilation disabled for function", .text = "the function is marked with jit.off()"},
    {"failed to allocate mcode memory", .text = "there was no room for machine code",
     .advice = "Raise -Omaxmcode and -Osizemcode."},
    {0}};

static const Meaning stitched_functions[] = {
    {"string.find|string.match|string.gmatch*|string.gsub", .text = "patterns are not compiled",
     .advice = "Use string.find with plain text, string.byte and string.sub, or the FFI."},
    {"C", .text = "a function of the Lua C API", .advice = "Call the C code through the FFI."},
    {"unpack", .text = "not compiled", .advice = "Index the table: t[1], t[2]."},
    {"coroutine.*", .text = "a trace cannot switch coroutines",
     .advice = "Do more work between switches, or use a plain iterator function."},
    {"*", .text = "not compiled", .advice = "If this code is hot, move the call out of its loop."},
    {0}};

static const Meaning links[] = {
    {"loop", .text = "loops back to its own start"},
    {"root", .text = "jumps to another trace"},
    {"return", .text = "returns to the interpreter"},
    {"stitch", .text = "stops at a function that is not compiled"},
    {"interpreter", .text = "gives up on a side exit, which then stays interpreted"},
    {"*-recursion", .text = "calls or returns to itself"},
    {0}};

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
     .meanings = abort_reasons,
     .meaning_of = "{cause}",
     .topic = "{file}: {cause}",
     .main = true},
    {.id = "abort_reasons",
     .title = "Aborts by reason",
     .help = "A routine abort matters only where it ends in blacklisting.",
     .key_title = "Reason",
     .columns = reason_columns,
     .sources = SOURCES({.counters = "abort\t*\t*\t{row}"}),
     .meanings = abort_reasons,
     .main = true,
     .picture = PICTURE_STACK},
    {.id = "stitches",
     .title = "Stitches",
     .help = "Traces that stop at a function that is not compiled, by where they start.",
     .key_title = "Start and function",
     .columns = cost_columns,
     .key = PLACE ": {builtin}",
     .sources = SOURCES({.counters = "stitch\t{file}\t{line}\t{builtin}"}),
     .meanings = stitched_functions,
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
     .meanings = links,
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

/* A place has no folder, so libraries cannot be told from the user's files. */
static const Origins origins = {.library_weight = 1, .runtime_weight = 1};

static const Schema schema = {.id = "luajit",
                              .name = "LuaJIT",
                              .tables = tables,
                              .metrics = metrics,
                              .measure = MEASURE_EVENTS,
                              .symptoms = luajit_symptoms,
                              .comparison_note = luajit_comparison_note,
                              .origins = &origins};

static const char *const markers[] = {EVENT_MARKER, JDUMP_MARKER, NULL};

extern const struct Recorder luajit_recorder;

const Vm luajit_vm = {
    .schema = &schema,
    .how_to_get = "run `luajit -jv` with LUAJIT_VERBOSEFILE=luajit.log",
    .markers = markers,
    .reader_size = sizeof(LuajitReader),
    .read = luajit_read,
    .end_file = luajit_end_file,
    .file_counters = "*\t{file}\t*\t*",
    .recorder = &luajit_recorder,
};
