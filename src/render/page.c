/* Decides which paragraphs, tables and rows a report for people shows. */
#include "page.h"
#include "vmstats/tables/opportunities.h"

#include "history.h"
#include "vmstats/tables/call_tree.h"

enum {
    TERMINAL_ROWS = 10,
    MARKDOWN_ROWS = 100,
    FEWEST_ROWS = 3,
    FEW_OFFENCES = 5,
    HTML_OFFENCES = 100,
    FEW_EXPLAINED = 3,
    FEW_EFFECTS = 2,
    MOST_EFFECTS = 6,
};

typedef enum { TABLE_OVERVIEW, TABLE_MAIN, TABLE_MINOR, IMPORTANCE_COUNT } Importance;

typedef struct {
    size_t rows[IMPORTANCE_COUNT], tables[IMPORTANCE_COUNT];
    size_t histories; /* a trend has two grids for each VM */
    ParagraphLimits paragraphs;
} Extent;

static View view_of(const Rendering *rendering)
{
    const Selection *selection = rendering->selection;
    if (selection->brief)
        return VIEW_BRIEF;
    if (rendering->format != FORMAT_TABLE || selection->all || selection->tables.count)
        return VIEW_WHOLE;
    return selection->about ? VIEW_ABOUT : VIEW_OVERVIEW;
}

static bool shows_minor_tables(const Rendering *rendering)
{
    return view_of(rendering) != VIEW_OVERVIEW || rendering->selection->rows.count;
}

static bool narrows_tables(const Selection *selection)
{
    return selection->tables.count || selection->rows.count || selection->about;
}

static bool shows_table(const Report *report, const Selection *selection, const Table *table)
{
    /* A trend's tables have a column for each run, so they are shown only on request. */
    if (report->trend && !selection->all && !narrows_tables(selection))
        return false;
    /* With nothing to tell, whatever moved is noise. */
    if (selection->brief && report->runs.count > 1 && report->findings.count == 0 &&
        report_failed_rules(report) == 0)
        return false;
    return selection_has_table(selection, table);
}

/* Beside a profile, a list of events without a cost would only push the findings off the screen. */
static bool is_outweighed_by_time(const Report *report, const Section *section)
{
    return report->runs.count > 1 && report_call_tree(report) && !section->call_tree &&
           !section_find_row(section, "overview", WORK_KEY);
}

static Importance importance_of(const Report *report, const Table *table,
                                const Rendering *rendering)
{
    if (table->spec == table->section->schema->tables && table->rows.items[0]->metric)
        return TABLE_OVERVIEW;
    /* A name's failure kinds matter as much as its row in a main table. */
    bool is_main = (table->spec->main && !is_outweighed_by_time(report, table->section)) ||
                   (rendering->selection->about && !table->spec->large);
    is_main &= table->section->run_count == 1 || !table_lists_opportunities(table);
    return is_main ? TABLE_MAIN : TABLE_MINOR;
}

bool render_may_use(const Rendering *rendering, const Schema *schema, const TableSpec *spec)
{
    const Selection *selection = rendering->selection;
    /* These two are checked against every table. */
    if (selection->about || selection->sort)
        return true;
    if (selection->brief || !shows_minor_tables(rendering))
        return false;
    bool is_selected = selection->tables.count == 0;
    for (size_t i = 0; i < selection->tables.count; i++)
        is_selected |= spec_overlaps(schema, spec, selection->tables.items[i]);
    return is_selected;
}

/* ---- How much is shown ---- */

static size_t rows_for_each_table(const Rendering *rendering)
{
    const Selection *selection = rendering->selection;
    if (selection->top)
        return selection->top;
    if (selection->all || rendering->format == FORMAT_HTML)
        return SIZE_MAX;
    return view_of(rendering) == VIEW_WHOLE ? MARKDOWN_ROWS : TERMINAL_ROWS;
}

static size_t offences_for_each_rule(const Rendering *rendering)
{
    if (rendering->selection->all)
        return SIZE_MAX;
    return rendering->format == FORMAT_HTML ? HTML_OFFENCES : FEW_OFFENCES;
}

