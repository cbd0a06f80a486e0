/* The jargon of reports. `vmstats explain` prints it, and the HTML report shows it in place. */
#include "vmstats/explain/terms.h"

#define RUBY_JITS "yjit|zjit"
#define JITS "cpython|v8|hotspot|luajit|moarvm|" RUBY_JITS

const Term terms[] = {
    /* ---- Of every report ---- */
    {"dump", "dump|dumps", "*", "What one process of a VM printed or logged."},
    {"delta", "delta", "*", "The value in this run, less that in the first."},
    {"pt", "pt", "*", "Percentage points: the delta of two shares."},
    {"p", "p", "*",
     "How often chance alone would set repetitions this far apart, by a Mann-Whitney U test. "
     "Below 0.05, a change counts as significant."},
    {"lead", "lead|leads", "*",
     "Something that changed and may matter, though these runs cannot show that it does. Longer "
     "runs, or more of them, would tell."},
    {"cumulative", "cumulative", "*", "The shares of this row and of those above it, added up."},
    {"work", "more work|less work|same work", "*",
     "An estimate of the machine instructions that ran: each counter times its usual cost. It "
     "repeats better than time does, but misses what no counter sees."},
    {"garbage collection", "garbage collect*|collector|gc", "*",
     "The VM's search for objects that are no longer used. The more objects a program makes and "
     "keeps, the more time it takes."},

    /* ---- Time ---- */
    {"CPU time", "cpu time", "time",
     "The time for which a processor worked for the program, in all its threads and processes. "
     "Waiting for a disk, the network or a lock is not in it."},
    {"wall time", "wall time|wall-clock time", "time",
     "The time on a clock, from the start to the end, with all waiting."},
    {"sample", "sampl*", "time",
     "One look at which line the program is running. A line's time is estimated from how many "
     "looks found it, so a figure that rests on few samples is rough."},
    {"self time", "self", "time",
     "Time in a function's own lines, without the functions it calls."},

    /* ---- Of several VMs ---- */
    {"JIT", "jit", JITS,
     "A just-in-time compiler. It turns code that runs often into machine code, which is fast as "
     "long as the types that it saw stay the same."},
    {"interpreter", "interpret*", JITS "|ruby",
     "The part of a VM that runs code one instruction at a time. It can run anything, but is "
     "slower than compiled code."},
    {"bytecode", "bytecode*", JITS, "The VM's own instructions, into which it turns source code."},
    {"guard", "guard*", JITS,
     "A check in fast code that what it assumed, such as a value's type, still holds. If it fails, "
     "slower code takes over."},
    {"inline cache", "inline cache*|cache|caches", "ruby|v8",
     "A note, kept at one place in the code, of where a method, constant or property was found "
     "last time. On a miss, the VM has to search again."},
    {"inlining", "inlin*", "v8|hotspot|moarvm|zjit",
     "Copying a function's body into its caller. That saves the call, and lets the compiler "
     "optimize both as one."},
    {"site", "site|sites", "cpython|v8|moarvm|hotspot",
     "One operation at one place in the source, such as the `.price` of one line."},
    {"polymorphic", "polymorphic", "v8|moarvm|" RUBY_JITS,
     "Said of a place in the code that sees a few kinds of object. It tests for each in turn."},
    {"megamorphic", "megamorphic", "v8|hotspot|" RUBY_JITS,
     "Said of a place in the code that has seen so many kinds of object that the VM no longer "
     "keeps a fast way for each, and looks up every time."},
    {"shape", "shape|shapes", "v8|ruby|" RUBY_JITS,
     "An object's layout: which fields it has, in which order. Objects that get the same fields in "
     "the same order share a shape, and so share fast code."},
    {"OSR", "osr", "hotspot|moarvm|v8",
     "On-stack replacement: changing to compiled code in the middle of a long loop."},
    {"frame", "frame|frames", "cpython|ruby|" RUBY_JITS,
     "The VM's record of one call in progress, with its local variables."},

    /* ---- CPython ---- */
    {"unspecialized", "unspecialized|generic|deferred", "cpython",
     "Run in the slow, general form. Python replaces an operation that keeps seeing the same types "
     "by a fast form for them. Here it could not, or has not yet."},
    {"specialization", "specializ*", "cpython",
     "Python's replacing of an operation by a fast form for the types that it has seen there."},
    {"failure kind", "failure kind*", "cpython",
     "Python's reason for giving an operation no fast form."},
    {"miss", "miss|misses|missed", "cpython",
     "A fast form met a value that it was not made for, so the general form had to run as well."},
    {"deopt", "deopt", "cpython", "A fast form missed so often that Python gave it up."},
    {"back-off", "back-off|backoff", "cpython",
     "How long Python waits before it tries again to give an operation a fast form: about 2 to "
     "this "
     "power executions. It grows with each failure, so a high one means that the line ran often."},
    {"opcode", "opcode*", "cpython",
     "One kind of Python's instructions. LOAD_ATTR, for one, reads an attribute."},
    {"family", "family|families", "cpython", "An opcode together with its fast forms."},
    {"tier 2", "tier 2", "cpython",
     "Python's second stage, which turns loops that run often into optimized traces."},
    {"uop", "uop|uops", "cpython", "A micro-operation: one of the small steps of a trace."},
    {"trace", "trace|traces", "cpython",
     "One path through code that runs often, recorded and optimized as a straight line."},
    {"generation", "generation|generations", "cpython",
     "The collector's objects of one age. It looks at the young often, and at the old seldom."},

    /* ---- Ruby ---- */
    {"caller's share", "caller's share", "ruby",
     "The row's part of all calls that its kind of caller made: Ruby code, or C code."},
    {"write barrier", "write barrier*", "ruby",
     "A note to the collector that an object has changed. An object without one (\"shady\") cannot "
     "be set aside as old, and adds to the work of quick collections."},
    {"side exit", "side exit*|fell back", RUBY_JITS,
     "Compiled code met a case that it was not compiled for, and handed over to the slower "
     "interpreter."},
    {"fallback", "fallback*|dispatch", RUBY_JITS,
     "Compiled code made a call in the slow, general way, which looks for the method each time."},
    {"invalidation", "invalidat*", RUBY_JITS,
     "Compiled code was thrown away, as a method or constant that it relied on was changed."},

    /* ---- V8 ---- */
    {"deoptimization", "deopt*", "v8",
     "Optimized code met a value that it was not made for, so V8 threw it away and went on in "
     "slower code. Once is normal. Again and again at one spot is costly."},
    {"tier", "tier|sparkplug|maglev|turbofan", "v8",
     "V8 runs a function in its interpreter first. The more it runs, the better the compiler that "
     "it "
     "gets: Sparkplug, then Maglev, then TurboFan."},

    /* ---- HotSpot ---- */
    {"C1 and C2", "c1|c2|tier", "hotspot",
     "The JVM's two compilers. C1 (tiers 1 to 3) compiles quickly. C2 (tier 4) takes the methods "
     "that run most, and makes the fastest code."},
    {"trap", "trap|traps|discard*", "hotspot",
     "Compiled code met a case that the compiler had left out as unlikely. The method goes on in "
     "the "
     "interpreter, and its code is often discarded and compiled again."},
    {"escape analysis", "escape analysis", "hotspot",
     "The compiler's proof that an object never leaves a method, so that it need not be "
     "allocated."},
    {"code cache", "code cache", "hotspot",
     "The memory for compiled code. When it is full, the JVM stops compiling."},
    {"bytecode index", "index", "hotspot",
     "A position within a method's bytecode, as `javap -c` prints it. It is no line number."},

    /* ---- LuaJIT ---- */
    {"side trace", "side trace*", "luajit",
     "A further trace for a branch that the first one did not take. Many of them mean that the "
     "code's branches or types are hard to predict."},
    {"trace", "trace|traces", "luajit",
     "One path through a loop or function that runs often, compiled to machine code."},
    {"abort", "abort*", "luajit",
     "LuaJIT started to compile a path and gave up, so that path stays in the slower interpreter."},
    {"blacklisted", "blacklist*", "luajit",
     "Compiling from this place failed so often that LuaJIT has stopped trying."},
    {"NYI", "nyi", "luajit", "Not yet implemented: an operation that LuaJIT cannot compile."},
    {"stitch", "stitch*", "luajit",
     "Compiled code stops for a function that cannot be compiled, and a new trace starts after "
     "it."},
    {"flush", "flush*", "luajit", "LuaJIT threw all its compiled code away, and started again."},

    /* ---- MoarVM ---- */
    {"frame", "frame|frames", "moarvm", "A routine, or a block. One without a name is `<anon>`."},
    {"specialization", "specializ*|spesh", "moarvm",
     "A faster copy of a routine that runs often, made for the types of arguments that it has "
     "seen."},
    {"type tuple", "type tuple*|tuple", "moarvm", "The types of all arguments of one call."},
    {"bail", "bail*", "moarvm", "The optimizer or the JIT gave up, and left slower code in use."},

    /* ---- Dart ---- */
    {"slow path", "slow path*", "dart",
     "Code for an operation's rare case, such as an index that is out of range. It takes space "
     "even "
     "if it never runs."},
    {"boxing", "boxing|unboxing", "dart",
     "Putting a number into an object on the heap, or taking it out."},
    {"snapshot", "snapshot*", "dart", "The compiled program, with its code and constant data."},
    {0}};
