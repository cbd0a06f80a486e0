/* What the schemas of YJIT and ZJIT have in common. */
#ifndef VMSTATS_VM_RUBY_JIT_SCHEMA_H
#define VMSTATS_VM_RUBY_JIT_SCHEMA_H

#include "jit.h"
#include "meanings.h"
#include "probe.h"
#include "schemas.h"
#include "vmstats/tables/opportunities.h"

#define SCALAR(name)                                                                               \
    {                                                                                              \
        .counters = "scalar\t" name                                                                \
    }
#define METRIC(key)                                                                                \
    {                                                                                              \
        .table = "overview", .rows = (key)                                                         \
    }

#define RATIOS_TABLE                                                                               \
    .id = "ratios", .title = "Ratios",                                                             \
    .help = "Worked out from the summed counters; the ratios that a dump prints are not read.",    \
    .key_title = "Ratio", .columns = overview_columns, .order = ORDER_BY_RANK

#define COUNTERS_TABLE                                                                             \
    .id = "counters", .title = "Counters",                                                         \
    .help = "Every counter, added up over the dumps. Sizes and live counts take their maximum.",   \
    .key_title = "Counter", .columns = counter_columns, .sources = SOURCES(SCALAR("{row}")),       \
    .meanings = jit_counter_meanings, .absent_is_unknown = true

#define EXIT_PLACES_TABLE                                                                          \
    .id = "exit_places", .title = "Side exits by place",                                           \
    .help = "Where in the program compiled code fell back to the interpreter. Only `vmstats "      \
            "record` finds these.",                                                                \
    .key_title = "Place: instruction", .columns = cost_columns,                                    \
    .key = "{function} ({file}:{line}): {op}",                                                     \
    .sources = SOURCES({.counters = EXIT_PLACE_COUNTER}), .main = true

#define TRACED_TABLE                                                                               \
    .id = "traced", .title = "Places of one counter",                                              \
    .help = "Where the counter rose that RUBYOPT named to the JIT's option for tracing exits.",    \
    .key_title = "Place: counter", .columns = cost_columns,                                        \
    .key = "{function} ({file}:{line}): {counter}",                                                \
    .sources = SOURCES({.counters = TRACED_COUNTER}), .main = true, .absent_is_unknown = true

#define JIT_OPPORTUNITIES_TABLE                                                                    \
    OPPORTUNITIES_TABLE("What to compile next: where compiled code gives way, by estimated work.")

/* Rows of another table that are opportunities. No event is in two of them. */
typedef struct {
    const char *name;
    const char *table, *rows;
    const char *total;  /* the counter that has their cost. NULL for side exits */
    const char *prefix; /* before a row's name, it makes the counter that can be traced; optional */
    const char *reason; /* by default the row's name */
    bool shares_topic;  /* with the rows that explain it; otherwise those replace a total */
} SlowPath;

extern const SlowPath yjit_slow_paths[], zjit_slow_paths[];

void jit_tabulate_opportunities(Section *section, const SlowPath *paths);

/* Of a row of exit_places: whether a summary has not told of it as an opportunity's example. */
bool jit_is_no_example(const Row *row, size_t run);

#define COULD_SAVE "[. Compiling that case could save {share} of the work]" OPPORTUNITY_SOURCES
#define FELL_BACK "Compiled code fell back to the interpreter "
#define DISPATCHED "calls were left to the interpreter's dispatch"
/* {reason} alone would fall back on the field of that name. */
#define COMMONEST "[; the commonest reason, with {reason_count}, is {reason}[ ({reason_meaning})]]"

/* Whether work seems to have left compiled code for an interpreter that counts nothing. */
bool jit_hides_work(const Section *joined, size_t run);

#endif
