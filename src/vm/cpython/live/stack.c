/* Reads the threads of a running CPython and their frames. */
#include "live.h"

/* Bounds on lists that may be circular by the time we follow them. */
enum { THREAD_LIMIT = 10000, INTERPRETER_LIMIT = 1000, OPERAND_LIMIT = 64 };

/* From this `owner` on, a frame only marks where C called the interpreter. */
enum { OWNED_BY_C = 3 };

/* From 3.14, the low bits of a reference in a frame say whether it is counted. */
static Address untagged(Address reference)
{
    return reference & ~(Address)3;
}

void runtime_list_threads(const Runtime *runtime, PythonThreads *threads)
{
    const size_t *at = runtime->at;
    threads->count = 0;
    Address interpreter = runtime_pointer(runtime, runtime->address + at[RUNTIME_INTERPRETERS]);
    for (size_t i = 0; interpreter && i < INTERPRETER_LIMIT; i++) {
        Address state = runtime_pointer(runtime, interpreter + at[INTERPRETER_THREADS]);
        unsigned char bytes[HEADER_LIMIT];
        while (state && threads->count < THREAD_LIMIT &&
               runtime_read(runtime, state, bytes, sizeof bytes)) {
            *LIST_APPEND(*threads) =
                (PythonThread){(pid_t)pointer_in(bytes, at[THREAD_NATIVE_ID]), state, interpreter};
            state = pointer_in(bytes, at[THREAD_NEXT]);
        }
        interpreter = runtime_pointer(runtime, interpreter + at[INTERPRETER_NEXT]);
    }
}

/* ---- The C function that a frame is calling ---- */

static Address type_of(const Runtime *runtime, Address object)
{
    return object ? runtime_pointer(runtime, object + runtime->at[OBJECT_TYPE]) : 0;
}

static bool add_type_name(const Runtime *runtime, Address type, Buffer *name)
{
    return runtime_add_c_string(runtime, runtime_pointer(runtime, type + runtime->at[TYPE_NAME]),
                                name);
}

/* `owner` is a type, or 0 for a function of a module. A PyMethodDef starts with its name. */
static bool add_method_name(const Runtime *runtime, Address owner, Address definition, Buffer *name)
{
    if (owner && !add_type_name(runtime, owner, name))
        return false;
    buffer_add_string(name, owner ? "." : "");
    return runtime_add_c_string(runtime, runtime_pointer(runtime, definition), name);
}

/* The offsets are those of PyMethodDescrObject and PyCFunctionObject. */
static bool add_callable_name(const Runtime *runtime, Address callable, Address type, Buffer *name)
{
    Address members[4];
    if (type == runtime->type_type)
        return add_type_name(runtime, callable, name);
    if (!runtime_read(runtime, callable + runtime->at[OBJECT_SIZE], members, sizeof members))
        return false;
    if (type == runtime->descriptor_type)
        return add_method_name(runtime, members[0], members[3], name);
    Address owner = type_of(runtime, members[1]);
    if (owner == runtime->type_type)
        owner = members[1];
    return add_method_name(runtime, owner == runtime->module_type ? 0 : owner, members[0], name);
}

/* A frame does not say how many operands it has, so the callable is found by its shape. A call
 * starts with two slots: a method and its object, or another callable and NULL. Its result takes
 * the first of them, so the highest such pair is the call that is under way.
 *
 * A generic call may be of any object, whose pair cannot be told from leftovers. It is only named
 * if no NULL lies above, so that it is not taken for the call whose argument it computes. */
static bool add_callee_name(const Runtime *runtime, const Address *slots, size_t count,
                            bool is_generic, Buffer *name)
{
    bool is_null_first = runtime->minor < 13;
    for (size_t i = count; i-- > 1;) {
        Address first = untagged(slots[i - 1]);
        Address second = untagged(slots[i]);
        bool is_method = first && second;
        if (!is_method && !(is_null_first ? second : first))
            continue;
        Address callable = first ? first : second;
        Address type = type_of(runtime, callable);
        if (is_method ? type == runtime->descriptor_type
                      : type == runtime->builtin_type || type == runtime->builtin_method_type ||
                            type == runtime->descriptor_type ||
                            (type == runtime->type_type && !is_generic))
            return add_callable_name(runtime, callable, type, name);
        if (is_generic && (!is_method || type == runtime->function_type))
            return false;
    }
    return false;
}

static void push(Stack *stack, FunctionId function, uint32_t line)
{
    stack->frames[STACK_DEPTH_LIMIT - ++stack->depth] = (Place){function, line};
}

static void push_c_frame(Stack *stack, Codes *codes, Text name)
{
    push(stack, places_function(codes->places, name, NO_FILE, 0), 0);
}

