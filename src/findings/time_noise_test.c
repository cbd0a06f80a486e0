/* A seeded simulation of recordings, on a machine whose speed varies. */
#include "testing/testing.h"

#include <math.h>

enum { TRIALS = 60, FUNCTIONS = 12, SAMPLES = 500, PERIOD = 1000 };

static double random_normal(uint64_t *state)
{
    double sum = 0;
    for (int i = 0; i < 12; i++)
        sum += (double)random_below(state, 1000) / 1000;
    return sum - 6;
}

/* The nth function has 1/n of the first one's time, and the second is `factor` times as slow. */
static void write_run(const char *path, uint64_t *state, double speed, double factor)
{
    Buffer dump = {0};
    buffer_add_string(&dump, "vmstats-time 1\nfile 1 app.py\n");
    double cpu = 0;
    for (int i = 1; i <= FUNCTIONS; i++) {
        double mean = SAMPLES / 3.1 / i * speed * (i == 2 ? factor : 1);
        mean *= exp(0.05 * random_normal(state));
        double samples = fmax(1, round(mean + sqrt(mean) * random_normal(state)));
        buffer_format(&dump, "function %d 1 %d %d f%d\nstack %.0f %.0f %d:%d\n", i, 10 * i,
                      10 * i + 5, i, samples, samples * PERIOD, i, 10 * i + 1);
        cpu += mean * PERIOD;
    }
    buffer_format(&dump, "cpu %.0f\nvmstats-time-end\n", cpu);
    write_file(path, buffer_text(&dump));
    buffer_release(&dump);
}

static const struct {
    double speed, factor;
    size_t fewest, most; /* of the trials: those with a finding that is no lead */
} situations[] = {
    {1, 1, 0, 1},
    {1.3, 1, 0, 3},                   /* a slower machine */
    {1, 4, TRIALS - 1, TRIALS},       /* the total rises by half */
    {0.7, 4, TRIALS * 4 / 5, TRIALS}, /* and a faster machine hides that */
};

TEST_EACH(a_slowdown_is_told_from_the_speed_of_the_machine, COUNT_OF(situations))
{
    uint64_t state = 2026;
    size_t found = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        write_run("base", &state, exp(0.05 * random_normal(&state)), 1);
        write_run("head", &state, situations[each].speed * exp(0.05 * random_normal(&state)),
                  situations[each].factor);
        json_t *report = run_for_json("compare -j1 --table time.overview base head");
        const json_t *first = json_array_get(json_object_get(report, "findings"), 0);
        const char *effect = json_string_value(json_object_get(first, "effect"));
        if (effect && situations[each].factor > 1) {
            ck_assert_str_eq(effect, "worse");
            ck_assert_str_eq(json_string_value(json_object_get(first, "row")), "f2 (app.py:20)");
        }
        found += effect != NULL;
        json_decref(report);
    }
    ck_assert_uint_ge(found, situations[each].fewest);
    ck_assert_uint_le(found, situations[each].most);
}
