/* What a compiler decided during one compilation. */
#include "log.h"

enum { ID_LIMIT = 1 << 18 }; /* far above the ids of the largest tasks */

/* ---- Classes and methods by number ---- */

static Identifier *define(Task *task, const Element *element)
{
    uint64_t id = element_number(element, "id");
    if (id >= ID_LIMIT)
        return NULL;
    while (task->by_id.count <= id)
        (void)LIST_APPEND(task->by_id);
    Text name = element_text(element, "name");
    task->by_id.items[id] =
        (Identifier){.task = task->serial, .start = task->spellings.size, .size = name.size};
    buffer_add(&task->spellings, name);
    return &task->by_id.items[id];
}

static Identifier *find(const Task *task, uint64_t id, bool is_method)
{
    Identifier *found = id < task->by_id.count ? &task->by_id.items[id] : NULL;
    return found && found->task == task->serial && found->is_method == is_method ? found : NULL;
}

static Text spelling_of(const Task *task, const Identifier *definition)
{
    return (Text){task->spellings.bytes + definition->start, definition->size};
}

static Name class_name(Log *log, uint64_t id)
{
    Identifier *class = find(&log->task, id, false);
    if (class && !class->name)
        class->name = tally_name(&log->tally, spelling_of(&log->task, class), hotspot_add_class);
    return class ? class->name : "?";
}

static Name method_name(Log *log, uint64_t id)
{
    Identifier *method = find(&log->task, id, true);
    if (method && !method->name) {
        Name holder = class_name(log, method->holder);
        Buffer *name = &log->tally.scratch;
        buffer_truncate(name, 0);
        buffer_add_string(name, holder);
        buffer_add_string(name, "::");
        hotspot_add_text(name, spelling_of(&log->task, method));
        method->name = tally_intern(&log->tally, buffer_text(name));
    }
    return method ? method->name : "?";
}

static void on_class(Log *log, const Element *element)
{
    define(&log->task, element);
}

static void on_method(Log *log, const Element *element)
{
    Identifier *method = define(&log->task, element);
    if (!method)
        return;
    method->is_method = true;
    method->holder = element_number(element, "holder");
    method->bytes = element_number(element, "bytes");
    method->calls = element_number(element, "iicount");
    if (method->bytes > HUGE_METHOD_LIMIT)
        *LIST_APPEND(log->task.huge_ids) = element_number(element, "id");
}

/* ---- Inlining ---- */

static Name current_method(const Task *task)
{
    return task->frames.count ? task->frames.items[task->frames.count - 1].method : NULL;
}

static void on_parse(Log *log, const Element *element)
{
    Task *task = &log->task;
    Name method = method_name(log, element_number(element, "method"));
    *LIST_APPEND(task->frames) = (Frame){method, task->bci};
    task->at_call = false;
}

static void on_parse_end(Log *log, const Element *element)
{
    (void)element;
    Task *task = &log->task;
    if (task->frames.count)
        task->bci = task->frames.items[--task->frames.count].callers_bci;
    task->at_call = false;
}

static void on_bytecode(Log *log, const Element *element)
{
    log->task.bci = element_number(element, "bci");
    log->task.observed_traps = 0;
    log->task.at_call = false;
}

static void on_call(Log *log, const Element *element)
{
    static const char *const receivers[RECEIVER_LIMIT][2] = {{"receiver", "receiver_count"},
                                                             {"receiver2", "receiver2_count"}};
    Task *task = &log->task;
    if (!current_method(task))
        return;
    uint64_t id = element_number(element, "method");
    const Identifier *callee = find(task, id, true);
    Call call = {.caller = current_method(task),
                 .callee = method_name(log, id),
                 .calls = element_number(element, "count"),
                 .bytes = callee ? callee->bytes : 0,
                 .bci = task->bci};
    for (size_t i = 0; i < RECEIVER_LIMIT && element_has(element, receivers[i][0]); i++) {
        call.receivers[i].class_name = class_name(log, element_number(element, receivers[i][0]));
        call.receivers[i].calls = element_number(element, receivers[i][1]);
    }
    LIST_APPEND(task->calls)->call = call;
    task->at_call = true;
}

/* Later verdicts are about the receivers that the compiler tries next. */
static void give_verdict(Task *task, Name refusal)
{
    PendingCall *pending = task->at_call ? &task->calls.items[task->calls.count - 1] : NULL;
    if (pending && !pending->has_verdict) {
        pending->has_verdict = true;
        pending->call.refusal = refusal;
    }
}

