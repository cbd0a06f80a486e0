/* What the rows of Ruby and its JITs mean, and the advice that holds for more than one of them.
 * Weights are in machine instructions. */
#ifndef VMSTATS_VM_RUBY_MEANINGS_H
#define VMSTATS_VM_RUBY_MEANINGS_H

#include "vmstats/tables/schema.h"

/* By the counter's name. */
extern const Meaning debug_counter_meanings[], jit_counter_meanings[];

/* By the row's key. */
extern const Meaning cache_meanings[], yjit_reason_meanings[], exit_meanings[],
    yjit_c_call_meanings[], zjit_list_meanings[];

/* Columns that end in `meaning`: after `value`, and after `count` and `share`. */
extern const Column counter_columns[], reason_columns[];

#define ON_CLASSES                                                                                 \
    "One call site sees receivers of several classes, as in a base class's method or a shared "    \
    "helper. Use fewer classes there, or give the hot ones their own copy of the method."
#define ON_SHAPES                                                                                  \
    "Objects differ in shape if they have other instance variables, set them in another order, "   \
    "or "                                                                                          \
    "only some are frozen. Within one class, set them all in initialize, in one order."
#define ON_SINGLETONS                                                                              \
    "extend, def on an object and OpenStruct give each object a class of its own. Define the "     \
    "methods in an ordinary class."
#define ON_DEFINITIONS                                                                             \
    "A method is defined, removed or mixed in while the program runs. Do that once, at start-up."
#define ON_CONSTANTS                                                                               \
    "A constant is set or removed while the program runs, which voids every constant of that "     \
    "name. Keep changing state in a variable."
#define ON_OPERATORS                                                                               \
    "An operator of Integer, Float, String, Array or Hash is redefined, by prepend too. Find the " \
    "patch with ruby -W:performance (3.4), and move it to a subclass."
#define ON_MISSING "If method_missing answers the call, define the commonest methods outright."
#define ON_SEND "Call the method by its name, or choose among a few names with case."
#define ON_SPLATS                                                                                  \
    "Wrappers that take or pass *args, **options or &block cause this. Name the parameters on "    \
    "the hot path."
#define ON_PROCS "A block is passed on as &block or &:name. Write a literal block, and yield."
#define ON_THROWS                                                                                  \
    "break or return leaves a block. In a hot loop, use while, or a method that stops by itself."
#define ON_RAISES "Exceptions steer a hot path. Test first, or use a form that returns nil."
#define ON_EVAL                                                                                    \
    "Code is compiled while the program runs, by eval or a template. Compile it once, into a "     \
    "method."
#define ON_BINDINGS                                                                                \
    "binding, or a block kept as a Proc, moves a frame's locals to the heap. Keep it out of hot "  \
    "methods."
#define ON_OVERFLOW                                                                                \
    "An integer outgrows 63 bits. If only its low bits matter, mask the operands first."
#define ON_CASES "One case sees more than 20 integers. Look the value up in an Array."
#define ON_INTERRUPTS "Threads, signals or a sampling profiler cause these. A few are normal."
#define ON_TRACING "A TracePoint or a debugger is on. Measure without it."

#endif
