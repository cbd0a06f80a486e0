/* Dart's tables, what their rows mean, and which changes are findings. */
#include "dart.h"

#define BYTES_COLUMN "bytes", "Bytes", UNIT_BYTES, .better = BETTER_LOWER
#define SHARE_COLUMN "share", "Share", .unit = UNIT_SHARE
#define COUNT_COLUMN "count", "Count", .unit = UNIT_COUNT

static const Column instruction_columns[] = {
    {BYTES_COLUMN},
    {SHARE_COLUMN},
    {COUNT_COLUMN},
    {"avg", "Average", UNIT_RATIO, BETTER_LOWER, .top = "bytes", .bottom = "count"},
    {0}};
static const Column group_columns[] = {{BYTES_COLUMN}, {SHARE_COLUMN}, {COUNT_COLUMN}, {0}};
static const Column slow_path_columns[] = {
    {BYTES_COLUMN},
    {SHARE_COLUMN},
    {COUNT_COLUMN},
    {"inline_bytes", "Inline bytes", UNIT_BYTES, .better = BETTER_LOWER},
    {0}};
static const Column total_columns[] = {{BYTES_COLUMN}, {SHARE_COLUMN}, {0}};
static const Column snapshot_columns[] = {{BYTES_COLUMN}, {0}};

static const char give_types[] =
    "Values of type dynamic, as from JSON, cause this; give them a class where they enter.";

/* An instruction's topic is its group. Those that grow with any new code have ROLE_TOTAL, so they
 * are no cause. */
static const Meaning instruction_meanings[] = {
    {"SlowPath:*|<slow-path:*", "slow_path", .role = ROLE_NONE,
     .text = "out-of-line code, perhaps misnamed: see dart.slow_paths"},
    {"<checked-entry-prologue>", "special",
     .text =
         "entry code that checks the receiver's class, in methods that may be called dynamically",
     .advice = give_types},
    {"<frame-entry>|<copy parameters>|<check argument count>", "special", .role = ROLE_TOTAL,
     .text = "entry code that sets up the frame, or sorts and counts the arguments"},
    {"<intrinsics>|<stub-code>|<debug-after-body>|<try-sync-spilling-code>|<*", "special",
     .role = ROLE_TOTAL, .text = "code that belongs to no instruction"},
    {"AssertAssignable:ParameterCheck", "type_check", .text = "a check of an argument's type",
     .advice = "Covariant and generic parameters need it, as do all of a method that is called "
               "dynamically."},
    {"Assert*", "type_check", .text = "a cast, written with as or implied by a dynamic value",
     .advice = give_types},
    {"InstanceOf", "type_check", .text = "a type test, with is or in a pattern",
     .advice = "A method or an enum can replace a chain of tests."},
    {"InstanceCall|PolymorphicInstanceCall*", "call", .role = ROLE_TELLING,
     .text = "a call whose target is found by name at run time", .advice = give_types},
    {"ClosureCall|DispatchTableCall", "call",
     .text = "a call of a closure, or of a method with several implementations",
     .advice = "Where only one target is meant, call it directly."},
    {"MoveArgument|PushArgument", "call", .role = ROLE_TOTAL,
     .text = "passing an argument on the stack"},
    {"*Call*", "call", .text = "a call of a known function",
     .advice = "Look for new code, or for a library that is now reachable."},
    {"CheckNull", "check", .text = "a null check, as of the operator !",
     .advice = "Make the type non-nullable, or test once into a local."},
    {"GenericCheckBound", "check", .text = "a check of an index",
     .advice = "Loop up to the list's own length, so that the compiler can drop it."},
    {"CheckStackOverflow", "check", .text = "a check at the start of a function or loop"},
    {"Check*", "check", .text = "a check at run time"},
    {"ParallelMove", "move", .role = ROLE_TOTAL,
     .text = "moving values between registers and the stack"},
    {"Branch|*Goto|*Entry|*Return|Throw|ReThrow|Stop", "control", .role = ROLE_TOTAL,
     .text = "branches, and entering and leaving functions"},
    {"LoadStaticField", "load_store",
     .text = "reading a global or static, which may first have to be initialized",
     .advice = "Make it const where it can be."},
    {"Load*|Store*|MemoryCopy", "load_store", .text = "reading or writing a field or element"},
    {"Allocate*|CreateArray|CloneContext", "allocation",
     .text = "making an object, list or closure",
     .advice = "Use const constructors and literals where the value never changes."},
    {"Box*|Unbox*", "boxing", .text = "wrapping a double or int in an object, or unwrapping it",
     .advice = "Numbers pass through dynamic, nullable or generic places; use double, int and "
               "typed lists."},
    {"Binary*Op|Unary*Op|Shift*Op|SimdOp|MathMinMax|InvokeMathCFunction", "other",
     .text = "arithmetic"},
    {"*Compare|RelationalOp|DoubleTestOp|BooleanNegate|IfThenElse", "other",
     .text = "a comparison, or a choice made by one"},
    {"DoubleTo*|FloatTo*|*ToDouble|IntConverter", "other", .text = "converting a number"},
    {"Hash*Op", "other", .text = "a number's hash code"},
    {"*FromCharCode|*ToCharCode|Utf8Scan", "other", .text = "work on a string's characters"},
    {"InstantiateType*", "other", .text = "filling in a generic type's arguments at run time"},
    {"Suspend", "other", .text = "an await or a yield"},
    {"CalculateElementAddress|RawStoreField|*HandleScope", "other",
     .text = "work on raw memory or handles, as for dart:ffi"},
    {0}};

