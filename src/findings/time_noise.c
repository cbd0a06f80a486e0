/* Tells a real change of time from chance, and from a machine that ran faster or slower.
 *
 * Recordings on one kind of machine have measured its speed, which is taken out first. Beyond that,
 * a slower machine stretches every function alike, and an edit stretches a few. So each way to
 * split the change into a real one and the machine's speed is tried in turn. It is weighed
 * by how usual that speed is, and by how well it fits the functions' shares of the samples, of
 * which any one may have really changed. Summed over the splits, that gives the chance that a
 * function changed, and the chance that the total did. With no profile, all that is left is how
 * far the machine's speed usually varies. */
#include "time_steps.h"
#include "vmstats/model/usage.h"
#include "vmstats/profile/time.h"

#include <float.h>
#include <math.h>

enum { SPLIT_COUNT = 417 };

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
    double ratio;     /* log(head's time / base's), at equal speed of the machine */
    double slowness;  /* log(base's speed / head's); 0 if that was not measured */
    double run_noise; /* of the ratio, as the repetitions show it */
    Noise usual;
} Total;

static double time_of(const TimeStudy *study, const VmData *data)
{
    const char *figure = study->change->figure->key;
    if (strcmp(figure, TIME_CPU) == 0)
        return (double)time_counter(data, TIME_CPU) - (double)time_counter(data, TIME_OVERHEAD);
    if (strcmp(figure, TIME_WALL) == 0)
        return (double)time_counter(data, TIME_WALL);
    return sampled_time(study->tree, &data->profile);
}

static Usage usage_of(const VmData *data)
{
    return (Usage){
        time_counter(data, TIME_CPU), time_counter(data, TIME_WALL),
        .speed = {time_counter(data, TIME_SPEED), time_counter(data, TIME_SPEED_READINGS)}};
}

/* The logarithm of the machine's speed during a repetition, over that during the base's first. NaN
 * if the two do not compare. */
static double speed_of(const TimeStudy *study, const VmData *data)
{
    const VmData *first = study->runs[BASE]->repetitions[0];
    uint64_t scale = time_counter(first, TIME_SPEED_SCALE);
    if (strcmp(study->change->figure->key, TIME_CPU) != 0 ||
        time_counter(data, TIME_SPEED_SCALE) != scale ||
        time_counter(data, TIME_LEAST_SPEED_SCALE) != scale)
        return NAN;
    const Usage usages[] = {usage_of(data), usage_of(first)};
    return usage_speed_ratio(&usages[0], &usages[1]);
}

/* Whether much code was not edited, and took about the same time for all that slowness. */
static bool is_unfelt(const TimeStudy *study, double slowness)
{
    double same[SIDE_COUNT] = {0};
    for (size_t i = 0; study->tree && i < study->tree->function_count; i++) {
        for (size_t side = 0; side < SIDE_COUNT && !study->charges[i].is_edited; side++)
            same[side] += study->charges[i].time[side];
    }
    return study->tree && fabs(slowness) > 3 * LEAST_TIME_CHANGE &&
           same[BASE] >= LEAST_SHARE_OF_YARDSTICK * study->tree->total[BASE] &&
           fabs(log(same[HEAD] / same[BASE])) < fabs(slowness) / 3;
}

/* As in Total, but NaN if it was not measured. */
static double slowness_of(const TimeStudy *study)
{
    double speeds[SIDE_COUNT] = {0};
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        const TimedRun *run = study->runs[side];
        for (size_t i = 0; i < run->count; i++)
            speeds[side] += speed_of(study, run->repetitions[i]) / (double)run->count;
    }
    return is_unfelt(study, speeds[BASE] - speeds[HEAD]) ? NAN : speeds[BASE] - speeds[HEAD];
}

static Noise noise_of(const TimeStudy *study)
{
    return study->change->has_measured_speed ? NOISE_AT_MEASURED_SPEED : NOISE_AT_UNKNOWN_SPEED;
}

