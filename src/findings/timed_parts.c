/* Judges each benchmark of a harness by its own timings, and sets its counters beside them. */
#include "vmstats/findings/timed_parts.h"

#include "time_steps.h"
#include "vmstats/profile/time.h"
#include "vmstats/tables/coverage.h"
#include "vmstats/tables/template.h"

#include <math.h>

/* Leaves a report room for what the counters say of other benchmarks. */
enum { MOST_TOLD = FINDING_LIMIT - 2 };

typedef struct {
    Row *row;
    const char *part, *column;
    Cell *cells;
    double size; /* the logarithm of the ratio of the times */
    Tone tone;
} Benchmark;

typedef LIST(Benchmark) Benchmarks;

static const Section *timings_of(const Report *report)
{
    const Section *section = report_time_section(report);
    return section && !section->time_changes && section_find_row(section, "overview", TIME_WALL)
               ? section
               : NULL;
}

static void add_benchmark(Benchmarks *all, Row *row, const char *column, size_t run)
{
    Cell *cells = row_cell(row, column);
    double size = log(cell_number(&cells[run]) / cell_number(cells));
    if (!isfinite(size))
        return;
    bool is_real = cells[run].has_p ? cells[run].p < SIGNIFICANCE &&
                                          fabs(expm1(size)) >= LEAST_CHANGE_OF_BENCHMARK
                                    : fabs(size) >= log(PLAIN_FACTOR);
    Tone tone =
        is_real && cell_is_judged(&cells[run], size) ? tone_of(BETTER_LOWER, size) : TONE_NEUTRAL;
    *LIST_APPEND(*all) = (Benchmark){row, row->metric ? NULL : row->key, column, cells, size, tone};
}

/* Those that both runs have; without parts, the whole is the only one. The caller frees `items`. */
static Benchmarks benchmarks_of(const Section *section, size_t run)
{
    Benchmarks all = {0};
    const Table *parts = section_find_table(section, PARTS_TABLE);
    for (size_t i = 0; parts && i < parts->rows.count; i++)
        add_benchmark(&all, parts->rows.items[i], TIME_WALL, run);
    if (!parts)
        add_benchmark(&all, section_find_row(section, "overview", TIME_WALL), "value", run);
    return all;
}

/* ---- Many tests ---- */

static int by_p(const void *a, const void *b)
{
    return ORDER_OF((*(Cell *const *)a)->p, (*(Cell *const *)b)->p);
}

/* Benjamini and Hochberg: of the changes that are then significant, 5% may be chance. */
static void adjust_for_many_tests(const Section *section, size_t run)
{
    Benchmarks all = benchmarks_of(section, run);
    LIST(Cell *) tested = {0};
    for (const Benchmark *one = all.items; one < LIST_END(all); one++) {
        if (one->cells[run].has_p &&
            (one->cells[run].p >= SIGNIFICANCE || fabs(one->size) < log(PLAIN_FACTOR)))
            *LIST_APPEND(tested) = &one->cells[run];
    }
    LIST_SORT(tested, by_p);
    double least = 1;
    for (size_t rank = tested.count; rank > 0; rank--) {
        least = fmin(least, tested.items[rank - 1]->p * (double)tested.count / (double)rank);
        tested.items[rank - 1]->p = least;
    }
    free(tested.items);
    free(all.items);
}

/* ---- The counters ---- */

/* The relative change of the benchmark's work, or NaN if that is unknown. */
static double work_change_in(const Report *report, const Benchmark *benchmark, size_t run)
{
    for (size_t i = 0; i < report->sections.count; i++) {
        const Section *section = report->sections.items[i];
        const Row *whole = section_find_row(section, "overview", WORK_KEY);
        const Row *row =
            benchmark->part ? section_find_row(section, PARTS_TABLE, benchmark->part) : whole;
        if (!whole || !row || !section->schema->costs)
            continue;
        const Cell *cells = row_cell(row, benchmark->part ? WORK_KEY : "value");
        double change = cell_change(cells, &cells[run]);
        return cell_is_judged(&cells[run], change) ? change : NAN;
    }
    return NAN;
}

static bool is_explained(const Benchmark *benchmark, double work_change)
{
    return log1p(work_change) / benchmark->size >= LEAST_PART_EXPLAINED;
}

