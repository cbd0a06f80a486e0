/* A trend's charts, as HTML with SVG. charts.js names the run under a pointer or the keyboard.
 * Each change has a caption, which links to its findings as they link to it. */
#include "html.h"

#include "render/history.h"

/* A chart has a unit of width for each run. */
enum { HEIGHT = 100, MARGIN = 4 };

static const char *group_anchor(const TrendSeries *series, Arena *arena)
{
    return markup_anchor(series->part, series->schema->id, NULL, NULL, arena);
}

static const char *chart_anchor(const TrendSeries *series, Arena *arena)
{
    return markup_anchor(series->part, series->table, series->row, series->column, arena);
}

static const char *change_anchor(const TrendSeries *series, const TrendChange *change, Arena *arena)
{
    return arena_format(arena, "%s/%zu", chart_anchor(series, arena), change->run + 1);
}

/* ---- Findings and their changes ---- */

static bool is_of_part(const Finding *finding, const TrendSeries *series)
{
    Text table = text_of(finding->table);
    return text_is(text_take_field(&table, '.'), series->schema->id) &&
           strings_are_same(finding->part, series->part);
}

static bool cites(const Finding *finding, const TrendSeries *series)
{
    return is_of_part(finding, series) && strcmp(finding->row, series->row) == 0 &&
           strcmp(finding->table, series->table) == 0 &&
           strcmp(finding->column, series->column) == 0;
}

static bool is_during(const Finding *finding, const TrendChange *change)
{
    return change->run <= finding->run && finding->run <= change->last_run;
}

static const TrendChange *change_at(const TrendSeries *series, const Finding *finding)
{
    for (size_t i = 0; i < series->change_count; i++) {
        if (is_during(finding, &series->changes[i]))
            return &series->changes[i];
    }
    return NULL;
}

/* A figure that is neither good nor bad by itself takes the tone of the finding that cites it. */
static Tone tone_of_change(const Report *report, const TrendSeries *series,
                           const TrendChange *change)
{
    for (size_t i = 0; i < report->findings.count && !change->tone; i++) {
        const Finding *finding = &report->findings.items[i];
        if (cites(finding, series) && is_during(finding, change))
            return finding->tone;
    }
    return change->tone;
}

/* A finding may speak of the work, whose chart is its part's first, and then of a cause. */
void charts_put_links(Writer *writer, const Finding *finding)
{
    const Trend *trend = writer->report->trend;
    bool is_first = true;
    for (size_t i = 0; i < trend->series.count; i++) {
        const TrendSeries *series = &trend->series.items[i];
        if (!is_of_part(finding, series))
            continue;
        const TrendChange *change = change_at(series, finding);
        if (cites(finding, series) || (is_first && change))
            put(writer, " <a class=\"to-chart\" href=\"#%s\">Chart of <code>%s</code></a>",
                change ? change_anchor(series, change, &writer->arena)
                       : chart_anchor(series, &writer->arena),
                text(writer, series->row));
        is_first = false;
    }
}

/* A change of the whole leads to the findings of all parts, and a part's to its own. */
static void put_links_to_findings(Writer *writer, const TrendSeries *series,
                                  const TrendChange *change)
{
    const Paragraphs *findings = &writer->page->findings;
    for (size_t i = 0; i < findings->count; i++) {
        const Finding *finding = findings->items[i].finding;
        bool is_related =
            series->metric ? !series->part || is_of_part(finding, series) : cites(finding, series);
        if (!is_related || !is_during(finding, change))
            continue;
        put(writer, " <a href=\"#finding-%zu\">Finding %zu", i + 1, i + 1);
        if (finding->part && !series->part)
            put(writer, ", in <code>%s</code>", text(writer, finding->part));
        put(writer, "</a>");
    }
}

/* ---- One chart ---- */

