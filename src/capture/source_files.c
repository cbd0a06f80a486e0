/* Reads a recorded run's source files, for the hashes that later tell what changed. */
#include "source_files.h"

#include "vmstats/capture/folders.h"
#include "vmstats/input/input.h"
#include "vmstats/model/fingerprint.h"
#include "vmstats/profile/time.h"
#include "vmstats/vm/recorder.h"

enum { LARGEST_SOURCE = 32 << 20 };

/* The VM's own files change only with the VM, and would be most of a saved run. */
static bool read_source(const SourceFile *file, const char *root, Buffer *text)
{
    Buffer path = {0};
    Error error = {0};
    struct stat status;
    bool is_read = file->path && file_origin(text_of(file->name)) != ORIGIN_RUNTIME &&
                   file_path_add(&path, text_of(file->path), root) &&
                   stat(path.bytes, &status) == 0 && S_ISREG(status.st_mode) &&
                   file_read_text(path.bytes, LARGEST_SOURCE, text, &error);
    buffer_release(&path);
    return is_read;
}

void sources_fingerprint(Places *places, const char *root)
{
    LineNumbers *ends = memory_new(places->files.count, sizeof *ends);
    Buffer text = {0};
    for (FileId file = 0; file < places->files.count; file++) {
        buffer_truncate(&text, 0);
        if (!read_source(&places->files.items[file], root, &text))
            continue;
        fingerprint_file(places, file, buffer_text(&text));
        ends[file] = fingerprint_block_ends(buffer_text(&text));
    }
    for (Function *function = places->functions.items; function < LIST_END(places->functions);
         function++) {
        if (function->file != NO_FILE && !function->last_line &&
            function->first_line < ends[function->file].count)
            function->last_line = ends[function->file].items[function->first_line];
    }
    for (size_t file = 0; file < places->files.count; file++)
        free(ends[file].items);
    free(ends);
    buffer_release(&text);
}

bool sources_keep_fingerprints(const Places *places, const char *dump, Error *error)
{
    Buffer text = {0};
    if (file_read_text(dump, LARGEST_SOURCE, &text, error)) {
        time_dump_add_sources(&text, places);
        file_replace(dump, text.bytes, error);
    }
    buffer_release(&text);
    return !error->failed;
}

bool sources_keep_line_ends(const Places *places, const char *root, const char *folder,
                            Error *error)
{
    Buffer text = {0};
    Buffer path = {0};
    for (const SourceFile *file = places->files.items;
         file < LIST_END(places->files) && !error->failed; file++) {
        buffer_truncate(&text, 0);
        buffer_truncate(&path, 0);
        buffer_format(&path, "%s/" KEPT_LINE_ENDS, folder);
        if (!read_source(file, root, &text) || !file_path_add(&path, text_of(file->path), root) ||
            strstr(file->path, "../"))
            continue;
        /* Bytes beyond ASCII stay, since offsets count characters. */
        for (char *at = text.bytes; at < text.bytes + text.size; at++) {
            if ((unsigned char)*at < 0x80 && *at != '\n' && *at != '\r')
                *at = ' ';
        }
        file_replace(path.bytes, buffer_string(&text), error);
    }
    buffer_release(&text);
    buffer_release(&path);
    return !error->failed;
}
