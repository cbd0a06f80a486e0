/* The tables of Ruby's debug counters, and which of their figures are findings. */
#include "debug_counters.h"
#include "meanings.h"
#include "probe.h"
#include "schemas.h"

const Column counter_columns[] = {
    {"value", "Value", .unit = UNIT_COUNT}, {"meaning", "Meaning", .unit = UNIT_TEXT}, {0}};

const Column reason_columns[] = {{"count", "Count", UNIT_COUNT, .better = BETTER_LOWER},
                                 {"share", "Share", .unit = UNIT_SHARE},
                                 {"meaning", "Meaning", UNIT_TEXT, .detail = true},
                                 {0}};

static const Column cache_columns[] = {
    {"misses", "Misses", UNIT_COUNT, .better = BETTER_LOWER},
    {"hits", "Hits", .unit = UNIT_COUNT},
    {"hit_rate", "Hit rate", UNIT_RATE, BETTER_HIGHER, .top = "hits", .bottom = "hits|misses"},
    {"meaning", "Meaning", UNIT_TEXT, .detail = true},
    {0}};

static const Column transition_columns[] = {{"count", "Count", .unit = UNIT_COUNT},
                                            {"share", "Share", .unit = UNIT_SHARE},
                                            {"from_share", "Caller's share", .unit = UNIT_SHARE},
                                            {0}};

static const Column dump_columns[] = {{"pid", "Pid", .unit = UNIT_NUMBER},
                                      {"used", "Used", .unit = UNIT_NUMBER},
                                      {"reason", "Reason", .unit = UNIT_TEXT},
                                      {0}};

#define CACHE(name, hits, misses)                                                                  \
    {(hits), "hits", .row = (name)},                                                               \
    {                                                                                              \
        (misses), "misses", .row = (name)                                                          \
    }

static const Source caches[] = {
    CACHE("method_inline", "mc_inline_hit",
          "mc_inline_miss|mc_inline_miss_klass|mc_inline_miss_invalidated"),
    CACHE("method_global", "mc_global_hit", "mc_global_miss"),
    CACHE("method_per_class", "cc_found_in_ccs", "cc_not_found_in_ccs"),
    CACHE("method_entry", "ccs_found", "ccs_not_found"),
    CACHE("method_from_c", "gccct_hit", "gccct_miss"),
    CACHE("ivar_get", "ivar_get_ic_hit", "ivar_get_ic_miss"),
    CACHE("ivar_set", "ivar_set_ic_hit", "ivar_set_ic_miss|ivar_set_ic_miss_iv_hit"),
    {0}};

/* The other obj_* counters overlap these. */
static const Source freed_types[] = {
    {"obj_obj_*", .row = "object"},
    {"obj_str_ptr|obj_str_embed|obj_str_shared|obj_str_nofree", .row = "string"},
    {"obj_ary_embed|obj_ary_transient|obj_ary_ptr", .row = "array"},
    {"obj_hash_empty|obj_hash_1*|obj_hash_2|obj_hash_3|obj_hash_4|obj_hash_5_8|obj_hash_g*|"
     "obj_hash_under4",
     .row = "hash"},
    {"obj_class_ptr|obj_module_ptr|obj_iclass_ptr", .row = "class"},
    {"obj_bignum_*|obj_float|obj_complex|obj_rational", .row = "number"},
    {"obj_struct_*", .row = "struct"},
    {"obj_data_*", .row = "data"},
    {"obj_imemo_*", .row = "imemo"},
    {"obj_match_ptr", .row = "match"},
    {"obj_regexp_ptr", .row = "regexp"},
    {"obj_file_ptr", .row = "file"},
    {"obj_symbol", .row = "symbol"},
    {0}};

static const Meaning heap_totals[] = {
    {"allocated", .role = ROLE_TOTAL, .text = "objects of every type"},
    {"slow_path", .text = "allocations that first had to find a page with a free slot"},
    {"wb_unprotected",
     .text = "objects without write barriers, which each minor collection must scan"},
    {"promoted", .text = "objects that survived long enough to count as old"},
    {"freed", .text = "objects that the collector freed"},
    {0}};

static const Meaning internal_types[] = {
    {"imemo", .role = ROLE_TOTAL,
     .text = "the VM's own objects, such as caches and captured frames"},
    {"unattributed", .role = ROLE_TOTAL, .text = "objects whose type this Ruby does not count"},
    {0}};

