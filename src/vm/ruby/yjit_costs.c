/* Written by scripts/costs/fit.py from terms/yjit.txt: see man/costs.md. */
#include "vmstats/tables/schema.h"

const Cost yjit_costs[] = {
    {"overview", "instructions", "value", 7.7, .area = "compiled code"},
    {"overview", "interpreted", "value", 83, .area = "the interpreter", .when = "instructions"},
    {"overview", "side_exits", "value", 150, .area = "side exits", .when = "interpreted"},
    {"overview", "side_exits", "value", 1000, .area = "side exits"},
    {"overview", "ruby_calls", "value", 39, .area = "calls"},
    {"overview", "sends", "value", 13, .area = "calls", .when = "ruby_calls"},
    {"overview", "sends", "value", 16, .area = "calls"},
    {"overview", "c_calls", "value", 150, .area = "calls of built-in methods"},
    {"reasons", "leave?exit/interp_return", "count", 550, .area = "entering compiled code"},
    {"counters", "num_send_dynamic", "value", 780, .area = "dynamic calls"},
    {"counters", "num_send_megamorphic", "value", 130, .area = "dynamic calls"},
    {"counters", "num_send_polymorphic", "value", 13, .area = "calls"},
    {"counters", "num_?etivar_megamorphic", "value", 180, .area = "instance variables"},
    {"counters", "num_throw", "value", 1200, .area = "exceptions"},
    {"c_calls", "*#raise", "count", 11000, .area = "exceptions"},
    {"c_calls",
     "*#inspect|*#gsub|*#gsub!|*#sub|*#sub!|*#scan|*#split|*#format|*#sprintf|*#%|*#match|*#match[?"
     "]|*#=~|*#join|*#sort|*#sort_by|*#strftime|*#pack|*#unpack",
     "count", 3100, .area = "text"},
    {"c_calls",
     "*#new|*#dup|*#clone|*#merge|*#to_s|*#+|*#[*]|*#to_a|*#to_h|*#to_sym|*#map|*#select|*#upcase|*"
     "#downcase|*#strip|*#chars|*#keys|*#values|*#transform_keys",
     "count", 400, .area = "allocation"},
    {"c_calls", "*#extend|*#include|Module#prepend|Class#prepend|*#define_*method", "count", 8600,
     .area = "definitions"},
    {"counters", "iseq_alloc_count", "value", 120000, .area = "compiling", .when = "instructions"},
    {"counters", "compiled_block_count|invalidation_count", "value", 140000, .area = "compiling",
     .when = "instructions"},
    {0}};
