/* A place's file is looked for in the current folder. If it is not there, the run was made in
 * another, or its VM prints no folders, and so the whole repository is searched. */
#include "repository.h"

#include <dirent.h>
#include <sys/stat.h>

static bool exists(Repository *repository, const char *folder, const char *name)
{
    struct stat status;
    return lstat(arena_format(&repository->arena, "%s/%s", folder, name), &status) == 0;
}

/* The top is the workspace, unless the repository was checked out in a folder below that. */
Repository repository_at(const char *folder, const char *workspace)
{
    Repository repository = {.folder = folder ? folder : "", .top = workspace ? workspace : folder};
    if (!folder ||
        (workspace && (!path_below(workspace, folder) || exists(&repository, workspace, ".git"))))
        return repository;
    Text above = text_of(folder);
    for (Text name; above.size > (workspace ? strlen(workspace) : 0);
         text_split_last(above, "/", &above, &name)) {
        const char *top = arena_copy(&repository.arena, above);
        if (exists(&repository, top, ".git")) {
            repository.top = top;
            break;
        }
    }
    return repository;
}

static void list_files(Repository *repository)
{
    Strings folders = {0};
    *LIST_APPEND(folders) = repository->top;
    while (folders.count) {
        const char *folder = folders.items[--folders.count];
        DIR *listing = opendir(folder);
        for (const struct dirent *entry; listing && (entry = readdir(listing));) {
            const char *path = arena_format(&repository->arena, "%s/%s", folder, entry->d_name);
            const char *name = path_below(repository->top, path);
            if (entry->d_name[0] == '.' || file_origin(text_of(name)) != ORIGIN_OWN)
                continue;
            if (entry->d_type == DT_DIR)
                *LIST_APPEND(folders) = path;
            else
                *LIST_APPEND(repository->files) = name;
        }
        if (listing)
            closedir(listing);
    }
    free(folders.items);
    repository->is_listed = true;
}

/* The size of the shorter path if the longer ends with it, or else 0. */
static size_t shared_end(Text a, Text b)
{
    Text longer = a.size > b.size ? a : b;
    Text shorter = a.size > b.size ? b : a;
    return text_take_suffix(&longer, shorter.at) && (!longer.size || text_ends(longer, "/"))
               ? shorter.size
               : 0;
}

/* Returns NULL if no file fits, or several fit equally well. */
static const char *search(Repository *repository, const char *name)
{
    if (!repository->is_listed)
        list_files(repository);
    const char *found = NULL;
    size_t longest = 0;
    for (size_t i = 0; i < repository->files.count; i++) {
        const char *file = repository->files.items[i];
        if (strcmp(file, name) == 0)
            return file;
        size_t size = shared_end(text_of(file), text_of(name));
        if (size && size >= longest)
            found = size > longest ? file : NULL;
        longest = size > longest ? size : longest;
    }
    return found;
}

const char *repository_file(Repository *repository, const Location *place)
{
    if (place->origin != ORIGIN_OWN)
        return NULL;
    if (!repository->top)
        return place->file;
    Buffer path = {0};
    bool is_file = file_path_add(&path, text_of(place->file), repository->folder);
    const char *name = path_below(repository->top, buffer_move_to(&path, &repository->arena));
    if (name && exists(repository, repository->top, name))
        return name;

    const char *found = search(repository, place->file);
    if (found || !is_file || exists(repository, repository->top, ".git"))
        return found;
    /* A job that only compares saved runs may have no checkout. */
    return name || path_is_absolute(text_of(place->file)) ? name : place->file;
}

void repository_release(Repository *repository)
{
    free(repository->files.items);
    arena_release(&repository->arena);
}
