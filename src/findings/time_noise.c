/* Tells a real change of time from chance, and from a machine that ran faster or slower.
 *
 * A slower machine stretches every function alike, and an edit stretches a few. So each possible
 * speed of the machine is tried in turn, and weighed by how well it fits the functions, of which
 * any one may also have really changed. Summed over those speeds, that gives the chance that a
 * function changed, and the chance that the total did. With no profile, all that is left is how
 * far the machine's speed usually varies. */
#include "time_steps.h"
#include "vmstats/profile/time.h"

#include <float.h>
#include <math.h>

enum { SPEED_STEPS = 417 };

/* Functions with fewer samples say little alone, and are tried as one. */
#define FEW_SAMPLES 12

static double normal_density(double x, double deviation)
{
    return exp(-x * x / (2 * deviation * deviation)) / (deviation * sqrt(2 * M_PI));
}

static double normal_below(double x, double deviation)
{
    return erfc(-x / (deviation * M_SQRT2)) / 2;
}

/* ---- The total ---- */

typedef struct {
    double ratio;     /* the logarithm of the head's time over the base's */
    double run_noise; /* of that, as the repetitions show it */
} Total;

static double time_of(const VmData *data, const char *figure)
{
    if (strcmp(figure, TIME_SAMPLES) != 0)
        return (double)time_counter(data, figure);
    const Profile *profile = &data->profile;
    return (double)(profile->lacks_times ? profile->total.samples : profile->total.microseconds);
}

static Total total_of(const TimeStudy *study)
{
    double means[SIDE_COUNT] = {0};
    double squares = RUN_NOISE_WEIGHT * RUN_NOISE * RUN_NOISE;
    double freedom = RUN_NOISE_WEIGHT;
    double inverse_counts = 0;
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        const TimedRun *run = study->runs[side];
        for (size_t i = 0; i < run->count; i++) {
            double value = log(fmax(1, time_of(run->repetitions[i], study->change->figure->key)));
            double step = value - means[side];
            means[side] += step / (double)(i + 1);
            squares += step * (value - means[side]);
        }
        freedom += (double)run->count - 1;
        inverse_counts += 1 / (double)run->count;
    }
    return (Total){means[HEAD] - means[BASE], sqrt(squares / freedom * inverse_counts)};
}

static double sampling_noise(const TimeStudy *study)
{
    return sqrt(1 / fmax(1, study->samples[BASE]) + 1 / fmax(1, study->samples[HEAD]));
}

/* The noise of the total that a known speed of the machine would leave. */
static double own_noise(const TimeStudy *study)
{
    const CallTree *tree = study->tree;
    const TimeChange *change = study->change;
    double fewest = fmin((double)study->runs[BASE]->count, (double)study->runs[HEAD]->count);
    if (strcmp(change->figure->key, TIME_SAMPLES) == 0)
        return sampling_noise(study);
    double unsampled = 0;
    if (tree && !tree->is_in_samples)
        unsampled =
            fmax(0, 1 - (tree->total[BASE] + tree->total[HEAD]) / (change->base + change->head));
    double start = strcmp(change->figure->key, TIME_CPU) == 0 ? LEAST_MICROSECONDS : 0;
    return hypot(UNSAMPLED_NOISE * unsampled, start / fmax(1, fmax(change->base, change->head))) /
               sqrt(fewest) +
           1e-3;
}

/* ---- One function ---- */

/* The head's part of a function's samples, as an angle: that has the same noise for any part. */
typedef struct {
    double angle, noise;
    double if_changed; /* the density of that angle, times the chance of a change */
    double prior;
} Evidence;

static double angle_of_speed(double speed)
{
    return atan(exp(speed / 2));
}

static Evidence evidence_of(const TimeStudy *study, const Charge *charge, double prior)
{
    const CallTree *tree = study->tree;
    double counts[] = {(double)study->runs[BASE]->count, (double)study->runs[HEAD]->count};
    double repetitions = 2 / (1 / counts[BASE] + 1 / counts[HEAD]);
    double unit = (tree->total[BASE] * counts[BASE] + tree->total[HEAD] * counts[HEAD]) /
                  (study->samples[BASE] + study->samples[HEAD]);
    double head = charge->time[HEAD] / unit * repetitions;
    double both = head + charge->time[BASE] / unit * repetitions;

    /* The constants are Anscombe's, for small counts. An angle moves a quarter as far as the
     * logarithm of the ratio. */
    Evidence evidence = {.angle = asin(sqrt((head + 0.375) / (both + 0.75))), .prior = prior};
    double sampling = 1 / (4 * both + 2);
    double usual = 2 * FUNCTION_NOISE * FUNCTION_NOISE / 16 / repetitions;
    double seen = 0;
    double time = (charge->time[BASE] + charge->time[HEAD]) / 2;
    for (size_t side = 0; side < SIDE_COUNT; side++)
        seen += charge->scatter[side] * pow(tree->total[side] / time, 2) / 16 / counts[side];
    double freedom = counts[BASE] + counts[HEAD] - 2;
    double weight = freedom / (freedom + RUN_NOISE_WEIGHT);
    evidence.noise = sqrt(fmax(sampling + (1 - weight) * usual, weight * seen));

    /* A Cauchy distribution: most changes are moderate, and some are of any size. */
    double scale = USUAL_CHANGE / 4 + evidence.noise;
    evidence.if_changed = prior / (M_PI * scale * (1 + pow((evidence.angle - M_PI_4) / scale, 2)));
    return evidence;
}

