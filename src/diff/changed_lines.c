/* Puts under each finding the lines of its function that differ between the sides. */
#include "sides.h"
#include "trees.h"

#include <unistd.h>

enum { MOST_REMOVED = 5, MOST_ADDED = 7 };

const Places *places_of_run(const Run *run)
{
    static const Places none;
    const VmData *time = repetition_find(run->total, TIME_VM);
    return time ? &time->profile.places : &none;
}

const char *side_path(Diff *diff, size_t side, const SourceFile *file)
{
    Buffer path = {0};
    bool is_file =
        file->path && file_path_add(&path, text_of(file->path), diff->sides[side].folder);
    const char *real = is_file ? path_resolved(&diff->arena, path.bytes) : NULL;
    buffer_release(&path);
    return real;
}

const char *side_file(Diff *diff, size_t side, const Run *run, const char *name)
{
    const Places *places = places_of_run(run);
    for (const SourceFile *file = places->files.items; file < LIST_END(places->files); file++) {
        const char *path = strcmp(file->name, name) == 0 ? side_path(diff, side, file) : NULL;
        if (path)
            return path;
    }
    const char *path = arena_format(&diff->arena, "%s/%s", diff->sides[side].folder, name);
    return access(path, R_OK) == 0 ? path : NULL;
}

LineRange function_lines(const Run *run, const Location *place)
{
    const Places *places = places_of_run(run);
    LineRange lines = {place->line, place->line};
    uint64_t least = UINT64_MAX;
    for (FunctionId id = 0; id < places->functions.count && place->function; id++) {
        const Function *function = &places->functions.items[id];
        const SourceFile *file = places_file_of(places, id);
        if (!file || strcmp(function->name, place->function) != 0 ||
            strcmp(file->name, place->file) != 0 || !function->last_line)
            continue;
        /* Any that holds the line comes first, and of those the innermost. */
        uint64_t distance = place->line < function->first_line ? function->first_line - place->line
                                                               : place->line - function->first_line;
        if (place->line < function->first_line || place->line > function->last_line)
            distance += UINT32_MAX;
        if (distance < least)
            lines = (LineRange){function->first_line, function->last_line};
        least = distance < least ? distance : least;
    }
    return lines;
}

typedef struct {
    char sign;
    uint64_t number;   /* in its own side */
    uint64_t distance; /* from the finding's line */
    Text text;
} PatchLine;

typedef LIST(PatchLine) PatchLines;

/* Reads "12,3" of a hunk's header, where a lone number has a count of 1. */
static void take_range(Text *header, uint64_t *start, uint64_t *count)
{
    *count = 1;
    text_take_number(header, start);
    if (text_take(header, ","))
        text_take_number(header, count);
}

/* The lines of a patch without context that fall in a range of the head. A removed line stands
 * where the one that took its place does, or else behind the line that it followed. */
static PatchLines read_patch(Text patch, LineRange range, uint64_t wanted)
{
    PatchLines lines = {0};
    uint64_t start[SIDE_COUNT] = {0};
    uint64_t count[SIDE_COUNT] = {0};
    uint64_t seen[SIDE_COUNT] = {0};
    while (patch.size) {
        Text text = text_take_field(&patch, '\n');
        if (text_take(&text, "@@ -")) {
            take_range(&text, &start[BASE], &count[BASE]);
            text_take(&text, " +");
            take_range(&text, &start[HEAD], &count[HEAD]);
            seen[BASE] = seen[HEAD] = 0;
            continue;
        }
        size_t side = text_starts(text, "+") ? HEAD : BASE;
        if (seen[side] == count[side] || !text_take(&text, side == HEAD ? "+" : "-"))
            continue;
        uint64_t offset = seen[side]++;
        uint64_t at = start[HEAD] + (offset < count[HEAD] ? offset
                                     : count[HEAD]        ? count[HEAD] - 1
                                                          : 0);
        if (at >= range.first && at <= range.last && text_trim(text).size)
            *LIST_APPEND(lines) =
                (PatchLine){side == HEAD ? '+' : '-', start[side] + offset,
                            at > wanted ? at - wanted : wanted - at, text_trim_end(text)};
    }
    return lines;
}

/* Whether fewer than the most that are shown, of those with its sign, are nearer to the finding. */
static bool is_shown(const PatchLines *lines, const PatchLine *line)
{
    size_t most = line->sign == '+' ? MOST_ADDED : MOST_REMOVED;
    size_t nearer = 0;
    for (const PatchLine *other = lines->items; other < LIST_END(*lines) && nearer < most; other++)
        nearer +=
            other->sign == line->sign && (other->distance < line->distance ||
                                          (other->distance == line->distance && other < line));
    return nearer < most;
}

static void set_diff(Finding *finding, const PatchLines *lines, Arena *arena)
{
    const PatchLine *shown[MOST_REMOVED + MOST_ADDED];
    size_t count = 0;
    size_t indent = SIZE_MAX;
    for (const PatchLine *line = lines->items; line < LIST_END(*lines); line++) {
        if (!is_shown(lines, line))
            continue;
        shown[count++] = line;
        size_t blanks = line->text.size - text_trim_start(line->text).size;
        indent = blanks < indent ? blanks : indent;
    }
    ChangedLine *changed = arena_new(arena, count, sizeof *changed);
    for (size_t i = 0; i < count; i++) {
        Buffer text = {0};
        buffer_add_replacing(&text, text_after(shown[i]->text, indent), "\t", "    ");
        changed[i] = (ChangedLine){shown[i]->sign, shown[i]->number,
                                   arena_copy_printable(arena, buffer_text(&text))};
        buffer_release(&text);
    }
    finding->diff = changed;
    finding->diff_count = count;
}

void findings_add_changed_lines(Diff *diff, const Run *runs, Report *report)
{
    for (Finding *finding = report->findings.items; finding < LIST_END(report->findings);
         finding++) {
        const Location *place = &finding->place;
        if (!place->file || !place->line)
            continue;
        const char *base = side_file(diff, BASE, &runs[BASE], place->file);
        const char *head = side_file(diff, HEAD, &runs[HEAD], place->file);
        if (!base || !head)
            continue;
        /* Its status only says whether the files differ. */
        Buffer patch = {0};
        process_ask((const char *const[]){"git", "diff", "--no-index", "--no-color",
                                          "--no-ext-diff", "--no-textconv", "--ignore-space-at-eol",
                                          "--patience", "--unified=0", "--inter-hunk-context=0",
                                          "--", base, head, NULL},
                    &patch);
        PatchLines lines =
            read_patch(buffer_text(&patch), function_lines(&runs[HEAD], place), place->line);
        if (lines.count)
            set_diff(finding, &lines, &report->arena);
        free(lines.items);
        buffer_release(&patch);
    }
}
