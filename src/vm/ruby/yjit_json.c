/* RubyVM::YJIT.runtime_stats as JSON: alone, or anywhere in the results of a benchmark harness. */
#include "jit.h"

static int add_bytes(const char *bytes, size_t size, void *buffer)
{
    buffer_add(buffer, (Text){bytes, size});
    return 0;
}

/* On one line, an object reads as Ruby's own form of the hash does. */
static void take_object(Reader *reader, const json_t *object)
{
    Buffer entries = {0};
    json_dump_callback(object, add_bytes, &entries, JSON_COMPACT | JSON_EMBED);
    buffer_add_string(&entries, "}");
    yjit_take_hash(reader, buffer_text(&entries));
    buffer_release(&entries);
}

/* Counts the hashes, and reads them if there is a reader. jansson bounds the depth. */
static size_t visit_hashes(json_t *value, Reader *reader)
{
    if (json_is_integer(json_object_get(value, YJIT_HASH_KEY))) {
        if (reader)
            take_object(reader, value);
        return 1;
    }
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(value); i++)
        count += visit_hashes(json_array_get(value, i), reader);
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        count += visit_hashes(json_object_iter_value(at), reader);
    return count;
}

static bool claims(const json_t *document)
{
    return visit_hashes((json_t *)document, NULL) > 0; /* jansson's iterators lack const */
}

static void read_document(Reader *reader, json_t *document)
{
    JitReader self = {.reader = *reader};
    visit_hashes(document, &self.reader);
    jit_end_file(&self.reader);
    jit_close(&self.reader);
}

/* What fails to parse may be a log that starts with such a hash, and is left to the text reader. */
static const char *const no_markers[] = {NULL};

const NativeJson yjit_native_json = {no_markers, claims, read_document, NULL};
