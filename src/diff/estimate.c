/* The statistics of `diff`. estimate.h has the method. */
#include "estimate.h"

#include "vmstats/base/memory.h"

#include <math.h>
#include <string.h>

/* Wall time also depends on what else the machine does, so it is never known as closely. */
#define SMALLEST_WALL_CHANGE_TO_WAIT_FOR 0.1

/* Of an interval from so few rounds that none is trimmed. */
#define WIDEST_MARGIN 0.1
enum { ROUNDS_TO_TRIM = 8 };

/* The chance that Student's |t| is below sqrt(freedom) * tan(angle): Abramowitz and Stegun,
 * 26.7.3 and 26.7.4. */
static double student_within(double angle, size_t freedom)
{
    bool is_odd = freedom % 2;
    double cosine = cos(angle);
    double term = is_odd ? cosine : 1;
    double sum = 0;
    for (size_t power = is_odd; power + 2 <= freedom; power += 2) {
        sum += term;
        term *= cosine * cosine * (double)(power + 1) / (double)(power + 2);
    }
    return is_odd ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum;
}

static double student_quantile(double risk, size_t freedom)
{
    enum { HALVINGS = 32 };
    double low = 0;
    double high = M_PI_2;
    for (int i = 0; i < HALVINGS; i++) {
        double angle = (low + high) / 2;
        *(student_within(angle, freedom) < 1 - risk ? &low : &high) = angle;
    }
    return sqrt((double)freedom) * tan(high);
}

/* All the values may be off alike by up to `bias`, which adds to the margin as a variance does. */
static Interval interval_with_bias(const double *values, size_t count, double risk, double bias)
{
    if (count == 1)
        return (Interval){values[0], -INFINITY, INFINITY, 1};
    double *sorted = memcpy(memory_new(count, sizeof *sorted), values, count * sizeof *sorted);
    doubles_sort(sorted, count);

    /* Up to a fifth goes from each end. The first few values are too scarce to lose any. */
    size_t cut = count < 3 ? 0 : (count - 3) / 5;
    size_t kept = count - 2 * cut;
    double sum = 0;
    for (size_t i = cut; i < cut + kept; i++)
        sum += sorted[i];

    /* The spread is that of all values, with those cut moved in to the nearest that is kept. */
    double least = sorted[cut];
    double most = sorted[cut + kept - 1];
    double mean = (sum + (double)cut * (least + most)) / (double)count;
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += pow(fmin(fmax(sorted[i], least), most) - mean, 2);
    free(sorted);

    double middle = sum / (double)kept;
    double spread = sqrt(squares / (double)kept);
    double margin =
        hypot(student_quantile(risk, kept - 1) * spread / sqrt((double)(kept - 1)), bias);
    double beyond_bias = sqrt(fmax(0, middle * middle - bias * bias));
    return (Interval){middle, middle - margin, middle + margin,
                      fmax(0, 1 - student_within(atan2(beyond_bias, spread), kept - 1))};
}

Interval interval_of(const double *values, size_t count, double risk)
{
    return interval_with_bias(values, count, risk, 0);
}

Interval interval_of_times(const double *logarithms, size_t count, double risk)
{
    return interval_with_bias(logarithms, count, risk, log1p(SMALLEST_CHANGE));
}

bool ratios_show_change(const double *logarithms, size_t count, double risk)
{
    Interval ratio = interval_of_times(logarithms, count, risk);
    return ratio.low > 0 || ratio.high < 0;
}

static bool is_beyond(Interval ratio, double change)
{
    return ratio.low > log1p(change) || ratio.high < -log1p(change);
}

static bool is_within(Interval ratio, double change)
{
    return ratio.low > -log1p(change) && ratio.high < log1p(change);
}

bool rounds_suffice(const double *cpu, const double *wall, size_t count)
{
    if (count < FEWEST_ROUNDS)
        return false;
    Interval of_cpu = interval_of(cpu, count, EARLY_LOOK_RISK);
    Interval of_wall = interval_of(wall, count, EARLY_LOOK_RISK);
    return count >= MOST_ROUNDS || is_beyond(of_cpu, SMALLEST_CHANGE) ||
           is_beyond(of_wall, SMALLEST_CHANGE) ||
           (is_within(of_cpu, SMALLEST_CHANGE) &&
            is_within(of_wall, SMALLEST_WALL_CHANGE_TO_WAIT_FOR));
}

/* One disturbed run among four hides even a doubling. This looks at the width alone, since to stop
 * as soon as the interval clears 0 would raise false alarms. */
bool rounds_reach_minimum(const double *cpu, size_t count)
{
    if (count < FEWEST_ROUNDS)
        return false;
    Interval ratio = interval_of(cpu, count, LAST_LOOK_RISK);
    return count >= ROUNDS_TO_TRIM || ratio.high - ratio.middle <= log1p(WIDEST_MARGIN);
}
