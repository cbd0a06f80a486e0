#include "vmstats/vm/recorder.h"

extern const char luajit_init_lua[];

/* A -jv of the user's own takes over from the probe, and then writes to the second. */
static const Setting settings[] = {
    {"LUA_INIT", "@{probes}/init.lua", .is_internal = true},
    {"LUAJIT_VERBOSEFILE", "{dumps}/luajit.log", .is_internal = true},
    {0}};

const Recorder luajit_recorder = {
    .programs = "luajit|luajit-[0-9]*|luajit2",
    .query = (const char *const[]){"-E", "-e", "print(jit.version)", NULL},
    .settings = settings,
    .probes = (const Probe[]){{"init.lua", luajit_init_lua}, {0}},
    .announcement = "LuaJIT's traces, as with -jv",
    .if_nothing = "The log stays empty if no code was hot, with -joff or -E, or if the module "
                  "jit.v is not installed. A program that embeds LuaJIT must call "
                  "require(\"jit.v\").on(os.getenv(\"LUAJIT_VERBOSEFILE\")) itself.",
    .sources = "*.lua"};
