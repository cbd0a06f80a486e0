/* What each type of entry does to the picture of the running program. */
#include "log.h"

#include "counter_names.h"
#include "dump.h"
#include "vmstats/base/escapes.h"

enum { MOST_OPTIMIZED_BYTECODE = 60 << 10 }; /* V8's --max-optimized-bytecode-size */

/* ---- Names ---- */

static Name unescaped(Log *log, const char *before, Text escaped, const char *after)
{
    Buffer *text = &log->dump.scratch;
    buffer_truncate(text, 0);
    buffer_add_string(text, before);
    v8_add_unescaped(text, escaped);
    buffer_add_string(text, after);
    return dump_name(&log->dump, buffer_text(text));
}

static Script *script_named(Log *log, Text escaped)
{
    Script *script = map_get(&log->files, escaped, sizeof *script);
    if (!script->file) {
        Buffer path = {0};
        v8_add_unescaped(&path, escaped);
        script->file = dump_file(&log->dump, buffer_text(&path));
        script->is_probe = text_ends(buffer_text(&path), "/" V8_PRELOAD);
        buffer_add_string(&path, path.size ? "" : script->file);
        script->path = buffer_detach(&path);
    }
    return script;
}

static JsFunction **slot_in(Map *map, Text key)
{
    return map_get(map, key, sizeof(JsFunction *));
}

static JsFunction *found_in(const Map *map, Text key)
{
    JsFunction **slot = map_find(map, key);
    return slot ? *slot : NULL;
}

static JsFunction *unknown_function(Log *log, Name file)
{
    return dump_function(
        &log->dump,
        (JsFunctionId){.name = dump_name(&log->dump, text_of("<unknown>")), .file = file});
}

/* ---- Code ---- */

static JsFunction *add_function(Log *log, const FunctionDescription *description)
{
    Text name;
    Text script;
    v8_split_name(description->name_and_script, &log->scripts, &name, &script);
    if (name.size == 0) /* then there was no doubt about the split */
        names_intern(&log->scripts, script);
    Script *home = script_named(log, script);
    JsFunctionId id = {dump_name(&log->dump, name), home->file, description->position, 0};
    JsFunction *function = dump_function(&log->dump, id);
    function->is_listed = true;
    function->script = home;
    function->compilations[description->tier]++;
    *slot_in(&log->by_shared_info, BYTES_OF(description->shared_info)) = function;
    *slot_in(&log->by_name, name) = function;
    return function;
}

/* A regular expression's text may be a secret, and so is no name. */
static const char *frame_name(Log *log, const CodeCreation *creation)
{
    if (creation->type == CODE_REGEXP)
        return "(regular expression)";
    if (creation->type == CODE_BUILTIN && log->ticks.interval)
        return dump_name(&log->dump, creation->description);
    return creation->type == CODE_FUNCTION ? "(WebAssembly)" : NULL;
}

static EntryResult on_creation(Log *log, Text fields)
{
    CodeCreation creation;
    FunctionDescription description;
    if (!v8_parse_code_creation(fields, &creation))
        return ENTRY_DAMAGED;
    Code code = {.start = creation.address, .size = creation.size};
    bool is_function = creation.type == CODE_FUNCTION;
    if (is_function && v8_parse_function(creation.description, &description)) {
        code.function = add_function(log, &description);
        code.tier = description.tier;
        if (code.tier == TIER_IGNITION && code.size > code.function->bytecode)
            code.function->bytecode = code.size;
    } else {
        code.name = frame_name(log, &creation);
    }
    code_map_add(&log->code, code);
    misses_forget(&log->misses);
    return is_function && !code.function ? ENTRY_UNFINISHED : ENTRY_READ;
}

static EntryResult on_code_move(Log *log, Text fields)
{
    uint64_t from = 0;
    uint64_t to = 0;
    if (!v8_parse_move(fields, &from, &to))
        return ENTRY_DAMAGED;
    code_map_move(&log->code, from, to);
    misses_forget(&log->misses);
    return ENTRY_READ;
}

