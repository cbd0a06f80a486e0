#include "jit_schema.h"

/* A call that YJIT inlines is also counted as one of its kind. 3.3 does not count calls of Ruby
 * methods, and earlier versions do not count those of C methods either. */
static const Source overview[] = {
    {"scalar\tnum_send_cfunc", .row = "c_calls"},
    {"scalar\tnum_send_cfunc_inline", .row = "c_calls", .subtracts = true},
    {"scalar\tnum_send_iseq", .row = "ruby_calls"},
    {"scalar\tnum_send_iseq_leaf|scalar\tnum_send_iseq_inline", .row = "ruby_calls",
     .subtracts = true},
    {0}};

static const TableSpec tables[] = {
    {OVERVIEW_TABLE("The whole run in a few figures."), .sources = overview},
    {.id = "reasons",
     .title = "Fallback, exit and invalidation reasons",
     .help =
         "Shares are within a list. leave exit/interp_return is an ordinary return, not a fault.",
     .key_title = "List/reason",
     .columns = reason_columns,
     .key = "{list}/{row}",
     .sources = SOURCES(
         {"row\t" EXIT_OPS "\t*|row\t" C_CALLS "\t*|row\t" ISEQ_CALLS "\t*", .ignored = true},
         {.counters = "row\t{list}\t{row}"}),
     .share_within = "list",
     .meanings = yjit_reason_meanings,
     .phrase = "`{row}`",
     .main = true},
    {.id = "exit_ops",
     .title = "Side exits by instruction",
     .help = "Where compiled code fell back to the interpreter. A dump lists at most 20.",
     .key_title = "Instruction",
     .columns = reason_columns,
     .sources = SOURCES({.counters = "row\t" EXIT_OPS "\t{row}"}),
     .whole = METRIC("side_exits"),
     .meanings = exit_meanings,
     .main = true},
    {.id = "c_calls",
     .title = "Calls of C methods",
     .help = "Methods written in C that compiled code called. A dump lists at most 20.",
     .key_title = "Method",
     .columns = tally_columns,
     .sources = SOURCES({.counters = "row\t" C_CALLS "\t{row}"}),
     .whole = SCALAR("num_send_cfunc"),
     .meanings = yjit_c_call_meanings,
     .main = true},
    {.id = "iseq_calls",
     .title = "Calls of Ruby methods",
     .help = "Methods and blocks that compiled code called. A dump lists at most 20.",
     .key_title = "Method",
     .columns = tally_columns,
     .key = "{function}[@{file}:{line}]",
     .sources = SOURCES({.counters = "row\t" ISEQ_CALLS
                                     "\t{function}@{file}:{line}|row\t" ISEQ_CALLS "\t{function}"}),
     .whole = SCALAR("num_send_iseq"),
     .main = true},
    {EXIT_PLACES_TABLE, .meanings = exit_meanings, .meaning_of = "{op}"},
    {RATIOS_TABLE},
    {COUNTERS_TABLE},
    {0}};