static double if_unchanged(const Evidence *evidence, double angle)
{
    return (1 - evidence->prior) * normal_density(evidence->angle - angle, evidence->noise);
}

static double prior_of(const TimeStudy *study, const Charge *charge)
{
    static const double priors[] = {[SOURCE_UNKNOWN] = CHANCE_IF_UNKNOWN,
                                    [SOURCE_SAME] = CHANCE_IF_UNEDITED,
                                    [SOURCE_CHANGED] = CHANCE_IF_EDITED};
    const TreeFunction *function = &study->tree->functions[charge->function];
    return priors[function->place.file && function->origin == ORIGIN_RUNTIME ? SOURCE_SAME
                                                                             : function->source];
}

/* ---- The machine's speed, as a logarithm ---- */

typedef struct {
    double speeds[SPEED_STEPS], angles[SPEED_STEPS];
    double weights[SPEED_STEPS]; /* logarithms until speeds_finish(), and then chances */
} Speeds;

static Speeds usual_speeds(double noise, double most_factor)
{
    Speeds speeds;
    for (size_t i = 0; i < SPEED_STEPS; i++) {
        double speed = log(most_factor) * (2.0 * (double)i / (SPEED_STEPS - 1) - 1);
        speeds.speeds[i] = speed;
        speeds.angles[i] = angle_of_speed(speed);
        speeds.weights[i] = log((1 - ODD_SPEED_CHANCE) * normal_density(speed, noise) +
                                ODD_SPEED_CHANCE * normal_density(speed, ODD_SPEED_NOISE) +
                                ALL_CODE_CHANCE / (2 * log(MOST_ALL_CODE_FACTOR)));
    }
    return speeds;
}

static void speeds_weigh(Speeds *speeds, Evidence evidence)
{
    for (size_t i = 0; i < SPEED_STEPS; i++)
        speeds->weights[i] += log(evidence.if_changed + if_unchanged(&evidence, speeds->angles[i]));
}

static void speeds_finish(Speeds *speeds)
{
    double most = -INFINITY;
    double sum = 0;
    for (size_t i = 0; i < SPEED_STEPS; i++)
        most = fmax(most, speeds->weights[i]);
    for (size_t i = 0; i < SPEED_STEPS; i++)
        sum += speeds->weights[i] = exp(speeds->weights[i] - most);
    for (size_t i = 0; i < SPEED_STEPS; i++)
        speeds->weights[i] /= sum;
}

static bool has_few_samples(const TimeStudy *study, const Charge *charge)
{
    const double *total = study->tree->total;
    return (charge->time[BASE] + charge->time[HEAD]) *
               (study->samples[BASE] + study->samples[HEAD]) <
           FEW_SAMPLES * (total[BASE] + total[HEAD]);
}

typedef struct {
    Evidence evidence;
    Charge *charge; /* NULL for a group of functions with few samples */
} Observation;

typedef LIST(Observation) Observations;

static Observations observations_of(const TimeStudy *study)
{
    Observations observations = {0};
    Charge rests[2] = {{0}}; /* of the unedited functions, and of the edited ones */
    for (size_t i = 0; i < study->tree->function_count; i++) {
        Charge *charge = &study->charges[i];
        Charge *rest = &rests[study->tree->functions[i].source == SOURCE_CHANGED];
        if (!has_few_samples(study, charge)) {
            *LIST_APPEND(observations) = (Observation){
                evidence_of(study, charge, prior_of(study, charge)), .charge = charge};
            continue;
        }
        rest->time[BASE] += charge->time[BASE];
        rest->time[HEAD] += charge->time[HEAD];
    }
    for (size_t is_edited = 0; is_edited < COUNT_OF(rests); is_edited++) {
        double prior = is_edited ? CHANCE_IF_EDITED : CHANCE_IF_UNEDITED;
        if (rests[is_edited].time[BASE] + rests[is_edited].time[HEAD] > 0)
            LIST_APPEND(observations)->evidence = evidence_of(study, &rests[is_edited], prior);
    }
    return observations;
}

