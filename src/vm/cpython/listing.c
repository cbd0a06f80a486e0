/* The report of `vmstats symbols`, and the rows that `vmstats explain` knows. */

#include "cpython.h"
#include "vocabulary.h"

#include <strings.h>

static const Column listing_columns[] = {
    {"number", "Kind", UNIT_NUMBER, BETTER_NEITHER, .detail = false},
    {"text", "Text", UNIT_TEXT, BETTER_NEITHER, .detail = false},
    {"also", "Also", UNIT_TEXT, BETTER_NEITHER, .detail = false},
    {"comment", "Comment", UNIT_TEXT, BETTER_NEITHER, .detail = false},
    {0}};

static const TableSpec listing_tables[] = {
    {.id = "kinds.*",
     .title = "Failure kinds of",
     .help = "What each number of failure_kinds[] means. Search Python/specialize.c for a define.",
     .key_title = "Define",
     .columns = listing_columns,
     .order = ORDER_BY_RANK},
    {0}};

const Schema cpython_listing_schema = {
    .id = "cpython", .name = "CPython", .tables = listing_tables};

static void list_family(Section *section, const Vocabulary *vocabulary, const char *family,
                        const char *wanted)
{
    const Constants *kinds = &vocabulary->constants[SORT_KIND];
    Buffer define = {0};
    Buffer text = {0};
    for (size_t i = 0; i < kinds->list.count; i++) {
        const Constant *kind = &kinds->list.items[i];
        KindName name = kind_name(vocabulary, family, kind->number);
        if (name.constant != kind)
            continue;
        buffer_truncate(&define, 0);
        buffer_truncate(&text, 0);
        buffer_format(&define, "SPEC_FAIL_%s", kind->name);
        buffer_add_as_words(&text, kind->name + name.prefix_size);
        uint64_t number = 0;
        if (wanted && !(text_to_number(text_of(wanted), &number) && number == kind->number) &&
            !glob_matches(wanted, text.bytes) && !glob_matches(wanted, define.bytes))
            continue;
        Row *row = table_row(section_subject_table(section, "kinds.*", text_of(family)),
                             buffer_text(&define));
        row->rank = (double)kind->number;
        row_set(row, "number", cell_of_count(kind->number));
        row_set_text(row, "text", buffer_text(&text));
        const Constant *comment = vocabulary_by_name(vocabulary, SORT_COMMENT, kind->name);
        if (comment)
            row_set_text(row, "comment", text_of(comment->detail));
        buffer_truncate(&text, 0);
        kind_add_other_meanings(vocabulary, family, kind->number, name, &text);
        if (text.size)
            row_set_text(row, "also", buffer_text(&text));
    }
    buffer_release(&define);
    buffer_release(&text);
}

/* The families that the vocabulary lists, and those that have kinds in some version. */
static void collect_families(const Vocabulary *vocabulary, Names *families)
{
    static const char *const candidates[] = {
        "BINARY_OP",   "BINARY_SUBSCR",  "CALL",       "CALL_KW",         "COMPARE_OP",
        "CONTAINS_OP", "FOR_ITER",       "GET_ITER",   "LOAD_ATTR",       "LOAD_GLOBAL",
        "LOAD_METHOD", "SEND",           "STORE_ATTR", "LOAD_SUPER_ATTR", "STORE_SUBSCR",
        "TO_BOOL",     "UNPACK_SEQUENCE"};
    const Constants *members = &vocabulary->constants[SORT_MEMBER];
    for (size_t i = 0; i < members->list.count; i++) {
        if (!glob_matches_any("?|RESUME|JUMP_*|LOAD_CONST|EXTENDED_ARG",
                              members->list.items[i].detail))
            names_intern(families, text_of(members->list.items[i].detail));
    }
    /* The iterators record kinds even in versions that do not specialize them. */
    names_intern(families, text_of("FOR_ITER"));
    if (vocabulary_by_name(vocabulary, SORT_KIND, "ITER_SELF"))
        names_intern(families, text_of("GET_ITER"));
    for (size_t i = 0; i < COUNT_OF(candidates) && members->list.count == 0; i++)
        names_intern(families, text_of(candidates[i]));
}

