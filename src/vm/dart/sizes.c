/* Reads the bytes of each function from the JSON of --print_instructions_sizes_to. */
#include "dart.h"

/* The file is an array of {"l": library, "c": class, "n": name, "s": bytes}. */
static bool is_entry(const json_t *entry)
{
    return json_is_string(json_object_get(entry, "n")) && json_object_get(entry, "s");
}

static bool claims(const json_t *document)
{
    return is_entry(json_array_get(document, 0));
}

static Text text_at(const json_t *entry, const char *key)
{
    const json_t *value = json_object_get(entry, key);
    return json_is_string(value) ? (Text){json_string_value(value), json_string_length(value)}
                                 : text_of("");
}

/* A private name ends in its library's key, as in _grow@0150898, which changes with the path. */
static void add_without_keys(Buffer *into, Text name)
{
    for (Text before; text_split(name, "@", &before, &name);) {
        buffer_add(into, before);
        if (!name.size || !is_digit(name.at[0]))
            buffer_add_string(into, "@");
        while (name.size && is_digit(name.at[0]))
            name = text_after(name, 1);
    }
    buffer_add(into, name);
}

static void add_entry(Counters *counters, const json_t *entry, uint64_t bytes)
{
    Text library = text_at(entry, "l");
    Text name = text_at(entry, "n");
    text_take(&name, "[Optimized] ");
    Buffer member = {0};
    add_without_keys(&member, text_at(entry, "c"));
    buffer_add_string(&member, member.size ? "." : "");
    add_without_keys(&member, name);
    COUNTERS_ADD(counters, bytes, MERGE_SUM, TEXT("member"), buffer_text(&member),
                 library.size ? library : text_of("(stubs)"));
    buffer_release(&member);
}

static void read_document(Reader *reader, json_t *document)
{
    for (size_t i = 0; i < json_array_size(document); i++) {
        const json_t *entry = json_array_get(document, i);
        uint64_t bytes = 0;
        if (is_entry(entry) && count_from_json(json_object_get(entry, "s"), &bytes))
            add_entry(&reader->data->counters, entry, bytes);
        else
            reader_warn(reader, "an entry lacks its name or its size, and was left out; have "
                                "gen_snapshot write the file again");
    }
    reader->data->dumps++;
}

static const char *const markers[] = {"\"n\":\"[Optimized] ", "\"n\":\"[Stub] ", NULL};

const NativeJson dart_sizes_json = {.markers = markers, .claims = claims, .read = read_document};
