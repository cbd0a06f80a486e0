/* Collects the figures of one log or trace, and writes them as counters at its end. */
#include "dump.h"

#include "counter_names.h"
#include "vmstats/base/printable.h"

#include <inttypes.h>

typedef struct {
    JsFunction *compiled, *inner;
    Name reason;
    int64_t offset;
} Spot;

typedef struct {
    Spot spot;
    Position position;
    uint64_t count;
} SpotSums;

typedef struct {
    JsFunction *function;
    Name reason;
} Refusal;

void shapes_add(Shapes *shapes, uint64_t map)
{
    if (map == 0 || shapes->count == MOST_SHAPES)
        return;
    for (size_t i = 0; i < shapes->count; i++) {
        if (shapes->items[i] == map)
            return;
    }
    *LIST_APPEND(*shapes) = map;
}

static bool is_top(const JsFunctionId *id)
{
    return id->position.line == 1 && id->position.column == 1;
}

const char *js_function_name(const JsFunction *function)
{
    if (*function->id.name)
        return function->id.name;
    return is_top(&function->id) ? "<top>" : "<anon>";
}

Name dump_name(V8Dump *dump, Text text)
{
    Buffer printable = {0};
    if (!text_is_printable(text)) {
        buffer_add_printable(&printable, text, "");
        text = buffer_text(&printable);
    }
    size_t number = names_intern(&dump->names, text);
    buffer_release(&printable);
    return dump->names.keys.items[number].at;
}

Name dump_file(V8Dump *dump, Text script)
{
    Buffer file = {0};
    if (script.size == 0 || text_is(script, "unknown"))
        buffer_add_string(&file, "<eval>");
    else if (!file_path_add(&file, script, NULL))
        file_name_add(&file, script, NULL);
    Name name = dump_name(dump, buffer_text(&file));
    buffer_release(&file);
    return name;
}

JsFunction *dump_function(V8Dump *dump, JsFunctionId id)
{
    JsFunction *function = map_get(&dump->functions, BYTES_OF(id), sizeof *function);
    if (!function->id.name)
        function->id = id;
    return function;
}

Position *dump_add_deopt(V8Dump *dump, const Deopt *deopt)
{
    DeoptClass class = v8_deopt_class(deopt->kind, deopt->reason);
    dump->deopts_by_class[class]++;
    if (class == DEOPT_LAZY)
        return NULL;
    deopt->compiled->deopts++;
    deopt->compiled->is_listed = true;
    Spot spot = {deopt->compiled, deopt->inner, dump_name(dump, deopt->reason), deopt->offset};
    SpotSums *sums = map_get(&dump->deopts, BYTES_OF(spot), sizeof *sums);
    sums->spot = spot;
    sums->count++;
    return &sums->position;
}

void dump_add_refusal(V8Dump *dump, JsFunction *function, Text reason)
{
    Refusal refusal = {function, dump_name(dump, reason)};
    *(Refusal *)map_get(&dump->refusals, BYTES_OF(refusal), sizeof refusal) = refusal;
}

/* ---- Into counters ---- */

/* Writes the counters of one row at a time. */
typedef struct {
    Counters *counters;
    const char *kind, *group;
    Buffer row;
    const Names *rewritten;
    bool has_lines; /* the lines of this row are those of its file */
    Map files;      /* for each path of dump_file(), the Name that counters have */
} Writer;

static Text path_of(const JsFunction *function)
{
    return text_of(function->id.file ? function->id.file : UNKNOWN_FILE);
}

/* Keys start from the folder that all own files share. Where that is above the root, they need the
 * names of the folders between the two. */
static void put_folders_left(const Writer *writer, Text file, Text root)
{
    Text above = root;
    Text folder;
    while (text_take(&file, "../"))
        text_split_last(above, "/", &above, &folder);
    if (above.size < root.size)
        COUNTERS_ADD(writer->counters, 1, MERGE_MAX, TEXT(ROOT_COUNTER),
                     text_after(root, above.size));
}

/* If no own file is inside the root, the command may have run elsewhere. They then keep their
 * paths, from which derive.c makes both keys and names. */