static Total total_of(const TimeStudy *study, double slowness)
{
    Total total = {.slowness = isnan(slowness) ? 0 : slowness, .usual = noise_of(study)};
    double means[SIDE_COUNT] = {0};
    double squares = RUN_NOISE_WEIGHT * total.usual.run * total.usual.run;
    double freedom = RUN_NOISE_WEIGHT;
    double inverse_counts = 0;
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        const TimedRun *run = study->runs[side];
        for (size_t i = 0; i < run->count; i++) {
            double value = log(fmax(1, time_of(study, run->repetitions[i]))) +
                           (isnan(slowness) ? 0 : speed_of(study, run->repetitions[i]));
            double step = value - means[side];
            means[side] += step / (double)(i + 1);
            squares += step * (value - means[side]);
        }
        freedom += (double)run->count - 1;
        inverse_counts += 1 / (double)run->count;
    }
    total.ratio = means[HEAD] - means[BASE];
    total.run_noise = sqrt(squares / freedom * inverse_counts);
    total.usual.drift = hypot(total.usual.drift, SPEED_ERROR * total.slowness);
    return total;
}

/* Also notes the machine's speed in the change, where that was measured. The change has medians,
 * and so must the slowness that is told beside them. */
static Total study_total(const TimeStudy *study)
{
    TimeChange *change = study->change;
    double slowness = slowness_of(study);
    change->has_measured_speed = !isnan(slowness);
    Total total = total_of(study, slowness);
    if (change->has_measured_speed) {
        change->machine_slowness = change->head / change->base / exp(total.ratio);
        change->is_machine_speed = fabs(log(change->machine_slowness)) > LEAST_TIME_CHANGE;
    }
    return total;
}

void study_speed(const TimeStudy *study)
{
    study_total(study);
}

static double fewest_repetitions(const TimeStudy *study)
{
    return fmin((double)study->runs[BASE]->count, (double)study->runs[HEAD]->count);
}

/* The part of the time that no sample stands for, as of the VM's own threads. */
static double unsampled_part(const TimeStudy *study)
{
    const CallTree *tree = study->tree;
    const TimeChange *change = study->change;
    if (!tree || tree->is_in_samples)
        return 0;
    return fmax(0, 1 - (tree->total[BASE] + tree->total[HEAD]) / (change->base + change->head));
}

/* The noise of the total that a known speed of the machine would leave. */
static double own_noise(const TimeStudy *study)
{
    const TimeChange *change = study->change;
    if (strcmp(change->figure->key, TIME_SAMPLES) == 0)
        return sqrt(1 / fmax(1, study->samples[BASE]) + 1 / fmax(1, study->samples[HEAD]));
    double start = strcmp(change->figure->key, TIME_CPU) == 0 ? LEAST_MICROSECONDS : 0;
    double overhead = (double)time_counter(study->runs[BASE]->repetitions[0], TIME_OVERHEAD);
    start += M_SQRT2 * OVERHEAD_NOISE * overhead;
    return hypot(noise_of(study).unsampled * unsampled_part(study),
                 start / fmax(1, fmax(change->base, change->head))) /
           sqrt(fewest_repetitions(study));
}

/* ---- One function ---- */

/* The head's part of a function's samples, as an angle: that has the same noise for any part. */
typedef struct {
    double angle, noise;
    double if_changed; /* the density of that angle, times the chance of a change */
    double prior;
    double share; /* of both sides' samples */
} Evidence;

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
    evidence.share =
        (charge->time[BASE] + charge->time[HEAD]) / (tree->total[BASE] + tree->total[HEAD]);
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
    if (function->place.file && function->origin == ORIGIN_RUNTIME)
        return priors[SOURCE_SAME];

    /* An edit that was never sampled, as of a table or a pattern, may slow any function. */
    bool is_elsewhere = study->change->has_edits && !study->has_sampled_edits;
    return priors[is_elsewhere ? SOURCE_UNKNOWN : function->source];
}

