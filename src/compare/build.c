/* Builds a report VM by VM: each part's section, for its findings, and then the whole's. */
#include "join.h"
#include "vmstats/base/parallel.h"
#include "vmstats/compare/run_notes.h"
#include "vmstats/findings/findings.h"
#include "vmstats/findings/time.h"
#include "vmstats/findings/timed_parts.h"
#include "vmstats/findings/verdict.h"
#include "vmstats/findings/work_change.h"
#include "vmstats/profile/timings.h"
#include "vmstats/tables/align.h"
#include "vmstats/tables/opportunities.h"
#include "vmstats/tables/tabulate.h"

typedef struct {
    Report *report;
    const Run *runs;
    size_t run_count;
    Detail detail; /* of the whole */
    size_t jobs;
    bool repetitions_differ;
    const Timing *timing;
    const Vm *vm;
    Parts parts; /* of that VM */
    OpportunityParts opportunities;
    RankTests tests;
    Findings findings;
    Error *error;
} Builder;

static const char *id_of(const Builder *builder)
{
    return builder->vm->schema->id;
}

static void warn_once(Builder *builder, const char *text)
{
    Warnings *warnings = &builder->report->warnings;
    if (!names_has(&warnings->texts, text_of(text)))
        warnings_add(warnings, (InputPosition){0}, "%s", text);
}

/* Warnings about tables would come again for every repetition, so those pass `once`. */
static void pass_on_warnings(Builder *builder, const Run *run, const Warnings *warnings, bool once)
{
    Warnings *into = &builder->report->warnings;
    Buffer text = {0};
    for (size_t i = 0; i < warnings->list.count; i++) {
        Warning warning = warnings->list.items[i];
        buffer_truncate(&text, 0);
        if (builder->run_count > 1)
            buffer_format(&text, "in " NAME("%s") ", ", run->label);
        buffer_add_string(&text, warning.text);
        warning.text = buffer_string(&text);
        warning.count = once ? 1 : warning.count;
        if (!once || !names_has(&into->texts, text_of(warning.text)))
            warnings_count(into, warning);
    }
    buffer_release(&text);
}

/* The tables of one part, or of the whole, before they are joined. */
typedef struct {
    const Run *runs;
    TablesWanted wanted;
    bool aligns;
    Series *series; /* for each run */
    Error *errors;  /* likewise */
    Section *first; /* if the series has only overviews: its first repetition in full */
} Tabulated;

static void tabulate_run(void *context, size_t run)
{
    Tabulated *tabulated = context;
    Series *series = &tabulated->series[run];
    *series = series_of(&tabulated->wanted, &tabulated->runs[run], run, &tabulated->errors[run]);
    if (!tabulated->aligns)
        return;
    Aligner *aligner = aligner_new(tabulated->wanted.vm->schema);
    for (size_t i = 0; i < series->sections.count; i++)
        aligner_align(aligner, series->sections.items[i]);
    aligner_free(aligner);
}

/* Of one part or, for NULL, of the whole. Parts have a thread each already. */
static Tabulated *tabulate_runs(const Builder *builder, const Part *part)
{
    Tabulated *tabulated = memory_new(1, sizeof *tabulated);
    size_t jobs = part ? 1 : builder->jobs;
    size_t jobs_of_run = builder->run_count > 1 ? jobs / builder->run_count : jobs;
    *tabulated = (Tabulated){builder->runs,
                             {builder->vm, &builder->parts, part,
                              part ? DETAIL_NO_LARGE_TABLES : builder->detail, jobs_of_run,
                              .sorts_after_joining = parts_are_repeated(&builder->parts, 0)},
                             builder->repetitions_differ,
                             .series = memory_new(builder->run_count, sizeof(Series)),
                             .errors = memory_new(builder->run_count, sizeof(Error))};
    /* A summary shows only a part's overview, and roughly its share of each opportunity. */
    if (part && builder->run_count == 1 && part->by_run->count > 1) {
        tabulated->first = section_of_repetition(&tabulated->wanted, builder->runs,
                                                 part->by_run->items[0], tabulated->errors);
        tabulated->wanted.detail = DETAIL_OVERVIEW;
    }
    run_for_each(builder->run_count, jobs, tabulate_run, tabulated);
    return tabulated;
}