static Extent whole_extent(const Report *report, const Rendering *rendering)
{
    const Selection *selection = rendering->selection;
    View view = view_of(rendering);
    bool is_short = view != VIEW_WHOLE;
    size_t rows = rows_for_each_table(rendering);
    bool has_histories = report->trend && !narrows_tables(selection) &&
                         (view != VIEW_BRIEF || report->findings.count);
    Extent extent = {.rows = {SIZE_MAX, rows, rows},
                     .histories = has_histories ? 2 * report->sections.count : 0,
                     .paragraphs = {.warnings = report->warnings.list.count,
                                    .explained = is_short ? FEW_EXPLAINED : FINDING_LIMIT,
                                    .effects = is_short ? FEW_EFFECTS : MOST_EFFECTS,
                                    .offences = offences_for_each_rule(rendering),
                                    .runs = view == VIEW_WHOLE || view == VIEW_OVERVIEW}};
    for (size_t i = 0; i < report->findings.count; i++)
        extent.paragraphs.findings += selection_has_finding(selection, &report->findings.items[i]);
    for (size_t i = 0; i < report->sections.count; i++) {
        const Section *section = report->sections.items[i];
        for (size_t at = 0; at < section->tables.count; at++) {
            const Table *table = section->tables.items[at];
            extent.tables[importance_of(report, table, rendering)] +=
                shows_table(report, selection, table);
        }
    }
    if (!shows_minor_tables(rendering))
        extent.tables[TABLE_MINOR] = 0;
    return extent;
}

/* Spends steps on lowering a limit by one each, and returns those that are left. */
static size_t lower(size_t *limit, size_t lowest, size_t steps)
{
    size_t room = *limit > lowest ? *limit - lowest : 0;
    size_t taken = steps < room ? steps : room;
    *limit -= taken;
    return steps - taken;
}

/* As lower(), with a first step down to `start` for a limit that is far above it. */
static size_t lower_from(size_t *limit, size_t start, size_t lowest, size_t steps)
{
    if (steps && *limit > start) {
        *limit = start;
        steps--;
    }
    return lower(limit, lowest, steps);
}

/* One screen on a name has a little of every table, rather than much of a few. */
static size_t shorten_all_tables(Extent *extent, size_t steps)
{
    steps = lower_from(&extent->rows[TABLE_MINOR], TERMINAL_ROWS, FEWEST_ROWS, steps);
    steps = lower_from(&extent->rows[TABLE_MAIN], TERMINAL_ROWS, FEWEST_ROWS, steps);
    return lower(&extent->rows[TABLE_MINOR], 1, steps);
}

/* Returns the steps that were not needed. */
static size_t tighten(Extent *extent, View view, size_t steps)
{
    if (view == VIEW_ABOUT)
        steps = shorten_all_tables(extent, steps);
    if (extent->tables[TABLE_MINOR]) {
        steps = lower_from(&extent->rows[TABLE_MINOR], MARKDOWN_ROWS, TERMINAL_ROWS, steps);
        steps = lower_from(&extent->rows[TABLE_MAIN], MARKDOWN_ROWS, MARKDOWN_ROWS / 4, steps);
        steps = lower(&extent->tables[TABLE_MINOR], 0, steps);
    }
    steps = lower_from(&extent->rows[TABLE_MAIN], MARKDOWN_ROWS, FEWEST_ROWS, steps);
    steps = lower(&extent->tables[TABLE_MAIN], 0, steps);
    steps = lower(&extent->tables[TABLE_OVERVIEW], 0, steps);
    steps = lower(&extent->histories, 0, steps);

    ParagraphLimits *limits = &extent->paragraphs;
    steps = lower(&limits->effects, 0, steps);
    steps = lower(&limits->explained, 0, steps);
    steps = lower_from(&limits->offences, FEW_OFFENCES, 1, steps);
    steps = lower(&limits->warnings, 0, steps);
    steps = lower(&limits->runs, 0, steps);
    steps = lower(&limits->findings, 0, steps);
    return lower(&limits->offences, 0, steps);
}

size_t page_tightest(const Report *report, const Rendering *rendering)
{
    Extent extent = whole_extent(report, rendering);
    return SIZE_MAX - tighten(&extent, view_of(rendering), SIZE_MAX);
}

/* ---- Tables ---- */

typedef struct {
    size_t shown[IMPORTANCE_COUNT];
    size_t omitted, unchanged, insignificant;
} TableTally;

