#include "page.h"

enum { TERMINAL_ROWS = 10, MARKDOWN_ROWS = 100, FEWEST_ROWS = 3, MOST_OFFENCES = 10 };

typedef enum { TABLE_OVERVIEW, TABLE_MAIN, TABLE_MINOR, IMPORTANCE_COUNT } Importance;

typedef struct {
    size_t rows[IMPORTANCE_COUNT], tables[IMPORTANCE_COUNT];
    size_t offences, warnings, findings;
    bool has_runs;
} Extent;

bool page_is_brief(const Rendering *rendering)
{
    const Selection *selection = rendering->selection;
    return rendering->format == FORMAT_TABLE && !selection->all && selection->tables.count == 0;
}

bool render_shows_main_tables_only(Format format, const Selection *selection)
{
    return page_is_brief(&(Rendering){.format = format, .selection = selection}) &&
           selection->rows.count == 0;
}

static Importance importance_of(const Table *table)
{
    if (table->spec == table->section->schema->tables && table->rows.items[0]->metric)
        return TABLE_OVERVIEW;
    return table->spec->main ? TABLE_MAIN : TABLE_MINOR;
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static Extent whole_extent(const Report *report, const Rendering *rendering)
{
    const Selection *selection = rendering->selection;
    bool everything = selection->all || rendering->format == FORMAT_HTML;
    size_t rows = selection->top                         ? selection->top
                  : everything                           ? SIZE_MAX
                  : rendering->format == FORMAT_MARKDOWN ? MARKDOWN_ROWS
                  : selection->tables.count              ? MARKDOWN_ROWS
                                                         : TERMINAL_ROWS;
    Extent extent = {.rows = {SIZE_MAX, rows, rows},
                     .offences = everything ? SIZE_MAX : MOST_OFFENCES,
                     .warnings = report->warnings.list.count,
                     .findings = report->findings.count,
                     .has_runs = true};
    for (size_t i = 0; i < report->sections.count; i++) {
        const Section *section = report->sections.items[i];
        for (size_t table = 0; table < section->tables.count; table++)
            extent.tables[importance_of(section->tables.items[table])] +=
                selection_has_table(selection, section->tables.items[table]);
    }
    if (render_shows_main_tables_only(rendering->format, selection))
        extent.tables[TABLE_MINOR] = 0;
    return extent;
}

/* Spends steps on lowering a limit by one each, and returns those that are left. */
static size_t lower(size_t *limit, size_t lowest, size_t steps)
{
    size_t taken = *limit > lowest ? least(steps, *limit - lowest) : 0;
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

/* Returns the steps that were not needed. */
static size_t tighten(Extent *extent, size_t steps)
{
    size_t has_runs = 1;
    if (extent->tables[TABLE_MINOR]) {
        steps = lower_from(&extent->rows[TABLE_MINOR], MARKDOWN_ROWS, TERMINAL_ROWS, steps);
        steps = lower_from(&extent->rows[TABLE_MAIN], MARKDOWN_ROWS, MARKDOWN_ROWS / 4, steps);
        steps = lower(&extent->tables[TABLE_MINOR], 0, steps);
    }
    steps = lower_from(&extent->rows[TABLE_MAIN], MARKDOWN_ROWS, FEWEST_ROWS, steps);
    steps = lower(&extent->tables[TABLE_MAIN], 0, steps);
    steps = lower(&extent->tables[TABLE_OVERVIEW], 0, steps);
    steps = lower_from(&extent->offences, MOST_OFFENCES, 1, steps);
    steps = lower(&extent->warnings, 0, steps);
    steps = lower(&has_runs, 0, steps);
    steps = lower(&extent->findings, 0, steps);
    extent->has_runs = has_runs;
    return lower(&extent->offences, 0, steps);
}

size_t page_tightest(const Report *report, const Rendering *rendering)
{
    Extent extent = whole_extent(report, rendering);
    return SIZE_MAX - tighten(&extent, SIZE_MAX);
}

static void add(Page *page, Paragraphs *paragraphs, Buffer *text, Tone tone, const Row *row)
{
    *LIST_APPEND(*paragraphs) = (Paragraph){buffer_move_to(text, &page->arena), tone, row};
}

static void add_run(Page *page, const RunNote *run)
{
    Buffer text = {0};
    buffer_format(&text, NAME("%s") ":", run->label);
    for (const VmNote *vm = run->vms; vm < run->vms + run->vm_count; vm++) {
        buffer_format(&text, "%s %s", vm > run->vms ? ";" : "", vm->schema->name);
        if (vm->version)
            buffer_format(&text, " " NAME("%s"), vm->version);
        if (vm->dumps)
            buffer_format(&text, ", %s dump%s", figure_of_count((double)vm->dumps).text,
                          plural((double)vm->dumps));
        if (vm->symbols)
            buffer_format(&text, ", names: " NAME("%s"), vm->symbols);
    }
    if (run->parts)
        buffer_format(&text, "; %zu part%s", run->parts, plural((double)run->parts));
    if (run->repetitions)
        buffer_format(&text, "; medians of %zu repetition%s", run->repetitions,
                      plural((double)run->repetitions));
    add(page, &page->runs, &text, TONE_NEUTRAL, NULL);
}

static void add_rule(Page *page, const RuleResult *rule, size_t most_offences)
{
    Buffer text = {0};
    size_t count = rule->offences.count;
    if (count == 0 && !rule->note)
        return;
    buffer_format(&text, "%s " QUOTED("%s"), count ? "Failed:" : "Passed:", rule->text);
    if (rule->note)
        buffer_format(&text, ", but %s", rule->note);
    for (size_t i = 0; i < count && i < most_offences; i++) {
        buffer_add_string(&text, i ? "; " : ", since ");
        report_describe_offence(page->report, &rule->offences.items[i], &text);
    }
    if (count > most_offences)
        buffer_format(&text, most_offences ? "; and %zu more cell%s" : ", in %zu cell%s",
                      count - most_offences, plural((double)(count - most_offences)));
    buffer_add_string(&text, ".");
    add(page, &page->verdicts, &text, count ? TONE_WORSE : TONE_NEUTRAL,
        count ? rule->offences.items[0].row : NULL);
}

static void add_verdicts(Page *page, const Extent *extent)
{
    const Report *report = page->report;
    Buffer text = {0};
    size_t count = report->rules.count;
    size_t failed = report_failed_rules(report);
    if (failed)
        buffer_format(&text, "FAILED: %zu of %zu rule%s.", failed, count, plural((double)count));
    else if (count)
        buffer_format(&text, "PASSED: %zu rule%s.", count, plural((double)count));
    if (count)
        add(page, &page->verdicts, &text, failed ? TONE_WORSE : TONE_BETTER, NULL);
    for (size_t i = 0; i < count; i++)
        add_rule(page, &report->rules.items[i], extent->offences);
    if (report->verdict)
        *LIST_APPEND(page->verdicts) = (Paragraph){.text = report->verdict};
}

static void add_warnings(Page *page, size_t count)
{
    Warning *sorted = warnings_sorted(&page->report->warnings);
    for (size_t i = 0; i < count; i++) {
        Buffer text = {0};
        warning_describe(&sorted[i], &text);
        add(page, &page->warnings, &text, TONE_NEUTRAL, NULL);
    }
    free(sorted);
}

typedef struct {
    size_t shown[IMPORTANCE_COUNT];
    size_t omitted, unchanged;
} TableTally;

static void add_grid(Page *page, const Rendering *rendering, const Extent *extent,
                     const Table *table, TableTally *tally)
{
    const Selection *selection = rendering->selection;
    Importance importance = importance_of(table);
    bool compares = page->report->runs.count > 1;
    RowLimits limits = {.most_rows = extent->rows[importance],
                        .hide_unchanged =
                            compares && !selection->all && rendering->format != FORMAT_HTML,
                        .hide_details = page->brief};
    if (importance == TABLE_MINOR && render_shows_main_tables_only(rendering->format, selection))
        return;
    if (tally->shown[importance]++ >= extent->tables[importance]) {
        tally->omitted++;
        return;
    }
    ShownRows shown = selection_rows(selection, table, limits);
    Grid grid =
        grid_of(page->report, table, &shown, page->brief, limits.hide_unchanged, &page->arena);
    if (grid.lines.count) {
        *LIST_APPEND(page->grids) = grid;
    } else {
        tally->unchanged += shown.cut == 0;
        tally->omitted += shown.cut > 0 && selection->rows.count == 0;
        grid_release(&grid);
    }
    free(shown.rows.items);
}

static void add_grids(Page *page, const Rendering *rendering, const Extent *extent, bool overviews,
                      TableTally *tally)
{
    for (size_t number = 0; number < page->report->sections.count; number++) {
        const Section *section = page->report->sections.items[number];
        for (size_t i = 0; i < section->tables.count; i++) {
            const Table *table = section->tables.items[i];
            if ((importance_of(table) == TABLE_OVERVIEW) == overviews &&
                selection_has_table(rendering->selection, table))
                add_grid(page, rendering, extent, table, tally);
        }
    }
}

static void add_count(Buffer *text, size_t count, const char *thing)
{
    if (count)
        buffer_format(text, "%s%zu %s%s", text->size ? ", " : "", count, thing,
                      plural((double)count));
}

static void add_closing(Page *page, const Rendering *rendering, const Extent *extent,
                        const TableTally *tally, size_t squeeze)
{
    const Report *report = page->report;
    Buffer missing = {0};
    add_count(&missing, report->findings.count - extent->findings, "finding");
    add_count(&missing, report->warnings.list.count - extent->warnings, "warning");
    add_count(&missing, tally->omitted, "table");
    add_count(&missing, tally->unchanged, "unchanged table");
    const char *list = buffer_string(&missing);
    Arena *arena = &page->arena;
    if (squeeze && rendering->max_bytes)
        page->closing = arena_format(arena, "Left out to fit %s bytes: %s.",
                                     figure_of_count((double)rendering->max_bytes).text,
                                     missing.size ? list : "rows");
    else if (page->grids.count == 0 &&
             (rendering->selection->rows.count || rendering->selection->tables.count))
        page->closing = tally->unchanged
                            ? "No selected row changed; --all shows unchanged rows too."
                            : "No row of this report matches --table and --row.";
    else if (page->brief)
        page->closing = arena_format(
            arena, "%s%s%sFor the other tables and rows, use --all, --table ID or -o report.html.",
            missing.size ? "Not shown: " : "", list, missing.size ? ". " : "");
    else if (missing.size)
        page->closing = arena_format(arena, "Not shown: %s.", list);
    buffer_release(&missing);
}

Page page_of(const Report *report, const Rendering *rendering, size_t squeeze)
{
    Extent extent = whole_extent(report, rendering);
    tighten(&extent, squeeze);
    Page page = {.report = report, .brief = page_is_brief(rendering)};
    page.title = report->runs.count > 1 ? "vmstats comparison" : "vmstats summary";
    for (size_t i = 0; i < report->runs.count && extent.has_runs; i++)
        add_run(&page, &report->runs.items[i]);
    add_verdicts(&page, &extent);
    for (size_t i = 0; i < extent.findings; i++) {
        const Finding *finding = &report->findings.items[i];
        *LIST_APPEND(page.findings) =
            (Paragraph){finding->text, finding->tone,
                        table_find_row(report_find_table(report, finding->table), finding->row)};
    }
    add_warnings(&page, extent.warnings);

    /* Every VM's overview comes before any VM's other tables. */
    TableTally tally = {0};
    add_grids(&page, rendering, &extent, true, &tally);
    add_grids(&page, rendering, &extent, false, &tally);
    add_closing(&page, rendering, &extent, &tally, squeeze);
    return page;
}

void page_release(Page *page)
{
    for (size_t i = 0; i < page->grids.count; i++)
        grid_release(&page->grids.items[i]);
    free(page->grids.items);
    free(page->runs.items);
    free(page->verdicts.items);
    free(page->findings.items);
    free(page->warnings.items);
    arena_release(&page->arena);
}
