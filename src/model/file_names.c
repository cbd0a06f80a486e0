/* Turns the paths that VMs print into names that hold on any machine. */
#include "vmstats/model/file_names.h"

void file_name_add(Buffer *into, Text path, const char *root)
{
    text_take(&path, "file://");
    Text inside = path;
    if (root && text_take(&inside, root) && text_take(&inside, "/"))
        path = inside;
    text_take(&path, "./");
    buffer_add(into, path);
}

Origin file_origin(Text name)
{
    if (text_find(name, "node_modules/") || text_find(name, "site-packages/") ||
        text_find(name, "/gems/"))
        return ORIGIN_LIBRARY;
    return text_starts(name, "node:") || text_starts(name, "<") || text_starts(name, "/")
               ? ORIGIN_RUNTIME
               : ORIGIN_OWN;
}