static const Metric metrics[] = {
    {"dumps", "Dumps added up", .unit = UNIT_COUNT},
    {"instructions", "Instructions run in compiled code", UNIT_COUNT, .prominence = METRIC_HEADLINE,
     .value = SCALAR("yjit_insns_count")},
    {"interpreted", "Instructions run by the interpreter", UNIT_COUNT, BETTER_LOWER, METRIC_DETAIL,
     .value = SCALAR("vm_insns_count")},
    {"ratio_in_yjit", "Share of instructions in compiled code", UNIT_RATE, .better = BETTER_HIGHER},
    {"avg_len_in_yjit", "Instructions between two exits", UNIT_RATIO, .better = BETTER_HIGHER},
    {"sends", "Calls in compiled code", UNIT_COUNT, .prominence = METRIC_HEADLINE,
     .value = SCALAR("num_send")},
    {"ruby_calls", "Calls of Ruby code, not inlined", UNIT_COUNT, .prominence = METRIC_DETAIL},
    {"c_calls", "Calls of C methods, not inlined", UNIT_COUNT, .prominence = METRIC_DETAIL},
    {"send_polymorphic", "Calls at sites with several classes", UNIT_RATE, BETTER_LOWER,
     .value = SCALAR("num_send_polymorphic"), .over = METRIC("sends")},
    {"send_megamorphic", "Calls at sites with too many", UNIT_RATE, BETTER_LOWER,
     .value = SCALAR("num_send_megamorphic"), .over = METRIC("sends")},
    {"send_dynamic", "Calls dispatched by the interpreter", UNIT_RATE, BETTER_LOWER,
     .value = SCALAR("num_send_dynamic"), .over = METRIC("sends")},
    {"side_exits", "Falls back to the interpreter", UNIT_COUNT, BETTER_LOWER,
     .prominence = METRIC_HEADLINE},
    {"side_exit_share", "Their share of all exits", UNIT_RATE, BETTER_LOWER, METRIC_DETAIL,
     .value = SCALAR("side_exit_count"), .over = SCALAR("total_exit_count")},
    {"invalidations", "Compiled blocks thrown away", UNIT_COUNT, BETTER_LOWER,
     .value = SCALAR("invalidation_count")},
    {"compiled_methods", "Methods and blocks compiled", UNIT_COUNT,
     .value = SCALAR("compiled_iseq_count")},
    {"versions_per_block", "Versions of each basic block", UNIT_RATIO, BETTER_LOWER, METRIC_DETAIL,
     .value = SCALAR("compiled_block_count"), .over = SCALAR("compiled_blockid_count")},
    {"code_bytes", "Bytes of the code region", UNIT_BYTES, BETTER_LOWER,
     .value = SCALAR("code_region_size")},
    {ALLOCATIONS_METRIC, .value = {.counters = ALLOCATIONS_COUNTER}},
    WORK_METRIC,
    {0}};

/* A place says more than its instruction does, so a summary has only one of the two. */
static bool lacks_places(const Row *row, size_t run)
{
    (void)run;
    const Section *section = row->table->section;
    return section->run_count > 1 || !section_find_table(section, "exit_places");
}

static const Symptom symptoms[] = {
    {"exit_places", .cost = 1050, .most = 3, .reasons = "reasons", .reason_noun = "reason",
     .is = FELL_BACK "{~count} time{s} in {place}, at {op}" COMMONEST,
     .became = FELL_BACK "{n} {more} times in {place}, at {op}"},
    {"exit_ops", .cost = 1000, .most = 2, .reasons = "reasons", .reason_noun = "reason",
     .applies = lacks_places,
     .is = FELL_BACK "at {row} {~count} time{s}[, in {share} of its side exits]" COMMONEST,
     .became = FELL_BACK "at {row} {n} {more} times"},
    {"reasons", "count", "* fallback/*", .cost = 700, .most = 2,
     .is = "{~count} " DISPATCHED " for {row}[ ({meaning})]",
     .became = "{n} {more} " DISPATCHED " for {row}"},
    {"reasons", "count", "* exit/*", .cost = 950, .became = FELL_BACK "for {row} {n} {more} times"},
    {"reasons", "count", "invalidation/*", .at_least = 20, .cost = 100000,
     .is = "Compiled code was thrown away {~count} time{s} for {row}[ ({meaning})]",
     .became = "Compiled code was thrown away for {row} {n} {more} times"},
    {"c_calls", .cost = 150, .is = "The C method called most is {row}: {~count} time{s}",
     .became = "{row}, written in C, was called {n} {more} times"},
    {"iseq_calls", .cost = 100, .became = "{row} was called {n} {more} times"},
    {"counters", "value", "num_send_polymorphic|num_?etivar_megamorphic|num_throw", .cost = 1,
     .most = 2, .is = "There were {~value} {meaning}"},
    {"counters", .cost = 1, .became = "{row} {rose} by {n}"},
    {"overview", "value", "instructions", SYMPTOM_STATE,
     .is = "Compiled code ran {~value} instruction{s}"},
    {0}};

const Schema yjit_schema = {.id = "yjit",
                            .name = "YJIT",
                            .tables = tables,
                            .metrics = metrics,
                            .symptoms = symptoms,
                            .costs = yjit_costs,
                            .unseen_work = "work inside C methods or the collector",
                            .hides_work = jit_hides_work,
                            .yardsticks = {"sends", "instructions"},
                            .work_table = "counters"};
