/* CPython's tables, metrics and symptoms, as data. */
#include "cpython.h"
#include "meanings.h"
#include "sites.h"
#include "uops.h"
#include "vmstats/tables/opportunities.h"

#define COUNT_COLUMN "count", "Count", UNIT_COUNT, BETTER_NEITHER, .detail = false
#define SHARE_COLUMN "share", "Share", UNIT_SHARE, BETTER_NEITHER, .detail = false
#define CUMULATIVE_COLUMN                                                                          \
    "cumulative", "Cumulative", UNIT_CUMULATIVE, BETTER_NEITHER, .detail = false
#define MISS_RATIO_COLUMN "miss_ratio", "Miss ratio", UNIT_RATE, BETTER_LOWER, .detail = false

static const Column execution_columns[] = {
    {COUNT_COLUMN}, {SHARE_COLUMN}, {CUMULATIVE_COLUMN}, {MISS_RATIO_COLUMN}, {0}};
static const Column pair_columns[] = {{COUNT_COLUMN}, {SHARE_COLUMN}, {CUMULATIVE_COLUMN}, {0}};
static const Column uop_columns[] = {
    {COUNT_COLUMN},      {SHARE_COLUMN},
    {CUMULATIVE_COLUMN}, {"miss", "Miss", UNIT_COUNT, BETTER_LOWER, .detail = false},
    {MISS_RATIO_COLUMN}, {0}};

static const Column guard_columns[] = {
    {"count", "Exits", UNIT_COUNT, BETTER_LOWER, .detail = false},
    {SHARE_COLUMN},
    {"executions", "Executions", UNIT_COUNT, BETTER_NEITHER, .detail = true},
    {MISS_RATIO_COLUMN, .top = "count", .bottom = "executions"},
    {0}};

static const Column family_columns[] = {
    {"deferred", "Deferred", UNIT_COUNT, BETTER_LOWER, .detail = false},
    {"deferred_share", "Deferred %", UNIT_RATE, BETTER_LOWER, false, "deferred", "executions"},
    {"miss", "Miss", UNIT_COUNT, BETTER_LOWER, .detail = false},
    {"miss_share", "Miss %", UNIT_RATE, BETTER_LOWER, false, "miss", "executions"},
    {"hit", "Hit", UNIT_COUNT, BETTER_NEITHER, .detail = false},
    {"hit_share", "Hit %", UNIT_RATE, BETTER_HIGHER, false, "hit", "executions"},
    {"generic", "Generic", UNIT_COUNT, BETTER_LOWER, .detail = false},
    {"tier2", "In tier 2", UNIT_COUNT, BETTER_NEITHER, .detail = false},
    {"executions", "Executions", UNIT_COUNT, BETTER_NEITHER, .detail = true},
    {"deopt", "Deopt", UNIT_COUNT, BETTER_LOWER, .detail = true},
    {"deopt_share", "Deopt %", UNIT_RATE, BETTER_LOWER, true, "deopt", "executions"},
    {"success", "Success", UNIT_COUNT, BETTER_NEITHER, .detail = true},
    {"success_share", "Success %", UNIT_RATE, BETTER_HIGHER, true, "success", "success|failure"},
    {"failure", "Failure", UNIT_COUNT, BETTER_LOWER, .detail = true},
    {"failure_share", "Failure %", UNIT_RATE, BETTER_LOWER, true, "failure", "success|failure"},
    {0}};

static const Column deferred_columns[] = {
    {"count", "Deferred", UNIT_COUNT, BETTER_LOWER, .detail = false},
    {SHARE_COLUMN},
    {"reason", "Commonest failure kind", UNIT_TEXT, BETTER_NEITHER, .detail = false},
    {0}};

/* A kind that falls may only have been split, so its family is judged and not the kind. */
static const Column failure_columns[] = {
    {"count", "Attempts", UNIT_COUNT, BETTER_NEITHER, .detail = false},
    {SHARE_COLUMN},
    {"executions", "Executions", UNIT_COUNT, BETTER_NEITHER, .detail = false},
    {"number", "Kind", UNIT_NUMBER, BETTER_NEITHER, .detail = false},
    {"define", "Define", UNIT_TEXT, BETTER_NEITHER, .detail = false},
    {"also", "May also be", UNIT_TEXT, BETTER_NEITHER, .detail = false},
    {0}};