/* ---- Splits of the change. All are logarithms of ratios. ---- */

typedef struct {
    double real, speed; /* they add up to the measured change */
    double stretch;     /* of the sampled time of a function that did not change */
    double angle;       /* that stretch, as Evidence has it */
    double weight;      /* a logarithm until splits_finish(), and then a chance */
} Split;

typedef struct {
    Split items[SPLIT_COUNT];
} Splits;

static double log_density_of_speed(double speed, double noise, double odd_chance)
{
    return log((1 - odd_chance) * normal_density(speed, noise) +
               odd_chance * normal_density(speed, hypot(noise, ODD_SPEED_NOISE)) +
               ALL_CODE_CHANCE / (2 * log(MOST_ALL_CODE_FACTOR)));
}

/* A sampler misses more on a busy machine, so only the shares of its samples are trusted. The
 * unsampled time may stay as it was or grow with the rest, so half of that is assumed. */
static Splits splits_of(const TimeStudy *study, Total total)
{
    const double *sampled = study->tree->total;
    double noise = hypot(hypot(total.run_noise, total.usual.drift), own_noise(study));
    double doubt = unsampled_part(study) / 2;
    Splits splits;
    for (size_t i = 0; i < SPLIT_COUNT; i++) {
        double change =
            total.ratio + log(MOST_ALL_CODE_FACTOR) * (2.0 * (double)i / (SPLIT_COUNT - 1) - 1);
        Split split = {.real = (1 - doubt) * change,
                       .stretch = log(sampled[HEAD] / sampled[BASE]) - change};
        split.speed = total.ratio - split.real;
        split.angle = atan(exp(split.stretch / 2));
        split.weight = log_density_of_speed(split.speed, hypot(noise, doubt * change / 2),
                                            total.usual.odd_chance);
        splits.items[i] = split;
    }
    return splits;
}

