/* Plain words for the reasons of lj_traceerr.h. Most are raised in several places of the VM, and a
 * reason has advice only if that fits all of them. */
#include "tables.h"

#define HOIST_CLOSURES                                                                             \
    "Define the inner function once, outside the hot code, and pass it what it captured."

const Meaning luajit_abort_meanings[] = {
    {"NYI: bytecode FNEW", .text = "a closure is created", .advice = HOIST_CLOSURES},
    {"NYI: bytecode UCLO", .text = "a closure's variables go out of scope",
     .advice = HOIST_CLOSURES},
    {"NYI: bytecode VARG", .text = "the function where the trace starts uses all of its varargs",
     .advice = "Name the parameters, or take the varargs singly with select()."},
    {"NYI: bytecode TSETM", .text = "a table is built from varargs or from all of a call's results",
     .advice = "Where the number of values is known, assign the fields singly."},
    {"NYI: bytecode ITERN|NYI: bytecode ISNEXT",
     .text = "this build does not compile pairs() and next()",
     .advice = "Where the table is an array, use ipairs() or a numeric for."},
    {"NYI: return to lower frame", .role = ROLE_NONE,
     .text = "the trace returned to a caller that it cannot follow; routine"},
    {"NYI: unsupported variant of FastFunc*|NYI: FastFunc*|NYI: C function*",
     .text = "a library function is called in a way that is not compiled"},
    {"NYI: unsupported C type conversion",
     .text = "an FFI conversion or initializer is not compiled, such as a nested struct's"},
    {"NYI: unsupported C function type",
     .text = "an FFI call is not compiled, such as one that passes a struct by value"},
    {"NYI: mixed sparse/dense table",
     .text = "a varying key that is negative, fractional or huge meets a table with an array part",
     .advice = "Keep such keys in a table of their own, or map them to whole numbers from 1 up."},
    {"NYI: register coalescing too complex|NYI: PHI shuffling too complex|too many spill slots|"
     "too many PHIs",
     .text = "too many values are live at once",
     .advice = "Keep fewer values in locals across the loop, or split the loop."},
    {"NYI*", .text = "the compiler does not implement this"},
    {"leaving loop in root trace", .text = "the loop ended while it was recorded; routine"},
    {"inner loop in root trace",
     .text = "the trace met an inner loop, which gets a trace of its own; routine"},
    {"loop unroll limit reached",
     .text = "the trace took in too many rounds of an inner loop, or too many tail calls"},
    {"call unroll limit reached", .text = "recursion went too deep to be inlined; routine"},
    {"down-recursion, restarting|retry recording|hit mcode limit (retrying)",
     .text = "the compiler starts again; routine"},
    {"blacklisted",
     .text = "the trace reached code that the VM had given up on, or C code that calls back"},
    {"trace too short", .text = "too little comes before a call that is not compiled"},
    {"trace too long|too many snapshots|machine code too long",
     .text = "the trace outgrew a limit of the compiler"},
    {"trace too deep", .text = "the trace's calls hold too many values at once"},
    {"persistent type instability", .text = "a value changes its type from one round to the next",
     .advice = "Give each variable of the loop one type, from its first value on."},
    {"error thrown or hook called during recording",
     .text = "an error was raised, or a hook or a profiler ran"},
    {"bad argument type",
     .text = "an operand has a type that is not compiled there, as a table given to ffi.new"},
    {"store with nil or NaN key|missing metamethod|looping index lookup",
     .text = "an operation was about to raise an error"},
    {"symbol not in cache", .text = "an FFI library's symbol was used for the first time; routine"},
    {"guard would always fail", .text = "the optimizer found that the trace could not go on"},
    {"inconsistent register allocation", .text = "a fault of the compiler's back end"},
    {"JIT compilation disabled for function", .text = "the function is marked with jit.off()"},
    {NO_MACHINE_CODE, .text = "there was no room for machine code",
     .advice = "If traces were compiled first, raise -Omaxmcode. If none was, the system gives the "
               "VM no memory for code."},
    {0}};

const Meaning luajit_stitch_meanings[] = {
    {"string.find|string.match|string.gmatch*|string.gsub", .text = "patterns are not compiled",
     .advice = "Where no pattern is needed, use a plain string.find, string.byte or string.sub."},
    {"C", .text = "a function of the Lua C API",
     .advice = "Where the C code needs no Lua state, call it through the FFI."},
    {"unpack", .text = "not compiled",
     .advice = "Where the number of values is known, index the table: t[1], t[2]."},
    {"coroutine.resume|coroutine.yield|coroutine.wrap_aux",
     .text = "a trace cannot switch coroutines", .advice = "Do more work between switches."},
    {"*", .text = "not compiled"},
    {0}};

const Meaning luajit_link_meanings[] = {
    {"loop", .text = "loops back to its own start"},
    {"root", .text = "jumps to another trace"},
    {"return", .text = "returns to the interpreter"},
    {"stitch", .text = "stops at a function that is not compiled"},
    {"interpreter", .text = "gives up on a side exit, which then stays interpreted"},
    {"*-recursion", .text = "calls or returns to itself"},
    {0}};