static const Meaning slow_path_meanings[] = {
    {"box-allocation", .text = "calling the allocator for a boxed number"},
    {"stack-overflow", .text = "calling the VM when the stack is full or an interrupt waits"},
    {"checked-smi*", .text = "an operator whose operands or result are no small integers"},
    {0}};

static const Meaning function_meanings[] = {
    {"compiled", .whole = {.rows = "compiled"}, .is_ratio = true,
     .text = "functions that were compiled"},
    {"return_constant*",
     .text = "functions that only return a constant or, with load_field, a field"},
    {"wasteful", .text = "functions whose body is less than twice their frame code"},
    {0}};

static const Meaning group_meanings[] = {
    {"slow_path", .text = "out-of-line code for the rare cases of instructions"},
    {"special", .text = "code that belongs to no instruction"},
    {"type_check", .text = "casts and type tests"},
    {"call", .text = "calls, and passing their arguments"},
    {"check", .text = "checks for null, bounds and the stack's limit"},
    {"move", .text = "moving values between registers and the stack"},
    {"control", .text = "branches, and entering and leaving functions"},
    {"load_store", .text = "reading and writing fields, elements and globals"},
    {"allocation", .text = "making objects, lists and closures"},
    {"boxing", .text = "wrapping numbers in objects, and unwrapping them"},
    {"other", .text = "arithmetic, constants and all else"},
    {0}};

static const Meaning total_meanings[] = {
    {"instructions", .text = "the sum over all instructions"},
    {"object_header", .text = "the header before each function's code"},
    {"alignment", .text = "padding between functions"},
    {"unaccounted", .better = &neither_is_better,
     .text = "what the other parts leave of the total"},
    {"total", .text = "all code of the compiled functions"},
    {0}};

static const Meaning snapshot_meanings[] = {
    {"Total", .role = ROLE_TOTAL, .text = "all sections of the snapshot"},
    {"Instructions", .role = ROLE_TOTAL, .text = "machine code, with the stubs"},
    {"ReadOnlyData", .text = "data that is mapped as it is, such as strings and stack maps"},
    {"Isolate", .text = "the program's objects, such as classes and constants"},
    {"VMIsolate", .text = "the objects that all isolates share"},
    {0}};

