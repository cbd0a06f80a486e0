/* A map is a table of names, with a value for each name's number. */
#include "vmstats/base/map.h"

void *map_get(Map *map, Text key, size_t size)
{
    size_t number = names_intern(&map->keys, key);
    if (number == map->values.count)
        *LIST_APPEND(map->values) = arena_new(&map->keys.arena, 1, size);
    return map->values.items[number];
}

void *map_find(const Map *map, Text key)
{
    size_t number = names_find(&map->keys, key);
    return number == NAME_ABSENT ? NULL : map->values.items[number];
}

void map_release(Map *map)
{
    names_release(&map->keys);
    free((void *)map->values.items);
    *map = (Map){0};
}
