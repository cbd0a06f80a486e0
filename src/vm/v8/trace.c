/* Counts the compilations and deoptimizations that --trace-opt and --trace-deopt print. */
#include "trace.h"

#include "counter_names.h"

/* Some entries name the file and others do not, so it is no part of a function's identity. */
static void learn_file(Trace *trace, JsFunction *function, Text script)
{
    if (!function->id.file && script.size)
        function->id.file = dump_file(&trace->dump, script);
}

static void add_record(Trace *trace, const TraceEntry *entry)
{
    V8Dump *dump = &trace->dump;
    JsFunction *function = dump_function(
        dump, (JsFunctionId){dump_name(dump, entry->name), .shared_info = entry->shared_info});
    function->is_listed = true;
    learn_file(trace, function, entry->script);
    trace->bailed_out = NULL;
    if (entry->type == TRACE_COMPILED) {
        function->compilations[entry->tier]++;
    } else if (entry->type == TRACE_DISABLED) {
        dump_add_refusal(dump, function, entry->reason);
    } else {
        trace->position = dump_add_deopt(
            dump, &(Deopt){function, function, entry->kind, entry->reason, entry->offset});
        trace->bailed_out = text_is(entry->kind, DEPENDENCY_KIND) ? NULL : function;
    }
}

bool v8_trace_line(Trace *trace, Text line)
{
    TraceEntry entry;
    Text script;
    Position position;
    if (v8_parse_trace_entry(line, &entry)) {
        add_record(trace, &entry);
        return true;
    }
    if (!trace->bailed_out || !v8_parse_trace_place(line, &script, &position))
        return false;
    learn_file(trace, trace->bailed_out, script);
    if (trace->position)
        *trace->position = position;
    trace->bailed_out = NULL;
    return true;
}

void v8_trace_finish(Trace *trace, const Reader *reader)
{
    dump_finish(&trace->dump, KIND_TRACE, reader);
    *trace = (Trace){0};
}