static void mark_doubtful_work(Section *section)
{
    Row *total = section_find_row(section, "overview", WORK_KEY);
    for (size_t run = 1; run < section->run_count; run++) {
        WorkChange work = work_change_of(section, run);
        section->work_is_in_doubt[run] = work.doubt != WORK_COMPARES;
        if (total && work.is_partial)
            total->cells[run].rise_is_unsure = total->cells[run].fall_is_unsure = true;
    }
}

/* Returns a finished section with a cell for each run, and frees what it was made of. */
static Section *join_runs(Builder *builder, Tabulated *tabulated)
{
    Series *runs = tabulated->series;
    for (size_t run = 0; run < builder->run_count; run++) {
        if (tabulated->errors[run].failed)
            error_set(builder->error, "%s", tabulated->errors[run].text);
        size_t count = runs[run].sections.count;
        bool is_timed = repetition_find(builder->runs[run].total, TIME_VM);
        if (builder->run_count > 1 && runs[run].repeated && !is_timed && count &&
            count < LEAST_REPETITIONS)
            warn_once(builder,
                      "no test is possible with fewer than four repetitions a side, so those "
                      "medians are treated as exact; repeat each run four times or more");
    }
    Section *section = NULL;
    if (builder->run_count == 1 && !runs->repeated && runs->sections.count == 1) {
        section = runs->sections.items[--runs->sections.count];
    } else {
        section = join(builder->vm->schema, runs, builder->run_count, &builder->tests);
        section_finish(section);
    }
    for (size_t run = 0; run < builder->run_count; run++)
        series_release(&runs[run]);
    free(runs);
    free(tabulated->errors);
    free(tabulated);
    coverage_mark(section);
    mark_doubtful_work(section);
    return section;
}

static bool is_at_time(const Builder *builder)
{
    return strcmp(id_of(builder), TIME_VM) == 0;
}

/* A harness's timings have no profile, and are judged once all parts are known. */
static bool is_at_timings(const Builder *builder)
{
    bool has_timings = false;
    for (size_t run = 0; run < builder->run_count && is_at_time(builder); run++)
        has_timings |= repetition_is_timing(builder->runs[run].total);
    return has_timings;
}

/* Returns an entry for each run, in the section's arena: of one part or, for NULL, of all. */
static TimedRun *timed_runs(const Builder *builder, Section *section, const Part *part)
{
    TimedRun *runs = arena_new(&section->arena, builder->run_count, sizeof *runs);
    for (size_t run = 0; run < builder->run_count; run++) {
        const VmData *total = repetition_find(builder->runs[run].total, TIME_VM);
        size_t count = part ? part->by_run[run].count : 1;
        runs[run] = (TimedRun){arena_new(&section->arena, count, sizeof(const VmData *)), count,
                               &total->profile.places};
        for (size_t i = 0; i < count; i++)
            runs[run].repetitions[i] =
                part ? repetition_find(part->by_run[run].items[i], TIME_VM) : total;
    }
    return runs;
}

/* As in the tables, the whole of a suite is the sum of the parts that every run has, repetition by
 * repetition. */
static void add_call_tree_of_suite(const Builder *builder, Section *section)
{
    Part whole = {.by_run = memory_new(builder->run_count, sizeof(Repetitions))};
    Run sums = {0};
    for (size_t run = 0; run < builder->run_count; run++) {
        for (size_t i = 0; i < parts_count_repetitions(&builder->parts, run).fewest; i++) {
            Repetition *sum =
                run_repetition(&sums, NULL, arena_format(&sums.arena, "%zu %zu", run, i));
            parts_add_up(&builder->parts, run, i, sum);
            *LIST_APPEND(whole.by_run[run]) = sum;
        }
    }
    time_add_call_tree(section, timed_runs(builder, section, &whole));
    for (size_t run = 0; run < builder->run_count; run++)
        free(whole.by_run[run].items);
    free(whole.by_run);
    run_release(&sums);
}

/* Returns whether the section has findings, which then point into it. Time is the last of the VMs,
 * so it meets the findings of all others. */
