/* Allocation. Nothing here returns NULL: running out of memory ends the process with status 2. */
#ifndef VMSTATS_BASE_MEMORY_H
#define VMSTATS_BASE_MEMORY_H

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))

/* The caller frees these with free(). memory_new() zeroes. */
void *memory_new(size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_resize(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));

/* Returns a copy for the caller to free, or NULL for NULL. */
char *memory_copy_string(const char *string);

/* Returns what another library allocated, once it is known not to be NULL. */
void *memory_require(void *allocated) __attribute__((returns_nonnull));

/* For another library's own report that memory ran out. */
_Noreturn void memory_exhausted(void);

/* Makes jansson and cmark allocate as above, where one would lose members and the other abort. */
void memory_serve_libraries(void);

/* A growing array, empty when zeroed. The owner frees `items`. */
#define LIST(Type)                                                                                 \
    struct {                                                                                       \
        Type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

typedef LIST(const char *) Strings;

/* Adds a zeroed item and gives its address. Earlier addresses become invalid. */
#define LIST_APPEND(list)                                                                          \
    ((list).items =                                                                                \
         list_extend((list).items, (list).count, &(list).capacity, sizeof *(list).items),          \
     &(list).items[(list).count++])

/* The address after the last item. Adding even 0 to the NULL of an empty list is undefined. */
#define LIST_END(list) ((list).count ? (list).items + (list).count : (list).items)

#define LIST_SORT(list, compare)                                                                   \
    list_sort((list).items, (list).count, sizeof *(list).items, compare)

void *list_grow(void *items, size_t *capacity, size_t size) __attribute__((returns_nonnull));

static inline void *list_extend(void *items, size_t count, size_t *capacity, size_t size)
{
    if (count == *capacity)
        items = list_grow(items, capacity, size);
    memset((char *)items + count * size, 0, size);
    return items;
}

void list_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

void strings_sort(Strings *strings);
void doubles_sort(double *values, size_t count);

/* -1, 0 or 1, for comparison functions. */
#define ORDER_OF(a, b) (((a) > (b)) - ((a) < (b)))

/* Many small allocations that end together. Empty when zeroed. */
typedef struct {
    struct ArenaChunk *newest;
    size_t used;
} Arena;

/* The results are zeroed, aligned for any scalar, and live until arena_release(). */
void *arena_new(Arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
void arena_release(Arena *arena);

#endif