static const Meaning transitions[] = {
    {"R2R", .text = "Ruby code called Ruby code"},
    {"R2C", .text = "Ruby code called a method written in C"},
    {"C2R",
     .text = "a method written in C called back into Ruby, as an iterator does with its block"},
    {"C2C", .text = "a method written in C called another"},
    {0}};

static const Meaning collections[] = {
    {"minor_newobj", .text = "no slot was free for a new object"},
    {"minor_malloc", .text = "memory from malloc passed its limit",
     .advice = "Make fewer large strings and arrays, or raise RUBY_GC_MALLOC_LIMIT."},
    {"minor_method|minor_capi", .text = "GC.start or a C extension asked for it"},
    {"minor_stress", .text = "GC.stress is on"},
    {"major_nofree", .text = "a minor collection freed too few slots",
     .advice = "Many objects stay alive; look for caches that only grow."},
    {"major_oldgen", .text = "the number of old objects passed its limit"},
    {"major_shady",
     .text = "the number of lasting objects without write barriers passed its limit"},
    {"major_oldmalloc", .text = "memory from malloc passed the limit for a major collection"},
    {"major_force", .text = "a full collection was asked for"},
    {0}};

static const TableSpec tables[] = {
    {OVERVIEW_TABLE("The whole run in a few figures. Code run by a JIT bypasses these counters."),
     .sources = SOURCES({ALLOCATIONS_COUNTER, .row = "allocations"})},
    {.id = "caches",
     .title = "Caches",
     .help = "Lookups of methods and instance variables, each rate by this version's own formula.",
     .key_title = "Cache",
     .columns = cache_columns,
     .sources = caches,
     .meanings = cache_meanings,
     .main = true,
     .absent_is_unknown = true},
    {.id = "miss_reasons",
     .title = "Miss reasons",
     .help =
         "Shares are within a group. A method miss is counted once by cause and once by outcome.",
     .key_title = "Group/counter",
     .columns = reason_columns,
     .key = "{group}/{row}",
     .share_within = "group",
     .meanings = debug_counter_meanings,
     .meaning_of = "{row}",
     .phrase = "{row}",
     .main = true,
     .absent_is_unknown = true},
    {.id = "frames",
     .title = "Frames pushed",
     .help = "Control frames by type. A cfunc frame is a call of a method written in C.",
     .key_title = "Type",
     .columns = tally_columns,
     .sources = SOURCES({.counters = "frame_push_{row}"}),
     .whole = {.counters = "frame_push"},
     .meanings = debug_counter_meanings,
     .meaning_of = "frame_push_{row}",
     .main = true,
     .picture = PICTURE_STACK},
    {.id = "transitions",
     .title = "Frame transitions",
     .help = "Who called whom: R is Ruby and C is C, so C2R is C code calling back into Ruby.",
     .key_title = "Transition",
     .columns = transition_columns,
     .meanings = transitions,
     .sources = SOURCES({"frame_push*", .ignored = true}, {.counters = "frame_{row}"}),
     .main = true,
     .picture = PICTURE_HEAT_MAP,
     .separator = "2"},
    {.id = "heap",
     .title = "Heap",
     .help = "What became of objects, as a share of those allocated.",
     .key_title = "Objects",
     .columns = cost_columns,
     .sources =
         SOURCES({"obj_newobj", .row = "allocated"}, {"obj_newobj_slowpath", .row = "slow_path"},
                 {"obj_newobj_wb_unprotected", .row = "wb_unprotected"},
                 {"obj_promote", .row = "promoted"}, {"obj_free", .row = "freed"}),
     .whole = {.rows = "allocated"},
     .meanings = heap_totals,
     .topic = "allocation",
     .order = ORDER_BY_RANK,
     .main = true,
     .absent_is_unknown = true},
    {.id = "freed",
     .title = "Objects freed",
     .help = "Ruby counts types when it frees an object, so those alive at the end are missing.",
     .key_title = "Type",
     .columns = cost_columns,
     .sources = freed_types,
     .meanings = internal_types,
     .whole = {.counters = "obj_free"},
     .topic = "allocation",
     .main = true},
    {.id = "gc",
     .title = "Garbage collections",
     .help = "Why the collector ran. One run may have several reasons.",
     .key_title = "Reason",
     .columns = cost_columns,
     .sources =
         SOURCES({"gc_count|gc_enter_*|gc_isptr_*", .ignored = true}, {.counters = "gc_{row}"}),
     .meanings = collections,
     .whole = {.counters = "gc_count"}},
    {.id = "insns",
     .title = "Instructions",
     .help = "How often each bytecode instruction ran.",
     .key_title = "Instruction",
     .columns = tally_columns,
     .sources = SOURCES({.counters = INSN_FIELD "\t{row}"}),
     .main = true},
    {.id = "counters",
     .title = "Counters",
     .help = "Every counter, added up over the dumps used. Sizes and states take their maximum.",
     .key_title = "Counter",
     .columns = counter_columns,
     .sources = SOURCES({.counters = "{row}"}),
     .meanings = debug_counter_meanings,
     .absent_is_unknown = true},
    {.id = "dumps",
     .title = "Dumps",
     .help = "A snapshot is not used if its process's next dump already includes it.",
     .key_title = "Dump",
     .columns = dump_columns,
     .order = ORDER_BY_NUMBER,
     .never_compared = true},
    {0}};