static bool is_about(const Finding *finding, const char *part)
{
    bool has_part = strings_are_same(finding->part, part);
    for (size_t i = 0; part && i < finding->part_count; i++)
        has_part |= strcmp(finding->parts[i], part) == 0;
    return has_part;
}

/* The VMs' findings, which may be the causes of the changes in time. */
typedef struct {
    const Finding *findings;
    size_t count;
    const Benchmark **told_with; /* for each, or NULL */
} Causes;

/* The number of the best about the benchmark, in the direction of its time; or NAME_ABSENT. */
static size_t cause_of(const Causes *causes, const Benchmark *benchmark, size_t run)
{
    const Finding *best = NULL;
    for (size_t i = 0; i < causes->count; i++) {
        const Finding *one = &causes->findings[i];
        if (!is_about(one, benchmark->part) || one->run != run || one->is_minor ||
            one->rank_class == RANK_TIMED ||
            (one->tone != benchmark->tone && one->tone != TONE_NEUTRAL))
            continue;
        int order = best ? ORDER_OF(best->rank_class, one->rank_class) : 1;
        best = (order ? order > 0 : one->score > best->score) ? one : best;
    }
    return best ? (size_t)(best - causes->findings) : NAME_ABSENT;
}

/* ---- Findings ---- */

static void add_change(Buffer *into, const Benchmark *benchmark, size_t run)
{
    double ratio = exp(benchmark->size);
    if (ratio >= 2)
        buffer_format(into, "%.1f times as long", ratio);
    else
        buffer_format(into, "%.1f%% %s time", 100 * fabs(ratio - 1), ratio > 1 ? "more" : "less");
    buffer_format(into, " (%s to %s)", figure_of_time(cell_number(benchmark->cells), false).text,
                  figure_of_time(cell_number(&benchmark->cells[run]), false).text);
}

/* Copies all that it takes, since the section of the cause's part may be freed. */
static void quote_cause(Finding *finding, const Finding *cause, const char *part, Buffer *text)
{
    Arena *arena = &finding->cited->table->section->arena;
    const char *of_figures = cause->cited->table->section->part;
    if (part && !of_figures)
        buffer_format(text, ". Over all parts: %s", cause->text);
    else if (part && strcmp(part, of_figures) != 0)
        buffer_format(text, ". As in " NAME("%s") ": %s", of_figures, cause->text);
    else
        buffer_format(text, ". %s", cause->text);
    const char **effects = arena_new(arena, cause->effect_count, sizeof *effects);
    for (size_t i = 0; i < cause->effect_count; i++)
        effects[i] = arena_copy(arena, text_of(cause->effects[i]));
    finding->effects = effects;
    finding->effect_count = cause->effect_count;
    finding->advice = arena_copy_string(arena, cause->advice);
    finding->place = location_copy(&cause->place, arena);
}

static Finding finding_of(const Report *report, const Causes *causes, const Benchmark *benchmark,
                          size_t run)
{
    Arena *arena = &benchmark->row->table->section->arena;
    Finding finding = finding_about(benchmark->row, benchmark->column);
    Buffer text = {0};
    buffer_format(&text, "%stakes ", benchmark->part ? "" : "The benchmark ");
    add_change(&text, benchmark, run);

    double work = work_change_in(report, benchmark, run);
    bool is_unexplained = !isnan(work) && !is_explained(benchmark, work);
    size_t cause = is_unexplained ? NAME_ABSENT : cause_of(causes, benchmark, run);
    if (!isnan(work))
        buffer_format(&text, "%s its estimated work changed by %+.1f%%",
                      is_unexplained ? ". The counters do not explain it:" : ", and", 100 * work);
    else if (cause == NAME_ABSENT && report->sections.count > 1)
        buffer_add_string(&text, ". The counters say nothing of it");
    if (cause != NAME_ABSENT && causes->told_with[cause]) {
        buffer_format(&text, ". Its counters changed as those of " NAME("%s") " did", causes->told_with[cause]->part);
    } else if (cause != NAME_ABSENT) {
        quote_cause(&finding, &causes->findings[cause], benchmark->part, &text);
        causes->told_with[cause] = benchmark;
    }
    finding.text = buffer_move_to(&text, arena);
    finding.part = benchmark->part;
    finding.run = run;
    finding.tone = benchmark->tone;
    finding.rank_class = RANK_TIMED;
    finding.score = fabs(benchmark->size);
    return finding;
}

