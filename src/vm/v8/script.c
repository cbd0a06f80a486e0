/* Finds where the lines of a script start. */
#include "script.h"

#include "dump.h"
#include "vmstats/vm/recorder.h"

#include <sys/stat.h>

enum { LARGEST_SCRIPT = 256 << 20 };

/* The text is UTF-8, and starts at `offset`. Returns the offset of its end. */
static uint64_t find_lines(Script *script, Text text, uint32_t offset)
{
    script->line_starts.count = 0;
    *LIST_APPEND(script->line_starts) = 0;
    for (size_t i = 0; i < text.size; i++) {
        unsigned char byte = (unsigned char)text.at[i];
        bool starts_character = (byte & 0xc0) != 0x80;
        bool needs_two_units = byte >= 0xf0;
        offset += (uint32_t)starts_character + (uint32_t)needs_two_units;
        if (byte == '\n')
            *LIST_APPEND(script->line_starts) = offset;
    }
    return offset;
}

void script_set_text(Script *script, Text escaped)
{
    Buffer text = {0};
    v8_add_unescaped(&text, escaped);
    find_lines(script, buffer_text(&text), 0);
    buffer_release(&text);
}

/* Node blanks out TypeScript's types, which moves nothing, and then adds a comment. */
static bool has_length(const Script *script, uint64_t length)
{
    return !script->length || script->length == length ||
           script->length == length + strlen("\n\n//# sourceURL=") + strlen(script->path);
}

/* A transpiler or a test runner may hand V8 another text under the file's name. Length tells. */
static bool is_what_was_compiled(Script *script, const char *path, bool needs_lines)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    if (!needs_lines && has_length(script, (uint64_t)status.st_size))
        return true;
    Buffer text = {0};
    Error error = {0};
    Script on_disk = {0};
    bool is_read = file_read_text(path, LARGEST_SCRIPT, &text, &error);
    uint64_t length = find_lines(&on_disk, buffer_text(&text), 0);

    /* require() keeps a byte order mark, which reading has dropped. */
    if (text.size < (uint64_t)status.st_size && script->length == length + 1)
        length = find_lines(&on_disk, buffer_text(&text), 1);
    bool is_same = is_read && has_length(script, length);
    script->is_rewritten = is_read && !is_same;
    if (is_same && needs_lines) {
        script->line_starts = on_disk.line_starts;
        on_disk = (Script){0};
    }
    script_release(&on_disk);
    buffer_release(&text);
    return is_same;
}

FileId script_declare(Script *script, Reader *reader, bool needs_lines)
{
    if (script->is_declared)
        return script->id;
    script->is_declared = true;
    script->id = reader_source_file(reader, text_of(script->path));
    needs_lines = needs_lines && !script->line_starts.count;
    Text log = text_of(reader->position.file ? reader->position.file : "");
    Buffer kept = {0};
    buffer_format(&kept, "%.*s" KEPT_LINE_ENDS,
                  TEXT_ARGS(text_between(log.at, file_base_name(log).at)));
    Buffer path = {0};
    if (script->id != NO_FILE && file_path_add(&path, text_of(script->path), reader->root)) {
        buffer_add(&kept, buffer_text(&path));
        if (!is_what_was_compiled(script, kept.bytes, needs_lines) &&
            !is_what_was_compiled(script, buffer_string(&path), needs_lines))
            reader_profile(reader)->places.files.items[script->id].path = NULL;
    }
    buffer_release(&kept);
    buffer_release(&path);
    return script->id;
}

Position script_position(const Script *script, uint64_t offset)
{
    size_t low = 0;
    for (size_t high = script->line_starts.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (script->line_starts.items[middle] <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == 0)
        return (Position){0};
    return (Position){(uint32_t)low, (uint32_t)(offset - script->line_starts.items[low - 1] + 1)};
}

void script_release(Script *script)
{
    free(script->path);
    free(script->line_starts.items);
}