static void name_files(Writer *writer, V8Dump *dump, const char *root)
{
    bool ran_in_root = false;
    for (size_t i = 0; i < dump->functions.values.count; i++) {
        Text path = path_of(dump->functions.values.items[i]);
        *(Name *)map_get(&writer->files, path, sizeof(Name)) = path.at;
        ran_in_root =
            ran_in_root || (path_take_folder(&path, root) && file_origin(path) == ORIGIN_OWN);
    }
    for (size_t i = 0; i < writer->files.values.count; i++) {
        Text path = map_key(&writer->files, i);
        if (!ran_in_root && file_origin(path) == ORIGIN_OWN)
            continue;
        buffer_truncate(&dump->scratch, 0);
        file_name_add(&dump->scratch, path, root);
        *(Name *)writer->files.values.items[i] = dump_name(dump, buffer_text(&dump->scratch));
        put_folders_left(writer, buffer_text(&dump->scratch), text_of(root ? root : ""));
    }
}

static void start_row(Writer *writer, const char *group, const JsFunction *function, Name detail)
{
    const JsFunctionId *id = &function->id;
    writer->group = group;
    writer->has_lines = !names_has(writer->rewritten, path_of(function));
    buffer_truncate(&writer->row, 0);
    buffer_format(&writer->row, "%s\t%s\t",
                  *(Name *)map_get(&writer->files, path_of(function), sizeof(Name)),
                  js_function_name(function));
    if (!*id->name && !is_top(id) && id->position.line)
        buffer_format(&writer->row, "%" PRIu32, id->position.line);
    if (detail)
        buffer_format(&writer->row, "\t%s", detail);
}

static void put(Writer *writer, const char *column, uint64_t value, MergeRule rule)
{
    COUNTERS_ADD(writer->counters, value, rule, text_of(writer->kind), text_of(writer->group),
                 text_of(column), buffer_text(&writer->row));
}

static void put_unless_zero(Writer *writer, const char *column, uint64_t value, MergeRule rule)
{
    if (value)
        put(writer, column, value, rule);
}

/* This ends the row. */
static void put_position(Writer *writer, Position position, uint64_t rank)
{
    buffer_format(&writer->row, "\t%" PRIu32 "\t%" PRIu32, position.line, position.column);
    if (position.line && writer->has_lines)
        put(writer, "at", rank, MERGE_MAX);
}

static void put_function(Writer *writer, const JsFunction *function)
{
    uint64_t tier = TIER_TURBOFAN;
    while (tier > TIER_NONE && function->compilations[tier] == 0)
        tier--;
    start_row(writer, "function", function, NULL);
    put(writer, "tier", tier, MERGE_MAX);
    put_unless_zero(writer, "line", writer->has_lines ? function->id.position.line : 0, MERGE_MIN);
    put_unless_zero(writer, "bytecode", function->bytecode, MERGE_MAX);
    put_unless_zero(writer, "sparkplug", function->compilations[TIER_SPARKPLUG], MERGE_SUM);
    put_unless_zero(writer, "maglev", function->compilations[TIER_MAGLEV], MERGE_SUM);
    put_unless_zero(writer, "turbofan", function->compilations[TIER_TURBOFAN], MERGE_SUM);
    put_unless_zero(writer, "inlined", function->inlined, MERGE_SUM);
    put_unless_zero(writer, "deopts", function->deopts, MERGE_SUM);
}

/* A log without code-source-info does not say which function holds a check that was inlined. A
 * deopt at the same offset of the same file, in code that was not inlined, does. */
static void put_deopts(Writer *writer, const Map *deopts)
{
    Map holders = {0};
    for (size_t pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < deopts->values.count; i++) {
            const SpotSums *sums = deopts->values.items[i];
            const JsFunction *inner = sums->spot.inner;
            const uint64_t where[] = {(uintptr_t)inner->id.file, (uint64_t)sums->spot.offset};
            const JsFunction **holder = map_get(&holders, BYTES_OF(where), sizeof(JsFunction *));
            if (inner->script)
                *holder = inner;
            if (pass == 0)
                continue;
            start_row(writer, "deopt", *holder ? *holder : inner, sums->spot.reason);
            put(writer, "count", sums->count, MERGE_SUM);
            put(writer, "repeats", sums->count, MERGE_MAX);
            put_position(writer, sums->position, sums->count);
        }
    }
    map_release(&holders);
}