static int by_change(const void *left, const void *right)
{
    const Benchmark *a = left;
    const Benchmark *b = right;
    int order = ORDER_OF(b->tone != TONE_NEUTRAL, a->tone != TONE_NEUTRAL);
    order = order ? order : ORDER_OF(fabs(b->size), fabs(a->size));
    return order ? order : strcmp(a->row->key, b->row->key);
}

static void rank_benchmarks(const Report *report, const Section *section, size_t run,
                            Findings *findings)
{
    adjust_for_many_tests(section, run);
    Benchmarks all = benchmarks_of(section, run);
    LIST_SORT(all, by_change);
    Causes causes = {.count = findings->count,
                     .told_with = memory_new(findings->count, sizeof(const Benchmark *))};
    for (size_t i = 0; i < all.count; i++) {
        const Benchmark *benchmark = &all.items[i];
        if (benchmark->part)
            benchmark->row->rank = (double)i;
        if (benchmark->tone == TONE_NEUTRAL || i >= MOST_TOLD)
            continue;
        causes.findings = findings->items;
        Finding finding = finding_of(report, &causes, benchmark, run);
        *LIST_APPEND(*findings) = finding;
    }
    for (size_t i = 0; i < causes.count; i++)
        findings->items[i].is_minor |= causes.told_with[i] != NULL;
    free(causes.told_with);
    free(all.items);
}

void timed_parts_rank(const Report *report, Findings *findings)
{
    Section *section = report->sections.items[report->sections.count - 1];
    for (size_t run = 1; run < section->run_count && timings_of(report); run++)
        rank_benchmarks(report, section, run, findings);
    section_finish(section);
}

/* ---- The verdict ---- */

typedef struct {
    size_t by_tone[TONE_WORSE + 1];
    size_t untested, with_work, explained;
    double sizes;
} Totals;

static Totals totals_of(const Report *report, const Benchmarks *all, size_t run)
{
    Totals totals = {0};
    for (const Benchmark *one = all->items; one < LIST_END(*all); one++) {
        double work = one->tone == TONE_NEUTRAL ? NAN : work_change_in(report, one, run);
        totals.by_tone[one->tone]++;
        totals.untested += !one->cells[run].has_p;
        totals.with_work += isnan(work) ? 0 : 1;
        totals.explained += is_explained(one, work);
        totals.sizes += one->size;
    }
    return totals;
}

bool timed_parts_add_verdict(const Report *report, size_t run, Buffer *into, bool *seen)
{
    Benchmarks all = timings_of(report) ? benchmarks_of(timings_of(report), run) : (Benchmarks){0};
    if (all.count == 0)
        return false;
    Totals totals = totals_of(report, &all, run);
    size_t slower = totals.by_tone[TONE_WORSE];
    size_t faster = totals.by_tone[TONE_BETTER];
    seen[TONE_WORSE] |= slower > 0;
    seen[TONE_BETTER] |= faster > 0;
    PROSE_ADD(into, "{@head} against {@base}: ", "head", report->runs.items[run].label, "base",
              report->runs.items[0].label);
    if (all.count == 1) {
        add_change(into, all.items, run);
        buffer_add_string(into, slower + faster ||
                                        !cell_is_judged(&all.items->cells[run], all.items->size)
                                    ? "."
                                    : ", which may be noise.");
    } else {
        buffer_format(
            into,
            "of %zu benchmarks, %zu got slower and %zu faster, significantly and by %.0f%% "
            "or more. The geometric mean of the times is %+.1f%%.",
            all.count, slower, faster, 100 * LEAST_CHANGE_OF_BENCHMARK,
            100 * expm1(totals.sizes / (double)all.count));
    }
    if (totals.with_work && all.count > 1)
        buffer_format(into, " Of the %zu that have counters, those explain %zu.", totals.with_work,
                      totals.explained);
    if (totals.untested)
        buffer_format(into, " With fewer than four values a side, only a change of %.0f%% counts.",
                      100 * (PLAIN_FACTOR - 1));
    free(all.items);
    return true;
}
