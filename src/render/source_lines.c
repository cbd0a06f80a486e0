/* Reads the source of the findings' places, and checks that it is the source that ran. */
#include "vmstats/render/source_lines.h"

#include "vmstats/input/input.h"
#include "vmstats/model/fingerprint.h"
#include "vmstats/tables/call_tree.h"
#include "vmstats/vm/recorder.h"

enum { LONGEST_SHOWN = 200, MOST_LINES = 400, LARGEST_SOURCE = 16 << 20 };

typedef struct {
    Buffer text;
    LIST(Text) lines;
    Places now;                    /* has one file, with the hashes of the text */
    const SourceFile *first, *ran; /* of the first run and the last; NULL if without hashes */
} SourceText;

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

static const SourceFile *file_as_it_ran(const Run *run, const char *name)
{
    const VmData *time = run->total ? repetition_find(run->total, TIME_VM) : NULL;
    const Places *places = time ? &time->profile.places : NULL;
    size_t number = places ? names_find(&places->file_names, text_of(name)) : NAME_ABSENT;
    return number != NAME_ABSENT && places->files.items[number].line_count
               ? &places->files.items[number]
               : NULL;
}

static void split_and_hash(SourceText *source)
{
    for (Text rest = buffer_text(&source->text); rest.size;)
        *LIST_APPEND(source->lines) = text_trim_end(text_take_field(&rest, '\n'));
    if (source->ran)
        fingerprint_file(&source->now,
                         places_file(&source->now, text_of(source->ran->name), text_of("")),
                         buffer_text(&source->text));
}

static uint16_t hash_of_line(const SourceFile *file, uint64_t line)
{
    return line <= file->line_count ? file->line_hashes[line - 1] : 0;
}

static bool has_lines(const SourceText *source, uint64_t first, uint64_t last)
{
    for (uint64_t line = first; source->ran && line <= last; line++) {
        if (hash_of_line(source->ran, line) != hash_of_line(source->now.files.items, line))
            return false;
    }
    return last <= source->lines.count;
}

static const char *printable_line(Text line, const char *tab, Arena *arena)
{
    Buffer spaced = {0};
    buffer_add_replacing(&spaced, line, "\t", tab);
    const char *copy = arena_copy_printable(arena, buffer_text(&spaced));
    buffer_release(&spaced);
    return copy;
}

static void add_line(Finding *finding, const SourceText *source, Arena *arena)
{
    if (!has_lines(source, finding->place.line, finding->place.line))
        return;
    Text line = text_trim(source->lines.items[finding->place.line - 1]);
    if (line.size && line.size <= LONGEST_SHOWN && may_be_line_of(finding->cited, line, arena))
        finding->source_line = printable_line(line, " ", arena);
}

static void mark_edits(TreeFunction *function, const SourceText *source)
{
    LineDiff diff = line_diff(source->first, source->ran);
    for (uint32_t i = 0; i < function->text_count; i++) {
        uint32_t line = function->text_start + i;
        function->text[i].is_edited =
            hash_of_line(source->ran, line) && !line_diff_partner(&diff, HEAD, line);
    }
    line_diff_release(&diff);
}

/* Of a long function, such as a whole script, only the lines around the finding's are kept. */
static void add_function(const Finding *finding, const SourceText *source, Arena *arena)
{
    const CallTree *tree = finding->cited->table->section->call_tree;
    TreeFunction *function = &tree->functions[finding->function - tree->functions];
    uint64_t line = finding->place.line;
    uint64_t first = function->place.line ? function->place.line : line;
    uint64_t last = function->last_line > line ? function->last_line : line;
    for (size_t i = 0; i < finding->line_count; i++) {
        uint32_t sampled = finding->lines[i].line;
        first = sampled && sampled < first ? sampled : first;
        last = sampled > last ? sampled : last;
    }
    first = line > first + MOST_LINES / 2 ? line - MOST_LINES / 2 : first;
    last = last >= first + MOST_LINES ? first + MOST_LINES - 1 : last;
    if (!has_lines(source, first, last))
        return;
    function->text_start = (uint32_t)first;
    function->text_count = (uint32_t)(last - first + 1);
    function->text = arena_new(arena, function->text_count, sizeof *function->text);
    for (uint32_t i = 0; i < function->text_count; i++) {
        Text rest = source->lines.items[first + i - 1];
        Text start = rest.size ? text_take_width(&rest, LONGEST_SHOWN) : rest;
        function->text[i].text = arena_format(arena, "%s%s", printable_line(start, "    ", arena),
                                              rest.size ? "..." : "");
    }
    if (function->source == SOURCE_CHANGED && source->first && source->ran)
        mark_edits(function, source);
}

void findings_add_source_lines(Report *report, const Registry *registry, const Run *runs,
                               size_t run_count, const char *root)
{
    for (size_t i = 0; i < report->findings.count; i++) {
        Finding *finding = &report->findings.items[i];
        const Location *place = &finding->place;
        if (!place->file || !place->line || !is_of_last_run(finding, report->runs.count))
            continue;
        Buffer path = {0};
        Error error = {0};
        SourceText source = {.first = file_as_it_ran(runs, place->file),
                             .ran = file_as_it_ran(&runs[run_count - 1], place->file)};
        /* A run that was just recorded still knows where a library's file is. */
        const char *file = source.ran && source.ran->path ? source.ran->path : place->file;
        if (file_path_add(&path, text_of(file), root) && is_source_file(registry, path.bytes) &&
            file_read_text(path.bytes, LARGEST_SOURCE, &source.text, &error)) {
            split_and_hash(&source);
            add_line(finding, &source, &report->arena);
            if (finding->function && finding->cited)
                add_function(finding, &source, &report->arena);
        }
        buffer_release(&path);
        buffer_release(&source.text);
        free(source.lines.items);
        places_release(&source.now);
    }
}