static void splits_finish(Splits *splits)
{
    double most = -INFINITY;
    double sum = 0;
    for (size_t i = 0; i < SPLIT_COUNT; i++)
        most = fmax(most, splits->items[i].weight);
    for (size_t i = 0; i < SPLIT_COUNT; i++)
        sum += splits->items[i].weight = exp(splits->items[i].weight - most);
    for (size_t i = 0; i < SPLIT_COUNT; i++)
        splits->items[i].weight /= sum;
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

static void weigh(Splits *splits, const Observations *observations, const Timing *timing)
{
    for (Split *split = splits->items; split < splits->items + SPLIT_COUNT; split++) {
        for (size_t i = 0; i < observations->count; i++) {
            const Evidence *evidence = &observations->items[i].evidence;
            split->weight += log(evidence->if_changed + if_unchanged(evidence, split->angle));
        }

        /* The plain runs have shown how much of the difference is real. */
        if (timing && isfinite(timing->high) && timing->low > 0) {
            double real = log(timing->ratio);
            double noise =
                hypot(log(timing->high / timing->low) / 4, real / 2) + NOISE_AT_UNKNOWN_SPEED.drift;
            split->weight -= pow((split->real - real) / noise, 2) / 2;
        }
    }
    splits_finish(splits);
}

typedef struct {
    double rose, fell; /* the chance that any function did */
    double changed;    /* the part of the samples that is in functions that changed */
} Moves;

/* Also sets each function's chance. */
static Moves judge_functions(const Observations *observations, const Splits *splits)
{
    Moves moves = {0};
    for (const Split *split = splits->items; split < splits->items + SPLIT_COUNT; split++) {
        double none_rose = 1;
        double none_fell = 1;
        for (size_t i = 0; i < observations->count && split->weight > DBL_EPSILON; i++) {
            const Evidence *evidence = &observations->items[i].evidence;
            double chance = evidence->if_changed /
                            (evidence->if_changed + if_unchanged(evidence, split->angle));
            if (observations->items[i].charge)
                observations->items[i].charge->chance += split->weight * chance;
            moves.changed += split->weight * chance * evidence->share;

            /* Among many functions, some change a little by the prior alone. */
            if (fabs(evidence->angle - split->angle) > 2 * evidence->noise)
                *(evidence->angle > split->angle ? &none_rose : &none_fell) *= 1 - chance;
        }
        moves.rose += split->weight * (1 - none_rose);
        moves.fell += split->weight * (1 - none_fell);
    }
    return moves;
}

/* ---- The verdict ---- */

typedef struct {
    double total, function; /* that the total changed, and that some function did in that way */
    double opposite;        /* that some function changed the other way, as where work moved */
} Chances;

static bool is_certain(Chances chances, bool has_edits, double measured)
{
    if (!has_edits)
        return chances.total >= CERTAINTY && chances.function >= GREATER_CERTAINTY;
    if (chances.total < LESSER_CERTAINTY || chances.function < CERTAINTY_OF_FUNCTION)
        return false;
    if (measured > log(LARGE_CHANGE_FACTOR))
        return true;
    if (chances.opposite > 1 - LESSER_CERTAINTY)
        return chances.total >= GREATER_CERTAINTY;
    return (1 - chances.total) * (1 - chances.function) <= 1 - CERTAINTY;
}

static void set_rises(TimeStudy *study, double speed)
{
    study->change->speed = speed;
    for (size_t i = 0; i < study->tree->function_count; i++) {
        Charge *charge = &study->charges[i];
        charge->rise = charge->time[HEAD] - speed * charge->time[BASE];
    }
}

/* The total moved, and the machine is known not to be why. No function stands out against the rest
 * if there is little of a rest: so one that has most of the change is to blame, as are the edited
 * ones if they have that together. Returns whether there is any. */
static bool blame_the_bulk(TimeStudy *study, double ratio)
{
    double speed = study->change->speed;
    set_rises(study, study->change->machine_slowness);
    double sign = copysign(1, ratio);
    double least = LEAST_SHARE_OF_BULK * sign * whole_rise(study);
    double edited = 0;
    for (size_t i = 0; i < study->tree->function_count; i++)
        edited += study->charges[i].is_edited ? study->charges[i].rise : 0;
    bool is_found = false;
    for (size_t i = 0; i < study->tree->function_count && least > 0; i++) {
        Charge *charge = &study->charges[i];
        if (sign * (charge->is_edited ? edited : charge->rise) < least)
            continue;
        charge->chance = 1;
        is_found = true;
    }
    if (!is_found)
        set_rises(study, speed);
    return is_found;
}

static void judge_by_samples(TimeStudy *study, Total total, const Timing *timing)
{
    Splits splits = splits_of(study, total);
    Observations observations = observations_of(study);
    weigh(&splits, &observations, timing);
    Moves moves = judge_functions(&observations, &splits);
    free(observations.items);
    Split mean = {0};
    for (const Split *split = splits.items; split < splits.items + SPLIT_COUNT; split++) {
        mean.real += split->weight * split->real;
        mean.stretch += split->weight * split->stretch;
    }

    /* The less code is left as a yardstick, the more it matters that this varies as a whole. */
    double noise =
        total.usual.yardstick * moves.changed / sqrt(fewest_repetitions(study)) + DBL_EPSILON;
    double direction = copysign(1, mean.real);
    double of_total = 0;
    double variance = noise * noise;
    for (const Split *split = splits.items; split < splits.items + SPLIT_COUNT; split++) {
        of_total +=
            split->weight * normal_below(direction * split->real - LEAST_TIME_CHANGE, noise);
        variance += split->weight * pow(split->real - mean.real, 2);
    }

    TimeChange *change = study->change;
    Chances chances = {of_total, direction > 0 ? moves.rose : moves.fell,
                       direction > 0 ? moves.fell : moves.rose};
    /* Where the speed is known, the functions' shares may confirm a change, but not make one. */
    bool is_in_total =
        !change->has_measured_speed ||
        direction * total.ratio > LEAST_TIME_CHANGE + hypot(total.run_noise, total.usual.drift);
    if (is_in_total && is_certain(chances, change->has_edits, direction * total.ratio))
        change->tone = tone_of(BETTER_LOWER, direction);
    change->least_visible = expm1(LEAST_TIME_CHANGE + 2 * sqrt(variance));
    set_rises(study, exp(mean.stretch));
    if (!change->has_measured_speed) {
        change->machine_slowness = exp(total.ratio - mean.real);
        change->is_machine_speed =
            fabs(total.ratio - mean.real) > LEAST_TIME_CHANGE + 2 * sqrt(variance);
    }
}

/* Whether a change is more than the machine's speed usually explains. */
static bool is_beyond_usual(double ratio, Total total, double own)
{
    Noise noise = total.usual;
    double beyond = fabs(ratio) - noise.drift;
    double usual = normal_below(beyond, hypot(hypot(total.run_noise, noise.drift), own));
    double odd =
        fabs(ratio) > log(noise.most_factor) ? usual : normal_below(beyond, ODD_SPEED_NOISE);
    return fabs(ratio) > LEAST_TIME_CHANGE &&
           (1 - noise.odd_chance) * usual + noise.odd_chance * odd >= CERTAINTY;
}

/* Returns whether the total shows a change that the functions' shares did not. */
static bool judge_by_total(TimeStudy *study, Total total, const Timing *timing, bool is_unusual)
{
    TimeChange *change = study->change;
    const double *sampled = study->tree->total;
    double outside = total.ratio + total.slowness - log(sampled[HEAD] / sampled[BASE]);
    bool is_outside = copysign(1, total.ratio) * outside > log(MOST_SAMPLER_FACTOR);
    change->is_machine_speed &=
        change->has_measured_speed || fabs(outside) < fabs(log(change->machine_slowness)) / 2;
    double size = fabs(total.ratio) - own_noise(study);
    double most = log(fmin(total.usual.most_factor, is_outside ? MOST_SAMPLER_FACTOR : INFINITY));
    if (!is_unusual || size <= most)
        return false;
    if (is_outside)
        return true;

    /* A JIT's choices, or a neighbour's use of memory, move a run at any speed of the processor.
     * So a moderate change needs repetitions that agree, or an edit and a function to blame. */
    bool is_firm = timing || size > log(NOISE_AT_UNKNOWN_SPEED.most_factor) ||
                   (fewest_repetitions(study) > 1 && size - 2 * total.run_noise > most);
    if (change->has_measured_speed && (is_firm || (change->has_edits && total.ratio > 0)) &&
        fmax(study->samples[BASE], study->samples[HEAD]) >= ENOUGH_SAMPLES / 2.0)
        is_firm |= blame_the_bulk(study, total.ratio);
    change->is_all_code = is_firm && !timing && !change->is_short;
    return is_firm;
}

void study_noise(TimeStudy *study, const Timing *timing)
{
    const double step = 0.01;
    TimeChange *change = study->change;
    Total total = study_total(study);
    double own = own_noise(study);
    bool is_unusual = is_beyond_usual(total.ratio, total, own);
    if (study->tree && study->samples[BASE] > 0 && study->samples[HEAD] > 0) {
        judge_by_samples(study, total, timing);
        is_unusual = judge_by_total(study, total, timing, is_unusual && !change->tone);
    } else {
        double rise = 0;
        while (rise < 2 && !is_beyond_usual(rise, total, own))
            rise += step;
        change->least_visible = expm1(rise);
    }
    if (is_unusual) {
        change->tone = tone_of(BETTER_LOWER, total.ratio);
        change->machine_slowness = change->has_measured_speed ? change->machine_slowness : 1;
    }

    /* A false all-clear does more harm than a missed gain. */
    if (change->tone == TONE_BETTER && fmax(total.ratio, total.ratio + total.slowness) > 0)
        change->tone = TONE_NEUTRAL;
    if (timing) {
        change->timing = *timing;
        change->tone = timing->tone;
    }
}
