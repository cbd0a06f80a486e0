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

/* Counts the hashes in the order of the document, and reads them if there is a reader. */
static size_t visit_hashes(json_t *document, Reader *reader)
{
    typedef struct {
        json_t *value;
        void *member; /* an object's next one */
        size_t index; /* an array's */
    } Level;
    LIST(Level) path = {0};
    size_t count = 0;
    *LIST_APPEND(path) = (Level){document, json_object_iter(document), 0};
    while (path.count) {
        Level *level = &path.items[path.count - 1];
        bool is_hash = json_is_integer(json_object_get(level->value, YJIT_HASH_KEY));
        count += is_hash;
        if (is_hash && reader)
            take_object(reader, level->value);
        json_t *child = level->member ? json_object_iter_value(level->member)
                                      : json_array_get(level->value, level->index++);
        level->member = json_object_iter_next(level->value, level->member);
        if (is_hash || !child)
            path.count--;
        else
            *LIST_APPEND(path) = (Level){child, json_object_iter(child), 0};
    }
    free(path.items);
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
