/* MoarVM's tables, and the VM that they make with its reader and recorder. */
#include "read.h"
#include "tables.h"

#define COUNT(id, title) id, title, UNIT_COUNT, BETTER_NEITHER, .detail = false
#define COST(id, title) id, title, UNIT_COUNT, BETTER_LOWER, .detail = false
#define DETAIL(id, title, unit) id, title, unit, BETTER_NEITHER, .detail = true
#define LINE "line", "First line", .unit = UNIT_NUMBER
#define SHARE "share", "Share", .unit = UNIT_SHARE

static const Column located_columns[] = {{COST("count", "Count")}, {LINE}, {0}};

static const Column site_columns[] = {{COST("within_tuple", "In a tuple")},
                                      {COST("ways", "Ways")},
                                      {DETAIL("samples", "Samples", UNIT_COUNT)},
                                      {DETAIL("types", "Types", UNIT_COUNT)},
                                      {DETAIL("targets", "Callees", UNIT_COUNT)},
                                      {DETAIL("results", "Results", UNIT_COUNT)},
                                      {LINE},
                                      {"seen", "Seen", .unit = UNIT_TEXT},
                                      {0}};

static const Column frame_columns[] = {{COUNT("hits", "Hits")},
                                       {COUNT("osr_hits", "OSR hits")},
                                       {COST("type_tuples", "Type tuples")},
                                       {DETAIL("callsites", "Callsites", UNIT_COUNT)},
                                       {DETAIL("max_depth", "Depth", UNIT_COUNT)},
                                       {DETAIL("restarts", "Restarts", UNIT_COUNT)},
                                       {DETAIL("frames", "Frames", UNIT_COUNT)},
                                       {LINE},
                                       {0}};

static const Column specialization_columns[] = {
    {COUNT("count", "Count")},
    {COST("jit_failed", "JIT failed")},
    {"inlines", "Inlines", UNIT_COUNT, .better = BETTER_HIGHER},
    {COST("inline_failures", "Refusals")},
    {DETAIL("guards", "Guards", UNIT_COUNT)},
    {DETAIL("size_before", "Size before", UNIT_BYTES)},
    {"size", "Size", .unit = UNIT_BYTES},
    {DETAIL("inlined_size", "Inlined size", UNIT_BYTES)},
    {DETAIL("spesh_us", "Spesh time", UNIT_MICROSECONDS)},
    {DETAIL("jit_us", "JIT time", UNIT_MICROSECONDS)},
    {DETAIL("frames", "Frames", UNIT_COUNT)},
    {LINE},
    {0}};

static const Column last_columns[] = {{"finished", "Finished", .unit = UNIT_NUMBER},
                                      {"unfinished", "Unfinished", .unit = UNIT_NUMBER},
                                      {LINE},
                                      {0}};

static const Column inlined_columns[] = {{"count", "Count", UNIT_COUNT, .better = BETTER_HIGHER},
                                         {"size", "Size", .unit = UNIT_BYTES},
                                         {LINE},
                                         {0}};

static const Column file_columns[] = {{COUNT("hits", "Hits")},
                                      {COUNT("osr_hits", "OSR hits")},
                                      {COUNT("frames", "Frames")},
                                      {COUNT("specializations", "Specializations")},
                                      {DETAIL("spesh_us", "Spesh time", UNIT_MICROSECONDS)},
                                      {0}};

static const Column seen_columns[] = {
    {COUNT("count", "Samples")}, {SHARE}, {COUNT("sites", "Sites")}, {0}};
static const Column invoked_columns[] = {{COUNT("calls", "Samples")},
                                         {COUNT("caller_is_outer", "From its outer")},
                                         {COUNT("multi", "Multi")},
                                         {0}};
static const Column plan_columns[] = {{COUNT("count", "Count")},
                                      {SHARE},
                                      {COUNT("for_osr", "For OSR")},
                                      {COUNT("frames", "Frames")},
                                      {0}};

/* Most counters name their table, row and column. */
#define PLAIN_TABLE(name) .id = name, .sources = SOURCES({.counters = name "\t{row}\t{column}"})
#define FRAME_TABLE(name)                                                                          \
    .id = name, .key = FRAME_KEY, .sources = SOURCES({.counters = name "\t" FRAME "\t{column}"}),  \
    .topic = FRAME_TOPIC, .key_title = "Frame"

/* It has no line, which moves with every edit. The topics of a frame's other rows start with it. */
#define FRAME_TOPIC "{function} ({file})"

static const Meaning plans[] = {
    {"certain", .text = "a specialization for a shape of call, whatever the types"},
    {"observed", .text = "a specialization for argument types that were seen often"},
    {"derived", .text = "a specialization for those of the argument types that do not vary"},
    {0}};

static const Meaning dispatches[] = {
    {"translated", .text = "the dispatch became guards and a direct call"},
    {"never_dispatched", .text = "the site had not run when its frame was specialized"},
    {"*flattening", .text = "the call flattens its arguments, so it stays a dispatch"},
    {"*monomorphic", .text = "the site has one outcome in this specialization"},
    {"polymorphic*", .text = "the site has several outcomes, so it stays a dispatch"},
    {"no_target|not_compiled|*",
     .text = "the specializer could not translate the dispatch, or find its target"},
    {0}};

