/* Finds the hashes of counters in a JSON file, such as a benchmark suite's results. */
#include "vmstats/vm/hash.h"

/* One step on the way from the document down to a value. */
typedef struct {
    json_t *value;
    const char *key; /* under which its parent holds it; NULL in an array */
    void *member;    /* an object's next one */
    size_t index;    /* an array's */
} Level;
typedef LIST(Level) Path;

static bool is_hash(const HashKind *kind, const json_t *value)
{
    const char *const *key = kind->own_keys;
    while (*key && !json_is_integer(json_object_get(value, *key)))
        key++;
    return *key != NULL;
}

/* jansson's iterators lack const. */
static Path path_to(const json_t *document)
{
    Path path = {0};
    *LIST_APPEND(path) = (Level){(json_t *)document, NULL, json_object_iter((json_t *)document), 0};
    return path;
}

/* Moves on until the path ends in a hash, in the order of the document. */
static bool find_hash(const HashKind *kind, Path *path)
{
    while (path->count && !is_hash(kind, path->items[path->count - 1].value)) {
        Level *level = &path->items[path->count - 1];
        const char *key = json_object_iter_key(level->member);
        json_t *child = key ? json_object_iter_value(level->member)
                            : json_array_get(level->value, level->index++);
        level->member = json_object_iter_next(level->value, level->member);
        if (child)
            *LIST_APPEND(*path) = (Level){child, key, json_object_iter(child), 0};
        else
            path->count--;
    }
    return path->count > 0;
}

bool hash_is_in_json(const HashKind *kind, const json_t *document)
{
    Path path = path_to(document);
    bool found = find_hash(kind, &path);
    free(path.items);
    return found;
}

/* On one line, an object reads as a printed hash does. */
static Dump read_dump(const HashKind *kind, Reader *reader, const Path *path)
{
    Dump dump = {.position = reader->position, .pid = PID_UNKNOWN};
    for (size_t i = 0; i < path->count; i++) {
        const json_t *pid = json_object_get(path->items[i].value, "pid");
        dump.pid = json_integer_value(pid) > 0 ? json_integer_value(pid) : dump.pid;
    }
    Buffer entries = {0};
    json_dump_callback(path->items[path->count - 1].value, buffer_add_callback, &entries,
                       JSON_COMPACT | JSON_EMBED);
    buffer_add_string(&entries, "}");
    kind->read(reader, buffer_text(&entries), &dump);
    buffer_release(&entries);
    return dump;
}

static bool has_key_at(const Path *path, size_t depth, const char *key)
{
    const char *found = depth < path->count ? path->items[depth].key : NULL;
    return found && (!key || strcmp(found, key) == 0);
}

/* The two layouts of a suite's results, where MEMBER is the kind's suite_member:
 *     raw_data.EXECUTABLE.BENCHMARK.MEMBER        MEMBER.BENCHMARK[RUN][0] */
typedef struct {
    const char *executable, *name;
    size_t run; /* from 1; 0 if the benchmark has only one */
} Benchmark;

static bool find_benchmark(const HashKind *kind, const Path *path, Benchmark *benchmark)
{
    const Level *levels = path->items;
    if (!kind->suite_member || !has_key_at(path, 2, NULL))
        return false;
    if (has_key_at(path, 1, "raw_data") && has_key_at(path, 3, NULL) &&
        has_key_at(path, 4, kind->suite_member))
        *benchmark = (Benchmark){levels[2].key, levels[3].key, 0};
    else if (has_key_at(path, 1, kind->suite_member))
        *benchmark = (Benchmark){"", levels[2].key,
                                 json_array_size(levels[2].value) > 1 ? levels[2].index : 0};
    else
        return false;
    return true;
}

static bool has_several_executables(const HashKind *kind, const json_t *document)
{
    const char *first = NULL;
    bool several = false;
    Path path = path_to(document);
    for (Benchmark benchmark; find_hash(kind, &path); path.count--) {
        if (!find_benchmark(kind, &path, &benchmark))
            continue;
        first = first ? first : benchmark.executable;
        several |= strcmp(first, benchmark.executable) != 0;
    }
    free(path.items);
    return several;
}

static void add_benchmark(Reader reader, const Benchmark *benchmark, bool names_executable,
                          Dump dump)
{
    Arena names = {0};
    const char *part = names_executable
                           ? arena_format(&names, "%s:%s", benchmark->executable, benchmark->name)
                           : benchmark->name;
    reader_enter_repetition(&reader, part,
                            benchmark->run ? arena_format(&names, "%06zu", benchmark->run) : NULL);
    Snapshots alone = {0};
    snapshots_add(&alone, &reader, dump);
    snapshots_finish(&alone, &reader);
    arena_release(&names);
}

/* Names a hash by the keys that lead to it. Positions in arrays are left out. */
static void add_name(const Path *path, Names *names)
{
    Buffer name = {0};
    for (size_t i = 0; i < path->count; i++)
        buffer_format(&name, "%s.", path->items[i].key ? path->items[i].key : "");
    names_intern(names, buffer_text(&name));
    buffer_release(&name);
}

void hash_read_json(const HashKind *kind, Reader *reader, json_t *document)
{
    bool several = has_several_executables(kind, document);
    if (several)
        reader_warn(reader, "these results are of several executables, whose counts are added up; "
                            "give --parts to see each, and --part to choose");
    Snapshots snapshots = {0};
    Names names = {0};
    uint64_t dumps_before = reader->data->dumps;
    Path path = path_to(document);
    for (Benchmark benchmark; find_hash(kind, &path); path.count--) {
        Dump dump = read_dump(kind, reader, &path);
        if (find_benchmark(kind, &path, &benchmark)) {
            add_benchmark(*reader, &benchmark, several, dump);
        } else {
            add_name(&path, &names);
            snapshots_add(&snapshots, reader, dump);
        }
    }
    snapshots_finish(&snapshots, reader);
    if (reader->data->dumps - dumps_before < names.keys.count)
        reader_warn(reader, "a hash of counters was left out as an earlier snapshot of the next; "
                            "if they are of different processes, give each a file of its own");
    names_release(&names);
    free(path.items);
}
