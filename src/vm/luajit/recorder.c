/* How `record` makes LuaJIT log its traces and sample its stacks. */
#include "vmstats/vm/recorder.h"

extern const char luajit_init_lua[], luajit_traces_lua[], luajit_samples_lua[];

/* The second is for a program that embeds LuaJIT, and so ignores the first. */
static const Setting settings[] = {
    {"LUA_INIT", "@{probes}/init.lua", .is_internal = true},
    {"LUAJIT_VERBOSEFILE", "{dumps}/luajit.log", .is_internal = true},
    {0}};

const Recorder luajit_recorder = {
    .programs = "luajit|luajit-[0-9]*|luajit2",
    .query = (const char *const[]){"-E", "-e", "print(jit.version)", NULL},
    .settings = settings,
    .probes = (const Probe[]){{"init.lua", luajit_init_lua},
                              {"traces.lua", luajit_traces_lua},
                              {"samples.lua", luajit_samples_lua},
                              {0}},
    .dumps_stacks = true,
    .announcement = "LuaJIT's traces, as with -jv, and samples of its stacks",
    .if_nothing = "The log stays empty if no code was hot, with -joff or -E, or if the module "
                  "jit.v is not installed. A program that embeds LuaJIT must call "
                  "require(\"jit.v\").on(os.getenv(\"LUAJIT_VERBOSEFILE\")) itself.",
    .sources = "*.lua"};