#define OF_ALL_CODE .whole = {.counters = "overview\tbytes\tvalue"}

static const TableSpec tables[] = {
    {OVERVIEW_TABLE("Bytes of machine code as compiled, not how often it runs."),
     .sources = SOURCES({.counters = "overview\t{row}\tvalue"})},
    {.id = "groups",
     .title = "Code by group",
     .help = "Instructions by purpose. Names change between SDKs, so compare those by group.",
     .key_title = "Group",
     .columns = group_columns,
     OF_ALL_CODE,
     .meanings = group_meanings,
     .main = true,
     .picture = PICTURE_STACK},
    {.id = "instructions",
     .title = "Code by instruction",
     .help = "Names are as printed, so recent SDKs' SlowPath names are wrong: see the slow paths.",
     .key_title = "Instruction",
     .columns = instruction_columns,
     .sources = SOURCES({.counters = "instructions\t{row}\t{column}"}),
     OF_ALL_CODE,
     .meanings = instruction_meanings,
     .main = true},
    {.id = "slow_paths",
     .title = "Slow paths",
     .help =
         "Out-of-line code by its true owner, corrected in shifted dumps. ? marks an unknown one.",
     .key_title = "Owner",
     .columns = slow_path_columns,
     .sources = SOURCES({.counters = "slow_paths\t{row}\t{column}"}),
     OF_ALL_CODE,
     .meanings = slow_path_meanings,
     .topic = "slow_path",
     .main = true},
    {.id = "libraries",
     .title = "Code by library",
     .help = "The bytes of each library's functions, from --print_instructions_sizes_to.",
     .key_title = "Library",
     .columns = total_columns,
     .key = "{file}",
     .sources = SOURCES({.counters = "member\t*\t{file}"}),
     .topic = "{file}",
     .main = true},
    {.id = "members",
     .title = "Code by function",
     .help = "A function's bytes include those of all that is inlined into it.",
     .key_title = "Function",
     .columns = total_columns,
     .key = "{function} ({file})",
     .sources = SOURCES({.counters = MEMBER_COUNTER}),
     .topic = "{file}",
     .main = true},
    {.id = "totals",
     .title = "Totals",
     .help = "The parts of the total. Unaccounted is negative where bytes were counted twice.",
     .key_title = "Part",
     .columns = total_columns,
     .sources =
         SOURCES({.counters = "totals\t{row}\tbytes"}, {"totals\t{row}\tminus", .subtracts = true}),
     .meanings = total_meanings,
     OF_ALL_CODE,
     .main = true},
    {.id = "functions",
     .title = "Functions",
     .help = "Shares are of those compiled. return_constant is a part of the row with load_field.",
     .key_title = "Functions",
     .columns = tally_columns,
     .sources = SOURCES({.counters = "functions\t{row}\tcount"},
                        {"instructions\tFunctionEntry\tcount", .row = "compiled"}),
     .whole = {.rows = "compiled"},
     .meanings = function_meanings,
     .main = true},
    {.id = "snapshot",
     .title = "Snapshot sections",
     .help = "The real size of each section, from --print_snapshot_sizes.",
     .key_title = "Section",
     .columns = snapshot_columns,
     .sources = SOURCES({.counters = "snapshot\t{row}\t{column}"}),
     .meanings = snapshot_meanings,
     .main = true},
    {0}};

#define SHARE_OF(group)                                                                            \
    UNIT_RATE, BETTER_LOWER, .value = {.table = "groups", .rows = (group)},                        \
                             .over = {.rows = "bytes"}

