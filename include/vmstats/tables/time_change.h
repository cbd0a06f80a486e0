/* How a run's time stands to the first run's, as findings/time.h works it out. */
#ifndef VMSTATS_TABLES_TIME_CHANGE_H
#define VMSTATS_TABLES_TIME_CHANGE_H

#include "vmstats/tables/report.h"

/* A change that was measured by running both sides in turn, without counters. */
typedef struct Timing {
    double base;             /* microseconds */
    double ratio, low, high; /* the head's time over the base's, and the interval of that */
    double least_visible;    /* the smallest relative change that could have been seen */
    size_t runs;             /* of each side */
    bool is_wall;            /* or else it is CPU time */
    Tone tone;               /* neutral unless the change is certain */

    /* Rows of the overview, which take the place of the recorded runs', so that rules test them. */
    struct {
        const char *key;
        Cell cells[2];
    } overview[3];
} Timing;

typedef struct TimeChange {
    const Row *figure; /* of the overview: the best that both runs have; NULL if there is none */
    double base, head;
    bool is_in_samples; /* or else in microseconds */

    Tone tone;            /* neutral unless the change is beyond chance and the machine's speed */
    double least_visible; /* the smallest relative rise that would have been called one */
    double speed;         /* the factor on the sampled time of a function that did not change */
    double machine_slowness; /* the same, on the total */
    bool has_measured_speed; /* or else that is inferred from the functions' shares */
    bool is_machine_speed;   /* that factor is more than the usual noise */
    bool is_all_code; /* it is too large for that, but no function changed beside the others */
    Timing timing;    /* what decided the tone, or zeroed */

    bool is_sampled, is_short; /* both runs have a profile; it is too small to price a symptom */
    bool has_edits;            /* some file that was sampled differs between the runs */
    bool was_counted;          /* under counters that distort the time */
    bool is_left_out;          /* of the verdict and of a brief report, as the counters say more */
} TimeChange;

/* The section of the whole's time, or NULL. */
const Section *report_time_section(const Report *report);

/* Of samples, or else of microseconds: 1.25 s, 310 ms, 12 samples. */
Figure figure_of_time(double amount, bool is_in_samples);

#endif