static void push_callee(Stack *stack, Codes *codes, const Runtime *runtime, const Code *code,
                        Address frame, Address instruction)
{
    char opcode = 0;
    Address slots[OPERAND_LIMIT];
    if (!runtime_read(runtime, instruction, &opcode, 1) || !opcode ||
        code->stack_size > OPERAND_LIMIT)
        return;
    bool is_generic = strchr(runtime->generic_calls, opcode);
    Address operands = frame + runtime->at[FRAME_LOCALS] + code->stack_start * sizeof *slots;
    Buffer name = {0};
    if ((is_generic || strchr(runtime->c_calls, opcode)) &&
        runtime_read(runtime, operands, slots, code->stack_size * sizeof *slots) &&
        add_callee_name(runtime, slots, code->stack_size, is_generic, &name))
        push_c_frame(stack, codes, buffer_text(&name));
    buffer_release(&name);
}

/* ---- Frames ---- */

static Address innermost_frame(const Runtime *runtime, const PythonThread *thread)
{
    Address frame = runtime_pointer(runtime, thread->state + runtime->at[THREAD_FRAME]);
    /* Before 3.13 that is a _PyCFrame, which points to the frame. */
    return runtime->minor >= 13 ? frame
                                : runtime_pointer(runtime, frame + (runtime->minor == 11 ? 8 : 0));
}

/* In a free-threaded build each thread but the first runs a copy of its own. */
static Address bytecode_of(const Runtime *runtime, const unsigned char *frame, Address code)
{
    const size_t *at = runtime->at;
    Address copy = at[FRAME_BYTECODE_COPY] ? int_in(frame, at[FRAME_BYTECODE_COPY]) : 0;
    if (copy == 0)
        return code + at[CODE_BYTECODE];
    Address copies = runtime_pointer(runtime, code + at[CODE_BYTECODE_COPIES]);
    return runtime_pointer(runtime, copies + (1 + copy) * sizeof(Address));
}

static bool is_collecting(const Runtime *runtime, const PythonThread *thread)
{
    int flag = 0;
    Address gc = thread->interpreter + runtime->at[INTERPRETER_GC];
    return runtime_read(runtime, gc + runtime->at[GC_COLLECTING], &flag, sizeof flag) && flag;
}

/* The page before a frame, with that frame. Callers lie there, so one read serves many. */
enum { PAGE = 4096, WINDOW_COUNT = 4 };

typedef struct {
    Address start, end;
    unsigned char bytes[PAGE + HEADER_LIMIT];
} Window;

static const unsigned char *read_frame(const Runtime *runtime, Window *windows, Address frame)
{
    Window *window = &windows[frame / PAGE % WINDOW_COUNT];
    Address end = frame + runtime->at[FRAME_LOCALS];
    if (frame < window->start || frame > window->end || end > window->end) {
        window->start = frame - frame % PAGE;
        window->end = end;
        if (!runtime_read(runtime, window->start, window->bytes, end - window->start))
            return NULL;
    }
    return window->bytes + (frame - window->start);
}

/* Most frames stand where they did in the last round, and their code need not be read again. That
 * is not safe for a module, which has no locals: the next may take its very address. */
static const Code *code_at(Codes *codes, const Runtime *runtime, Address code, Address instruction)
{
    struct RecentCode *recent = &codes->recent[instruction / 2 % COUNT_OF(codes->recent)];
    if (!recent->code || recent->address != code || recent->instruction != instruction ||
        recent->round + 1 < codes->round || recent->code->stack_start == 0)
        *recent = (struct RecentCode){codes_get(codes, runtime, code), code, instruction, 0};
    recent->round = codes->round;
    return recent->code;
}

bool stack_read(Stack *stack, Codes *codes, const Runtime *runtime, const PythonThread *thread)
{
    const size_t *at = runtime->at;
    stack->depth = 0;
    stack->runs_probe = false;
    if (thread && is_collecting(runtime, thread))
        push_c_frame(stack, codes, text_of("(garbage collector)"));
    Window windows[WINDOW_COUNT];
    for (size_t i = 0; i < WINDOW_COUNT; i++)
        windows[i].start = windows[i].end = 0;
    const unsigned char *bytes = NULL;
    Address frame = thread ? innermost_frame(runtime, thread) : 0;
    for (size_t steps = 0; frame && stack->depth < STACK_DEPTH_LIMIT;
         frame = pointer_in(bytes, at[FRAME_PREVIOUS])) {
        bytes = read_frame(runtime, windows, frame);
        if (!bytes || ++steps > 4 * (size_t)STACK_DEPTH_LIMIT)
            return false;
        if (bytes[at[FRAME_OWNER]] >= OWNED_BY_C)
            continue;
        Address address = untagged(pointer_in(bytes, at[FRAME_CODE]));
        Address instruction = pointer_in(bytes, at[FRAME_INSTRUCTION]);
        const Code *code = code_at(codes, runtime, address, instruction);
        if (!code)
            return false;
        if (code->is_shim)
            continue;
        uint64_t unit = (instruction - bytecode_of(runtime, bytes, address)) / 2;
        uint32_t line = unit < code->lines.count ? code->lines.items[unit] : 0;
        if (stack->depth == 0)
            push_callee(stack, codes, runtime, code, frame, instruction);
        push(stack, code->function, line ? line : code->first_line);
        stack->runs_probe |= code->is_probe;
    }
    if (stack->depth == 0)
        push_c_frame(stack, codes, text_of("(outside Python code)"));
    return true;
}