static const Column gc_columns[] = {
    {"collections", "Collections", UNIT_COUNT, BETTER_LOWER, .detail = false},
    {"objects_collected", "Collected", UNIT_COUNT, BETTER_NEITHER, .detail = false},
    {"object_visits", "Visits", UNIT_COUNT, BETTER_LOWER, .detail = false},
    {"objects_reachable_from_roots", "Reachable", UNIT_COUNT, BETTER_NEITHER, .detail = false},
    {"objects_not_reachable_from_roots", "Not reachable", UNIT_COUNT, BETTER_NEITHER,
     .detail = false},
    {0}};

/* For counters that are each set against a whole of their own. */
static const Column ratio_columns[] = {
    {COUNT_COLUMN},
    {SHARE_COLUMN},
    {"ratio", "Ratio", UNIT_RATIO, BETTER_NEITHER, .detail = false},
    {"of", "Of", UNIT_TEXT, BETTER_NEITHER, .detail = false},
    {0}};

static const Column event_columns[] = {
    {"count", "Count", UNIT_COUNT, BETTER_LOWER, .detail = false}, {0}};
static const Column other_columns[] = {{COUNT_COLUMN}, {0}};

/* For a table whose rows have the dump's own keys, which start with this word. */
#define STARTING(word)                                                                             \
    {                                                                                              \
        word " {rest}", .row = word                                                                \
    }
#define NAMED_COUNTERS .key_title = "Counter", .key = "{row} {rest}", .absent_is_unknown = true

#define HISTOGRAM(name, counter, title_text, help_text)                                            \
    .id = "histogram." name, .title = (title_text), .help = (help_text), .key_title = "Up to",     \
    .columns = pair_columns, .sources = SOURCES({counter "[{row}]", .skips_zero = true}),          \
    .order = ORDER_BY_NUMBER, .picture = PICTURE_HISTOGRAM

static const Meaning effectiveness[] = {
    {"basic", .text = "instructions that have no specialized forms"},
    {"not specialized", .text = "generic instructions that do have specialized forms"},
    {"specialized hits", .text = "specialized instructions whose guards held"},
    {"specialized misses", .text = "specialized instructions whose guard failed"},
    {0}};

