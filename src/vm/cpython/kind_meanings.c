/* What each failure kind means, after the conditions in Python/specialize.c. A name here is the
 * family and the kind's text, since one define can mean different things in two families. */
#include "meanings.h"

static const char hoist[] =
    "If the value does not change within a loop, read it once before the loop.";
static const char plain_instances[] =
    "If the class is yours, set every attribute in __init__ and leave __dict__ and vars() alone.";

const Meaning cpython_kind_meanings[] = {
    {"STORE_ATTR overridden",
     .text = "the class has its own __setattr__ or __delattr__, or the object is a class or module",
     .advice = "If the class has a __setattr__, put properties on just the attributes that need "
               "it. If the object is a class or module, keep the value elsewhere."},
    {"LOAD_ATTR overridden|LOAD_METHOD overridden",
     .text = "the class has its own __getattribute__, a __getattr__ beside a property, or a lookup "
             "written in C"},
    {"STORE_ATTR property", .text = "the store runs a property's setter"},
    {"* property|* property not py function",
     .text = "a property that cannot be inlined: in 3.11, on a class, or with a getter in C",
     .advice = hoist},
    {"* mutable class",
     .text =
         "the class attribute is an instance of a Python class, which could become a descriptor",
     .advice = hoist},
    {"* metaclass attribute|* metaclass overridden",
     .text = "read from a class whose metaclass has the name or may step in", .advice = hoist},
    {"* class method obj|* builtin class method*|* class attr descriptor|* non overriding "
     "descriptor",
     .text = "a classmethod, staticmethod or other descriptor without __set__", .advice = hoist},
    {"* overriding descriptor|* non object slot",
     .text = "a field that C code computes or converts, as in a date or a namedtuple",
     .advice = hoist},
    {"STORE_ATTR class attr simple|STORE_ATTR method",
     .text = "the instance attribute hides one of the class",
     .advice = "Give the attribute no value in the class body, or use __slots__."},
    {"LOAD_ATTR shadowed|STORE_ATTR shadowed|* is attr",
     .text = "instances have an attribute of the same name as one of their class",
     .advice = "Use the name either on the class or on its instances."},
    {"* class attr simple|* not descriptor|* instance attribute",
     .text = "a class attribute read through an instance, or a callable that is no method",
     .advice = hoist},
    {"*_ATTR method|LOAD_METHOD method",
     .text = "a method taken without calling it at once, or a property that is called",
     .advice = hoist},
    {"* not managed dict|LOAD_METHOD has dict|LOAD_METHOD dict subclass",
     .text = "the object's attributes are kept by a C type, as those of a namedtuple, date, "
             "exception or SimpleNamespace",
     .advice = hoist},
    {"* has managed dict|*_ATTR split dict|*_ATTR non string or split|* no dict",
     .text = "the instance's __dict__ has been made or replaced, so its values are not inline",
     .advice = plain_instances},
    {"* not in keys|* not in dict",
     .text = "the instance lacks the attribute, so __getattr__ runs or a store adds it",
     .advice = plain_instances},
    {"* module attr not found", .text = "the module lacks the name, or has a __getattr__",
     .advice = hoist},
    {"* module lazy value", .text = "the name is a lazy import that has not been resolved"},
    {"* non string|* non string or split",
     .text = "the namespace has a key that is no str, or is an instance's __dict__"},
    {"LOAD_GLOBAL non dict", .text = "the globals or builtins are not exactly a dict",
     .advice = "Give exec() and eval() a plain dict."},
    {"* object slot|* audited slot|* slot after items|* read only",
     .text = "a slot that is read from the class, audited, read-only or behind a tuple's items",
     .advice = hoist},
    {"* descr not deferred",
     .text = "without the GIL, the class attribute lacks deferred reference counting",
     .advice = hoist},
    {"LOAD_SUPER_ATTR shadowed|LOAD_SUPER_ATTR bad class",
     .text = "super is not the built-in, or its first argument is no class"},

    {"BINARY_OP *different types",
     .text = "the operands differ in type, as in 2 * 0.5 or [None] * 2"},
    {"BINARY_OP add other|BINARY_OP subtract other|BINARY_OP multiply other|BINARY_OP true divide "
     "other",
     .text = "an operand type without a fast form, such as list, Decimal or your own class; for /, "
             "also int"},
    {"BINARY_OP remainder", .text = "the operator %, on numbers or to format a string"},
    {"BINARY_OP power", .text = "the operator **"},
    {"BINARY_OP floor divide", .text = "the operator //"},
    {"BINARY_OP true divide float", .text = "the operator / on floats"},
    {"BINARY_OP matrix multiply", .text = "the operator @"},
    {"BINARY_OP ?shift|BINARY_OP and *|BINARY_OP or|BINARY_OP or int|BINARY_OP xor|BINARY_OP xor "
     "int",
     .text = "a shift or bitwise operator; from 3.14, &, | and ^ are fast on small ints"},
    {"BINARY_OP out of range|*_SUBSCR out of range",
     .text = "the index is negative, as in x[-1], or too large"},
    {"* *slice", .text = "a slice"},
    {"* subscr defaultdict|* subscr counter|* subscr ordereddict|* subscr enumdict|* dict subclass "
     "no override",
     .text = "a subclass of dict, such as defaultdict or Counter"},
    {"* py simple|* py other", .text = "the class has a __setitem__ written in Python"},
    {"* array int|* bytearray int|* buffer int|* sequence int|* string int|* not heap "
     "type|BINARY_OP subscr*",
     .text = "indexing a type without a fast form, such as bytes, deque, or a subclass like "
             "namedtuple or defaultdict"},

    {"COMPARE_OP float long|COMPARE_OP long float", .text = "a float is compared with an int",
     .advice = "If the int is a constant, write it as a float."},
    {"COMPARE_OP different types", .text = "the two sides differ in type",
     .advice = "If one side is None, compare with the operator is."},
    {"COMPARE_OP big int", .text = "an int of 2**30 or more"},
    {"COMPARE_OP baseobject|COMPARE_OP bool",
     .text = "bools, or objects without an __eq__, such as enum members",
     .advice = "The operator is gives the same answer, and needs no call."},
    {"COMPARE_OP string|COMPARE_OP bytes|COMPARE_OP list|COMPARE_OP set|COMPARE_OP tuple",
     .text = "only ints, floats and the equality of strings have fast forms"},
    {"COMPARE_OP not followed by cond jump|COMPARE_OP extended arg",
     .text = "3.11 specializes a comparison only before a short jump"},
    {"CONTAINS_OP list|CONTAINS_OP tuple", .text = "a search through a list or tuple",
     .advice = "If the items can be hashed and are searched often, keep them in a set."},
    {"CONTAINS_OP str|CONTAINS_OP user class",
     .text = "a search in a string, or in a class such as an Enum"},
    {"TO_BOOL number|TO_BOOL mapping|TO_BOOL sequence",
     .text = "the truth of an object whose class has a __bool__ or __len__",
     .advice = "If the test is for None, write: if x is not None."},
    {"TO_BOOL bytes|TO_BOOL bytearray|TO_BOOL dict|TO_BOOL float|TO_BOOL memory view|TO_BOOL "
     "set|TO_BOOL tuple",
     .text = "the truth of a built-in other than bool, int, list, str and None"},
    {"UNPACK_SEQUENCE sequence|UNPACK_SEQUENCE iterator",
     .text =
         "unpacking something other than an exact tuple or list, such as a namedtuple or map()"},

    /* GET_ITER, and FOR_ITER in 3.11, count every execution, and so have no attempts. */
    {"GET_ITER *|FOR_ITER self",
     .text = "the type that a loop starts on; every execution is counted"},
    {"SEND async generator*|FOR_ITER async generator*|FOR_ITER coroutine|SEND coroutine",
     .text = "a step of an async generator or a coroutine"},
    {"FOR_ITER seq iter", .text = "a loop over an object with a __getitem__ but no __iter__",
     .advice = "Give the class an __iter__."},
    {"FOR_ITER callable|FOR_ITER map|FOR_ITER enumerate|FOR_ITER zip|FOR_ITER itertools|FOR_ITER "
     "reversed list",
     .text = "a loop over an iterator that wraps another; only list, tuple, range and generators "
             "have fast forms"},
    {"FOR_ITER dict *|FOR_ITER set|FOR_ITER *string|FOR_ITER bytes",
     .text = "a loop over a dict, set, str or bytes"},
    {"FOR_ITER list|FOR_ITER tuple|FOR_ITER range|FOR_ITER generator",
     .text = "a loop that 3.11 never specializes; later, a very long body or an object that "
             "threads share"},
    {"SEND other",
     .text = "awaiting something other than a coroutine or generator, usually a Future"},
    {"SEND *", .text = "yield from over something other than a generator"},

    {"* code complex parameters|* complex parameters|* init not simple",
     .text = "the function or __init__ takes *args, **kwargs or keyword-only parameters",
     .advice = "If the function is yours, give it plain positional parameters."},
    {"* wrong number arguments",
     .text =
         "the arguments do not match the parameters one for one, as when __init__ has defaults"},
    {"*CALL* kwnames", .text = "a call with keyword arguments",
     .advice = "Pass them by position, where the function allows it."},
    {"* init not python|* init not inline values|CALL* overridden",
     .text = "the class has no __init__ in Python, or has __slots__ or a C base"},
    {"*CALL* python class|*CALL* class|*CALL* class mutable|*CALL* metaclass",
     .text = "making an instance of a Python class"},
    {"*CALL* bound method|*CALL* instance method|*CALL* method wrapper|*CALL* operator wrapper",
     .text = "a bound method of a callable that is no plain function, or a special method called "
             "by name"},
    {"*CALL* pyfunction", .text = "3.11 found no form for a call of a Python function"},
    {"*CALL* class no vectorcall|*CALL* str|*CALL* *cfunc*|*CALL* meth descr *|*CALL* method "
     "descriptor|*CALL* cmethod|*CALL* bad call flags",
     .text = "a C function or class whose calling convention has no fast form"},
    {"* pep 523|CALL* vectorcall",
     .text = "an extension has replaced how frames or this function are run"},
    {"* code not optimized|* co not optimized",
     .text = "the function's code has no fast locals, as that of a module or class body"},

    {"* out of versions",
     .text = "a class or function was changed so often that it has no version to guard on",
     .advice = "Stop assigning to class attributes or __defaults__ at run time; keep counters "
               "outside the class."},
    {"* out of range", .text = "an index or version does not fit the inline cache"},
    {"* expected error", .text = "the operation is about to raise an exception",
     .advice = "If the exception is routine, test first, as with getattr() and a default."},
    {"* overridden", .text = "the type replaces the usual way of doing this"},
    {"* other", .text = "a type or case that CPython's statistics do not tell apart"},
    {0}};
