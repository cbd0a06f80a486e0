/* A search tree of the code that is alive, with a cache before it. */
#include "code_map.h"

#include <search.h>

/* Overlapping code compares as equal. That is an order, as no two entries of the tree overlap. */
static int compare_extents(const void *first, const void *second)
{
    const Code *a = first;
    const Code *b = second;
    if (a->start < b->start)
        return b->start - a->start < a->size ? 0 : -1;
    return a->start - b->start < b->size ? 0 : 1;
}

static Code *find_overlap(const CodeMap *map, Code extent)
{
    Code *const *node = (Code *const *)tfind(&extent, &map->tree, compare_extents);
    return node ? *node : NULL;
}

static void evict(CodeMap *map, Code *code)
{
    tdelete(code, &map->tree, compare_extents);
    positions_free(code->positions);
    *code = (Code){.start = code->start};
    *LIST_APPEND(map->evicted) = code;
}

void code_map_add(CodeMap *map, Code code)
{
    Code *added = map->evicted.count ? map->evicted.items[--map->evicted.count]
                                     : arena_new(&map->arena, 1, sizeof *added);
    *added = code;
    map->changes++;
    added->size = code.size ? code.size : 1;
    for (;;) {
        Code *found = *(Code **)memory_require(tsearch(added, &map->tree, compare_extents));
        if (found == added)
            return;
        evict(map, found);
    }
}

Code *code_map_find(CodeMap *map, uint64_t address)
{
    Code **recent = &map->recent[address * 0x9e3779b97f4a7c15U >> (64 - CODE_CACHE_BITS)];
    Code wanted = {.start = address, .size = 1};
    if (!*recent || compare_extents(&wanted, *recent) != 0)
        *recent = find_overlap(map, wanted);
    return *recent;
}

Code *code_map_find_start(CodeMap *map, uint64_t start)
{
    Code *code = code_map_find(map, start);
    return code && code->start == start ? code : NULL;
}

bool code_map_move(CodeMap *map, uint64_t from, uint64_t to)
{
    Code *code = find_overlap(map, (Code){.start = from, .size = 1});
    if (!code || code->start != from)
        return false;
    Code moved = *code;
    moved.start = to;
    code->positions = NULL;
    evict(map, code);
    code_map_add(map, moved);
    return true;
}

void code_map_release(CodeMap *map)
{
    while (map->tree)
        evict(map, *(Code **)map->tree);
    arena_release(&map->arena);
    free((void *)map->evicted.items);
    *map = (CodeMap){0};
}