static void add_grid(Page *page, const Table *table, size_t most_rows, TableTally *tally)
{
    const Selection *selection = page->rendering->selection;
    bool shows_everything = selection->all || page->rendering->format == FORMAT_HTML;
    GridStyle style = {.compact = page->view != VIEW_WHOLE,
                       .hide_unchanged = page->report->runs.count > 1 && !shows_everything};
    RowLimits limits = {.most_rows = most_rows,
                        .hide_unchanged = style.hide_unchanged && !selection->about,
                        .hide_details = style.compact && !selection->about};
    ShownRows shown = selection_rows(selection, table, limits);
    Grid grid = grid_of(page->report, table, &shown, style, &page->arena);
    if (grid.lines.count) {
        *LIST_APPEND(page->grids) = grid;
    } else {
        tally->unchanged += shown.cut == 0 && shown.insignificant == 0;
        tally->insignificant += shown.cut == 0 && shown.insignificant > 0;
        tally->omitted += shown.cut > 0 && selection->rows.count == 0;
        grid_release(&grid);
    }
    free(shown.rows.items);
}

static void add_grids(Page *page, const Section *section, const Extent *extent, bool overviews,
                      TableTally *tally)
{
    for (size_t i = 0; i < section->tables.count; i++) {
        const Table *table = section->tables.items[i];
        Importance importance = importance_of(page->report, table, page->rendering);
        if ((importance == TABLE_OVERVIEW) != overviews ||
            (importance == TABLE_MINOR && !shows_minor_tables(page->rendering)) ||
            !shows_table(page->report, page->rendering->selection, table))
            continue;
        if (tally->shown[importance]++ < extent->tables[importance])
            add_grid(page, table, extent->rows[importance], tally);
        else
            tally->omitted++;
    }
}

static void add_part_grids(Page *page, const Section *part)
{
    TableTally unused = {0};
    for (size_t i = 0; i < part->tables.count; i++) {
        if (selection_has_table(page->rendering->selection, part->tables.items[i]))
            add_grid(page, part->tables.items[i], rows_for_each_table(page->rendering), &unused);
    }
}

static void add_histories(Page *page, const Extent *extent)
{
    const Report *report = page->report;
    size_t vms = report->sections.count;
    page->has_histories = extent->histories > 0;
    for (size_t i = 0; i < extent->histories && page->rendering->format != FORMAT_HTML; i++) {
        Grid grid = grid_of_history(report, report->sections.items[i % vms]->schema, i >= vms,
                                    extent->rows[TABLE_MAIN], &page->arena);
        if (grid.lines.count)
            *LIST_APPEND(page->histories) = grid;
        else
            grid_release(&grid);
    }
}

size_t page_group_end(const Page *page, size_t first)
{
    const Table *table = page->grids.items[first].table;
    size_t end = first + 1;
    while (end < page->grids.count && page->grids.items[end].table->spec == table->spec &&
           page->grids.items[end].table->section == table->section)
        end++;
    return end;
}

GroupHeading page_group_heading(const Page *page, size_t first, Arena *arena)
{
    const Table *table = page->grids.items[first].table;
    size_t count = page_group_end(page, first) - first;
    if (count == 1)
        return (GroupHeading){table->title, table->id};
    Buffer title = {0};
    buffer_add_replacing(&title, text_of(table->spec->title), "{subject}", "\u2026");
    buffer_format(&title, "%s (%zu tables)",
                  strstr(table->spec->title, "{subject}") ? "" : "\u2026", count);
    return (GroupHeading){
        buffer_move_to(&title, arena),
        arena_format(arena, "%s.%s", table->section->schema->id, table->spec->id)};
}

/* ---- Around the tables ---- */

static const char *describe_repetitions(const Page *page)
{
#define SPREAD                                                                                     \
    "Figures are medians. \u00b1 is the furthest repetition: in percent of the median, or in "     \
    "points (pt) for a percentage."
    const Report *report = page->report;
    if (report->runs.items[0].repetitions < 2 || page->grids.count == 0)
        return NULL;
    bool is_tested =
        report->runs.count > 1 && page->grids.items[0].table->rows.items[0]->cells[1].has_p;
    return !is_tested ? SPREAD
                      : SPREAD " p is how often chance alone would give such a "
                               "difference; from 0.05 up it is not significant.";
}

static void add_count(Buffer *text, size_t count, const char *thing, const char *rest)
{
    if (count)
        buffer_format(text, "%s%zu %s%s%s", text->size ? ", " : "", count, thing,
                      plural((double)count), rest);
}

