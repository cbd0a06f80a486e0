/* The names of inputs. */
#include "vmstats/input/input.h"

#include <dirent.h>

static bool list_but(const char *skipped, Arena *arena, const char *path, Strings *names)
{
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (!glob_matches_any(skipped, entry->d_name))
            *LIST_APPEND(*names) = arena_copy(arena, text_of(entry->d_name));
    }
    closedir(folder);
    return true;
}

bool folder_list(Arena *arena, const char *path, Strings *names)
{
    return list_but(".*", arena, path, names);
}

bool folder_list_all(Arena *arena, const char *path, Strings *names)
{
    return list_but(".|..", arena, path, names);
}

Text path_common_folders(Text a, Text b)
{
    Text common = {a.at, 0};
    for (size_t i = 0; i < a.size && i < b.size && a.at[i] == b.at[i]; i++)
        common.size = a.at[i] == '/' ? i + 1 : common.size;
    return common;
}

Text without_extensions(Text name)
{
    static const char *const extensions[] = {".gz",     ".zst",       ".xz",        ".bz2", ".zip",
                                             ".tgz",    ".tar",       ".json",      ".txt", ".log",
                                             ".folded", ".collapsed", ".cpuprofile"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        if (name.size > strlen(extensions[i]))
            text_take_suffix(&name, extensions[i]);
    }
    return name;
}
