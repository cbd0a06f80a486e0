/* Parses the entries of the trace, which may stand anywhere in a line of other output. */
#include "entries.h"

#include "vmstats/base/escapes.h"

/* Takes everything up to and including the first `end`. */
static bool take_until(Text *text, const char *end, Text *taken)
{
    return text_split(*text, end, taken, text);
}

static bool skip_past(Text *text, const char *end)
{
    Text skipped;
    return take_until(text, end, &skipped);
}

/* A name may itself be like <static_initializer>, so brackets alone make no script. */
static bool looks_like_a_script(Text text)
{
    return text_find(text, "/") || text_find(text, ":") || text_find(text, ".") ||
           (text_starts(text, "[") && text_ends(text, "]"));
}

/* "NAME <SCRIPT>", of which either may be missing. */
static void split_label(Text label, TraceEntry *entry)
{
    Text name;
    Text script;
    bool has_script = text_split_last(label, "<", &name, &script) &&
                      text_take_suffix(&script, ">") && looks_like_a_script(script) &&
                      (name.size == 0 || text_take_suffix(&name, " "));
    entry->name = has_script ? name : label;
    entry->script = has_script ? script : text_of("");
}

/* 0x1 <JSFunction LABEL (sfi = 0x2)> */
static bool take_function(Text *text, TraceEntry *entry)
{
    uint64_t address = 0;
    Text label;
    if (!text_take_hex(text, &address) || !text_take(text, " <JSFunction ") ||
        !take_until(text, "(sfi = ", &label) || !text_take_hex(text, &entry->shared_info))
        return false;
    text_take_suffix(&label, " ");
    split_label(label, entry);
    return text_take(text, ")>");
}

/* 0x2 <SharedFunctionInfo LABEL, up to and including `end`. */
static bool take_shared_info(Text *text, const char *end, TraceEntry *entry)
{
    Text label;
    if (!text_take_hex(text, &entry->shared_info) || !text_take(text, " <SharedFunctionInfo") ||
        !take_until(text, end, &label))
        return false;
    text_take(&label, " ");
    split_label(label, entry);
    return true;
}

static bool parse_bailout(Text line, TraceEntry *entry)
{
    *entry = (TraceEntry){.type = TRACE_DEOPT};
    return skip_past(&line, "[bailout (kind: ") && take_until(&line, ", reason: ", &entry->kind) &&
           take_until(&line, "): begin. deoptimizing ", &entry->reason) &&
           take_function(&line, entry) && skip_past(&line, "bytecode offset ") &&
           v8_take_offset(&line, &entry->offset) && text_take(&line, ", ") && skip_past(&line, "]");
}

static bool parse_dependent_code(Text line, TraceEntry *entry)
{
    *entry = (TraceEntry){.type = TRACE_DEOPT, .kind = TEXT(DEPENDENCY_KIND)};
    return skip_past(&line, "[marking dependent code ") && skip_past(&line, "(") &&
           take_shared_info(&line, ">) (opt id ", entry) &&
           skip_past(&line, ") for deoptimization, reason: ") &&
           take_until(&line, "]", &entry->reason);
}

static bool parse_compilation(Text line, TraceEntry *entry)
{
    *entry = (TraceEntry){.type = TRACE_COMPILED};
    if (!(skip_past(&line, "[completed compiling ") || skip_past(&line, "[optimizing ")) ||
        !take_function(&line, entry) || !text_take(&line, " (target "))
        return false;
    if (text_take(&line, "MAGLEV"))
        entry->tier = TIER_MAGLEV;
    else if (text_take(&line, "TURBOFAN"))
        entry->tier = TIER_TURBOFAN;
    return entry->tier != TIER_NONE && skip_past(&line, " - took ") && skip_past(&line, "]");
}

static bool parse_disabled(Text line, TraceEntry *entry)
{
    *entry = (TraceEntry){.type = TRACE_DISABLED};
    return skip_past(&line, "[disabled optimization for ") &&
           take_shared_info(&line, ">, reason: ", entry) && take_until(&line, "]", &entry->reason);
}

bool v8_parse_trace_entry(Text line, TraceEntry *entry)
{
    return parse_bailout(line, entry) || parse_dependent_code(line, entry) ||
           parse_compilation(line, entry) || parse_disabled(line, entry);
}

bool v8_starts_trace_entry(Text line)
{
    return text_find(line, "[bailout (kind: deopt-") || text_find(line, "[completed compiling 0") ||
           text_find(line, "[marking dependent code 0");
}

bool v8_is_old_trace_entry(Text line)
{
    return text_find(line, "[deoptimizing (DEOPT ") && text_find(line, "<JSFunction");
}

bool v8_parse_trace_place(Text line, Text *script, Position *position)
{
    Text inlined;
    if (!skip_past(&line, ";;; deoptimize at "))
        return false;
    text_split_last(line, INLINED_AT, &inlined, &line);
    return v8_parse_place(line, script, position);
}
