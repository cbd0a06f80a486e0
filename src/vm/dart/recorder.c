/* How `record` makes a Dart build print the sizes of its code. */
#include "vmstats/vm/recorder.h"
#include "dart.h"

#define STATISTICS "--print_instruction_stats"
#define SIZES "--print_instructions_sizes_to={dumps}/sizes-{unique}.json"

/* Without -v, `dart compile` keeps what gen_snapshot prints to itself. */
#define THROUGH_COMPILE "-v --extra-gen-snapshot-options=" STATISTICS "," SIZES

static const Insertion insertions[] = {
    {"dart", "compile exe", .arguments = THROUGH_COMPILE},
    {"dart", "compile aot-snapshot", .arguments = THROUGH_COMPILE},
    {"gen_snapshot", .arguments = STATISTICS " " SIZES},
    {0}};

const Recorder dart_recorder = {
    .programs = "dart|gen_snapshot",
    .query = (const char *const[]){"--version", NULL},
    .usual_program = "dart",
    .insertions = insertions,
    .on_stderr = {.start = "--------------------",
                  .lines = "--------------------|* % * bytes *|* return-constant* functions|"
                           "* wasteful functions*|*(CodeSize): [0-9]*"},
    .announcement = "the size of Dart's code, with -v " STATISTICS " --print_instructions_sizes_to",
    .if_nothing = "Only a build has them: record `dart compile exe`, `dart compile aot-snapshot` "
                  "or `gen_snapshot`, or a script that finds one of them through PATH.",
    .sources = "*.dart"};
