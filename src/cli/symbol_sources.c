/* Reads what --symbols names, and gives each run the names that are meant for it. */
#include "symbol_sources.h"

#include "options.h"
#include "vmstats/input/input.h"

#include <unistd.h>

static void add_file(const char *path, CSource *source, size_t *bytes_read, Error *error)
{
    Buffer text = {0};
    if (file_read_text(path, C_SOURCE_LIMIT, &text, error)) {
        *bytes_read += text.size;
        if (*bytes_read > C_SOURCE_LIMIT)
            error_set(error,
                      "%s: passes the limit of 16 MiB of C; name only the files with the defines",
                      path);
        else
            c_source_add(source, buffer_text(&text));
    }
    buffer_release(&text);
}

/* The files that a path stands for: none, itself, or those of a tree. The caller frees `items`. */
static Strings files_of(const Resolver *resolver, const char *path, Arena *arena)
{
    Strings files = {0};
    struct stat status;
    if (stat(path, &status) != 0)
        return files;
    if (!S_ISDIR(status.st_mode))
        *LIST_APPEND(files) = path;
    const char *slash = text_ends(text_of(path), "/") ? "" : "/";
    for (const char *const *name = resolver->tree_files; S_ISDIR(status.st_mode) && *name; name++) {
        const char *file = arena_format(arena, "%s%s%s", path, slash, *name);
        if (access(file, F_OK) == 0)
            *LIST_APPEND(files) = file;
    }
    return files;
}

static void read_source(const Resolver *resolver, const char *path, Buffer *names, Error *error)
{
    CSource source = {0};
    Strings files = files_of(resolver, path, &source.arena);
    size_t bytes_read = 0;
    for (size_t i = 0; i < files.count && !error->failed; i++)
        add_file(files.items[i], &source, &bytes_read, error);
    c_source_evaluate(&source);
    resolver->from_source(resolver, &source, names);
    c_source_release(&source);
    free(files.items);
}

static bool load_one(const Resolver *resolver, const char *source, Buffer *names, Buffer *origin,
                     Error *error)
{
    bool exists = access(source, F_OK) == 0;
    if (exists)
        read_source(resolver, source, names, error);
    if (names->size) {
        buffer_add_printable(origin, text_of(source), "");
        return !error->failed;
    }
    /* A folder of dumps may well be called 3.13 too. */
    Buffer versions = {0};
    for (const BuiltInSymbols *built_in = resolver->built_in; built_in->version; built_in++) {
        buffer_format(&versions, "%s%s", versions.size ? ", " : "", built_in->version);
        if (strcmp(source, built_in->version) == 0) {
            buffer_add_string(names, built_in->text);
            buffer_format(origin, "built-in %s", source);
        }
    }
    if (names->size == 0 && exists && resolver->tree_files[0])
        error_set(error,
                  "%s: has no %s defines; give --symbols the top of a source tree, or its %s",
                  source, resolver->wanted, resolver->tree_files[0]);
    else if (names->size == 0 && exists)
        error_set(error, "%s: has no %s defines; give --symbols the C file that has them", source,
                  resolver->wanted);
    else if (names->size == 0 && versions.size == 0)
        error_set(error, "%s: no such file; give --symbols a C file", source);
    else if (names->size == 0)
        error_set(error,
                  "%s: no such path or built-in version; give --symbols a source tree, a C "
                  "file, or one of %s",
                  source, buffer_string(&versions));
    buffer_release(&versions);
    return !error->failed;
}

/* An argument belongs to each VM that finds names in it, and is a mistake only if none does. */
static void load_argument(SymbolSources *sources, const Registry *registry, const char *argument,
                          Error *error)
{
    Text label;
    const char *path = split_label(argument, &label);
    size_t count_before = sources->count;
    Error refusal = {0};
    for (size_t i = 0; i < registry->count; i++) {
        const Vm *vm = registry->items[i];
        Buffer names = {0};
        Buffer origin = {0};
        Error own = {0};
        if (vm->resolver && load_one(vm->resolver, path, &names, &origin, &own))
            *LIST_APPEND(*sources) =
                (SymbolSource){vm, label, path, buffer_detach(&origin), buffer_detach(&names)};
        else if (own.failed)
            error_set(&refusal, "%s", own.text);
        buffer_release(&names);
        buffer_release(&origin);
    }
    error_set(&refusal, "--symbols %s: no chosen VM has numbers to name; leave it out", argument);
    if (sources->count == count_before)
        error_set(error, "%s", refusal.text);
}

bool symbol_sources_load(SymbolSources *sources, const Registry *registry, const Strings *arguments,
                         Error *error)
{
    for (size_t i = arguments->count; i > 0 && !error->failed; i--)
        load_argument(sources, registry, arguments->items[i - 1], error);
    return !error->failed;
}

static Symbols join(const SymbolSources *sources, const Vm *vm, const char *label, bool needs_label)
{
    Buffer text = {0};
    Buffer origin = {0};
    for (size_t i = 0; i < sources->count; i++) {
        const SymbolSource *source = &sources->items[i];
        if (source->vm != vm || (source->label.size ? !text_is(source->label, label) : needs_label))
            continue;
        buffer_format(&origin, "%s%s", origin.size ? ", then " : "", source->origin);
        buffer_add_string(&text, source->names);
    }
    if (origin.size == 0)
        return (Symbols){0};
    return (Symbols){SYMBOLS_GIVEN, buffer_detach(&origin), buffer_detach(&text), false};
}

Symbols symbol_sources_join(const SymbolSources *sources, const Vm *vm, const char *label)
{
    return join(sources, vm, label, false);
}

void symbol_sources_resolve(const SymbolSources *sources, const Registry *registry, Run *run)
{
    for (size_t i = 0; i < registry->count; i++) {
        const Vm *vm = registry->items[i];
        if (!vm->resolver || !repetition_find(run->total, vm->schema->id))
            continue;
        /* A saved run's numbers are those of the source that it was saved with. */
        VmData *data = repetition_data(run->total, vm->schema->id);
        Symbols given = join(sources, vm, run->label, data->symbols.rank == SYMBOLS_GIVEN);
        vm->resolver->resolve(data, &given);
        symbols_release(&given);
    }
}

void symbol_sources_find_uses(const SymbolSources *sources, const Vm *vm, const char *constant,
                              Arena *arena, ConstantUses *uses, Error *error)
{
    for (size_t i = 0; i < sources->count; i++) {
        if (sources->items[i].vm != vm)
            continue;
        Strings files = files_of(vm->resolver, sources->items[i].path, arena);
        for (size_t at = 0; at < files.count; at++) {
            Buffer text = {0};
            if (file_read_text(files.items[at], C_SOURCE_LIMIT, &text, error))
                c_find_uses(buffer_text(&text),
                            arena_copy_printable(arena, text_of(files.items[at])), constant, arena,
                            uses);
            buffer_release(&text);
        }
        free(files.items);
    }
}

void symbol_sources_release(SymbolSources *sources)
{
    for (size_t i = 0; i < sources->count; i++) {
        free(sources->items[i].origin);
        free(sources->items[i].names);
    }
    free(sources->items);
    *sources = (SymbolSources){0};
}