static bool rank(Builder *builder, Section *section, const Part *part)
{
    if (is_at_timings(builder))
        return false;
    size_t known = builder->findings.count;
    const TimedRun *timed = is_at_time(builder) ? timed_runs(builder, section, part) : NULL;
    for (size_t run = builder->run_count > 1; run < builder->run_count; run++) {
        if (timed)
            time_rank(section, timed, run, builder->timing, &builder->findings);
        else
            rank_section(builder->report, section, run, &builder->findings);
    }
    return builder->findings.count > known;
}

static void *tabulate_part(const void *context, size_t number)
{
    const Builder *builder = context;
    return tabulate_runs(builder, &builder->parts.items[number]);
}

/* Each part is ranked by itself. Summed up, a regression in a small part would not show. */
static void rank_part(void *context, size_t number, void *tabulated)
{
    Builder *builder = context;
    Part *part = &builder->parts.items[number];
    Section *first = ((Tabulated *)tabulated)->first;
    Section *section = join_runs(builder, tabulated);
    section->part = arena_copy_printable(&section->arena, text_of(part->name));
    part_keep_overview(part, section);
    if (first)
        first->part = section->part;
    if (builder->run_count == 1)
        opportunity_parts_add(&builder->opportunities, first ? first : section);
    section_free(first);
    if (part->in_every_run && builder->run_count > 1 && rank(builder, section, part))
        *LIST_APPEND(builder->report->part_sections) = section;
    else
        section_free(section);
}

static void check_parts_match(const Builder *builder)
{
    Buffer unmatched = {0};
    size_t matched = 0;
    for (const Part *part = builder->parts.items; part < LIST_END(builder->parts); part++) {
        matched += part->in_every_run;
        if (!part->in_every_run)
            buffer_format(&unmatched, "%s" NAME("%s"), unmatched.size ? ", " : "", part->name);
    }
    if (matched == 0)
        error_set(builder->error,
                  "the runs have no part of %s in common (%s); name each "
                  "benchmark alike on every side, %s",
                  builder->vm->schema->name, buffer_string(&unmatched),
                  is_at_timings(builder) ? "as with hyperfine's -n" : "or leave --parts out");
    else if (unmatched.size)
        warnings_add(&builder->report->warnings, (InputPosition){0},
                     "parts that not every run has are left out of the totals: %s",
                     unmatched.bytes);
    buffer_release(&unmatched);
}

/* What a part's tables warn of may be nothing beside the whole, so only the whole's are told. */
static void warn_of_whole(Builder *builder, size_t run, const Series *series)
{
    RepetitionCounts counts = parts_count_repetitions(&builder->parts, run);
    if (counts.fewest < counts.most && !is_at_timings(builder))
        warnings_add(&builder->report->warnings, (InputPosition){0},
                     "the parts of " NAME("%s") " differ in their number of repetitions, so the "
                                                "whole uses only the first %zu of each",
                                          builder->runs[run].label, counts.fewest);
    for (size_t i = 0; i < series->sections.count; i++)
        pass_on_warnings(builder, &builder->runs[run], &series->sections.items[i]->warnings, true);
}

/* Lists of dumps have no median, so a summary of repetitions takes them from the total. */
static void add_lists_of_dumps(Builder *builder, Section *section)
{
    TablesWanted wanted = {builder->vm, .detail = DETAIL_NO_LARGE_TABLES};
    Section *total =
        section_of_repetition(&wanted, builder->runs, builder->runs->total, builder->error);
    pass_on_warnings(builder, builder->runs, &total->warnings, true);
    for (size_t i = 0; i < total->tables.count; i++) {
        if (total->tables.items[i]->spec->never_compared)
            join_copy_table(section, total->tables.items[i]);
    }
    section_free(total);
}