static const char *describe_remedy(const Page *page, size_t squeeze)
{
    if (page->view == VIEW_OVERVIEW && page->report->trend)
        return "For charts, use -o report.html; for a table's values in each run, --table ID.";
    if (page->view == VIEW_OVERVIEW)
        return "For the other tables and rows, use --all, --table ID or -o report.html.";
    return page->view == VIEW_ABOUT && squeeze ? "For the rest, add --all." : NULL;
}

static const char *describe_omissions(Page *page, const ParagraphLimits *whole,
                                      const TableTally *tally, size_t squeeze)
{
    const Selection *selection = page->rendering->selection;
    Buffer counts = {0};
    add_count(&counts, whole->findings - page->findings.count, "finding", "");
    add_count(&counts, whole->warnings - page->warnings.count, "warning", "");
    if (page->view != VIEW_BRIEF) {
        add_count(&counts, tally->omitted, "table", "");
        add_count(&counts, tally->unchanged, "unchanged table", "");
        add_count(&counts, tally->insignificant, "table", " with no significant change");
    }
    Arena *arena = &page->arena;
    const char *list = counts.size ? buffer_move_to(&counts, arena) : NULL;
    if (squeeze && page->rendering->max_bytes)
        return arena_format(arena, "Left out to fit %s bytes: %s.",
                            figure_of_count((double)page->rendering->max_bytes).text,
                            list ? list : "rows");
    if (page->grids.count == 0 && (selection->rows.count || selection->tables.count))
        return tally->insignificant ? "No selected row changed significantly; --all shows them all."
               : tally->unchanged   ? "No selected row changed; --all shows unchanged rows too."
                                    : "No row of this report matches --table and --row.";
    const char *omitted = list ? arena_format(arena, "Not shown: %s.", list) : NULL;
    const char *remedy = describe_remedy(page, squeeze);
    if (omitted && remedy)
        return arena_format(arena, "%s %s", omitted, remedy);
    return omitted ? omitted : remedy;
}

/* Time is a report's last section, but where stacks were sampled, a reader wants it first. */
static const Section *section_at(const Page *page, size_t position)
{
    const Report *report = page->report;
    size_t count = report->sections.count;
    return report->sections
        .items[report_call_tree(report) ? (position + count - 1) % count : position];
}

Page page_of(const Report *report, const Rendering *rendering, size_t squeeze)
{
    const Selection *selection = rendering->selection;
    Page page = {.report = report, .rendering = rendering, .view = view_of(rendering)};
    Extent whole = whole_extent(report, rendering);
    Extent extent = whole;
    tighten(&extent, page.view, squeeze);

    page.title = report->trend            ? "vmstats trend"
                 : report->runs.count > 1 ? "vmstats comparison"
                                          : "vmstats summary";
    page.runs = paragraphs_of_runs(report, &extent.paragraphs, &page.arena);
    page.verdicts = paragraphs_of_verdicts(report, &extent.paragraphs, &page.arena);
    page.findings = paragraphs_of_findings(report, selection, &extent.paragraphs, &page.arena);
    page.warnings = paragraphs_of_warnings(report, &extent.paragraphs, &page.arena);
    if ((page.view == VIEW_OVERVIEW || page.view == VIEW_ABOUT) && extent.paragraphs.explained)
        page.next_steps = paragraphs_of_next_steps(report, &page.findings, selection, &page.arena);

    add_histories(&page, &extent);

    /* Every VM's overview comes before any VM's other tables. */
    TableTally tally = {0};
    for (size_t i = 0; i < report->sections.count; i++)
        add_grids(&page, section_at(&page, i), &extent, true, &tally);
    for (size_t i = 0; i < report->sections.count; i++)
        add_grids(&page, section_at(&page, i), &extent, false, &tally);
    for (size_t i = 0; i < report->part_sections.count && rendering->format == FORMAT_HTML; i++)
        add_part_grids(&page, report->part_sections.items[i]);
    page.legend = describe_repetitions(&page);
    page.closing = describe_omissions(&page, &whole.paragraphs, &tally, squeeze);
    return page;
}

void page_release(Page *page)
{
    for (size_t i = 0; i < page->grids.count; i++)
        grid_release(&page->grids.items[i]);
    for (size_t i = 0; i < page->histories.count; i++)
        grid_release(&page->histories.items[i]);
    free(page->grids.items);
    free(page->histories.items);
    paragraphs_release(&page->runs);
    paragraphs_release(&page->verdicts);
    paragraphs_release(&page->findings);
    paragraphs_release(&page->next_steps);
    paragraphs_release(&page->warnings);
    arena_release(&page->arena);
}
