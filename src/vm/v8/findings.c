/* Counts of deopts, tiers and polymorphic sites differ between equal runs. What does not is whether
 * there is a deopt loop, a refusal or a megamorphic site. */
#include "findings.h"

#include "deopts.h"
#include "vmstats/tables/figures.h"

enum { MANY_SHAPES = 5, MANY_MISSES = 10000 };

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

/* ---- Summaries ---- */

#define LOOP_ADVICE "V8 optimizes the same code again and again. Keep its inputs of one kind."
#define SHAPE_ADVICE                                                                               \
    "Beyond four shapes, each access is a lookup. Create objects with the same fields in the "     \
    "same order, and declare each class once."

static bool is_loop(const Row *row)
{
    return row_figure(row, "repeats", 0) >= loop_threshold(row);
}

static bool is_notable_in_summary(const Row *row)
{
    return is_notable_site(row, 0);
}

static bool run_has_many_misses(const Row *row)
{
    return metric_figure(row->table->section, "misses", 0) >= MANY_MISSES;
}

static bool is_failed_check(const Row *row)
{
    return !is_loop(row) && v8_deopt_class(text_of(""), row_field(row, "detail")) == DEOPT_CHECK;
}

const Highlight v8_highlights[] = {
    {"deopts", .column = "repeats", .most = 3, .applies = is_loop,
     .sentence = "{row} was deoptimized {repeats} times at one spot: {detail}",
     .advice = LOOP_ADVICE},
    {"not_optimized", .most = 2, .sentence = "{row} cannot be optimized: {detail}"},
    {"sites", .column = "megamorphic", .most = 3, .applies = is_notable_in_summary,
     .sentence = "{row} is megamorphic at `{detail}`, with {shapes} shape{s}",
     .advice = SHAPE_ADVICE},
    {"files", .column = "misses", .applies = run_has_many_misses,
     .whole = {.table = "overview", .rows = "misses"}, .least_part = 0.05,
     .sentence = "{row} has {~misses} misses of megamorphic caches, {part} of all",
     .advice = "A miss calls into the runtime. Many come from objects that each have a shape of "
               "their own, as after Object.setPrototypeOf."},
    {"deopts", .column = "count", .least = 2, .most = 2, .code = CODE_OWN,
     .applies = is_failed_check, .sentence = "{row} was deoptimized {count} times: {detail}"},
    {0}};

/* ---- Comparisons ---- */

/* A trouble that one function gained and another lost has only moved. A row has the trouble from
 * `least` up. */
static bool is_more_than_moved(const Row *row, const char *column, double least, size_t higher,
                               size_t lower)
{
    long balance = 0;
    Text detail = row_field(row, "detail");
    for (size_t i = 0; i < row->table->rows.count; i++) {
        const Row *other = row->table->rows.items[i];
        if (text_same(row_field(other, "detail"), detail))
            balance += (row_figure(other, column, higher) >= least) -
                       (row_figure(other, column, lower) >= least);
    }
    return row_figure(row, column, lower) < least && balance > 0;
}

/* Half of a loop in one run may be a whole one in the next. */
static bool is_new_loop(const Row *row, size_t higher, size_t lower)
{
    return row_figure(row, "repeats", higher) >= loop_threshold(row) &&
           is_more_than_moved(row, "repeats", loop_threshold(row) / 2, higher, lower);
}

static bool is_new_refusal(const Row *row, size_t higher, size_t lower)
{
    return is_more_than_moved(row, "count", 1, higher, lower);
}

static bool is_new_megamorphic(const Row *row, size_t higher, size_t lower)
{
    return metric_figure(row->table->section, "ic_events", lower) > 0 &&
           is_notable_site(row, higher) && is_more_than_moved(row, "megamorphic", 1, higher, lower);
}

#define THE_ROW_ALONE "{key}"

const Signal v8_signals[] = {
    {"deopts", "repeats", .kind = SIGNAL_STATE, .weight = 3, .least = 1, .factor = 2,
     .peers = THE_ROW_ALONE, .applies = is_new_loop,
     .sentence = "{row} is now deoptimized {repeats} times at one spot: {detail}",
     .if_fell = "{row} is no longer deoptimized {repeats} times at one spot ({detail})",
     .advice = LOOP_ADVICE},
    {"not_optimized", "count", .kind = SIGNAL_STATE, .weight = 2, .least = 1,
     .peers = THE_ROW_ALONE, .applies = is_new_refusal,
     .sentence = "{row} can no longer be optimized: {detail}",
     .if_fell = "{row} is no longer kept from being optimized ({detail})"},
    {"sites", "megamorphic", .kind = SIGNAL_STATE, .weight = 1, .least = 1, .peers = THE_ROW_ALONE,
     .applies = is_new_megamorphic,
     .sentence = "{row} is now megamorphic at `{detail}`, with {shapes} shape{s}",
     .if_fell = "{row} is no longer megamorphic at `{detail}`", .advice = SHAPE_ADVICE},
    {0}};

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
    size_t with_accesses = 0;
    for (size_t run = 0; run < joined->run_count; run++)
        with_accesses += metric_figure(joined, "ic_events", run) > 0;
    if (with_accesses == 0 || with_accesses == joined->run_count)
        return NULL;
    return "property accesses were not judged, since not every run is a log made with --log-ic";
}
