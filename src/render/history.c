/* Lays a trend's series out as tables of sparklines. */
#include "history.h"

enum { SPARKLINE_WIDTH = 24 };

Scale scale_of_series(const TrendSeries *series, size_t run_count)
{
    const double least_height = 0.05;
    Scale scale = {.lowest = NAN, .highest = NAN};
    for (size_t run = 0; run < run_count; run++) {
        scale.lowest = fmin(scale.lowest, cell_number(&series->cells[run]));
        scale.highest = fmax(scale.highest, cell_number(&series->cells[run]));
    }
    scale.height = fmax(scale.highest - scale.lowest, least_height * fabs(scale.highest));
    /* The axis of a percentage ends at 100%. */
    bool is_capped = unit_is_fraction(series->unit) && scale.highest <= 1;
    scale.bottom = is_capped && scale.lowest + scale.height > 1 ? 1 - scale.height : scale.lowest;
    return scale;
}

double scale_position(const Scale *scale, double value)
{
    return scale->height > 0 ? (value - scale->bottom) / scale->height : 0;
}

Figure series_figure(const TrendSeries *series, double value)
{
    Cell cell = cell_of_real(value);
    return (series->unit == UNIT_COUNT || series->unit == UNIT_BYTES) && isfinite(value)
               ? figure_rounded(value)
               : figure_of(&cell, series->unit);
}

static void describe_trend_change(const Report *report, const TrendChange *change, Buffer *into)
{
    static const char *const openings[] = {
        [SHAPE_STEP] = "step at", [SHAPE_DRIFT] = "drift from", [SHAPE_SPIKE] = "spike at"};
    /* A drift starts from the last run that had not moved. */
    size_t run = change->shape == SHAPE_DRIFT && change->run ? change->run - 1 : change->run;
    buffer_format(into, "%s " NAME("%s"), openings[change->shape], report->runs.items[run].label);
}

size_t series_group_end(const Trend *trend, size_t first)
{
    const TrendSeries *series = trend->series.items;
    const char *part = series[first].part;
    size_t end = first + 1;
    while (
        end < trend->series.count && series[end].schema == series[first].schema &&
        (part && series[end].part ? strcmp(part, series[end].part) == 0 : part == series[end].part))
        end++;
    return end;
}

bool series_group_changed(const Trend *trend, size_t first)
{
    for (size_t i = first, end = series_group_end(trend, first); i < end; i++) {
        if (trend->series.items[i].change_count)
            return true;
    }
    return false;
}

/* ---- Sparklines ---- */

/* Of several runs that share a character, the one furthest from the character before, so that a
 * spike stays in sight. NaN if all are gaps. */
static double most_striking(const Cell *cells, size_t count, double previous)
{
    double chosen = NAN;
    for (size_t i = 0; i < count; i++) {
        double value = cell_number(&cells[i]);
        if (isnan(chosen) || fabs(value - previous) > fabs(chosen - previous))
            chosen = value;
    }
    return chosen;
}

static const char *sparkline_of(const TrendSeries *series, size_t run_count, Arena *arena)
{
    static const char *const blocks[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    const double steps = 7;
    Scale scale = scale_of_series(series, run_count);
    size_t width = run_count < SPARKLINE_WIDTH ? run_count : SPARKLINE_WIDTH;
    Buffer line = {0};
    double previous = cell_number(series->cells);
    for (size_t i = 0; i < width; i++) {
        size_t first = i * run_count / width;
        size_t count = (i + 1) * run_count / width - first;
        double value = most_striking(&series->cells[first], count, previous);
        buffer_add_string(
            &line, isnan(value) ? "·" : blocks[lround(steps * scale_position(&scale, value))]);
        previous = isnan(value) ? previous : value;
    }
    return buffer_move_to(&line, arena);
}

static GridCell cell_of_changes(const Report *report, const TrendSeries *series, Arena *arena)
{
    Buffer prose = {0};
    Buffer plain = {0};
    Tone tone = series->change_count ? series->changes[0].tone : TONE_NEUTRAL;
    for (size_t i = 0; i < series->change_count; i++) {
        buffer_add_string(&prose, i ? ", " : "");
        describe_trend_change(report, &series->changes[i], &prose);
        tone = series->changes[i].tone == tone ? tone : TONE_NEUTRAL;
    }
    buffer_add_plain_prose(&plain, buffer_string(&prose));
    buffer_release(&prose);
    return (GridCell){.text = buffer_move_to(&plain, arena), .tone = tone};
}

static void add_line(Grid *grid, const Report *report, const TrendSeries *series, Arena *arena)
{
    const Cell *first = series->cells;
    const Cell *last = &series->cells[report->runs.count - 1];
    while (first < last && first->kind == CELL_NULL)
        first++;
    while (last > first && last->kind == CELL_NULL)
        last--;
    Cell delta = cell_difference(first, last);
    Figure figures[] = {series_figure(series, cell_number(first)),
                        series_figure(series, cell_number(last)),
                        unit_is_fraction(series->unit) ? figure_of_delta(&delta, series->unit)
                                                       : figure_of_change(first, last)};

    GridCell *cell = arena_new(arena, grid->columns.count, sizeof *cell);
    *LIST_APPEND(grid->lines) = (GridLine){.column = NAME_ABSENT, .cells = cell};
    if (series->part)
        cell++->text = series->part;
    cell++->text = series->metric ? series->metric->key : series->title;
    cell++->text = sparkline_of(series, report->runs.count, arena);
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        cell++->text = arena_copy(arena, text_of(figures[i].text));
    *cell = cell_of_changes(report, series, arena);
}

static void add_group(Grid *grid, const Report *report, size_t first, Arena *arena)
{
    for (size_t i = first, end = series_group_end(report->trend, first); i < end; i++) {
        const TrendSeries *series = &report->trend->series.items[i];
        if (!series->part || i == first || series->change_count)
            add_line(grid, report, series, arena);
    }
}

static Grid empty_grid(bool of_parts)
{
    static const GridColumn columns[] = {{.title = "Part", .style = STYLE_NAME},
                                         {.title = "Figure", .style = STYLE_NAME},
                                         {.title = "History"},
                                         {.title = "First"},
                                         {.title = "Last"},
                                         {.title = "Change"},
                                         {.title = "Found", .style = STYLE_NAME}};
    Grid grid = {.key_columns = of_parts ? 2 : 1};
    for (size_t i = of_parts ? 0 : 1; i < COUNT_OF(columns); i++)
        *LIST_APPEND(grid.columns) = columns[i];
    return grid;
}

Grid grid_of_history(const Report *report, const Schema *schema, bool of_parts, size_t most_rows,
                     Arena *arena)
{
    const Trend *trend = report->trend;
    Grid grid = empty_grid(of_parts);
    grid.title = arena_format(arena, "%s, %s", schema->name, of_parts ? "by part" : "the whole");
    size_t rows = 0;
    /* The parts that changed come first. */
    for (int changed = 1; changed >= 0; changed--) {
        for (size_t first = 0; first < trend->series.count;
             first = series_group_end(trend, first)) {
            const TrendSeries *series = &trend->series.items[first];
            if (series->schema != schema || (series->part != NULL) != of_parts ||
                series_group_changed(trend, first) != changed)
                continue;
            if (rows++ < most_rows)
                add_group(&grid, report, first, arena);
            else
                grid.cut++;
        }
    }
    if (grid.cut)
        grid.left_out =
            arena_format(arena, "Not shown: %zu more part%s.", grid.cut, plural((double)grid.cut));
    grid_drop_empty_columns(&grid);
    return grid;
}
