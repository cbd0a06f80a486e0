/* Every limit and factor that decides what is a finding, and in what order, each with its reason.
 * `summarize`, `compare` and `trend` all read these. After changing one, run scripts/score-pairs
 * or, for those of time, scripts/score-slowdowns.
 *
 * A change scores the share of the work that it explains, times the part of its row that changed.
 * Say that the work is 1,000 million, and that a class gains a __setattr__:
 *
 *     row                          change              cost of each   share   part that changed
 *     STORE_ATTR, unspecialized    5,000 to 105,000    240            2.4%    95%
 *     STORE_ATTR_INSTANCE_VALUE    100,000 to 0        40             0.4%    100%
 *     CALL_NON_PY_GENERAL          120,000 to 320,000  640            12.8%   63%
 *
 * The calls cost most, but they are an effect. The first row took the place of the second, for a
 * reason that the VM gives, so DEOPTIMIZATION_FACTOR makes it lead. The calls rose by exactly twice
 * as much, so they join it, and the result is one finding. */
#ifndef VMSTATS_TABLES_THRESHOLDS_H
#define VMSTATS_TABLES_THRESHOLDS_H

/* ---- Floors: two runs of one program differ by this much. See floors_of(). ---- */

/* Hash seeds, addresses and the timing of a JIT move a count by a few events or percent. */
#define FLOORS_OF_WORK                                                                             \
    {                                                                                              \
        .events = 10, .of_row = 0.1, .of_total = 0.02, .points = 0.01                              \
    }

/* Sizes of code do not vary, but any edit shifts what is inlined. */
#define FLOORS_OF_SIZE                                                                             \
    {                                                                                              \
        .events = 10, .of_row = 0.03, .of_total = 0.005, .points = 0.005                           \
    }

/* In a log, one event may matter, while the totals vary widely. */
#define FLOORS_OF_EVENTS                                                                           \
    {                                                                                              \
        .of_row = 0.1, .of_total = 0.1, .points = 0.01                                             \
    }

/* With this share of the work, a change counts however small a part of its row it is. */
#define LARGE_SHARE 0.05

/* Reasons may count attempts, of which one site makes only a few. */
#define LEAST_EVENTS_OF_REASON 3

/* ---- What is worth telling ---- */

/* Less of the work than this is not worth a reader's time. A summary is asked for what there is,
 * and so goes further down. */
#define LEAST_SHARE 0.002
#define LEAST_SHARE_IN_SUMMARY 0.0005

/* ROLE_TELLING: a rare event, such as an import, stands for work that no counter sees. */
#define LEAST_SHARE_IF_TELLING 0.0005

/* A change of the whole that no row accounts for is told from here, a little above its floor. */
#define LEAST_OF_WORKLOAD 0.03

/* Attempts are weighed against their own table. Fewer than 100 come and go by chance. */
#define LEAST_ATTEMPTS 100
#define LEAST_SHARE_OF_ATTEMPTS 0.05

/* Attempts only moved between rows if their sum changed by less than this part of all changes. */
#define MOST_NET_OF_A_SPLIT (1.0 / 3)

/* A row is news, whatever it costs, if its surprise reaches LEAST_SURPRISE / sqrt(dumps), since
 * noise averages out over processes. The surprise is the change's share of all events, times the
 * cube of the part of the row that changed: chance moves many rows a little, but hardly one by
 * half. In 12 comparisons of CPython branches, of 1,900 dumps a side, the limit is 9e-7. What the
 * branches did not touch stayed below 6e-7 there, and their own rows were above 3e-6. */
#define LEAST_SURPRISE 4e-5
#define LEAST_EVENTS_OF_NEWS 500 /* below that, start-up differs between equal runs */

/* A name that comes or goes is news from this many events, however long the run. */
#define LEAST_EVENTS_OF_NEW_NAME 10000

/* A finding that scores so little beside the first is clutter. Surprises span a wider range. */
#define LEAST_OF_BEST 0.05
#define LEAST_OF_BEST_SURPRISE 0.001

enum {
    MOST_OF_A_RUN = 5, /* findings by cost, for one run or part */
    MOST_GROUPED = 500 /* grouping is quadratic, and no weaker change could be told */
};

/* ---- Factors of a score: what makes a cause likelier than its cost says ---- */

/* The same code now takes a slow path, and the VM says why. What that path calls costs more. */
#define DEOPTIMIZATION_FACTOR 8

/* Attempts cost next to nothing, so all of a table's rank like this share of the work. */
#define ATTEMPTS_FACTOR 0.0005

