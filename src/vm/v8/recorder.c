/* How `record` makes Node and Deno write V8's log. */
#include "vmstats/vm/recorder.h"
#include "script.h"

extern const char v8_preload_cjs[];

/* Without %t, a worker writes over the log of an earlier one. --log-deopt also prints a trace, and
 * sending that to /dev/null crashes Node 18 to 22. The user's own flags come later, and so win. */
#define FLAGS(and)                                                                                 \
    "--log-deopt" and "--log-ic" and "--log-code" and "--prof" and "--no-log-source-code" and      \
        "--logfile={dumps}/%t.log" and "--redirect-code-traces" and                                \
        "--redirect-code-traces-to={probes}/traces" and "--no-concurrent-recompilation"

/* Node 20 refuses a snapshot that was made with other flags, and may not read the preload. */
#define UNFIT "--snapshot-blob*|--experimental-permission"

static const Insertion insertions[] = {
    {"node", NULL, FLAGS(" ") " --require {probes}/" V8_PRELOAD, .unless = UNFIT},
    {"nodejs", NULL, FLAGS(" ") " --require {probes}/" V8_PRELOAD, .unless = UNFIT},
    {0}};

static const Setting settings[] = {
    {"DENO_V8_FLAGS", FLAGS(","), SETTING_PREPEND, .separator = ",", .is_internal = true}, {0}};

const Recorder v8_recorder = {
    .programs = "node|nodejs|deno",
    .launchers = "npm|npx|yarn|pnpm|tsc|tsx|jest|mocha|vitest",
    .query = (const char *const[]){"--version", NULL},
    .settings = settings,
    .insertions = insertions,
    .probes = (const Probe[]){{V8_PRELOAD, v8_preload_cjs}, {0}},
    .announcement = "V8's log, with --log-deopt --log-ic --prof --no-concurrent-recompilation",
    .if_nothing = "A launcher must start `node` through PATH; if it has a path of its own, record "
                  "the `node` command itself. --cpu-prof and --logfile take the log away.",
    .sources = "*.js|*.mjs|*.cjs"};
