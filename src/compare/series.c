/* Tabulates the repetitions of one run: those of a part, or the sums over all parts. */
#include "vmstats/compare/series.h"

#include "join.h"
#include "vmstats/base/parallel.h"
#include "vmstats/tables/tabulate.h"

Section *section_of_repetition(const TablesWanted *wanted, const Run *run,
                               const Repetition *repetition, Error *error)
{
    const Schema *schema = wanted->vm->schema;
    const Symbols *symbols = &repetition_find(run->total, schema->id)->symbols;
    VmData data = *repetition_find(repetition, schema->id);
    bool is_packed = data.counters.packed;
    if (is_packed)
        data.counters = counters_unpacked(&data.counters);
    Section *section = tabulate(wanted->vm, &data, symbols, wanted->detail);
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

typedef struct {
    const TablesWanted *wanted;
    const Run *run;
    size_t number;
    const Part *part; /* NULL for sums */
    Section **sections;
    Error *errors;
} Tabulation;

static void tabulate_repetition(void *context, size_t position)
{
    const Tabulation *job = context;
    const Parts *parts = job->wanted->parts;
    Error *error = &job->errors[position];
    Repetition sum = {0};
    for (const Part *part = parts->items; !job->part && part < LIST_END(*parts); part++) {
        if (part->in_every_run)
            repetition_merge(&sum, part->by_run[job->number].items[position]);
    }
    if (job->part || repetition_finish(&sum, job->run->label, error))
        job->sections[position] = section_of_repetition(
            job->wanted, job->run,
            job->part ? job->part->by_run[job->number].items[position] : &sum, error);
    repetition_release(&sum);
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
    Tabulation job = {wanted,
                      run,
                      number,
                      part,
                      memory_new(count, sizeof(Section *)),
                      memory_new(count, sizeof(Error))};
    run_for_each(count, wanted->jobs, tabulate_repetition, &job);
    for (size_t i = 0; i < count; i++) {
        if (job.sections[i])
            *LIST_APPEND(series.sections) = job.sections[i];
        if (job.errors[i].failed)
            error_set(error, "%s", job.errors[i].text);
    }
    free(job.sections);
    free(job.errors);
    return series;
}

void series_release(Series *series)
{
    for (size_t i = 0; i < series->sections.count; i++)
        section_free(series->sections.items[i]);
    free(series->sections.items);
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
