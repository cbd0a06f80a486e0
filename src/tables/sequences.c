/* Pairs the points of two sequences: first the stretches that are plainly the same, and then the
 * rest by the cheapest alignment. */
#include "sequences.h"

#include "vmstats/base/map.h"

#include <math.h>

/* A pair costs the relative difference of its figures, from 0 to 1. An edit costs more, so that a
 * point which stayed keeps its partner whatever its figure, and less than two points left over. */
#define COST_OF_EDIT 2.0
#define COST_OF_LEFTOVER 1.2

/* How far from the diagonal an alignment may stray: always the first, and further for sequences
 * of unlike lengths, while the matrix has at most the second number of cells. */
enum { LEAST_REACH = 64, MOST_CELLS = 1 << 23 };

static void join(Point *a, Point *b)
{
    a->partner = b;
    b->partner = a;
}

/* ---- Stretches ---- */

/* The distances between five neighbours are seldom the same anywhere else in a real program. */
enum { GAPS_COMPARED = 4 };

typedef struct {
    size_t count[2], start[2]; /* on each side */
} Occurrences;

static bool have_shift(const Point *earlier, const Point *later, double shift)
{
    return !earlier->partner && !later->partner && later->position - earlier->position == shift;
}

/* Pairs the stretch that has one shift around these two points. */
static void join_stretch(Sequence earlier, Sequence later, size_t i, size_t j)
{
    double shift = later.items[j]->position - earlier.items[i]->position;
    for (; i && j && have_shift(earlier.items[i - 1], later.items[j - 1], shift); j--)
        i--;
    while (i < earlier.count && j < later.count &&
           have_shift(earlier.items[i], later.items[j], shift))
        join(earlier.items[i++], later.items[j++]);
}

/* As in Heckel's diff, a pattern that each side has once is the same code, however far it moved. */
static void join_unique_stretches(Sequence earlier, Sequence later)
{
    const Sequence sides[] = {earlier, later};
    Map patterns = {0};
    for (size_t side = 0; side < 2; side++) {
        Point *const *points = sides[side].items;
        for (size_t i = 0; i + GAPS_COMPARED < sides[side].count; i++) {
            double gaps[GAPS_COMPARED];
            for (size_t at = 0; at < GAPS_COMPARED; at++)
                gaps[at] = points[i + at + 1]->position - points[i + at]->position;
            Occurrences *found = map_get(&patterns, BYTES_OF(gaps), sizeof *found);
            found->count[side]++;
            found->start[side] = i;
        }
    }
    for (size_t i = 0; i < patterns.values.count; i++) {
        const Occurrences *found = patterns.values.items[i];
        if (found->count[0] == 1 && found->count[1] == 1)
            join_stretch(earlier, later, found->start[0], found->start[1]);
    }
    map_release(&patterns);
}

static Sequence without_paired(Sequence all)
{
    Sequence rest = {all.items, 0};
    for (size_t i = 0; i < all.count; i++) {
        Point *point = all.items[i];
        if (!point->partner) {
            all.items[i] = all.items[rest.count];
            rest.items[rest.count++] = point;
        }
    }
    return rest;
}

/* ---- The cheapest alignment ---- */

typedef struct {
    Sequence earlier, later;
    double cost_of_edit, tolerance;
    size_t reach;
} Alignment;

enum { LEAVE_EARLIER, LEAVE_LATER, PAIR_THEM, STEP_COUNT };

/* The cheapest way to align two starts of the sequences. */
typedef struct {
    double cost;
    double shift; /* of its last pair */
} Path;

/* The numbers of later points that may go with `i` earlier ones. */
typedef struct {
    size_t first, last;
} Band;

static Band band_of(const Alignment *alignment, size_t i)
{
    size_t count = alignment->later.count;
    size_t reach = alignment->reach;
    size_t middle = i * count / alignment->earlier.count;
    return (Band){middle > reach ? middle - reach : 0,
                  middle + reach < count ? middle + reach : count};
}

static Path with_pair(const Alignment *alignment, Path path, const Point *a, const Point *b)
{
    double larger = a->figure > b->figure ? a->figure : b->figure;
    double gap = larger > 0 ? fabs(a->figure - b->figure) / larger : 0;
    double shift = b->position - a->position;
    double edit = shift != path.shift ? alignment->cost_of_edit : 0;
    return (Path){gap <= alignment->tolerance ? path.cost + gap + edit : INFINITY, shift};
}

