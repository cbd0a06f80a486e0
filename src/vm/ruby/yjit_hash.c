/* RubyVM::YJIT.runtime_stats has as flat keys what the text dump sorts into lists. */
#include "jit.h"

/* The lists are those of _print_stats_reasons in yjit.rb. Before 3.3, what is now a fallback was an
 * exit, and the count of instructions had another name. */
#define OLD_KEY "exec_instruction"
#define EXITS_OF(instruction)                                                                      \
    {                                                                                              \
        instruction "_", instruction " exit", NULL                                                 \
    }

static const struct {
    const char *prefix, *list, *old_list;
} lists[] = {
    {"exit_", EXIT_OPS, NULL},
    {"send_", "method call fallback", "method call exit"},
    {"invokeblock_", "invokeblock fallback", "invokeblock exit"},
    {"invokesuper_", "invokesuper fallback", "invokesuper exit"},
    {"guard_send_", "method call exit", NULL},
    {"guard_invokeblock_", "invokeblock exit", NULL},
    {"guard_invokesuper_", "invokesuper exit", NULL},
    {"gbpp_", "getblockparamproxy exit", NULL},
    {"getivar_", "getinstancevariable exit", NULL},
    {"setivar_", "setinstancevariable exit", NULL},
    {"oaref_", "opt_aref exit", NULL},
    {"lshift_", "left shift (opt_ltlt) exit", NULL},
    {"rshift_", "right shift (>>) exit", NULL},
    {"invalidate_", "invalidation", NULL},
    /* clang-format off */
    EXITS_OF("branchif"), EXITS_OF("branchnil"), EXITS_OF("branchunless"), EXITS_OF("definedivar"),
    EXITS_OF("expandarray"), EXITS_OF("invokebuiltin"), EXITS_OF("jump"), EXITS_OF("leave"),
    EXITS_OF("objtostring"), EXITS_OF("opt_aref"), EXITS_OF("opt_aref_with"), EXITS_OF("opt_aset"),
    EXITS_OF("opt_case_dispatch"), EXITS_OF("opt_div"), EXITS_OF("opt_getconstant_path"),
    EXITS_OF("opt_getinlinecache"), EXITS_OF("opt_minus"), EXITS_OF("opt_mod"),
    EXITS_OF("opt_mult"), EXITS_OF("opt_plus"), EXITS_OF("opt_succ"), EXITS_OF("setlocal"),
    EXITS_OF("splatkw"),
    /* clang-format on */
};

static const struct {
    const char *key, *printed_as;
} renamed[] = {{"send_megamorphic", "num_send_megamorphic"},
               {"num_opt_case_dispatch_megamorphic", "num_opt_case_megamorphic"},
               {OLD_KEY, "yjit_insns_count"},
               {"binding_allocations", "bindings_allocations"},
               {"binding_set", "bindings_set"},
               {"context_cache_hits", "context_cache_hit_rate"}};

static void read_calls(Text entries, const char *list, Counters *into)
{
    for (Text name, digits; hash_take_entry(&entries, &name, &digits);) {
        uint64_t count = 0;
        if (text_to_number(digits, &count))
            jit_add_row(into, text_of(list), name, count);
    }
}

static void add_entry(Text key, uint64_t count, bool is_old, Counters *into)
{
    jit_add_scalar(into, key, "", count);
    for (size_t i = 0; i < COUNT_OF(renamed); i++) {
        if (text_is(key, renamed[i].key))
            jit_add_scalar(into, text_of(renamed[i].printed_as), "", count);
    }
    for (size_t i = 0; i < COUNT_OF(lists) && count; i++) {
        Text name = key;
        if (text_take(&name, lists[i].prefix))
            jit_add_row(into,
                        text_of(is_old && lists[i].old_list ? lists[i].old_list : lists[i].list),
                        name, count);
    }
}

void yjit_read_hash(Text entries, Counters *into)
{
    bool is_old = text_find(entries, OLD_KEY);
    for (Text key, value; hash_take_entry(&entries, &key, &value);) {
        uint64_t count = 0;
        if (text_is(key, "cfunc_calls") || text_is(key, "iseq_calls"))
            read_calls(value, text_is(key, "cfunc_calls") ? C_CALLS : ISEQ_CALLS, into);
        else if (text_to_number(value, &count))
            add_entry(key, count, is_old, into);
    }
}
