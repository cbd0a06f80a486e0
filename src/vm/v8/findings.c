/* Counts of deopts, tiers and polymorphic sites differ between equal runs. What does not is whether
 * there is a deopt loop, a refusal or a megamorphic site. */
#include "tables.h"

#include "deopts.h"
#include "entries.h"
#include "vmstats/tables/figures.h"
#include "vmstats/tables/peers.h"

#include <math.h>

enum { MANY_SHAPES = 5, MANY_MISSES = 10000, FILES_OF_MISSES = 20 };

static double loop_threshold(const Row *row)
{
    return (double)v8_loop_threshold(row_field(row, "detail"));
}

/* A computed access also turns megamorphic when only its keys vary, which is what it is for. */
static bool is_notable_site(const Row *row, size_t run)
{
    bool is_computed = text_ends(row_field(row, "detail"), " []");
    return row->own && row_figure(row, "hot", run) > 0 &&
           (!is_computed || row_figure(row, "shapes", run) >= MANY_SHAPES);
}

static bool is_loop(const Row *row, size_t run)
{
    return row_figure(row, "repeats", run) >= loop_threshold(row);
}

static bool has_many_misses(const Row *row, size_t run)
{
    double all = metric_figure(row->table->section, "misses", run);
    return all >= MANY_MISSES && row_figure(row, "misses", run) * FILES_OF_MISSES >= all;
}

static bool is_failed_check(const Row *row, size_t run)
{
    return !is_loop(row, run) &&
           v8_deopt_class(text_of(""), row_field(row, "detail")) == DEOPT_CHECK;
}

/* A trouble that one function gained and another lost has only moved. */
static bool is_more_than_moved(const Row *row, const char *column, double at_least, size_t higher,
                               size_t lower)
{
    PeerQuery alike = {.same = "detail", .column = column, .at_least = at_least};
    return row_figure(row, column, lower) < at_least &&
           peers_of(row, higher, &alike).count > peers_of(row, lower, &alike).count;
}

/* Half of a loop in one run may be a whole one in the next. */
static bool is_new_loop(const Row *row, size_t higher, size_t lower)
{
    return is_more_than_moved(row, "repeats", loop_threshold(row) / 2, higher, lower);
}

static bool is_new_refusal(const Row *row, size_t higher, size_t lower)
{
    return is_more_than_moved(row, "count", 1, higher, lower);
}

static bool is_new_megamorphic(const Row *row, size_t higher, size_t lower)
{
    return is_more_than_moved(row, "megamorphic", 1, higher, lower);
}

const Symptom v8_symptoms[] = {
    {"deopts", "repeats", .kind = SYMPTOM_STATE, .most = 3, .peers = "key", .factor = 2,
     .applies = is_loop, .is_news = is_new_loop,
     .is = "{row} was deoptimized {repeats} times at one spot: {detail}",
     .became = "{row} is now deoptimized {repeats} times at one spot: {detail}",
     .ceased = "{row} is no longer deoptimized {repeats} times at one spot ({detail})",
     .advice = "Each time, V8 throws the optimized code away and compiles it again."},
    {"not_optimized", .kind = SYMPTOM_STATE, .most = 2, .peers = "key", .is_news = is_new_refusal,
     .is = "{row} cannot be optimized by TurboFan: {detail}",
     .became = "{row} can no longer be optimized by TurboFan: {detail}",
     .ceased = "{row} is no longer kept from TurboFan ({detail})"},
    {"sites", "megamorphic", .kind = SYMPTOM_STATE, .most = 3, .peers = "key",
     .applies = is_notable_site, .is_news = is_new_megamorphic,
     .is = "{row} is megamorphic at `{detail}`, with {shapes} shape{s}",
     .became = "{row} is now megamorphic at `{detail}`, with {shapes} shape{s}",
     .ceased = "{row} is no longer megamorphic at `{detail}`",
     .advice = "Beyond four shapes, each access is a lookup. Where the objects are of one kind, "
               "give them one class and the same fields in the same order."},
    {"files", "misses", .kind = SYMPTOM_STATE, .applies = has_many_misses,
     .is = "{row} has {~misses} misses of megamorphic caches",
     .advice = "A miss calls into the runtime. One cause is objects that each have a shape of "
               "their own, as after Object.setPrototypeOf."},
    {"deopts", "count", .kind = SYMPTOM_STATE, .at_least = 2, .most = 2, .summary_of = CODE_OWN,
     .applies = is_failed_check, .is = "{row} was deoptimized {count} times: {detail}"},
    {0}};

static double of_function(const Row *row, const char *column, size_t run)
{
    return peers_of(row, run, &(PeerQuery){"functions", "function file line", .column = column})
        .most;
}

/* Every symptom is one of optimized code, or of code that was hot enough for that. */
bool v8_reached(const Row *row, size_t run)
{
    return of_function(row, "tier", run) >=
               fmax(TIER_IGNITION, fmin(TIER_MAGLEV, of_function(row, "tier", 0))) ||
           of_function(row, "inlined", run) > 0;
}

static bool has_optimized_code(const Section *joined, size_t run)
{
    return metric_figure(joined, "maglev", run) + metric_figure(joined, "turbofan", run) > 0;
}

/* Only a log tells the tiers. */
bool v8_hides_work(const Section *joined, size_t run)
{
    return metric_figure(joined, "logs", run) > 0 && !has_optimized_code(joined, run) &&
           has_optimized_code(joined, 0);
}

const char *v8_comparison_note(const Section *joined)
{
    for (size_t run = 1; run < joined->run_count; run++) {
        if (v8_hides_work(joined, run))
            return "a run has no optimized code, as with --jitless, so nothing in it is called "
                   "better";
    }
    return NULL;
}
