/* RubyVM::YJIT.runtime_stats and RubyVM::ZJIT.stats have as flat keys what the text dumps sort into
 * lists. */
#include "jit.h"

/* ---- YJIT ---- */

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
        if (hash_value_to_count(digits, &count))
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

static void warn_of_few_figures(Reader *reader, const char *flag)
{
    warnings_add(reader->warnings, reader->position,
                 "this hash has the few figures that %s always keeps; run with " NAME("%s") " to count calls and exits", reader->vm->schema->name, flag);
}

static void read_yjit(Reader *reader, Text entries, Dump *dump)
{
    Counters *into = &dump->counters;
    bool is_old = text_find(entries, OLD_KEY);
    bool has_all = is_old || text_find(entries, "all_stats") || text_find(entries, "num_send");
    for (Text key, value; hash_take_entry(&entries, &key, &value);) {
        uint64_t count = 0;
        if (text_is(key, "cfunc_calls") || text_is(key, "iseq_calls"))
            read_calls(value, text_is(key, "cfunc_calls") ? C_CALLS : ISEQ_CALLS, into);
        else if (!text_is(key, "pid") && hash_value_to_count(value, &count))
            add_entry(key, count, is_old, into);
    }
    if (!has_all && !counters_has(into, "scalar\tside_exit_count"))
        warn_of_few_figures(reader, "--yjit-stats=quiet");
}

const HashKind yjit_hash = {(const char *const[]){YJIT_FIRST_KEYS, NULL},
                            (const char *const[]){"inline_code_size", NULL}, read_yjit,
                            "yjit_stats"};

/* ---- ZJIT ---- */

/* As stats_string in zjit.rb has them. It prints no list for a prefix without a title. */
static const struct {
    const char *prefix, *title;
} zjit_lists[] = {
    {"not_inlined_cfuncs_", "not inlined C methods"},
    {"not_annotated_cfuncs_", NULL},
    {"ccall_", "calls to C functions from JIT code"},
    {"iseq_calls_count_", "most called JIT functions"},
    {"unspecialized_send_def_type_", "not optimized method types for send"},
    {"unspecialized_send_without_block_def_type_",
     "not optimized method types for send_without_block"},
    {"unspecialized_super_def_type_", "not optimized method types for super"},
    {"uncategorized_fallback_yarv_insn_", "instructions with uncategorized fallback reason"},
    {"send_fallback_", "send fallback reasons"},
    {"setivar_fallback_", "setivar fallback reasons"},
    {"getivar_fallback_", "getivar fallback reasons"},
    {"definedivar_fallback_", "definedivar fallback reasons"},
    {"invokeblock_handler_", "invokeblock handler"},
    {"getblockparamproxy_handler_", "getblockparamproxy handler"},
    {"inline_reject_", "HIR-level inlining rejection reasons"},
    {"complex_arg_pass_", "popular complex argument-parameter features not optimized"},
    {"compile_error_", "compile error reasons"},
    {"unhandled_yarv_insn_", "unhandled YARV insns"},
    {"unhandled_hir_insn_", "unhandled HIR insns"},
    {"exit_", "side exit reasons"},
};

static void add_zjit_entry(Text key, uint64_t count, Counters *into)
{
    enum { NANOSECONDS_A_MILLISECOND = 1000000 };
    for (size_t i = 0; i < COUNT_OF(zjit_lists); i++) {
        if (!text_take(&key, zjit_lists[i].prefix))
            continue;
        if (count && zjit_lists[i].title) {
            jit_add_row(into, text_of(zjit_lists[i].title), key, count);
            COUNTERS_ADD(into, count, MERGE_SUM, text_of("total"), text_of(zjit_lists[i].title));
        }
        return;
    }
    if (text_take_suffix(&key, "_time_ns"))
        jit_add_scalar(into, key, "_time_ms", count / NANOSECONDS_A_MILLISECOND);
    else
        jit_add_scalar(into, key, "", count);
}

static void read_zjit(Reader *reader, Text entries, Dump *dump)
{
    for (Text key, value; hash_take_entry(&entries, &key, &value);) {
        uint64_t count = 0;
        if (!text_is(key, "pid") && hash_value_to_count(value, &count))
            add_zjit_entry(key, count, &dump->counters);
    }
    if (!counters_has(&dump->counters, "scalar\tzjit_insn_count"))
        warn_of_few_figures(reader, "--zjit-stats-quiet");
}

const HashKind zjit_hash = {(const char *const[]){ZJIT_FIRST_KEYS, NULL},
                            (const char *const[]){"zjit_alloc_bytes", "zjit_insn_count", NULL},
                            read_zjit, "zjit_stats"};

const NativeJson yjit_native_json = {.hash = &yjit_hash}, zjit_native_json = {.hash = &zjit_hash};