/* Only one path is kept, so each is charged ahead for an edit that the next pair would need. Else
 * a path that has just paid for a new shift would always lose. */
static uint8_t best_option(const Alignment *alignment, const Path *options, size_t i, size_t j)
{
    bool has_next = i < alignment->earlier.count && j < alignment->later.count;
    double next =
        has_next ? alignment->later.items[j]->position - alignment->earlier.items[i]->position : 0;
    uint8_t best = LEAVE_EARLIER;
    double least = INFINITY;
    for (size_t step = 0; step < STEP_COUNT; step++) {
        double cost = options[step].cost +
                      (has_next && options[step].shift != next ? alignment->cost_of_edit : 0);
        if (cost < least) {
            best = (uint8_t)step;
            least = cost;
        }
    }
    return best;
}

/* Fills in the paths for `i` earlier points from those for one fewer, and the last step of each. */
static void extend_paths(const Alignment *alignment, size_t i, const Path *before, Path *paths,
                         uint8_t *steps)
{
    Band band = band_of(alignment, i);
    Band above = band_of(alignment, i - 1);
    for (size_t j = band.first; j <= band.last; j++) {
        Path options[] = {{INFINITY, 0}, {INFINITY, 0}, {INFINITY, 0}};
        if (j > above.first && j - 1 <= above.last)
            options[PAIR_THEM] =
                with_pair(alignment, before[j - 1], alignment->earlier.items[i - 1],
                          alignment->later.items[j - 1]);
        if (j <= above.last)
            options[LEAVE_EARLIER] = (Path){before[j].cost + COST_OF_LEFTOVER, before[j].shift};
        if (j > band.first)
            options[LEAVE_LATER] = (Path){paths[j - 1].cost + COST_OF_LEFTOVER, paths[j - 1].shift};
        uint8_t best = best_option(alignment, options, i, j);
        paths[j] = options[best];
        steps[j - band.first] = best;
    }
}

static void align(Alignment alignment)
{
    size_t i = alignment.earlier.count;
    size_t j = alignment.later.count;
    if (i == 0 || j == 0)
        return;
    size_t spare = i > j ? i - j : j - i;
    alignment.reach = LEAST_REACH + j / i + (spare < MOST_CELLS / i ? spare : MOST_CELLS / i);
    size_t width = (2 * alignment.reach < j ? 2 * alignment.reach : j) + 1;
    uint8_t *steps = memory_new(i + 1, width);
    Path *paths[] = {memory_new(j + 1, sizeof(Path)), memory_new(j + 1, sizeof(Path))};
    for (size_t at = 0; at <= j; at++)
        paths[0][at].cost = COST_OF_LEFTOVER * (double)at;
    for (size_t at = 1; at <= i; at++)
        extend_paths(&alignment, at, paths[(at - 1) % 2], paths[at % 2], steps + at * width);

    while (i && j) {
        uint8_t step = steps[i * width + j - band_of(&alignment, i).first];
        i -= step != LEAVE_LATER;
        j -= step != LEAVE_EARLIER;
        if (step == PAIR_THEM)
            join(alignment.earlier.items[i], alignment.later.items[j]);
    }
    free(steps);
    free(paths[0]);
    free(paths[1]);
}

static bool have_same_positions(Sequence a, Sequence b)
{
    bool are_same = a.count == b.count;
    for (size_t i = 0; are_same && i < a.count; i++)
        are_same = a.items[i]->position == b.items[i]->position;
    return are_same;
}

void sequences_pair_by_position(Sequence earlier, Sequence later)
{
    if (earlier.count && have_same_positions(earlier, later))
        join_stretch(earlier, later, 0, 0);
    else if (earlier.count > LEAST_REACH && later.count > LEAST_REACH)
        join_unique_stretches(earlier, later);
    align(
        (Alignment){without_paired(earlier), without_paired(later), COST_OF_EDIT, .tolerance = 1});
}

void sequences_pair_by_figure(Sequence earlier, Sequence later, double tolerance)
{
    align((Alignment){earlier, later, .tolerance = tolerance});
}