static const Metric metrics[] = {
    {"dumps", "Dumps added up, one a loading unit", UNIT_COUNT, .better = BETTER_NEITHER},
    {"bytes", "Bytes of code", UNIT_BYTES, BETTER_LOWER, .prominence = METRIC_HEADLINE},
    {"member_bytes", "Bytes in the list of functions", UNIT_BYTES, BETTER_LOWER,
     .value = {.counters = MEMBER_COUNTER}},
    {"functions", "Functions compiled", UNIT_COUNT, BETTER_LOWER, METRIC_HEADLINE,
     .value = {.table = "functions", .rows = "compiled"}},
    {"bytes_per_function", "Bytes for each function", UNIT_RATIO, BETTER_LOWER,
     .value = {.rows = "bytes"}, .over = {.rows = "functions"}},
    {"slow_path_share", "Code in slow paths", SHARE_OF("slow_path")},
    {"check_share", "Code in runtime checks", SHARE_OF("check")},
    {"type_check_share", "Code in type checks", SHARE_OF("type_check")},
    {"boxing_share", "Code that boxes and unboxes", SHARE_OF("boxing")},
    {"snapshot_bytes", "Bytes of the whole snapshot", UNIT_BYTES, BETTER_LOWER,
     .value = {.table = "snapshot", .rows = "Total"}},
    {"incomplete_dumps", "Dumps that lack lines", UNIT_COUNT, .better = BETTER_LOWER},
    {"shifted_dumps", "Dumps whose slow paths were renamed", UNIT_COUNT, .better = BETTER_NEITHER},
    {0}};

#define TAKES " take {~bytes} bytes ({share}), most of all "
#define LARGEST "{reason} with {reason_count} ({reason_share})"

static const char reachable[] = "Code is kept if main() can reach it; look for the call that "
                                "brought it in, or for what is now inlined.";

#define GROUP(name) "groups", "bytes", name, .cost = 1

/* A byte of code is the unit of cost. */
static const Symptom symptoms[] = {
    {"instructions", "bytes", .cost = 1, .beside = "count",
     .is = "The instruction {row} takes {~bytes} bytes ({share}) in {~count} "
           "place{s}[: {meaning}]",
     .became = "{row} takes {n} {more} bytes"},
    {"slow_paths", "bytes", .cost = 1, .beside = "count",
     .became = "The slow paths of {row} take {n} {more} bytes",
     .advice = "A slow path comes with its instruction, so see what added those."},
    {GROUP("slow_path"), .reasons = "slow_paths", .is = "Slow paths" TAKES "those of " LARGEST},
    {GROUP("check"), .reasons = "instructions", .is = "Runtime checks" TAKES LARGEST},
    {GROUP("type_check"), .reasons = "instructions", .is = "Type checks" TAKES LARGEST},
    {GROUP("boxing"), .reasons = "instructions", .is = "Boxing and unboxing" TAKES LARGEST},
    {GROUP("*"), .reasons = "instructions", .reason_noun = "instruction",
     .became = "The group {row} takes {n} {more} bytes"},
    {"libraries", "bytes", .cost = 1, .most = 2, .reasons = "members", .reason_noun = "function",
     .is = "The library {row} takes {~bytes} bytes ({share})[, most of all {reason} with "
           "{reason_count}]",
     .became = "The library {row} takes {n} {more} bytes", .advice = reachable},
    {"members", "bytes", .cost = 1, .became = "{row} takes {n} {more} bytes", .advice = reachable},
    {"snapshot", "bytes", .cost = 0.2,
     .became = "The snapshot section {row} takes {n} {more} bytes"},
    {"overview", "value", "shifted_dumps", SYMPTOM_STATE,
     .is = "This SDK misnames every slow path; the owners are corrected"},
    {"functions", "count", "wasteful", SYMPTOM_STATE,
     .is = "{~count} functions are wasteful: their body is less than twice their frame code"},
    {0}};

const Schema dart_schema = {.id = "dart",
                            .name = "Dart",
                            .tables = tables,
                            .metrics = metrics,
                            .symptoms = symptoms,
                            .yardsticks = {"bytes", "member_bytes"},
                            .work_table = "instructions",
                            .measure = MEASURE_SIZE};