/* Sets each function's chance. Returns the chance that any changed in this direction. */
static double judge_functions(const Observations *observations, const Speeds *speeds,
                              double direction)
{
    double any = 0;
    for (size_t at = 0; at < SPEED_STEPS; at++) {
        double none = 1;
        for (size_t i = 0; i < observations->count && speeds->weights[at] > DBL_EPSILON; i++) {
            const Evidence *evidence = &observations->items[i].evidence;
            double chance = evidence->if_changed /
                            (evidence->if_changed + if_unchanged(evidence, speeds->angles[at]));
            if (observations->items[i].charge)
                observations->items[i].charge->chance += speeds->weights[at] * chance;

            /* Among many functions, some change a little by the prior alone. */
            if (direction * (evidence->angle - speeds->angles[at]) > 2 * evidence->noise)
                none *= 1 - chance;
        }
        any += speeds->weights[at] * (1 - none);
    }
    return any;
}

/* The chance that the total moved in this direction by more than the machine's speed explains. */
static double chance_of_change(const Speeds *speeds, double ratio, double noise, double direction)
{
    double chance = 0;
    for (size_t i = 0; i < SPEED_STEPS; i++)
        chance += speeds->weights[i] *
                  normal_below(direction * (ratio - speeds->speeds[i]) - LEAST_TIME_CHANGE, noise);
    return chance;
}

/* The least rise, beyond the machine's speed, that would have been called one. */
static double least_visible(const Speeds *speeds, double speed, double noise)
{
    const double step = 0.01;
    double rise = 0;
    while (rise < 2 && chance_of_change(speeds, speed + rise, noise, 1) < CERTAINTY)
        rise += step;
    return expm1(rise);
}

/* Whether the time outside the sampled code moved, beyond the machine's speed. */
static bool unsampled_time_changed(const TimeStudy *study, double ratio, double noise)
{
    const double *total = study->tree->total;
    double beyond = ratio - log(total[HEAD] / total[BASE]);
    return copysign(1, ratio) * beyond >
           LEAST_TIME_CHANGE + 3 * hypot(noise, sampling_noise(study));
}

void study_noise(TimeStudy *study, const Timing *timing)
{
    TimeChange *change = study->change;
    Total total = total_of(study);
    double machine_noise = hypot(total.run_noise, MACHINE_DRIFT);
    bool has_samples = study->tree && study->samples[BASE] > 0 && study->samples[HEAD] > 0;
    Speeds speeds =
        usual_speeds(machine_noise, has_samples ? MOST_ALL_CODE_FACTOR : MOST_SPEED_FACTOR);
    Observations observations = has_samples ? observations_of(study) : (Observations){0};
    for (size_t i = 0; i < observations.count; i++)
        speeds_weigh(&speeds, observations.items[i].evidence);

    /* The plain runs have shown how much of the difference is real. */
    for (size_t i = 0; timing && isfinite(timing->high) && timing->low > 0 && i < SPEED_STEPS;
         i++) {
        double real = log(timing->ratio);
        double noise = hypot(log(timing->high / timing->low) / 4, real / 2) + LEAST_TIME_CHANGE;
        speeds.weights[i] -= pow((total.ratio - speeds.speeds[i] - real) / noise, 2) / 2;
    }
    speeds_finish(&speeds);
    double speed = 0;
    for (size_t i = 0; i < SPEED_STEPS; i++)
        speed += speeds.weights[i] * speeds.speeds[i];
    change->speed = exp(speed);
    for (size_t i = 0; has_samples && i < study->tree->function_count; i++) {
        Charge *charge = &study->charges[i];
        charge->rise = charge->time[HEAD] - change->speed * charge->time[BASE];
    }

    double noise = own_noise(study);
    double direction = total.ratio > speed ? 1 : -1;
    double of_total = chance_of_change(&speeds, total.ratio, noise, direction);
    double of_any = judge_functions(&observations, &speeds, direction);
    free(observations.items);
    bool needs_no_function = !has_samples || unsampled_time_changed(study, total.ratio, noise);
    if ((of_total >= CERTAINTY && (needs_no_function || of_any >= LESSER_CERTAINTY)) ||
        (of_total >= LESSER_CERTAINTY && of_any >= GREATER_CERTAINTY))
        change->tone = tone_of(BETTER_LOWER, direction);
    change->is_all_code = !timing && !change->tone && fabs(total.ratio) > log(MOST_SPEED_FACTOR) &&
                          has_samples && !change->is_short;
    if (change->is_all_code)
        change->tone = tone_of(BETTER_LOWER, total.ratio);
    change->least_visible = least_visible(&speeds, speed, noise);
    change->is_machine_speed = has_samples && fabs(speed) > machine_noise;
    if (timing) {
        change->timing = *timing;
        change->tone = timing->tone;
    }
}
