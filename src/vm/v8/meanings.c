/* Plain words for the reasons of V8's deoptimize-reason.h, where a Smi is a small integer and a map
 * is a shape. A reason has advice only if that fits every program that can bring it about. */
#include "tables.h"

#include "deopts.h"

const Meaning v8_deopt_meanings[] = {
    /* A check failed. */
    {"wrong map*", .text = "an object had another shape, or an array another kind of elements",
     .advice = "Give the objects that reach this spot one class and the same fields in the same "
               "order, and the arrays one type of element."},
    {"map changed during operation", .text = "an array changed its shape while it was walked"},
    {"deprecated map|instance migration failed|dependent map was deprecated|"
     "dependent field representation changed|dependent field type changed",
     .text = "a field came to hold another kind of value, such as a fraction after an integer",
     .advice = "Give each field a first value of the kind that it will hold."},
    {"not a Smi", .text = "a value was no small integer"},
    {"not *int32|not AdditiveSafeInteger|lost precision*|minus zero|NaN|overflow|division by zero",
     .text = "arithmetic on integers met a fraction, -0, NaN or too large a number"},
    {"not an array index", .text = "a key was no array index",
     .advice = "Index arrays with whole numbers from 0 up, and use a Map for other keys."},
    {"BigInt too big|not a BigInt64", .text = "a BigInt outgrew 64 bits, or its largest size",
     .advice = "Where 64 bits will do, wrap each result in BigInt.asIntN(64, ...)."},
    {"not a sequential*", .text = "a string was stored in another way, as after a concatenation"},
    {"Smi|not a *|not an *|wrong instance type", .text = "a value had another type",
     .advice = "Keep the values at this spot of one type."},
    {"out of bounds", .text = "an index lay outside an array or a string",
     .advice = "Test the index against the length first."},
    {"hole*", .text = "an array had a gap, or a variable had no value yet"},
    {"the array length changed", .text = "an array changed its length while it was walked",
     .advice = "Do not add to or remove from an array while it is walked."},
    {"copy-on-write array's elements changed",
     .text = "an array that had been constant was written to"},
    {"failed to grow elements store|length is greater than the maximum for fast elements array",
     .text = "an array became too long or too sparse for fast elements",
     .advice = "Use a typed array for many numbers, and a Map for indices that lie far apart."},
    {"no initial element", .text = "reduce() met an empty array, and had no initial value",
     .advice = "Give reduce() an initial value."},
    {"array buffer was detached*", .text = "a typed array lost its buffer, or may not write to it"},
    {"Result string larger*", .text = "a string outgrew the largest length"},
    {"wrong call target*|wrong feedback cell|wrong constructor",
     .text = "a call reached another function or closure than before"},
    {"wrong name|unexpected name in keyed access",
     .text = "a computed access had another key than before"},
    {"wrong enum indices", .text = "for-in met an object whose fields it cannot read by position"},
    {"wrong value|value mismatch|Storing to a constant field|const tracking let*|"
     "dependent field type constness changed|dependent context cell*|dependent script context*",
     .text = "a field or variable that had kept one value got another"},
    {"unexpected context extension|dependent empty context extension changed",
     .text = "eval() declared a variable in a scope"},
    {"Insufficient type feedback*|First use of catch block|exception with omitted catch handler",
     .text = "a path ran for the first time; warm-up"},

    /* Something changed elsewhere. Before Node 24, V8 does not say what. */
    {"dependent prototype chain changed",
     .text = "a prototype, or another object whose shape had settled, changed",
     .advice = "Give prototypes and long-lived objects all their properties before hot code runs."},
    {"dependent property cell changed",
     .text = "a global variable changed, or a built-in that V8 relies on"},
    {"dependent initial map changed", .text = "a constructor's objects got another first shape"},
    {"dependent allocation site tenuring changed",
     .text = "the collector changed where it allocates a literal's objects, by how long they live; "
             "routine"},
    {"dependent allocation site transition changed",
     .text = "the arrays made at one spot came to hold another kind of elements"},
    {"code dependencies|dependent *",
     .text = "something that the code relied on changed elsewhere"},
    {"embedded weak objects cleared|weak objects",
     .text = "the collector freed an object or shape that the code was made for"},
    {"JS debugger attached", .text = "a debugger was attached"},

    /* Code that was entered in the middle of a loop. */
    {"exit from OSR'd inner loop", .text = "a loop that was optimized while it ran has ended",
     .advice = "Move the inner loop into a function of its own."},
    {"prepare for on stack replacement (OSR)",
     .text = "a running loop moves to a higher tier; routine"},
    {0}};

const Meaning v8_refusal_meanings[] = {
    {TOO_BIG, .text = "over 60 KiB of bytecode",
     .advice = "TurboFan takes 60 KiB of bytecode at most. Split the function."},
    {0}};