bool cpython_list_kinds(Section *section, const Symbols *symbols, const char *family,
                        const char *kind, Error *error)
{
    Vocabulary vocabulary = {0};
    Names families = {0};
    Buffer all = {0};
    vocabulary_fill(&vocabulary, symbols->text);
    collect_families(&vocabulary, &families);
    bool known = !family;
    for (size_t i = 0; i < families.keys.count; i++) {
        const char *name = families.keys.items[i].at;
        buffer_format(&all, "%s%s", i ? ", " : "", name);
        if (family && strcasecmp(family, name) != 0 && !glob_matches(family, name))
            continue;
        known = true;
        list_family(section, &vocabulary, name, kind);
    }
    if (!known)
        error_set(error, "%s has no family %s; it has %s", symbols->origin, family,
                  buffer_string(&all));
    else if (section->tables.count == 0)
        error_set(error, "%s has no failure kind%s%s%s%s; try another version with --symbols",
                  symbols->origin, kind ? " " : "s", kind ? kind : "", family ? " in " : "",
                  family ? family : "");
    buffer_release(&all);
    names_release(&families);
    vocabulary_release(&vocabulary);
    return !error->failed;
}

static void add_kinds(const Vocabulary *vocabulary, const char *family, KnownRows *rows)
{
    const Constants *kinds = &vocabulary->constants[SORT_KIND];
    for (size_t i = 0; i < kinds->list.count; i++) {
        const Constant *kind = &kinds->list.items[i];
        KindName name = kind_name(vocabulary, family, kind->number);
        if (name.constant != kind)
            continue;
        Buffer text = {0};
        buffer_add_as_words(&text, kind->name + name.prefix_size);
        const Constant *comment = vocabulary_by_name(vocabulary, SORT_COMMENT, kind->name);
        *LIST_APPEND(rows->list) = (KnownRow){
            .key = buffer_move_to(&text, &rows->arena),
            .note = comment ? arena_format(&rows->arena, "Its define says: %s.", comment->detail)
                            : NULL,
            .table = "failures.*",
            .subject = arena_copy(&rows->arena, text_of(family)),
            .constant = arena_format(&rows->arena, "SPEC_FAIL_%s", kind->name),
            .sort = "a failure kind",
            .is_doubtful = name.prefix_size == 0};
    }
}

static void add_members(const Vocabulary *vocabulary, const char *family, KnownRows *rows)
{
    const Constants *members = &vocabulary->constants[SORT_MEMBER];
    Arena *arena = &rows->arena;
    for (size_t i = 0; i < members->list.count; i++) {
        if (strcmp(members->list.items[i].detail, family) == 0)
            *LIST_APPEND(rows->list) = (KnownRow){
                .key = arena_copy(arena, text_of(members->list.items[i].name)),
                .table = "misses",
                .note = arena_format(arena, "After such a miss, the generic %s runs.", family),
                .sort = "a specialized opcode"};
    }
    *LIST_APPEND(rows->list) = (KnownRow){
        .key = arena_copy(arena, text_of(family)),
        .table = "families",
        .note = arena_format(arena,
                             "The interpreter replaces it with forms specialized for the types "
                             "that it sees; `vmstats symbols %s` lists why that can fail.",
                             family),
        .sort = "a family of opcodes"};
}

void cpython_list_rows(const Resolver *resolver, const char *names, KnownRows *rows)
{
    (void)resolver;
    Vocabulary vocabulary = {0};
    Names families = {0};
    vocabulary_fill(&vocabulary, names);
    collect_families(&vocabulary, &families);
    for (size_t i = 0; i < families.keys.count; i++) {
        add_kinds(&vocabulary, families.keys.items[i].at, rows);
        add_members(&vocabulary, families.keys.items[i].at, rows);
    }
    const Constants *opcodes = &vocabulary.constants[SORT_OPCODE];
    for (size_t i = 0; i < opcodes->list.count; i++)
        *LIST_APPEND(rows->list) =
            (KnownRow){.key = arena_copy(&rows->arena, text_of(opcodes->list.items[i].name))};
    names_release(&families);
    vocabulary_release(&vocabulary);
}