static const TableSpec tables[] = {
    {OVERVIEW_TABLE("The whole run in a few figures.")},
    {OPPORTUNITIES_TABLE("What to specialize next: generic forms by failure kind, whose executions "
                         "are estimates, and the forms that miss.")},
    {.id = "effectiveness",
     .title = "Specialization effectiveness",
     .help = "Every instruction executed, by what specialization did for it.",
     .key_title = "Instructions",
     .meanings = effectiveness,
     .columns = tally_columns,
     .order = ORDER_BY_RANK,
     .main = true,
     .picture = PICTURE_STACK},
    {.id = "families",
     .title = "Specialization by family",
     .help = "Hit: a specialized form ran. Miss: its guard failed. Deferred: specializing was put "
             "off, in 3.13 also after a miss. Generic: the unspecialized form ran, in either tier.",
     .key_title = "Family",
     .keys_are_symbols = true,
     .columns = family_columns,
     .meanings = cpython_opcode_meanings,
     .main = true},
    {.id = "deferred",
     .title = "Deferred by family",
     .help = "Kinds count attempts, so the commonest need not stand for the most executions.",
     .key_title = "Family",
     .keys_are_symbols = true,
     .columns = deferred_columns,
     .main = true},
    {SITES_TABLE},
    {.id = "misses",
     .title = "Misses by opcode",
     .help = "Specialized opcodes whose guard failed, so that the generic form ran after all.",
     .key_title = "Opcode",
     .keys_are_symbols = true,
     .columns = cost_columns,
     .meanings = cpython_miss_meanings,
     .main = true},
    {.id = "execution",
     .title = "Execution counts",
     .help =
         "How often each opcode ran in the interpreter, and how often a specialized one missed.",
     .key_title = "Opcode",
     .columns = execution_columns,
     .meanings = cpython_opcode_meanings,
     .main = true},
    {.id = "failures.*",
     .title = "Failure kinds of",
     .help = "Why attempts to specialize failed, and an estimate of the generic executions that "
             "followed.",
     .key_title = "Reason",
     .keys_are_symbols = true,
     .columns = failure_columns,
     .meanings = cpython_kind_meanings,
     .meaning_of = "{subject} {key}",
     .topic = "{subject}",
     .phrase = "`{key}`[ ({define}[ or {also}])]"},
    {.id = "pairs",
     .title = "Opcode pairs",
     .help = "Opcodes that ran one after the other. CACHE first means an entry to the interpreter.",
     .key_title = "Pair",
     .columns = pair_columns,
     .whole = {.table = "execution"},
     .large = true,
     .picture = PICTURE_HEAT_MAP,
     .separator = " "},
    {.id = "calls",
     .title = "Calls",
     .help = "How Python functions were entered. The kinds of PyEval_EvalFrame overlap.",
     .columns = ratio_columns,
     .sources = SOURCES(STARTING("Calls to"), STARTING("Frames"), STARTING("Frame")),
     .meanings = cpython_call_meanings,
     .order = ORDER_BY_MEANING,
     NAMED_COUNTERS},
    {.id = "objects",
     .title = "Objects",
     .help = "Allocation, reference counting, instance dictionaries and the method cache.",
     .columns = ratio_columns,
     .sources = SOURCES(STARTING("Object")),
     .meanings = cpython_object_meanings,
     .order = ORDER_BY_MEANING,
     NAMED_COUNTERS},
    {.id = "gc",
     .title = "Garbage collection",
     .help = "The cycle collector's work in each generation. Visits measure its cost best.",
     .key_title = "Generation",
     .columns = gc_columns,
     .sources = SOURCES(
         {"GC[{row}] collections", .column = "collections"},
         {"GC[{row}] objects collected", .column = "objects_collected"},
         {"GC[{row}] object visits", .column = "object_visits"},
         {"GC[{row}] objects reachable from roots", .column = "objects_reachable_from_roots"},
         {"GC[{row}] objects not reachable from roots",
          .column = "objects_not_reachable_from_roots"}),
     .meanings = cpython_gc_meanings,
     .order = ORDER_BY_NUMBER,
     .absent_is_unknown = true},
    {.id = "optimization",
     .title = "Tier 2",
     .help = "Traces attempted, made and run, why attempts were given up, and the JIT's memory.",
     .columns = ratio_columns,
     .sources = SOURCES(STARTING("Optimization"), STARTING("Optimizer"), STARTING("Executors"),
                        STARTING("JIT")),
     .meanings = cpython_tier_2_meanings,
     .order = ORDER_BY_MEANING,
     NAMED_COUNTERS},
    {.id = "uops",
     .title = "Uop execution counts",
     .help = "How often each micro-operation ran in tier 2, and how often it left its trace.",
     .key_title = "Uop",
     .columns = uop_columns,
     .key = "_{uop}", /* early builds of 3.13 left the underscore off some names */
     .sources = SOURCES(
         {"uops[_{uop}].execution_count|uops[{uop}].execution_count", .column = "count"},
         {"uops[_{uop}].specialization.miss|uops[{uop}].specialization.miss", .column = "miss"}),
     .meanings = cpython_uop_meanings,
     .main = true,
     .is_tier = true},
    {.id = "guards",
     .title = "Guards that leave traces",
     .help = "Uops whose check failed, so that the program went on in another trace or in the "
             "interpreter.",
     .key_title = "Uop",
     .columns = guard_columns,
     .meanings = cpython_uop_meanings,
     .main = true},
    {.id = "uop_pairs",
     .title = "Uop pairs",
     .help = "Micro-operations that ran one after the other.",
     .key_title = "Pair",
     .columns = pair_columns,
     .key = "{first} {second}",
     .sources = SOURCES({.counters = "uop[{first}].pair_count[{second}]"}),
     .whole = {.table = "uops"},
     .large = true,
     .picture = PICTURE_HEAT_MAP,
     .separator = " "},
    {HISTOGRAM("trace_length", "Trace length", "Trace length",
               "Uops in each trace created. A bucket starts above the one before it.")},
    {HISTOGRAM("optimized_trace_length", "Optimized trace length", "Optimized trace length",
               "Uops in each trace after optimizing. A bucket starts above the one before it.")},
    {HISTOGRAM("trace_run_length", "Trace run length", "Trace run length",
               "Uops run in each execution of a trace. The VM leaves some executions uncovered.")},
    {HISTOGRAM("trace_total_memory_size", "Trace total memory size", "Trace memory size",
               "Bytes of JIT memory for each trace. A bucket starts above the one before it.")},
    {.id = "unsupported_opcodes",
     .title = "Unsupported opcodes",
     .help = "Opcodes that ended a trace because tier 2 cannot translate them.",
     .key_title = "Opcode",
     .columns = cost_columns,
     .sources = SOURCES({.counters = "unsupported_opcode[{row}].count"})},
    {.id = "error_opcodes",
     .title = "Optimizer errors by opcode",
     .help = "Opcodes at which the tier-2 optimizer gave up with an error.",
     .key_title = "Opcode",
     .columns = cost_columns,
     .sources = SOURCES({.counters = "error_in_opcode[{row}].count"})},
    {.id = "rare_events",
     .title = "Rare events",
     .help = "Changes that the VM bets against; each can throw away specialized code.",
     .key_title = "Event",
     .columns = event_columns,
     .key = "Rare event ({event})",
     .sources = SOURCES({.counters = "Rare event ({event})"}),
     .meanings = cpython_event_meanings,
     .absent_is_unknown = true},
    {.id = "threading",
     .title = "Free threading",
     .help = "How often threads waited for a lock, polled for reclamation or stopped the world.",
     .columns = event_columns,
     .sources = SOURCES(STARTING("Mutex sleeps"), STARTING("QSBR polls"), STARTING("World stops")),
     .meanings = cpython_event_meanings,
     NAMED_COUNTERS,
     .main = true},
    {.id = "other",
     .title = "Other counters",
     .help = "Lines of the dump that vmstats has no table for, added up as they are.",
     .key_title = "Counter",
     .columns = other_columns,
     .main = true},
    {.id = "predecessors.*",
     .title = "Predecessors of",
     .help = "What ran just before this opcode.",
     .key_title = "Opcode",
     .columns = tally_columns,
     .large = true},
    {.id = "successors.*",
     .title = "Successors of",
     .help = "What ran just after this opcode.",
     .key_title = "Opcode",
     .columns = tally_columns,
     .large = true},
    {0}};

