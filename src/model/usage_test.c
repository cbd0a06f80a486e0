/* When two runs' speeds compare. */
#include "testing/testing.h"
#include "vmstats/model/usage.h"

#include <math.h>

static const Usage base = {1000000, 1000000, .speed = {200000, 200}};

static const struct {
    Usage head;
    double factor; /* 0 if unknown */
} heads[] = {
    {{2000000, 2000000, .speed = {200000, 400}}, 0.5},
    {{1000000, 9000000, .speed = {300000, 200}}, 1.5}, /* it sleeps */
    {{50000, 50000, .speed = {10000, 10}}, 0},         /* too short */
    {{9000000, 9000000, .speed = {30000, 30}}, 0},     /* a sum with a run that has no readings */
    {{2000000, 1000000, .speed = {120000, 200}}, 0},   /* two threads, maybe on one core */
};

TEST_EACH(a_speed_is_known_only_from_enough_readings_of_a_like_program, COUNT_OF(heads))
{
    double ratio = usage_speed_ratio(&heads[each].head, &base);
    ck_assert_double_eq_tol(isnan(ratio) ? 0 : exp(ratio), heads[each].factor, 1e-9);
}
