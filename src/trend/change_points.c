/* Spikes are taken out first. The rest is cut into level and sloping segments by PELT (Killick,
 * Fearnhead and Eckley, 2012), and the steps and drifts are read off that fit. */
#include "change_points.h"

#include <math.h>

#define ROUNDING 1e-9
#define MAD_TO_SIGMA 1.4826
#define SIGMAS_IN_LEAST 8 /* a series without noise is taken to have this little */
#define SIGMAS_IN_SPIKE 7
#define SLOPE_PENALTY 0.75 /* in change points */

enum {
    SHORTEST_SLOPE = 4,
    ENOUGH_FOR_NOISE = 8, /* runs, for their scatter to outrank that of repetitions */
    RUNS_PER_CHANGE = 4,  /* a series that changes more often than this is just erratic */
};

typedef struct {
    double y, yy, xy;
} Sums;

/* The series without its gaps. */
typedef struct {
    size_t count;
    size_t *runs;   /* each point's position in the series */
    double *values; /* as given */
    double *smooth; /* without spikes */
    double *fit;
    bool *is_spike, *starts_segment;
    Sums *sums; /* of the points before each */
    double least, sigma;
    size_t parameters; /* of the fit */
} Points;

static double lower_median(double *values, size_t count)
{
    doubles_sort(values, count);
    return values[(count - 1) / 2];
}

/* From the differences of neighbours, which a step, a drift or a spike hardly moves. */
static double noise_of_history(const Points *points)
{
    size_t count = points->count - 1;
    if (count < 2)
        return 0;
    double *differences = memory_new(count, sizeof *differences);
    for (size_t i = 0; i < count; i++)
        differences[i] = points->values[i + 1] - points->values[i];
    double slope = points->count > SHORTEST_SLOPE ? lower_median(differences, count) : 0;
    for (size_t i = 0; i < count; i++)
        differences[i] = fabs(differences[i] - slope);
    double deviation = lower_median(differences, count);
    free(differences);
    return MAD_TO_SIGMA * deviation / M_SQRT2;
}

/* A spike leaves its neighbours, which agree with each other. */
static void remove_spikes(Points *points)
{
    const double *values = points->values;
    for (size_t i = 0; i < points->count; i++) {
        points->smooth[i] = values[i];
        points->is_spike[i] = false;
        if (i == 0 || i + 1 == points->count)
            continue;
        double left = points->smooth[i - 1];
        double right = values[i + 1];
        double height = fmax(values[i] - fmax(left, right), fmin(left, right) - values[i]);
        points->is_spike[i] = height >= fmax(points->least, SIGMAS_IN_SPIKE * points->sigma) &&
                              fabs(right - left) < height / 2;
        if (points->is_spike[i])
            points->smooth[i] = (left + right) / 2;
    }
}

typedef struct {
    double mean, slope; /* the slope is 0 in a level segment */
    double cost;
} Line;

/* The better of a level and a sloping line through the points from `start` up to `end`. */
static Line fit_line(const Points *points, size_t start, size_t end, double penalty)
{
    const Sums *a = &points->sums[start];
    const Sums *b = &points->sums[end];
    double count = (double)(end - start);
    double sum = b->y - a->y;
    double squares = b->yy - a->yy - sum * sum / count;
    Line line = {.mean = sum / count, .cost = squares};
    if (end - start < SHORTEST_SLOPE)
        return line;
    double products = b->xy - a->xy - sum * (double)(start + end - 1) / 2;
    double slope = products / (count * (count * count - 1) / 12);
    double cost = squares - slope * products + SLOPE_PENALTY * penalty;
    return cost < squares ? (Line){line.mean, slope, cost} : line;
}

/* Schwarz's criterion would hold for one series with known noise. A history has thousands, and
 * estimates their noise, the worse the shorter it is. */
static double penalty_of(const Points *points)
{
    const double for_many_series = 25;
    double count = (double)points->count;
    return points->sigma * points->sigma * (3 * log(count) + for_many_series) * (1 + 2 / count);
}

