#include "jit_schema.h"

static const TableSpec tables[] = {
    {OVERVIEW_TABLE("The whole run in a few figures.")},
    {.id = "lists",
     .title = "Fallbacks, exits and calls",
     .help = "The dump's Top-N lists. Shares are of each list's own total.",
     .key_title = "List/name",
     .columns = reason_columns,
     .key = "{list}/[{row}][{function}@{file}:{line}]",
     .sources = SOURCES({.counters = "row\t{list}\t{function}@{file}:{line}|row\t{list}\t{row}"}),
     .share_within = "list",
     .meanings = zjit_list_meanings,
     .phrase = "[`{row}`][{place}]",
     .main = true},
    {EXIT_PLACES_TABLE}, /* an instruction does not tell why ZJIT exits at it */
    {RATIOS_TABLE},
    {COUNTERS_TABLE},
    {0}};

static const Metric metrics[] = {
    {"dumps", "Dumps added up", .unit = UNIT_COUNT},
    {"instructions", "Instructions run in compiled code", UNIT_COUNT, .prominence = METRIC_HEADLINE,
     .value = SCALAR("zjit_insn_count")},
    {"interpreted", "Instructions run by the interpreter", UNIT_COUNT, BETTER_LOWER, METRIC_DETAIL,
     .value = SCALAR("vm_insn_count")},
    {"ratio_in_zjit", "Share of instructions in compiled code", UNIT_RATE, BETTER_HIGHER,
     .value = METRIC("instructions"), .over = SCALAR("total_insn_count")},
    {"sends", "Calls in compiled code", UNIT_COUNT, .prominence = METRIC_HEADLINE,
     .value = SCALAR("send_count")},
    {"send_optimized", "Calls that were optimized", UNIT_RATE, BETTER_HIGHER,
     .value = SCALAR("optimized_send_count"), .over = METRIC("sends")},
    {"send_dynamic", "Calls dispatched by the interpreter", UNIT_RATE, BETTER_LOWER,
     .value = SCALAR("dynamic_send_count"), .over = METRIC("sends")},
    {"side_exits", "Falls back to the interpreter", UNIT_COUNT, BETTER_LOWER, METRIC_HEADLINE,
     .value = SCALAR("side_exit_count")},
    {"side_exits_per_insn", "Instructions that ended in one", UNIT_RATE, BETTER_LOWER,
     .value = METRIC("side_exits"), .over = METRIC("instructions")},
    {"compiled_methods", "Methods and blocks compiled", UNIT_COUNT,
     .value = SCALAR("compiled_iseq_count")},
    {"failed_methods", "Those that failed to compile", UNIT_COUNT, BETTER_LOWER,
     .value = SCALAR("failed_iseq_count")},
    {"code_bytes", "Bytes of the code region", UNIT_BYTES, .better = BETTER_LOWER},
    {ALLOCATIONS_METRIC, .value = {.counters = ALLOCATIONS_COUNTER}},
    WORK_METRIC,
    {0}};

/* The first list of each has totals, which the others break down. */
#define EXITS "side exit reasons/*|unhandled *|compile error*"
#define SENDS                                                                                      \
    "send fallback reasons/*|not optimized method*|instructions with uncat*|popular complex*"

#define C_METHODS "not inlined C methods/*"
#define READS "reads of instance variables needed a runtime call for {row}"
#define WRITES "writes to instance variables needed a runtime call for {row}"

static const Symptom symptoms[] = {
    {"exit_places", .cost = 1050, .most = 3, .is = FELL_BACK "{~count} time{s} in {place}, at {op}",
     .became = FELL_BACK "{n} {more} times in {place}, at {op}"},
    {"lists", "count", EXITS, .cost = 1000, .most = 2,
     .is = FELL_BACK "{~count} time{s} for {row}[ ({meaning})]",
     .became = FELL_BACK "{n} {more} times for {row}"},
    {"lists", "count", SENDS, .cost = 400, .most = 3,
     .is = "{~count} " DISPATCHED " for {row}[ ({meaning})]",
     .became = "{n} {more} " DISPATCHED " for {row}"},
    {"lists", "count", "getivar *|definedivar *", .cost = 150,
     .is = "{~count} " READS "[ ({meaning})]", .became = "{n} {more} " READS},
    {"lists", "count", "setivar *", .cost = 150, .is = "{~count} " WRITES "[ ({meaning})]",
     .became = "{n} {more} " WRITES},
    {"lists", "count", C_METHODS, .cost = 350,
     .is = "Of the C methods that are not inlined, {row} was called most: {~count} time{s}",
     .became = "Compiled code made {n} {more} calls of {row} that were not inlined"},
    {"lists", "count", "calls to C functions*|most called*", .cost = 80,
     .became = "Compiled code made {n} {more} direct calls of {row}"},
    {"counters", .cost = 1, .became = "{row} {rose} by {n}"},
    {"overview", "value", "instructions", SYMPTOM_STATE,
     .is = "Compiled code ran {~value} instruction{s}"},
    {0}};

const Schema zjit_schema = {.id = "zjit",
                            .name = "ZJIT",
                            .tables = tables,
                            .metrics = metrics,
                            .symptoms = symptoms,
                            .costs = zjit_costs,
                            .unseen_work = "work inside C methods or the collector",
                            .hides_work = jit_hides_work,
                            .yardsticks = {"sends", "instructions"},
                            .work_table = "counters"};
