/* The rates at which `diff` errs, by a seeded simulation of a noisy machine. */
#include "estimate.h"
#include "testing/testing.h"

#include <math.h>

enum { ROUNDS = 40 };

static double uniform(uint64_t *seed)
{
    return ((double)random_below(seed, 1 << 30) + 0.5) / (1 << 30);
}

static double normal(uint64_t *seed)
{
    double radius = sqrt(-2 * log(uniform(seed)));
    return radius * cos(2 * M_PI * uniform(seed));
}

/* The logarithm of a run's time. The machine's speed wanders, and one run in ten is disturbed. */
static double timed_run(uint64_t *seed, double *speed, double noise)
{
    *speed += noise * normal(seed) / 2;
    double time = *speed + noise * normal(seed);
    return random_below(seed, 10) ? time : time - 5 * noise * log(uniform(seed));
}

typedef struct {
    double found, found_by_every_look; /* shares of the trials */
    double rounds;                     /* the mean */
} Rates;

/* The time is up after `affordable` rounds. */
static Rates simulate(double slowdown, double noise, size_t affordable, size_t trials)
{
    uint64_t seed = 1;
    Rates rates = {0};
    for (size_t trial = 0; trial < trials; trial++) {
        double cpu[ROUNDS];
        double wall[ROUNDS];
        double speed = 0;
        size_t count = 0;
        bool seen_once = false;
        do {
            double first = timed_run(&seed, &speed, noise);
            double second = timed_run(&seed, &speed, noise);
            cpu[count] = log1p(slowdown) + (count % 2 ? first - second : second - first);
            wall[count] = cpu[count] + noise * normal(&seed);
            seen_once |= ratios_show_change(cpu, ++count, LAST_LOOK_RISK);
        } while ((count < affordable || !rounds_reach_minimum(cpu, count)) &&
                 !rounds_suffice(cpu, wall, count));
        bool found = ratios_show_change(cpu, count, LAST_LOOK_RISK) ||
                     ratios_show_change(wall, count, EARLY_LOOK_RISK);
        rates.found += found / (double)trials;
        rates.found_by_every_look += seen_once / (double)trials;
        rates.rounds += (double)count / (double)trials;
    }
    return rates;
}

TEST(gives_the_interval_of_students_tables)
{
    /* Each has a standard error of 1, and t(0.995) is 63.657, 9.925 and 4.604. */
    ck_assert_double_eq_tol(interval_of((double[]){-1, 1}, 2, 0.01).high, 63.657, 0.001);
    ck_assert_double_eq_tol(interval_of((double[]){-1, -1, 2}, 3, 0.01).high, 9.925, 0.001);
    ck_assert_double_eq_tol(interval_of((double[]){-1, -1, -1, -1, 4}, 5, 0.01).low, -4.604, 0.001);
    ck_assert_double_eq_tol(interval_of((double[]){8.925, 8.925, 11.925}, 3, 1).p, 0.01, 0.00001);
    ck_assert(!ratios_show_change((double[]){5}, 1, 0.01));
}

TEST(allows_for_what_two_checkouts_differ_by)
{
    const double alike[] = {0.019, 0.019, 0.019, 0.019};
    ck_assert(!ratios_show_change(alike, COUNT_OF(alike), 0.01));
    ck_assert_double_eq(interval_of_times(alike, COUNT_OF(alike), 1).p, 1);
    ck_assert_double_le(simulate(0.015, 0.015, ROUNDS, 400).found, 0.1);

    /* Rules go by p, and the verdict by the interval. */
    const double varied[] = {0.03, 0.05, 0.04, 0.06, 0.02};
    double p = interval_of_times(varied, COUNT_OF(varied), 1).p;
    ck_assert_double_eq_tol(interval_of_times(varied, COUNT_OF(varied), p).low, 0, 1e-6);
}

TEST(is_not_moved_by_a_disturbed_run)
{
    ck_assert_double_eq(interval_of((double[]){1, 1, 1, 90, 1, 1, 1, 1}, 8, 0.01).high, 1);
}

/* The same runs, judged afresh after each round, show that the simulation can tell. */
TEST(stopping_early_keeps_false_alarms_near_one_in_a_hundred)
{
    Rates rates = simulate(0, 0.1, ROUNDS, 1500);
    ck_assert_double_le(rates.found, 0.015);
    ck_assert_double_ge(rates.found_by_every_look, 0.04);
}

TEST(finds_a_large_change_soon_and_a_small_one_in_time)
{
    Rates large = simulate(1, 0.05, ROUNDS, 200);
    ck_assert_double_ge(large.found, 0.999);
    ck_assert_double_le(large.rounds, 7);
    ck_assert_double_ge(simulate(0.03, 0.015, ROUNDS, 200).found, 0.9);
}

TEST(goes_on_with_a_slow_command_whose_runs_vary)
{
    ck_assert_double_ge(simulate(0.3, 0.04, 1, 500).found, 0.9);
    ck_assert_double_le(simulate(0, 0.04, 1, 4000).found, 0.015);
    ck_assert_double_le(simulate(0, 0.003, 1, 200).rounds, 4.2);
}

TEST(stops_soon_on_a_quiet_machine_where_nothing_changed)
{
    Rates rates = simulate(0, 0.003, ROUNDS, 200);
    ck_assert_double_eq(rates.found, 0);
    ck_assert_double_le(rates.rounds, 10);
}
