#include "testing.h"

#include "vmstats/vm/registry.h"

#include <glob.h>
#include <stdio.h>

/* Tests ask for their paths once as they are registered, before any scratch folder is entered. */
const Strings *testing_paths(const char *pattern)
{
    static Names patterns;
    static LIST(Strings *) found;
    size_t number = names_intern(&patterns, text_of(pattern));
    if (number == found.count) {
        Strings *paths = memory_new(1, sizeof *paths);
        glob_t matches = {0};
        glob(pattern, GLOB_BRACE, NULL, &matches);
        for (size_t i = 0; i < matches.gl_pathc; i++)
            *LIST_APPEND(*paths) = memory_copy_string(matches.gl_pathv[i]);
        globfree(&matches);
        *LIST_APPEND(found) = paths;
    }
    return found.items[number];
}

size_t random_below(uint64_t *state, size_t limit)
{
    *state ^= *state << 13;
    *state ^= *state >> 7;
    *state ^= *state << 17;
    return (size_t)((*state * 0x2545f4914f6cdd1dU >> 16) % limit);
}

Buffer shell(const char *format, ...)
{
    Buffer script = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&script, format, arguments);
    va_end(arguments);
    write_file(".script", buffer_text(&script));
    int status = system("sh .script >.output </dev/null"); /* NOLINT(cert-env33-c) */
    ck_assert_msg(status == 0, "failed: %.500s", script.bytes);
    buffer_release(&script);
    return read_file(".output");
}

json_t *cell_at(const json_t *report, const char *table, const char *row, const char *column)
{
    const json_t *rows =
        json_object_get(json_object_get(json_object_get(report, "tables"), table), "rows");
    return json_object_get(json_object_get(rows, row), column);
}

void assert_same_tables(json_t *a, json_t *b)
{
    ck_assert_msg(a && b, "a command was refused");
    json_t *tables[] = {json_object_get(a, "tables"), json_object_get(b, "tables")};
    for (size_t side = 0; side < 2; side++)
        json_object_del(tables[side], "ruby.dumps");
    ck_assert_uint_gt(json_object_size(tables[0]), 0);
    ck_assert_uint_eq(json_object_size(tables[0]), json_object_size(tables[1]));
    for (void *at = json_object_iter(tables[0]); at; at = json_object_iter_next(tables[0], at)) {
        const char *id = json_object_iter_key(at);
        ck_assert_msg(json_equal(json_object_iter_value(at), json_object_get(tables[1], id)),
                      "%s differs", id);
    }
    json_decref(a);
    json_decref(b);
}

const ExamplePair *example_pairs;

/* The folder that the link leads to, below the project's top, or NULL. */
static const char *example_path(const char *vm, const char *side)
{
    static Arena paths;
    char *real = realpath(arena_format(&paths, "testdata/samples/%s/%s", vm, side), NULL);
    if (!real)
        return NULL;
    const char *path = arena_copy(&paths, text_of(text_find_last(text_of(real), "testdata/")));
    free(real);
    return path;
}

/* First called as tests are registered, in the project's top. */
size_t testing_example_count(void)
{
    static LIST(ExamplePair) pairs;
    for (const Vm *const *vm = built_in_vms; *vm && !example_pairs; vm++) {
        const char *id = (*vm)->schema->id;
        ExamplePair pair = {id, example_path(id, "base"), example_path(id, "head")};
        if (pair.base && pair.head)
            *LIST_APPEND(pairs) = pair;
    }
    example_pairs = pairs.items;
    return pairs.count;
}

Buffer example_dump(size_t number)
{
    return shell("set -- %s/*; zstd -dcqf \"$1\"", example_pairs[number].head);
}
