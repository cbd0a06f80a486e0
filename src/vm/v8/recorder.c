/* How `record` makes Node and Deno write V8's log. */
#include "script.h"

#include "vmstats/vm/recorder.h"
#include "vmstats/vm/samples.h"

#include <glob.h>
#include <stdio.h>

extern const char v8_preload_cjs[];

/* Without %t, a worker writes over the log of an earlier one. The user's own flags come later, and
 * so win. probe/preload.cjs has these lists too, for child processes. */
#define LOG_FLAGS(and)                                                                             \
    "--log-ic" and "--log-code" and "--prof" and "--no-log-source-code" and                        \
        "--logfile={dumps}/%t.log" and "--no-concurrent-recompilation"

/* --log-deopt also prints a trace, and sending that to /dev/null crashes Node 18 to 22. */
#define DEOPT_FLAGS(and)                                                                           \
    "--log-deopt" and "--redirect-code-traces" and "--redirect-code-traces-to={dumps}/.traces"

/* Node 20 refuses a snapshot that was made with other flags, and the permission model our preload.
 */
#define UNFIT "--snapshot-blob*|--experimental-permission|--permission|--logfile=*"

/* V8 sends all traces to one place, so with these of the user's own we cannot hide ours. */
#define TRACES "--trace?deopt*|--log?deopt|--trace?opt*|--trace?osr|--trace?turbo*|--print?*code"

#define PRELOAD " --require {probes}/" V8_PRELOAD

/* Once the first is in the command, its --logfile keeps the second out. */
#define INSERTIONS(program)                                                                        \
    {program, NULL, LOG_FLAGS(" ") " " DEOPT_FLAGS(" ") PRELOAD, .unless = UNFIT "|" TRACES},      \
    {                                                                                              \
        program, NULL, LOG_FLAGS(" ") PRELOAD, .unless = UNFIT                                     \
    }

static const Insertion insertions[] = {INSERTIONS("node"), INSERTIONS("nodejs"), {0}};

static const Setting settings[] = {
    /* For the last flag, see probe/preload.cjs. */
    {"DENO_V8_FLAGS", LOG_FLAGS(",") "," DEOPT_FLAGS(",") ",--no-maglev-osr", SETTING_PREPEND,
     .separator = ",", .is_internal = true},
    /* Code that is cached under our flags is of no use to any other run, and would pile up. */
    {"NODE_DISABLE_COMPILE_CACHE", "1", SETTING_DEFAULT, .is_internal = true},
    {0}};

/* The program may write over its arguments, but by then V8 has opened the log. */
static bool is_logged(const LiveProcess *process)
{
    char bytes[BUFSIZ];
    snprintf(bytes, sizeof bytes, "/proc/%d/cmdline", (int)process->pid);
    FILE *file = fopen(bytes, "re");
    size_t size = file ? fread(bytes, 1, sizeof bytes, file) : 0;
    if (file)
        fclose(file);
    if (size == 0 || text_find((Text){bytes, size}, "--log-ic"))
        return true;
    glob_t found = {0};
    snprintf(bytes, sizeof bytes, "%s/isolate-*-%d-*", process->dumps, (int)process->pid);
    bool has_log = glob(bytes, GLOB_NOSORT, NULL, &found) == 0;
    globfree(&found);
    return has_log;
}

/* Takes no samples, but notices a Node that our flags did not reach, as one that a shell starts by
 * its path. It waits until the process has done more than start. */
static bool look_for_log(LiveProcess *process)
{
    enum { START_UP = 80000 }; /* microseconds of CPU */
    if (!glob_matches_any("*/node|*/nodejs", process->program) || is_logged(process))
        return false;
    if (process->thread_count == 0 || process->threads->cpu < START_UP)
        return true;
    dump_note_lost_process(process->dumps, "v8", "a Node process ran without V8's log");
    return false;
}

static const Sampler log_watcher = {.sample = look_for_log};

const Recorder v8_recorder = {
    .programs = "node|nodejs|deno",
    .launchers = "npm|npx|yarn|pnpm|tsc|tsx|jest|mocha|vitest",
    .query = (const char *const[]){"--version", NULL},
    .settings = settings,
    .insertions = insertions,
    .probes = (const Probe[]){{V8_PRELOAD, v8_preload_cjs}, {0}},
    .sampler = &log_watcher,
    .dumps_stacks = true,
    .needs_line_ends = true,
    .announcement = "V8's log, with --log-deopt --log-ic --prof --no-concurrent-recompilation",
    .if_nothing = "A launcher must start `node` through PATH; if it has a path of its own, record "
                  "the `node` command itself. With --logfile, --snapshot-blob or "
                  "--permission, Node is left as it is.",
    .sources = "*.js|*.mjs|*.cjs"};