static void put_refusal(Writer *writer, const Refusal *refusal)
{
    start_row(writer, "refusal", refusal->function, refusal->reason);
    put(writer, "count", 1, MERGE_MAX);
    put_unless_zero(writer, "bytecode", refusal->function->bytecode, MERGE_MAX);
    put_unless_zero(writer, "line", writer->has_lines ? refusal->function->id.position.line : 0,
                    MERGE_MIN);
}

/* Functions with one name and file share a row, whose shapes are those that any of them saw. */
static void put_sites(Writer *writer, const Map *sites)
{
    Map shapes_by_row = {0};
    for (size_t i = 0; i < sites->values.count; i++) {
        const Site *site = sites->values.items[i];
        if (site->state == CACHE_MONOMORPHIC)
            continue;
        start_row(writer, "site", site->function, site->access);
        Shapes *shapes = map_get(&shapes_by_row, buffer_text(&writer->row), sizeof *shapes);
        for (size_t at = 0; at < site->shapes.count; at++)
            shapes_add(shapes, site->shapes.items[at]);
        put(writer, "state", site->state, MERGE_MAX);
        put_unless_zero(writer, "shapes", shapes->count, MERGE_MAX);
        put_unless_zero(writer, "misses", site->misses, MERGE_SUM);
        put_position(writer, site->position, site->state);
    }
    for (size_t i = 0; i < shapes_by_row.values.count; i++)
        free(((Shapes *)shapes_by_row.values.items[i])->items);
    map_release(&shapes_by_row);
}

static void put_total(Writer *writer, const char *name, uint64_t value)
{
    COUNTERS_ADD(writer->counters, value, MERGE_SUM, text_of(writer->kind), text_of("total"),
                 text_of(name));
}

static void put_totals(Writer *writer, const V8Dump *dump)
{
    static const char *const classes[DEOPT_CLASS_COUNT] = {[DEOPT_CHECK] = "check_deopts",
                                                           [DEOPT_WARMUP] = "warmup_deopts",
                                                           [DEOPT_DEPENDENCY] = "dependency_deopts",
                                                           [DEOPT_OSR] = "osr_deopts",
                                                           [DEOPT_LAZY] = "lazy_deopts"};
    for (size_t i = 0; i < DEOPT_CLASS_COUNT; i++)
        put_total(writer, classes[i], dump->deopts_by_class[i]);
    put_total(writer, "ic_events", dump->cache_events);
    put_total(writer, "ic_unplaced", dump->unplaced_events);
    put_total(writer, "misses", dump->misses);
}

static void release(V8Dump *dump)
{
    for (size_t i = 0; i < dump->sites.values.count; i++)
        free(((Site *)dump->sites.values.items[i])->shapes.items);
    map_release(&dump->sites);
    map_release(&dump->functions);
    map_release(&dump->deopts);
    map_release(&dump->refusals);
    names_release(&dump->rewritten);
    names_release(&dump->names);
    buffer_release(&dump->scratch);
    *dump = (V8Dump){0};
}

void dump_finish(V8Dump *dump, const char *kind, const Reader *reader)
{
    Writer writer = {
        .counters = &reader->data->counters, .kind = kind, .rewritten = &dump->rewritten};
    name_files(&writer, dump, reader->root);
    put_totals(&writer, dump);
    for (size_t i = 0; i < dump->functions.values.count; i++) {
        const JsFunction *function = dump->functions.values.items[i];
        if (function->is_listed)
            put_function(&writer, function);
    }
    put_deopts(&writer, &dump->deopts);
    for (size_t i = 0; i < dump->refusals.values.count; i++)
        put_refusal(&writer, dump->refusals.values.items[i]);
    put_sites(&writer, &dump->sites);
    buffer_release(&writer.row);
    map_release(&writer.files);
    release(dump);
}
