/* Takes the paths below an input apart. */
#include "paths.h"

Levels path_levels(Text path, size_t wanted, CountWrappers *count_wrappers, const void *context)
{
    Levels levels = {0};
    Text passed = {path.at, 0};
    for (size_t wrappers = 0; path.size && levels.count < wanted;) {
        count_wrappers(context, passed, levels.count, &wrappers);
        Text name = text_take_field(&path, '/');
        passed = text_between(passed.at, text_end(name));
        if (wrappers)
            wrappers--;
        else
            levels.items[levels.count++] = name;
    }
    return levels;
}

size_t path_depth(Text path)
{
    size_t depth = 0;
    for (; path.size; depth++)
        text_take_field(&path, '/');
    return depth;
}

Text path_take_last(Text *path)
{
    Text last = *path;
    if (!text_split_last(*path, "/", path, &last))
        path->size = 0;
    return last;
}