static EntryResult on_shared_info_move(Log *log, Text fields)
{
    uint64_t from = 0;
    uint64_t to = 0;
    if (!v8_parse_move(fields, &from, &to))
        return ENTRY_DAMAGED;
    JsFunction *moved = found_in(&log->by_shared_info, BYTES_OF(from));
    if (moved)
        *slot_in(&log->by_shared_info, BYTES_OF(from)) = NULL;
    if (moved || found_in(&log->by_shared_info, BYTES_OF(to)))
        *slot_in(&log->by_shared_info, BYTES_OF(to)) = moved;
    return ENTRY_READ;
}

static EntryResult on_source_info(Log *log, Text fields)
{
    SourceInfo info;
    if (!v8_parse_source_info(fields, &info))
        return ENTRY_DAMAGED;
    Code *code = code_map_find_start(&log->code, info.address);
    if (!code || !code->function)
        return ENTRY_READ;
    extents_add(&log->extents, code->function, info.start, info.end);
    code->function->start = info.start;
    code->function->end = info.end;
    if (info.start == 0 && !*code->function->id.name && info.end > code->function->script->length)
        code->function->script->length = info.end;
    if (log->ticks.interval && info.instructions.size && !code->positions)
        code->positions = positions_new(&info);
    log->code.changes++;
    log->source_infos++;
    for (uint64_t shared_info = 0; v8_take_inlined(&info.inlined, &shared_info);) {
        JsFunction *inlined = found_in(&log->by_shared_info, BYTES_OF(shared_info));
        if (code->positions)
            positions_add_inlined(code->positions, inlined);
        if (code->positions && inlined)
            skipped_note_inlining(&log->ticks.skipped, code->function, inlined);
        if (inlined && inlined->last_inliner != log->source_infos) {
            inlined->last_inliner = log->source_infos;
            inlined->inlined++;
        }
    }
    return ENTRY_READ;
}

/* ---- Samples ---- */

/* begin,INTERVAL. Before V8 9 the interval was in milliseconds. */
static EntryResult on_profiler(Log *log, Text fields)
{
    uint64_t interval = 0;
    if (text_take(&fields, "begin,") && text_to_number(fields, &interval) && interval <= UINT32_MAX)
        log->ticks.interval = interval > 1 ? interval : USUAL_TICK_INTERVAL;
    return ENTRY_READ;
}

static EntryResult on_tick(Log *log, Text fields)
{
    return ticks_add(&log->ticks, &log->code, fields) ? ENTRY_READ : ENTRY_DAMAGED;
}

/* ID,NAME,TEXT */
static EntryResult on_script_text(Log *log, Text fields)
{
    text_take_field(&fields, ',');
    Text name = text_take_field(&fields, ',');
    if (log->ticks.interval && !log->ticks.reader->shortened && !text_starts(name, "<"))
        script_set_text(script_named(log, name), fields);
    return ENTRY_READ;
}

/* A comparison needs the files that were not sampled too, to tell whether they changed. */
static void finish_scripts(Log *log)
{
    for (size_t i = 0; i < log->files.values.count; i++) {
        Script *script = log->files.values.items[i];
        if (log->ticks.interval && !script->is_probe &&
            file_origin(text_of(script->path)) != ORIGIN_RUNTIME)
            script_declare(script, log->ticks.reader, false);
        if (script->is_rewritten)
            names_intern(&log->dump.rewritten, text_of(script->file));
        script_release(script);
    }
    map_release(&log->files);
}

/* ---- Deoptimizations and refusals ---- */

