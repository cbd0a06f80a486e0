/* Tabulates the repetitions of one run: those of a part, or the sums over all parts. */
#include "vmstats/compare/series.h"

#include "join.h"
#include "vmstats/base/parallel.h"
#include "vmstats/tables/tabulate.h"

static Section *tabulate_one(const TablesWanted *wanted, const Run *run,
                             const Repetition *repetition, Memo *memo, Error *error)
{
    const Schema *schema = wanted->vm->schema;
    const Symbols *symbols = &repetition_find(run->total, schema->id)->symbols;
    VmData data = *repetition_find(repetition, schema->id);
    bool is_packed = data.counters.packed;
    if (is_packed)
        data.counters = counters_unpacked(&data.counters);
    Section *section = section_new(schema, 1);
    section->detail = wanted->detail;
    section->is_for_joining = wanted->sorts_after_joining;
    tabulate(section, wanted->vm, &data, symbols, memo);
    if (is_packed)
        counters_release(&data.counters);

    const VmData *time = repetition_find(run->total, TIME_VM);
    if (wanted->vm->lacks_folders && time)
        tabulate_folders(section, &time->profile.places);
    if (symbols->disputed)
        warnings_add(&section->warnings, (InputPosition){0},
                     "the inputs bring different names for the same numbers, and one set was used "
                     "for all; give --symbols, or summarize each build by itself");
    if (section->overflowed)
        error_set(error,
                  "%s: a total of its %s counters overflows 64 bits; look for a damaged value, or "
                  "add up fewer dumps",
                  run->label, schema->name);
    return section;
}

Section *section_of_repetition(const TablesWanted *wanted, const Run *run,
                               const Repetition *repetition, Error *error)
{
    return tabulate_one(wanted, run, repetition, NULL, error);
}

typedef struct {
    const TablesWanted *wanted;
    const Run *run;
    size_t number;
    const Part *part; /* NULL for sums */
    Memo *memo;       /* NULL on several threads */
    Series *series;
    Error *error;
} Tabulation;

typedef struct {
    Section *section; /* may be NULL after an error */
    Error error;
} Made;

static void *tabulate_repetition(const void *context, size_t position)
{
    const Tabulation *job = context;
    Made *made = memory_new(1, sizeof *made);
    Repetition sum = {0};
    if (!job->part)
        parts_add_up(job->wanted->parts, job->number, position, &sum);
    if (job->part || repetition_finish(&sum, job->run->label, &made->error))
        made->section =
            tabulate_one(job->wanted, job->run,
                         job->part ? job->part->by_run[job->number].items[position] : &sum,
                         job->memo, &made->error);
    repetition_release(&sum);
    return made;
}

static void add_repetition(void *context, size_t position, void *result)
{
    (void)position;
    const Tabulation *job = context;
    Series *series = job->series;
    Made *made = result;
    if (made->section && series->folded)
        join_fold(series->folded, series->sections.count, made->section);
    if (made->section)
        *LIST_APPEND(series->sections) = made->section;
    if (made->error.failed)
        error_set(job->error, "%s", made->error.text);
    free(made);
}

Series series_of(const TablesWanted *wanted, const Run *run, size_t number, Error *error)
{
    Series series = {.repeated = parts_are_repeated(wanted->parts, number)};
    const VmData *time = repetition_find(run->total, TIME_VM);
    series.sources = time ? &time->profile.places : NULL;
    const Part *part = wanted->part;
    if (!part && wanted->parts->count == 1 && wanted->parts->items->in_every_run)
        part = wanted->parts->items;
    size_t count =
        part ? part->by_run[number].count : parts_count_repetitions(wanted->parts, number).fewest;
    if (count > 1 && wanted->detail == DETAIL_ALL_TABLES)
        series.folded = section_new(wanted->vm->schema, count);
    Memo memo = {0};
    Tabulation job = {wanted, run, number, part, wanted->jobs > 1 ? NULL : &memo, &series, error};
    run_in_order(count, wanted->jobs, &(OrderedWork){tabulate_repetition, add_repetition, &job});
    memo_release(&memo);
    return series;
}

void series_release(Series *series)
{
    for (size_t i = 0; i < series->sections.count; i++)
        section_free(series->sections.items[i]);
    free(series->sections.items);
    section_free(series->folded);
    *series = (Series){0};
}

Section *series_to_medians(Series *series)
{
    Section *medians = NULL;
    if (series->sections.count == 1) {
        medians = series->sections.items[--series->sections.count];
    } else if (series->sections.count) {
        const Section *first = series->sections.items[0];
        medians = join(first->schema, series, 1, NULL);
        warnings_merge(&medians->warnings, &first->warnings);
    }
    series_release(series);
    return medians;
}
