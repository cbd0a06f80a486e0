/* How `record` switches on the counters of Ruby and of its JITs, and samples it. */
#include "vmstats/vm/recorder.h"
#include "probe.h"
#include "stacks.h"

extern const char ruby_record_rb[];

/* The user's own RUBYOPT stays out of it: that may load what only the command has. */
static const char *const query[] = {
    "--disable=gems,rubyopt", "-e",
    "puts RUBY_DESCRIPTION, RubyVM.singleton_methods, RubyVM.constants;"
    "puts RubyVM::YJIT.singleton_methods if defined?(RubyVM::YJIT)",
    NULL};

#define ANY_RUBY                                                                                   \
    .programs = "ruby|ruby[0-9]*|miniruby", .launchers = "rake|rails|bundle|bundler|rspec|puma",   \
    .query = query, .usual_program = "ruby", .sources = "*.rb|*.rake|*.ru", .probes = probes,      \
    .sampler = &ruby_sampler

static const Probe probes[] = {{"record.rb", ruby_record_rb}, {0}};

#define PROBE_SETTING "RUBYOPT", "-r{probes}/record.rb", SETTING_APPEND, .is_internal = true

static const Setting plain_settings[] = {{PROBE_SETTING}, {0}};

const Recorder ruby_recorder = {
    ANY_RUBY,
    .needs = "show_debug_counters",
    .settings = plain_settings,
    .on_stderr = {.start = "[RUBY_", .lines = "\\[RUBY_DEBUG_COUNTER]*|\\[RUBY_INSNS_COUNTER]*"},
    .announcement = "Ruby, and any debug counters that it prints",
    .requirement = "Debug counters need a Ruby built with cppflags=-DUSE_DEBUG_COUNTER=1.",
    .if_nothing = "RUBY_DEBUG_COUNTER_DISABLE and exit! silence them."};

static const char if_no_statistics[] =
    "A launcher must pass on RUBYOPT, and the process must not end by SIGKILL.";

/* Ruby keeps each traced stack, and each collection marks them all: tracing every exit made a test
 * suite four times as slow. Ruby wants a prime, and keeps one exit in 158, which is 2 * 79. */
#define TRACE_FEW_EXITS(jit)                                                                       \
    "RUBYOPT", "--" jit "-trace-exits-sample-rate=157", SETTING_APPEND, .is_internal = true,       \
                                                                        .unless = "-sample-rate="

static const Setting yjit_settings[] = {
    {"RUBYOPT", "--yjit-stats", .kind = SETTING_APPEND},
    {"RUBYOPT", "--yjit-trace-exits", SETTING_APPEND,
     .unless = "--yjit-trace-exits=", .needs = "exit_locations"},
    {TRACE_FEW_EXITS("yjit"), .needs = "stats_string"}, /* from 3.3 */
    {"RUBYOPT", "--disable=yjit", SETTING_APPEND, .is_internal = true,
     .needs = "ZJIT"}, /* see the probe */
    {PROBE_SETTING},
    {0}};

const Recorder yjit_recorder = {ANY_RUBY,
                                .own_flag = "--yjit",
                                .own_variable = "RUBY_YJIT_ENABLE",
                                .needs = "exit_locations",
                                .settings = yjit_settings,
                                .distorts_time = true,
                                .announcement = "Ruby's YJIT",
                                .requirement =
                                    "YJIT's statistics need Ruby 3.2 or later, built with YJIT.",
                                .if_nothing = if_no_statistics};

static const Setting zjit_settings[] = {
    {"RUBYOPT", "--zjit-stats", .kind = SETTING_APPEND},
    {"RUBYOPT", "--zjit-trace-exits", SETTING_APPEND, .unless = "--zjit-trace-exits="},
    {TRACE_FEW_EXITS("zjit")},
    {"RUBYOPT", "--disable=zjit", SETTING_APPEND, .is_internal = true},
    {PROBE_SETTING},
    {0}};

const Recorder zjit_recorder = {ANY_RUBY,
                                .own_flag = "--zjit",
                                .own_variable = "RUBY_ZJIT_ENABLE",
                                .needs = "ZJIT",
                                .settings = zjit_settings,
                                .distorts_time = true,
                                .announcement = "Ruby's ZJIT",
                                .requirement =
                                    "ZJIT's statistics need Ruby 4.0 or later, built with ZJIT.",
                                .if_nothing = if_no_statistics};
