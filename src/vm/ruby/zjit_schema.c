/* ZJIT's tables, and which of their figures are findings. */
#include "jit_schema.h"

static const TableSpec tables[] = {
    {OVERVIEW_TABLE("The whole run in a few figures.")},
    {JIT_OPPORTUNITIES_TABLE},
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
    {TRACED_TABLE},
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

#define SEND_TOTAL .total = "dynamic_send_count"

const SlowPath zjit_slow_paths[] = {
    {"side exit", "lists", "side exit reasons/*|unhandled *|compile error*", .prefix = "exit_"},
    {"send fallback", "lists", "send fallback*|instructions with uncat*|not opt*_without_block/*",
     SEND_TOTAL},
    /* A call may have several complex features, so their list is no breakdown. */
    {"send fallback", "lists", "send fallback*complex_arg*_pass", SEND_TOTAL, .shares_topic = true},
    {"send fallback with a block", "lists", "not optimized * for send/*", SEND_TOTAL},
    {"super fallback", "lists", "not optimized * for super/*", SEND_TOTAL},
    {"getivar fallback", "lists", "getivar *", .total = "dynamic_getivar_count"},
    {"setivar fallback", "lists", "setivar *", .total = "dynamic_setivar_count"},
    {"definedivar fallback", "lists", "definedivar *", .total = "dynamic_definedivar_count"},
    {0}};

static const Symptom symptoms[] = {
    {"opportunities", .rows = "side exit: *", .cost = 1, .most = 3,
     .is = FELL_BACK "{~executions} time{s} for {row}[ ({meaning})]" COULD_SAVE},
    {"opportunities", .rows = "send *|super *", .cost = 1, .most = 4, .reasons = "lists",
     .is = "{~executions} " DISPATCHED " for {row}[ ({meaning})]" COMMONEST COULD_SAVE},
    {"opportunities", .rows = "getivar *|definedivar *", .cost = 1,
     .is = "{~executions} " READS "[ ({meaning})]" COULD_SAVE},
    {"opportunities", .rows = "setivar *", .cost = 1,
     .is = "{~executions} " WRITES "[ ({meaning})]" COULD_SAVE},
    {"exit_places", .cost = 1050, .most = 3, .applies = jit_is_no_example,
     .is = FELL_BACK "some {~count} time{s} in {place}, at {op}",
     .became = FELL_BACK "some {n} {more} times in {place}, at {op}"},
    {"lists", "count", EXITS, .cost = 1000, .became = FELL_BACK "{n} {more} times for {row}"},
    {"lists", "count", SENDS, .cost = 400, .became = "{n} {more} " DISPATCHED " for {row}"},
    {"lists", "count", "getivar *|definedivar *", .cost = 150, .became = "{n} {more} " READS},
    {"lists", "count", "setivar *", .cost = 150, .became = "{n} {more} " WRITES},
    {"lists", "count", C_METHODS, SYMPTOM_STATE, .at_least = 1000,
     .is = "Of the C methods that are not inlined, {row} was called most: {~count} time{s}"},
    {"lists", "count", C_METHODS, .cost = 350,
     .became = "Compiled code made {n} {more} calls of {row} that were not inlined"},
    {"lists", "count", "calls to C functions*|most called*", .cost = 80,
     .became = "Compiled code made {n} {more} direct calls of {row}"},
    {"counters", .cost = 1, .became = "{row} {rose} by {n}"},
    {ALLOCATIONS_SYMPTOM},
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
