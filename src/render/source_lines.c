#include "vmstats/render/source_lines.h"
#include "vmstats/vm/recorder.h"

#include "vmstats/input/input.h"

enum { LONGEST_SHOWN = 200, LARGEST_SOURCE = 16 << 20 };

/* A dump may name any file, so only what looks like source is ever opened. */
static bool is_source_file(const Registry *registry, const char *path)
{
    bool is_source = false;
    for (size_t i = 0; i < registry->count; i++) {
        const Recorder *recorder = registry->items[i]->recorder;
        is_source |= recorder && glob_matches_any(recorder->sources, path);
    }
    struct stat status;
    return is_source && lstat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           status.st_size <= LARGEST_SOURCE;
}

static Text line_of(Text source, uint64_t number)
{
    for (uint64_t at = 1; at < number && source.size; at++)
        text_take_field(&source, '\n');
    return text_trim(text_take_field(&source, '\n'));
}

static Text last_word(Text text)
{
    while (text.size && !is_word_char(text.at[text.size - 1]))
        text.size--;
    const char *start = text_end(text);
    while (start > text.at && is_word_char(start[-1]))
        start--;
    return text_between(start, text_end(text));
}

/* The file may have been edited since, which shows if the line lacks what the row works on. */
static bool may_be_line_of(const Row *row, Text line, Arena *arena)
{
    Text operand = row ? row_field(row, "operand") : (Text){0};
    return !operand.size || text_find(line, arena_copy(arena, last_word(operand)));
}

/* The files at hand are taken to be the last run's, so a place that it lacks is not in them. */
static bool is_of_last_run(const Finding *finding, size_t run_count)
{
    const Row *row = finding->cited;
    if (run_count == 1)
        return true;
    if (finding->run + 1 != run_count || !row || !row->place.file)
        return finding->run + 1 == run_count;
    for (size_t column = 0; column < row->table->column_count; column++) {
        if (cell_number(&row_cells(row, column)[row->table->section->run_count - 1]) > 0)
            return true;
    }
    return false;
}

void findings_add_source_lines(Report *report, const Registry *registry, const char *root)
{
    for (size_t i = 0; i < report->findings.count; i++) {
        Finding *finding = &report->findings.items[i];
        const Location *place = &finding->place;
        if (!place->file || !place->line || !is_of_last_run(finding, report->runs.count))
            continue;
        Buffer path = {0};
        Buffer source = {0};
        Error error = {0};
        if (file_path_add(&path, text_of(place->file), root) &&
            is_source_file(registry, path.bytes) &&
            file_read_text(path.bytes, LARGEST_SOURCE, &source, &error)) {
            Text line = line_of(buffer_text(&source), place->line);
            if (line.size && line.size <= LONGEST_SHOWN &&
                may_be_line_of(finding->cited, line, &report->arena)) {
                Buffer spaced = {0};
                buffer_add_replacing(&spaced, line, "\t", " ");
                finding->source_line = arena_copy_printable(&report->arena, buffer_text(&spaced));
                buffer_release(&spaced);
            }
        }
        buffer_release(&source);
        buffer_release(&path);
    }
}
