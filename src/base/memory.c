/* Allocation that never fails, growing lists, and arenas. */
#include "vmstats/base/memory.h"

#include <cmark.h>
#include <jansson.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { FIRST_CHUNK = 512, LARGEST_CHUNK = 1 << 20, FIRST_CAPACITY = 8 };

struct ArenaChunk {
    struct ArenaChunk *older;
    size_t size;
    uint64_t words[];
};

void memory_exhausted(void)
{
    fputs("vmstats: out of memory; read fewer inputs at once, or lower --jobs\n", stderr);
    _Exit(2);
}

void *memory_require(void *allocated)
{
    if (!allocated)
        memory_exhausted();
    return allocated;
}

void *memory_new(size_t count, size_t size)
{
    return memory_require(calloc(count ? count : 1, size ? size : 1));
}

void *memory_resize(void *memory, size_t count, size_t size)
{
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes))
        memory_exhausted();
    return memory_require(realloc(memory, bytes ? bytes : 1));
}

static void *allocate(size_t size)
{
    return memory_resize(NULL, size, 1);
}

static void *reallocate(void *memory, size_t size)
{
    return memory_resize(memory, size, 1);
}

void memory_serve_libraries(void)
{
    json_set_alloc_funcs(allocate, free);
    *cmark_get_default_mem_allocator() = (cmark_mem){memory_new, reallocate, free};
}

char *memory_copy_string(const char *string)
{
    return string ? memory_require(strdup(string)) : NULL;
}

void *list_grow(void *items, size_t *capacity, size_t size)
{
    *capacity = *capacity ? 2 * *capacity : FIRST_CAPACITY;
    return memory_resize(items, *capacity, size);
}

void list_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    if (count > 1) /* qsort() may not be given the NULL of an empty list. */
        qsort(items, count, size, compare);
}

static int compare_strings(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void strings_sort(Strings *strings)
{
    LIST_SORT(*strings, compare_strings);
}

static int compare_doubles(const void *a, const void *b)
{
    return ORDER_OF(*(const double *)a, *(const double *)b);
}

void doubles_sort(double *values, size_t count)
{
    list_sort(values, count, sizeof *values, compare_doubles);
}

void *arena_new(Arena *arena, size_t count, size_t size)
{
    size_t bytes = (count * size + sizeof(uint64_t) - 1) / sizeof(uint64_t) * sizeof(uint64_t);
    if (!arena->newest || bytes > arena->newest->size - arena->used) {
        size_t room = arena->newest ? 2 * arena->newest->size : FIRST_CHUNK;
        room = room > LARGEST_CHUNK ? LARGEST_CHUNK : room;
        room = room < bytes ? bytes : room;
        struct ArenaChunk *chunk = memory_resize(NULL, 1, sizeof *chunk + room);
        chunk->older = arena->newest;
        chunk->size = room;
        *arena = (Arena){.newest = chunk};
    }
    char *memory = (char *)arena->newest->words + arena->used;
    arena->used += bytes;
    return memset(memory, 0, bytes);
}

char *arena_format(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);

    char *string = arena_new(arena, size, 1);
    va_start(arguments, format);
    vsnprintf(string, size, format, arguments);
    va_end(arguments);
    return string;
}

void arena_release(Arena *arena)
{
    while (arena->newest) {
        struct ArenaChunk *older = arena->newest->older;
        free(arena->newest);
        arena->newest = older;
    }
    arena->used = 0;
}
