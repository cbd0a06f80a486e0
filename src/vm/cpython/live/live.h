/* Reading a running CPython from outside, through its memory. The process takes no part in that,
 * so it can change or end at any moment, and every address and size that it gives may be garbage.
 *
 *   runtime.c   finds the interpreter in a process, and knows the layout of its structures
 *   objects.c   reads strings, and code objects with their lines
 *   stack.c     reads a thread's frames, and names the C function that the innermost one calls
 *   sampler.c   picks the threads to read, and tells what could not be seen */
#ifndef VMSTATS_VM_CPYTHON_LIVE_H
#define VMSTATS_VM_CPYTHON_LIVE_H

#include "vmstats/vm/remote.h"
#include "vmstats/vm/samples.h"

/* In the other process. */
typedef uint64_t Address;

/* The offsets of the members that we read, named after their structure, and two sizes. */
typedef enum {
    RUNTIME_INTERPRETERS,
    INTERPRETER_NEXT,
    INTERPRETER_THREADS,
    INTERPRETER_GC,
    GC_COLLECTING,
    THREAD_NEXT,
    THREAD_FRAME,
    THREAD_NATIVE_ID,
    FRAME_PREVIOUS,
    FRAME_CODE,
    FRAME_INSTRUCTION,
    FRAME_LOCALS,
    FRAME_OWNER,
    FRAME_BYTECODE_COPY,
    CODE_FILE,
    CODE_NAME,
    CODE_LINE_TABLE,
    CODE_FIRST_LINE,
    CODE_BYTECODE,
    CODE_BYTECODE_COPIES,
    OBJECT_TYPE,
    TYPE_NAME,
    OBJECT_SIZE,
    ASCII_SIZE,
    MEMBER_COUNT
} Member;

/* No offset is larger, but for those in the runtime and the interpreter. */
enum { HEADER_LIMIT = 256 };

typedef struct {
    pid_t pid;
    Address address; /* of _PyRuntime */
    unsigned minor;  /* 13 for CPython 3.13 */
    bool is_free_threaded;
    size_t at[MEMBER_COUNT];

    /* Strings of opcodes: the calls specialized for C, and those that may call anything. */
    const char *c_calls, *generic_calls;
    Address function_type, builtin_type, builtin_method_type, descriptor_type;
    Address code_type, type_type, module_type;
} Runtime;

/* Returns false if no CPython is loaded in the process, or not yet. If there is one that cannot be
 * read, it also adds the reason to `obstacle`. */
bool runtime_find(Runtime *runtime, pid_t pid, const char *program, Buffer *obstacle);

static inline bool runtime_read(const Runtime *runtime, Address address, void *into, size_t size)
{
    return remote_read(runtime->pid, address, into, size);
}

/* The pointer at an address, or 0. */
static inline Address runtime_pointer(const Runtime *runtime, Address address)
{
    Address pointer = 0;
    return runtime_read(runtime, address, &pointer, sizeof pointer) ? pointer : 0;
}

static inline Address pointer_in(const unsigned char *bytes, size_t offset)
{
    Address pointer;
    memcpy(&pointer, bytes + offset, sizeof pointer);
    return pointer;
}

static inline uint32_t int_in(const unsigned char *bytes, size_t offset)
{
    uint32_t number;
    memcpy(&number, bytes + offset, sizeof number);
    return number;
}

/* ---- Code objects ---- */

typedef struct {
    bool is_read;
    bool is_shim; /* the VM's own, between a class's caller and its __init__ */
    bool is_probe;
    FunctionId function;
    uint32_t first_line;
    uint32_t stack_start, stack_size; /* the slots of a frame that hold operands */
    LIST(uint32_t) lines;             /* of each two bytes of bytecode; 0 for none */
} Code;

/* The code objects that have been seen in one process. */
typedef struct {
    Map codes;
    Places *places;      /* borrowed; gets their functions */
    Text private_folder; /* borrowed; the start of the paths of our probes */

    uint64_t round; /* of sampling all threads */
    struct RecentCode {
        const Code *code;
        Address address, instruction;
        uint64_t round;
    } recent[509];
} Codes;

/* Returns NULL if there is no code object at the address. The result lives as long as `codes`. */
const Code *codes_get(Codes *codes, const Runtime *runtime, Address address);
void codes_release(Codes *codes);

/* Adds a string that ends in NUL. */
bool runtime_add_c_string(const Runtime *runtime, Address address, Buffer *into);

/* ---- Stacks ---- */

typedef struct {
    pid_t id;
    Address state, interpreter;
} PythonThread;

typedef LIST(PythonThread) PythonThreads;

/* Replaces the list's items. The oldest thread of the main interpreter comes last. */
void runtime_list_threads(const Runtime *runtime, PythonThreads *threads);

typedef struct {
    Place frames[STACK_DEPTH_LIMIT]; /* filled from the end, which is the innermost */
    size_t depth;
    bool runs_probe;
} Stack;

/* Returns false if the frames made no sense, as when they changed while they were read. `thread`
 * is NULL for one that CPython does not know. */
bool stack_read(Stack *stack, Codes *codes, const Runtime *runtime, const PythonThread *thread);

#endif