static EntryResult on_deopt(Log *log, Text fields)
{
    CodeDeopt entry;
    if (!v8_parse_code_deopt(fields, &entry))
        return ENTRY_DAMAGED;
    Buffer *place = &log->dump.scratch;
    buffer_truncate(place, 0);
    v8_add_unescaped_bytes(place, entry.place);
    Text script = text_of("");
    Position position = {0};
    if (!v8_parse_place(buffer_text(place), &script, &position))
        position = (Position){0};
    Name file = dump_file(&log->dump, script);

    const Code *code = code_map_find_start(&log->code, entry.address);
    Deopt deopt = {.compiled =
                       code && code->function ? code->function : unknown_function(log, file),
                   .kind = entry.kind,
                   .reason = text_of(unescaped(log, "", entry.reason, "")),
                   .offset = entry.offset};
    deopt.inner =
        entry.is_inlined ? extents_find(&log->extents, file, entry.offset) : deopt.compiled;
    if (!deopt.inner)
        deopt.inner = unknown_function(log, file);
    Position *slot = dump_add_deopt(&log->dump, &deopt);
    if (slot && position.line)
        *slot = position;
    return ENTRY_READ;
}

static EntryResult on_refusal(Log *log, Text fields)
{
    Text name;
    Text reason;
    if (!text_split_last(fields, ",", &name, &reason))
        return ENTRY_DAMAGED;
    if (text_is(reason, TOO_BIG)) /* refuse_large_functions() finds those, in every release */
        return ENTRY_READ;
    JsFunction *function = found_in(&log->by_name, name);
    if (!function)
        function = dump_function(&log->dump, (JsFunctionId){.name = dump_name(&log->dump, name)});
    dump_add_refusal(&log->dump, function, reason);
    return ENTRY_READ;
}

/* A lower compiler's work shows that the function ran often enough to matter. */
static void refuse_large_functions(V8Dump *dump)
{
    for (size_t i = 0; i < dump->functions.values.count; i++) {
        JsFunction *function = dump->functions.values.items[i];
        const uint64_t *by_tier = function->compilations;
        if (function->bytecode > MOST_OPTIMIZED_BYTECODE && !by_tier[TIER_TURBOFAN] &&
            (by_tier[TIER_SPARKPLUG] || by_tier[TIER_MAGLEV]))
            dump_add_refusal(dump, function, text_of(TOO_BIG));
    }
}

/* ---- Property accesses ---- */

typedef enum {
    ACCESS_GLOBAL,
    ACCESS_LOAD,
    ACCESS_STORE,
    ACCESS_KEYED_LOAD,
    ACCESS_KEYED_STORE
} Access;

static Name access_name(Log *log, Access access, const CacheEvent *event)
{
    if (access == ACCESS_KEYED_LOAD || access == ACCESS_KEYED_STORE)
        return access == ACCESS_KEYED_LOAD ? "load []" : "store []";
    if (event->is_symbol)
        return unescaped(log, access == ACCESS_LOAD ? "load .Symbol(" : "store .Symbol(",
                         event->key, ")");
    return unescaped(log, access == ACCESS_LOAD ? "load ." : "store .", event->key, "");
}

/* The key of a computed access may be the user's data, and is never kept. */
static Text site_key(Log *log, const JsFunction *function, Access access, const CacheEvent *event)
{
    bool is_named = access == ACCESS_LOAD || access == ACCESS_STORE;
    const struct {
        const JsFunction *function;
        uint32_t access, is_symbol;
    } head = {function, access, is_named && event->is_symbol};
    size_t name_size = is_named ? event->key.size : 0;
    log->dump.scratch.size = 0;
    char *key = buffer_reserve(&log->dump.scratch, sizeof head + name_size);
    memcpy(key, &head, sizeof head);
    memcpy(key + sizeof head, event->key.at, name_size);
    return (Text){key, sizeof head + name_size};
}

static Site *update_site(Log *log, JsFunction *function, Access access, const CacheEvent *event)
{
    Site *site = map_get(&log->dump.sites, site_key(log, function, access, event), sizeof *site);
    site->function = function;
    if (event->to > site->state ||
        (event->to == site->state && position_precedes(event->position, site->position))) {
        if (event->to == CACHE_MEGAMORPHIC)
            misses_forget(&log->misses);
        site->state = event->to;
        site->position = event->position;
    }
    if (site->state != CACHE_MONOMORPHIC && !site->access)
        site->access = access_name(log, access, event);
    return site;
}

