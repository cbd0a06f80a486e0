/* The top of the HTML report: the verdict, the findings with links to their evidence, and the
 * runs. It is written for a reader who knows no VM, and reads no further. */
#include "html.h"

#include "vmstats/base/printable.h"
#include "vmstats/base/shell.h"

#include <inttypes.h>

/* Of the cells that fail a rule. The others stand in a fold. */
enum { FIRST_CELLS = 5 };

static void put_link(Writer *writer, const char *class, const char *anchor, const char *label)
{
    if (anchor)
        put(writer, " <a class=\"%s\" href=\"#%s\">%s</a>", class, anchor, label);
}

static void put_links_of_finding(Writer *writer, const Paragraph *paragraph, bool is_in_part)
{
    const Row *cited = paragraph->citation.row;
    const Row *reason = paragraph->finding->reason;
    if (writer->page->has_histories)
        charts_put_links(writer, paragraph->finding);
    put_link(writer, "to-flame", flame_anchor(writer, paragraph->finding), "See the flame graph");
    put_link(writer, "row", tables_cite(writer, paragraph->citation), "See the row");
    if (reason != cited)
        put_link(writer, "reason", tables_cite(writer, (Citation){reason, 0}), "See the reason");
    if (cited && !is_in_part)
        put_link(writer, "part", tables_part_anchor(writer, cited->table->section), "See the part");
}

static void put_note(Writer *writer, const Note *note)
{
    static const char *const classes[] = {[NOTE_SOURCE] = "source",
                                          [NOTE_EFFECTS] = "effects",
                                          [NOTE_ADVICE] = "advice",
                                          [NOTE_CELL] = "cell"};
    put(writer, "<p class=\"note %s%s\"><span>%s</span>", classes[note->kind],
        note->sign == '+'   ? " added"
        : note->sign == '-' ? " removed"
                            : "",
        prose(writer, note->text));
    put_link(writer, "row", tables_cite(writer, note->citation), "See the row");
    put(writer, "</p>\n");
}

/* `lists` says that an open listing follows, which has the finding's own line. */
static void put_notes(Writer *writer, const Paragraph *paragraph, bool lists)
{
    size_t count = paragraph->notes.count;
    bool folds = !paragraph->finding && count > FIRST_CELLS;
    for (size_t i = 0; i < count; i++) {
        if (folds && i == FIRST_CELLS)
            put(writer, "<details><summary>%zu more</summary>\n", count - i);
        if (!lists || paragraph->notes.items[i].sign != '|')
            put_note(writer, &paragraph->notes.items[i]);
    }
    if (folds)
        put(writer, "</details>\n");
}

static const char *how_to_see_edit(const TreeFunction *function, Arena *arena)
{
    if (!function->place.file || !function->place.line || !function->last_line)
        return "";
    Buffer text = {0};
    buffer_format(&text, "git log -1 -L %" PRIu64 ",%" PRIu32 ":", function->place.line,
                  function->last_line);
    buffer_add_shell_word(&text, text_of(function->place.file));
    return arena_format(arena, " The function's last commit: " QUOTED("%s"),
                                                                      buffer_move_to(&text, arena));
}

/* Where the VM gives no reason, and so no advice, the source's diff still says where to go on. */
static void put_next_step(Writer *writer, const Finding *finding)
{
    if (finding->advice || finding->tone != TONE_WORSE || !finding->function || !finding->cited ||
        writer->report->runs.count == 1)
        return;
    const TreeFunction *function = finding->function;
    const char *step = NULL;
    if (finding->changed == SOURCE_SAME && time_change_of(finding)->has_edits)
        step = "Other code changed, and may call this more often or with more data. In the flame "
               "graph, look for \u270e above it.";
    else if (finding->changed == SOURCE_CHANGED && function->origin != ORIGIN_OWN)
        step = "This is a library's code, and it changed. Go back to the version that you had.";
    else if (finding->changed == SOURCE_CHANGED)
        step =
            arena_format(&writer->arena,
                         "Undo the edit, or make the slow line run less often or on less data.%s",
                         finding->diff_count ? "" : how_to_see_edit(function, &writer->arena));
    if (step)
        put(writer, "<p class=\"note advice\">To try: %s</p>\n", prose(writer, step));
}

static void put_share(Writer *writer, const Finding *finding)
{
    bool says_it = finding->microseconds > 0 || finding->rank_class == RANK_TIMED;
    if (finding->share >= 0.005 && !says_it)
        put(writer, " <small class=\"share\">about %.0f%% of the %s</small>",
            100 * fmin(1, finding->share), writer->report->runs.count == 1 ? "whole" : "change");
}

/* The size of the prose's first sentence. A name may hold a full stop. */
static size_t first_sentence_size(const char *marked)
{
    for (Text rest = text_of(marked); rest.size;) {
        ProseKind kind;
        Text piece = prose_take(&rest, &kind);
        const char *end = kind == PROSE_WORDS ? text_find(piece, ". ") : NULL;
        if (end)
            return (size_t)(end + 1 - marked);
    }
    return strlen(marked);
}

