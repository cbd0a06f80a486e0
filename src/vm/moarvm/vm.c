#include "moarvm.h"

#define COUNT(id, title)                                                                           \
    {                                                                                              \
        id, title, UNIT_COUNT, BETTER_NEITHER, false                                               \
    }
#define COST(id, title)                                                                            \
    {                                                                                              \
        id, title, UNIT_COUNT, BETTER_LOWER, false                                                 \
    }
#define DETAIL(id, title, unit)                                                                    \
    {                                                                                              \
        id, title, unit, BETTER_NEITHER, true                                                      \
    }
#define LINE                                                                                       \
    {                                                                                              \
        "line", "Line", UNIT_NUMBER, BETTER_NEITHER, false                                         \
    }
#define SHARE                                                                                      \
    {                                                                                              \
        "share", "Share", UNIT_SHARE, BETTER_NEITHER, false                                        \
    }

static const Column located_columns[] = {COST("count", "Count"), LINE, {0}};

static const Column site_columns[] = {COST("within_tuple", "In a tuple"),
                                      COST("ways", "Ways"),
                                      DETAIL("samples", "Samples", UNIT_COUNT),
                                      DETAIL("types", "Types", UNIT_COUNT),
                                      DETAIL("targets", "Callees", UNIT_COUNT),
                                      DETAIL("results", "Results", UNIT_COUNT),
                                      LINE,
                                      {"seen", "Seen", UNIT_TEXT, BETTER_NEITHER, false},
                                      {0}};

static const Column frame_columns[] = {COUNT("hits", "Hits"),
                                       COUNT("osr_hits", "OSR hits"),
                                       COST("type_tuples", "Type tuples"),
                                       DETAIL("callsites", "Callsites", UNIT_COUNT),
                                       DETAIL("max_depth", "Depth", UNIT_COUNT),
                                       DETAIL("restarts", "Restarts", UNIT_COUNT),
                                       DETAIL("frames", "Frames", UNIT_COUNT),
                                       LINE,
                                       {0}};

static const Column specialization_columns[] = {
    COUNT("count", "Count"),
    COST("jit_failed", "JIT failed"),
    {"inlines", "Inlines", UNIT_COUNT, BETTER_HIGHER, false},
    COST("inline_failures", "Refusals"),
    DETAIL("guards", "Guards", UNIT_COUNT),
    DETAIL("size_before", "Size before", UNIT_BYTES),
    {"size", "Size", UNIT_BYTES, BETTER_NEITHER, false},
    DETAIL("inlined_size", "Inlined size", UNIT_BYTES),
    DETAIL("spesh_us", "Spesh us", UNIT_MICROSECONDS),
    DETAIL("jit_us", "JIT us", UNIT_MICROSECONDS),
    DETAIL("frames", "Frames", UNIT_COUNT),
    LINE,
    {0}};

static const Column last_columns[] = {
    {"finished", "Finished", UNIT_NUMBER, BETTER_NEITHER, false},
    {"unfinished", "Unfinished", UNIT_NUMBER, BETTER_NEITHER, false},
    LINE,
    {0}};

static const Column inlined_columns[] = {{"count", "Count", UNIT_COUNT, BETTER_HIGHER, false},
                                         {"size", "Size", UNIT_BYTES, BETTER_NEITHER, false},
                                         LINE,
                                         {0}};

static const Column file_columns[] = {COUNT("hits", "Hits"),
                                      COUNT("osr_hits", "OSR hits"),
                                      COUNT("frames", "Frames"),
                                      COUNT("specializations", "Specializations"),
                                      DETAIL("spesh_us", "Spesh us", UNIT_MICROSECONDS),
                                      {0}};

static const Column seen_columns[] = {
    COUNT("count", "Samples"), SHARE, COUNT("sites", "Sites"), {0}};
static const Column invoked_columns[] = {COUNT("calls", "Samples"),
                                         COUNT("caller_is_outer", "From its outer"),
                                         COUNT("multi", "Multi"),
                                         {0}};
static const Column plan_columns[] = {
    COUNT("count", "Count"), SHARE, COUNT("for_osr", "For OSR"), COUNT("frames", "Frames"), {0}};

