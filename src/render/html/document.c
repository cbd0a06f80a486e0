/* Puts the HTML report together: its header, contents, tables, terms, style and scripts. */
#include "html.h"

#include "vmstats/explain/terms.h"

/* scripts/embed makes these of the files beside this one. */
extern const char report_css[], report_js[], terms_js[], charts_js[], flame_js[];

static void put_contents(Writer *writer)
{
    const Page *page = writer->page;
    put(writer, "<nav id=\"contents\" tabindex=\"-1\" aria-label=\"Contents\"><h2>Contents</h2>"
                "<ul>\n");
    if (flame_tree(writer))
        put(writer, "<li><a href=\"#flame\">Flame graph</a>\n");
    if (page->has_histories)
        charts_put_contents(writer);
    for (size_t i = 0; i < page->report->part_sections.count; i++) {
        const Section *section = page->report->part_sections.items[i];
        const char *anchor = tables_part_anchor(writer, section);
        if (anchor)
            put(writer, "<li><a href=\"#%s\">Part <code>%s</code></a>\n", anchor,
                text(writer, section->part));
    }
    for (size_t first = 0; first < page->grids.count; first = page_group_end(page, first)) {
        const Section *section = page->grids.items[first].table->section;
        if (section->part)
            break;
        GroupHeading heading = page_group_heading(page, first, &writer->arena);
        put(writer, "<li><a href=\"#%s\">",
            markup_anchor(NULL, heading.id, NULL, NULL, &writer->arena));
        if (page->report->sections.count > 1 &&
            !text_starts(text_of(heading.title), section->schema->name))
            put(writer, "%s: ", text(writer, section->schema->name));
        put(writer, "%s</a>\n", text(writer, heading.title));
    }
    put(writer, "<li><a href=\"#terms\">Terms</a></ul></nav>\n");
}

/* Returns the end of the part's grids. */
static size_t put_part(Writer *writer, size_t first)
{
    const Page *page = writer->page;
    const Section *section = page->grids.items[first].table->section;
    put_fold(writer, "part", tables_part_anchor(writer, section),
             (GroupHeading){"Part", section->part}, false);
    header_put_findings_of(writer, section);
    while (first < page->grids.count && page->grids.items[first].table->section == section)
        first = tables_put_group(writer, first);
    put(writer, "</details>\n");
    return first;
}

static bool is_used(const Term *term, const Report *report)
{
    for (size_t i = 0; i < report->sections.count; i++) {
        if (glob_matches_any(term->vms, report->sections.items[i]->schema->id))
            return true;
    }
    return false;
}

/* terms.js explains each where it is used. */
static void put_terms(Writer *writer)
{
    put(writer, "<details id=\"terms\"><summary>Terms</summary><dl>\n");
    for (const Term *term = terms; term->name; term++) {
        if (is_used(term, writer->report))
            put(writer, "<dt data-forms=\"%s\">%s<dd>%s\n", term->forms, term->name,
                prose(writer, term->text));
    }
    put(writer, "</dl></details>\n");
}

static void put_main(Writer *writer)
{
    const Page *page = writer->page;
    put(writer, "<main>\n");
    if (page->has_histories)
        charts_put(writer);
    put_remark(writer, page->legend);
    for (size_t first = 0; first < page->grids.count;)
        first = page->grids.items[first].table->section->part ? put_part(writer, first)
                                                              : tables_put_group(writer, first);
    put_remark(writer, page->closing);
    put_terms(writer);
    put(writer, "<ol id=\"meanings\" hidden>\n");
    for (size_t i = 0; i < writer->meanings.keys.count; i++)
        put(writer, "<li>%s\n", writer->meanings.keys.items[i].at);
    put(writer, "</ol></main>\n");
}

static void put_script(Writer *writer, const char *script)
{
    put(writer, "<script type=\"module\">\n%s</script>\n", script);
}

void write_html(const Page *page, Buffer *into)
{
    const Report *report = page->report;
    Writer writer = {page, .report = report};
    tables_index(&writer);
    put(&writer,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
        "style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:\">\n"
        "<link rel=\"icon\" href=\"data:,\">\n<title>%s: %s</title>\n"
        "<style>\n%s</style>\n</head>\n<body>\n"
        "<a class=\"skip\" href=\"#contents\">Skip to the contents</a>\n",
        page->title, text(&writer, report->runs.items[report->runs.count - 1].label), report_css);
    header_put(&writer);
    put_contents(&writer);
    put_main(&writer);
    put_script(&writer, terms_js);
    if (page->has_histories)
        put_script(&writer, charts_js);
    if (flame_tree(&writer))
        put_script(&writer, flame_js);
    put_script(&writer, report_js);
    put(&writer, "</body>\n</html>\n");
    buffer_add_without_ci_commands(into, buffer_text(&writer.out), MARKUP_BRACKET);
    buffer_release(&writer.out);
    arena_release(&writer.arena);
    Names *names[] = {&writer.rows, &writer.cited, &writer.failed, &writer.meanings};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        names_release(names[i]);
    free(writer.row_lines.items);
}
