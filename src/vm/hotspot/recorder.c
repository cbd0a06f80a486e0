#include "vmstats/vm/recorder.h"

#define OPTIONS "JAVA_TOOL_OPTIONS"

static const Setting settings[] = {
    {OPTIONS, "-XX:+UnlockDiagnosticVMOptions", SETTING_APPEND, .is_internal = true},
    {OPTIONS, "-XX:+LogCompilation", .kind = SETTING_APPEND},
    {OPTIONS, "-Xbatch", SETTING_APPEND, .unless = "BackgroundCompilation"},
    {OPTIONS, "-XX:LogFile={dumps}/hotspot-%p-%t.log", SETTING_APPEND, .is_internal = true},
    {0}};

const Recorder hotspot_recorder = {
    .programs = "java",
    .launchers = "javac|mvn|mvnw|gradle|gradlew|ant|sbt|scala|kotlin|kotlinc|groovy|clojure|jshell",
    .settings = settings,
    .on_stderr = {.start = "Picked up " OPTIONS ": ",
                  .lines = "Picked up " OPTIONS ": *",
                  .is_noise = true},
    /* Each compiler thread keeps its tasks there until the JVM exits. */
    .dump_name = "hotspot-pid{pid}-*",
    .leftovers = "/tmp/hs_c[0-9]*_pid{pid}.log",
    .announcement = "HotSpot's compilation log",
    .if_nothing = "A -XX:LogFile on the command line takes the log elsewhere, and a daemon that "
                  "runs already writes none: give Gradle --no-daemon.",
    .sources = "*.java"};
