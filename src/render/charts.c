/* A trend's charts, as HTML with SVG. charts.js names the run under a pointer or the keyboard. */

#include "history.h"
#include "html.h"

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

const char *charts_find_anchor(const Report *report, const Finding *finding, Arena *arena)
{
    const char *wanted =
        markup_anchor(finding->part, finding->table, finding->row, finding->column, arena);
    for (size_t i = 0; i < report->trend->series.count; i++) {
        const TrendSeries *series = &report->trend->series.items[i];
        if (strcmp(series->row, finding->row) == 0 &&
            strcmp(chart_anchor(series, arena), wanted) == 0)
            return wanted;
    }
    return NULL;
}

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
static void add_mark(Buffer *into, const TrendChange *change)
{
    buffer_format(into, "<rect class=\"%s\" x=\"%zu\" y=\"%d\" width=\"%zu\" height=\"%d\"/>",
                  tone_word(change->tone), change->run, -MARGIN, change->last_run - change->run + 1,
                  HEIGHT + 2 * MARGIN);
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

static void add_caption(Buffer *into, const Report *report, const TrendSeries *series,
                        const TrendChange *change, Arena *arena)
{
    Buffer prose = {0};
    describe_trend_change(report, change, &prose);
    buffer_format(&prose, ": %s to %s", series_figure(series, change->before).text,
                  series_figure(series, change->after).text);
    buffer_format(into, "<p class=\"%s\">%s%s%s</p>", tone_word(change->tone),
                  tone_word(change->tone), change->tone ? ": " : "",
                  markup_prose(prose.bytes, arena));
    buffer_release(&prose);
}

static void add_chart(Buffer *into, const Report *report, const TrendSeries *series, Arena *arena)
{
    size_t run_count = report->runs.count;
    Scale scale = scale_of_series(series, run_count);
    const char *title = markup_text(series->title, arena);
    buffer_format(into,
                  "<div class=\"chart\" id=\"%s\" tabindex=\"0\" role=\"slider\" aria-label=\"%s\" "
                  "aria-valuemin=\"1\" aria-valuemax=\"%zu\" aria-valuenow=\"%zu\" data-values=\"",
                  chart_anchor(series, arena), title, run_count, run_count);
    add_values(into, series, run_count);
    buffer_format(into,
                  "\"><h3>%s</h3><output></output><span>%s</span><span>%s</span>"
                  "<svg viewBox=\"0 %d %zu %d\" preserveAspectRatio=\"none\">",
                  title,
                  markup_text(series_figure(series, scale.bottom + scale.height).text, arena),
                  markup_text(series_figure(series, scale.bottom).text, arena), -MARGIN, run_count,
                  HEIGHT + 2 * MARGIN);
    for (size_t i = 0; i < series->change_count; i++)
        add_mark(into, &series->changes[i]);
    add_line(into, series, run_count, &scale);
    buffer_format(into, "<line y1=\"%d\" y2=\"%d\"/></svg>", -MARGIN, HEIGHT + MARGIN);
    for (size_t i = 0; i < series->change_count; i++)
        add_caption(into, report, series, &series->changes[i], arena);
    buffer_add_string(into, "</div>\n");
}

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

void charts_add(Buffer *into, const Report *report, Arena *arena)
{
    const Trend *trend = report->trend;
    buffer_add_string(into,
                      "<p>The runs go from left to right. For a run's value, point at a "
                      "chart, or use the arrow keys on it.</p>\n<ol class=\"labels\" hidden>");
    for (size_t run = 0; run < report->runs.count; run++)
        buffer_format(into, "<li>%s</li>", markup_text(report->runs.items[run].label, arena));
    buffer_add_string(into, "</ol>\n");

    Groups groups = groups_in_order(trend);
    for (size_t group = 0; group < groups.count; group++) {
        size_t first = groups.items[group];
        const TrendSeries *series = trend->series.items;
        buffer_format(into, "<details class=\"charts\" id=\"%s\"%s><summary>%s</summary><div>\n",
                      group_anchor(&series[first], arena),
                      is_prominent(trend, first) ? " open" : "",
                      group_title(report, &series[first], arena));
        for (size_t i = first, end = series_group_end(trend, first); i < end; i++)
            add_chart(into, report, &series[i], arena);
        buffer_add_string(into, "</div></details>\n");
    }
    free(groups.items);
}

void charts_add_contents(Buffer *into, const Report *report, Arena *arena)
{
    Groups groups = groups_in_order(report->trend);
    for (size_t group = 0; group < groups.count; group++) {
        const TrendSeries *series = &report->trend->series.items[groups.items[group]];
        buffer_format(into, "<li><a href=\"#%s\">%s</a>\n", group_anchor(series, arena),
                      group_title(report, series, arena));
    }
    free(groups.items);
}
