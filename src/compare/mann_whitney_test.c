#include "testing/testing.h"
#include "vmstats/compare/compare.h"

#include <math.h>

static double p_of(const double *a, size_t a_count, const double *b, size_t b_count)
{
    RankTests tests = {0};
    double p = mann_whitney(&tests, a, a_count, b, b_count);
    ck_assert_double_eq_tol(mann_whitney(&tests, b, b_count, a, a_count), p, 1e-12);
    rank_tests_release(&tests);
    return p;
}

#define P_OF(a, b) p_of(a, COUNT_OF(a), b, COUNT_OF(b))

TEST(published_examples_come_out)
{
    /* The example of scipy.stats.mannwhitneyu's manual: U = 17. */
    const double males[] = {19, 22, 16, 29, 24};
    const double females[] = {20, 11, 17, 12};
    ck_assert_double_eq_tol(P_OF(males, females), 0.1111111111111111, 1e-12);

    /* The example of R's wilcox.test, from Hollander and Wolfe: W = 35, one-sided p = 0.1272. */
    const double at_term[] = {0.80, 0.83, 1.89, 1.04, 1.45, 1.38, 1.91, 1.64, 0.73, 1.46};
    const double earlier[] = {1.15, 0.88, 0.90, 0.74, 1.21};
    ck_assert_double_eq_tol(P_OF(at_term, earlier), 2 * 0.1272, 1e-4);
}

TEST(samples_that_do_not_overlap_give_the_least_p_of_their_size)
{
    const double low[] = {1, 2, 3, 4, 5, 6};
    const double high[] = {11, 12, 13, 14, 15, 16};
    const double least[] = {1, 2.0 / 6, 2.0 / 20, 2.0 / 70, 2.0 / 252, 2.0 / 924};
    for (size_t n = 1; n <= COUNT_OF(low); n++)
        ck_assert_double_eq_tol(p_of(low, n, high, n), least[n - 1], 1e-12);
}

TEST(constant_samples_hide_no_change)
{
    const double fives[] = {5, 5, 5, 5};
    const double sixes[] = {6, 6, 6, 6};
    ck_assert_double_eq_tol(P_OF(fives, sixes), 2.0 / 70, 1e-12);
    ck_assert_double_eq_tol(P_OF(fives, fives), 1, 1e-12);
}

/* Twice the U of the values whose bits are set in `deal`. */
static int twice_u(const double *values, size_t count, unsigned deal)
{
    int sum = 0;
    for (size_t i = 0; i < count * count; i++) {
        if (deal >> i / count & 1 && !(deal >> i % count & 1))
            sum += 1 + ORDER_OF(values[i / count], values[i % count]);
    }
    return sum;
}

TEST(ties_give_what_counting_every_deal_gives)
{
    uint64_t seed = 6;
    for (size_t round = 0; round < 60; round++) {
        double values[10];
        size_t a_count = 2 + random_below(&seed, 4);
        size_t count = a_count + 2 + random_below(&seed, 4);
        for (size_t i = 0; i < count; i++)
            values[i] = (double)random_below(&seed, 4);
        int observed = twice_u(values, count, (1U << a_count) - 1);
        double deals = 0;
        double below = 0;
        double above = 0;
        for (unsigned deal = 0; deal < 1U << count; deal++) {
            if ((size_t)__builtin_popcount(deal) != a_count)
                continue;
            deals++;
            below += twice_u(values, count, deal) <= observed;
            above += twice_u(values, count, deal) >= observed;
        }
        ck_assert_double_eq_tol(p_of(values, a_count, values + a_count, count - a_count),
                                fmin(1, 2 * fmin(below, above) / deals), 1e-9);
    }
}

TEST(the_approximation_for_large_samples_goes_on_from_the_exact_test)
{
    double a[MANN_WHITNEY_EXACT + 1];
    double b[COUNT_OF(a)];
    for (size_t i = 0; i < COUNT_OF(a); i++) {
        a[i] = (double)i;
        b[i] = (double)i + 4.5;
    }
    /* U = 231 of 676, so z = (338 - 231 - 0.5) / sqrt(26 * 26 * 53 / 12) = 1.9491. */
    ck_assert_double_eq_tol(P_OF(a, b), 0.05129, 1e-4);
    ck_assert_double_eq_tol(p_of(a, MANN_WHITNEY_EXACT, b, MANN_WHITNEY_EXACT), P_OF(a, b), 0.005);
}
