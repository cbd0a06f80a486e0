/* The top of the HTML report: the verdict, the findings with links to their evidence, and the
 * runs. It is written for a reader who knows no VM, and reads no further. */
#include "html.h"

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
    if (reason != cited)
        put_link(writer, "reason", tables_cite(writer, (Citation){reason, 0}), "See the reason");
    if (cited && !is_in_part)
        put_link(writer, "part", tables_part_anchor(writer, cited->table->section), "See the part");
}

static void put_notes(Writer *writer, const Paragraph *paragraph)
{
    static const char *const classes[] = {[NOTE_SOURCE] = "source",
                                          [NOTE_EFFECTS] = "effects",
                                          [NOTE_ADVICE] = "advice",
                                          [NOTE_CELL] = "cell"};
    size_t count = paragraph->notes.count;
    bool folds = !paragraph->finding && count > FIRST_CELLS;
    for (size_t i = 0; i < count; i++) {
        const Note *note = &paragraph->notes.items[i];
        if (folds && i == FIRST_CELLS)
            put(writer, "<details><summary>%zu more</summary>\n", count - i);
        put(writer, "<p class=\"note %s\"><span>%s</span>", classes[note->kind],
            prose(writer, note->text));
        put_link(writer, "row", tables_cite(writer, note->citation), "See the row");
        put(writer, "</p>\n");
    }
    if (folds)
        put(writer, "</details>\n");
}

static void put_share(Writer *writer, const Finding *finding)
{
    bool says_it = finding->microseconds > 0 || finding->rank_class == RANK_TIMED;
    if (finding->share >= 0.005 && !says_it)
        put(writer, " <small class=\"share\">about %.0f%% of the %s</small>",
            100 * fmin(1, finding->share), writer->report->runs.count == 1 ? "whole" : "change");
}

/* A verdict says its tone itself, and a finding's becomes a badge. */
static void put_paragraph(Writer *writer, const Paragraph *paragraph, bool is_in_part)
{
    const Finding *finding = paragraph->finding;
    put(writer, "<p><span class=\"%s\">%s</span>",
        paragraph->tone ? tone_word(paragraph->tone) : "neutral", prose(writer, paragraph->text));
    if (finding)
        put_share(writer, finding);
    put_link(writer, "row", tables_cite(writer, paragraph->citation), "See the row");
    if (finding)
        put_links_of_finding(writer, paragraph, is_in_part);
    put(writer, "</p>\n");
    put_notes(writer, paragraph);
    const char *command = finding ? explain_command(finding, &writer->arena) : NULL;
    if (command)
        put(writer, "<p class=\"note\">More: <code>%s</code></p>\n", text(writer, command));
}

static void put_list(Writer *writer, const char *title, const Paragraphs *items)
{
    if (items->count == 0)
        return;
    put(writer, "<section class=\"%s\"><h2>%s</h2><ul>\n", title, title);
    for (size_t i = 0; i < items->count; i++) {
        put(writer, "<li>");
        put_paragraph(writer, &items->items[i], false);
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
        put_paragraph(writer, &findings->items[i], false);
    }
    put(writer, "</ol>");
    bool lacks_place = false;
    for (size_t i = 0; i < findings->count; i++)
        lacks_place |= wants_place(findings->items[i].finding);
    if (lacks_place)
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
    put_list(writer, "Runs", &page->runs);
    put(writer, "</header>\n");
}

void header_put_findings_of(Writer *writer, const Section *part)
{
    put(writer, "<section class=\"Findings\"><ol>\n");
    for (size_t i = 0; i < writer->page->findings.count; i++) {
        const Paragraph *finding = &writer->page->findings.items[i];
        if (finding->citation.row && finding->citation.row->table->section == part) {
            put(writer, "<li value=\"%zu\">", i + 1);
            put_paragraph(writer, finding, true);
        }
    }
    put(writer, "</ol></section>\n");
}