static const TableSpec tables[] = {
    {OVERVIEW_TABLE(
         "Hits and samples are capped, not call counts, and times vary from run to run."),
     .sources = SOURCES({.counters = "overview\t{row}\tvalue"},
                        {"files\t{file}\tframes", .row = "own_frames", .own = true})},
    {.id = "not_jitted",
     .title = "Not JIT-compiled",
     .help = "Specializations that the JIT gave up on, and the op. Your own files come first.",
     .key_title = "Frame: op",
     .key = FRAME_KEY ": {op}",
     .sources = SOURCES({.counters = "not_jitted\t" FRAME "\t{op}"}),
     .meanings = moarvm_bails,
     .meaning_of = "{op}",
     .topic = FRAME_TOPIC " {op}",
     .columns = located_columns,
     .main = true},
    {.id = "not_inlined",
     .title = "Not inlined",
     .help = "Calls that stayed calls, and why. The line is the caller's first. The log omits "
             "some refusals, and all callees that are `<anon>` share a row.",
     .key_title = "Caller -> callee: reason",
     .key = FRAME_KEY " -> {callee}: {reason_text}",
     .sources = SOURCES({.counters = "not_inlined\t" FRAME "\t{callee}\t{reason_text}"}),
     .meanings = moarvm_refusals,
     .meaning_of = "{reason_text}",
     /* The reason's wording depends on whether the callee was specialized first. */
     .topic = FRAME_TOPIC " -> {callee}",
     .phrase = "`{callee}` into {place}",
     .columns = located_columns,
     .main = true},
    {.id = "sites",
     .title = "Polymorphic sites",
     .help = "Ways: distinct values in a capped sample. Those within one type tuple cannot be "
             "specialized away.",
     .key_title = "Frame and offset",
     .key = FRAME_KEY " @{offset}",
     .sources = SOURCES({.counters = "sites\t" FRAME "\t{offset}\t{column}"}),
     .topic = FRAME_TOPIC,
     .columns = site_columns,
     .main = true},
    {FRAME_TABLE("specializations"), .title = "Specializations",
     .help = "What was made for each frame. Sizes are bytes of bytecode, the largest of each.",
     .columns = specialization_columns, .main = true},
    {FRAME_TABLE("frames"), .title = "Frames",
     .help = "Hits are not calls: the VM logs at most 1,000 entries, and none once specialized.",
     .columns = frame_columns, .main = true},
    {FRAME_TABLE("last"), .title = "Last specialization",
     .help = "The last one produced and any left unfinished, numbered for MVM_SPESH_LIMIT.",
     .columns = last_columns, .main = true, .never_compared = true},
    {PLAIN_TABLE("jit_bails"), .title = "JIT bails by op",
     .help = "Ops that made the JIT give up on a whole specialization.", .key_title = "Op",
     .meanings = moarvm_bails, .columns = cost_columns},
    {PLAIN_TABLE("inline_reasons"), .title = "Inline refusals by reason",
     .help = "Why calls were not inlined, with the op that prevented it.",
     .meanings = moarvm_refusals, .key_title = "Reason", .columns = cost_columns},
    {FRAME_TABLE("inlined"), .title = "Inlined frames",
     .help = "Callees that were inlined, and their largest size in bytes.",
     .columns = inlined_columns},
    {.id = "files",
     .title = "Files",
     .help = "Frames by source file. Hits are a capped sample.",
     .key_title = "File",
     .key = "{file}",
     .sources = SOURCES({.counters = "files\t{file}\t{column}"}),
     .columns = file_columns},
    {PLAIN_TABLE("types"), .title = "Types seen",
     .help = "Types of the values logged at sites, in a capped sample.", .key_title = "Type",
     .columns = seen_columns},
    {PLAIN_TABLE("invoked"), .title = "Callees seen",
     .help = "Frames invoked at sites, by name alone, in a capped sample.", .key_title = "Callee",
     .columns = invoked_columns},
    {PLAIN_TABLE("results"), .title = "Dispatch results",
     .help = "Which entry of an inline cache or plugin answered, in a capped sample.",
     .key_title = "Result", .columns = seen_columns},
    {PLAIN_TABLE("plans"), .title = "Plans",
     .help = "Certain: for a callsite. Observed: for a type tuple. Derived: for part of one.",
     .key_title = "Kind", .columns = plan_columns, .meanings = plans, .picture = PICTURE_STACK},
    {PLAIN_TABLE("dispatch"), .title = "Dispatch sites",
     .help = "What the specializer made of each dispatch. Translated ones are the successes.",
     .key_title = "Outcome", .meanings = dispatches, .columns = tally_columns,
     .picture = PICTURE_STACK},
    {PLAIN_TABLE("arg_bails"), .title = "Argument bails",
     .help = "Why parameters were left unspecialized, which often makes the JIT bail too.",
     .key_title = "Reason", .columns = cost_columns},
    {PLAIN_TABLE("expr_bails"), .title = "Expression JIT bails",
     .help = "Harmless: the other tier of the JIT compiled these ops instead.", .key_title = "Op",
     .columns = tally_columns},
    {0}};