/* A gap breaks the line, and a value between two gaps is a dot. */
static void add_line(Buffer *into, const TrendSeries *series, size_t run_count, const Scale *scale)
{
    bool follows_value = false;
    long previous = 0;
    buffer_add_string(into, "<path d=\"");
    for (size_t run = 0; run < run_count; run++) {
        double value = cell_number(&series->cells[run]);
        long y = isnan(value) ? 0 : HEIGHT - lround(HEIGHT * scale_position(scale, value));
        if (!isnan(value) && follows_value)
            buffer_format(into, " 1 %ld", y - previous);
        else if (!isnan(value))
            buffer_format(into, "M%zu.5 %ldl0 0", run, y);
        follows_value = !isnan(value);
        previous = y;
    }
    buffer_add_string(into, "\"/>");
}

/* A band over the runs that moved. */
static void put_band(Writer *writer, const TrendSeries *series, const TrendChange *change)
{
    put(writer, "<rect class=\"%s\" x=\"%zu\" y=\"%d\" width=\"%zu\" height=\"%d\"/>",
        tone_word(tone_of_change(writer->report, series, change)), change->run, -MARGIN,
        change->last_run - change->run + 1, HEIGHT + 2 * MARGIN);
}

static void add_values(Buffer *into, const TrendSeries *series, size_t run_count)
{
    for (size_t run = 0; run < run_count; run++) {
        const Cell *cell = &series->cells[run];
        Cell bound = cell_is_bounded(cell) ? cell_of_real(cell->at_most) : *cell;
        buffer_add_string(into, run ? "|" : "");
        buffer_add_string(into, cell_is_bounded(cell) ? "at most " : "");
        if (bound.kind != CELL_NULL)
            buffer_add_string(into, figure_of(&bound, series->unit).text);
    }
}

static void put_value_in(Writer *writer, const TrendSeries *series, size_t run)
{
    double value = cell_number(&series->cells[run]);
    put(writer, "%s in <code>%s</code>",
        isnan(value) ? "no value" : text(writer, series_figure(series, value).text),
        text(writer, writer->report->runs.items[run].label));
}

/* The figures are those of two runs. The change's own levels are fitted, and no run had them. */
static void put_caption(Writer *writer, const TrendSeries *series, const TrendChange *change)
{
    static const char *const shapes[] = {
        [SHAPE_STEP] = "step", [SHAPE_DRIFT] = "drift", [SHAPE_SPIKE] = "spike"};
    size_t before = change->run ? change->run - 1 : 0;
    while (before > 0 && series->cells[before].kind == CELL_NULL)
        before--;
    const char *tone = tone_word(tone_of_change(writer->report, series, change));
    put(writer, "<p class=\"%s\" id=\"%s\" data-run=\"%zu\">%s%sa %s from ", tone,
        change_anchor(series, change, &writer->arena), change->last_run, tone, *tone ? ": " : "",
        shapes[change->shape]);
    put_value_in(writer, series, before);
    put(writer, " to ");
    put_value_in(writer, series, change->last_run);
    put_links_to_findings(writer, series, change);
    put(writer, "</p>");
}

/* A row's key says little without its table: `str` is one of the "Failure kinds of CALL". */
static const char *title_of(Writer *writer, const TrendSeries *series)
{
    const char *id = series->table + strlen(series->schema->id) + 1;
    const TableSpec *spec = series->schema->tables;
    while (spec->id && !glob_matches(spec->id, id))
        spec++;
    if (series->metric || !spec->id)
        return text(writer, series->title);
    const char *star = strchr(spec->id, '*');
    Section *section = section_new(series->schema, 1);
    const Table *table = section_table_of(section, spec, star ? id + (star - spec->id) : NULL);
    const char *title = arena_format(&writer->arena, "%s: %s (%s)", table->title, series->row,
                                     spec->columns[table_column(table, series->column)].title);
    section_free(section);
    return text(writer, title);
}

