/* Lists the source files below a folder, and picks the one that declares a class. */
#include "source_tree.h"

#include "vmstats/input/input.h"
#include "vmstats/model/file_names.h"

#include <dirent.h>
#include <sys/stat.h>

/* The command may have run in a folder as large as /. */
enum { ENTRY_LIMIT = 300000 };

/* Any file may hold a class that has no package, but reading them all is only worth it for few. */
enum { FEW_FILES = 1000 };

enum { LARGEST_SOURCE = 32 << 20 };

static bool is_folder(const struct dirent *entry, const char *path)
{
    struct stat status;
    return entry->d_type == DT_DIR ||
           (entry->d_type == DT_UNKNOWN && lstat(path, &status) == 0 && S_ISDIR(status.st_mode));
}

typedef LIST(Outline *) Outlines;

static void index_files(SourceTree *sources)
{
    for (Outline *file = sources->files.items; file < LIST_END(sources->files); file++) {
        Text name = file_base_name(text_of(file->path));
        Text folder = file_base_name(text_between(file->path, name.at - 1));
        /* The last is the folder of a class without a package. */
        const Text keys[] = {text_take_field(&name, '.'), folder, text_of("")};
        for (size_t i = 0; i < COUNT_OF(keys) - (sources->files.count > FEW_FILES); i++)
            *LIST_APPEND(*(Outlines *)map_get(&sources->by_name, keys[i], sizeof(Outlines))) = file;
    }
}

/* Breadth first, so that the limit spares what is near. Links to folders are not followed. */
void source_tree_init(SourceTree *sources, const char *root)
{
    *sources = (SourceTree){.root = root};
    Strings folders = {0};
    Buffer path = {0};
    *LIST_APPEND(folders) = root;
    for (size_t i = 0, entries = 0; i < folders.count && entries < ENTRY_LIMIT; i++) {
        DIR *folder = opendir(folders.items[i]);
        for (const struct dirent *entry; folder && (entry = readdir(folder)); entries++) {
            if (entry->d_name[0] == '.' || strcmp(entry->d_name, "node_modules") == 0)
                continue;
            buffer_truncate(&path, 0);
            buffer_format(&path, "%s/%s", folders.items[i], entry->d_name);
            if (is_folder(entry, path.bytes))
                *LIST_APPEND(folders) = arena_copy(&sources->arena, buffer_text(&path));
            else if (entry->d_type != DT_FIFO &&
                     glob_matches_any("*.java|*.kt|*.scala|*.groovy", entry->d_name))
                LIST_APPEND(sources->files)->path = arena_copy(&sources->arena, buffer_text(&path));
        }
        if (folder)
            closedir(folder);
    }
    buffer_release(&path);
    free(folders.items);
    index_files(sources);
}

void source_tree_set_class_path(SourceTree *sources, Text class_path)
{
    map_release(&sources->by_class);
    sources->class_path.count = 0;
    while (class_path.size) {
        Buffer path = {0};
        file_path_add(&path, text_take_field(&class_path, ':'), sources->root);
        buffer_add_string(&path, "/");
        *LIST_APPEND(sources->class_path) = buffer_move_to(&path, &sources->arena);
    }
}

/* The most folders with which both the path and an entry of the class path start. */
static size_t nearness(const SourceTree *sources, const char *path)
{
    size_t most = 0;
    for (size_t i = 0; i < sources->class_path.count; i++) {
        size_t shared = 0;
        for (size_t at = 0; path[at] && path[at] == sources->class_path.items[i][at]; at++)
            shared += path[at] == '/';
        most = shared > most ? shared : most;
    }
    return most;
}

static bool is_better(const SourceTree *sources, const char *path, const char *other)
{
    int order = ORDER_OF(nearness(sources, other), nearness(sources, path));
    order = order ? order : ORDER_OF(strlen(path), strlen(other));
    return (order ? order : strcmp(path, other)) < 0;
}

typedef struct {
    Text package, type;
    const char *folder; /* how the package's folder ends, as in "/org/json/" */
} Wanted;

static bool declares(SourceTree *sources, Outline *file, const Wanted *wanted)
{
    Text name = file_base_name(text_of(file->path));
    bool is_in_folder = text_ends(text_between(file->path, name.at), wanted->folder);
    Text rest = wanted->type;
    Text stem = text_take_field(&name, '.');
    /* Kotlin puts the functions of Cart.kt into a class CartKt. */
    bool is_named_so =
        text_same(stem, rest) || (text_take_suffix(&rest, "Kt") && text_same(stem, rest));
    if (!is_named_so && !(wanted->package.size ? is_in_folder : sources->files.count <= FEW_FILES))
        return false;
    if (!file->package) {
        Buffer text = {0};
        file_read_text(file->path, LARGEST_SOURCE, &text, &(Error){0});
        outline_read(file, buffer_text(&text), &sources->arena);
        buffer_release(&text);
    }
    bool has_type = is_named_so;
    for (size_t i = 0; i < file->types.count; i++)
        has_type |= text_is(wanted->type, file->types.items[i]);
    return has_type && text_is(wanted->package, file->package);
}

const Outline *source_tree_find(SourceTree *sources, Text class_name)
{
    typedef struct {
        const Outline *file;
        bool was_sought;
    } Found;
    Text outermost = text_take_field(&class_name, '$');
    Found *found = map_get(&sources->by_class, outermost, sizeof *found);
    if (found->was_sought)
        return found->file;
    found->was_sought = true;
    Wanted wanted = {.package = text_of(""), .type = outermost};
    text_split_last(outermost, ".", &wanted.package, &wanted.type);
    Buffer folder = {0};
    buffer_add_string(&folder, "/");
    buffer_add_replacing(&folder, wanted.package, ".", "/");
    buffer_add_string(&folder, "/");
    wanted.folder = folder.bytes;
    Text kotlin = wanted.type;
    text_take_suffix(&kotlin, "Kt");
    const Text keys[] = {wanted.type, kotlin,
                         file_base_name((Text){folder.bytes, folder.size - 1})};
    for (size_t key = 0; key < COUNT_OF(keys); key++) {
        const Outlines *files = map_find(&sources->by_name, keys[key]);
        for (size_t i = 0; files && i < files->count; i++) {
            Outline *file = files->items[i];
            if (declares(sources, file, &wanted) &&
                (!found->file || is_better(sources, file->path, found->file->path)))
                found->file = file;
        }
    }
    buffer_release(&folder);
    return found->file;
}

void source_tree_release(SourceTree *sources)
{
    for (size_t i = 0; i < sources->files.count; i++)
        outline_release(&sources->files.items[i]);
    for (size_t i = 0; i < sources->by_name.values.count; i++)
        free(((Outlines *)sources->by_name.values.items[i])->items);
    map_release(&sources->by_name);
    free(sources->files.items);
    free(sources->class_path.items);
    map_release(&sources->by_class);
    arena_release(&sources->arena);
}
