/* What --symbols names: a source tree, a C file or a built-in version. */
#include "plan.h"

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

static void read_source(const Resolver *resolver, const char *path, bool is_tree, Buffer *names,
                        Error *error)
{
    CSource source = {0};
    Buffer file = {0};
    size_t bytes_read = 0;
    if (!is_tree)
        add_file(path, &source, &bytes_read, error);
    for (const char *const *name = resolver->tree_files; is_tree && *name && !error->failed;
         name++) {
        buffer_truncate(&file, 0);
        buffer_format(&file, "%s/%s", path, *name);
        if (access(file.bytes, F_OK) == 0)
            add_file(file.bytes, &source, &bytes_read, error);
    }
    c_source_evaluate(&source);
    resolver->from_source(&source, names);
    c_source_release(&source);
    buffer_release(&file);
}

static bool load_one(const Resolver *resolver, const char *source, Buffer *names, Buffer *origin,
                     Error *error)
{
    struct stat status;
    bool exists = stat(source, &status) == 0;
    if (exists)
        read_source(resolver, source, S_ISDIR(status.st_mode), names, error);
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
    if (names->size == 0 && exists)
        error_set(error,
                  "%s: has no %s defines; give --symbols the top of a source tree, or its %s",
                  source, resolver->wanted, resolver->tree_files[0]);
    else if (names->size == 0)
        error_set(error,
                  "%s: no such path or built-in version; give --symbols a source tree, a C "
                  "file, or one of %s",
                  source, buffer_string(&versions));
    buffer_release(&versions);
    return !error->failed;
}

bool symbols_load(const Resolver *resolver, const Strings *arguments, const char *label,
                  Symbols *symbols, Error *error)
{
    Buffer text = {0};
    Buffer origin = {0};
    for (size_t i = arguments->count; i > 0 && !error->failed; i--) {
        Text own_label;
        const char *source = split_label(arguments->items[i - 1], &own_label);
        if (own_label.size && !text_is(own_label, label))
            continue;
        Buffer names = {0};
        buffer_add_string(&origin, origin.size ? ", then " : "");
        load_one(resolver, source, &names, &origin, error);
        buffer_add(&text, buffer_text(&names));
        buffer_release(&names);
    }
    if (text.size)
        *symbols = (Symbols){SYMBOLS_GIVEN, buffer_detach(&origin), buffer_detach(&text), false};
    buffer_release(&text);
    buffer_release(&origin);
    return !error->failed;
}
