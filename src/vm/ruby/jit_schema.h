/* What the schemas of YJIT and ZJIT have in common. */
#ifndef VMSTATS_VM_RUBY_JIT_SCHEMA_H
#define VMSTATS_VM_RUBY_JIT_SCHEMA_H

#include "jit.h"
#include "meanings.h"
#include "probe.h"
#include "schemas.h"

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

#define FELL_BACK "Compiled code fell back to the interpreter "
#define DISPATCHED "calls were left to the interpreter's dispatch"
#define COMMONEST "[; the commonest reason is {reason}[ ({reason_meaning})]]"

/* Whether work seems to have left compiled code for an interpreter that counts nothing. */
bool jit_hides_work(const Section *joined, size_t run);

#endif
