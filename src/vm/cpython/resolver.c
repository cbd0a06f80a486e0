/* Where CPython's names come from: its source, the input itself, or the built-in tables. */
#include "cpython.h"
#include "uops.h"
#include "vocabulary.h"

/* The Makefile makes this of the files in names/. */
extern const BuiltInSymbols cpython_built_in_names[];

static const char *const tree_files[] = {
    "Python/specialize.c",
    "Include/pystats.h",
    "Include/cpython/pystats.h",
    "Include/opcode.h",
    "Include/internal/pycore_opcode.h",
    "Include/internal/pycore_opcode_metadata.h",
    NULL,
};

/* Include/opcode.h also has these, whose numbers collide with those of opcodes. */
static const char not_opcodes[] =
    "HAVE_ARGUMENT|NB_*|MIN_*|MAX_*|Py_*|ENABLE_*|SPEC_FAIL_*|EVAL_CALL_*";

static void add_opcodes(const CSource *source, Vocabulary *vocabulary)
{
    size_t opcode_file = SIZE_MAX;
    for (size_t i = 0; i < source->defines.count; i++) {
        if (strcmp(source->defines.items[i].name, "LOAD_FAST") == 0)
            opcode_file = source->defines.items[i].file;
    }
    for (size_t i = 0; i < source->defines.count; i++) {
        const Define *define = &source->defines.items[i];
        if (define->file == opcode_file && define->is_number && define->number <= UINT8_MAX &&
            !glob_matches_any(not_opcodes, define->name))
            vocabulary_add(vocabulary, SORT_OPCODE, text_of(define->name), define->number,
                           text_of(""));
    }
}

static void add_families(const CSource *source, Vocabulary *vocabulary)
{
    Text table = c_source_initializer(source, "_PyOpcode_Deopt");
    for (Text member, family; c_initializer_take(&table, &member, &family);) {
        /* A__B is two instructions fused, not a specialization of A. */
        if (!text_same(member, family) && !text_find(member, "__"))
            vocabulary_add(vocabulary, SORT_MEMBER, member, 0, family);
    }
}

/* A heading matters only where two kinds of no family share a number. */
static void drop_idle_headings(Vocabulary *vocabulary)
{
    Constants *kinds = &vocabulary->constants[SORT_KIND];
    bool *common = memory_new(kinds->list.count, sizeof *common);
    for (size_t i = 0; i < kinds->list.count; i++)
        common[i] = !kind_has_family_prefix(vocabulary, kinds->list.items[i].name);
    for (size_t i = 0; i < kinds->list.count; i++) {
        size_t sharing = 0;
        for (size_t other = 0; common[i] && other < kinds->list.count; other++)
            sharing +=
                common[other] && kinds->list.items[other].number == kinds->list.items[i].number;
        if (sharing < 2)
            kinds->list.items[i].detail = "";
    }
    free(common);
}

/* Each of those has a meaning of ours. */
static bool is_kind_of_a_release(Text name)
{
    Buffer line = {0};
    buffer_format(&line, "spec_fail\t%.*s\t", TEXT_ARGS(name));
    const BuiltInSymbols *names = cpython_built_in_names;
    while (names->version && !strstr(names->text, line.bytes))
        names++;
    buffer_release(&line);
    return names->version;
}

static void from_source(const Resolver *resolver, const CSource *source, Buffer *into)
{
    (void)resolver;
    enum { LONGEST_COMMENT = 200 };
    Vocabulary vocabulary = {0};
    for (size_t i = 0; i < source->defines.count; i++) {
        const Define *define = &source->defines.items[i];
        Text name = text_of(define->name);
        Text heading = {define->heading, strnlen(define->heading, LONGEST_COMMENT)};
        if (!define->is_number)
            continue;
        if (text_take(&name, "SPEC_FAIL_")) {
            vocabulary_add(&vocabulary, SORT_KIND, name, define->number, heading);
            Text comment = {define->comment, strnlen(define->comment, LONGEST_COMMENT)};
            text_take_suffix(&comment, ".");
            if (comment.size && !is_kind_of_a_release(name))
                vocabulary_add(&vocabulary, SORT_COMMENT, name, define->number, comment);
        } else if (text_take(&name, "EVAL_CALL_") && !text_is(name, "KINDS")) {
            vocabulary_add(&vocabulary, SORT_EVAL_CALL, name, define->number, text_of(""));
        }
    }
    add_opcodes(source, &vocabulary);
    add_families(source, &vocabulary);
    drop_idle_headings(&vocabulary);
    vocabulary_write(&vocabulary, into);
    vocabulary_release(&vocabulary);
}

static const BuiltInSymbols *built_in_for(const char *version)
{
    for (const BuiltInSymbols *names = cpython_built_in_names; version && names->version; names++) {
        if (strcmp(names->version, version) == 0)
            return names;
    }
    return NULL;
}

/* Each sort of name comes from the best source that has any, so one header of kinds is enough. */
static void resolve(VmData *data, const Symbols *given)
{
    const BuiltInSymbols *built_in = built_in_for(vm_data_version(data));
    Buffer built_in_origin = {0};
    buffer_format(&built_in_origin, "built-in %s", built_in ? built_in->version : "");
    const Symbols fallback = {SYMBOLS_BUILT_IN, built_in_origin.bytes,
                              built_in ? (char *)built_in->text : NULL, false};

    const Symbols *sources[] = {given, &data->symbols, &fallback};
    Symbols resolved = {0};
    Vocabulary vocabulary = {0};
    Buffer origin = {0};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        if (!vocabulary_fill(&vocabulary, sources[i]->text))
            continue;
        buffer_format(&origin, "%s%s", origin.size ? ", then " : "", sources[i]->origin);
        resolved.rank = resolved.rank ? resolved.rank : sources[i]->rank;
        resolved.disputed |= sources[i]->disputed;
    }
    if (resolved.rank != SYMBOLS_NONE) {
        Buffer text = {0};
        vocabulary_write(&vocabulary, &text);
        resolved.text = buffer_detach(&text);
        resolved.origin = buffer_detach(&origin);
    }
    symbols_release(&data->symbols);
    data->symbols = resolved;
    vocabulary_release(&vocabulary);
    buffer_release(&built_in_origin);
}

const Resolver cpython_resolver = {
    .built_in = cpython_built_in_names,
    .tree_files = tree_files,
    .wanted = "SPEC_FAIL_*, EVAL_CALL_* or opcode",
    .from_source = from_source,
    .resolve = resolve,
    .list_rows = cpython_list_rows,
    .borrowed_meaning = cpython_meaning_of_uop,
    .borrowing_note = "A name with _ before an opcode's is a uop: a step of it in tier 2.",
    .listing = &cpython_listing_schema,
    .list = cpython_list_kinds};