/* Of symptoms that have no cost, each outranks the next declared by this factor, so that only a
 * row's low weight can put it behind that one. */
#define DECLARED_EARLIER_FACTOR 3

/* The reader can change a library less easily than the program. */
#define FOREIGN_FACTOR 0.5

/* ---- Which changes are one finding ---- */

/* Counts that agree this closely are the same events. A slow path may count each up to so often. */
#define SAME_AMOUNT 0.005
#define MOST_STEPS 4

/* Within this factor, two rows of one topic may count the same events, say in one tier and both. */
#define LIKE_SIZE 1.25

/* A row that counts another's events in both tiers takes its cost, if that one has this part. */
#define LEAST_PART_IN_A_TIER 0.3

/* One change accounts for another if it is at least this part of it. */
#define MOSTLY 0.5

/* A sentence names so many other rows at most, and none with less than this part of its own size.
 */
enum { MOST_NAMED = 3, MOST_PARTS_NAMED = 5 };
#define LEAST_OF_CAUSE 0.1

/* ---- More of the same work ---- */

/* Runs are in step if this many of the rows with this share of all events moved along. */
#define MOST_LARGE_ROWS 0.75
#define LARGE_ROW 0.005
#define LEAST_OF_A_STEP 0.25 /* of the whole's move: start-up is a part of most rows */

/* Their factor is the largest on which so many rows agree so closely. */
enum { ROWS_THAT_AGREE = 3 };
#define SAME_FACTOR 0.02

/* ---- A change of the VM ---- */

/* A patch may split or fuse operations, but where their number moves by more, so did the program.
 */
#define SAME_WORKLOAD 0.25

/* So many dumps are a suite of benchmarks, which is run to judge a VM and not a program. */
#define DUMPS_OF_A_SUITE 500

/* A patch that puts one operation in another's place keeps their count to within this. */
#define SAME_AFTER_A_PATCH 0.02

/* A row that changed by this part has come or gone, even if the other tier makes up for it. */
#define NEARLY_ALL 0.9

/* The VM's own bookkeeping, such as traces given up, counts as this share of all events at least.
 * So in a suite, a move by a quarter is news. */
#define LEAST_SHARE_OF_BOOKKEEPING 6e-5

/* ---- The estimate of work ---- */

/* A verdict names an area, such as calls, that has this part of the change. */
#define LEAST_PART_OF_AN_AREA (1.0 / 3)

/* It is partial if terms with this part of it are known in one run only. */
#define LEAST_PART_LEFT_OUT 0.01

/* Work has changed tier if a table with this part of one run's is empty in the other. */
#define LEAST_PART_OF_A_TIER 0.1

/* ---- Trends ---- */

/* The number of dumps varies with a suite's retries; a state must change by half. */
#define LEAST_OF_DUMPS 0.05
#define LEAST_OF_STATE 0.5

/* A state has no cost, so one that comes from nothing ranks like this share of the work. */
#define STATE_WEIGHT 0.01
#define STATE_WEIGHT_BESIDE_WORK 0.0001

/* A spike is over already, and matters less than a step that lasts. */
#define SPIKE_FACTOR 0.25

/* A step that weighs this much of another ends that one's levels, which would else mix the two. */
#define LEAST_OF_NEIGHBOUR 0.25

/* Work is an estimate, so a smaller change of it does not stand against what was counted. */
#define DOUBTFUL_WORK 0.05

enum {
    RUNS_OF_A_LEVEL = 5,   /* enough for a test of significance */
    MOST_COMPARISONS = 30, /* each tabulates two levels again */
    MOST_OF_ONE_EVENT = 3, /* findings, so that other events get room */
};

/* ---- Time. Noise is a standard deviation, relative to the time. ---- */

typedef struct {
    double run;   /* of one run's CPU time, until repetitions show theirs */
    double drift; /* between two recordings, which no number of repetitions shows */

    /* Now and then a shared machine is far slower or faster, but hardly by more than the factor. */
    double odd_chance, most_factor;

    double yardstick; /* of the code that did not change, which is often all of one kind */
    double unsampled; /* of the threads that are not sampled, which compile and collect */
} Noise;

#define NOISE_AT_UNKNOWN_SPEED                                                                     \
    ((Noise){.run = 0.07,                                                                          \
             .drift = 0.03,                                                                        \
             .odd_chance = 0.05,                                                                   \
             .most_factor = 1.6,                                                                   \
             .yardstick = 0.14,                                                                    \
             .unsampled = 0.15})

