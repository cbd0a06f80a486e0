/* Chooses the writer of a format, and shrinks a page until it fits its limits. */
#include "page.h"

#include "vmstats/base/scan.h"
#include "vmstats/tables/call_tree.h"

/* A comment on GitHub holds 65,536 characters. */
enum { OVERVIEW_LINES = 150, ABOUT_LINES = 60, BRIEF_BYTES = 3900, COMMENT_BYTES = 60000 };

const FormatSpec format_specs[FORMAT_COUNT] = {
    [FORMAT_TABLE] = {"table", ".txt", .write_page = write_plain, .shrinks = true},
    [FORMAT_MARKDOWN] = {"markdown", ".md", .write_page = write_markdown, .shrinks = true},
    [FORMAT_JSON] = {"json", ".json", .write_report = write_json},
    [FORMAT_HTML] = {"html", ".html", .write_page = write_html},
    [FORMAT_CSV] = {"csv", ".csv", .write_report = write_csv},
    [FORMAT_GITHUB] = {"github", "", .write_report = write_github},
    [FORMAT_FOLDED] = {"folded", ".folded", .write_report = write_folded}};

/* A view's own limit gives way to what the user asked for. That on lines never costs a finding. */
static bool suits_its_view(const Page *page, Text written)
{
    const Selection *selection = page->rendering->selection;
    if (page->view == VIEW_BRIEF)
        return written.size <= BRIEF_BYTES;
    if (page->view == VIEW_WHOLE && page->histories.count && !selection->all && !selection->top)
        return written.size <= COMMENT_BYTES;
    if (page->view == VIEW_WHOLE || page->grids.count == 0 || selection->top ||
        selection->rows.count)
        return true;
    size_t for_each_vm = page->view == VIEW_ABOUT ? ABOUT_LINES : OVERVIEW_LINES;
    return scan_count_lines(written) <= for_each_vm * page->report->sections.count;
}

static bool is_over_budget(const Rendering *rendering, const Buffer *written)
{
    return rendering->max_bytes && written->size > rendering->max_bytes;
}

/* Returns whether the result is within its limits. */
static bool write_squeezed(const Report *report, const Rendering *rendering, size_t squeeze,
                           Buffer *into)
{
    const FormatSpec *format = &format_specs[rendering->format];
    Page page = page_of(report, rendering, squeeze);
    buffer_truncate(into, 0);
    format->write_page(&page, into);
    bool fits = !format->shrinks ||
                (!is_over_budget(rendering, into) && suits_its_view(&page, buffer_text(into)));
    page_release(&page);
    return fits;
}

static bool write_within_limits(const Report *report, const Rendering *rendering, Buffer *into,
                                Error *error)
{
    const FormatSpec *format = &format_specs[rendering->format];
    if (rendering->format == FORMAT_FOLDED && !report_call_tree(report))
        return error_set(error, "there are no stacks to fold; they come from `vmstats record`, a "
                                ".cpuprofile or folded stacks, and not from a trend");
    if (format->write_report) {
        format->write_report(report, rendering, into);
        return true;
    }
    if (write_squeezed(report, rendering, 0, into))
        return true;
    size_t fitting = page_tightest(report, rendering);
    for (size_t too_loose = 0; too_loose + 1 < fitting;) {
        size_t middle = too_loose + (fitting - too_loose) / 2;
        *(write_squeezed(report, rendering, middle, into) ? &fitting : &too_loose) = middle;
    }
    write_squeezed(report, rendering, fitting, into);
    return !is_over_budget(rendering, into) ||
           error_set(error,
                     "--max-bytes %zu is too small even for the verdict, which takes %zu bytes; "
                     "raise it",
                     rendering->max_bytes, into->size);
}

bool render(const Report *report, const Rendering *rendering, Buffer *into, Error *error)
{
    Selection selection = *rendering->selection;
    Rendering with_evidence = *rendering;
    with_evidence.selection = &selection;
    selection_add_evidence(&selection, report);
    bool written = selection_check(&selection, report, error) &&
                   write_within_limits(report, &with_evidence, into, error);
    free(selection.evidence.items);
    return written;
}