static void add_whole(Builder *builder, bool has_parts)
{
    Tabulated *tabulated = tabulate_runs(builder, NULL);
    for (size_t run = 0; run < builder->run_count; run++)
        warn_of_whole(builder, run, &tabulated->series[run]);
    Section *section = join_runs(builder, tabulated);
    *LIST_APPEND(builder->report->sections) = section;
    opportunity_parts_finish(&builder->opportunities, section);
    bool summarizes_repetitions = builder->run_count == 1 && parts_are_repeated(&builder->parts, 0);
    if (summarizes_repetitions)
        add_lists_of_dumps(builder, section);
    if (has_parts)
        parts_add_table(section, &builder->parts, is_at_timings(builder) ? builder->report : NULL);
    if (has_parts || summarizes_repetitions)
        section_finish(section);
    if (builder->error->failed)
        return;

    if (is_at_timings(builder))
        timed_parts_rank(builder->report, &builder->findings);
    else if (builder->run_count == 1 || !has_parts || !is_at_time(builder))
        rank(builder, section, has_parts ? NULL : builder->parts.items);
    else
        add_call_tree_of_suite(builder, section);
}

static void add_section(Builder *builder)
{
    builder->parts = parts_of(builder->runs, builder->run_count, id_of(builder));
    bool has_parts = builder->parts.count && builder->parts.items[0].name;
    if (has_parts) {
        run_in_order(builder->parts.count, builder->jobs,
                     &(OrderedWork){tabulate_part, rank_part, builder});
        check_parts_match(builder);
    }
    if (!builder->error->failed)
        add_whole(builder, has_parts);
    opportunity_parts_release(&builder->opportunities);
    parts_release(&builder->parts);
}

/* A part's tables add some 300 kB to a page, so not every part that shares a finding has them. */
static bool is_about_part(const Finding *finding, const Section *section)
{
    enum { MOST_SHARING_PARTS = 20 };
    const Section *own = finding->cited->table->section;
    bool is_about = own == section;
    for (size_t i = 0; i < finding->part_count && i < MOST_SHARING_PARTS; i++)
        is_about |= own->schema == section->schema && strcmp(finding->parts[i], section->part) == 0;
    return is_about;
}

/* Only the parts that got worse, or that the report's findings are about, are shown. */
static void drop_uncited_parts(Report *report, const Findings *all)
{
    size_t kept = 0;
    for (size_t i = 0; i < report->part_sections.count; i++) {
        Section *section = report->part_sections.items[i];
        bool is_cited = false;
        for (size_t at = 0; at < report->findings.count; at++)
            is_cited |= is_about_part(&report->findings.items[at], section);
        for (const Finding *finding = all->items; !is_cited && finding < LIST_END(*all); finding++)
            is_cited = finding->tone == TONE_WORSE && !finding->is_minor &&
                       finding->cited->table->section == section;
        if (is_cited)
            report->part_sections.items[kept++] = section;
        else
            section_free(section);
    }
    report->part_sections.count = kept;
}

bool report_build(Report *report, const Comparison *comparison, Error *error)
{
    const Registry *registry = comparison->registry;
    const Run *runs = comparison->runs;
    size_t run_count = comparison->run_count;
    Builder builder = {report,
                       runs,
                       run_count,
                       comparison->detail,
                       comparison->jobs,
                       comparison->repetitions_differ,
                       comparison->timing,
                       .error = error};
    run_notes_add(report, registry, runs, run_count);
    for (size_t run = 0; run < run_count; run++)
        pass_on_warnings(&builder, &runs[run], &runs[run].warnings, false);
    for (size_t i = 0; i < registry->count && !error->failed; i++) {
        builder.vm = registry->items[i];
        size_t holders = 0;
        for (size_t run = 0; run < run_count; run++)
            holders += repetition_find(runs[run].total, id_of(&builder)) != NULL;
        if (holders == run_count)
            add_section(&builder);
        else if (holders && !is_at_time(&builder)) /* of which the verdict tells */
            warnings_add(&report->warnings, (InputPosition){0},
                         "not every run has counters of %s, so those are not compared",
                         builder.vm->schema->name);
    }
    if (report->sections.count == 0)
        run_notes_refuse_unrelated(report, error);
    if (!error->failed)
        findings_pick(report, &builder.findings);
    if (!error->failed && run_count > 1)
        verdict_conclude(report, &builder.findings);
    drop_uncited_parts(report, &builder.findings);
    free(builder.findings.items);
    rank_tests_release(&builder.tests);
    return !error->failed;
}