static const TableSpec tables[] = {
    OVERVIEW_TABLE("Hits and samples are capped, not call counts, and times vary from run to run."),
    {.id = "not_jitted",
     .title = "Not JIT-compiled",
     .help = "Specializations that the JIT gave up on, and the op. Your own files come first.",
     .key_title = "Frame: op",
     .columns = located_columns,
     .main = true},
    {.id = "not_inlined",
     .title = "Not inlined",
     .help = "Calls that stayed calls, and why. The log omits some refusals.",
     .key_title = "Caller -> callee: reason",
     .columns = located_columns,
     .main = true},
    {.id = "sites",
     .title = "Polymorphic sites",
     .help = "Ways: distinct values in a capped sample. Those within one type tuple cannot be "
             "specialized away.",
     .key_title = "Frame and offset",
     .columns = site_columns,
     .main = true},
    {.id = "specializations",
     .title = "Specializations",
     .help = "What was made for each frame. Sizes are bytes of bytecode, the largest of each.",
     .key_title = "Frame",
     .columns = specialization_columns,
     .main = true},
    {.id = "frames",
     .title = "Frames",
     .help = "Hits are not calls: the VM logs at most 1,000 entries, and none once specialized.",
     .key_title = "Frame",
     .columns = frame_columns,
     .main = true},
    {.id = "last",
     .title = "Last specialization",
     .help = "The last one produced and any left unfinished, numbered for MVM_SPESH_LIMIT.",
     .key_title = "Frame",
     .columns = last_columns,
     .main = true,
     .never_compared = true},
    {.id = "jit_bails",
     .title = "JIT bails by op",
     .help = "Ops that made the JIT give up on a whole specialization.",
     .key_title = "Op",
     .columns = cost_columns},
    {.id = "inline_reasons",
     .title = "Inline refusals by reason",
     .help = "Why calls were not inlined, with the op that prevented it.",
     .key_title = "Reason",
     .columns = cost_columns},
    {.id = "inlined",
     .title = "Inlined frames",
     .help = "Callees that were inlined, and their largest size in bytes.",
     .key_title = "Frame",
     .columns = inlined_columns},
    {.id = "files",
     .title = "Files",
     .help = "Frames by source file. Hits are a capped sample.",
     .key_title = "File",
     .columns = file_columns},
    {.id = "types",
     .title = "Types seen",
     .help = "Types of the values logged at sites, in a capped sample.",
     .key_title = "Type",
     .columns = seen_columns},
    {.id = "invoked",
     .title = "Callees seen",
     .help = "Frames invoked at sites, by name alone, in a capped sample.",
     .key_title = "Callee",
     .columns = invoked_columns},
    {.id = "results",
     .title = "Dispatch results",
     .help = "Which entry of an inline cache or plugin answered, in a capped sample.",
     .key_title = "Result",
     .columns = seen_columns},
    {.id = "plans",
     .title = "Plans",
     .help = "Certain: for a callsite. Observed: for a type tuple. Derived: for part of one.",
     .key_title = "Kind",
     .columns = plan_columns,
     .picture = PICTURE_STACK},
    {.id = "dispatch",
     .title = "Dispatch sites",
     .help = "What the specializer made of each dispatch. Translated ones are the successes.",
     .key_title = "Outcome",
     .columns = tally_columns,
     .picture = PICTURE_STACK},
    {.id = "arg_bails",
     .title = "Argument bails",
     .help = "Why parameters were left unspecialized, which often makes the JIT bail too.",
     .key_title = "Reason",
     .columns = cost_columns},
    {.id = "expr_bails",
     .title = "Expression JIT bails",
     .help = "Harmless: the other tier of the JIT compiled these ops instead.",
     .key_title = "Op",
     .columns = tally_columns},
    {0}};