/* Returns, for each end, where the last segment of the best cut up to there starts. */
static size_t *best_starts(const Points *points, double penalty)
{
    size_t *starts = memory_new(points->count + 1, sizeof *starts);
    double *best = memory_new(points->count + 1, sizeof *best);
    double *costs = memory_new(points->count + 1, sizeof *costs);
    size_t *candidates = memory_new(points->count + 1, sizeof *candidates);
    size_t candidate_count = 1;
    for (size_t end = 1; end <= points->count; end++) {
        best[end] = INFINITY;
        for (size_t i = 0; i < candidate_count; i++) {
            costs[i] = best[candidates[i]] + fit_line(points, candidates[i], end, penalty).cost;
            if (costs[i] + penalty < best[end]) {
                best[end] = costs[i] + penalty;
                starts[end] = candidates[i];
            }
        }
        size_t kept = 0;
        for (size_t i = 0; i < candidate_count; i++) {
            if (costs[i] <= best[end] + SLOPE_PENALTY * penalty ||
                end - candidates[i] < SHORTEST_SLOPE)
                candidates[kept++] = candidates[i];
        }
        candidates[kept] = end;
        candidate_count = kept + 1;
    }
    free(best);
    free(costs);
    free(candidates);
    return starts;
}

static void fit_segments(Points *points)
{
    remove_spikes(points);
    double origin = points->smooth[0]; /* keeps the sums small */
    points->parameters = 0;
    for (size_t i = 0; i < points->count; i++) {
        double y = points->smooth[i] - origin;
        const Sums *sums = &points->sums[i];
        points->sums[i + 1] = (Sums){sums->y + y, sums->yy + y * y, sums->xy + (double)i * y};
        points->parameters += points->is_spike[i];
    }
    double penalty = penalty_of(points);
    size_t *starts = best_starts(points, penalty);
    for (size_t end = points->count; end > 0; end = starts[end]) {
        size_t start = starts[end];
        Line line = fit_line(points, start, end, penalty);
        points->parameters += line.slope != 0 ? 2 : 1;
        for (size_t i = start; i < end; i++) {
            points->fit[i] =
                origin + line.mean + line.slope * ((double)i - (double)(start + end - 1) / 2);
            points->starts_segment[i] = i == start;
        }
    }
    free(starts);
}

/* The median difference can be far too small: by chance, or where values flip between a few. The
 * fit tells: by what it leaves over, or by how often it must change. */
static double noise_after_fit(const Points *points)
{
    double left_over = 0;
    double differences = 0;
    size_t changes = 0;
    for (size_t i = 0; i < points->count; i++) {
        left_over += pow(points->smooth[i] - points->fit[i], 2);
        if (i == 0)
            continue;
        differences += pow(points->values[i] - points->values[i - 1], 2);
        changes +=
            points->is_spike[i] || (points->starts_segment[i] &&
                                    fabs(points->fit[i] - points->fit[i - 1]) >= points->least);
    }
    if (changes > 2 && changes * RUNS_PER_CHANGE > points->count)
        return sqrt(differences / (2 * (double)(points->count - 1)));
    return points->count > points->parameters
               ? sqrt(left_over / (double)(points->count - points->parameters))
               : 0;
}

/* ---- Reading the fit ---- */

/* The part of the rise to a point that the slopes beside it do not account for. */
static double jump_at(const Points *points, size_t i)
{
    if (i == 0 || !points->starts_segment[i])
        return 0;
    const double *fit = points->fit;
    double rise = fit[i] - fit[i - 1];
    double before = points->starts_segment[i - 1] ? 0 : fit[i - 1] - fit[i - 2];
    double after =
        i + 1 == points->count || points->starts_segment[i + 1] ? 0 : fit[i + 1] - fit[i];
    double jump = rise - fmax(fmin(before, after), fmin(rise, fmax(before, after)));
    return fabs(jump) >= points->least ? jump : 0;
}

