/* The JSON of Tools/scripts/summarize_stats.py: one flat object of sums, and some names. */
#include "cpython.h"
#include "vocabulary.h"

#include <inttypes.h>
#include <stdio.h>

static const char *const markers[] = {"\"opcode[", "\"_specialized_instructions\"",
                                      "\"_stats_defines\"", "\"__nfiles__\"", NULL};

static const struct {
    const char *member;
    ConstantSort sort;
} name_tables[] = {{"_defines", SORT_KIND}, {"_stats_defines", SORT_EVAL_CALL}};

static bool claims(const json_t *document)
{
    json_t *object = (json_t *)document; /* jansson's iterators lack const */
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        if (glob_matches_any("opcode?*].*|__nfiles__|_stats_defines", json_object_iter_key(at)))
            return true;
    }
    return false;
}

static void read_defines(json_t *table, ConstantSort sort, Vocabulary *vocabulary)
{
    for (void *at = json_object_iter(table); at; at = json_object_iter_next(table, at)) {
        const json_t *names = json_object_iter_value(at);
        uint64_t number = 0;
        if (!text_to_number(text_of(json_object_iter_key(at)), &number))
            continue;
        for (size_t i = 0; i < json_array_size(names); i++) {
            const char *name = json_string_value(json_array_get(names, i));
            if (name && !(sort == SORT_EVAL_CALL && strcmp(name, "KINDS") == 0))
                vocabulary_add(vocabulary, sort, text_of(name), number, text_of(""));
        }
    }
}

/* The file lists the specialized opcodes without their families, which the built-in names know. */
static void read_members(const json_t *list, const char *built_in, Vocabulary *vocabulary)
{
    Vocabulary known = {0};
    vocabulary_fill(&known, built_in);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *name = json_string_value(json_array_get(list, i));
        if (!name || strstr(name, "__"))
            continue;
        const Constant *member = vocabulary_by_name(&known, SORT_MEMBER, name);
        vocabulary_add(vocabulary, SORT_MEMBER, text_of(name), 0,
                       text_of(member ? member->detail : "?"));
    }
    vocabulary_release(&known);
}

static void read_names(VmData *data, const json_t *document)
{
    const Symbols none = {0};
    cpython_resolver.resolve(data, &none);
    Vocabulary vocabulary = {0};
    for (size_t i = 0; i < COUNT_OF(name_tables); i++)
        read_defines(json_object_get(document, name_tables[i].member), name_tables[i].sort,
                     &vocabulary);
    read_members(json_object_get(document, "_specialized_instructions"), data->symbols.text,
                 &vocabulary);
    Buffer text = {0};
    vocabulary_write(&vocabulary, &text);
    const Symbols own = {SYMBOLS_FROM_INPUT, "the JSON file's own", text.bytes, false};
    cpython_resolver.resolve(data, &own);
    buffer_release(&text);
    vocabulary_release(&vocabulary);
}

static void mark_unknown(Reader *reader, Text name)
{
    warnings_add(reader->warnings, reader->position,
                 "some dumps wrapped below zero, so only they, not this JSON, can give the sum "
                 "of " NAME("%.*s"), TEXT_ARGS(name));
    COUNTERS_ADD(&reader->data->counters, 1, MERGE_MAX, text_of(UNKNOWN_FIELD), name);
}

/* Returns whether the member adds to a count. */
static bool read_member(Reader *reader, Text name, const json_t *json, VersionClues *clues,
                        uint64_t *fewest_marks)
{
    Key key = key_parse(name);
    clues_note(clues, name, key);
    uint64_t value = 0;
    bool fits = count_from_json(json, &value);
    if (key.kind == KEY_DEFERRED && json_is_integer(json)) {
        fits = true;
    } else if (key.kind == KEY_DEFERRED && (!fits || value > INT64_MAX)) {
        mark_unknown(reader, name);
        return false;
    }
    if (!fits) {
        if (key.kind != KEY_OTHER || json_is_number(json))
            warnings_add(reader->warnings, reader->position,
                         "a value that is no 64-bit count was skipped; make the JSON file again");
        return false;
    }
    cpython_add_counter(reader, name, key, value);
    if (key.kind == KEY_MARK && value && value < *fewest_marks)
        *fewest_marks = value;
    return value && key.kind != KEY_MARK && key.kind != KEY_OTHER;
}

static void read_document(Reader *reader, json_t *document)
{
    VmData *data = reader->data;
    uint64_t fewest_marks = UINT32_MAX;
    bool counted = false;
    VersionClues clues = {0};
    for (void *at = json_object_iter(document); at; at = json_object_iter_next(document, at)) {
        Text name = text_trim(text_of(json_object_iter_key(at)));
        if (!text_starts(name, "_") && !memchr(name.at, '\t', name.size))
            counted |= read_member(reader, name, json_object_iter_value(at), &clues, &fewest_marks);
    }
    if (!counted)
        return;

    /* Before December 2022 only the marks, which were summed too, tell the number of files. */
    uint64_t files = 0;
    if (!count_from_json(json_object_get(document, "__nfiles__"), &files) || files == 0 ||
        files > UINT32_MAX)
        files = fewest_marks < UINT32_MAX ? fewest_marks : 1;
    data->dumps = files;
    Version version = clues_version(&clues);
    cpython_add_layouts(data, &version, reader->position);
    read_names(data, document);
    cpython_weigh_single_dump(data);
}

static json_t *write_defines(const Constants *constants)
{
    json_t *table = json_object();
    for (size_t i = 0; i < constants->list.count; i++) {
        char number[sizeof "18446744073709551615"];
        snprintf(number, sizeof number, "%" PRIu64, constants->list.items[i].number);
        if (!json_object_get(table, number))
            json_object_set_new(table, number, json_array());
        json_array_append_new(json_object_get(table, number),
                              json_string(constants->list.items[i].name));
    }
    return table;
}

static json_t *write_document(const VmData *data)
{
    const Counters *counters = &data->counters;
    json_t *document = json_object();
    size_t *order = counters_sorted(counters);
    for (size_t i = 0; i < counters_count(counters); i++) {
        Text name = counters_name(counters, order[i]);
        const Counter *counter = &counters->values.items[order[i]];
        if (memchr(name.at, '\t', name.size)) /* no key of a dump has fields */
            continue;
        json_object_set_new(document, name.at,
                            counter->rule == MERGE_WRAP ? json_integer((json_int_t)counter->value)
                                                        : count_to_json(counter->value));
    }
    /* An unknown sum stays as it came: too large to be a count. */
    for (size_t i = 0; i < counters_count(counters); i++) {
        Text name = counters_name(counters, order[i]);
        if (text_take(&name, UNKNOWN_FIELD "\t"))
            json_object_set_new(document, name.at, json_real(0x1p64));
    }
    free(order);
    json_object_set_new(document, "__nfiles__", count_to_json(data->dumps));

    Vocabulary vocabulary = {0};
    vocabulary_fill(&vocabulary, data->symbols.text);
    json_t *members = json_array();
    for (size_t i = 0; i < vocabulary.constants[SORT_MEMBER].list.count; i++)
        json_array_append_new(members,
                              json_string(vocabulary.constants[SORT_MEMBER].list.items[i].name));
    json_object_set_new(document, "_specialized_instructions", members);
    for (size_t i = 0; i < COUNT_OF(name_tables); i++)
        json_object_set_new(document, name_tables[i].member,
                            write_defines(&vocabulary.constants[name_tables[i].sort]));
    vocabulary_release(&vocabulary);
    return document;
}

const NativeJson cpython_native_json = {
    .markers = markers, .claims = claims, .read = read_document, .write = write_document};
