/* RubyVM::YJIT.runtime_stats has as flat keys what the text dump sorts into lists. */
#include "jit.h"

/* The prefixes are those of _print_stats_reasons in yjit.rb, from Ruby 3.3. */
static const struct {
    const char *prefix, *list;
} lists[] = {
    {"exit_", EXIT_OPS},
    {"send_", "method call fallback"},
    {"invokeblock_", "invokeblock fallback"},
    {"invokesuper_", "invokesuper fallback"},
    {"guard_send_", "method call exit"},
    {"guard_invokeblock_", "invokeblock exit"},
    {"guard_invokesuper_", "invokesuper exit"},
    {"gbpp_", "getblockparamproxy exit"},
    {"getivar_", "getinstancevariable exit"},
    {"setivar_", "setinstancevariable exit"},
    {"leave_", "leave exit"},
    {"invalidate_", "invalidation"},
};

static const struct {
    const char *key, *printed_as;
} renamed[] = {{"send_megamorphic", "num_send_megamorphic"},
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

static void add_entry(Text key, uint64_t count, Counters *into)
{
    jit_add_scalar(into, key, "", count);
    for (size_t i = 0; i < COUNT_OF(renamed); i++) {
        if (text_is(key, renamed[i].key))
            jit_add_scalar(into, text_of(renamed[i].printed_as), "", count);
    }
    for (size_t i = 0; i < COUNT_OF(lists) && count; i++) {
        Text name = key;
        if (text_take(&name, lists[i].prefix))
            jit_add_row(into, text_of(lists[i].list), name, count);
    }
}

void yjit_read_hash(Text entries, Counters *into)
{
    for (Text key, value; hash_take_entry(&entries, &key, &value);) {
        uint64_t count = 0;
        if (text_is(key, "cfunc_calls") || text_is(key, "iseq_calls"))
            read_calls(value, text_is(key, "cfunc_calls") ? C_CALLS : ISEQ_CALLS, into);
        else if (text_to_number(value, &count))
            add_entry(key, count, into);
    }
}
