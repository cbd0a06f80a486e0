/* The names of inputs, as text. */
#include "vmstats/input/input.h"

Text path_common_folders(Text a, Text b)
{
    Text common = {a.at, 0};
    for (size_t i = 0; i < a.size && i < b.size && a.at[i] == b.at[i]; i++)
        common.size = a.at[i] == '/' ? i + 1 : common.size;
    return common;
}

Text without_extensions(Text name)
{
    static const char *const extensions[] = {".gz",  ".zst", ".xz",   ".bz2", ".zip",
                                             ".tgz", ".tar", ".json", ".txt", ".log"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        if (name.size > strlen(extensions[i]))
            text_take_suffix(&name, extensions[i]);
    }
    return name;
}
