/* The reasons of traps, refusals to inline and failed compilations, in plain words. A reason has
 * advice only if that fits every program that can bring it about. */
#include "tables.h"

/* The names are those of Deoptimization::_trap_reason_name. */
const Meaning hotspot_trap_meanings[] = {
    {"unstable_if|unstable_fused_if", .text = "a branch was taken for the first time"},
    {"unreached|unreached0", .text = "code ran that the compiler had left out as unreached"},
    {"class_check|speculate_class_check|type_checked_inlining|optimized_type_check",
     .text = "another class than expected reached a call, cast or instanceof"},
    {"bimorphic", .text = "a third class reached a call that had seen two"},
    {"array_check",
     .text =
         "a store met an array of another class than expected, or an element that does not fit"},
    {"null_check|speculate_null_check",
     .text = "a reference was null for the first time, at a use, cast or instanceof"},
    {"null_assert|speculate_null_assert", .text = "a reference that had always been null was not"},
    {"range_check",
     .text = "an index was out of bounds, or failed a check that stands for several"},
    {"div0_check", .text = "a division by zero"},
    {"intrinsic", .text = "the compiler's own code for a library method met a rare case, such as "
                          "an overflow in Math.addExact"},
    {"unloaded|uninitialized|initialized|unresolved",
     .text = "a class was not ready at compile time"},
    {"predicate|profile_predicate|loop_limit_check|auto_vectorization_check",
     .text = "a check that was moved before its loop failed"},
    {"unhandled|transfer_to_interpreter", .text = "the compiler left a case to the interpreter"},
    {"not_compiled_exception_handler",
     .text = "an exception came where Graal had compiled no handler"},
    {"constraint", .text = "an assumption about the running VM failed"},
    {0}};

/* C2's reasons, from bytecodeInfo.cpp and doCall.cpp. */
const Meaning hotspot_refusal_meanings[] = {
    {"virtual call", .text = "three or more classes reach the call, and none dominates",
     .advice = "Test for the commonest class with instanceof, and call on that: C2 can inline such "
               "a call."},
    {"hot method too big", .text = "the callee exceeds FreqInlineSize, by default 325 bytes",
     .advice = "Shorten the callee, by moving the parts that run least into methods of their own."},
    {"too big", .text = "the call is not hot, and the callee exceeds MaxInlineSize; routine"},
    {"already compiled into a big method",
     .text = "the callee's machine code exceeds InlineSmallCode"},
    {"already compiled into a medium method",
     .text = "the call is not hot, and the callee has much machine code; routine"},
    {"inlining too deep", .text = "calls nest beyond MaxInlineLevel",
     .advice = "Remove layers of calls from the hot path, or raise -XX:MaxInlineLevel."},
    {"size > DesiredMethodLimit|NodeCountInliningCutoff",
     .text = "the caller has inlined as much as it may"},
    {"recursive inlining*", .text = "recursion is inlined only once; routine"},
    {"low call site frequency|never executed|call site not reached|executed < *",
     .text = "the call is cold; routine"},
    {"native method", .text = "the callee has no bytecode"},
    {"*by annotation|disallowed by *", .text = "an annotation or option forbids it"},
    {"receiver not constant|member_name not constant", .text = "a method handle is not a constant"},
    {"unloaded signature classes", .text = "a class in the callee's signature is not loaded yet"},
    {"exception method", .text = "the callee belongs to an exception; routine"},
    {0}};

const Meaning hotspot_failure_meanings[] = {
    {"concurrent class loading*|Jvmti*|invalid non-klass dependency*|call site target change*",
     .text = "the VM changed meanwhile; the method is tried again", .role = ROLE_NONE},
    {"code cache is full*|CodeCache is full*", .text = "there was no room for the code",
     .role = ROLE_NONE},
    {"OSR starts with non-empty stack|stack not empty at OSR entry point",
     .text = "a loop stands inside an expression", .advice = "Give the loop a method of its own."},
    {"unsupported*calling sequence",
     .text = "the method, or one that it calls, has too many parameters",
     .advice = "Pass the parameters in an object."},
    {"out of nodes*|out of virtual registers*|*too large*|*too big*",
     .text = "the method outgrew a limit of the compiler", .advice = "Split the method."},
    {0}};