/* In optimized code the line is often wrong, and the access may be an inlined function's. */
static Site *site_in_optimized_code(Log *log, const JsFunction *function, Access access,
                                    const CacheEvent *event)
{
    Site *site = map_find(&log->dump.sites, site_key(log, function, access, event));
    return site && site->state == CACHE_MEGAMORPHIC ? site : NULL;
}

static EntryResult on_cache_event(Log *log, Access access, Text line, Text fields)
{
    CacheEvent event;
    if (!v8_parse_cache_event(fields, true, &event) &&
        !(log->may_lack_times && v8_parse_cache_event(fields, false, &event)))
        return ENTRY_DAMAGED;
    log->dump.cache_events++;
    if (access == ACCESS_GLOBAL || !event.has_feedback)
        return ENTRY_READ;
    const Code *code = code_map_find(&log->code, event.pc);
    MissTarget target = {.is_unplaced = !code || !code->function};
    if (!target.is_unplaced)
        target.site = code->tier < TIER_MAGLEV
                          ? update_site(log, code->function, access, &event)
                          : site_in_optimized_code(log, code->function, access, &event);
    bool is_miss = event.from == CACHE_MEGAMORPHIC;
    log->dump.misses += is_miss;
    log->dump.unplaced_events += target.is_unplaced;
    if (target.site)
        site_add_event(target.site, is_miss, event.map);
    if (is_miss)
        misses_remember(&log->misses, line, &event, access >= ACCESS_KEYED_LOAD, target);
    return ENTRY_READ;
}

/* ---- Entries by type ---- */

typedef struct {
    Text type;
    EntryResult (*handle)(Log *log, Text fields); /* NULL for an inline cache's event */
    Access access;
} EntryType;

/* The commonest first. */
static const EntryType entry_types[] = {
    {TEXT("LoadIC"), .access = ACCESS_LOAD},
    {TEXT("StoreIC"), .access = ACCESS_STORE},
    {TEXT("KeyedLoadIC"), .access = ACCESS_KEYED_LOAD},
    {TEXT("KeyedStoreIC"), .access = ACCESS_KEYED_STORE},
    {TEXT("StoreInArrayLiteralIC"), .access = ACCESS_KEYED_STORE},
    {TEXT("LoadGlobalIC"), .access = ACCESS_GLOBAL},
    {TEXT("StoreGlobalIC"), .access = ACCESS_GLOBAL},
    {TEXT("tick"), .handle = on_tick},
    {TEXT("code-creation"), .handle = on_creation},
    {TEXT("code-source-info"), .handle = on_source_info},
    {TEXT("code-move"), .handle = on_code_move},
    {TEXT("sfi-move"), .handle = on_shared_info_move},
    {TEXT("code-deopt"), .handle = on_deopt},
    {TEXT("code-disable-optimization"), .handle = on_refusal},
    {TEXT("script-source"), .handle = on_script_text},
    {TEXT("profiler"), .handle = on_profiler},
};

static const EntryType *find_type(Text type)
{
    for (size_t i = 0; i < COUNT_OF(entry_types); i++) {
        if (text_same(type, entry_types[i].type))
            return &entry_types[i];
    }
    return NULL;
}

bool v8_is_entry_type(Text type)
{
    return find_type(type) != NULL;
}

void v8_log_start(Log *log, Reader *reader, uint64_t version)
{
    log->ticks.reader = reader;
    log->may_lack_times = version < 9;
}

EntryResult v8_log_entry(Log *log, Text type, Text fields)
{
    const EntryType *known = find_type(type);
    if (!known)
        return ENTRY_UNKNOWN;
    return known->handle ? known->handle(log, fields)
                         : on_cache_event(log, known->access,
                                          text_between(type.at, text_end(fields)), fields);
}

void v8_log_finish(Log *log, const Reader *reader)
{
    finish_scripts(log);
    ticks_finish(&log->ticks);
    refuse_large_functions(&log->dump);
    dump_finish(&log->dump, KIND_LOG, reader);
    code_map_release(&log->code);
    misses_release(&log->misses);
    map_release(&log->by_shared_info);
    map_release(&log->by_name);
    names_release(&log->scripts);
    extents_release(&log->extents);
}