static Name reason_of(Log *log, const Element *element)
{
    return tally_name(&log->tally, element_text(element, "reason"), hotspot_add_text);
}

static void on_inlined(Log *log, const Element *element)
{
    (void)element;
    give_verdict(&log->task, NULL);
}

static void on_refusal(Log *log, const Element *element)
{
    give_verdict(&log->task, reason_of(log, element));
}

static void on_virtual_call(Log *log, const Element *element)
{
    (void)element;
    give_verdict(&log->task, tally_intern(&log->tally, text_of("virtual call")));
}

/* A method that was refused and then replaced by the compiler's own code costs no call. */
static void on_intrinsic(Log *log, const Element *element)
{
    (void)element;
    Task *task = &log->task;
    task->intrinsics++;
    if (task->at_call && task->calls.items[task->calls.count - 1].call.refusal)
        task->calls.items[task->calls.count - 1].has_verdict = false;
}

/* ---- Exceptions and escape analysis ---- */

/* How often the method has failed a kind of check. It comes just before that check's throw. */
static void on_observation(Log *log, const Element *element)
{
    log->task.observed_traps = element_number(element, "count");
}

static void on_hot_throw(Log *log, const Element *element)
{
    Task *task = &log->task;
    Name reason = reason_of(log, element);
    if (current_method(task))
        *LIST_APPEND(task->remarks) =
            (Remark){"hot_throw", current_method(task), reason, task->observed_traps};
}

static void on_eliminated_allocation(Log *log, const Element *element)
{
    Name type = class_name(log, element_number(element, "type"));
    Buffer *what = &log->tally.scratch;
    buffer_truncate(what, 0);
    buffer_format(what, "new %s", type);
    log->task.eliminating = tally_intern(&log->tally, buffer_text(what));
}

/* Each unlock has such an element too. */
static void on_eliminated_lock(Log *log, const Element *element)
{
    if (text_is(element_text(element, "class"), "lock") ||
        text_is(element_text(element, "class_id"), "lock"))
        log->task.eliminating = "lock";
}

static void on_frame(Log *log, const Element *element)
{
    Task *task = &log->task;
    if (!task->eliminating)
        return;
    Name method = method_name(log, element_number(element, "method"));
    *LIST_APPEND(task->remarks) = (Remark){"eliminated", method, task->eliminating, 0};
    task->eliminating = NULL;
}

static void on_elimination_end(Log *log, const Element *element)
{
    (void)element;
    log->task.eliminating = NULL;
}

/* ---- Start and end ---- */

static void start_attempt(Task *task)
{
    task->frames.count = task->calls.count = task->remarks.count = 0;
    task->bci = task->intrinsics = 0;
    task->at_call = false;
    task->eliminating = NULL;
}

static void on_task(Log *log, const Element *element)
{
    Task *task = &log->task;
    if (log->thread_is_nameless)
        log->in_c2_thread = tally_has_c2_code(&log->tally, element_number(element, "compile_id"));
    task->serial++;
    task->is_open = true;
    task->is_osr = text_is(element_text(element, "compile_kind"), "osr");
    task->is_background = !element_has(element, "blocking");
    task->failure = NULL;
    task->huge_ids.count = 0;
    buffer_truncate(&task->spellings, 0);
    buffer_add(&task->spellings, element_text(element, "method"));
    task->method_size = task->spellings.size;
    start_attempt(task);
}

/* If the task goes on, C2 is trying again with fewer optimizations. */
static void on_failure(Log *log, const Element *element)
{
    log->task.failure = reason_of(log, element);
    start_attempt(&log->task);
}

static void count_huge_methods(Log *log)
{
    for (size_t i = 0; i < log->task.huge_ids.count; i++) {
        uint64_t id = log->task.huge_ids.items[i];
        const Identifier *method = find(&log->task, id, true);
        if (!method)
            continue;
        Name name = method_name(log, id);
        TALLY(&log->tally, method->bytes, MERGE_MAX, "huge", "bytes", name);
        TALLY(&log->tally, method->calls, MERGE_MAX, "huge", "calls", name);
    }
}