static void add_change(const Points *points, ChangePoints *changes, Shape shape, size_t first,
                       size_t last, double after)
{
    size_t start = first - 1;
    while (start > 0 && jump_at(points, start) == 0)
        start--;
    size_t end = last + 1;
    while (end < points->count && shape != SHAPE_SPIKE && jump_at(points, end) == 0)
        end++;
    *LIST_APPEND(*changes) = (ChangePoint){shape,
                                           points->runs[first],
                                           points->runs[last],
                                           points->runs[start],
                                           points->runs[end - 1] + 1,
                                           points->fit[first - 1],
                                           after};
}

/* What is left of the fit besides its steps: slopes, and jumps too small to matter alone. A drift
 * goes on until that has turned back by a least step. */
static void add_drifts(const Points *points, double direction, ChangePoints *changes)
{
    size_t first = 1;
    size_t last = 0;
    size_t moves = 0;
    double height = 0;
    double peak = 0;
    for (size_t i = 1; i <= points->count; i++) {
        double rise = i < points->count
                          ? direction * (points->fit[i] - points->fit[i - 1] - jump_at(points, i))
                          : -INFINITY;
        height += rise;
        if (height > peak + ROUNDING) {
            first = moves++ ? first : i;
            last = i;
            peak = height;
        } else if (height <= 0 || height < peak - points->least) {
            if (peak >= points->least && moves >= 2)
                add_change(points, changes, SHAPE_DRIFT, first, last,
                           points->fit[first - 1] + direction * peak);
            height = peak = 0;
            moves = 0;
        }
    }
}

static int compare_changes(const void *left, const void *right)
{
    const ChangePoint *a = left;
    const ChangePoint *b = right;
    return a->run != b->run ? ORDER_OF(a->run, b->run) : ORDER_OF(a->shape, b->shape);
}

static ChangePoints read_fit(const Points *points)
{
    ChangePoints changes = {0};
    for (size_t i = 1; i < points->count; i++) {
        if (points->is_spike[i])
            add_change(points, &changes, SHAPE_SPIKE, i, i, points->values[i]);
        if (jump_at(points, i) != 0)
            add_change(points, &changes, SHAPE_STEP, i, i, points->fit[i]);
    }
    add_drifts(points, 1, &changes);
    add_drifts(points, -1, &changes);
    LIST_SORT(changes, compare_changes);
    return changes;
}

static bool is_flat(const double *values, size_t count, double least)
{
    double lowest = INFINITY;
    double highest = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        lowest = values[i] < lowest ? values[i] : lowest;
        highest = values[i] > highest ? values[i] : highest;
    }
    return highest - lowest < least;
}

ChangePoints change_points_of(const double *values, size_t count, double noise, double least)
{
    if (is_flat(values, count, least))
        return (ChangePoints){0};
    Arena arena = {0};
    Points points = {.runs = arena_new(&arena, count, sizeof(size_t)),
                     .values = arena_new(&arena, count, sizeof(double)),
                     .smooth = arena_new(&arena, count, sizeof(double)),
                     .fit = arena_new(&arena, count, sizeof(double)),
                     .is_spike = arena_new(&arena, count, sizeof(bool)),
                     .starts_segment = arena_new(&arena, count, sizeof(bool)),
                     .sums = arena_new(&arena, count + 1, sizeof(Sums)),
                     .least = least};
    for (size_t run = 0; run < count; run++) {
        points.runs[points.count] = run;
        points.values[points.count] = values[run];
        points.count += isnan(values[run]) ? 0 : 1;
    }
    /* Builds can differ by more than the repetitions of one do. */
    bool uses_history = isnan(noise) || points.count >= ENOUGH_FOR_NOISE;
    points.sigma =
        fmax(fmax(noise, least / SIGMAS_IN_LEAST), uses_history ? noise_of_history(&points) : 0);
    fit_segments(&points);
    double refined = uses_history ? noise_after_fit(&points) : 0;
    if (refined > points.sigma) {
        points.sigma = refined;
        fit_segments(&points);
    }
    ChangePoints changes = read_fit(&points);
    arena_release(&arena);
    return changes;
}