#define TRACES_RUN "Optimization traces executed"
#define UOPS_RUN "Optimization uops executed"

static const Metric metrics[] = {
    {"dumps", "Dumps added up", UNIT_COUNT, .better = BETTER_NEITHER},
    {"instructions", "Instructions executed", UNIT_COUNT, BETTER_LOWER,
     .prominence = METRIC_HEADLINE},
    WORK_METRIC,
    {"specialized_share", "Instructions that ran specialized", UNIT_RATE, BETTER_HIGHER,
     .value = {.table = "effectiveness", .rows = "specialized hits"},
     .over = {.rows = "instructions"}},
    {"generic", "Executions of generic forms, in all tiers", UNIT_COUNT, BETTER_LOWER,
     .value = {.table = "families", .column = "generic"}},
    {"deferred", "Deferred in the interpreter", UNIT_COUNT, BETTER_LOWER,
     .prominence = METRIC_HEADLINE},
    {"misses", "Failed guards of specialized forms", UNIT_COUNT, BETTER_LOWER,
     .prominence = METRIC_HEADLINE},
    {"calls", "Calls of Python functions", UNIT_COUNT, BETTER_LOWER,
     .value = {.counters = CPYTHON_CALLS}},
    {"inlined_share", "Calls that stayed in the interpreter", UNIT_RATE, BETTER_HIGHER,
     .value = {.counters = "Calls to Python functions inlined"},
     .over = {.counters = CPYTHON_CALLS}},
    {"allocations", "Objects allocated or reused", UNIT_COUNT, BETTER_LOWER,
     .value = {.counters = CPYTHON_ALLOCATIONS}},
    {"gc_collections", "Runs of the cycle collector", UNIT_COUNT, BETTER_LOWER,
     .value = {.table = "gc"}},
    {"gc_visits", "Objects that it visited", UNIT_COUNT, BETTER_LOWER,
     .value = {.table = "gc", .column = "object_visits"}},
    {"traces", "Tier-2 traces created", UNIT_COUNT,
     .value = {.counters = "Optimization traces created"}},
    {"uops", "Uops executed in tier 2", UNIT_COUNT, .value = {.counters = UOPS_RUN}},
    {"operations", "Instructions and uops executed", UNIT_COUNT, BETTER_LOWER,
     .prominence = METRIC_DETAIL},
    {"uops_per_trace", "Uops for each execution of a trace", UNIT_RATIO, BETTER_HIGHER,
     .value = {.counters = UOPS_RUN}, .over = {.counters = TRACES_RUN}},
    {SITES_METRIC},
    {"build", "Checksum of sys.version, which tells builds apart", UNIT_NUMBER,
     .prominence = METRIC_DETAIL, .value = {.counters = PROBED_COUNTER "build"}},
    {0}};