/* Taking out the machine's measured speed brought the noise of a run from between 7% and 16% to
 * between 2% and 5%, in 156 recordings on five VMs. */
#define NOISE_AT_MEASURED_SPEED                                                                    \
    ((Noise){.run = 0.035,                                                                         \
             .drift = 0.02,                                                                        \
             .odd_chance = 0.01,                                                                   \
             .most_factor = 1.2,                                                                   \
             .yardstick = 0.07,                                                                    \
             .unsampled = 0.1})

#define ODD_SPEED_NOISE 0.25
#define RUN_NOISE_WEIGHT 2 /* Noise.run counts as so many repetitions */

/* A program may feel a measured change of speed more or less, by about this part of it. */
#define SPEED_ERROR 0.2

/* With this share of the time, code that was not edited can show that it felt no such change. */
#define LEAST_SHARE_OF_YARDSTICK (1.0 / 3)

/* Where all code is slower by more than that, up to this factor, no one function is to blame. */
#define ALL_CODE_CHANCE 0.002
#define MOST_ALL_CODE_FACTOR 8

/* A function with this share of a certain change is named, even if all others moved with it. */
#define LEAST_SHARE_OF_BULK (2.0 / 3)

/* A busy machine keeps a sampler from running, which changes its total by up to this factor. */
#define MOST_SAMPLER_FACTOR 1.4

/* Caches and a JIT's decisions move one function's time more than sampling does. */
#define FUNCTION_NOISE 0.1

/* A JVM's start is taken off its CPU time, but what goes on after it varies by this part of it. */
#define OVERHEAD_NOISE 0.1

/* How likely a function's time is to have changed, before its samples are seen. */
#define CHANCE_IF_EDITED 0.4
#define CHANCE_IF_UNKNOWN 0.1
#define CHANCE_IF_UNEDITED 0.03

/* A real change of a function's time is mostly within this factor, as a logarithm. */
#define USUAL_CHANGE 0.5

/* A verdict needs this certainty that the time moved by at least this much. */
#define CERTAINTY 0.95
#define LEAST_TIME_CHANGE 0.05

/* Where no edit is known, some function must have changed too, with the greater certainty. With an
 * edit the lesser will do for the total, if the measured change is this large or a function is
 * likely too. Where a function changed the other way, work may have moved, and it needs the
 * greater. */
#define LARGE_CHANGE_FACTOR 1.4
#define LESSER_CERTAINTY 0.75
#define GREATER_CERTAINTY 0.99

/* Once the total has changed, a function needs less certainty to be named for it. */
#define CERTAINTY_OF_FUNCTION 0.5

/* Where the total rose but may be noise, the likeliest function is a lead from this chance. */
#define CHANCE_OF_LEAD 0.25

/* With fewer samples than this a side, a symptom's cost cannot be told from nothing. */
#define ENOUGH_SAMPLES 100

/* Starting a process varies by about this many microseconds. */
#define LEAST_MICROSECONDS 5000

/* A function with less of the change, or of a summary's time, is clutter. */
#define LEAST_SHARE_OF_RISE 0.1
#define LEAST_SHARE_OF_TIME 0.05
#define LEAST_SAMPLES_OF_FUNCTION 10

/* A function takes the blame for its callees if its time with them moved by this factor more than
 * the rest. Its chi-squared must be far beyond chance among thousands, and twice any one
 * function's.
 */
#define LEAST_FACTOR_OF_CALLS 1.15
#define LEAST_CONTRAST 25
#define CALLER_CONTRAST_FACTOR 2

/* A symptom is a finding's reason if this much of that finding's time passes through its place. */
#define LEAST_SHARE_OF_REASON 0.25

/* An edited function or line is named before another that rose up to this many times as much. */
#define EDITED_FACTOR 4

/* Peak memory moves this much with the moment at which a collector runs. */
#define MEMORY_NOISE 0.1

/* The wall time or the memory is told beside the CPU time if it moved by this factor more. */
#define NOTABLE_FACTOR 1.5

/* ---- A harness's timings ---- */

/* Two builds of one source differ by a percent or two, through where their code happens to lie. */
#define LEAST_CHANGE_OF_BENCHMARK 0.02

/* With few values a side, no p-value survives the adjustment, or there is none. A change of this
 * factor then counts without. */
#define PLAIN_FACTOR 1.25

/* The work is an estimate, so this much of the change in time is taken to explain it. */
#define LEAST_PART_EXPLAINED (1.0 / 3)

#endif