static const Metric metrics[] = {
    {"dumps", "Logs added up", .prominence = METRIC_DETAIL},
    {"frames", "Frames with statistics", .unit = UNIT_COUNT},
    {"own_frames", "Frames of your own files", .unit = UNIT_COUNT},
    {"specializations", "Specializations produced", .prominence = METRIC_HEADLINE},
    {"jit_ok", "Compiled by the JIT", .unit = UNIT_COUNT},
    {"jit_failed", "Given up by the JIT", UNIT_COUNT, BETTER_LOWER, .prominence = METRIC_HEADLINE},
    {"inlines", "Calls inlined", UNIT_COUNT, .better = BETTER_HIGHER},
    {"inline_failures", "Calls not inlined", UNIT_COUNT, BETTER_LOWER,
     .prominence = METRIC_HEADLINE},
    {"polymorphic_sites", "Sites that saw several values", UNIT_COUNT, .better = BETTER_LOWER},
    {"spesh_us", "Time specializing", .unit = UNIT_MICROSECONDS},
    {"jit_us", "Time in the JIT", .unit = UNIT_MICROSECONDS},
    {"batches", "Updates of the statistics", .prominence = METRIC_DETAIL},
    {"snapshots", "Snapshots of a frame", .prominence = METRIC_DETAIL},
    {"restarts", "Times a frame was counted anew", .prominence = METRIC_DETAIL},
    {"hits", "Entries logged, a capped sample", .prominence = METRIC_DETAIL},
    {"osr_hits", "Loop iterations logged", .prominence = METRIC_DETAIL},
    {"type_samples", "Types logged", .prominence = METRIC_DETAIL},
    {"invocations", "Invocations logged", .prominence = METRIC_DETAIL},
    {"sites", "Sites with any sample", .prominence = METRIC_DETAIL},
    {"plans", "Specializations planned", .prominence = METRIC_DETAIL},
    {"specialized_frames", "Frames specialized", .prominence = METRIC_DETAIL},
    {"respecialized_frames", "Frames specialized twice or more", .prominence = METRIC_DETAIL},
    {"logging_passes", "Logging passes, before 2017.08", .prominence = METRIC_DETAIL},
    {"expr_bails", "Harmless expression JIT bails", .prominence = METRIC_DETAIL},
    {"guards", "Guards in specializations", UNIT_COUNT, BETTER_LOWER, .prominence = METRIC_DETAIL},
    {"frame_bytes", "Bytes of specialized bytecode", UNIT_BYTES, .prominence = METRIC_DETAIL},
    {"inlined_bytes", "Bytes of it that were inlined", UNIT_BYTES, .prominence = METRIC_DETAIL},
    {"jit_bytes", "Bytes of machine code", UNIT_BYTES, .prominence = METRIC_DETAIL},
    {"spesh_slots", "Spesh slots", .prominence = METRIC_DETAIL},
    {"log_slots", "Log slots, before 2017.08", .prominence = METRIC_DETAIL},
    {"wait_us", "Time waiting for logs", UNIT_MICROSECONDS, .prominence = METRIC_DETAIL},
    {"stats_us", "Time on statistics", UNIT_MICROSECONDS, BETTER_LOWER,
     .prominence = METRIC_DETAIL},
    {"plan_us", "Time planning", UNIT_MICROSECONDS, BETTER_LOWER, .prominence = METRIC_DETAIL},
    {"truncated", "Logs that are cut off", .prominence = METRIC_DETAIL},
    {0}};

static const OriginRule origin_rules[] = {
    {"SETTING::*|src/core*/*|*#sources/*|*/sources/* (*)", .origin = ORIGIN_LIBRARY},
    {"gen/*|NQP::*|<unknown>|*.moarvm|*/share/nqp/*|src/vm/*|src/main.nqp|src/Perl6/*|src/Raku/*|"
     "src/HLL/*|src/NQP/*|src/QAST/*|src/QRegex/*|src/how/*",
     .origin = ORIGIN_RUNTIME},
    {0}};

static const Origins origins = {.library_weight = 0.5, .rules = origin_rules};

static const Schema schema = {.id = "moarvm",
                              .name = "MoarVM",
                              .tables = tables,
                              .metrics = metrics,
                              .symptoms = moarvm_symptoms,
                              .measure = MEASURE_SAMPLES,
                              .origins = &origins};

extern const struct Recorder moarvm_recorder;

const Vm moarvm_vm = {
    .schema = &schema,
    .how_to_get = "run `MVM_SPESH_LOG=spesh.log raku PROGRAM`",
    .markers = moarvm_markers,
    .reader_size = sizeof(SpeshReader),
    .read = moarvm_read,
    .end_file = moarvm_end_file,
    .tabulate = moarvm_tabulate,
    .file_counters = "files\t{file}\t*|*\t*\t{file}\t*|*\t*\t{file}\t*\t*|*\t*\t{file}\t*\t*\t*",
    .recorder = &moarvm_recorder,
    .migrate = moarvm_migrate,
};