/* A verdict says its tone itself, and a finding's becomes a badge. */
static void put_sentences(Writer *writer, const Paragraph *paragraph)
{
    size_t size = first_sentence_size(paragraph->text);
    put(writer, "<p><span class=\"%s\"><span>%s</span>%s</span>",
        paragraph->tone ? tone_word(paragraph->tone) : "neutral",
        prose(writer, arena_format(&writer->arena, "%.*s", (int)size, paragraph->text)),
        prose(writer, paragraph->text + size));
    if (paragraph->finding)
        put_share(writer, paragraph->finding);
}

typedef enum { AS_FIRST, AS_LATER, AS_IN_PART } Position;

static void put_finding(Writer *writer, const Paragraph *paragraph, Position position)
{
    const Finding *finding = paragraph->finding;
    bool has_listing = position != AS_IN_PART && finding_has_listing(finding);
    put_sentences(writer, paragraph);
    put(writer, "</p>\n");
    put_notes(writer, paragraph, has_listing && position == AS_FIRST && finding->function->text);
    put_next_step(writer, finding);
    if (has_listing)
        listing_put(writer, finding, position == AS_FIRST);
    put(writer, "<p class=\"links\">");
    put_links_of_finding(writer, paragraph, position == AS_IN_PART);
    const char *command = explain_command(finding, &writer->arena);
    if (command)
        put(writer, " <span>More: <code>%s</code></span>", text(writer, command));
    put(writer, "</p>\n");
}

static void put_list(Writer *writer, const char *title, const Paragraphs *items)
{
    if (items->count == 0)
        return;
    put(writer, "<section class=\"%s\"><h2>%s</h2><ul>\n", title, title);
    for (size_t i = 0; i < items->count; i++) {
        put(writer, "<li>");
        put_sentences(writer, &items->items[i]);
        put_link(writer, "row", tables_cite(writer, items->items[i].citation), "See the row");
        put(writer, "</p>\n");
        put_notes(writer, &items->items[i], false);
    }
    put(writer, "</ul></section>\n");
}

/* Sizes of code have no line to be found by running it. */
static bool wants_place(const Finding *finding)
{
    return !finding->place.file && !finding->place.function && finding->cited &&
           finding->cited->table->section->schema->measure != MEASURE_SIZE;
}

static void put_findings(Writer *writer)
{
    const Paragraphs *findings = &writer->page->findings;
    if (findings->count == 0)
        return;
    put(writer, "<section class=\"Findings\"><h2>Findings</h2><ol>\n");
    for (size_t i = 0; i < findings->count; i++) {
        put(writer, "<li id=\"finding-%zu\" tabindex=\"-1\">", i + 1);
        put_finding(writer, &findings->items[i], i == 0 ? AS_FIRST : AS_LATER);
    }
    put(writer, "</ol>");
    bool lacks_place = false;
    for (size_t i = 0; i < findings->count; i++)
        lacks_place |= wants_place(findings->items[i].finding);
    if (lacks_place && !flame_tree(writer))
        put_remark(writer,
                   writer->report->runs.count > 1
                       ? "A finding that names no line rests on counters of the whole process. To "
                         "find the line, run `vmstats diff -- COMMAND` in the program's checkout."
                       : "A finding that names no line rests on counters of the whole process. To "
                         "see which lines take the time, run `vmstats record -- COMMAND`.");
    put(writer, "</section>\n");
}

void header_put(Writer *writer)
{
    const Page *page = writer->page;
    put(writer, "<header>\n<h1>%s</h1>\n", page->title);
    put_list(writer, "Verdict", &page->verdicts);
    put_findings(writer);
    put_list(writer, "Warnings", &page->warnings);
    flame_put(writer);
    put_list(writer, "Runs", &page->runs);
    put(writer, "</header>\n");
}

static bool is_shared_with(const Finding *finding, const Section *part)
{
    for (size_t i = 0; i < finding->part_count; i++) {
        if (strcmp(finding->parts[i], part->part) == 0)
            return true;
    }
    return false;
}

void header_put_findings_of(Writer *writer, const Section *part)
{
    put(writer, "<section class=\"Findings\"><ol>\n");
    for (size_t i = 0; i < writer->page->findings.count; i++) {
        const Paragraph *finding = &writer->page->findings.items[i];
        if (finding->citation.row && finding->citation.row->table->section == part) {
            put(writer, "<li value=\"%zu\">", i + 1);
            put_finding(writer, finding, AS_IN_PART);
        } else if (is_shared_with(finding->finding, part)) {
            put(writer, "<li value=\"%zu\">It shares <a href=\"#finding-%zu\">this finding</a>.\n",
                i + 1, i + 1);
        }
    }
    put(writer, "</ol></section>\n");
}