#define OF_CACHE(name, id)                                                                         \
    {                                                                                              \
        .table = "caches", .rows = (name), .column = (id)                                          \
    }

static const Metric metrics[] = {
    {"dumps", "Dumps added up", .unit = UNIT_COUNT},
    {"frames", "Frames pushed", UNIT_COUNT, BETTER_LOWER, METRIC_HEADLINE,
     .value = {.counters = "frame_push"}},
    {"instructions", "Instructions executed", UNIT_COUNT, BETTER_LOWER,
     .value = {.table = "insns"}},
    {"c_frame_share", "Frames of methods written in C", UNIT_RATE,
     .value = {.counters = "frame_push_cfunc"}, .over = {.rows = "frames"}},
    {"method_hit_rate", "Calls answered by their site's cache", UNIT_RATE, BETTER_HIGHER,
     .value = OF_CACHE("method_inline", "hit_rate")},
    {"method_misses", "Calls that missed it", UNIT_COUNT, BETTER_LOWER, METRIC_HEADLINE,
     .value = OF_CACHE("method_inline", "misses")},
    {"method_invalidations", "Cached methods voided", UNIT_COUNT, BETTER_LOWER,
     .value = {.counters = "cc_cme_invalidate"}},
    {"ivar_get_hit_rate", "Cached instance variable reads", UNIT_RATE, BETTER_HIGHER,
     .value = OF_CACHE("ivar_get", "hit_rate")},
    {"ivar_set_hit_rate", "Cached instance variable writes", UNIT_RATE, BETTER_HIGHER,
     .value = OF_CACHE("ivar_set", "hit_rate")},
    {ALLOCATIONS_METRIC, .value = {.table = "heap", .rows = "allocated"}},
    {"gc_runs", "Garbage collections", UNIT_COUNT, BETTER_LOWER,
     .value = {.table = "counters", .rows = "gc_count"}},
    WORK_METRIC,
    {0}};

static const Symptom symptoms[] = {
    {"caches", "misses", .cost = 100, .most = 4, .beside = "hit_rate", .reasons = "miss_reasons",
     .reason_noun = "reason",
     .is = "The {key} cache missed {~misses} time{s}[, for a hit rate of {hit_rate}][; the "
           "commonest reason is {reason} ({reason_meaning})]",
     .became = "The {key} cache missed {n} {more} times"},
    {"frames", "count", "rescue|eval", .cost = 100, .most = 2,
     .is = "There were {~count} {meaning}"},
    {"frames", .cost = 100, .became = "There were {n} {more} {meaning}"},
    {"freed", .cost = 570, .became = "{n} {more} objects of type {row} were made and freed"},
    {"heap", "count", "allocated", .cost = 200, .reasons = "freed",
     .is = "{~count} objects were allocated[; the commonest type freed is {reason}, at "
           "{reason_share}]",
     .became = "{n} {more} objects were allocated"},
    {"gc", .kind = SYMPTOM_STATE, .at_least = 10,
     .is = "The commonest reason for a garbage collection is `{key}`: {~count}, or {share} of all "
           "runs"},
    {"counters", .cost = 20, .became = "{row} {rose} by {n}"},
    {"insns", .cost = 15, .became = "The instruction {row} ran {n} {more} times"},
    {"insns", .kind = SYMPTOM_STATE,
     .is = "The commonest instruction is `{key}`: {~count}, or {share} of all executed"},
    {0}};

const Schema ruby_schema = {.id = "ruby",
                            .name = "Ruby",
                            .tables = tables,
                            .metrics = metrics,
                            .symptoms = symptoms,
                            .costs = ruby_costs,
                            .unseen_work = "work inside C methods",
                            .yardsticks = {"frames", "instructions"},
                            .work_table = "counters"};