static const Metric metrics[] = {
    {"dumps", "Logs added up", UNIT_COUNT, BETTER_NEITHER, METRIC_DETAIL},
    {"frames", "Frames with statistics", UNIT_COUNT, BETTER_NEITHER, METRIC_NORMAL},
    {"own_frames", "Frames of your own files", UNIT_COUNT, BETTER_NEITHER, METRIC_NORMAL},
    {"specializations", "Specializations produced", UNIT_COUNT, BETTER_NEITHER, METRIC_HEADLINE},
    {"jit_ok", "Compiled by the JIT", UNIT_COUNT, BETTER_NEITHER, METRIC_NORMAL},
    {"jit_failed", "Given up by the JIT", UNIT_COUNT, BETTER_LOWER, METRIC_HEADLINE},
    {"inlines", "Calls inlined", UNIT_COUNT, BETTER_HIGHER, METRIC_NORMAL},
    {"inline_failures", "Calls not inlined", UNIT_COUNT, BETTER_LOWER, METRIC_HEADLINE},
    {"polymorphic_sites", "Sites that saw several values", UNIT_COUNT, BETTER_LOWER, METRIC_NORMAL},
    {"spesh_us", "Microseconds specializing", UNIT_MICROSECONDS, BETTER_LOWER, METRIC_NORMAL},
    {"jit_us", "Microseconds in the JIT", UNIT_MICROSECONDS, BETTER_LOWER, METRIC_NORMAL},
    {"batches", "Updates of the statistics", UNIT_COUNT, BETTER_NEITHER, METRIC_DETAIL},
    {"snapshots", "Snapshots of a frame", UNIT_COUNT, BETTER_NEITHER, METRIC_DETAIL},
    {"restarts", "Times a frame was counted anew", UNIT_COUNT, BETTER_NEITHER, METRIC_DETAIL},
    {"hits", "Entries logged, a capped sample", UNIT_COUNT, BETTER_NEITHER, METRIC_DETAIL},
    {"osr_hits", "Loop iterations logged", UNIT_COUNT, BETTER_NEITHER, METRIC_DETAIL},
    {"type_samples", "Types logged", UNIT_COUNT, BETTER_NEITHER, METRIC_DETAIL},
    {"invocations", "Invocations logged", UNIT_COUNT, BETTER_NEITHER, METRIC_DETAIL},
    {"sites", "Sites with any sample", UNIT_COUNT, BETTER_NEITHER, METRIC_DETAIL},
    {"plans", "Specializations planned", UNIT_COUNT, BETTER_NEITHER, METRIC_DETAIL},
    {"specialized_frames", "Frames specialized", UNIT_COUNT, BETTER_NEITHER, METRIC_DETAIL},
    {"respecialized_frames", "Frames specialized twice or more", UNIT_COUNT, BETTER_NEITHER,
     METRIC_DETAIL},
    {"logging_passes", "Logging passes, before 2017.08", UNIT_COUNT, BETTER_NEITHER, METRIC_DETAIL},
    {"expr_bails", "Harmless expression JIT bails", UNIT_COUNT, BETTER_NEITHER, METRIC_DETAIL},
    {"guards", "Guards in specializations", UNIT_COUNT, BETTER_LOWER, METRIC_DETAIL},
    {"frame_bytes", "Bytes of specialized bytecode", UNIT_BYTES, BETTER_NEITHER, METRIC_DETAIL},
    {"inlined_bytes", "Bytes of it that were inlined", UNIT_BYTES, BETTER_NEITHER, METRIC_DETAIL},
    {"jit_bytes", "Bytes of machine code", UNIT_BYTES, BETTER_NEITHER, METRIC_DETAIL},
    {"spesh_slots", "Spesh slots", UNIT_COUNT, BETTER_NEITHER, METRIC_DETAIL},
    {"log_slots", "Log slots, before 2017.08", UNIT_COUNT, BETTER_NEITHER, METRIC_DETAIL},
    {"wait_us", "Microseconds waiting for logs", UNIT_MICROSECONDS, BETTER_NEITHER, METRIC_DETAIL},
    {"stats_us", "Microseconds on statistics", UNIT_MICROSECONDS, BETTER_LOWER, METRIC_DETAIL},
    {"plan_us", "Microseconds planning", UNIT_MICROSECONDS, BETTER_LOWER, METRIC_DETAIL},
    {"truncated", "Logs that are cut off", UNIT_COUNT, BETTER_NEITHER, METRIC_DETAIL},
    {0}};

/* Hits are capped and times are noisy, so changes rank by their kind and not by their size. */
static const Signal signals[] = {
    {.table = "not_jitted",
     .column = "count",
     .kind = SIGNAL_STATE,
     .weight = 100,
     .sentence = "The JIT now gives up on {row} because of {note}",
     .if_fell = "The JIT no longer gives up on {row} because of {note}"},
    {.table = "not_inlined",
     .column = "count",
     .kind = SIGNAL_STATE,
     .weight = 10,
     .sentence = "MoarVM now refuses to inline {row}: {note}",
     .if_fell = "MoarVM no longer refuses to inline {row}; the reason was: {note}"},
    {.table = "sites",
     .column = "ways",
     .kind = SIGNAL_STATE,
     .weight = 3,
     .least = 4,
     .sentence = "{row} became more polymorphic: a site sees {note}",
     .if_fell = "{row} became less polymorphic: a site saw {note}"},
    {0}};

static const Schema schema = {
    .id = "moarvm", .name = "MoarVM", .tables = tables, .metrics = metrics, .signals = signals};

static const char *const markers[] = {"Received", "Inserting", NULL};

const Vm moarvm_vm = {
    .schema = &schema,
    .how_to_get = "run `MVM_SPESH_LOG=spesh.log raku PROGRAM`",
    .markers = markers,
    .reader_size = sizeof(SpeshReader),
    .read = moarvm_read,
    .end_file = moarvm_end_file,
    .tabulate = moarvm_tabulate,
    .explain = moarvm_explain,
};