static void put_chart(Writer *writer, const TrendSeries *series)
{
    const RunNote *runs = writer->report->runs.items;
    size_t run_count = writer->report->runs.count;
    Scale scale = scale_of_series(series, run_count);
    const char *title = title_of(writer, series);
    put(writer, "<div class=\"chart\" id=\"%s\" data-values=\"",
        chart_anchor(series, &writer->arena));
    add_values(&writer->out, series, run_count);
    put(writer,
        "\"><h3>%s</h3><span>%s</span><span>%s</span>"
        "<svg viewBox=\"0 %d %zu %d\" preserveAspectRatio=\"none\" tabindex=\"0\" role=\"slider\" "
        "aria-label=\"%s\" aria-valuemin=\"1\" aria-valuemax=\"%zu\" aria-valuenow=\"%zu\">",
        title, text(writer, series_figure(series, scale.bottom + scale.height).text),
        text(writer, series_figure(series, scale.bottom).text), -MARGIN, run_count,
        HEIGHT + 2 * MARGIN, title, run_count, run_count);
    for (size_t i = 0; i < series->change_count; i++)
        put_band(writer, series, &series->changes[i]);
    add_line(&writer->out, series, run_count, &scale);
    put(writer,
        "<line y1=\"%d\" y2=\"%d\"/></svg>"
        "<div class=\"axis\"><code>%s</code><code>%s</code></div><output></output>",
        -MARGIN, HEIGHT + MARGIN, text(writer, runs[0].label),
        text(writer, runs[run_count - 1].label));
    for (size_t i = 0; i < series->change_count; i++)
        put_caption(writer, series, &series->changes[i]);
    put(writer, "</div>\n");
}

/* ---- A group of charts for the whole, and one for each part ---- */

static const char *group_title(const Report *report, const TrendSeries *series, Arena *arena)
{
    const char *vm = markup_text(series->schema->name, arena);
    if (!series->part)
        return arena_format(arena, "%s, the whole", vm);
    bool names_vm = report->sections.count > 1;
    return arena_format(arena, "%s%s<code>%s</code>", names_vm ? vm : "",
                        names_vm ? ", part " : "Part ", markup_text(series->part, arena));
}

static bool is_prominent(const Trend *trend, size_t first)
{
    return !trend->series.items[first].part || series_group_changed(trend, first);
}

/* The first series of each group: the wholes and the parts that changed, then the others. The
 * caller frees the items. */
typedef LIST(size_t) Groups;

static Groups groups_in_order(const Trend *trend)
{
    Groups groups = {0};
    for (int prominent = 1; prominent >= 0; prominent--) {
        for (size_t first = 0; first < trend->series.count;
             first = series_group_end(trend, first)) {
            if (is_prominent(trend, first) == prominent)
                *LIST_APPEND(groups) = first;
        }
    }
    return groups;
}

void charts_put(Writer *writer)
{
    const Report *report = writer->report;
    put(writer,
        "<p>The runs go from left to right. For a run's value, point at a chart, tap it, or "
        "use the arrow keys. A caption gives the values of two runs, and a finding those "
        "of all runs before and after, so they can differ a little.</p>\n"
        "<ol class=\"labels\" hidden>");
    for (size_t run = 0; run < report->runs.count; run++)
        put(writer, "<li>%s</li>", text(writer, report->runs.items[run].label));
    put(writer, "</ol>\n");

    Groups groups = groups_in_order(report->trend);
    const TrendSeries *series = report->trend->series.items;
    for (size_t group = 0; group < groups.count; group++) {
        size_t first = groups.items[group];
        put(writer, "<details class=\"charts\" id=\"%s\"%s><summary>%s</summary><div>\n",
            group_anchor(&series[first], &writer->arena),
            is_prominent(report->trend, first) ? " open" : "",
            group_title(report, &series[first], &writer->arena));
        for (size_t i = first, end = series_group_end(report->trend, first); i < end; i++)
            put_chart(writer, &series[i]);
        put(writer, "</div></details>\n");
    }
    free(groups.items);
}

void charts_put_contents(Writer *writer)
{
    const Report *report = writer->report;
    Groups groups = groups_in_order(report->trend);
    for (size_t group = 0; group < groups.count; group++) {
        const TrendSeries *series = &report->trend->series.items[groups.items[group]];
        put(writer, "<li><a href=\"#%s\">%s</a>\n", group_anchor(series, &writer->arena),
            group_title(report, series, &writer->arena));
    }
    free(groups.items);
}