static void count_failure(Log *log)
{
    const Task *task = &log->task;
    if (!task->failure || strcmp(task->failure, "stale task") == 0) /* it only left the queue */
        return;
    Text spelling = {task->spellings.bytes, task->method_size};
    Name method = tally_name(&log->tally, spelling, hotspot_add_method);
    TALLY(&log->tally, 1, MERGE_SUM, "failure", "count", method, task->failure);
    TALLY(&log->tally, log->in_c2_thread, MERGE_SUM, "failure", "c2", method, task->failure);
    TALLY(&log->tally, task->is_osr, MERGE_SUM, "failure", "osr", method, task->failure);
}

static void count_c2_success(Log *log)
{
    const Task *task = &log->task;
    tally_total(&log->tally, "c2_tasks", 1);
    tally_total(&log->tally, "background_tasks", task->is_background);
    tally_total(&log->tally, "intrinsics", task->intrinsics);
    for (size_t i = 0; i < task->calls.count; i++) {
        if (task->calls.items[i].has_verdict)
            tally_call(&log->tally, &task->calls.items[i].call);
    }
    for (size_t i = 0; i < task->remarks.count; i++) {
        const Remark *remark = &task->remarks.items[i];
        TALLY(&log->tally, 1, MERGE_SUM, remark->group, remark->method, remark->what);
        TALLY(&log->tally, remark->failures, MERGE_MAX, "failed_check", remark->method,
              remark->what);
    }
}

static void on_task_end(Log *log, const Element *element)
{
    log->task.is_open = false;
    count_huge_methods(log);
    if (element_number(element, "success") != 1)
        count_failure(log);
    else if (log->in_c2_thread)
        count_c2_success(log);
}

/* A task's `level` cannot tell its compiler: the highest tier that is switched on omits it.
 * Before JDK 8 a thread has no name, and only the code that a task made tells. */
static void on_thread(Log *log, const Element *element)
{
    log->thread_is_nameless = !element_has(element, "name");
    log->in_c2_thread = text_starts(element_text(element, "name"), "C2");
    log->task.is_open = false;
}

const Handler hotspot_task_handlers[] = {
    {TEXT("start_compile_thread"), IN_EVENTS | IN_TASK, on_thread, NULL},
    {TEXT("task"), IN_EVENTS | IN_TASK, on_task, "method"},
    {TEXT("klass"), IN_TASK, on_class, "name"},
    {TEXT("method"), IN_TASK, on_method, "name"},
    {TEXT("failure"), IN_TASK, on_failure, "reason"},
    {TEXT("task_done"), IN_TASK, on_task_end, "success"},
    {TEXT("parse"), IN_C2_TASK, on_parse, "method"},
    {TEXT("/parse"), IN_C2_TASK, on_parse_end, NULL},
    {TEXT("bc"), IN_C2_TASK, on_bytecode, "bci"},
    {TEXT("call"), IN_C2_TASK, on_call, "method"},
    {TEXT("inline_success"), IN_C2_TASK, on_inlined, NULL},
    {TEXT("inline_fail"), IN_C2_TASK, on_refusal, "reason"},
    {TEXT("virtual_call"), IN_C2_TASK, on_virtual_call, NULL},
    {TEXT("intrinsic"), IN_C2_TASK, on_intrinsic, NULL},
    {TEXT("observe"), IN_C2_TASK, on_observation, NULL},
    {TEXT("hot_throw"), IN_C2_TASK, on_hot_throw, "reason"},
    {TEXT("eliminate_allocation"), IN_C2_TASK, on_eliminated_allocation, "type"},
    {TEXT("eliminate_boxing"), IN_C2_TASK, on_eliminated_allocation, "type"},
    {TEXT("eliminate_lock"), IN_C2_TASK, on_eliminated_lock, NULL},
    {TEXT("jvms"), IN_C2_TASK, on_frame, "method"},
    {TEXT("/eliminate_allocation"), IN_C2_TASK, on_elimination_end, NULL},
    {TEXT("/eliminate_boxing"), IN_C2_TASK, on_elimination_end, NULL},
    {TEXT("/eliminate_lock"), IN_C2_TASK, on_elimination_end, NULL},
    {.handle = NULL}};

void hotspot_task_release(Task *task)
{
    buffer_release(&task->spellings);
    free(task->by_id.items);
    free(task->huge_ids.items);
    free(task->frames.items);
    free(task->calls.items);
    free(task->remarks.items);
    *task = (Task){0};
}
