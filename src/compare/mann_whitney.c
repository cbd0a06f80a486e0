/* The Mann-Whitney U test: whether two runs' repetitions differ by more than chance. */
#include "vmstats/compare/compare.h"

#include <math.h>

typedef struct {
    double value;
    bool in_a;
} Observation;

/* All that the test depends on. U is doubled, so that the half of a tie is a whole number. */
typedef struct {
    size_t a_count, b_count;
    size_t twice_u;
    LIST(size_t) ties; /* the size of each group of equal values, in rising order of value */
} Ranking;

static int compare_observations(const void *a, const void *b)
{
    return ORDER_OF(((const Observation *)a)->value, ((const Observation *)b)->value);
}

static Ranking rank(const double *a, size_t a_count, const double *b, size_t b_count)
{
    size_t count = a_count + b_count;
    Observation *all = memory_new(count, sizeof *all);
    for (size_t i = 0; i < count; i++)
        all[i] = (Observation){i < a_count ? a[i] : b[i - a_count], i < a_count};
    list_sort(all, count, sizeof *all, compare_observations);

    Ranking ranking = {.a_count = a_count, .b_count = b_count};
    for (size_t first = 0, end = 0, b_below = 0; first < count; first = end) {
        size_t of_a = 0;
        for (; end < count && all[end].value == all[first].value; end++)
            of_a += all[end].in_a;
        size_t of_b = end - first - of_a;
        ranking.twice_u += of_a * (2 * b_below + of_b);
        b_below += of_b;
        *LIST_APPEND(ranking.ties) = end - first;
    }
    free(all);
    return ranking;
}

/* Counts every way to deal the values to the two sides, one group of ties at a time.
 * ways[k][u] is the number of deals so far that gave side A k values and a doubled U of u. */
static double exact_p(const Ranking *ranking)
{
    size_t width = 2 * ranking->a_count * ranking->b_count + 1;
    double *ways = memory_new((ranking->a_count + 1) * width, sizeof *ways);
    ways[0] = 1;
    size_t dealt = 0;
    for (size_t group = 0; group < ranking->ties.count; dealt += ranking->ties.items[group++]) {
        size_t size = ranking->ties.items[group];
        /* Downwards, so that a row is read before this group adds to it. Giving A none of the
         * group leaves a row as it is; rows that have given B too many are never read again. */
        for (size_t k = (dealt < ranking->a_count ? dealt : ranking->a_count) + 1; k-- > 0;) {
            size_t b_below = dealt - k;
            double choices = 1;
            for (size_t of_a = 1; of_a <= size && k + of_a <= ranking->a_count; of_a++) {
                choices = choices * (double)(size - of_a + 1) / (double)of_a;
                if (b_below + size - of_a > ranking->b_count)
                    continue;
                const double *from = ways + k * width;
                double *to = ways + (k + of_a) * width + of_a * (2 * b_below + size - of_a);
                for (size_t u = 0; u <= 2 * k * b_below; u++)
                    to[u] += choices * from[u];
            }
        }
    }
    const double *final = ways + ranking->a_count * width;
    double all = 0;
    double at_most = 0;
    double at_least = 0;
    for (size_t u = 0; u < width; u++) {
        all += final[u];
        at_most += u <= ranking->twice_u ? final[u] : 0;
        at_least += u >= ranking->twice_u ? final[u] : 0;
    }
    free(ways);
    return fmin(1, 2 * fmin(at_most, at_least) / all);
}

/* With corrections for ties and for continuity. */
static double approximate_p(const Ranking *ranking)
{
    double pairs = (double)ranking->a_count * (double)ranking->b_count;
    double count = (double)(ranking->a_count + ranking->b_count);
    double tied = 0;
    for (size_t i = 0; i < ranking->ties.count; i++) {
        double size = (double)ranking->ties.items[i];
        tied += size * size * size - size;
    }
    double variance = pairs / 12 * (count + 1 - tied / (count * (count - 1)));
    double distance = fmax(0, fabs((double)ranking->twice_u - pairs) / 2 - 0.5);
    return erfc(distance / sqrt(2 * variance));
}

static double remembered_p(RankTests *tests, const Ranking *ranking)
{
    uint16_t pattern[2 + 2 * MANN_WHITNEY_EXACT] = {(uint16_t)ranking->a_count,
                                                    (uint16_t)ranking->twice_u};
    for (size_t i = 0; i < ranking->ties.count; i++)
        pattern[2 + i] = (uint16_t)ranking->ties.items[i];
    size_t number = names_intern(&tests->patterns, (Text){(const char *)pattern, sizeof pattern});
    if (number == tests->results.count)
        *LIST_APPEND(tests->results) = exact_p(ranking);
    return tests->results.items[number];
}

double mann_whitney(RankTests *tests, const double *a, size_t a_count, const double *b,
                    size_t b_count)
{
    Ranking ranking = rank(a, a_count, b, b_count);
    bool small = a_count <= MANN_WHITNEY_EXACT && b_count <= MANN_WHITNEY_EXACT;
    double p = ranking.ties.count < 2 ? 1
               : small                ? remembered_p(tests, &ranking)
                                      : approximate_p(&ranking);
    free(ranking.ties.items);
    return p;
}

void rank_tests_release(RankTests *tests)
{
    names_release(&tests->patterns);
    free(tests->results.items);
    *tests = (RankTests){0};
}
