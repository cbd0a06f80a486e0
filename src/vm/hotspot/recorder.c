/* How `record` switches on HotSpot's compilation log and its Flight Recorder. */
#include "cpu_log.h"
#include "extras.h"

#define OPTIONS "JAVA_TOOL_OPTIONS"

extern const char hotspot_sampling_jfc[];

/* Before 17, this fails for its tag: those JVMs cannot be kept from announcing a recording. */
static const char *const query[] = {"-Xlog:jfr+startup=off", "-XX:TieredStopAtLevel=0",
                                    "--describe-module", "jdk.jfr", NULL};

#define FOR_SAMPLING(option)                                                                       \
    OPTIONS, option, SETTING_APPEND, .is_internal = true, .needs = "jdk.jfr@"

/* The recorder's start runs this code hot for a moment, and compiling it would cost far more. */
#define COMPILE_LATE(package)                                                                      \
    FOR_SAMPLING("-XX:CompileCommand=CompileThresholdScaling," package ".*::*,100.0")

static const Setting settings[] = {
    {OPTIONS, "-XX:+UnlockDiagnosticVMOptions", SETTING_APPEND, .is_internal = true},
    {OPTIONS, "-XX:+LogCompilation", .kind = SETTING_APPEND},
    {OPTIONS, "-Xbatch", SETTING_APPEND, .unless = "BackgroundCompilation"},
    {OPTIONS, "-XX:LogFile={dumps}/hotspot-%p-%t.log", SETTING_APPEND, .is_internal = true},
    {FOR_SAMPLING("-XX:+DebugNonSafepoints")}, /* else inlined code is charged to what is near it */
    {FOR_SAMPLING("-Xlog:jfr*=off")},
    /* The recorder takes a log that is off everywhere for one at full detail, and 17 then prints.
     */
    {FOR_SAMPLING("-Xlog:jfr*=error:file=/dev/null::filecount=0")},
    {FOR_SAMPLING("-XX:CompileCommand=quiet")},
    {COMPILE_LATE("jdk.jfr.internal")},
    {COMPILE_LATE("jdk.internal.classfile")},
    {COMPILE_LATE("jdk.internal.org")},
    {FOR_SAMPLING(
        "-XX:FlightRecorderOptions=stackdepth=256,repository={dumps}/" FLIGHT_REPOSITORY)},
    {FOR_SAMPLING(
        "-XX:StartFlightRecording=settings={probes}/sampling.jfc,maxsize=0,filename={dumps}")},
    {0}};

const Recorder hotspot_recorder = {
    .programs = "java",
    .launchers = "javac|mvn|mvnw|gradle|gradlew|ant|sbt|scala|kotlin|kotlinc|groovy|clojure|jshell",
    .query = query,
    .usual_program = "java",
    .home_variable = "JAVA_HOME",
    .settings = settings,
    .insertions = (const Insertion[]){{"java", .replaces = OPTIONS}, {0}},
    .probes = (const Probe[]){{"sampling.jfc", hotspot_sampling_jfc}, {0}},
    .on_stderr = {.start = "Picked up " OPTIONS ": ",
                  .lines = "Picked up " OPTIONS ": *",
                  .is_noise = true},
    .sampler = &hotspot_sampler,
    .convert = hotspot_convert,
    /* Each compiler thread keeps its tasks there until the JVM exits. */
    .dump_name = "hotspot-pid{pid}-*",
    .leftovers = "/tmp/hs_c[0-9]*_pid{pid}.log",
    .announcement = "HotSpot's compilation log",
    .if_nothing = "A -XX:LogFile on the command line takes the log elsewhere, and a daemon that "
                  "runs already writes none: give Gradle --no-daemon.",
    .sources = "*.java"};
