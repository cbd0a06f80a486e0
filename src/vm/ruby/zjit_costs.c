/* Written by scripts/costs/fit.py from terms/zjit.txt: see man/costs.md. */
#include "vmstats/tables/schema.h"

const Cost zjit_costs[] = {
    {"overview", "instructions", "value", 23, .area = "compiled code"},
    {"overview", "interpreted", "value", 140, .area = "the interpreter", .when = "instructions"},
    {"overview", "side_exits", "value", 290, .area = "side exits", .when = "interpreted"},
    {"overview", "side_exits", "value", 880, .area = "side exits"},
    {"counters", "iseq_optimized_send_count|block_iseq_direct_optimized_send_count", "value", 67,
     .area = "calls"},
    {"counters", "inline_cfunc_optimized_send_count", "value", 53,
     .area = "calls of built-in methods"},
    {"counters", "*variadic_cfunc_optimized_send_count", "value", 390,
     .area = "calls of built-in methods"},
    {"counters", "dynamic_send_count", "value", 370, .area = "dynamic calls"},
    {"lists", "send?fallback?reasons/*complex_arg*", "count", 490, .area = "dynamic calls"},
    {"counters", "dynamic_*ivar_count", "value", 140, .area = "instance variables"},
    {"lists", "not?inlined*#raise", "count", 14000, .area = "exceptions"},
    {"lists",
     "not?inlined*[#.]inspect|not?inlined*[#.]gsub|not?inlined*[#.]gsub!|not?inlined*[#.]sub|not?"
     "inlined*[#.]sub!|not?inlined*[#.]scan|not?inlined*[#.]split|not?inlined*[#.]format|not?"
     "inlined*[#.]sprintf|not?inlined*[#.]%|not?inlined*[#.]match|not?inlined*[#.]match[?]|not?"
     "inlined*[#.]=~|not?inlined*[#.]join|not?inlined*[#.]sort|not?inlined*[#.]sort_by|not?inlined*"
     "[#.]strftime|not?inlined*[#.]pack|not?inlined*[#.]unpack",
     "count", 4500, .area = "text"},
    {"lists",
     "not?inlined*[#.]new|not?inlined*[#.]dup|not?inlined*[#.]clone|not?inlined*[#.]merge|not?"
     "inlined*[#.]to_s|not?inlined*[#.]+|not?inlined*[#.][*]|not?inlined*[#.]to_a|not?inlined*[#.]"
     "to_h|not?inlined*[#.]to_sym|not?inlined*[#.]map|not?inlined*[#.]select|not?inlined*[#.]"
     "upcase|not?inlined*[#.]downcase|not?inlined*[#.]strip|not?inlined*[#.]chars|not?inlined*[#.]"
     "keys|not?inlined*[#.]values|not?inlined*[#.]transform_keys",
     "count", 350, .area = "allocation"},
    {"lists",
     "calls*/rb_obj_alloc|calls*/rb_class_allocate_instance|calls*/rb_*_new*|calls*/"
     "rb_*_resurrect|calls*/rb_str_concat_literals|calls*/rb_vm_splat_array",
     "count", 680, .area = "allocation"},
    {"lists", "calls*/rb_hash_a*", "count", 420, .area = "hashes"},
    {"counters", "compiled_iseq_count|failed_iseq_count", "value", 5.2e+06, .area = "compiling",
     .when = "instructions"},
    {0}};