static bool is_a_minority(const Row *row, size_t run)
{
    return cell_number(&row_cell(row, "share")[run]) < 0.5;
}

static bool is_of_one_kind(const Row *row, size_t run)
{
    (void)run;
    return !glob_matches_any("*: " ALL_KINDS "|*: " FAILED_GUARDS, row->key);
}

#define CHANGED "{row} {rose} by {n}"

static const Symptom symptoms[] = {
    {"opportunities", .cost = 1, .most = 4, .applies = is_of_one_kind,
     .is = "{path} ran unspecialized an estimated {~executions} time{s} because of {row}"
           "[: {meaning}]. A fast form could save {share} of the work" OPPORTUNITY_SOURCES},
    {"opportunities", .rows = "*: " ALL_KINDS, .cost = 1, .most = 4, .reasons = "failures.*",
     .is = "{path} ran unspecialized {~executions} time{s}[; the commonest failure kind, with "
           "{reason_share} of the attempts, is {reason}][: {reason_meaning}]. Fast forms could "
           "save {share} of the work" OPPORTUNITY_SOURCES},
    {"opportunities", .rows = "*: " FAILED_GUARDS, .cost = 1, .most = 2,
     .is = "{path} missed {~executions} time{s}[: {meaning}]. That cost {share} of the "
           "work" OPPORTUNITY_SOURCES},
    {"families", "generic", .cost = 60, .reasons = "failures.*", .reason_noun = "failure kind",
     .became = "{row} ran unspecialized {n} {more} times"},
    {"families", "miss", .cost = 80, .reasons = "misses", .reason_noun = "failing guard in",
     .became = "The specialized forms of {row} missed {n} {more} times"},
    {SITES_SYMPTOM},
    {"failures.*", .kind = SYMPTOM_ATTEMPTS,
     .became = "The failure kind {row} of {subject} was counted {n} {more} times"},
    {"execution", .cost = 20, .is_news = runs_use_the_same_tiers,
     .became = "{row} ran {n} {more} times"},
    {"guards", .cost = 40,
     .is = "Running traces were left most often at {row}, {~count} time{s} ({share} of all exits "
           "at guards)[: {meaning}]"},
    {"uops", "miss", .cost = 40, .is_news = runs_use_the_same_tiers,
     .became = "The guard {row} left its trace {n} {more} times"},
    {"uops", .cost = 5, .is_news = runs_use_the_same_tiers,
     .became = "The uop {row} ran {n} {more} times"},
    {"optimization", "count", "Optimization traces created", SYMPTOM_STATE,
     .applies = is_a_minority, .is = "Only {share} of tier 2's attempts gave a trace"},
    {"optimization", "count",
     "*too long|*stack *flow|*inner loop|*recursive call|*low confidence|*unknown callee",
     SYMPTOM_STATE, .at_least = 10,
     .is = "Tier 2 stopped building a trace {~count} time{s} because {meaning} ({row})"},
    {"unsupported_opcodes", .kind = SYMPTOM_ATTEMPTS, .at_least = 10,
     .is = "Tier 2 stopped building a trace {~count} time{s} at {row}, which it cannot translate",
     .became = "{row}, which tier 2 could not translate, ended {n} {more} traces"},
    {"calls", .cost = 200, .became = CHANGED},
    {"objects", .cost = 20, .became = CHANGED},
    {"gc", "object_visits", .cost = 6, .beside = "collections",
     .became = "The collector visited {n} {more} objects in generation {row}"},
    {"optimization", .cost = 20, .became = CHANGED},
    {"rare_events", .cost = 20, .became = CHANGED},
    {"threading", .cost = 20, .became = CHANGED},
    {"other", .cost = 20, .became = CHANGED},
    {0}};

const Schema cpython_schema = {.id = "cpython",
                               .name = "CPython",
                               .tables = tables,
                               .metrics = metrics,
                               .symptoms = symptoms,
                               .origins = &cpython_origins,
                               .costs = cpython_costs,
                               .unseen_work = "work inside C functions",
                               .yardsticks = {"operations", "instructions"},
                               .work_table = "execution",
                               .needs_own_build = true};
